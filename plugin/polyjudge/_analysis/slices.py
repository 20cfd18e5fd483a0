"""Pools a study's ratings by item, and sets each judge's verdicts beside the labels."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from polyjudge._judging.pooling import mean_by_group, pool_groups, pool_repeat_groups
from polyjudge._records.criterion import Criterion
from polyjudge._records.rating import JUDGE
from polyjudge._records.study import Study
from polyjudge._stats.bootstrap import Codes, Floats

from .results import Result

UNIT = ["example", "system", "opponent"]
"""The columns that name what was rated: one response, or one pair of responses."""

_LOPSIDED_SHARE = 0.75
_FEWEST_LOPSIDED_PAIRS = 20


def consensus(ratings: pd.DataFrame, criterion: Criterion, by: list[str]) -> pd.Series:
    """Pools a table of ratings by the rule of `pool_groups`.

    Args:
        ratings: Ratings of one criterion.
        criterion: That criterion.
        by: The columns in which the ratings to be pooled agree.

    Returns:
        The pooled values, indexed by those columns. NaN where nothing was read, or yes and no
        are level.
    """
    return _pooled(ratings, by, partial(pool_groups, scale=criterion))


def pooled_repeats(verdicts: pd.DataFrame, criterion: Criterion, by: list[str]) -> pd.Series:
    """Pools one judge's verdicts as the scorers do, grouped and indexed as in `consensus`."""
    return _pooled(verdicts, by, partial(pool_repeat_groups, scale=criterion))


def mean_ratings(ratings: pd.DataFrame, by: list[str]) -> pd.Series:
    """Returns the mean rating on any scale, grouped and indexed as in `consensus`."""
    return _pooled(ratings, by, mean_by_group)


def with_margins(ratings: pd.DataFrame, criterion: Criterion, by: list[str]) -> pd.Series:
    """Pools as `consensus` does, except that a preference on five steps keeps its size."""
    if criterion.pairwise and criterion.high > 1:
        return mean_ratings(ratings, by)
    return consensus(ratings, criterion, by)


def unrounded_means(ratings: pd.DataFrame) -> pd.Series:
    """Returns each unit's mean rating with all its digits, as the input of an AUC or a regression.

    Pooling rounds, which would tie the probabilities of a judge that is very sure.
    """
    return ratings.groupby(UNIT)["value"].mean()


def _pooled(
    ratings: pd.DataFrame,
    by: list[str],
    rule: Callable[[Floats, Codes], Floats],
) -> pd.Series:
    """Applies a rule of `pooling` to the groups of a table."""
    groups = ratings.groupby(by)
    values = rule(ratings["value"].to_numpy(float), groups.ngroup().to_numpy(np.intp))
    return pd.Series(values, index=groups.size().index, name="value", dtype=float)


def in_alphabetical_order(ratings: pd.DataFrame) -> pd.DataFrame:
    """Restates each rating of a pair from the side of the system whose name sorts first.

    A file may hold a pair's second order as a pair of its own, with the two systems exchanged.
    """
    return _from_the_other_side(ratings, ratings["system"] > ratings["opponent"])


def _from_the_other_side(ratings: pd.DataFrame, is_reversed: pd.Series) -> pd.DataFrame:
    """Exchanges the two systems in some ratings of pairs."""
    return ratings.assign(
        system=ratings["system"].mask(is_reversed, ratings["opponent"]),
        opponent=ratings["opponent"].mask(is_reversed, ratings["system"]),
        value=ratings["value"].mask(is_reversed, 0 - ratings["value"]),
        swapped=ratings["swapped"] != is_reversed,
    )


def usual_step(criterion: Criterion) -> float:
    """Returns how far two different verdicts usually lie apart: one point of five, or else from end to end."""
    span = criterion.high - criterion.low
    return max(1, span / 4) if criterion.graded else span


def documents_by_id(study: Study, language: str) -> dict[str, str]:
    """Returns the source document of each example in a language, by the example's id."""
    examples = [example for example in study.examples if example.language == language]
    return {example.id: example.document for example in examples}


@dataclass(frozen=True, eq=False)
class RatingSlice:
    """The ratings of one criterion in one language, against labels of one origin."""

    criterion: Criterion
    language: str
    origin: str
    """Where the labels come from: `human`, `designed` or `inherited`."""
    people: pd.DataFrame
    """Every rating of that origin, second opinions included."""
    labels: pd.DataFrame
    """A row per labelled unit, with its `label`, its document as `group`, and a rising `number` for quick joins."""
    verdicts: pd.DataFrame
    """Every judge's ratings, without those of probes."""
    documents: Mapping[str, str]
    """The source document of each example, by the example's id."""
    judge_warnings: Mapping[str, str]
    """The study's warnings about recorded judges."""

    def row(self, rater: str) -> Result:
        """Returns a result row about this rater, yet to be filled in."""
        signature = self._signatures.get(rater, "")
        row = Result(
            rater,
            self.criterion.name,
            self.language,
            labels=self.origin,
            signature=signature,
        )
        if self.origin != "human":
            row = row.noting(f"{self.origin} labels, not human ratings")
        warning = "" if signature else self.judge_warnings.get(rater, "")
        if rater in self.learned_counts:
            learned, asked = self.learned_counts[rater]
            warning = f"it learned from {learned:,} of these {asked:,} items, so its agreement looks too good"
        return row._replace(judge_warning=warning).noting(warning)

    @cached_property
    def learned_counts(self) -> dict[str, tuple[int, int]]:
        """For the judges that learned from labelled items: from how many, and about how many they were asked."""
        counts = {}
        for judge in self.verdicts.loc[self.verdicts["learned"], "rater"].unique():
            verdicts = self.verdicts[self.verdicts["rater"] == judge]
            asked = self.judges[judge]
            if learned := int(asked["example"].isin(verdicts.loc[verdicts["learned"], "example"]).sum()):
                counts[judge] = (learned, len(asked))
        return counts

    def asked_of(self, *judges: str) -> "RatingSlice":
        """Returns the slice with only the labels of the items that one of these judges was asked about."""
        if not judges:
            return self
        asked = np.concatenate([self.judges_by_order[judge]["number"] for judge in judges])
        is_asked = np.isin(self.labels["number"], asked)
        if is_asked.all():
            return self
        key = is_asked.tobytes()  # Judges with the same items share one slice, and what is computed for it.
        if key not in self._parts:
            labels = self.labels[is_asked].reset_index(drop=True)
            self._parts[key] = replace(self, labels=labels, people=self.people.merge(labels[UNIT]))
        return self._parts[key]

    @cached_property
    def _parts(self) -> dict[bytes, "RatingSlice"]:
        return {}

    @cached_property
    def judges(self) -> dict[str, pd.DataFrame]:
        """Each judge's verdicts beside the labels, pooled to one verdict per unit."""
        if not self.criterion.pairwise:
            return self.judges_by_order
        return self._judges_beside_labels(UNIT)

    @cached_property
    def judges_by_order(self) -> dict[str, pd.DataFrame]:
        """The same as `judges`, with each order of a pair as a verdict of its own."""
        return self._judges_beside_labels([*UNIT, "swapped"])

    @cached_property
    def read(self) -> dict[str, pd.DataFrame]:
        """The rows of `judges_by_order` that have both a label and a verdict."""
        return {judge: paired.dropna(subset=["label", "verdict"]) for judge, paired in self.judges_by_order.items()}

    @cached_property
    def probabilities(self) -> dict[str, pd.DataFrame]:
        """For yes or no, the judges that give a probability, with that as their verdict."""
        if self.criterion.kind != "binary":
            return {}
        return {
            judge: self.beside_labels(unrounded_means(verdicts)).dropna()
            for judge, verdicts in self.verdicts.groupby("rater")
            if verdicts["mass"].notna().any()
        }

    def beside_labels(self, verdicts: pd.Series) -> pd.DataFrame:
        """Joins one rater's verdicts to the labels.

        Args:
            verdicts: Pooled verdicts, indexed by at least the `UNIT` columns.

        Returns:
            A row per unit that has a label and was put to the rater. `verdict` is NaN where the
            rater failed.
        """
        judged = verdicts.rename("verdict").reset_index()
        paired = judged.merge(self.labels, on=UNIT)
        if not self.criterion.pairwise:
            return paired

        # The same pair may have been labelled from the other side.
        matches = judged.merge(self.labels[UNIT], how="left", indicator=True)
        unmatched = matches[matches["_merge"] == "left_only"].drop(columns="_merge")
        from_other_side = unmatched.assign(
            system=unmatched["opponent"],
            opponent=unmatched["system"],
            verdict=0 - unmatched["verdict"],  # Negating would turn a tie into -0.0.
        )
        return pd.concat([paired, from_other_side.merge(self.labels, on=UNIT)])

    @cached_property
    def _signatures(self) -> dict[str, str]:
        return dict(self.verdicts[["rater", "signature"]].drop_duplicates().values)

    def _judges_beside_labels(self, by: list[str]) -> dict[str, pd.DataFrame]:
        return {
            judge: self.beside_labels(consensus(verdicts, self.criterion, by))
            for judge, verdicts in self.verdicts.groupby("rater")
        }


def by_language_and_criterion(
    study: Study,
    ratings: pd.DataFrame,
) -> Iterator[tuple[str, Criterion, pd.DataFrame]]:
    """Splits ratings, by language in alphabetical order and by criterion in the study's order.

    Args:
        study: The study that defines the criteria.
        ratings: Some or all of its ratings.
    """
    positions = {name: position for position, name in enumerate(study.criteria)}
    parts = dict(iter(ratings.groupby(["language", "criterion"])))
    for language, name in sorted(parts, key=lambda key: (key[0], positions[key[1]])):
        yield language, study.criteria[name], parts[language, name]


def is_lopsided(labels: pd.Series) -> bool:
    """Returns whether the winner of a pair is mostly listed on one side, as in a file of chosen and rejected texts."""
    first, second = (labels > 0).sum(), (labels < 0).sum()
    return bool(first + second >= _FEWEST_LOPSIDED_PAIRS and max(first, second) >= _LOPSIDED_SHARE * (first + second))


def _are_in_both_orders(verdicts: pd.DataFrame) -> bool:
    """Returns whether each judge was shown each response first about equally often."""
    return not verdicts.empty and bool(verdicts.groupby("rater")["swapped"].mean().between(0.45, 0.55).all())


def _with_balanced_sides(people: pd.DataFrame, criterion: Criterion) -> pd.DataFrame:
    """Restates every second pair from the other side, if the labels are lopsided.

    Kappa takes a side that mostly wins for agreement by chance. To a judge that sees both orders, it means nothing.
    """
    if not is_lopsided(consensus(people, criterion, UNIT)):
        return people
    return _from_the_other_side(people, people.groupby(UNIT).ngroup() % 2 == 1)


def rating_slices(study: Study) -> Iterator[RatingSlice]:
    """Yields a slice for each language, criterion and origin of labels in a study."""
    for language, criterion, ratings in by_language_and_criterion(study, study.ratings):
        documents = documents_by_id(study, language)
        is_verdict = ratings["source"] == JUDGE
        verdicts = ratings[is_verdict & (ratings["variant"] == "")]
        for origin, people in ratings[~is_verdict].groupby("source"):
            if criterion.pairwise and _are_in_both_orders(verdicts):
                people = _with_balanced_sides(people, criterion)
            main_ratings = people[people["variant"] == ""]
            labels = consensus(main_ratings, criterion, UNIT).rename("label").reset_index()
            labels["group"] = labels["example"].map(documents)
            labels["number"] = labels.index
            yield RatingSlice(criterion, language, origin, people, labels, verdicts, documents, study.judge_warnings)
