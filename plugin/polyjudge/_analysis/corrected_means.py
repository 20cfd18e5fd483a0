"""Each system's mean on the human scale, from a few labels and a judge's verdicts on the rest."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from polyjudge._records.criterion import Criterion
from polyjudge._stats.bootstrap import group_codes
from polyjudge._stats.means import mean_of
from polyjudge._stats.ppi import corrected_mean, labels_needed
from polyjudge._stats.shares import share_of

from .results import Result
from .slices import RatingSlice, unrounded_means

MIN_LABELS = 5


def corrected_mean_rows(rating_slice: RatingSlice, width: float | None) -> Iterator[Result]:
    """Yields, for each judge and system, the corrected mean beside the people's and the judge's.

    Args:
        rating_slice: The ratings of one criterion. Pairs give no rows.
        width: If set, a further row says how many more labels make the interval this wide.
    """
    if rating_slice.criterion.pairwise or not rating_slice.criterion.fixed_scale:
        return
    for judge, verdicts in rating_slice.verdicts.groupby("rater"):
        judged = unrounded_means(verdicts).reset_index().merge(rating_slice.labels, how="left")
        for system, units in judged.groupby("system"):
            # `group` comes from the labels. If people rated every unit, nothing needs correcting.
            if units["group"].isna().any():
                row = rating_slice.row(judge)._replace(level="system", system=system)
                units = units.assign(group=units["example"].map(rating_slice.documents))
                yield from _system_rows(units, rating_slice.criterion, row, width)


def _system_rows(units: pd.DataFrame, criterion: Criterion, row: Result, width: float | None) -> Iterator[Result]:
    """Yields the rows of one system. Each unit has the judge's `value`, and some have a `label`."""
    read_scores = units["value"].dropna()
    # Any fixed score for a failure keeps the correction valid. Leaving those items out would not.
    units = units.fillna({"value": read_scores.mean() if len(read_scores) else 0})
    labels = units["label"].to_numpy(float)
    scores = units["value"].to_numpy(float)
    groups = group_codes(units["group"])
    is_labelled = ~np.isnan(labels)
    known_labels = labels[is_labelled]
    row = row._replace(n=len(known_labels), n_failed=len(units) - len(read_scores))

    if len(known_labels) < MIN_LABELS or np.ptp(known_labels) == 0 or is_labelled.all():
        reason = f"it needs {MIN_LABELS} labels or more that vary"
        yield row.of("corrected_mean", np.nan).if_undefined(reason)
        return

    corrected = corrected_mean(labels, scores, groups)
    # The value itself can lie a little off the scale, and stays in its interval.
    yield row.of("corrected_mean", corrected.within(criterion.low, criterion.high).reaching(corrected.value))
    estimate_mean = mean_of if criterion.graded else share_of
    human_mean = estimate_mean(known_labels, group_codes(groups[is_labelled]))
    yield row.of("human_mean", human_mean.within(criterion.low, criterion.high))
    yield row._replace(n=len(read_scores)).of("judge_mean", read_scores.mean())

    if width:
        more_labels = np.maximum(labels_needed(labels, scores, groups, width) - len(known_labels), 0)
        needed_row = row.of("more_labels_needed", more_labels)
        needed_row = needed_row.noting(f"for an interval {width:g} wide")
        yield needed_row.if_undefined("labelling every item would not reach that width")
