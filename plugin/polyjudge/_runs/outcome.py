"""What a user must be told of the verdicts that a run did not get."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence

from polyjudge._records.errors import RunIncompleteError
from polyjudge._records.rating import CALL_FAILURES, JUDGE, Failure, Rating

log = logging.getLogger("polyjudge")

_LONGEST_QUOTE = 300
_FIXES: dict[str | None, str] = {
    Failure.CUT_OFF: "Raise or remove max_tokens, if you set it. Otherwise the model does not stop writing.",
    Failure.TOO_LONG: "Raise the model's window on its server, or use a model with a longer one. If the judge has "
    "examples, lower their count or set their max_characters.",
    Failure.LOW_MASS: "The model does not answer with a verdict. Check its chat template, or use the default mode.",
    Failure.NO_VERDICT: "Try mode=json or mode=probability.",
}


def warn_of_unread(ratings: Sequence[Rating], place: str) -> None:
    """Warns of each kind of failure that the user can remove."""
    for cause in (Failure.CUT_OFF, Failure.TOO_LONG, Failure.LOW_MASS):
        if failed := [rating for rating in ratings if rating.failure == cause]:
            log.warning("%s: %s of %s calls: %s", place, f"{len(failed):,}", f"{len(ratings):,}", _explained(failed))


def incomplete_run(verdicts: Sequence[Rating]) -> RunIncompleteError | None:
    """Returns the error for a run whose calls still fail, or in which a judge gave no verdict at all.

    Args:
        verdicts: The saved and new ratings for all the run's questions.
    """
    by_rater = defaultdict(list)
    for rating in verdicts:
        by_rater[rating.rater].append(rating)
    problems = []
    for rater, ratings in by_rater.items():
        if failed := [rating for rating in ratings if rating.failure in CALL_FAILURES]:
            count = f"{len(failed):,} of {len(ratings):,} calls to {rater}"
            problems.append(f"{count} failed, and the same command tries them again. {_explained(failed)}")
        elif all(rating.failure for rating in ratings):
            problems.append(f"{rater} gave no verdict at all. {_explained(ratings)}")
    return RunIncompleteError("\n".join(problems)) if problems else None


def run_without_verdicts(ratings: Sequence[Rating], place: str) -> RunIncompleteError | None:
    """Returns the error for a harness's run in which no call gave a verdict."""
    calls = _calls_among(ratings)
    if not calls or any(rating.failure is None for rating in calls):
        return None
    return RunIncompleteError(f"{place}: the judge gave no verdict at all. {_explained(calls)}")


def was_never_answered(ratings: Sequence[Rating]) -> bool:
    """Returns whether every call failed or was too long, so that the run says nothing about the model."""
    return all(rating.failure in (*CALL_FAILURES, Failure.TOO_LONG) for rating in _calls_among(ratings))


def _calls_among(ratings: Sequence[Rating]) -> list[Rating]:
    """Returns the ratings without the labels, and without those that a jury or a calibration combines."""
    return [rating for rating in ratings if rating.source == JUDGE and rating.reply is not None]


def _explained(failed: Sequence[Rating]) -> str:
    """Returns the commonest cause of some failures, with the server's or the model's words and the fix."""
    ((cause, _),) = Counter(rating.failure for rating in failed).most_common(1)
    words = next((rating.reply for rating in failed if rating.failure == cause and rating.reply), "")
    if cause in (Failure.CUT_OFF, Failure.LOW_MASS) or not words.strip():
        return f"{cause}. {_FIXES.get(cause, '')}".strip()
    return f"{cause}: {' '.join(words.split())[:_LONGEST_QUOTE]}\n{_FIXES.get(cause, '')}".strip()
