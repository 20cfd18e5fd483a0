"""How well people agree with each other, and each judge measured in the same way.

Each person's rating is compared with what the other people made of that item. A judge then takes
that person's place, so both are measured against the same thing. This is done for one person at a time, and then
averaged. In one column, the people's differences in leniency would count against them, and not against the judge.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyjudge._records.criterion import Criterion
from polyjudge._stats import agreement as measures
from polyjudge._stats.alt_test import MIN_ITEMS, Contest, alt_test
from polyjudge._stats.bootstrap import Codes, Estimate, Floats, group_codes
from polyjudge._stats.comparison import statistic_difference
from polyjudge._stats.reliability import Level, krippendorff_alpha

from .by_person import split_by_person
from .results import Result
from .slices import UNIT, RatingSlice, consensus
from .statistics import Statistic, compared_statistics, leading_statistic

PEOPLE = "humans"
"""The `rater` of the rows about all people together."""

_ALPHA_LEVELS: dict[str, Level] = {"ordinal": "ordinal", "interval": "interval"}
_ENOUGH_PEOPLE = 3
_CONSTANT = "too few ratings vary"
# For each choice, the column with the share of the other people who made it.
_SHARE_COLUMNS = {-1: "share_of_losses", 0: "share_of_ties_or_no", 1: "share_of_wins_or_yes"}


EPSILON = 0.1
"""The alt-test's allowance against crowd workers."""


class AgainstPeople(NamedTuple):
    """A judge in the place of each person in turn, in the leading statistic."""

    items: int
    """How many of the items with a verdict several people rated."""
    person: Estimate
    judge: float
    gap: Result
    """The judge's value minus the person's."""
    alt_test_winning_rate: float


def ceiling_rows(rating_slice: RatingSlice, epsilon: float) -> Iterator[Result]:
    """Yields the agreement among people on the items that judges were asked about, and how each judge compares.

    Args:
        rating_slice: The ratings of one criterion. Only human labels give rows.
        epsilon: The alt-test's allowance for a judge's lower cost.
    """
    criterion = rating_slice.criterion
    people = _people_with_the_others(rating_slice.asked_of(*rating_slice.judges))
    if people.empty:
        return
    yield _alpha_row(people, people["unit"].to_numpy(), criterion, rating_slice.row(PEOPLE))
    yield from _against_the_others(people, "rating", criterion, rating_slice.row(PEOPLE))
    for person, ratings in people.groupby("rater"):
        row = rating_slice.row(person)._replace(level="person")
        yield from _against_the_others(ratings, "rating", criterion, row)

    for judge, paired in rating_slice.judges_by_order.items():
        judged = _with_verdicts(people, paired)
        row = rating_slice.row(judge)
        yield from _against_the_others(judged, "verdict", criterion, row)
        if judged["others"].notna().any():
            for statistic in compared_statistics(criterion):
                yield _gap_to_people(judged, criterion, statistic, row)
        yield from _alt_test_rows(judged, criterion, row, epsilon)


def against_people(rating_slice: RatingSlice, judge: str, epsilon: float) -> AgainstPeople | None:
    """Compares a judge with a person. Returns None if several people rated none of the items that it read."""
    criterion = rating_slice.criterion
    people = _people_with_the_others(rating_slice)
    if people.empty:
        return None
    judged = _with_verdicts(people, rating_slice.judges_by_order[judge])
    if judged["others"].isna().all():
        return None
    statistic = leading_statistic(criterion)
    row = rating_slice.row(judge)
    on_read_items = people[people["unit"].isin(judged["unit"])].dropna(subset="others")
    alt_tests = {result.statistic: result.value for result in _alt_test_rows(judged, criterion, row, epsilon)}
    in_place = _estimates_against_the_others(judged.dropna(subset="others"), "verdict", criterion, [statistic])
    return AgainstPeople(
        judge=in_place[statistic.name].value,
        items=on_read_items["unit"].nunique(),
        person=_estimates_against_the_others(on_read_items, "rating", criterion, [statistic])[statistic.name],
        gap=_gap_to_people(judged, criterion, statistic, row),
        alt_test_winning_rate=alt_tests.get("alt_test_winning_rate_by_document", np.nan),
    )


def _people_with_the_others(rating_slice: RatingSlice) -> pd.DataFrame:
    """Returns each person's `rating` of each `unit` that several people rated, with what the `others` said."""
    if rating_slice.origin != "human":
        return pd.DataFrame()
    pooled = consensus(rating_slice.people, rating_slice.criterion, [*UNIT, "rater"])
    people = pooled.dropna().rename("rating").reset_index()
    people = people.merge(rating_slice.labels[[*UNIT, "group", "number"]])
    raters_of_unit = people.groupby(UNIT)["rating"].transform("size")
    people = people[raters_of_unit > 1].reset_index(drop=True)
    units = people.groupby(UNIT).ngroup().to_numpy()
    return _with_the_others(people.assign(unit=units), units, rating_slice.criterion)


def _with_verdicts(people: pd.DataFrame, paired: pd.DataFrame) -> pd.DataFrame:
    # Each order of a pair is scored apart. Pooled, two orders that disagree would be a tie, which no person gave.
    return people.merge(paired[["number", "verdict"]].dropna())


def _alpha_row(people: pd.DataFrame, units: Codes, criterion: Criterion, row: Result) -> Result:
    level = _ALPHA_LEVELS.get(criterion.kind, "nominal")
    estimate = krippendorff_alpha(people["rating"].to_numpy(), units, group_codes(people["group"]), level)
    row = row._replace(n=int(units.max()) + 1)
    return row.of("alpha", estimate).noting(f"Krippendorff's {level} alpha")


def _with_the_others(people: pd.DataFrame, units: Codes, criterion: Criterion) -> pd.DataFrame:
    """Adds to each rating the column `others`: the pooled ratings of the other people on that unit.

    This is the rule of `pool_groups` with one person left out. Subtracting that person from the
    unit's totals avoids a copy of the unit's ratings for each of its raters. The further columns
    serve the alt-test.
    """

    def mean_of_others(values: pd.Series) -> pd.Series:
        by_unit = values.groupby(units)
        return (by_unit.transform("sum") - values) / (by_unit.transform("size") - 1)

    ratings = people["rating"]
    if criterion.graded:
        return people.assign(
            others=mean_of_others(ratings).round(10),
            others_squared=mean_of_others(ratings**2),
        )

    shares = {}
    for choice in _SHARE_COLUMNS:
        shares[choice] = mean_of_others((ratings == choice).astype(float))
    if criterion.pairwise:
        won = (shares[1] > shares[0]) & (shares[1] > shares[-1])
        lost = (shares[-1] > shares[0]) & (shares[-1] > shares[1])
        others = won.astype(float) - lost
    else:
        others = (shares[1] > shares[0]).astype(float).where(shares[1] != shares[0])
    share_columns = {column: shares[choice] for choice, column in _SHARE_COLUMNS.items()}
    return people.assign(others=others, **share_columns)


def _against_the_others(
    ratings: pd.DataFrame,
    column: str,
    criterion: Criterion,
    row: Result,
) -> Iterator[Result]:
    """Yields the agreement of one column, a person's rating or a verdict, with the other people."""
    ratings = ratings.dropna(subset="others")
    estimates = _estimates_against_the_others(ratings, column, criterion, compared_statistics(criterion))
    for name, estimate in estimates.items():
        yield row._replace(n=len(ratings)).of(f"{name}_vs_others", estimate).if_undefined(_CONSTANT)


def _estimates_against_the_others(
    ratings: pd.DataFrame, column: str, criterion: Criterion, statistics: list[Statistic]
) -> dict[str, Estimate]:
    by_person = split_by_person(ratings, criterion)
    others, values = by_person.column("others"), by_person.column(column)
    functions = {statistic.name: statistic.measure for statistic in statistics}
    estimates = measures.estimate_statistics(functions, others, values, by_person.groups, by_person.strata)
    return {name: by_person.adjusted(estimate, limit=1) for name, estimate in estimates.items()}


def _gap_to_people(judged: pd.DataFrame, criterion: Criterion, statistic: Statistic, row: Result) -> Result:
    """Returns the judge's agreement with the other people, minus a person's."""
    judged = judged.dropna(subset="others")
    by_person = split_by_person(judged, criterion)
    others, verdicts, ratings = map(by_person.column, ("others", "verdict", "rating"))
    gap = statistic_difference(statistic.measure, others, verdicts, ratings, by_person.groups, by_person.strata)
    row = row._replace(n=len(judged), versus=PEOPLE)
    return row.of(f"{statistic.name}_gap_to_people", by_person.adjusted(gap, limit=2)).if_undefined(_CONSTANT)


def _alt_test_rows(
    judged: pd.DataFrame,
    criterion: Criterion,
    row: Result,
    epsilon: float,
) -> Iterator[Result]:
    """Yields the alt-test: against how many of the people the judge is as close to the others."""
    if not criterion.fixed_scale:
        return
    contests = [
        Contest(
            judge_closeness=_closeness(ratings, "verdict", criterion),
            person_closeness=_closeness(ratings, "rating", criterion),
            items=ratings["unit"].to_numpy(),
            groups=group_codes(ratings["group"]),
        )
        for _, ratings in judged.groupby("rater")
        if ratings["unit"].nunique() >= MIN_ITEMS
    ]
    row = row._replace(n=len(contests))
    if not contests:
        reason = f"nobody shares {MIN_ITEMS} items with other people and the judge"
        for statistic in ("alt_test_winning_rate", "alt_test_winning_rate_by_document"):
            yield row.of(statistic, np.nan).if_undefined(reason)
        return

    outcome = alt_test(contests, epsilon)
    published_row = row.of("alt_test_winning_rate", outcome.winning_rate)
    if judged["unit"].nunique() > judged["group"].nunique():
        published_row = published_row.noting("rough, as the published alt-test ignores that items share documents")
    winning_row = row._replace(n=outcome.people_by_document)
    winning_row = winning_row.of("alt_test_winning_rate_by_document", outcome.winning_rate_by_document)
    if left_out := len(contests) - outcome.people_by_document:
        winning_row = winning_row.noting(
            f"{left_out} of {len(contests)} people have too few documents for the alt-test"
        )
    for result in (published_row, winning_row.if_undefined("")):
        result = result.noting(f"the alt-test, at epsilon {epsilon:g}, is passed by winning 0.5 or more")
        yield result.noting("it needs three people to be firm" if result.n < _ENOUGH_PEOPLE else "")
    yield row.of("alt_test_advantage", outcome.advantage)


def _closeness(ratings: pd.DataFrame, column: str, criterion: Criterion) -> Floats:
    """Returns how close each value of a column is to the others' ratings. Higher is closer."""
    values = ratings[column]
    if criterion.graded:
        # Minus the mean of (value - other)², multiplied out. It orders as minus its root does.
        closeness = 2 * values * ratings["others"] - values**2 - ratings["others_squared"]
        return np.asarray(closeness.round(8))
    # The share of the others who made the same choice.
    conditions = [values == choice for choice in _SHARE_COLUMNS]
    shares = [ratings[share_column] for share_column in _SHARE_COLUMNS.values()]
    return np.asarray(np.select(conditions, shares))
