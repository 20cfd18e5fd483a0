"""Refuses a sheet that has a row of means or totals among its items, whatever language its label is in."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyjudge._records.errors import PolyjudgeError

from . import cells
from .tables import fold_name

_END_ROWS = 10
"""How many rows at each end are checked."""
_LABEL_ROWS = 3
_FEWEST_ITEMS = 3
_CONVINCING_DECIMALS = 4

# These are refused even where neither the ids nor the numbers tell.
_SUMMARY_WORDS = {
    *("total", "totals", "grand total", "sum", "mean", "average", "avg", "mean score", "average score"),
    *("media", "promedio", "batezbestekoa", "batez bestekoa", "moyenne", "mittelwert", "durchschnitt"),
}
_WORDS_IN_A_BLOCK = {"median", "min", "max", "minimum", "maximum", "sd", "std", "stdev", "count"}
_DIGITS = re.compile(r"\d+")


class RowOutline(NamedTuple):
    """What tells an item's row from a summary."""

    place: str
    item: str
    """Its id. Empty in a file without ids."""
    response: str
    ratings: Mapping[str, object]
    """Its cells, by rater."""


def refuse_summary_rows(rows: Sequence[RowOutline]) -> None:
    """Raises an error if a row sums up the others."""
    if rows and (index := _first_summary(rows)) is not None:
        row = rows[index]
        subject = f"'{row.item}'" if row.item else "this"
        fix = "Remove it. If it is an item, number the items in the column 'id'."
        raise PolyjudgeError(f"{row.place}: {subject} looks like a summary row. {fix}")


def _first_summary(rows: Sequence[RowOutline]) -> int | None:
    # Ids such as q1 and q2 have one pattern, and no label shares it.
    pattern_by_id = {item: _DIGITS.sub("0", item) for item in {row.item for row in rows}}
    counts = Counter(pattern_by_id.values())
    usual_patterns = {pattern for pattern, count in counts.items() if "0" in pattern and count > 1}
    odd = [index for index, row in enumerate(rows) if pattern_by_id[row.item] not in usual_patterns]
    has_numbered_ids = len(rows) - len(odd) >= max(_FEWEST_ITEMS, len(rows) / 2)
    ends = [index for index in range(len(rows)) if min(index, len(rows) - 1 - index) < _END_ROWS]
    odd_ends = sorted(set(odd).intersection(ends))

    if subtotals := _subtotals(rows, [pattern_by_id[row.item] for row in rows]):
        return subtotals[0]

    # Among ids that are words, such a word may be an item, unless it is at the very end.
    outermost = [index for index in odd_ends if min(index, len(rows) - 1 - index) < _LABEL_ROWS]
    label_by_index = {index: _label(rows[index]) for index in (odd if has_numbered_ids else outermost)}
    labelled = [index for index, label in label_by_index.items() if label in _SUMMARY_WORDS]
    in_block = [index for index, label in label_by_index.items() if label in _WORDS_IN_A_BLOCK]
    if labelled or len(in_block) > 1:
        return min(labelled or in_block)

    # A number that was dragged down with the ids hides a summary, and then only its fraction shows it.
    with_fraction = [index for index in ends if _has_fraction(rows[index])]
    suspects = odd_ends if len(with_fraction) > len(ends) / 2 else sorted({*odd_ends, *with_fraction})
    if not suspects:
        return None
    numbers = pd.DataFrame([_numbers(row) for row in rows], dtype=float)
    for index in suspects:
        lacks_number = has_numbered_ids and not rows[index].response and _is_outside_numbered_rows(rows, index)
        if lacks_number and _could_be_a_statistic(numbers.drop(odd), numbers.iloc[index], in_block=len(odd_ends) > 1):
            return index
        # A small score equals the total of a few other rows by chance.
        is_like_items = not _has_fraction(rows[index]) and (numbers.drop(index) == numbers.iloc[index]).any().all()
        if not (rows[index].response and is_like_items) and _sums_up_other_rows(numbers, index):
            return index
    return None


def _subtotals(rows: Sequence[RowOutline], patterns: list[str]) -> list[int]:
    """Returns the rows with an id unlike most, no response, and a fraction where most rows have whole numbers only."""
    ((commonest, count),) = Counter(patterns).most_common(1)
    if "0" not in commonest or count < max(_END_ROWS, len(rows) * 0.7):
        return []
    others = [index for index, pattern in enumerate(patterns) if pattern != commonest and not rows[index].response]
    with_fraction = [index for index in others if _has_fraction(rows[index])]
    if not with_fraction:
        return []
    items = pd.DataFrame([_numbers(row) for row, pattern in zip(rows, patterns, strict=True) if pattern == commonest])
    whole_raters = [rater for rater, scores in items.astype(float).items() if scores.any() and not (scores % 1).any()]
    subtotals = []
    for index in with_fraction:
        scores = _numbers(rows[index])
        if any((scores.get(rater) or 0) % 1 for rater in whole_raters):
            subtotals.append(index)
    return subtotals


def _label(row: RowOutline) -> str:
    """Returns the text that would name a summary. A row with both an id and a response has none."""
    return "" if row.item and row.response else fold_name(row.item or row.response).rstrip(":.")


def _numbers(row: RowOutline) -> dict[str, float | None]:
    return {rater: cells.number(cell) for rater, cell in row.ratings.items()}


def _has_fraction(row: RowOutline) -> bool:
    return any(number and number % 1 for number in _numbers(row).values())


def _could_be_a_statistic(items: pd.DataFrame, row: pd.Series, *, in_block: bool) -> bool:
    """Returns whether a row with an odd id has numbers that are near the items' means, or that no item has."""
    own = row.dropna()
    items = items[own.index]
    if not (items == own).any().all():
        return True
    statistics = [items.mean(), items.median(), *([items.min(), items.max()] if in_block else [])]
    return not own.empty and any(((own - value).abs() <= 0.5).all() for value in statistics)


def _is_outside_numbered_rows(rows: Sequence[RowOutline], index: int) -> bool:
    """Returns whether no id has a number, from this row to one end of the file."""
    return any(not any(_DIGITS.search(row.item) for row in part) for part in (rows[: index + 1], rows[index:]))


def _sums_up_other_rows(numbers: pd.DataFrame, index: int) -> bool:
    """Returns whether a row holds each rater's mean, sum or standard deviation, in a way that chance does not explain.

    The row may be one of a block of summaries, so each size of that block is tried.
    """
    own = numbers.iloc[index].dropna()
    if own.empty:
        return False
    decimals = np.array([len(f"{value:.6f}".rstrip("0").partition(".")[2]) for value in own])
    rounding = 0.5001 * 10.0**-decimals
    columns = numbers[own.index].to_numpy()
    below = [columns[start:] for start in range(index + 1, _END_ROWS + 1)]
    above = [columns[:end] for end in range(max(0, len(columns) - _END_ROWS), index + 1)]
    for items in (*below, *above):
        if (np.isfinite(items).sum(axis=0) < _FEWEST_ITEMS).any():
            continue
        is_fraction_among_whole_numbers = decimals.any() and not np.nan_to_num(items % 1).any()
        is_convincing = is_fraction_among_whole_numbers or decimals.sum() >= _CONVINCING_DECIMALS
        statistics = [np.nanmean(items, axis=0), np.nanstd(items, axis=0), np.nanstd(items, axis=0, ddof=1)]
        is_new_value = not (items == own.to_numpy()).any(axis=0).all()
        if is_convincing and is_new_value and any((abs(own - value) <= rounding).all() for value in statistics):
            return True
        totals = np.nansum(items, axis=0)
        if np.allclose(own, totals) and (totals > 2 * np.nanmax(items, axis=0)).all():
            return True
    return False
