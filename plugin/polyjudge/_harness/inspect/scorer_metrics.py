"""The metrics of the `judge` scorer. Inspect gives them only the samples' scores, with our records in them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from inspect_ai.scorer import SampleScore

from polyjudge._harness.callers import local_of_caller
from polyjudge._runs.grades import Grade, Mean, grades_in, means_by_language, summarize
from polyjudge._sources.inspect_logs import records_in_scores

from .reducers import warn_of_late_reducers
from .unanswered import fail_if_no_call_was_answered


def language_metrics(scores: list[SampleScore]) -> dict[str, float]:
    """Returns the mean score and its standard error in each language."""
    return _by_language(_reduced_values(scores, None), "mean", "stderr")


def criterion_metrics(scores: list[SampleScore], criterion: str | None, *, has_threshold: bool) -> dict[str, float]:
    """Returns the mean of Inspect's reduced values, in all and by language. With a threshold it is the pass rate.

    Args:
        scores: A score for each sample.
        criterion: The criterion, if the scorer has a list of them.
        has_threshold: Whether the values are passes and not scores.
    """
    values = _reduced_values(scores, criterion)
    if not has_threshold:
        return _named(criterion, _means(values, "mean", "stderr"))
    # `pass_at` gives no value for a sample with too few scored epochs, and `scored` counts epochs.
    return _named(criterion, _means(values, "pass_rate", "pass_rate_stderr") | {"pass_rate_n": len(values)})


def coverage_metrics(
    scores: list[SampleScore], criterion: str | None = None, *, has_threshold: bool = False
) -> dict[str, float]:
    """Returns how many samples got no score and why, and what the mode, the pairing and the jury add.

    With a threshold, the values that Inspect reduces are passes, so the mean score is added here.
    The arguments are those of `criterion_metrics`, with a score for each epoch.
    """
    fail_if_no_call_was_answered()
    # Inspect hides unscored samples from metrics and from its console, so they come from its own list.
    with_unscored = local_of_caller("scorer_for_metrics", "sample_scores")
    grades = _grades(with_unscored or scores, criterion)
    warn_of_late_reducers(grades)
    metrics = summarize(grades).to_metrics()
    if with_unscored is None:
        # These counts are unknown, and 0 would be a false claim.
        metrics = {name: value for name, value in metrics.items() if not name.startswith("unscored")}
    if has_threshold:
        metrics = _means(_mean_of_each_sample(scores, criterion), "mean", "stderr") | metrics
    return _named(criterion, metrics)


def _reduced_values(scores: Iterable[SampleScore], criterion: str | None) -> list[tuple[str, float]]:
    """Returns each sample's language and value. It is not the grade's, since Inspect may have reduced epochs."""
    values = []
    for sample in scores:
        value = sample.score.as_dict()[criterion] if criterion else sample.score.as_float()
        if isinstance(value, int | float) and not math.isnan(value):
            values += [(grade.language, float(value)) for grade in _grades([sample], criterion)]
    return values


def _mean_of_each_sample(scores: Iterable[SampleScore], criterion: str | None) -> list[tuple[str, float]]:
    """Returns each sample's language, and its mean score over the epochs."""
    by_sample = defaultdict(list)
    for sample in scores:
        for grade in _grades([sample], criterion):
            if grade.score is not None:
                by_sample[grade.language, sample.sample_id].append(grade.score)
    return [(language, fmean(values)) for (language, _), values in by_sample.items()]


def _means(values: Sequence[tuple[str, float]], mean_name: str, error_name: str) -> dict[str, float]:
    mean = Mean.of([value for _, value in values])
    metrics = {mean_name: mean.value, error_name: mean.stderr}
    if len({language for language, _ in values}) > 1:
        metrics |= _by_language(values, mean_name, error_name)
    return metrics


def _by_language(values: Iterable[tuple[str, float]], mean_name: str, error_name: str) -> dict[str, float]:
    metrics = {}
    for language, mean in means_by_language(values).items():
        metrics[f"{mean_name}_{language}"] = mean.value
        metrics[f"{error_name}_{language}"] = mean.stderr
    return metrics


def _named(criterion: str | None, metrics: Mapping[str, float]) -> dict[str, float]:
    return {f"{criterion}_{name}" if criterion else name: value for name, value in metrics.items()}


def _grades(scores: Iterable[SampleScore], criterion: str | None) -> list[Grade]:
    records = records_in_scores(sample.score for sample in scores)
    return [grade for record in records for grade in grades_in(record) if criterion in (None, grade.criterion)]
