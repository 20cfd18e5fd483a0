"""The judge as one more metric of any generative lm-eval task."""

import json
import logging
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from lm_eval.api.task import ConfigurableTask
from lm_eval.filters import build_filter_ensemble

from polyjudge._catalog.judges import with_paths_from
from polyjudge._data.studies.log_record import LOG_KEY, LogRecord
from polyjudge._harness.callers import local_of_caller
from polyjudge._judging.plan import Item, questions_for
from polyjudge._models.concurrency import run_concurrently, run_sync
from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError, RunIncompleteError, suggest
from polyjudge._records.rating import Failure
from polyjudge._runs.grader import Grader, open_grader
from polyjudge._runs.grades import Grade, grades_in, stored_grades, summarize
from polyjudge._runs.outcome import run_without_verdicts, warn_of_unread
from polyjudge._runs.scoring import Scoring
from polyjudge._sources.lm_eval_samples import RAW, document_id, first_text
from polyjudge._sources.samples import sample_example

from .exit_codes import end_without_traceback, fail_after_saving
from .judged_metrics import JudgedMetrics
from .metrics import RunMetrics
from .misplaced_settings import warn_of_misplaced_settings
from .stock_tasks import with_extended_task
from .task_file import task_file

log = logging.getLogger("polyjudge")

_JUDGE_LATER = "`polyjudge rate` judges them from the file that --log_samples saves."

_ResponseKey = tuple[int, str]
"""A document's number and a response to it. Several filters may leave the same response, which is judged once."""


class JudgedTask(ConfigurableTask):
    """An ordinary lm-eval task with one more key, `judge`. Its own filters and metrics work as usual.

    With the key `extends`, it takes all other keys from the lm-eval task of that name.

    Args:
        config: The task file's keys, as lm-eval passes them.
    """

    reads_judge_settings = True  # by which the start-up hook knows it, without importing this class

    # lm-eval calls the methods in the order in which they stand here.

    def __init__(self, config: dict[str, Any]) -> None:
        end_without_traceback()
        config = with_extended_task(config)
        metadata = config.get("metadata") or {}  # lm-eval merges --model_args and --metadata into it
        place = f"{config['task']}: judge"
        if not isinstance(config.get("judge"), dict):
            raise PolyjudgeError(f"{place}: add the key, as in judge: {{model: openai/gpt-4o, criterion: fluency}}.")
        if config.get("output_type", "generate_until") != "generate_until":
            raise PolyjudgeError(f"{place}: only generated text can be judged. Set output_type: generate_until.")
        warn_of_misplaced_settings(metadata, config["task"])
        settings = config["judge"] | metadata.get(LOG_KEY, {})
        if path := task_file(config):
            settings = with_paths_from(path, settings)
        self._connection = Connection.pop_from(settings)
        response = settings.pop("response", None)
        self._scoring = Scoring.of(settings, place)
        self._system = str(metadata.get("pretrained") or metadata.get("model") or "")
        self._is_judging = True

        version = {"version": metadata.get("version", "Yaml")}
        own_keys = {key: value for key, value in config.items() if key not in ("class", "judge")}
        # A `custom_dataset` function gets the metadata as its arguments.
        own_keys["metadata"] = version | metadata if "custom_dataset" in config else version
        super().__init__(config={"metric_list": []} | own_keys)
        # lm-eval saves this with the results, so it holds nothing of --model_args, where keys can be.
        self._saved: dict[str, Any] = {}
        self.config.metadata = version | {LOG_KEY: self._saved}
        self._judged_filter = self._filter_to_judge(response, place)

    def _filter_to_judge(self, response: object, place: str) -> str | None:
        """Returns the name of the filter whose output is judged, or None for every filter. It may add the filter."""
        names = [str(ensemble.name) for ensemble in self._filters]
        if response is None:
            if self.config.filter_list or self.config.description:
                log.warning(
                    "%s sees what each filter leaves of a response, and not the task's description. To judge the "
                    "model's own answer to the whole question, add `response: raw`.",
                    place,
                )
            return None
        if response == RAW and not self.config.filter_list:
            return names[0]  # lm-eval's default filter changes nothing
        if response == RAW and RAW not in names:
            self._filters.append(build_filter_ensemble(RAW, [("take_first", None)]))
        elif response not in names:
            raise PolyjudgeError(
                f"{place}: response: there is no filter '{response}'. {suggest(response, [RAW, *names])}"
            )
        return str(response)

    def override_metric(self, metric_name: str) -> None:
        """Switches the judge off under --predict_only. The saved samples can be judged later."""
        self._is_judging = False
        super().override_metric(metric_name)

    def build_all_requests(self, **kwargs: Any) -> None:
        """Checks every document and tries the judge before anything is generated, so that a mistake costs nothing."""
        super().build_all_requests(**kwargs)
        if not self._is_judging:
            return
        ids = [document_id(doc, position) for position, doc in enumerate(self.eval_docs)]
        self._ids_are_unique = len(set(ids)) == len(ids)
        items = [self._item(doc, position, "") for position, doc in enumerate(self.eval_docs)]
        for warning in self._scoring.check(items):
            log.warning("%s: %s", self.config.task, warning)
        trial = run_sync(self._grade_one(items[0]))
        self._saved["signature"] = trial[0].signature
        self._saved["signatures"] = {grade.criterion: grade.signature for grade in trial}
        for grade in trial:
            log.warning("%s: judge %s (%s)", self.config.task, grade.signature, grade.criterion)
        self._judged_metrics = JudgedMetrics(
            scoring=self._scoring,
            members=list(trial[0].members),
            languages=sorted({item.example.language for item in items}),
        )
        self._metrics = RunMetrics(self._judged_metrics.directions(), self._measure)

    def _item(self, doc: dict[str, Any], position: int, response: str) -> Item:
        prompt = self.doc_to_text(doc)
        if self._judged_filter and isinstance(prompt, str):
            prompt = (self.resolve_field(doc, self.config.description) or "") + prompt  # as lm-eval joins them
        example = sample_example(
            self._scoring.fields,
            id=document_id(doc, position) if self._ids_are_unique else str(position),
            prompt=prompt,
            system=self._system,
            response=response,
            target=self.doc_to_target(doc),
            metadata=doc,
            pairwise=self._scoring.pairwise,
        )
        return Item.of_sample(example, *self._scoring.criteria)

    async def _grade_one(self, item: Item) -> list[Grade]:
        async with open_grader(self._scoring.judge, self._connection) as grader:
            return self._scoring.grades(grader, item, await grader.rate(item))

    def apply_filters(self) -> None:
        """Judges all responses at once, after the task's own filters."""
        super().apply_filters()
        if not self._is_judging:
            return
        responses = []
        for instance in self.instances:
            for name, filtered in instance.filtered_resps.items():
                if self._judged_filter in (None, name):
                    responses.append((instance, first_text(filtered)))
        items = {
            (instance.doc_id, text): self._item(instance.doc, instance.doc_id, text) for instance, text in responses
        }
        grades = run_sync(self._grade_all(items))
        # Documents can be equal, so each key has a queue.
        self._grades: dict[str, deque[list[Grade]]] = defaultdict(deque)
        for instance, text in responses:
            self._grades[_content_key(instance.doc, text)].append(grades[instance.doc_id, text])

    async def _grade_all(self, items: dict[_ResponseKey, Item]) -> dict[_ResponseKey, list[Grade]]:
        grades = {}
        async with open_grader(self._scoring.judge, self._connection) as grader:

            async def grade(key: _ResponseKey) -> None:
                grades[key] = self._scoring.grades(grader, items[key], await grader.rate(items[key]))

            try:
                await run_concurrently(items, grade, self._connection.concurrency)
            except PolyjudgeError as error:
                # lm-eval has saved nothing yet, so raising this would lose the generations too.
                missing = items.keys() - grades.keys()
                stop = RunIncompleteError(
                    f"{error}\n{len(missing):,} of {len(items):,} responses are unscored. {_JUDGE_LATER}"
                )
                log.error("%s", stop)
                fail_after_saving(stop)
                self._saved["stopped"] = str(error)
                for key in missing:
                    grades[key] = self._unscored(grader, items[key], str(error))
            else:
                ratings = [rating for graded in grades.values() for grade in graded for rating in grade.ratings]
                warn_of_unread(ratings, self.config.task)
                if no_verdicts := run_without_verdicts(ratings, self.config.task):
                    log.error("%s", no_verdicts)
                    fail_after_saving(no_verdicts)
        return grades

    def _unscored(self, grader: Grader, item: Item, reason: str) -> list[Grade]:
        ratings = []
        for question in questions_for([item]):
            blank = question.rating(grader.rater)
            signature = self._saved["signatures"][question.criterion.name]
            if not grader.combined_raters:
                signature = grader.members[0].for_language(item.example.language).signature(question.criterion)
            ratings.append(blank._replace(failure=Failure.REJECTED.value, reply=reason, signature=signature))
        return self._scoring.grades(grader, item, ratings)

    def process_results(self, doc: dict[str, Any], results: list[Any]) -> dict[str, Any]:
        """Returns the task's own metrics for a document, and its grade."""
        if not self._is_judging:
            return {"bypass": 0}  # the metric that lm-eval puts in place of all others
        filter_name = local_of_caller("evaluate", "filter_key")  # lm-eval does not say whose results these are
        if filter_name is None and self._judged_filter:
            raise PolyjudgeError("The task cannot see which filter is being scored. Run it through lm_eval.evaluate.")
        metrics = {}
        is_added_filter = filter_name == RAW and RAW not in [entry["name"] for entry in self.config.filter_list or ()]
        if (self.config.metric_list or self.config.process_results) and not is_added_filter:
            metrics = super().process_results(doc, results)
        if self._judged_filter not in (None, filter_name):
            return dict(metrics)
        grades = self._grades[_content_key(doc, first_text(results))].popleft()
        return {**metrics, **self._metrics.of_document(stored_grades(grades)), **self._judged_metrics.of_sample(grades)}

    def aggregation(self) -> dict[str, Callable[[list[Any]], float]]:
        """Returns a function for each metric. The judge's first one calls `_measure`."""
        functions = dict(super().aggregation())
        if self._is_judging:
            functions |= self._metrics.aggregation()
        return functions

    def _measure(self, records: list[LogRecord]) -> dict[str, float]:
        grades = [grade for record in records for grade in grades_in(record)]
        for criterion in self._scoring.criteria:
            figures = {f"unscored_{language}": 0.0 for language in self._judged_metrics.languages}
            figures |= summarize([grade for grade in grades if grade.criterion == criterion.name]).to_metrics()
            prefix = f"{criterion.name}_" if self._scoring.names_criteria else ""
            self._saved |= {prefix + name: value for name, value in figures.items()}
        return self._judged_metrics.values(grades)

    def higher_is_better(self) -> dict[str, bool | None]:
        """Returns each metric's direction, or None where it has none."""
        directions = dict(super().higher_is_better())
        if self._is_judging:
            directions |= self._metrics.directions
        return directions


def _content_key(doc: dict[str, Any], response: str) -> str:
    """Returns a key made of a document's fields, since `process_results` is not given its number."""
    return json.dumps([doc, response], sort_keys=True, default=lambda value: type(value).__name__)
