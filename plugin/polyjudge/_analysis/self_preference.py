"""Whether a judge favours the responses of its own model family, beyond what they deserve."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
import pandas as pd

from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import abbreviated
from polyjudge._records.study import Study
from polyjudge._stats.bootstrap import group_codes
from polyjudge._stats.own_family import Labels, Responses, self_preference

from .families import family
from .results import Result
from .slices import UNIT, RatingSlice, consensus, documents_by_id, in_alphabetical_order

OwnSystems = Mapping[str, Collection[str]]
"""By judge, the systems that the user says are its own. Other judges get those of their family."""

# How far from a half the share of pairs with the own response first may be.
_MOST_IMBALANCE = 0.1


def self_preference_rows(rating_slice: RatingSlice, own_systems: OwnSystems) -> Iterator[Result]:
    """Yields each judge's self-preference, measured against the labels."""
    if not rating_slice.criterion.fixed_scale:
        return
    labels = rating_slice.people[rating_slice.people["variant"] == ""]
    for judge, verdicts in rating_slice.verdicts.groupby("rater"):
        row = rating_slice.row(judge)
        yield from _self_preference(verdicts, labels, rating_slice.criterion, rating_slice.documents, row, own_systems)


def unlabelled_self_preference_rows(study: Study, own_systems: OwnSystems) -> Iterator[Result]:
    """Yields self-preference where there are no labels, against the judges of other families."""
    labelled = set(zip(study.labels["language"], study.labels["criterion"], strict=True))
    for (language, criterion_name), verdicts in study.verdicts.groupby(["language", "criterion"]):
        if (language, criterion_name) in labelled:
            continue
        criterion = study.criteria[criterion_name]
        documents = documents_by_id(study, language)
        families = verdicts["rater"].map(family)
        is_jury = verdicts["spread"].notna()  # A jury may have the judge among its members.
        for judge, judge_verdicts in verdicts.groupby("rater"):
            other_verdicts = verdicts[(families != family(judge)) & ~is_jury]
            signature = judge_verdicts["signature"].iloc[0]
            row = Result(judge, criterion_name, language, signature=signature)
            row = row.noting("against judges of other families, not people")
            yield from _self_preference(judge_verdicts, other_verdicts, criterion, documents, row, own_systems)


def _self_preference(
    verdicts: pd.DataFrame,
    labels: pd.DataFrame,
    criterion: Criterion,
    documents: Mapping[str, str],
    row: Result,
    own_systems: OwnSystems,
) -> Iterator[Result]:
    """Yields how much better the judge treats its own systems, if it met both them and others."""
    systems = {*verdicts["system"].unique(), *verdicts["opponent"].unique()} - {""}
    if row.rater in own_systems:
        judges_systems = systems & set(own_systems[row.rater])
    else:
        judges_systems = {system for system in systems if family(system) == family(row.rater)}
    if not judges_systems or labels.empty:
        return

    paired = _beside_each_rating(verdicts, labels, criterion)
    units = len(paired.drop_duplicates(UNIT))
    paired["is_own"] = paired["system"].isin(judges_systems)
    if criterion.pairwise:
        paired = _from_the_own_side(paired, judges_systems)
    has_rival = criterion.pairwise or not paired["is_own"].all()
    if not (paired["is_own"].any() and has_rival):
        return

    response_codes = paired.groupby([*UNIT, "is_own"]).ngroup().to_numpy()
    first_rows = paired.iloc[np.unique(response_codes, return_index=True)[1]]
    responses = Responses(
        verdicts=first_rows["verdict"].to_numpy(float),
        is_own=first_rows["is_own"].to_numpy(np.intp),
        systems=first_rows.groupby(["system", "opponent"]).ngroup().to_numpy(),
        groups=group_codes(first_rows["example"].map(documents)),
    )
    # Nobody can be lenient with both responses of a pair, so all people count as one.
    people = np.zeros(len(paired), np.intp) if criterion.pairwise else group_codes(paired["person"])
    ratings = Labels(paired["label"].to_numpy(float), response_codes, people)
    gap = self_preference(responses, ratings, span=1 if criterion.pairwise else criterion.high - criterion.low)
    if criterion.pairwise:
        gap = gap.with_caveat(_position_caveat(verdicts, judges_systems))
    row = row._replace(n=units).of("self_preference", gap).if_undefined("nobody rated both its own and other responses")
    yield row.noting(f"its own: {abbreviated(sorted(judges_systems))}")


def _position_caveat(verdicts: pd.DataFrame, judges_systems: Collection[str]) -> str:
    """Warns if the judge's own response was mostly shown in one position, or returns the empty text."""
    is_system = verdicts["system"].isin(judges_systems)
    is_mixed = is_system != verdicts["opponent"].isin(judges_systems)
    share_first = (is_system != verdicts["swapped"])[is_mixed].mean()
    if abs(share_first - 0.5) <= _MOST_IMBALANCE:
        return ""
    return f"its own response came first in {share_first:.0%} of the pairs, so position bias counts too: rough interval"


def _beside_each_rating(verdicts: pd.DataFrame, labels: pd.DataFrame, criterion: Criterion) -> pd.DataFrame:
    """Returns a row for each `person` and unit, with that person's `label` and the judge's `verdict`.

    A pair's verdict is the mean of its orders, and needs all of them.
    """
    if criterion.pairwise:
        verdicts, labels = in_alphabetical_order(verdicts), in_alphabetical_order(labels)
    by_order = consensus(verdicts, criterion, [*UNIT, "swapped"]).groupby(UNIT)
    pooled = by_order.mean().where(by_order.count() == by_order.size())
    ratings = consensus(labels, criterion, [*UNIT, "rater"]).rename("label").reset_index()
    return ratings.rename(columns={"rater": "person"}).merge(pooled.rename("verdict").reset_index()).dropna()


def _from_the_own_side(pairs: pd.DataFrame, judges_systems: Collection[str]) -> pd.DataFrame:
    """Puts the judge's system first in each pair that has one. Every other pair comes from both sides.

    The values become shares of a win, counted from a tie.
    """
    pairs = pairs.assign(verdict=pairs["verdict"] / 2, label=pairs["label"] / 2)
    turned = pairs.assign(
        system=pairs["opponent"], opponent=pairs["system"], verdict=-pairs["verdict"], label=-pairs["label"]
    )
    both = pd.concat([pairs, turned], ignore_index=True)
    is_first, is_second = both["system"].isin(judges_systems), both["opponent"].isin(judges_systems)
    return both.assign(is_own=is_first & ~is_second)[is_first | ~is_second]
