"""Counts ratings by level, for the score distributions and the confusion matrices.

A level is one step of a short scale, one band of a long scale, or one side of a choice.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polyjudge._records.criterion import Criterion
from polyjudge._records.rating import JUDGE

_MAX_STEPS = 11  # A scale with more steps is cut into bands.
_BANDS = 10


class Distribution(NamedTuple):
    """How one rater used the scale."""

    rater: str
    is_judge: bool
    shares: list[float]
    """The share of its ratings on each level."""


def level_names(criterion: Criterion) -> list[str]:
    """Returns the name of each level, the lowest first."""
    if criterion.pairwise:
        return ["B", "tie", "A"]
    if not _has_bands(criterion):
        return [score_name(step, criterion) for step in criterion.steps]
    lower_edges = np.linspace(criterion.low, criterion.high, _BANDS + 1)[:-1]
    return [f"{edge:g}+" for edge in lower_edges]


def score_name(score: int, criterion: Criterion) -> str:
    """Returns a whole score as raters give it: as the scale's word, as yes or no, or as a number."""
    if criterion.labels:
        return criterion.labels[score - criterion.low]
    if criterion.kind == "binary":
        return "yes" if score else "no"
    return str(score)


def distributions(ratings: pd.DataFrame, criterion: Criterion) -> list[Distribution]:
    """Returns the distribution of the labels of each origin, and then that of each judge.

    Args:
        ratings: The study's labels and verdicts on one criterion in one language.
        criterion: That criterion.
    """
    if not criterion.fixed_scale:  # Only the verdicts that polyjudge asked for are then on the scale.
        ratings = ratings[ratings["signature"] != ""]
    is_verdict = ratings["source"] == JUDGE
    result = []
    for origin, labels in ratings[~is_verdict].groupby("source"):
        shares = _shares(labels["value"], criterion)
        result.append(Distribution(f"{origin.capitalize()} labels", is_judge=False, shares=shares))
    for rater, verdicts in ratings[is_verdict].groupby("rater"):
        shares = _shares(verdicts["value"], criterion)
        result.append(Distribution(rater, is_judge=True, shares=shares))
    return result


def confusion_matrix(paired: pd.DataFrame, criterion: Criterion) -> list[list[int]]:
    """Returns the counts of items: a row for each level of verdict, a column for each of label.

    Args:
        paired: A `verdict` and a `label` in each row. Rows that lack one are left out.
        criterion: The criterion that both are on.
    """
    paired = paired.dropna()
    size = len(level_names(criterion))
    counts = np.zeros((size, size), int)
    rows = _level_numbers(paired["verdict"], criterion)
    columns = _level_numbers(paired["label"], criterion)
    np.add.at(counts, (rows, columns), 1)
    matrix: list[list[int]] = counts.tolist()
    return matrix


def _has_bands(criterion: Criterion) -> bool:
    return len(criterion.steps) > _MAX_STEPS and not criterion.labels


def _shares(values: pd.Series, criterion: Criterion) -> list[float]:
    levels = _level_numbers(values.dropna(), criterion)
    counts = np.bincount(levels, minlength=len(level_names(criterion)))
    return [float(share) for share in counts / max(1, counts.sum())]


def _level_numbers(ratings: pd.Series, criterion: Criterion) -> NDArray[np.int_]:
    """Returns the place of each rating's level in `level_names`."""
    values = ratings.to_numpy(float)
    if criterion.pairwise:
        levels = np.sign(values) + 1
    elif not _has_bands(criterion):
        levels = np.floor(values + 0.5) - criterion.low  # The nearest step. Halves go up.
    else:
        bands = _BANDS * (values - criterion.low) / (criterion.high - criterion.low)
        levels = np.minimum(bands, _BANDS - 1)  # The top of the scale belongs to the last band.
    return np.asarray(levels, int)
