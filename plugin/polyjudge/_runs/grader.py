"""A judge or a jury, connected to its models. `rate`, both scorers and the Inspect task all ask through it."""

from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager

from polyjudge._judging.calibrated import CalibratedJudge, with_calibration_criteria
from polyjudge._judging.jury import jury_name, jury_ratings
from polyjudge._judging.plan import Item, Question, questions_for
from polyjudge._judging.read import read_reply
from polyjudge._judging.render import Request, backend_prompt, render
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._models.backend import Backend
from polyjudge._models.concurrency import run_concurrently
from polyjudge._models.open_backends import open_backends
from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.rating import Rating
from polyjudge._records.reply import Reply

from .leakage import with_training_record


class Grader:
    """Puts questions to one judge, or to each member of a jury, and combines their verdicts.

    Args:
        members: The judges, each made for its backend by `ResolvedJudge.for_model`.
        backends: The backend of each member.
    """

    def __init__(self, members: Sequence[ResolvedJudge], backends: Sequence[Backend]) -> None:
        if len({member.rater for member in members}) < len(members):
            raise PolyjudgeError("A jury names one model twice. For several samples of one model, use repeats.")
        self.members = members
        self.backends = backends
        calibration = members[0].calibration
        self.calibrated = CalibratedJudge(calibration, members) if calibration else None

    @classmethod
    def of(cls, judge: ResolvedJudge, backends: Sequence[Backend]) -> "Grader":
        """Returns a grader in which each backend serves as this judge."""
        return cls([with_training_record(judge.for_model(backend.identity)) for backend in backends], backends)

    @property
    def rater(self) -> str:
        """The rater whose verdict is the score: the calibrated judge, the jury, or the only member."""
        return self.combined_raters[-1] if self.combined_raters else self.members[0].rater

    @property
    def combined_raters(self) -> list[str]:
        """The raters whose verdicts `combine` makes: the jury and the calibrated judge, where there are any."""
        raters = [jury_name(self.members)] if len(self.members) > 1 else []
        if self.calibrated:
            raters.append(self.calibrated.rater)
        return raters

    async def ask(self, questions: Mapping[str, Iterable[Question]], receive: Callable[[Rating], None]) -> None:
        """Asks the members, and hands over each rating as soon as it is there.

        Args:
            questions: The questions for each member, by its rater name.
            receive: Gets each rating.
        """

        async def ask_member(index: int) -> None:
            judge, backend = self.members[index], self.backends[index]

            async def receive_reply(request: Request, reply: Reply) -> None:
                receive(read_reply(request, reply, judge))

            requests = (render(question, judge) for question in questions[judge.rater])
            await backend.send(((request, backend_prompt(request, judge)) for request in requests), receive_reply)

        if len(self.members) == 1:
            await ask_member(0)
        else:
            await run_concurrently(range(len(self.members)), ask_member, None)

    async def answers(self, questions: Sequence[Question]) -> list[Rating]:
        """Returns every member's rating for each question, in the order of the questions."""
        received: list[Rating] = []
        await self.ask({member.rater: questions for member in self.members}, received.append)
        by_key = {rating.key: rating for rating in received}
        ratings = []
        for question in questions:
            ratings += [by_key[question.rating(member.rater).key] for member in self.members]
        return ratings

    async def rate(self, item: Item) -> list[Rating]:
        """Returns all ratings of one item: the members', and then the combined ones."""
        judge = self.members[0]
        asked_item = with_calibration_criteria(item, judge.calibration)
        if self.calibrated:
            self.calibrated.check(item)
        ratings = await self.answers(list(questions_for([asked_item], judge.settings.repeats)))
        return ratings + self.combine(item, ratings)

    def combine(self, item: Item, member_ratings: Sequence[Rating]) -> list[Rating]:
        """Returns the ratings of the jury and of the calibrated judge, from the members' ratings of the item."""
        combined = []
        if len(self.members) > 1:
            for criterion in item.criteria:
                combined += jury_ratings(member_ratings, self.members, criterion)
        if self.calibrated:
            combined += self.calibrated.ratings(item, member_ratings)
        return combined


@asynccontextmanager
async def open_grader(judge: ResolvedJudge, connection: Connection) -> AsyncIterator[Grader]:
    """Opens the models that a judge's settings name, and closes them afterwards. It is for use outside Inspect."""
    names = judge.settings.models
    if not names:
        raise PolyjudgeError("The judge has no model. Name one as Inspect does, such as openai/gpt-4o.")
    judge = judge.with_models(names)
    async with open_backends(
        names, connection, judge.model_objects, for_choices=judge.mode.needs_probabilities
    ) as backends:
        yield Grader.of(judge, backends)
