"""Aligns a judge that can be asked: tries each step on one part of the items, and tests the result on another."""

import math
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from itertools import accumulate

from polyjudge._analysis.calibration import CannotFitError, check_can_map
from polyjudge._analysis.gain import gain, mean_agreement, with_verdicts
from polyjudge._analysis.slices import rating_slices
from polyjudge._analysis.text_map import TextMap
from polyjudge._judging.calibrated import CalibratedJudge
from polyjudge._judging.plan import Item, questions_for
from polyjudge._judging.render import render
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._models.writer import Writer
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import NoProbabilitiesError, PolyjudgeError, RunIncompleteError
from polyjudge._records.hashing import digest
from polyjudge._records.learned import Learned
from polyjudge._records.rating import CALL_FAILURES, Failure, Rating
from polyjudge._records.study import Study
from polyjudge._runs.outcome import incomplete_run
from polyjudge._runs.writing import incomplete_writing
from polyjudge._stats.bootstrap import Estimate

from .asking import Asker
from .changes import EXAMPLES, MAP, RUBRIC, Change
from .folder import History
from .labels import as_given, study_of
from .maps import calibration_of, held_out_of_all, inputs_in_words, mapped_ratings, on_new_systems, with_rater
from .plan import Plan
from .rubric import RubricSearch
from .trial import DROPPED, KEPT, Attempt, Trial

# A change is kept if its gain is this many standard errors, which chance gives in one case of twenty.
_ERRORS_TO_KEEP = 1.645
_LEAST_GAIN = 0.01
MOST_TAKEN_BACK = 2
"""So many of the kept changes are checked again at the end."""
_NO_CALLS = "not tried: no calls left"


class Search:
    """Runs the steps of a plan. Each change is made to the best judge so far."""

    def __init__(self, plan: Plan, asker: Asker, history: History) -> None:
        self._plan = plan
        self._asker = asker
        self._history = history
        self._judge = plan.judge
        self._choosing = study_of(plan.study, plan.parts.choose)
        self._attempts: list[Attempt] = []
        self._chosen_ratings: list[Rating] = []  # those of the best judge so far, on the part for choosing
        self._fitted_ratings: list[Rating] = []  # those that its map was fitted on
        self._has_judged_learning_part = False
        self._kept: dict[int, Change] = {}  # by the position of its attempt
        self._writer_error: RunIncompleteError | None = None

    async def run(self, opening_writer: AbstractAsyncContextManager[Writer]) -> Trial:
        """Tries all steps, and then judges the test part. The writer is opened only if it is needed."""
        self._chosen_ratings = await self._asker.ratings(self._judge, self._plan.parts.choose, "The judge as it is")
        for change in self._plan.changes:
            await self._try_change(change)
        await self._try_rubrics(opening_writer)
        await self._drop_needless_changes()
        await self._try_map()
        return await self._test()

    def _can_afford(self, calls: int) -> bool:
        return calls <= self._asker.left - 2 * self._plan.calls_for(self._plan.parts.test)

    async def _try_change(self, change: Change) -> None:
        plan = self._plan
        if not self._can_afford(plan.calls_for(plan.parts.choose)):
            self._attempts.append(Attempt(change.step, str(change), _NO_CALLS))
            return
        try:
            candidate = change.applied_to(self._judge, plan.learning)
            render(next(questions_for(plan.parts.choose)), candidate)
        except PolyjudgeError as error:
            self._attempts.append(Attempt(change.step, str(change), f"not possible: {error}"))
            return
        if "mode" in change.settings and (reason := await self._why_mode_fails(candidate)):
            self._attempts.append(Attempt(change.step, str(change), f"not possible: {reason}"))
            return
        ratings = await self._asker.ratings(candidate, plan.parts.choose, str(change))
        if self._keep_if_better(candidate, change, str(change), ratings):
            return
        examples = change.settings.get("examples")
        if examples and examples.count > 2 and any(rating.failure == Failure.TOO_LONG for rating in ratings):
            await self._try_change(Change(EXAMPLES, {"examples": examples.model_copy(update={"count": 2})}))

    def _give_up(self, position: int, outcome: str) -> None:
        del self._kept[position]
        self._attempts[position] = self._attempts[position]._replace(outcome=outcome)

    async def _drop_needless_changes(self) -> None:
        """Takes back a change that the later ones have made needless, or that won by chance."""
        plan = self._plan
        earlier = [position for position, change in list(self._kept.items())[:-1] if change.step != RUBRIC]
        for position in earlier[-MOST_TAKEN_BACK:]:
            if not self._can_afford(plan.calls_for(plan.parts.choose)):
                return
            without = plan.judge
            for change in (change for other, change in self._kept.items() if other != position):
                without = change.applied_to(without, plan.learning)
            ratings = await self._asker.ratings(without, plan.parts.choose, f"Without {self._kept[position]}")
            lead = gain(with_verdicts(self._choosing, before=ratings, after=self._chosen_ratings), "after", "before")
            if _count_read(ratings) >= _count_read(self._chosen_ratings) and lead.value < _LEAST_GAIN:
                self._judge, self._chosen_ratings = without, ratings
                self._has_judged_learning_part = False
                self._give_up(position, "dropped: later changes made it needless")

    async def _why_mode_fails(self, candidate: ResolvedJudge) -> str:
        """Makes one call, and returns why the server cannot serve a judge's mode, or else the empty text."""
        (model,) = candidate.settings.models
        reason = "the server gives no probabilities"
        if candidate.mode.needs_probabilities and model in self._history.without_probabilities:
            self._asker.other_calls += 1
            return reason
        used = self._asker.used
        try:
            for question in questions_for(self._plan.parts.choose[:5]):  # The server may reject a single item.
                (rating,) = await self._asker.answers(candidate, [question])
                if rating.failure not in CALL_FAILURES:
                    break
        except RunIncompleteError:
            raise
        except PolyjudgeError as error:
            self._asker.other_calls += used + 1 - self._asker.used  # as in a rerun, which must take the same path
            await self._asker.close()
            if not isinstance(error, NoProbabilitiesError):
                return str(error).split("\n")[0]
            self._history.note_without_probabilities(model)
            return reason
        return ""

    def _keep_if_better(self, candidate: ResolvedJudge, change: Change, title: str, after: list[Rating]) -> bool:
        """Makes a candidate the best judge if its ratings on the part for choosing are clearly better."""
        criteria = {rating.criterion for rating in after}
        rated = with_verdicts(self._choosing, before=self._chosen_ratings, after=after).on_criteria(criteria)
        if not self._decide(rated, change.step, title, after):
            return False
        for position, earlier in list(self._kept.items()):
            if earlier.settings.keys() == change.settings.keys() and change.step != RUBRIC:
                self._give_up(position, "replaced by a better one")
        self._kept[len(self._attempts) - 1] = change
        self._judge = candidate
        self._chosen_ratings = [rating for rating in self._chosen_ratings if rating.criterion not in criteria] + after
        return True

    def _decide(self, rated: Study, step: str, change: str, after: Sequence[Rating], noise: float = 0) -> bool:
        """Returns whether the rater `after` is clearly better than `before` and than chance, and notes the attempt."""
        lead = gain(rated, "after", "before", noise)
        own = mean_agreement(list(rating_slices(rated)), "after").stretched(math.sqrt(1 + noise))
        is_kept = _is_clear(lead) and _is_clear(own)
        outcome = KEPT if is_kept else DROPPED
        if too_long := sum(rating.failure == Failure.TOO_LONG for rating in after):
            change += f" ({too_long} of {len(after)} prompts too long)"
        if math.isnan(lead.value):
            outcome = "dropped: too few verdicts read"
        self._attempts.append(Attempt(step, change, outcome, None if math.isnan(lead.value) else lead))
        return is_kept

    async def _try_rubrics(self, opening_writer: AbstractAsyncContextManager[Writer]) -> None:
        plan = self._plan
        criteria = list(plan.study.criteria.values())
        first = _on_criterion(plan.parts.learn, criteria[0]) + _on_criterion(plan.parts.choose, criteria[0])
        if plan.no_rubric or not self._can_afford(plan.calls_for(plan.parts.learn) + plan.calls_for(first) + 1):
            self._attempts.append(Attempt(RUBRIC, "", f"not tried: {plan.no_rubric}" if plan.no_rubric else _NO_CALLS))
            return
        if all(rating.failure for rating in self._chosen_ratings):
            self._attempts.append(Attempt(RUBRIC, "", "not tried: the judge gives no verdict"))
            return
        await self._asker.ratings(self._judge, plan.parts.learn, "The items to learn from")
        self._has_judged_learning_part = True
        async with opening_writer as writer:
            for position, criterion in enumerate(criteria):
                await self._try_rubric(criterion, writer, len(criteria) - position)
            self._writer_error = incomplete_writing(writer, None)

    async def _try_rubric(self, criterion: Criterion, writer: Writer, criteria_left: int) -> None:
        plan, asker = self._plan, self._asker
        learn, choose = (_on_criterion(items, criterion) for items in (plan.parts.learn, plan.parts.choose))
        # A round may have a new rubric judged on all the items, and the winner is then tried on the other part.
        needed = 1 + plan.calls_for(learn) + plan.calls_for(choose)
        if not learn or not choose or not self._can_afford(needed):
            self._attempts.append(Attempt(RUBRIC, criterion.name, _NO_CALLS))
            return
        spare = asker.left - 2 * plan.calls_for(plan.parts.test)
        limit = asker.used + max(needed, spare // criteria_left)
        search = RubricSearch(
            self._judge, criterion, learn, plan.learning, asker, writer, lambda: asker.used + needed <= limit
        )
        if candidate := await search.best_judge():
            change = Change(RUBRIC, {"criteria": candidate.settings.criteria})
            ratings = await asker.ratings(candidate, choose, "A new rubric")
            self._keep_if_better(candidate, change, criterion.name, ratings)
        elif search.rounds and not search.proposals:
            self._attempts.append(Attempt(RUBRIC, criterion.name, "dropped: the writer gave no rubric"))
        else:
            outcome = f"dropped: none of {search.proposals} was better" if search.rounds else "dropped: nothing to mend"
            self._attempts.append(Attempt(RUBRIC, criterion.name, outcome))

    async def _try_map(self) -> None:
        """Fits a map on the two parts together, and keeps it if it gains across their folds."""
        plan = self._plan
        learn = list(plan.parts.learn)
        if not self._has_judged_learning_part:
            # A map on the unchanged judge needs no second pass over the test part.
            spare = self._asker.left - (2 if self._kept else 1) * plan.calls_for(plan.parts.test)
            totals = accumulate(plan.calls_for([item]) for item in learn)
            learn = [item for item, total in zip(learn, totals, strict=True) if total <= spare]
        study = study_of(plan.study, [*learn, *plan.parts.choose])
        try:
            for rating_slice in rating_slices(study):
                check_can_map(rating_slice)
            ratings = await self._asker.ratings(self._judge, learn, "Fitting a map") + self._chosen_ratings
            rated = with_verdicts(study, before=ratings)
            maps = [TextMap(part, rated, "before", text=plan.text) for part in rating_slices(rated)]
            if len(maps) < len(list(rating_slices(plan.study))):
                raise CannotFitError("a criterion has no items to learn from")
        except CannotFitError as reason:
            self._attempts.append(Attempt(MAP, "", f"not possible: {reason}"))
            return
        after, _, noise = held_out_of_all(maps)
        fits = [text_map.fit() for text_map in maps]
        if self._decide(with_verdicts(study, before=ratings, after=after), MAP, inputs_in_words(fits), after, noise):
            (model,) = self._judge.settings.models
            calibration = calibration_of(with_rater(fits, model), plan.study, as_given(study, plan.source))
            self._judge = replace(self._judge, calibration=calibration)
            self._fitted_ratings = ratings

    async def _test(self) -> Trial:
        """Judges the test part: the only time that anything here reads its labels or its texts."""
        plan, asker, judge = self._plan, self._asker, self._judge
        before = await asker.ratings(plan.judge, plan.parts.test, "Testing the judge as it was")
        trial = Trial(
            study=plan.study,
            tested=study_of(plan.study, plan.parts.test),
            original=plan.judge,
            name=before[0].rater,
            before=before,
            attempts=self._attempts,
            notes=list(plan.notes),
        )
        if any(attempt.outcome == _NO_CALLS for attempt in self._attempts):
            trial.notes.append("Some steps were not tried. To try them, raise --budget.")
        if self._kept or judge.calibration:
            if self._kept:
                seen = [*plan.learning.examples, *as_given(self._choosing, plan.source).examples]
                judge = replace(judge, aligned_on=(judge.aligned_on or Learned()).adding(seen))
            trial.candidate = judge
            trial.after = await asker.ratings(judge, plan.parts.test, "Testing the aligned judge")
            if judge.calibration:
                trial.new_systems = on_new_systems(plan, self._fitted_ratings, trial.after)
                mapped = CalibratedJudge(judge.calibration, (await asker.grader_for(judge)).members)
                trial.after = mapped_ratings(mapped, plan.parts.test, trial.after)
            signatures = sorted({rating.signature for rating in trial.after})
            if earlier := self._history.note_test(digest(signatures)):
                trial.notes.append(
                    f"This is aligned judge number {earlier + 1} that this folder has tested. The more are tested, "
                    "the likelier it is that one gains by chance. Confirm the result on new labels."
                )
        without_verdicts = None if trial.candidate else incomplete_run(before)
        trial.incomplete = asker.failed_calls_error() or without_verdicts or self._writer_error
        return trial


def _is_clear(estimate: Estimate) -> bool:
    return estimate.value >= _LEAST_GAIN and estimate.value > _ERRORS_TO_KEEP * estimate.stderr


def _count_read(ratings: Sequence[Rating]) -> int:
    return sum(rating.value is not None for rating in ratings)


def _on_criterion(items: Sequence[Item], criterion: Criterion) -> list[Item]:
    return [item._replace(criteria=(criterion,)) for item in items if criterion in item.criteria]
