"""One line of the scorecard: a judge on one criterion, beside its rivals on the same items."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyjudge._analysis.baseline_rows import BestBaseline, best_baseline
from polyjudge._analysis.ceiling import AgainstPeople, against_people
from polyjudge._analysis.learned import has_learned_much
from polyjudge._analysis.slices import RatingSlice
from polyjudge._analysis.statistics import leading_statistic
from polyjudge._records.study import Study
from polyjudge._stats.agreement import estimate_statistics
from polyjudge._stats.bootstrap import Estimate, group_codes

from .conclusions import Conclusion, conclude
from .headline import value_on_items
from .reading import COMPARABLE_SHARE, is_mostly_unread, items_read

# With fewer, the figure for people is noise and is not shown.
_FEWEST_ITEMS_OF_PEOPLE = 10


class OtherJudge(NamedTuple):
    """The best of some other judges, on the items of a line."""

    name: str
    value: float


class Line(NamedTuple):
    """A judge on one criterion. All its values are the criterion's leading statistic."""

    rating_slice: RatingSlice
    judge: str
    estimate: Estimate
    read: int
    asked: int
    people: AgainstPeople | None
    no_model: BestBaseline | None
    other: OtherJudge | None
    conclusion: Conclusion

    @property
    def criterion(self) -> str:
        """The criterion's name."""
        return self.rating_slice.criterion.name

    @property
    def items(self) -> pd.DataFrame:
        """Each `verdict` that was read, beside its `label`."""
        return self.rating_slice.read[self.judge]


def line_of(rating_slice: RatingSlice, study: Study, judge: str, others: Collection[str], epsilon: float) -> Line:
    """Measures a judge and its rivals.

    Args:
        rating_slice: The labels and verdicts of one criterion.
        study: The study that holds the texts.
        judge: The judge.
        others: The judges of which the best is shown beside it.
        epsilon: The alt-test's allowance.
    """
    items = rating_slice.read[judge]
    labels, verdicts = items["label"].to_numpy(float), items["verdict"].to_numpy(float)
    measure = leading_statistic(rating_slice.criterion).measure
    estimate = estimate_statistics({"value": measure}, labels, verdicts, group_codes(items["group"]))["value"]
    read, asked = items_read(rating_slice, judge)
    people = against_people(rating_slice, judge, epsilon)
    if people and people.items < _FEWEST_ITEMS_OF_PEOPLE:
        people = None
    no_model = best_baseline(rating_slice, study, judge)

    gap = no_model.gap.estimate if no_model else Estimate(np.nan)
    if is_mostly_unread(rating_slice, judge):
        conclusion = Conclusion.UNREAD
    elif has_learned_much(rating_slice, judge):
        conclusion = Conclusion.LEARNED
    else:
        conclusion = conclude(items, judge=estimate, gap_to_no_model=gap, people=people)
    other = _best_other(rating_slice, items, [name for name in others if name != judge])
    return Line(rating_slice, judge, estimate, read, asked, people, no_model, other, conclusion)


def _best_other(rating_slice: RatingSlice, items: pd.DataFrame, names: Collection[str]) -> OtherJudge | None:
    needed = COMPARABLE_SHARE * items["number"].nunique()
    candidates = []
    for name in names:
        if name in rating_slice.judges_by_order:
            value, count = value_on_items(rating_slice, name, items)
            if count >= needed and not math.isnan(value):
                candidates.append(OtherJudge(name, value))
    return max(candidates, key=lambda candidate: candidate.value, default=None)
