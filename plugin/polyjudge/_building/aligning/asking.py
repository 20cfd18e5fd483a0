"""Gets the verdicts of many variants of one judge, within a budget, and pays for none twice."""

from collections.abc import Sequence
from contextlib import AsyncExitStack

from polyjudge._judging.plan import Item, Question, by_shared_text, questions_for
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._models.concurrency import progress_bar
from polyjudge._models.open_backends import open_backends
from polyjudge._models.saved_calls import SavedCalls
from polyjudge._records.connection import Connection
from polyjudge._records.errors import RunIncompleteError
from polyjudge._records.rating import CALL_FAILURES, FINAL_FAILURES, Failure, Rating
from polyjudge._records.study import Study, iter_ratings
from polyjudge._runs.grader import Grader
from polyjudge._runs.outcome import incomplete_run

# With more failed calls, a choice would rest on which calls happened to fail.
_MOST_FAILED = 0.1


class Asker:
    """Puts questions to one model. Close it afterwards.

    Args:
        calls: The saved replies.
        connection: How new calls are made.
        source: A study whose verdicts are taken where their signature fits.
        budget: The most calls. Those with a saved reply count too, so that a rerun takes the same path.
        progress: Whether to show progress bars.
    """

    def __init__(
        self, calls: SavedCalls, connection: Connection, source: Study, budget: int, *, progress: bool
    ) -> None:
        self.calls = calls
        self.other_calls = 0
        """The calls that count against the budget without passing through here, such as a writer's."""
        self._failed: list[Rating] = []
        self._connection = connection
        self._budget = budget
        self.shows_progress = progress
        self._open = AsyncExitStack()
        self._open_mode: str | None = None
        self._known = {
            (rating._replace(rater="").key, rating.signature): rating
            for rating in iter_ratings(source.verdicts)
            if rating.signature and (rating.failure is None or rating.failure in FINAL_FAILURES)
        }

    @property
    def used(self) -> int:
        """The calls that count against the budget so far."""
        return len(self.calls.asked) + self.other_calls

    @property
    def left(self) -> int:
        """The calls that the budget still allows."""
        return self._budget - self.used

    def failed_calls_error(self) -> RunIncompleteError | None:
        """Returns the error to end with, if some calls still fail."""
        if not self._failed:
            return None
        count = sum(reply.failure in CALL_FAILURES for reply in self.calls.new)
        last = self._failed[-1]
        return RunIncompleteError(
            f"{count:,} of {len(self.calls.new):,} calls failed, so the result rests on the other items. The same "
            f"command tries them again. One was for item '{last.example}': {last.failure}: {(last.reply or '')[:300]}"
        )

    async def close(self) -> None:
        """Closes the model."""
        self._open_mode = None
        await self._open.aclose()

    async def grader_for(self, judge: ResolvedJudge) -> Grader:
        """Returns the grader of a judge. Each mode gets a new backend, since a server may refuse one for good."""
        if self._open_mode != judge.settings.mode:
            await self.close()
            opening = open_backends(
                judge.settings.models, self._connection, judge.model_objects, for_choices=judge.mode.needs_probabilities
            )
            (backend,) = await self._open.enter_async_context(opening)
            self.calls.use(backend)
            self._open_mode = judge.settings.mode
        return Grader.of(judge, [self.calls])

    async def ratings(self, judge: ResolvedJudge, items: Sequence[Item], label: str = "") -> list[Rating]:
        """Returns a judge's ratings of some items, without its map. With a label, it shows a progress bar."""
        questions = list(questions_for(by_shared_text(items), judge.settings.repeats))
        return await self.answers(judge, questions, label)

    async def answers(self, judge: ResolvedJudge, questions: Sequence[Question], label: str = "") -> list[Rating]:
        """Returns the ratings that answer some questions. The other arguments are those of `ratings`."""
        grader = await self.grader_for(judge)
        (member,) = grader.members
        ratings, unanswered = [], []
        for question in questions:
            signature = member.for_language(question.example.language).signature(question.criterion)
            if known := self._known.get((question.rating("").key, signature)):
                ratings.append(known._replace(rater=member.rater))
            else:
                unanswered.append(question)
        with progress_bar(len(unanswered), label, shown=self.shows_progress and bool(label)) as bar:

            def receive(rating: Rating) -> None:
                ratings.append(rating)
                bar.update()

            await grader.ask({member.rater: unanswered}, receive)

        failed = [rating for rating in ratings if rating.failure in CALL_FAILURES]
        self._failed += failed
        # A server may reject single items for good, as a content filter does. Waiting would not help with those.
        temporary = [rating for rating in failed if rating.failure != Failure.REJECTED]
        if len(temporary) > max(1, _MOST_FAILED * len(ratings)):
            raise RunIncompleteError(str(incomplete_run(ratings)))
        return sorted(ratings, key=lambda rating: rating.key)  # The order of arrival must not change a result.
