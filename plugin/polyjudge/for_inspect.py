"""Inspect's entry point: a task for each task file and set, and the `judge` scorer.

Every Inspect user imports this, so it only registers names. The work loads when a task or scorer is made.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from inspect_ai import Task, task
from inspect_ai.scorer import Metric, SampleScore, Scorer, mean, metric, scorer, stderr

from ._catalog.tasks import find_tasks, task_sets, tasks
from ._records.connection import Connection

__all__ = ["judge"]


@metric
def by_language() -> Metric:
    """The mean score in each language."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        from ._harness.inspect.scorer_metrics import language_metrics

        return language_metrics(scores)

    return compute


@metric
def result(criterion: str | None, has_threshold: bool) -> Metric:
    """The mean score or the pass rate, of one criterion among several or of the only one."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        from ._harness.inspect.scorer_metrics import criterion_metrics

        return criterion_metrics(scores, criterion, has_threshold=has_threshold)

    return compute


@metric(scores="unreduced")
def coverage(criterion: str | None = None, has_threshold: bool = False) -> Metric:
    """How many samples got a score, why the others did not, and what the mode, pairing or jury adds."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        from ._harness.inspect.scorer_metrics import coverage_metrics

        return coverage_metrics(scores, criterion, has_threshold=has_threshold)

    return compute


@scorer(metrics=[mean(), stderr(), by_language(), coverage()])
def judge(
    criterion: str | Mapping[str, Any] | Sequence[str | Mapping[str, Any]] | None = None,
    language: str | None = None,
    *,
    threshold: float | Mapping[str, float] | None = None,
    name: str | None = None,
    context_key: str | None = None,
    language_key: str | None = None,
    rubric_key: str | None = None,
    opponent_key: str | None = None,
    retries: int | None = None,
    timeout: int | None = None,
    rpm: float | None = None,
    max_wait: float | None = None,
    **settings: Any,
) -> Scorer:
    """Scores each sample with an LLM judge: the model in the `grader` role, or several as a jury.

    Args:
        criterion: A built-in criterion, one of the preset's, a plain sentence, or a dictionary with `description`,
            `low`, `high` and `levels`. Or a list of them. Default: those of the preset, or else helpfulness.
        language: The language of all samples, such as "eu". Default: each one's `language` metadata.
        threshold: The lowest score that passes, or one for each criterion by name. It adds `pass_rate`.
        name: The name of the scorer in the log, and of the judge in polyjudge's results.
        context_key: The metadata field with the passages that the answer should rest on: a text or a list.
        language_key: Another metadata field that holds each sample's language.
        rubric_key: The metadata field that holds each sample's own rubric.
        opponent_key: For a pairwise criterion, the metadata field with the other response. Default: the target.
        retries: Further attempts after a failed call. Default: 3, and a busy server is waited for until `max_wait`.
        timeout: Seconds that a call may wait while the server answers no call. Default: 120.
        rpm: The most calls per minute to each model. Default: as many as the server takes.
        max_wait: Seconds to wait for a server that accepts no call. Default: 300 if it is busy, 30 if it is down.
        **settings: Any setting of `polyjudge.Judge`, such as `preset="my_judge.yaml"` or `model=get_model(...)`.
            Also `incorrect_key` and `tool_calls_key`: the metadata fields with answers that are known to be wrong,
            and with the steps of an agent that ran outside Inspect.

    Returns:
        A scorer with the metrics `mean` and `stderr`, the mean in each language, and counts of unscored samples.
    """
    from ._harness.inspect.scorer import JudgeScorer, with_whole_sentences
    from ._runs.scoring import Scoring

    settings |= {
        "criterion": with_whole_sentences(criterion),
        "threshold": threshold,
        "language": language,
        "context_key": context_key,
        "language_key": language_key,
        "rubric_key": rubric_key,
        "opponent_key": opponent_key,
    }
    scoring = Scoring.of(settings | {"name": name} if name else settings, "judge")
    metrics = []
    if scoring.names_criteria or scoring.thresholds:
        for chosen in scoring.criteria:
            arguments = (chosen.name if scoring.names_criteria else None, chosen.name in scoring.thresholds)
            metrics += [result(*arguments), coverage(*arguments)]
    connection = Connection(retries=retries, timeout=timeout or None, rpm=rpm, max_wait=max_wait)
    return JudgeScorer(scoring, connection, name, metrics)


@metric(scores="unreduced")
def agreement() -> Metric:
    """How well the judge agrees with the labels."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        from ._harness.inspect.task import agreement_metrics

        return agreement_metrics(scores)

    return compute


def _scorer_for_task(name: str) -> Scorer:
    """Returns a scorer that is named after its task, so that each member of a set gets a column of its own."""

    def make() -> Scorer:
        from ._harness.inspect.task import verdict_scorer

        return verdict_scorer(name)

    return scorer(metrics=[agreement()], name=name)(make)()


@metric(scores="unreduced")
def set_agreement() -> Metric:
    """The mean agreement over the members of a set that have human labels."""

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        from ._harness.inspect.sets import metrics_of_set

        return metrics_of_set(scores)

    return compute


def _scorer_for_set(name: str, members: Sequence[str]) -> Scorer:
    """Returns the scorer that holds a set's headline, and is named after the set."""

    def make() -> Scorer:
        from ._harness.inspect.sets import set_scorer

        return set_scorer(members)

    return scorer(metrics=[set_agreement()], name=name)(make)()


def _task(name: str, settings: Mapping[str, Any]) -> Task:
    """Returns the Inspect task for the name of a task or a set, or for a task file."""
    from ._harness.inspect.task import meta_evaluation

    return meta_evaluation(
        name, find_tasks(name), settings, scorer_for=_scorer_for_task, scorer_for_set=_scorer_for_set
    )


@task
def judge_meta(file: str, **settings: Any) -> Task:
    """Runs the task of any YAML file: `inspect eval polyjudge/judge_meta -T file=reviews.yaml`.

    Args:
        file: The task file.
        **settings: Any setting of `polyjudge.Judge`.
    """
    return _task(file, settings)


def _task_function(name: str) -> Callable[..., Task]:
    """Returns the function that Inspect registers for a task or a set."""

    def meta_evaluation(**settings: Any) -> Task:
        """Measure the eval's model as a judge. Task arguments are the settings of `polyjudge.Judge`."""
        return _task(name, settings)

    return meta_evaluation


for _name in (*tasks(), *task_sets()):
    task(name=_name)(_task_function(_name))
