"""How many items of each part a budget of calls allows."""

from collections.abc import Sequence

from polyjudge._judging.plan import Item, questions_for
from polyjudge._records.errors import PolyjudgeError

from .labels import Parts

_FEWEST_ITEMS = (18, 18, 24)  # to learn from, to choose on and to test on
# The learning part is judged once as it is, and there should be room for two revised rubrics.
_PASSES_TO_LEARN = 3


def calls_for(items: Sequence[Item], repeats: int) -> int:
    """Returns the number of calls in which a judge rates some items."""
    return sum(1 for _ in questions_for(items, repeats))


def within_budget(parts: Parts, budget: int, repeats: int, changes: int) -> Parts:
    """Returns a fair sample of each part, small enough to try every step where that is possible.

    Args:
        parts: All the items.
        budget: The most calls.
        repeats: The judge's setting.
        changes: How many changes will be tried on the part for choosing.
    """
    learn, choose, test = (calls_for(items, repeats) for items in parts)
    share = min(1, budget / (_PASSES_TO_LEARN * learn + (1 + changes) * choose + 2 * test))
    kinds = len({(item.example.language, item.criteria[0].name) for item in parts.test})
    sizes = [max(fewest * kinds, int(share * len(items))) for items, fewest in zip(parts, _FEWEST_ITEMS, strict=True)]
    sample = Parts(*(items[:size] for items, size in zip(parts, sizes, strict=True)))
    # That is one change, and the judge as it was, on both parts.
    least = 2 * calls_for(sample.choose, repeats) + 2 * calls_for(sample.test, repeats)
    if budget < least:
        raise PolyjudgeError(
            f"A budget of {budget:,} calls is too small: to try even one change and test it takes {least:,}. "
            "Raise --budget, or choose fewer criteria with --criterion."
        )
    return sample
