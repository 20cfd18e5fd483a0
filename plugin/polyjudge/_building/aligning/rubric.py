"""Revises one criterion's rubric. The package gepa leads the search, and a writer reads the disagreements."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from anyio import from_thread, to_thread

from polyjudge._analysis.gain import mean_agreement, with_verdicts
from polyjudge._analysis.slices import rating_slices
from polyjudge._catalog.prompts import writing_prompt
from polyjudge._judging.fencing import escape_control_tokens
from polyjudge._judging.plan import ITEM_KEY, Item, ItemKey, Question
from polyjudge._judging.pooling import pool
from polyjudge._judging.render import fenced_item
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._judging.written_text import answer_tag, read_written_text
from polyjudge._models.writer import Writer
from polyjudge._records.criterion import Criterion
from polyjudge._records.rating import Rating
from polyjudge._records.study import Study

from .asking import Asker
from .changes import with_settings

log = logging.getLogger("polyjudge")

ROUNDS = 6
"""The most proposals for one criterion."""
CASES = 8
"""The items that the writer reads for one proposal."""
TEXT_LIMIT = 1500
"""The characters of each text that it is shown."""
_LONGEST_RUBRIC = 4000
_SHORTEST_UNTAGGED_RUBRIC = 20
_MOST_FAILED_ROUNDS = 2
_KIND = "rubric"
# "3: what that score means", also as an entry of a list or in bold.
_LEVEL_LINE = re.compile(r"[-*\s]*(?:Score )?(-?\d{1,3})\**\s?[:：]\**\s*(\S.*)")


def rubric_text(criterion: Criterion) -> str:
    """Returns a rubric as a prompt shows it: its question, and a line for each level."""
    return "\n".join([criterion.description, *(f"{score}: {text}" for score, text in sorted(criterion.levels.items()))])


def with_rubric_text(criterion: Criterion, text: str) -> Criterion:
    """Returns the criterion with the rubric in a text. A line that is no level of its scale is part of the question."""
    lines, levels = [], {}
    for line in text.split("\n"):
        level = _LEVEL_LINE.fullmatch(line) if criterion.graded else None
        if level and int(level[1]) in criterion.steps and int(level[1]) not in levels:
            levels[int(level[1])] = level[2].strip()
        else:
            lines.append(line)
    description = "\n".join(lines).strip() or criterion.description
    return criterion.model_copy(update={"description": description, "levels": levels})


class _Case(NamedTuple):
    """One item, with the people's label and the judge's ratings."""

    item: Item
    label: float
    ratings: list[Rating]


@dataclass
class RubricSearch:
    """The search for one criterion's rubric, as gepa's adapter. gepa calls its methods from a thread of its own."""

    judge: ResolvedJudge
    criterion: Criterion
    items: Sequence[Item]
    """Those to learn from, each with this criterion alone."""
    study: Study
    asker: Asker
    writer: Writer
    has_calls: Callable[[], bool]
    """Says whether the budget allows one more round."""
    rounds: int = 0
    proposals: int = 0
    """How many of the rounds gave a new rubric."""
    error: Exception | None = None
    """What stopped the writer. gepa would swallow it."""

    def __post_init__(self) -> None:
        self._asked = self.judge.for_language(self.items[0].example.language).asked(self.criterion)
        labels = self.study.labels[self.study.labels["criterion"] == self.criterion.name]
        self._labels: dict[ItemKey, float] = {}
        for key, values in labels.groupby(ITEM_KEY)["value"]:
            label = pool(values, self.criterion)
            self._labels[key] = 0.5 if label is None else label  # Yes and no are level.
        if not self.criterion.fixed_scale:  # Such labels have only an order, which is laid over the judge's scale.
            ordered = sorted(self.items, key=lambda item: self._labels[item.key])
            step = (self.criterion.high - self.criterion.low) / len(ordered)
            self._labels = {item.key: self.criterion.low + (rank + 0.5) * step for rank, item in enumerate(ordered)}

    async def best_judge(self) -> ResolvedJudge | None:
        """Returns the judge with the rubric that agrees best on the items, or None if that is the first one."""
        import gepa

        first = {_KIND: rubric_text(self._asked)}

        def optimize() -> Any:
            return gepa.optimize(
                seed_candidate=first,
                trainset=list(self.items),
                adapter=self,
                reflection_minibatch_size=min(CASES, len(self.items)),
                stop_callbacks=self._should_stop,
                logger=_Silence(),
                seed=0,
            )

        result = await to_thread.run_sync(optimize, abandon_on_cancel=True)
        if self.error:
            raise self.error
        # gepa goes by the distance on each item, which a constant verdict can also make small.
        best, best_value = None, -2.0
        for candidate in result.candidates:
            judge = self._judge_with(candidate[_KIND])
            rated = with_verdicts(self.study, judge=await self.asker.ratings(judge, self.items))
            value = mean_agreement(list(rating_slices(rated.on_criteria([self.criterion.name]))), "judge").value
            if value > best_value:
                best, best_value = judge, value
        return None if best is self.judge else best

    def _should_stop(self, gepa_state: Any) -> bool:
        if self.rounds - self.proposals >= _MOST_FAILED_ROUNDS:
            return True
        # gepa also counts the rounds in which the judge was right on every item, and nothing was written.
        return bool(self.error or self.rounds >= ROUNDS or gepa_state.i >= 4 * ROUNDS or not self.has_calls())

    def _judge_with(self, text: str) -> ResolvedJudge:
        if text == rubric_text(self._asked):
            return self.judge
        own = self.judge.settings.criteria.get(self.criterion.name, self.criterion)
        words = with_rubric_text(self._asked, text).on(own)
        update = {"description": words.description, "levels": words.levels, "language": words.language}
        criteria = self.judge.settings.criteria | {self.criterion.name: own.model_copy(update=update)}
        return with_settings(self.judge, {"criteria": criteria})

    def evaluate(self, batch: list[Item], candidate: dict[str, str], capture_traces: bool = False) -> Any:
        """Has the judge rate some items with a rubric. An item's score falls from 1 to 0 with its distance."""
        from gepa import EvaluationBatch

        by_item: dict[ItemKey, list[Rating]] = defaultdict(list)
        for rating in from_thread.run(self.asker.ratings, self._judge_with(candidate[_KIND]), batch):
            by_item[rating.item_key].append(rating)
        cases = [_Case(item, self._labels[item.key], by_item[item.key]) for item in batch]
        return EvaluationBatch(outputs=[None] * len(cases), scores=list(map(self._score, cases)), trajectories=cases)

    def _score(self, case: _Case) -> float:
        span = self.criterion.high - self.criterion.low
        return fmean(
            0 if rating.value is None else 1 - abs(rating.value - case.label) / span for rating in case.ratings
        )

    def make_reflective_dataset(
        self, candidate: dict[str, str], eval_batch: Any, components_to_update: list[str]
    ) -> Mapping[str, Sequence[Mapping[str, Any]]]:
        """Returns the cases for the writer, with the largest disagreement first."""
        return {_KIND: [{"case": case} for case in sorted(eval_batch.trajectories, key=self._score)]}

    def _for_writer(self, case: _Case) -> dict[str, Any]:
        item, rating = case.item, case.ratings[0]  # For a pair, that is the order which is not swapped.
        systems = Question(item.example, self.criterion, item.system, item.opponent).systems
        return {
            "texts": fenced_item(item.example, systems, self.judge, TEXT_LIMIT),
            "label": self._as_asked(case.label),
            "verdict": None if rating.value is None else self._as_asked(rating.value),
            "note": (rating.reply or "")[:TEXT_LIMIT],
        }

    def _as_asked(self, value: float) -> float:
        return round(self._asked.from_scale(value, self.criterion), 1)

    def propose_new_texts(
        self,
        candidate: dict[str, str],
        reflective_dataset: Mapping[str, Sequence[Mapping[str, Any]]],
        components_to_update: list[str],
    ) -> dict[str, str]:
        """Returns the writer's rubric or, if its reply holds none, the old one."""
        try:
            return {_KIND: self._revised(candidate[_KIND], [record["case"] for record in reflective_dataset[_KIND]])}
        except Exception as error:
            self.error = error
            return candidate

    def _revised(self, old: str, cases: Sequence[_Case]) -> str:
        shown = list(map(self._for_writer, cases))
        prompt = writing_prompt("revise_rubric", rubric=old, scale=self._asked, cases=shown, tag=answer_tag(_KIND, old))
        self.rounds += 1
        self.asker.other_calls += 1
        if self.asker.shows_progress:
            log.warning("The rubric of %s: proposal %d of at most %d.", self.criterion.name, self.rounds, ROUNDS)
        reply = from_thread.run(self.writer.write, [prompt], "")[prompt]
        written = read_written_text(reply.text, _KIND, old)
        is_a_remark = not written.was_enclosed and len(written.text) < _SHORTEST_UNTAGGED_RUBRIC
        if reply.failure or written.failure or is_a_remark or len(written.text) > _LONGEST_RUBRIC:
            return old
        self.proposals += 1
        return rubric_text(with_rubric_text(self._asked, escape_control_tokens(written.text)))


class _Silence:
    """Takes gepa's log, which would print whole rubrics and tracebacks."""

    def log(self, message: str) -> None:
        """Drops a message."""
