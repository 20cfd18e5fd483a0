"""A meta-evaluation as an lm-eval task: the model under test is the judge."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import datasets
from lm_eval.api.instance import Instance
from lm_eval.api.task import ConfigurableTask

from polyjudge._catalog.tasks import read_task
from polyjudge._data.studies.log_record import LOG_KEY, LogRecord, studies_from_records
from polyjudge._harness.callers import local_of_caller
from polyjudge._judging.calibrated import CalibratedJudge
from polyjudge._judging.read import read_reply
from polyjudge._judging.render import Request, backend_prompt, render
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.judge import Judge
from polyjudge._records.rating import Failure, Rating
from polyjudge._records.reply import Prompt, Reply
from polyjudge._records.signature import Signature
from polyjudge._records.task_spec import TASK_CLASS, TaskSpec
from polyjudge._records.validation import validate
from polyjudge._runs.closing import FinishedTask
from polyjudge._runs.leakage import with_training_record
from polyjudge._runs.meta_task import MetaTask, verdicts_to_measure
from polyjudge._runs.outcome import run_without_verdicts, warn_of_unread
from polyjudge._runs.task_metrics import measure, metric_directions, result_records

from .api_formats import format_of
from .closing import end_with_scorecard
from .exit_codes import end_without_traceback, fail_after_saving
from .metrics import RunMetrics
from .model import check_can_serve, connect
from .ranks import share_of_rank
from .requests import REQUEST_TYPE, Call, JudgeRequest, reply_from_response
from .task_file import task_file

log = logging.getLogger("polyjudge")


class Task(ConfigurableTask):
    """Measures the model that lm-eval runs as a judge. A task file names this class under `class`.

    The judge's settings come through `--metadata '{"polyjudge": {"mode": "probability"}}'`.

    Args:
        config: The task file's keys, as lm-eval passes them.
    """

    reads_judge_settings = True  # by which the start-up hook knows it, without importing this class

    # lm-eval calls the methods in the order in which they stand here. A document is one item of the task.

    def __init__(self, config: dict[str, Any]) -> None:
        end_without_traceback()
        self._model_args = config.get("metadata") or {}  # lm-eval merges --model_args and --metadata
        settings = _judge_settings(self._model_args)
        spec = _task_spec(config)
        self.polyjudge_spec = spec  # by which the start-up hook knows our tasks, without importing this class
        self.finished: FinishedTask | None = None
        self._meta = MetaTask(spec, settings, "--metadata polyjudge")
        # With a backend that has no chat template, lm-eval would end in a traceback before it calls us again.
        if (lm := local_of_caller("simple_evaluate", "lm")) is not None:
            has_chat_template = bool(local_of_caller("simple_evaluate", "apply_chat_template"))
            check_can_serve(lm, self._meta.judge, has_chat_template=has_chat_template)
        # lm-eval saves this with the results, so it holds nothing of --model_args, where keys can be.
        self._saved: dict[str, Any] = {"about": spec.about.model_dump(), "settings": settings}
        labels = spec.about.labels
        super().__init__(
            config={
                "task": spec.task,
                "task_alias": spec.task if labels == "human" else f"{spec.task} ({labels} labels)",
                "test_split": "test",
                "doc_to_text": "id",
                "doc_to_target": "id",
                "metric_list": [],
                "generation_kwargs": {"until": []},
                "metadata": {"version": spec.version, LOG_KEY: self._saved},
            }
        )
        self.MULTIMODAL = any(example.images for example in self._meta.study.examples)
        # Both are by the item's position, and hold only this rank's items.
        self._calls: dict[int, list[tuple[Request, Call]]] = {}
        self._ratings: dict[int, list[Rating]] = {}

    def download(self, *args: Any, **kwargs: Any) -> None:
        """Gives lm-eval a document for each item. The texts stay in the study."""
        docs = [
            {"position": position, "id": item.example.id, "system": item.system, "opponent": item.opponent}
            for position, item in enumerate(self._meta.items)
        ]
        self.dataset = {"test": datasets.Dataset.from_list(docs)}

    def build_all_requests(self, **kwargs: Any) -> None:
        """Connects the judge to lm-eval's model, and has lm-eval call `construct_requests` for each document."""
        if self.config.num_fewshot:
            self._meta.show_examples(self.config.num_fewshot)
        lm = local_of_caller("evaluate", "lm")  # lm-eval does not tell a task its model
        if lm is None:
            raise PolyjudgeError(
                "The task cannot see the model, to check its prompts' length. Run it through lm_eval.evaluate."
            )
        self._judge, self._client = connect(
            self._meta.judge,
            lm,
            self._meta.connection,
            model_args=self._model_args,
            # lm-eval has added --gen_kwargs to our own `until: []`.
            gen_kwargs={key: value for key, value in self.config.generation_kwargs.items() if value != []},
            system=kwargs.get("system_instruction"),
            chat_template=kwargs.get("chat_template"),
        )
        self._judge = with_training_record(self._judge)
        calibration = self._judge.calibration
        self._mapped = CalibratedJudge(calibration, [self._judge]) if calibration else None
        self._client.register()
        self._converter = self._client.converter
        self._is_served = format_of(self._converter.lm) is not None
        is_left_to_lm_eval = self._judge.mode.needs_probabilities and not (
            self._is_served or self._converter.scores_all_choices
        )
        self.OUTPUT_TYPE = "loglikelihood" if is_left_to_lm_eval else REQUEST_TYPE
        self._saved["signatures"] = self._meta.announce(self._judge)
        fingerprint = Signature.parse(self._mapped.signature).judge_hash if self._mapped else self._judge.fingerprint
        self.VERSION = f"{self._meta.spec.version} #{fingerprint}"
        self._calls.clear()
        self.finished = None
        # lm-eval's request cache ignores our settings, and would bring back the prompts of others.
        super().build_all_requests(**kwargs | {"cache_requests": False})
        self._report_long_prompts()

    def doc_iterator(self, *, rank: int = 0, world_size: int = 1, **selection: Any) -> Iterator[tuple[int, Any]]:
        """Yields one rank's documents with their numbers. The items about one source text go to the same rank."""
        if self.OUTPUT_TYPE != REQUEST_TYPE:  # lm-eval answers, and looks only in the cache of the item's usual rank
            yield from super().doc_iterator(rank=rank, world_size=world_size, **selection)
            return
        numbered = list(super().doc_iterator(**selection))
        documents = [self._meta.items[doc["position"]].example.document for _, doc in numbered]
        yield from (numbered[index] for index in share_of_rank(documents, rank, world_size))

    def fewshot_context(self, doc: dict[str, Any], *args: Any, **kwargs: Any) -> str:
        """Returns nothing, since `construct_requests` writes the whole prompt."""
        return ""

    def construct_requests(self, doc: dict[str, Any], ctx: str, **kwargs: Any) -> list[Instance]:
        """Returns lm-eval's requests for all the questions about one item."""
        calls = self._calls[doc["position"]] = []
        instances: list[Instance] = []
        for question in self._meta.questions(self._meta.items[doc["position"]]):
            request = render(question, self._judge)
            call = self._converter.call(backend_prompt(request, self._judge))
            calls.append((request, call))
            if not self._is_served:
                self._converter.check_images(call.prompt)
            for part, arguments in call.parts:
                fields = (self.OUTPUT_TYPE, doc, arguments, len(instances), kwargs["metadata"])
                if self.OUTPUT_TYPE == REQUEST_TYPE:
                    instances.append(JudgeRequest(*fields, prompt=part, too_long=call.too_long, client=self._client))
                else:
                    instances.append(Instance(*fields))
        return instances

    def _report_long_prompts(self) -> None:
        calls = [call for item_calls in self._calls.values() for _, call in item_calls]
        too_long = sum(call.too_long for call in calls)
        if not too_long:
            return
        lm = self._converter.lm
        message = (
            f"{self.config.task}: {too_long} of {len(calls)} prompts, with room for the reply, exceed the model's "
            f"{lm.max_length} tokens. If its window is larger, add max_length=N to --model_args."
        )
        if self._judge.examples:
            message += " Or lower the count of the examples, or set their max_characters."
        if too_long == len(calls) and lm.world_size == 1:  # with more ranks, the others' prompts may fit
            raise PolyjudgeError(message)
        log.warning("%s They count as failures.", message)

    def apply_filters(self) -> None:
        """Reads the model's responses as ratings. lm-eval calls this once all requests are answered."""
        super().apply_filters()
        instances = defaultdict(list)
        for instance in self.instances:
            instances[instance.doc["position"]].append(instance)
        all_ratings: list[Rating] = []
        for position, calls in self._calls.items():
            unread = iter(instances[position])
            ratings = []
            for request, call in calls:
                replies = [_reply_to(next(unread), part) for part, _ in call.parts]
                ratings.append(read_reply(request, self._converter.reply(call, replies), self._judge))
            all_ratings += ratings
            self._ratings[position] = verdicts_to_measure(self._meta.items[position], ratings, self._mapped)
        warn_of_unread(all_ratings, self.config.task)
        is_only_rank = self._converter.lm.world_size == 1  # another rank may have verdicts
        if is_only_rank and (error := run_without_verdicts(all_ratings, self.config.task)):
            log.error("%s", error)
            fail_after_saving(error)
        self._metrics = RunMetrics(metric_directions(self._meta.shape(self._failures())), self._measure)

    def _failures(self) -> list[str]:
        """Returns the causes of failure that occurred on any rank, since all ranks must report the same metrics."""
        on_this_rank = {rating.failure for ratings in self._ratings.values() for rating in ratings}
        occurred = [cause in on_this_rank for cause in Failure]
        lm = self._converter.lm
        if lm.world_size > 1:
            import torch

            gathered = lm.all_gather(torch.tensor(occurred, dtype=torch.int64, device=lm.device))
            occurred = gathered.view(-1, len(occurred)).any(0).tolist()  # a row for each rank
        return [cause.value for cause, has_occurred in zip(Failure, occurred, strict=True) if has_occurred]

    def process_results(self, doc: dict[str, Any], results: Any) -> dict[str, Any]:
        """Returns an item's log record in the form of lm-eval's metrics."""
        position = doc["position"]
        return self._metrics.of_document(self._meta.log_record(self._meta.items[position], self._ratings[position]))

    def aggregation(self) -> dict[str, Callable[[list[Any]], float]]:
        """Returns a function for each metric. The first one calls `_measure`."""
        return self._metrics.aggregation()

    def _measure(self, records: list[LogRecord]) -> dict[str, float]:
        (study,) = studies_from_records(records)
        values, results = measure(study, full=self._meta.full_table)
        self._saved["results"] = result_records(results)
        self.finished = FinishedTask(self._meta.spec, study, is_limited=len(records) < len(self._meta.items))

        in_this_run = (local_of_caller("evaluate", "eval_tasks") or {"": self}).values()
        tasks = [task for task in in_this_run if isinstance(task, Task)]
        finished = [task.finished for task in tasks if task.finished]
        if len(finished) == len(tasks):
            self._saved["scorecard"] = end_with_scorecard(finished)
        return values

    def higher_is_better(self) -> dict[str, bool | None]:
        """Returns each metric's direction, or None where it has none."""
        return self._metrics.directions


def _reply_to(instance: Instance, prompt: Prompt) -> Reply:
    if isinstance(instance, JudgeRequest):
        return instance.reply
    return reply_from_response(instance.resps[0], prompt)  # any further responses pad ranks to one length


def _task_spec(config: dict[str, Any]) -> TaskSpec:
    """Returns the task, read from its file again for its line numbers and its folder."""
    if path := task_file(config):
        return read_task(path)
    keys = {key: value for key, value in config.items() if key != "metadata"}
    return validate(TaskSpec, keys | {"class": TASK_CLASS}, config["task"])


def _judge_settings(metadata: dict[str, Any]) -> dict[str, Any]:
    # `model` and `name` may be lm-eval's own --model_args.
    misplaced = sorted((Judge.model_fields.keys() - {"model", "name"}) & metadata.keys())
    if misplaced:
        example = '{"polyjudge": {"' + misplaced[0] + '": ...}}'
        raise PolyjudgeError(f"lm-eval would ignore '{misplaced[0]}' there. Write --metadata '{example}'.")
    settings = metadata.get(LOG_KEY, {})
    if not isinstance(settings, dict):
        example = '{"polyjudge": {"preset": "my_judge.yaml"}}'
        raise PolyjudgeError(f"Write the judge's settings as --metadata '{example}'.")
    return settings
