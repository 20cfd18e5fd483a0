"""A jury's verdict, from those of its members."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean, median, multimode

from polyjudge._records.criterion import Criterion
from polyjudge._records.hashing import digest
from polyjudge._records.judge import Pool
from polyjudge._records.rating import Failure, Rating
from polyjudge._records.signature import Signature

from .pooling import pool, pool_repeats
from .resolved_judge import ResolvedJudge

JURY = "jury"
"""What a jury's signature has in place of a model."""


def jury_name(members: Sequence[ResolvedJudge]) -> str:
    """Returns the jury's name as a rater, such as `jury(median: a, b, c)`."""
    settings = members[0].settings
    if settings.name and not settings.calibration:  # with a calibration, the name is the calibrated rater's
        return settings.name
    names = ", ".join(member.rater for member in members)
    return f"jury({settings.pool}: {names})" if settings.pool else f"jury({names})"


def jury_ratings(ratings: Iterable[Rating], members: Sequence[ResolvedJudge], criterion: Criterion) -> list[Rating]:
    """Returns the jury's rating of one item on a criterion; for a pair, one for each order.

    Args:
        ratings: The item's ratings. Those of other raters and criteria are ignored.
        members: The jury. A member without a verdict abstains.
        criterion: The criterion.
    """
    raters = sorted(member.rater for member in members)
    by_order = defaultdict(list)
    for rating in ratings:
        if rating.rater in raters and rating.criterion == criterion.name and not rating.variant:
            by_order[rating.swapped].append(rating)
    verdicts = []
    for member_ratings in by_order.values():
        votes = []
        for rater in raters:
            vote = pool_repeats([rating.value for rating in member_ratings if rating.rater == rater], criterion)
            if vote is not None:
                votes.append(vote)
        value = decide(votes, criterion, members[0].settings.pool) if votes else None
        first = member_ratings[0]
        verdicts.append(
            Rating(
                example=first.example,
                language=first.language,
                criterion=criterion.name,
                system=first.system,
                opponent=first.opponent,
                rater=jury_name(members),
                swapped=first.swapped,
                value=value,
                failure=failure_of(member_ratings) if value is None else None,
                signature=_jury_signature(members, criterion, first.language),
                spread=max(votes) - min(votes) if len(votes) > 1 else None,
                learned=any(rating.learned for rating in member_ratings),
            )
        )
    return verdicts


def decide(votes: Sequence[float], criterion: Criterion, how: Pool | None = None) -> float | None:
    """Returns a jury's verdict from one vote of each member, or None where yes and no are level.

    Args:
        votes: At least one vote.
        criterion: What was voted on.
        how: The judge's `pool` setting. Default: the mean of scores, and the majority for yes/no and pairs.
    """
    if how == "median":
        verdict = median(votes)
    elif how == "mean" or (how is None and criterion.graded):
        verdict = fmean(votes)
    elif criterion.graded:
        # A member's mean counts for the nearest whole score, unless it lies midway between two.
        whole_votes = [vote if vote % 1 == 0.5 else float(round(vote)) for vote in votes]
        verdict = fmean(multimode(whole_votes))
    elif criterion.pairwise:
        return pool_repeats(votes, criterion)
    else:
        # A member's probability of yes counts as one whole vote.
        return pool([pool([vote], criterion) for vote in votes], criterion)
    return None if pool([verdict], criterion) is None else verdict


def failure_of(ratings: Sequence[Rating]) -> str:
    """Returns why some ratings pool to no verdict: a split vote if any was read, or else the first one's failure."""
    failures = [rating.failure for rating in ratings if rating.failure]
    return failures[0] if len(failures) == len(ratings) else Failure.SPLIT_VOTE.value


def _jury_signature(members: Sequence[ResolvedJudge], criterion: Criterion, language: str) -> str:
    signatures = [member.for_language(language).signature(criterion) for member in members]
    first = Signature.parse(signatures[0])
    return str(Signature(JURY, first.mode, first.languages, digest(members[0].settings.pool, signatures)))
