"""How finely a judge's scores tell items apart."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from polyjudge._records.criterion import Criterion
from polyjudge._stats.bootstrap import SEED, group_codes
from polyjudge._stats.levels import levels_told_apart, levels_used
from polyjudge._stats.permutation import FEWEST_DOCUMENTS
from polyjudge._stats.ties import tie_calibrated_accuracy

from .results import Result
from .slices import RatingSlice

_MIN_LEVELS = 3
_MAX_LEVELS = 101
# A longer scale is cut into this many bands.
_BANDS = 10
_MIN_ITEMS_PER_LEVEL = 5
# Responses are paired within their prompt if this share of them repeats a prompt.
_MIN_SHARE_OF_REPEATED_PROMPTS = 0.4
# Otherwise each item meets all others, and the pairs grow with the square of their number.
_MAX_ITEMS_PAIRED = 2000


def scale_rows(rating_slice: RatingSlice) -> Iterator[Result]:
    """Yields how many levels each judge uses and tells apart, and how well it orders two items."""
    criterion = rating_slice.criterion
    if not criterion.graded or not criterion.fixed_scale:
        return
    for judge, paired in rating_slice.judges.items():
        read = paired.dropna()
        if read["label"].nunique() < 2:
            continue
        row = rating_slice.row(judge)._replace(n=len(read), n_failed=len(paired) - len(read))
        if _MIN_LEVELS <= len(criterion.steps) <= _MAX_LEVELS:
            yield from _level_rows(read, criterion, row)
        yield from _pairwise_accuracy_rows(read, row)


def _level_rows(read: pd.DataFrame, criterion: Criterion, row: Result) -> Iterator[Result]:
    """Yields how many levels the judge uses, and how many of them differ in their labels."""
    levels = np.floor(read["verdict"].to_numpy() + 0.5)
    yield row.of("levels_used", levels_used(levels))

    span = criterion.high - criterion.low
    if span > _BANDS:
        levels = np.floor(_BANDS * (levels - criterion.low) / span)
    if len(read) < _MIN_ITEMS_PER_LEVEL * len(np.unique(levels)):
        reason = f"under {_MIN_ITEMS_PER_LEVEL} items a level"
        yield row.of("levels_told_apart", np.nan).if_undefined(reason)
        return
    distinct_levels, r_squared = levels_told_apart(read["label"].to_numpy(), levels, group_codes(read["group"]))
    note = ""
    if read["group"].nunique() < min(FEWEST_DOCUMENTS, len(read)):
        note = "rough, as the test of levels has too few documents and takes the items as independent"
    yield row.of("levels_told_apart", distinct_levels).noting(note)
    yield row.of("levels_r2", r_squared)


def _pairwise_accuracy_rows(read: pd.DataFrame, row: Result) -> Iterator[Result]:
    """Yields how often the judge orders two items as the labels do, and the gap that is a tie."""
    if read["example"].duplicated().mean() >= _MIN_SHARE_OF_REPEATED_PROMPTS:
        sets = group_codes(read["example"])
    else:
        if len(read) > _MAX_ITEMS_PAIRED:
            read = read.sample(_MAX_ITEMS_PAIRED, random_state=SEED)
            note = f"pairwise accuracy is from a sample of {len(read):,} items"
            row = row._replace(n=len(read)).noting(note)
        sets = np.zeros(len(read), np.intp)
    labels = read["label"].to_numpy()
    verdicts = read["verdict"].to_numpy()
    accuracy, epsilon = tie_calibrated_accuracy(labels, verdicts, sets, group_codes(read["group"]))
    yield row.of("pairwise_accuracy", accuracy)
    yield row.of("tie_epsilon", epsilon)
