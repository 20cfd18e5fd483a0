"""The gain of a changed judge: its mean agreement over all criteria, minus that of the judge before."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from polyjudge._records.criterion import Criterion
from polyjudge._records.rating import Rating
from polyjudge._records.study import Study
from polyjudge._stats.bootstrap import Estimate

from .scorecard.headline import agreement_on_shared_items
from .scorecard.reading import COMPARABLE_SHARE, is_mostly_unread, items_read
from .slices import RatingSlice, rating_slices
from .statistics import Statistic, look_up


def gain_statistic(criterion: Criterion) -> Statistic:
    """Returns Pearson's r for scores, and otherwise kappa. Spearman's would reward a map just for breaking ties."""
    return look_up("pearson" if criterion.graded else "kappa")


def mean_agreement(slices: Sequence[RatingSlice], rater: str, minus: str = "") -> Estimate:
    """Returns a rater's mean over the slices, or its lead over another on the items that both read."""
    sharing = [rater, minus] if minus else [rater]
    return agreement_on_shared_items([slices], rater, sharing, minus, statistic_for=gain_statistic)


def gain(study: Study, after: str, before: str, noise: float = 0) -> Estimate:
    """Returns one rater's lead over another. Its interval is above zero only if the first also beats chance.

    Args:
        study: The labels, and the verdicts of both raters.
        after: The changed judge. If it reads far fewer items than the other, there is no interval.
        before: The judge as it was. On a criterion where most of its replies are unread, it counts as zero.
        noise: For verdicts from folds that were fitted to each other's labels, their `share_of_noise`.
    """
    slices = list(rating_slices(study))
    read_after, read_before = (sum(items_read(part, rater)[0] for part in slices) for rater in (after, before))
    is_unread = any(is_mostly_unread(part, after) for part in slices)
    if is_unread or read_after < COMPARABLE_SHARE * read_before:
        return Estimate(math.nan)
    slices = _with_unread_as_zero(slices, before)
    lead = mean_agreement(slices, after, before).stretched(math.sqrt(1 + noise))
    return unless_by_chance(lead, mean_agreement(slices, after).stretched(math.sqrt(1 + noise)))


def unless_by_chance(lead: Estimate, own: Estimate) -> Estimate:
    """Returns a rater's lead, with an interval that reaches zero if that of its own agreement does.

    A rival that runs against the labels by chance is beaten by anything, even by a map that turns it around.
    """
    return lead if own.low > 0 else lead.reaching([own.low])


def on_shared_items(study: Study, after: str, before: str) -> tuple[float, float]:
    """Returns the two values of which `gain` is the difference: that of `before`, and that of `after`."""
    slices = _with_unread_as_zero(list(rating_slices(study)), before)
    first, second = (
        agreement_on_shared_items([slices], rater, [after, before], statistic_for=gain_statistic).value
        for rater in (before, after)
    )
    return first, second


def _with_unread_as_zero(slices: Sequence[RatingSlice], rater: str) -> list[RatingSlice]:
    return [_as_constant(part, rater) if is_mostly_unread(part, rater) else part for part in slices]


def with_verdicts(study: Study, **ratings_by_name: Iterable[Rating]) -> Study:
    """Returns a study's labels with some verdicts, each group under its name as rater."""
    verdicts = [rating._replace(rater=name) for name, ratings in ratings_by_name.items() for rating in ratings]
    return replace(study, ratings=study.labels).with_ratings(verdicts)


def _as_constant(rating_slice: RatingSlice, rater: str) -> RatingSlice:
    """Returns the slice with a rater who always gives the same verdict, and so has no agreement."""
    verdicts = rating_slice.verdicts
    values = verdicts["value"].mask(verdicts["rater"] == rater, 0 if rating_slice.criterion.pairwise else 1)
    return replace(rating_slice, verdicts=verdicts.assign(value=values))
