"""A meta-evaluation as an Inspect task: the eval's own model is the judge."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from inspect_ai import Task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import HeadlineMetric
from inspect_ai.model import ChatMessageAssistant, ChatMessageUser, GenerateConfig, ModelOutput, get_model
from inspect_ai.model._model import active_model
from inspect_ai.scorer import SampleScore, Score, Scorer, Target
from inspect_ai.solver import Generate, Solver, TaskState, solver

from polyjudge._analysis.statistics import HEADLINE
from polyjudge._data.studies.log_record import LOG_KEY, studies_from_records, task_of
from polyjudge._judging.plan import Item, Question
from polyjudge._judging.render import render
from polyjudge._models.inspect_backend import backend_in_eval
from polyjudge._models.inspect_local import is_local
from polyjudge._models.weights.support import why_not_packed
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.rating import JUDGE, Rating
from polyjudge._records.task_spec import TaskSpec
from polyjudge._runs.closing import FinishedTask
from polyjudge._runs.grader import Grader
from polyjudge._runs.grades import explanation
from polyjudge._runs.headline import counted_tasks, set_version
from polyjudge._runs.meta_task import MetaTask, verdicts_to_measure
from polyjudge._runs.task_metrics import measure
from polyjudge._sources.inspect_logs import records_in_scores

from .closing import end_with_scorecard
from .display import keep_metric_names_whole
from .running_eval import final_records, running_eval
from .unanswered import fail_if_no_call_was_answered

_CALLS_ON_LOCAL_WEIGHTS = 5000

# Each task that was made in this process, with its number of items. A metric is told neither.
_RUNNING: dict[str, tuple[TaskSpec, int]] = {}


def meta_evaluation(
    name: str,
    specs: Sequence[TaskSpec],
    settings: Mapping[str, Any],
    *,
    scorer_for: Callable[[str], Scorer],
    scorer_for_set: Callable[[str, Sequence[str]], Scorer],
) -> Task:
    """Returns one Inspect task that runs a task, or all the members of a set.

    Sample n holds item n of each member, so that --limit N means N items of each, as in lm-eval.

    Args:
        name: What the user asked for.
        specs: The members.
        settings: The judge's settings, from -T.
        scorer_for: Gives the registered scorer for a member's name.
        scorer_for_set: Gives the one for a set's name, and the members that count in its `agreement`.
    """
    members = [MetaTask(spec, settings, "-T") for spec in specs]
    sample_count = max(len(member.items) for member in members)
    samples = [_sample(members, position) for position in range(sample_count)]
    dataset_name = ", ".join(f"{spec.task} ({spec.about.labels} labels)" for spec in specs)
    scorers = [scorer_for(spec.task) for spec in specs]
    counted = [spec.task for spec in counted_tasks(specs)]
    is_set = any(name in spec.tag for spec in specs)
    metadata = {spec.task: spec.about.model_dump() for spec in specs}
    if counted and is_set:
        metadata[name] = {"counted": counted, "version": set_version(specs)}
        scorers.append(scorer_for_set(name, counted))
    keep_metric_names_whole()
    _RUNNING.update({member.spec.task: (member.spec, len(member.items)) for member in members})
    return Task(
        dataset=MemoryDataset(samples, name=dataset_name),
        solver=_judge_items(lambda: members),
        scorer=scorers,
        config=_config(members[0]),
        headline_metric=HeadlineMetric(scorer=name if is_set else None, metric=HEADLINE) if counted else None,
        version=specs[0].version if len(specs) == 1 else ",".join(str(spec.version) for spec in specs),
        metadata=metadata,
    )


def _config(member: MetaTask) -> GenerateConfig:
    """Lets all samples run at once on local weights, which can then sort the prompts by their document."""
    model = active_model()
    can_pack = model is not None and is_local(model.api) and not why_not_packed(getattr(model.api, "model", None))
    if can_pack and member.judge.mode.needs_probabilities:
        return GenerateConfig(max_connections=_CALLS_ON_LOCAL_WEIGHTS)
    return GenerateConfig()


def _items_at(members: Sequence[MetaTask], position: int) -> list[tuple[MetaTask, Item]]:
    """Returns each member that is long enough, with its item at this position."""
    return [(member, member.items[position]) for member in members if position < len(member.items)]


def _sample(members: Sequence[MetaTask], position: int) -> Sample:
    """Returns the sample for a position. Its input only labels it in Inspect's viewer, and is never sent."""
    items = _items_at(members, position)
    _, first = items[0]
    return Sample(
        input=first.example.input or first.example.responses[first.system] or "(empty)",
        id=position + 1,
        metadata={"items": {member.spec.task: item.example.id for member, item in items}},
    )


@solver(name="judge_items")
def _judge_items(members: Callable[[], list[MetaTask]]) -> Solver:
    """Returns the solver that has the model judge a sample's items, and stores a log record for each.

    The members come through a function, which keeps their data out of the log's list of arguments.
    """
    # One task can run in several evals, and with several models.
    graders: dict[Hashable, dict[MetaTask, Grader]] = {}

    def current_graders() -> dict[MetaTask, Grader]:
        model = get_model()
        key = (model, running_eval())
        if key not in graders:
            backend = backend_in_eval(model, members()[0].connection)
            by_member = {member: Grader.of(member.judge, [backend]) for member in members()}  # Each has its examples.
            for member, grader in by_member.items():
                member.announce(grader.members[0])
            graders[key] = by_member
        return graders[key]

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.messages.clear()
        for member, item in _items_at(members(), int(state.sample_id) - 1):
            grader = current_graders()[member]
            questions = _questions_in_epoch(member, item, state.epoch)
            ratings = await grader.answers(questions)
            record = member.log_record(item, verdicts_to_measure(item, ratings, grader.calibrated))
            state.store.set(member.spec.task, record | {"full": member.full_table})
            for question, rating in zip(questions, ratings, strict=True):
                _show_in_viewer(state, render(question, grader.members[0]).prompt, rating.reply or "")
        return state

    return solve


def _questions_in_epoch(member: MetaTask, item: Item, epoch: int) -> list[Question]:
    """Returns the questions about an item. Each later epoch counts as further repeats."""
    if member.spec.probes and epoch > 1:
        raise PolyjudgeError(f"{member.spec.task} measures noise with a rerun of its own. Remove --epochs.")
    earlier_repeats = (epoch - 1) * member.judge.settings.repeats
    return [question._replace(repeat=earlier_repeats + question.repeat) for question in member.questions(item)]


def _show_in_viewer(state: TaskState, prompt: str, reply: str) -> None:
    state.messages += [ChatMessageUser(content=prompt), ChatMessageAssistant(content=reply)]
    state.output = ModelOutput.from_content(str(state.model), reply)


def verdict_scorer(task: str) -> Scorer:
    """Returns the scorer of one member. It passes each log record on to `agreement_metrics`.

    A sample's own score is only the share of its verdicts that were read, since agreement needs all the samples.
    """

    async def score(state: TaskState, target: Target) -> Score | None:
        record = state.store.get(task)
        if record is None:  # this member has fewer items than another
            return None
        ratings = [Rating(**fields) for fields in record["ratings"]]
        verdicts = [rating for rating in ratings if rating.source == JUDGE]
        return Score(
            value=sum(verdict.value is not None for verdict in verdicts) / len(verdicts),
            answer=", ".join(f"{verdict.criterion}: {verdict.failure or verdict.value}" for verdict in verdicts),
            explanation=explanation(ratings),
            metadata={LOG_KEY: record},
        )

    return score


def agreement_metrics(scores: list[SampleScore]) -> dict[str, float]:
    """Returns a member's metrics from the scores of its samples so far."""
    fail_if_no_call_was_answered()
    records = records_in_scores(sample.score for sample in scores)
    if not records:
        return {}
    (study,) = studies_from_records(records)
    values, _ = measure(study, full=records[0]["full"])
    _close_if_finished(study.provenance[0].task)
    return values


def _close_if_finished(task: str) -> None:
    """Shows the scorecard if these are the final results, and if this is the first member that has any."""
    records = [record for record in final_records() if task_of(record) in _RUNNING]  # A user may add a scorer.
    if not records or task != task_of(records[0]):
        return
    counts = Counter(map(task_of, records))
    finished = []
    for study in studies_from_records(records):
        spec, items = _RUNNING[study.provenance[0].task]
        finished.append(FinishedTask(spec, study, is_limited=counts[spec.task] < items))
    end_with_scorecard(finished)
