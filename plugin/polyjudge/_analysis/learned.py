"""What is said of a judge that is measured on items that it learned from."""

from collections.abc import Iterable

from .slices import RatingSlice

LEARNED_WARNING = "it learned from some of these items, so its agreement with their labels looks too good"

_NOTABLE_SHARE = 0.05


def has_learned_much(rating_slice: RatingSlice, judge: str) -> bool:
    """Returns whether a judge learned from so many of its labelled items that they allow no conclusion."""
    learned, asked = rating_slice.learned_counts.get(judge, (0, 0))
    return learned > _NOTABLE_SHARE * asked


def learned_warnings(slices: Iterable[RatingSlice]) -> dict[str, str]:
    """Returns the warning for each judge that learned from a labelled item in these slices."""
    return {judge: LEARNED_WARNING for rating_slice in slices for judge in rating_slice.learned_counts}
