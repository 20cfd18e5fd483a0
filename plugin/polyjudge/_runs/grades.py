"""What a scorer reports, in either harness: a grade for each sample, and a summary of the run."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import NamedTuple

from polyjudge._data.studies.log_record import LogRecord, log_record
from polyjudge._judging.calibrated import with_calibration_criteria
from polyjudge._judging.jury import failure_of
from polyjudge._judging.plan import Item
from polyjudge._judging.pooling import pool, pool_repeats
from polyjudge._records.base import UNKNOWN_LANGUAGE
from polyjudge._records.criterion import Criterion, Scale
from polyjudge._records.rating import Rating

from .grader import Grader

_PAIR_SCALE = Scale(kind="preference")


@dataclass(frozen=True)
class Grade:
    """A scorer's result for one sample on one criterion. Exactly one of `score` and `failure` is set."""

    record: LogRecord
    """The sample's example and all its ratings, as the harness's log keeps them."""
    criterion: str
    rater: str
    """Whose verdict the score is."""
    signature: str
    score: float | None
    failure: str | None
    members: dict[str, float | None]
    """With a jury or a calibration, the score of each judge behind it, or None where that judge has none."""
    passed: bool | None = None
    """Whether the score meets the threshold. None without a threshold or a score."""

    @property
    def language(self) -> str:
        """The sample's language."""
        return str(self.record["example"].get("language", UNKNOWN_LANGUAGE))

    @property
    def ratings(self) -> list[Rating]:
        """The sample's ratings on its criterion."""
        return [Rating(**fields) for fields in self.record["ratings"] if fields["criterion"] == self.criterion]


_STORED_FIELDS = ("rater", "signature", "score", "failure", "members")


def stored_grades(grades: Sequence[Grade]) -> LogRecord:
    """Returns one sample's grades as logs store them: the log record, with further keys.

    The first grade's fields stand beside the record's own, where every release has had them.
    """
    stored = [{name: getattr(grade, name) for name in ("criterion", *_STORED_FIELDS, "passed")} for grade in grades]
    if len(stored) > 1:
        return grades[0].record | stored[0] | {"other_grades": stored[1:]}
    return grades[0].record | stored[0]


def grades_in(record: LogRecord) -> list[Grade]:
    """Returns the grades that a log stored for one sample."""
    grades = []
    for stored in (record, *record.get("other_grades", ())):
        criterion = stored.get("criterion") or record["criteria"][0]["name"]
        fields = {name: stored[name] for name in _STORED_FIELDS}
        grades.append(Grade(record, criterion, **fields, passed=stored.get("passed")))
    return grades


def grade_item(grader: Grader, item: Item, ratings: Sequence[Rating]) -> list[Grade]:
    """Returns an item's grade on each of its criteria, from all that `Grader.rate` gave for it."""
    asked = with_calibration_criteria(item, grader.members[0].calibration).criteria
    record = log_record(item.example, asked, ratings)
    return [_grade(grader, criterion, ratings, record) for criterion in item.criteria]


def _grade(grader: Grader, criterion: Criterion, ratings: Sequence[Rating], record: LogRecord) -> Grade:
    by_rater = defaultdict(list)
    for rating in ratings:
        if rating.criterion == criterion.name:
            by_rater[rating.rater].append(rating)
    deciding = by_rater[grader.rater]
    score, failure = _score(deciding, criterion)
    members = {}
    for member in grader.members:
        if member.rater != grader.rater:
            member_ratings = by_rater[member.rater]  # there are none if the run stopped before this item
            members[member.rater] = _score(member_ratings, criterion)[0] if member_ratings else None
    return Grade(record, criterion.name, grader.rater, deciding[0].signature, score, failure, members)


def _score(ratings: Sequence[Rating], criterion: Criterion) -> tuple[float | None, str | None]:
    """Returns one rater's score for an item, or else the reason why there is none.

    In each order, a pair gives 1 for a win, 0.5 for a tie and 0 for a loss, and its score is the mean of both.
    One order alone would carry the judge's position bias, so it gives no score.
    """
    if not criterion.pairwise:
        score = pool_repeats([rating.value for rating in ratings], criterion)
        return score, failure_of(ratings) if score is None else None
    outcomes = _outcomes_by_order(ratings)
    if len(outcomes) < 2:
        return None, failure_of([rating for rating in ratings if rating.swapped not in outcomes])
    return fmean((outcome + 1) / 2 for outcome in outcomes.values()), None


def _outcomes_by_order(ratings: Sequence[Rating]) -> dict[bool, float]:
    """Returns one rater's win (1), tie (0) or loss (-1) on a pair, for each value of `swapped` that has a verdict."""
    outcomes = {}
    for swapped in (False, True):
        outcome = pool((rating.value for rating in ratings if rating.swapped == swapped), _PAIR_SCALE)
        if outcome is not None:
            outcomes[swapped] = outcome
    return outcomes


def explanation(ratings: Iterable[Rating]) -> str:
    """Returns the judge's replies, each under its rater, criterion and order where there are several."""
    replied = [rating for rating in ratings if rating.reply is not None]
    if len(replied) == 1:
        return replied[0].reply or ""
    has_several_criteria = len({rating.criterion for rating in replied}) > 1
    sections = []
    for rating in replied:
        heading = f"{rating.rater} (order swapped)" if rating.swapped else rating.rater
        if has_several_criteria:
            heading = f"{rating.criterion}, by {heading}"
        sections.append(f"{heading}:\n{rating.reply}")
    return "\n\n".join(sections)


class Mean(NamedTuple):
    """A mean with its standard error. Each is NaN where there are too few scores."""

    value: float
    stderr: float

    @classmethod
    def of(cls, scores: Sequence[float]) -> "Mean":
        """Returns the mean of the scores."""
        value = fmean(scores) if scores else math.nan
        stderr = stdev(scores) / math.sqrt(len(scores)) if len(scores) > 1 else math.nan
        return cls(value, stderr)


def means_by_language(scores: Iterable[tuple[str, float]]) -> dict[str, Mean]:
    """Returns the mean score in each known language, from pairs of a language and a score."""
    by_language = defaultdict(list)
    for language, score in scores:
        if language != UNKNOWN_LANGUAGE:
            by_language[language].append(score)
    return {language: Mean.of(by_language[language]) for language in sorted(by_language)}


@dataclass(frozen=True)
class RunSummary:
    """How many samples got no score and why, and what the mode, the pairing and the jury add."""

    scored: int
    unscored_by_cause: Mapping[str, int]
    unscored_by_language: Mapping[str, int]
    """Empty if the run has only one language."""
    unscored_by_member: Mapping[str, int]
    """For each judge of a jury or a calibration, on how many samples it has no score."""
    member_means: Mapping[str, float]
    """NaN for a judge that has no score at all."""
    diagnostics: Mapping[str, float]
    """`mass`, `disagreement` and `position_consistency`, where the run has them."""

    @property
    def unscored(self) -> int:
        """How many samples got no score."""
        return sum(self.unscored_by_cause.values())

    def to_metrics(self) -> dict[str, float]:
        """Returns all its figures by name."""
        metrics: dict[str, float] = {"scored": self.scored, "unscored": self.unscored}
        for counts in (self.unscored_by_cause, self.unscored_by_language):
            metrics |= {f"unscored_{name}": count for name, count in sorted(counts.items())}
        for rater, mean in self.member_means.items():
            metrics[f"member_{rater}"] = mean
            metrics[f"unscored_member_{rater}"] = self.unscored_by_member[rater]
        return {**metrics, **self.diagnostics}


def summarize(grades: Sequence[Grade]) -> RunSummary:
    """Returns the summary of a scorer's run."""
    unscored = [grade for grade in grades if grade.score is None]
    is_multilingual = len({grade.language for grade in grades}) > 1
    member_scores: dict[str, list[float | None]] = defaultdict(list)
    for grade in grades:
        for rater, score in grade.members.items():
            member_scores[rater].append(score)
    member_means = {}
    for rater, scores in member_scores.items():
        member_means[rater] = Mean.of([score for score in scores if score is not None]).value
    return RunSummary(
        scored=len(grades) - len(unscored),
        unscored_by_cause=Counter(str(grade.failure) for grade in unscored),
        unscored_by_language=Counter(grade.language for grade in unscored) if is_multilingual else {},
        unscored_by_member={rater: scores.count(None) for rater, scores in member_scores.items()},
        member_means=member_means,
        diagnostics=_diagnostics(grades),
    )


def _diagnostics(grades: Sequence[Grade]) -> dict[str, float]:
    values: dict[str, list[float]] = {"mass": [], "disagreement": [], "position_consistency": []}
    for grade in grades:
        # Inspect sums up again and again while it runs, and most ratings have none of these fields.
        if not any(fields.keys() & {"mass", "spread", "opponent"} for fields in grade.record["ratings"]):
            continue
        ratings = grade.ratings
        values["mass"] += [rating.mass for rating in ratings if rating.mass is not None]
        values["disagreement"] += [rating.spread for rating in ratings if rating.spread is not None]
        outcomes = _outcomes_by_order([rating for rating in ratings if rating.opponent and rating.rater == grade.rater])
        if len(outcomes) == 2:
            values["position_consistency"].append(outcomes[False] == outcomes[True])
    return {name: fmean(numbers) for name, numbers in values.items() if numbers}
