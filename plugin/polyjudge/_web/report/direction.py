"""Says which end of a ranking is the good one, as far as the criterion tells."""

from typing import NamedTuple

from polyjudge._catalog.judges import built_in_criteria
from polyjudge._records.criterion import Criterion

from .score_levels import score_name


class Direction(NamedTuple):
    """What a high place in a ranking means."""

    sentence: str
    ends: tuple[str, str]
    """What the low end and the high end of the axis mean."""


def direction(criterion: Criterion) -> Direction:
    """Returns the direction of a ranking on a criterion.

    A user's own criterion may ask about a merit or a fault, so its direction is left to the reader.
    """
    if criterion.pairwise:
        return Direction("Higher is better: the first system is preferred most.", ("worse", "better"))

    if criterion.graded and not criterion.labels:
        first_system = "the first system gets the highest scores"
        top, ends = "a high score", ("lower scores", "higher scores")
    else:
        lowest, highest = (f"“{score_name(score, criterion)}”" for score in (criterion.low, criterion.high))
        first_system = f"the first system is rated closest to {highest}"
        top, ends = highest, (lowest, highest)

    rubric = criterion.rubric or criterion.name
    built_in = built_in_criteria().get(rubric)
    has_own_words = bool(criterion.description or criterion.levels or criterion.labels)
    if built_in is None or built_in.scale.graded != criterion.graded or has_own_words:
        return Direction(f"Higher is better only if {top} is good: {first_system}.", ends)
    if built_in.lower_is_better:
        return Direction(f"Lower is better: {first_system}, which is a fault.", ("better", "worse"))
    return Direction(f"Higher is better: {first_system}.", ("worse", "better"))
