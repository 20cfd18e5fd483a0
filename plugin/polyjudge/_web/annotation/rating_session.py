"""A session in which people rate responses."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

from polyjudge._data.studies.folder import StudyWriter
from polyjudge._judging.plan import Question
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.hashing import digest
from polyjudge._records.rating import Rating
from polyjudge._records.study import Study, iter_ratings

from .names import name_key
from .session import AnnotationSession, Choice, answer_key
from .skips import SkipFile

log = logging.getLogger("polyjudge")

COLLECTED_SIGNATURE = "annotate"
"""The signature of a rating that was given on the page."""

_DIGIT_KEYS = 10


class RatingSession(AnnotationSession[Rating]):
    """Saves people's ratings in a study. A person may change an earlier answer.

    Args:
        questions: What every person is asked.
        judge: The judge whose view of the texts and rubrics is shown.
        skips: The file of skipped questions.
        study: The saved study, with the ratings of earlier sittings.
        study_writer: Appends to that study.
    """

    title = "Rate responses"
    is_arena = False

    def __init__(
        self,
        questions: Sequence[Question],
        judge: ResolvedJudge,
        skips: SkipFile,
        study: Study,
        study_writer: StudyWriter,
    ) -> None:
        super().__init__(questions, judge, skips)
        self._study_writer = study_writer
        is_collected = study.ratings["signature"] == COLLECTED_SIGNATURE
        other_raters = study.ratings.loc[~is_collected, "rater"].unique()
        self._taken_names = {name_key(name) for name in other_raters}
        collected = list(iter_ratings(study.ratings[is_collected]))
        self._first_ratings: dict[str, Rating] = {}
        for rating in collected:
            key = answer_key(rating)
            if rating.opponent and key not in self._questions:
                key = answer_key(rating._replace(system=rating.opponent, opponent=rating.system))
            self._answers_by_person[rating.rater][key] = rating
            self._first_ratings.setdefault(key, rating)
        _warn_of_pairs_rated_twice(collected)

    def checked_name(self, name: str) -> str:
        """Returns a person's name, unless a judge or a rater from another source has it."""
        name = super().checked_name(name)
        if name_key(name) in self._taken_names:
            raise PolyjudgeError(f"The study already has a rater named '{name}'. Choose another name.")
        return name

    def _question_for(self, person: str, key: str) -> Question:
        question = super()._question_for(person, key)
        if not question.criterion.pairwise:
            return question
        # A changed answer replaces the earlier one only if it has the same systems in the same order.
        if own := self._answers_by_person[person].get(key):
            return question._replace(system=own.system, opponent=own.opponent, swapped=own.swapped)
        if first := self._first_ratings.get(key):
            question = question._replace(system=first.system, opponent=first.opponent)
        # A hash decides which response of a pair comes first, so it is the same in every sitting.
        return question._replace(swapped=int(digest(person, key), 16) % 2 == 1)

    def _choices(self, question: Question) -> list[Choice]:
        criterion = self._judge.asked(question.criterion, question.example)
        if criterion.kind == "binary":
            return [Choice(1, "Yes", "y"), Choice(0, "No", "n")]
        if criterion.pairwise:
            return _pair_choices(criterion)
        return _score_choices(criterion)

    def _answer_so_far(self, person: str, key: str, question: Question) -> dict[str, Any]:
        rating = self._answers_by_person[person].get(key)
        value = rating.value if rating else None
        if value is not None and question.swapped:
            value = _from_other_side(value)
        return {"answer": value}

    def _save(self, person: str, key: str, question: Question, value: float) -> None:
        criterion = question.criterion
        choices = self._choices(question)
        if choices:
            is_allowed = any(choice.value == value for choice in choices)
        else:
            is_allowed = criterion.low <= value <= criterion.high
        if not is_allowed:
            raise PolyjudgeError(f"Give a score from {criterion.low} to {criterion.high}.")

        # A pair's rating is saved from the side of `system`, whichever response was shown first.
        saved_value = _from_other_side(value) if question.swapped else float(value)
        rating = question.rating(person)
        rating = rating._replace(source="human", value=saved_value, signature=COLLECTED_SIGNATURE)
        self._study_writer.append([rating], sync=True)
        self._answers_by_person[person][key] = rating


def _warn_of_pairs_rated_twice(ratings: Sequence[Rating]) -> None:
    """Warns of pairs that version 0.1.0 stored under both orders of their systems."""
    counts = Counter(
        (rating.rater, rating.example, rating.language, rating.criterion, frozenset({rating.system, rating.opponent}))
        for rating in ratings
    )
    twice_count = sum(1 for count in counts.values() if count > 1)
    if twice_count:
        log.warning(
            "%d pair(s) have two ratings by one person, with the systems in either order. Both ratings count. "
            "To keep one, remove the other's line from ratings.jsonl.",
            twice_count,
        )


def _from_other_side(preference: float) -> float:
    return 0.0 - preference  # A plain minus would turn a tie into -0.0.


def _pair_choices(criterion: Criterion) -> list[Choice]:
    if criterion.high == 2:
        return [
            Choice(2, "A is much better", "1"),
            Choice(1, "A is better", "2"),
            Choice(0, "Tie", "3"),
            Choice(-1, "B is better", "4"),
            Choice(-2, "B is much better", "5"),
        ]
    choices = [Choice(1, "A is better", "a"), Choice(-1, "B is better", "b")]
    if criterion.ties:
        choices.insert(1, Choice(0, "Tie", "t"))
    return choices


def _score_choices(criterion: Criterion) -> list[Choice]:
    """Returns a button for each score, or none if the scores do not fit on the digit keys."""
    if len(criterion.steps) > _DIGIT_KEYS or criterion.low < 0 or criterion.high > _DIGIT_KEYS:
        return []
    if criterion.is_short_interval:
        return []  # On a scale from 0 to 1, most scores are fractions.
    labels = criterion.labels or [""] * len(criterion.steps)
    choices = []
    for score, label in zip(criterion.steps, labels, strict=True):
        shortcut = str(score % _DIGIT_KEYS)  # The key 0 stands for 10.
        choices.append(Choice(score, label or str(score), shortcut))
    return choices
