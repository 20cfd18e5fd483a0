"""One rater's systems in order, by each method of ranking."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from polyjudge._analysis.results import Result
from polyjudge._analysis.slices import usual_step
from polyjudge._records.errors import abbreviated
from polyjudge._stats.bootstrap import Estimate, Floats
from polyjudge._stats.bradley_terry import has_a_maximum, strength_interval
from polyjudge._stats.pairwise_outcomes import PairwiseOutcomes
from polyjudge._stats.permutation import FEWEST_DOCUMENTS
from polyjudge._stats.shares import as_share

from .data import TOLERANCE, RankingData, RaterScores, rank_of

METHODS = ("mean", "median", "win_rate", "bradley_terry", "length_controlled")

Boards = dict[str, Floats]
"""By method, a board: the systems' values, with a row for each row of `RankingData.weights`."""

# Systems met different opponents if one pair played this many times as often as another.
_UNEVEN_GAMES_RATIO = 4


def compute_boards(
    data: RankingData, rater: RaterScores, anchor: int | None, *, length_controlled: bool = True
) -> Boards:
    """Returns one rater's board for each method that its ratings allow.

    Args:
        data: The systems and their resamples.
        rater: The rater's view of the systems.
        anchor: The system that win rates, and verdicts on pairs, are measured against.
            None measures them against all systems.
        length_controlled: Whether to add that board, which takes a regression for each system.
    """
    outcomes = rater.outcomes
    weights = data.weights
    scored = outcomes
    if outcomes.from_pairs and anchor is not None:
        scored = outcomes.scored_against_anchor(anchor)
    boards = {"mean": scored.mean(weights), "median": scored.median(weights)}
    if not outcomes.games.any():
        return boards

    if anchor is None:
        boards["win_rate"] = outcomes.win_rate(weights)
    else:
        boards["win_rate"] = outcomes.win_rate_against(anchor, weights)
    boards["bradley_terry"] = outcomes.bradley_terry(weights)
    if length_controlled and np.isfinite(data.lengths[np.isfinite(outcomes.scores)]).all():
        boards["length_controlled"] = outcomes.length_controlled(data.lengths, anchor, weights)
    return boards


def leaderboard_rows(
    data: RankingData,
    rater: RaterScores,
    boards: Boards,
    anchor: int | None,
) -> Iterator[Result]:
    """Yields a row for each method and system, the best system first.

    `boards` is what `compute_boards` returns for the other arguments.
    """
    for method, board in boards.items():
        row = rater.row.noting(_caution(data, rater, method, anchor))
        yield from _board_rows(data, rater, method, board, anchor, row)


def _board_rows(
    data: RankingData,
    rater: RaterScores,
    method: str,
    board: Floats,
    anchor: int | None,
    row: Result,
) -> Iterator[Result]:
    """Yields one board. The best system comes first."""
    values = board[0]
    items_rated = rater.items_rated
    was_asked = (items_rated > 0) | data.systems.isin(rater.failed.index)
    order = [system for system in np.argsort(-values, kind="stable") if was_asked[system]]

    for system, next_system in zip(order, [*order[1:], None], strict=True):
        name = data.systems[system]
        failures = int(rater.failed.get(name, 0))
        result = row._replace(system=name, n=int(items_rated[system]), n_failed=failures)
        result = result.of(method, _estimate(data, rater.outcomes, method, board[:, system], system, anchor))
        if np.isnan(result.value):
            yield result.if_undefined(_why_undefined(method, is_rated=result.n > 0))
            continue
        if next_system is not None and np.isfinite(values[next_system]):
            is_tied = _is_tied(data, rater.outcomes, board, system, next_system)
            result = result._replace(tied_with_next=is_tied, versus=data.systems[next_system])
        yield result._replace(rank=rank_of(result.value, values))


def is_order_unknown(row: Mapping[str, Any]) -> bool:
    """Returns whether a row of `rank_table` has a next system, but too few documents to compare the two."""
    return row["method"] in METHODS and bool(row["versus"]) and row["tied_with_next"] is None


def _estimate(
    data: RankingData, outcomes: PairwiseOutcomes, method: str, values: Floats, system: int, anchor: int | None
) -> Estimate:
    """Returns one system's value with the kind of interval that its method needs."""
    if method == "bradley_terry":
        strength = data.estimate(values, outcomes.games[:, system].any(axis=1))
        return strength_interval(strength, outcomes.total_wins, system)
    is_win_rate = method in ("win_rate", "length_controlled")
    if anchor is not None and (is_win_rate or outcomes.from_pairs):
        if system == anchor:  # It ties with itself by definition.
            return data.estimate(values)
        games = outcomes.games[:, system, anchor]
        scores = outcomes.steps[:, system, anchor].astype(float)
    else:
        games = outcomes.games[:, system].sum(axis=1)
        scores = outcomes.scores[:, system]
    if is_win_rate:
        return as_share(data.estimate(values, games > 0), data.by_document(games))
    if method == "median":
        return data.estimate(values, np.isfinite(scores))
    mean = data.estimate_mean(values, scores, usual_step(data.criterion))
    if not data.criterion.fixed_scale:
        return mean
    return mean.within(data.criterion.low, data.criterion.high).reaching(mean.value)


def _is_tied(data: RankingData, outcomes: PairwiseOutcomes, board: Floats, system: int, rival: int) -> bool | None:
    """Returns whether the interval of a system's lead holds zero, or None if there is no interval."""
    is_rated = np.isfinite(outcomes.scores[:, [system, rival]])
    fewer_items = is_rated[:, is_rated.sum(axis=0).argmin()]
    lead = data.estimate(board[:, system] - board[:, rival], fewer_items)
    if np.isnan(lead.low):
        return None
    # Resamples agree on a lead that comes from a few documents, although chance could give them all to one side.
    may_differ = is_rated.any(axis=1) & (outcomes.scores[:, system] != outcomes.scores[:, rival])
    return lead.low <= TOLERANCE or bool(np.count_nonzero(data.by_document(may_differ)) < FEWEST_DOCUMENTS)


def _why_undefined(method: str, *, is_rated: bool) -> str:
    if not is_rated:
        return "none of its verdicts was read"
    if method == "length_controlled":
        return "it won or lost everything, or length alone explains its games"
    return "no comparisons link it to the others"


def _caution(data: RankingData, rater: RaterScores, method: str, anchor: int | None) -> str:
    """Returns what a reader of this board must know, or the empty text."""
    outcomes = rater.outcomes
    items_rated = rater.items_rated
    if method == "bradley_terry":
        return _bradley_terry_caution(data, rater)
    if anchor is not None and (outcomes.from_pairs or method in ("win_rate", "length_controlled")):
        return f"against {data.systems[anchor]}"
    if len(outcomes.linked) < np.count_nonzero(items_rated):
        return "some systems share no comparison with the others, so their values cannot be compared"
    if outcomes.from_pairs:
        if _met_different_opponents(rater):
            return "the systems met different opponents: prefer bradley_terry"
        return ""
    partly_rated = data.systems[(items_rated > 0) & (items_rated < rater.row.n)]
    if len(partly_rated):
        return f"not rated on every item: {abbreviated(partly_rated)}, which only bradley_terry allows for"
    return ""


def _bradley_terry_caution(data: RankingData, rater: RaterScores) -> str:
    """Names the systems whose strength the games alone would leave infinite, if there are any."""
    linked = rater.outcomes.linked
    wins = rater.outcomes.total_wins[np.ix_(linked, linked)]
    if has_a_maximum(wins):
        return ""
    is_unbeaten = wins.sum(axis=0) == 0
    is_winless = wins.sum(axis=1) == 0
    extremes = data.systems[linked[is_unbeaten | is_winless]]
    names = abbreviated(extremes) if len(extremes) else "a group"
    return f"unbeaten or winless: {names}, so a weak prior sets the gaps"


def _met_different_opponents(rater: RaterScores) -> bool:
    """Returns whether some pairs of systems played far more games than others."""
    linked = rater.outcomes.linked
    if len(linked) < 2:
        return False
    games = rater.outcomes.games.sum(axis=0)[np.ix_(linked, linked)]
    games_by_pair = games[np.triu_indices(len(linked), 1)]
    return bool(games_by_pair.min() < games_by_pair.max() / _UNEVEN_GAMES_RATIO)
