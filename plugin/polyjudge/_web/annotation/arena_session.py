"""A session in which people vote between the verdicts of two anonymous judges."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from polyjudge._analysis.arena import standings
from polyjudge._data.export import to_records
from polyjudge._data.journal import Journal
from polyjudge._judging.plan import Question
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.hashing import digest
from polyjudge._records.rating import Rating
from polyjudge._records.study import Study, iter_ratings
from polyjudge._records.vote import Vote

from .session import AnnotationSession, Choice, answer_key, question_key
from .skips import SkipFile

_VOTE_CHOICES = [Choice(1, "Judge A", "a"), Choice(0.5, "Tie", "t"), Choice(0, "Judge B", "b")]


class ArenaSession(AnnotationSession[Vote]):
    """Saves people's votes. A vote reveals the judges' names, so it cannot be changed.

    Args:
        questions: What may be asked. Those without the verdicts of two judges are left out.
        judge: The judge whose view of the texts and rubrics is shown.
        skips: The file of skipped questions.
        study: The study that holds the verdicts.
        votes: The votes of earlier sittings.
        journal: The file to which new votes are appended.
    """

    title = "Judge arena"
    is_arena = True

    def __init__(
        self,
        questions: Sequence[Question],
        judge: ResolvedJudge,
        skips: SkipFile,
        study: Study,
        votes: Sequence[Vote],
        journal: Journal,
    ) -> None:
        self._verdicts = _verdicts_by_question_and_judge(study)
        questions_with_two_judges = [
            question for question in questions if len(self._verdicts[question_key(question)]) >= 2
        ]
        if not questions_with_two_judges:
            raise PolyjudgeError(
                "The arena needs two judges' verdicts on the same items. Add some with `polyjudge rate`."
            )
        super().__init__(questions_with_two_judges, judge, skips)
        self._votes = list(votes)
        self._journal = journal
        for vote in votes:
            self._answers_by_person[vote.voter][answer_key(vote)] = vote

    def _choices(self, question: Question) -> list[Choice]:
        return _VOTE_CHOICES

    def _what_else_is_rated(self, person: str, key: str) -> dict[str, Any]:
        """Returns the two verdicts, without their judges."""
        verdicts = []
        for judge_name in self._two_judges(person, key):
            # The judge of a saved vote may have no verdict in the study any more.
            rating = self._verdicts[key].get(judge_name)
            verdicts.append({"value": rating.value if rating else None, "reply": rating.reply if rating else None})
        return {"verdicts": verdicts}

    def _answer_so_far(self, person: str, key: str, question: Question) -> dict[str, Any]:
        """Returns the vote, and after it also the two judges' names and the standings."""
        vote = self._answers_by_person[person].get(key)
        if vote is None:
            return {"answer": None, "judges": [], "standings": []}
        votes_in_language = [other for other in self._votes if other.language == vote.language]
        standings_rows = to_records(standings(votes_in_language))
        return {"answer": vote.score, "judges": [vote.first, vote.second], "standings": standings_rows}

    def _save(self, person: str, key: str, question: Question, value: float) -> None:
        if earlier := self._answers_by_person[person].get(key):
            if earlier.score == value:
                return  # The page sends a vote again if the reply to it was lost.
            raise PolyjudgeError("You have seen the judges' names, so this vote stands.")
        if not any(choice.value == value for choice in _VOTE_CHOICES):
            raise PolyjudgeError("Vote for A, for B, or for a tie.")
        first, second = self._two_judges(person, key)
        vote = Vote(
            voter=person,
            example=question.example.id,
            language=question.example.language,
            criterion=question.criterion.name,
            system=question.system,
            opponent=question.opponent,
            first=first,
            second=second,
            score=value,
        )
        self._journal.append([vote.model_dump()], sync=True)
        self._votes.append(vote)
        self._answers_by_person[person][key] = vote

    def _two_judges(self, person: str, key: str) -> list[str]:
        """Returns the names of judges A and B: those of the person's vote, or two by a hash."""
        vote = self._answers_by_person[person].get(key)
        if vote:
            return [vote.first, vote.second]
        shuffled = sorted(self._verdicts[key], key=lambda name: digest(person, key, name))
        return shuffled[:2]


def _verdicts_by_question_and_judge(study: Study) -> dict[str, dict[str, Rating]]:
    """Returns each judge's first readable verdict on each question, by the question's key."""
    verdicts = study.verdicts.dropna(subset="value")
    is_jury = verdicts["spread"].notna()
    # The page shows a pair in the study's order, which a reply to the swapped pair would not fit.
    verdicts = verdicts[~verdicts["swapped"] & ~is_jury]
    by_question: dict[str, dict[str, Rating]] = defaultdict(dict)
    for rating in iter_ratings(verdicts):
        by_question[answer_key(rating)].setdefault(rating.rater, rating)
    return by_question
