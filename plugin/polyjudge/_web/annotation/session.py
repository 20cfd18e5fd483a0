"""What the page's two kinds of session share: the questions, their order and people's names."""

import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from polyjudge._judging.plan import Question
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.hashing import digest
from polyjudge._records.rating import Rating
from polyjudge._records.vote import Vote

from .names import name_key, normalized_name
from .question_view import question_json
from .skips import Skip, SkipFile
from .typed_score import read_typed_score

Answer = TypeVar("Answer")


class Choice(NamedTuple):
    """One answer button."""

    value: float
    label: str
    shortcut: str
    """The key on the keyboard that presses it."""


def answer_key(answer: Rating | Vote | Skip) -> str:
    """Returns the key of the question that a rating, a vote or a skip belongs to.

    The page knows a question only by this hash, which keeps the names of the systems from it.
    """
    parts = [answer.example, answer.language, answer.criterion, answer.system, answer.opponent]
    return digest(parts, size=16)


def question_key(question: Question) -> str:
    """Returns the key of a question, which equals the `answer_key` of its answers."""
    return answer_key(question.rating(""))


class AnnotationSession(ABC, Generic[Answer]):
    """The questions of one run of the server, and everybody's answers to them.

    Nothing that it sends to the page names a system, or a judge before the vote. In its methods,
    `person` is a result of `checked_name`, and `key` is a `question_key`.

    Args:
        questions: What every person is asked.
        judge: The judge whose view of the texts and rubrics is shown.
        skips: The file of skipped questions.
    """

    title: str
    """The heading of the page."""
    is_arena: bool

    def __init__(self, questions: Sequence[Question], judge: ResolvedJudge, skips: SkipFile) -> None:
        self._questions = {question_key(question): question for question in questions}
        self._judge = judge
        self._answers_by_person: dict[str, dict[str, Answer]] = defaultdict(dict)
        self._skips = skips
        self._skipped_by_person: dict[str, set[str]] = defaultdict(set)
        for skip in skips.earlier:
            self._skipped_by_person[skip.rater].add(answer_key(skip))
        self._lock = threading.Lock()

    def checked_name(self, name: str) -> str:
        """Returns a person's name as it was first spelled, whatever its case, spacing and Unicode form."""
        with self._lock:
            known_names = [*self._answers_by_person, *self._skipped_by_person]
            # An older study may have two raters whose names now count as one. Each keeps their own.
            if name in known_names:
                return name
            name = normalized_name(name)
            for known_name in known_names:
                if name_key(known_name) == name_key(name):
                    return known_name
            self._answers_by_person[name] = {}
            return name

    def queue(self, person: str) -> dict[str, Any]:
        """Returns the keys of all questions in this person's order, and which are answered or skipped.

        The order is the same in every sitting, and keeps the criteria of one response together.
        """

        def shuffled_position(key: str) -> str:
            question = self._questions[key]
            return digest(person, question.example.key, question.system, question.opponent)

        keys = sorted(self._questions, key=shuffled_position)
        answers = self._answers_by_person[person]
        skipped = self._skipped_by_person[person]
        return {
            "rater": person,
            "arena": self.is_arena,
            "keys": keys,
            "done": [key in answers for key in keys],
            "skipped": [key in skipped for key in keys],
        }

    def item(self, person: str, key: str) -> dict[str, Any]:
        """Returns everything that the page shows of one question, with a hash of it as `view`."""
        question = self._question_for(person, key)
        shown = question_json(question, self._judge)
        shown["choices"] = [choice._asdict() for choice in self._choices(question)]
        shown |= self._what_else_is_rated(person, key)
        return {**shown, "view": digest(shown, size=16), **self._answer_so_far(person, key, question)}

    def answer(self, person: str, key: str, value: float | str, view: str | None) -> dict[str, Any]:
        """Saves an answer to disk, and returns the fields of the `item` that it changes.

        Args:
            person: Who answers.
            key: The question.
            value: A button's value, or a score as it was typed.
            view: The `view` of the item that the person saw.
        """
        with self._lock:
            # A page can stay open while the server is restarted with other texts under the same ids.
            if view is not None and view != self.item(person, key)["view"]:
                raise PolyjudgeError("This item has changed since it was shown. Reload the page.")
            question = self._question_for(person, key)
            if isinstance(value, str):
                value = read_typed_score(value, question.criterion)
            self._save(person, key, question, value)
        return self._answer_so_far(person, key, question)

    def skip(self, person: str, key: str) -> None:
        """Saves that a person passed over a question."""
        with self._lock:
            question = self._question(key)
            if key in self._skipped_by_person[person]:
                return
            skip = Skip(
                rater=person,
                example=question.example.id,
                language=question.example.language,
                criterion=question.criterion.name,
                system=question.system,
                opponent=question.opponent,
            )
            self._skips.append(skip)
            self._skipped_by_person[person].add(key)

    def _what_else_is_rated(self, person: str, key: str) -> dict[str, Any]:
        """Returns what the page shows beside the question's own texts."""
        return {}

    def _question_for(self, person: str, key: str) -> Question:
        """Returns a question as this person sees it."""
        return self._question(key)

    def _question(self, key: str) -> Question:
        if key not in self._questions:
            raise PolyjudgeError("This item is no longer asked. Reload the page.")
        return self._questions[key]

    @abstractmethod
    def _choices(self, question: Question) -> list[Choice]:
        """Returns the answer buttons. With none, the person types a score."""

    @abstractmethod
    def _answer_so_far(self, person: str, key: str, question: Question) -> dict[str, Any]:
        """Returns the person's `answer`, or None for it, and what else depends on that."""

    @abstractmethod
    def _save(self, person: str, key: str, question: Question, value: float) -> None:
        """Checks an answer, writes it to disk and remembers it."""
