"""`agreement`: one number for a judge, over the criteria of a task and over the tasks of a set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyjudge._analysis import statistics
from polyjudge._analysis.slices import RatingSlice, rating_slices
from polyjudge._records.criterion import Criterion
from polyjudge._records.study import Study
from polyjudge._stats.agreement import Statistic, estimate_statistics, value_of
from polyjudge._stats.bootstrap import Estimate, Floats, group_codes
from polyjudge._stats.comparison import statistic_difference
from polyjudge._stats.rows import Rows, TableStatistic

from .reading import is_mostly_unread, shared_items

SlicesByTask = Sequence[Sequence[RatingSlice]]


@dataclass(frozen=True, eq=False)
class Member:
    """The ratings of one task in one language."""

    task: str
    """Its name. Empty for ratings that come from no task."""
    language: str
    study: Study
    thin: bool = False

    @cached_property
    def slices(self) -> list[RatingSlice]:
        """A slice for each criterion and origin of labels."""
        return list(rating_slices(self.study))


def counted_slices(members: Sequence[Member]) -> list[list[RatingSlice]]:
    """Returns the slices of each member that counts in the headline.

    Those are the ones with human labels that are not thin, or else the thin ones. Without any human labels, they are
    those of the first origin, since no number blends two.
    """
    origins = [rating_slice.origin for member in members for rating_slice in member.slices]
    origin = "human" if "human" in origins else next(iter(origins), "")
    slices_by_member = {}
    for member in members:
        if slices := [rating_slice for rating_slice in member.slices if rating_slice.origin == origin]:
            slices_by_member[member] = slices
    solid = [slices for member, slices in slices_by_member.items() if not member.thin]
    return solid or list(slices_by_member.values())


def agreement(tasks: SlicesByTask, judge: str) -> Estimate:
    """Returns a judge's headline for one task or several. It is NaN if most of some criterion has no verdict."""
    if any(is_mostly_unread(rating_slice, judge) for slices in tasks for rating_slice in slices):
        return Estimate(np.nan)
    return agreement_on_shared_items(tasks, judge, [judge])


def agreement_on_shared_items(
    tasks: SlicesByTask,
    judge: str,
    sharing: list[str],
    minus: str = "",
    *,
    statistic_for: Callable[[Criterion], statistics.Statistic] = statistics.leading_statistic,
) -> Estimate:
    """Returns the mean over the tasks of the mean over each one's criteria of the leading statistic.

    Args:
        tasks: Each task's criteria. One whose shared items all have the same label is left out.
        judge: The judge.
        sharing: Only the items that all these judges read are used.
        minus: A judge whose agreement is subtracted.
        statistic_for: Gives a criterion's statistic, in place of the leading one.
    """
    estimates = []
    for slices in tasks:
        comparisons = [
            _comparison(part, statistic_for(part.criterion).measure, judge, sharing, minus) for part in slices
        ]
        # No judge can agree or disagree with labels that never vary.
        if varying := [comparison for comparison in comparisons if comparison.judged["label"].nunique() > 1]:
            estimates.append(_mean_of_criteria(varying))
    return _mean_of_tasks(estimates)


class _Comparison(NamedTuple):
    """The verdicts on one criterion, beside their labels."""

    measure: Statistic
    judged: pd.DataFrame
    subtracted: pd.DataFrame | None
    """Those of another judge on the same items."""


def _comparison(
    rating_slice: RatingSlice, measure: Statistic, judge: str, sharing: list[str], minus: str
) -> _Comparison:
    numbers = shared_items(rating_slice, sharing)

    def on_shared_items(name: str) -> pd.DataFrame:
        read = rating_slice.read.get(name, rating_slice.labels.assign(verdict=np.nan))
        return read[np.isin(read["number"], numbers)].sort_values("number", kind="stable")

    return _Comparison(measure, on_shared_items(judge), on_shared_items(minus) if minus else None)


def _mean_of_criteria(comparisons: Sequence[_Comparison]) -> Estimate:
    """Estimates the mean of a task's criteria. They are resampled together, since they share their documents."""
    documents = pd.Index(np.unique(np.concatenate([comparison.judged["group"] for comparison in comparisons])))

    def term(weight: float, measure: Statistic, *tables: pd.DataFrame) -> tuple[Rows, TableStatistic]:
        columns = [tables[0]["label"], *(table["verdict"] for table in tables)]
        groups = documents.get_indexer(tables[0]["group"])
        rows = Rows([column.to_numpy(float) for column in columns], groups, documents=len(documents))
        return rows, partial(_agreement_or_gap, weight / len(comparisons), measure)

    terms = []
    for measure, judged, subtracted in comparisons:
        if subtracted is None:
            terms.append(term(1, measure, judged))
        elif np.array_equal(judged["number"], subtracted["number"]):
            terms.append(term(1, measure, judged, subtracted))
        else:  # The judges read different orders of some pairs.
            terms += [term(1, measure, judged), term(-1, measure, subtracted)]
    alone = _statistic_of(comparisons[0]) if len(terms) == 1 else Estimate(np.nan)
    return Rows.bootstrap_sum(terms) if np.isnan(alone.value) else alone


def _statistic_of(comparison: _Comparison) -> Estimate:
    """Returns one criterion's statistic as its own row has it, so that one quantity has one interval."""
    measure, judged, subtracted = comparison
    labels, verdicts = judged["label"].to_numpy(float), judged["verdict"].to_numpy(float)
    groups = group_codes(judged["group"])
    if subtracted is None:
        return estimate_statistics({"value": measure}, labels, verdicts, groups)["value"]
    return statistic_difference(measure, labels, verdicts, subtracted["verdict"].to_numpy(float), groups)


def _mean_of_tasks(estimates: Sequence[Estimate]) -> Estimate:
    """Returns the plain mean of some tasks' estimates, which are taken to be independent."""
    if not estimates:
        return Estimate(np.nan)
    values, lows, highs, errors = np.array([estimate[:4] for estimate in estimates], float).T
    value = values.mean()
    below, above, error = np.linalg.norm([values - lows, highs - values, errors], axis=1) / len(values)
    caveats = dict.fromkeys(caveat for estimate in estimates for caveat in estimate.caveats)
    return Estimate(float(value), float(value - below), float(value + above), float(error), tuple(caveats))


def value_on_items(rating_slice: RatingSlice, judge: str, items: pd.DataFrame) -> tuple[float, int]:
    """Returns a judge's leading statistic on some items, and how many of them it read."""
    read = rating_slice.read[judge]
    read = read[np.isin(read["number"], items["number"])]
    measure = statistics.leading_statistic(rating_slice.criterion).measure
    value = value_of(measure, read["label"].to_numpy(float), read["verdict"].to_numpy(float))
    return value, read["number"].nunique()


def _agreement_or_gap(weight: float, measure: Statistic, table: Floats, weights: Floats) -> Floats:
    """Returns `weight` times the first judge's statistic, minus that of a second judge if there is one."""
    labels, *judges = table
    # A judge that always says the same has no correlation, and counts as zero.
    first, *second = (np.nan_to_num(measure(labels, verdicts, weights)) for verdicts in judges)
    return np.asarray(weight * (first - sum(second)))
