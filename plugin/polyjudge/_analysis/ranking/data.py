"""The systems of one language and criterion, as each rater saw them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from polyjudge._analysis.learned import LEARNED_WARNING
from polyjudge._analysis.results import Result
from polyjudge._analysis.slices import (
    UNIT,
    by_language_and_criterion,
    consensus,
    in_alphabetical_order,
    mean_ratings,
    pooled_repeats,
)
from polyjudge._records.criterion import Criterion
from polyjudge._records.rating import JUDGE
from polyjudge._records.study import Study
from polyjudge._stats.bootstrap import Codes, Estimate, Floats, group_codes, percentile_interval, resampling_weights
from polyjudge._stats.means import with_unseen_deviations
from polyjudge._stats.pairwise_outcomes import PairwiseOutcomes
from polyjudge._stats.permutation import FEWEST_DOCUMENTS

_SLOW_RESAMPLES = 200

TOLERANCE = 1e-9
"""Two systems' values that differ by less are equal."""


class RaterScores(NamedTuple):
    """What one judge, or all the labels of one origin, made of the systems."""

    row: Result
    """A result row about this rater, yet to be filled in."""
    outcomes: PairwiseOutcomes
    is_judge: bool
    failed: pd.Series
    """By system, how many responses or pairs have no verdict."""

    @property
    def items_rated(self) -> Codes:
        """For each system, the number of items on which it has a score."""
        return np.asarray(np.isfinite(self.outcomes.scores).sum(axis=0))


@dataclass(frozen=True)
class RankingData:
    """The ratings of two or more systems on one criterion in one language.

    Arrays refer to an item or a system by its position in `items` or `systems`.
    """

    study: Study
    criterion: Criterion
    language: str
    items: pd.Index
    systems: pd.Index
    ratings: pd.DataFrame

    @cached_property
    def groups(self) -> Codes:
        """For each item, the number of its source document."""
        return group_codes([self.study.by_key[item, self.language].document for item in self.items])

    @cached_property
    def document_count(self) -> int:
        return int(self.groups.max()) + 1

    @cached_property
    def weights(self) -> Floats:
        """The items' weights: first a row of ones, and then a row for each resample of documents.

        Every rater gets the same resamples, so that their results can be compared row by row.
        """
        document_weights = resampling_weights(self.document_count)
        if self.document_count < FEWEST_DOCUMENTS:
            document_weights = document_weights[:1]
        return document_weights[:, self.groups]

    @property
    def fewer_weights(self) -> Floats:
        """The first rows of `weights`, for the slower statistics."""
        return self.weights[: 1 + _SLOW_RESAMPLES]

    @cached_property
    def lengths(self) -> Floats:
        """The responses' lengths, items by systems. NaN where the text is unknown."""
        lengths = []
        for item in self.items:
            responses = self.study.by_key[item, self.language].responses
            by_system = {system: len(text) for system, text in responses.items()}
            lengths.append([by_system.get(system, np.nan) for system in self.systems])
        return np.array(lengths)

    def by_document(self, counts: ArrayLike) -> Codes:
        """Returns each document's total of a count for each item."""
        return np.bincount(self.groups, counts).round().astype(np.intp)

    def estimate(self, values: Floats, has_item: ArrayLike | None = None) -> Estimate:
        """Returns a statistic with its interval.

        Args:
            values: Its value for each row of `weights`.
            has_item: For each item, whether the statistic rests on it. By default it rests on all.
        """
        sizes = np.bincount(self.groups) if has_item is None else self.by_document(has_item)
        return percentile_interval(float(values[0]), values[1:], sizes, fewest=FEWEST_DOCUMENTS)

    def estimate_mean(self, values: Floats, item_values: Floats, step: float) -> Estimate:
        """Returns the same for a statistic that moves as the mean of `item_values` does, like `mean_of`.

        Args:
            values: Its value for each row of `weights`.
            item_values: A value for each item, or NaN.
            step: If these are all equal, how far one that differs would lie from them.
        """
        has_item = np.isfinite(item_values)
        if not has_item.any():
            return self.estimate(values)
        replicates = with_unseen_deviations(values[1:], item_values[has_item], group_codes(self.groups[has_item]), step)
        return self.estimate(np.append(values[0], replicates), has_item)

    def raters(self) -> Iterator[RaterScores]:
        """Yields the labels of each origin as one rater, and then each judge."""
        is_verdict = self.ratings["source"] == JUDGE
        for origin, labels in self.ratings[~is_verdict].groupby("source"):
            row = Result(origin, self.criterion.name, self.language)
            yield self._rater_scores(row, labels, is_judge=False)
        for judge, verdicts in self.ratings[is_verdict].groupby("rater"):
            signature = verdicts["signature"].iloc[0]
            row = Result(judge, self.criterion.name, self.language, signature=signature)
            if not signature:  # A judge of the same name that the user ran is not the recorded one.
                row = row.noting(self.study.judge_warnings.get(judge, ""))
            if verdicts["learned"].any() and not is_verdict.all():
                row = row.noting(LEARNED_WARNING)
            yield self._rater_scores(row, verdicts, is_judge=True)

    def _rater_scores(self, row: Result, ratings: pd.DataFrame, *, is_judge: bool) -> RaterScores:
        """Pools one rater's ratings, and sets aside the units without a full verdict."""
        pooled = self._pooled_by_order(ratings, is_judge=is_judge)
        by_unit = pooled.groupby(UNIT)["value"]
        pooled["orders"] = by_unit.transform("size")
        # One order of a pair alone would carry the judge's position bias.
        is_complete = by_unit.transform("count") == pooled["orders"]
        read = pooled[is_complete]
        failed = pooled[~is_complete].drop_duplicates(UNIT)
        if is_judge and self.criterion.pairwise and _has_one_order(ratings):
            row = row.noting("each pair was judged in one order, so position bias is part of the result")
        return RaterScores(
            row=row._replace(n=read["example"].nunique(), n_failed=len(failed)),
            outcomes=self._outcomes(read),
            is_judge=is_judge,
            failed=pd.concat([failed["system"], failed["opponent"]]).value_counts(),
        )

    def _pooled_by_order(self, ratings: pd.DataFrame, *, is_judge: bool) -> pd.DataFrame:
        """Returns a `value` for each unit and order.

        Plain preferences give their commonest outcome. Otherwise a judge's repeats are pooled as in
        the scorers, and people give their mean, so that the share who say yes counts towards a rank.
        """
        by = [*UNIT, "swapped"]
        if self.criterion.pairwise and self.criterion.high == 1:
            return consensus(ratings, self.criterion, by).reset_index()
        if is_judge:
            return pooled_repeats(ratings, self.criterion, by).reset_index()
        return mean_ratings(ratings, by).reset_index()

    def _outcomes(self, read: pd.DataFrame) -> PairwiseOutcomes:
        """Turns pooled ratings into games between the systems."""
        shape = (len(self.items), len(self.systems))
        items = self.items.get_indexer(read["example"])
        systems = self.systems.get_indexer(read["system"])
        values = read["value"].to_numpy()
        if self.criterion.pairwise:
            opponents = self.systems.get_indexer(read["opponent"])
            order_weights = 1 / read["orders"].to_numpy()
            positions = (items, systems, opponents)
            return PairwiseOutcomes.from_verdicts(shape, positions, values, order_weights)
        scores = np.full(shape, np.nan)
        scores[items, systems] = values
        half_the_scale = (self.criterion.high - self.criterion.low) / 2
        if not self.criterion.fixed_scale and len(values):
            half_the_scale = np.ptp(values) / 2
        return PairwiseOutcomes.from_scores(scores, half_the_scale)


def _has_one_order(verdicts: pd.DataFrame) -> bool:
    """Returns whether no pair was put to a judge in both orders."""
    return not in_alphabetical_order(verdicts).drop_duplicates([*UNIT, "swapped"]).duplicated(UNIT).any()


def ranking_data(study: Study) -> Iterator[RankingData]:
    """Yields the data of each language and criterion on which two or more systems were rated."""
    ratings = study.ratings
    ratings = ratings[(ratings["variant"] == "") & (ratings["system"] != "")]
    for language, criterion, part in by_language_and_criterion(study, ratings):
        systems = {*part["system"].unique(), *part["opponent"].unique()} - {""}
        if len(systems) > 1:
            yield RankingData(
                study=study,
                criterion=criterion,
                language=language,
                items=pd.Index(sorted(part["example"].unique())),
                systems=pd.Index(sorted(systems)),
                ratings=part,
            )


def rank_of(value: float, all_values: Floats) -> int:
    """Returns a value's place among all systems' values. Equal values share the better place."""
    return 1 + int((all_values > value + TOLERANCE).sum())
