"""A meta-evaluation as either harness runs it: its items, its questions and its log records."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from polyjudge._catalog.judges import judge_from_settings, resolve_judge
from polyjudge._data.studies.log_record import LogRecord, log_record
from polyjudge._judging.calibrated import ALIGNED, CalibratedJudge, with_calibration_criteria
from polyjudge._judging.item_checks import check_items
from polyjudge._judging.plan import Item, ItemKey, Question, labelled_items, questions_for
from polyjudge._judging.probes import PROBES, check_probes, probe_questions
from polyjudge._judging.render import render
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._models.model_name import without_arguments
from polyjudge._records.connection import Connection
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.judge import Examples
from polyjudge._records.rating import Rating
from polyjudge._records.signature import same_model
from polyjudge._records.study import iter_ratings
from polyjudge._records.task_spec import TaskSpec
from polyjudge._records.validation import validate
from polyjudge._records.variant import Variant
from polyjudge._sources.load_judge import with_examples
from polyjudge._sources.load_task import load_task

from .leakage import leakage_warnings
from .probe_material import collect_material
from .task_metrics import TaskShape

log = logging.getLogger("polyjudge")


class MetaTask:
    """One task with one judge's settings. Making it loads the data and checks that the settings can apply.

    Args:
        spec: The task.
        settings: The judge's settings, and optionally `table` ("short" or "full") and those of its calls.
        place: Where the user wrote the settings, for error messages.
    """

    def __init__(self, spec: TaskSpec, settings: Mapping[str, Any], place: str) -> None:
        settings = dict(settings)
        table = settings.pop("table", "short")
        if table not in ("short", "full"):
            raise PolyjudgeError(f"{place}: table: choose short or full, not {table!r}.")
        self.spec = spec
        self.connection = Connection.pop_from(settings, ("rpm", "retries", "timeout", "max_wait"))
        self.full_table = table == "full"
        self.judge = resolve_judge(judge_from_settings(settings, place))
        self._check_is_one_plain_judge()
        self.study = load_task(spec, recorded=False)
        self.items = labelled_items(self.study)
        if self.judge.settings.examples:
            self.judge = with_examples(self.judge, self.judge.settings.examples, self.study)
        self._check_items()
        if spec.probes:
            check_probes(spec.probes, self.judge)
        self._probe_material = collect_material(self.study, self.judge, spec.probes)
        for question in self.questions(self.items[0]):
            render(question, self.judge)  # a setting that cannot apply fails here, and not in the middle of the run
        self._criterion_by_variant = self._probe_variants() if spec.probes else {}

    def _check_items(self) -> None:
        for warning in check_items(self.judge, self.items, _how_to_give):
            log.warning("%s: %s", self.spec.task, warning)

    def show_examples(self, count: int) -> None:
        """Gives the judge so many examples, as lm-eval's --num_fewshot asks: its own, or else the task's items."""
        stated = self.judge.settings.examples or Examples()
        if stated.count not in (None, count) or (self.judge.calibration and stated.count != count):
            raise PolyjudgeError("The judge's settings decide how many examples it sees. Remove --num_fewshot.")
        settings = validate(Examples, stated.model_dump(exclude_unset=True) | {"count": count}, "--num_fewshot")
        self.judge = with_examples(self.judge, settings, self.study)
        self._check_items()

    def _check_is_one_plain_judge(self) -> None:
        if self.judge.calibration and not self.judge.calibration.learned_from:
            raise PolyjudgeError("A calibration is measured by `polyjudge calibrate`, on held-out items. Remove it.")
        if len(self.judge.settings.models) > 1 or self.judge.settings.pool:
            raise PolyjudgeError(
                f"A harness measures one model. For a jury: polyjudge rate {self.spec.task} --model A --model B "
                "-o DIR, and then polyjudge agreement DIR."
            )

    def _probe_variants(self) -> dict[Variant, Criterion]:
        """Returns each variant that a bias task asks, with its criterion. A probe that asks nothing is an error."""
        variants = {}
        for item in self.items:
            for question in self.questions(item):
                variants[question.variant] = question.criterion
        running = {variant.probe for variant in variants}
        for name in self.spec.probes:
            if name not in running:
                raise PolyjudgeError(
                    f"{self.spec.task}: the probe {name} cannot run with these settings. It needs {PROBES[name].needs}."
                )
        return variants

    def questions(self, item: Item) -> list[Question]:
        """Returns all that the judge is asked about one item."""
        if self.spec.probes:
            return probe_questions(item, self.spec.probes, self._probe_material)
        return list(
            questions_for([with_calibration_criteria(item, self.judge.calibration)], self.judge.settings.repeats)
        )

    def announce(self, judge: ResolvedJudge) -> dict[str, str]:
        """Checks the model that the harness runs, and prints and returns the signature for each criterion.

        Args:
            judge: This task's judge, made for that model by `for_model`.
        """
        running = without_arguments(judge.model)
        for named in judge.settings.models:
            if not same_model(named, running):
                raise PolyjudgeError(
                    f"The judge's settings name the model {named}, but the harness runs {running}. "
                    "Run that model, or remove `model` from the settings."
                )
        for warning in leakage_warnings(judge, self.study.examples):
            log.warning("WARNING: %s", warning)
        if judge.calibration:
            CalibratedJudge(judge.calibration, [judge]).check(self.items[0])
        judge = judge.for_language(self.spec.language)
        signatures = {name: judge.signature(criterion) for name, criterion in self.study.criteria.items()}
        lines = "".join(f"\n  {name}: {signature}" for name, signature in signatures.items())
        about = self.spec.about
        log.warning("%s, against %s labels. %s%s", self.spec.task, about.labels, about.remarks, lines)
        return signatures

    @cached_property
    def _labels_by_item(self) -> dict[ItemKey, list[Rating]]:
        labels = defaultdict(list)
        for rating in iter_ratings(self.study.ratings):
            labels[rating.item_key].append(rating)
        return labels

    def log_record(self, item: Item, verdicts: Iterable[Rating]) -> LogRecord:
        """Returns what the harness's log keeps of one item: its texts, its labels and the judge's verdicts."""
        judged = (item.system, item.opponent)
        responses = {system: text for system, text in item.example.responses.items() if system in judged}
        example = item.example.model_copy(update={"responses": responses})
        criteria = dict(self.study.criteria)
        for criterion in self._criterion_by_variant.values():  # the position probe may bring one of its own
            criteria[criterion.name] = criterion
        ratings = [*self._labels_by_item[item.key], *verdicts]
        return log_record(example, criteria.values(), ratings, self.study.provenance)

    def shape(self, failures: Iterable[str]) -> TaskShape:
        """Returns what decides the task's metrics, given the causes of failure that occurred."""
        return TaskShape(
            criteria=self.study.criteria,
            mode=ALIGNED if self.judge.calibration else self.judge.settings.mode,
            repeats=1 if self.judge.calibration else self.judge.settings.repeats,
            systems=len({item.system for item in self.items}),
            variants=tuple(self._criterion_by_variant),
            failures=tuple(failures),
            has_human_labels=self.spec.about.labels == "human",
            full=self.full_table,
        )


def verdicts_to_measure(item: Item, ratings: Sequence[Rating], mapped: CalibratedJudge | None) -> list[Rating]:
    """Returns an item's ratings as they are or, for a judge with a map, the mapped ones.

    A harness measures one rater. So the model's own verdicts and replies are kept as the reply of a mapped rating.
    """
    if not mapped:
        return list(ratings)
    reply = "\n\n".join(
        f"{rating.criterion}: {rating.failure or rating.value}\n{rating.reply or ''}".strip() for rating in ratings
    )
    repeat = min(rating.repeat for rating in ratings)  # Inspect's later epochs count as repeats.
    return [rating._replace(reply=reply, repeat=repeat) for rating in mapped.ratings(item, ratings)]


def _how_to_give(field: str, column: str) -> str:
    return f"Fill it in, or name its column in the task file, as in columns: {{{field}: {column}}}."
