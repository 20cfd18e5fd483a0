"""Splits examples for learning and testing, so that related ones stay on the same side."""

from collections.abc import Sequence

from polyjudge._records.example import Example
from polyjudge._records.hashing import digest
from polyjudge._records.relatives import family_numbers, source_ids

_SPLIT_HASH_DIGITS = 8


def family_names(examples: Sequence[Example]) -> list[str]:
    """Returns the smallest id in each example's family: those that share an id, a document or an input."""
    families = family_numbers(examples)
    smallest_ids: dict[int, str] = {}
    for family, example in zip(families, examples, strict=True):
        smallest = min(source_ids(example))
        smallest_ids[family] = min(smallest, smallest_ids.get(family, smallest))
    return [smallest_ids[family] for family in families]


def held_out_keys(examples: Sequence[Example], share: float) -> set[tuple[str, str]]:
    """Chooses the examples to keep out of training.

    A family stays together. A hash of its name decides its side, so runs on different languages hold out the
    same items.

    Args:
        examples: All the examples, at least one.
        share: About this share of the families is held out.

    Returns:
        The id and language of each example that is held out.
    """
    threshold = share * 16**_SPLIT_HASH_DIGITS
    held_out = set()
    for name, example in zip(family_names(examples), examples, strict=True):
        if int(digest(name, size=_SPLIT_HASH_DIGITS), 16) < threshold:
            held_out.add(example.key)
    return held_out
