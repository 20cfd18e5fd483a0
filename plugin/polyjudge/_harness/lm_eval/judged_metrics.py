"""The metrics that a judge adds to an ordinary lm-eval task."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from polyjudge._analysis.statistics import higher_is_better
from polyjudge._records.criterion import Criterion
from polyjudge._runs.absent_members import warn_of_absent_members
from polyjudge._runs.grades import Grade, Mean, summarize
from polyjudge._runs.scoring import Scoring, lower_is_better
from polyjudge._sources.lm_eval_samples import SCORER_PAYLOAD_METRIC


class _Metric(NamedTuple):
    name: str
    value: float
    higher_is_better: bool | None


@dataclass(frozen=True, kw_only=True)
class JudgedMetrics:
    """Lists a judged task's metrics. Their names depend only on these fields, which every rank knows beforehand."""

    scoring: Scoring
    members: Sequence[str]
    """With a jury or a calibration, the judges behind the score."""
    languages: Sequence[str]
    """The languages of all the task's documents."""

    def directions(self) -> dict[str, bool | None]:
        """Returns the name of every metric, with whether higher is better."""
        return {metric.name: metric.higher_is_better for metric in self._metrics([])}

    def values(self, grades: Sequence[Grade]) -> dict[str, float]:
        """Returns the value of every metric, and warns if a jury decided without one of its members."""
        warn_of_absent_members(grades)
        return {metric.name: metric.value for metric in self._metrics(grades)}

    def of_sample(self, grades: Sequence[Grade]) -> dict[str, float | None]:
        """Returns the values that lm-eval logs beside one document."""
        values: dict[str, float | None] = {}
        for grade in grades:
            values[self.prefix(grade.criterion)] = grade.score
            if grade.passed is not None:
                values[_name(self.prefix(grade.criterion), "pass_rate")] = float(grade.passed)
        return values

    def prefix(self, criterion: str) -> str:
        """Returns the name of a criterion's mean score, with which the names of its other metrics start."""
        return _name("judge", criterion) if self.scoring.names_criteria else "judge"

    def _metrics(self, grades: Sequence[Grade]) -> Iterator[_Metric]:
        by_criterion = {
            criterion.name: [grade for grade in grades if grade.criterion == criterion.name]
            for criterion in self.scoring.criteria
        }
        samples = zip(*by_criterion.values(), strict=True)
        fully_scored = sum(all(grade.score is not None for grade in sample) for sample in samples)
        yield _Metric(SCORER_PAYLOAD_METRIC, fully_scored, True)
        for criterion in self.scoring.criteria:
            yield from self._of_criterion(criterion, by_criterion[criterion.name])

    def _of_criterion(self, criterion: Criterion, grades: Sequence[Grade]) -> Iterator[_Metric]:
        prefix = self.prefix(criterion.name)
        is_high_good = not lower_is_better(criterion, self.scoring.judge)
        summary = summarize(grades)
        yield from self._means(prefix, criterion, grades)
        yield _Metric(_name(prefix, "unscored"), summary.unscored, False)
        for statistic in self._diagnostics():
            value = summary.diagnostics.get(statistic, math.nan)
            yield _Metric(_name(prefix, statistic), value, higher_is_better(statistic))
        for member in self.members:
            yield _Metric(_name(prefix, f"member_{member}"), summary.member_means.get(member, math.nan), is_high_good)
            yield _Metric(_name(prefix, f"unscored_member_{member}"), summary.unscored_by_member.get(member, 0), False)
        if len(self.languages) > 1:
            for language in self.languages:
                in_language = [grade for grade in grades if grade.language == language]
                yield from self._means(_name(prefix, language), criterion, in_language)
                unscored = sum(grade.score is None for grade in in_language)
                yield _Metric(_name(prefix, f"unscored_{language}"), unscored, False)

    def _means(self, name: str, criterion: Criterion, grades: Sequence[Grade]) -> Iterator[_Metric]:
        """Yields the mean score and, with a threshold, the pass rate, each with its standard error."""
        scores = [grade.score for grade in grades if grade.score is not None]
        yield from _mean_metrics(name, scores, not lower_is_better(criterion, self.scoring.judge))
        if criterion.name in self.scoring.thresholds:
            passes = [float(grade.passed) for grade in grades if grade.passed is not None]
            yield from _mean_metrics(_name(name, "pass_rate"), passes, True)

    def _diagnostics(self) -> Iterator[str]:
        if self.scoring.pairwise:
            yield "position_consistency"
        if self.scoring.judge.mode.needs_probabilities:
            yield "mass"
        if len(self.scoring.judge.settings.models) > 1:
            yield "disagreement"


def _mean_metrics(name: str, values: Sequence[float], is_high_good: bool) -> Iterator[_Metric]:
    mean = Mean.of(values)
    yield _Metric(name, mean.value, is_high_good)
    yield _Metric(f"{name}_stderr", mean.stderr, None)


def _name(prefix: str, figure: str) -> str:
    return f"{prefix}_{figure}".replace(",", ";")  # lm-eval splits a metric from its filter at the first comma
