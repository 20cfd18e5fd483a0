"""What a scorer is set to do, in either harness: its judge, its criteria and their thresholds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

from polyjudge._catalog.judges import judge_from_settings
from polyjudge._judging.item_checks import check_items
from polyjudge._judging.plan import Item
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.judge import Generation, Judge
from polyjudge._records.rating import Rating
from polyjudge._records.validation import validate
from polyjudge._sources.load_judge import load_judge
from polyjudge._sources.samples import TEXT_KEYS, SampleFields

from .grader import Grader
from .grades import Grade, grade_item

_ROUNDING = 1e-9  # A score that was mapped from another scale may miss a whole number by this much.


class Threshold(NamedTuple):
    """The worst score that still passes."""

    value: float
    lower_is_better: bool

    def is_met_by(self, score: float) -> bool:
        """Returns whether a score passes."""
        return score <= self.value + _ROUNDING if self.lower_is_better else score >= self.value - _ROUNDING


@dataclass(frozen=True)
class Scoring:
    """A scorer's settings, checked before anything is generated."""

    judge: ResolvedJudge
    fields: SampleFields
    criteria: tuple[Criterion, ...]
    names_criteria: bool
    """Whether the metrics carry their criterion's name, as they do for any list of criteria."""
    thresholds: Mapping[str, Threshold]
    """By criterion, for those that have one."""

    @classmethod
    def of(cls, settings: Mapping[str, Any], place: str) -> "Scoring":
        """Returns the scoring that a user's settings describe.

        Args:
            settings: `criterion`, `threshold`, the fields of `SampleFields`, and the judge's settings.
            place: Where the user wrote them, for error messages.
        """
        known = ["criterion", "threshold", *SampleFields.model_fields, *Judge.model_fields, *Generation.model_fields]
        if unknown := [key for key in settings if key not in known]:
            raise PolyjudgeError(f"{place}: {unknown[0]}: unknown key. {suggest(unknown[0], known)}")
        judge_settings = dict(settings)
        choice, threshold = judge_settings.pop("criterion", None), judge_settings.pop("threshold", None)
        keys = {key: judge_settings.pop(key) for key in SampleFields.model_fields if key in judge_settings}
        fields = validate(SampleFields, keys, place)
        judge = load_judge(judge_from_settings(judge_settings, place))
        criteria = tuple(judge.criteria(choice))
        if len({criterion.pairwise for criterion in criteria}) > 1:
            raise PolyjudgeError(
                f"{place}: some of the criteria compare pairs, and some do not. Use a scorer for each."
            )
        for criterion in criteria:
            judge.asked(criterion)  # a setting that cannot apply fails here
            _check_needed_keys(criterion, judge, fields, place)
        names_criteria = isinstance(choice, list | tuple) or len(criteria) > 1
        return cls(judge, fields, criteria, names_criteria, _thresholds(threshold, criteria, judge, place))

    @property
    def pairwise(self) -> bool:
        """Whether its criteria compare two responses."""
        return self.criteria[0].pairwise

    def check(self, items: Sequence[Item]) -> list[str]:
        """Raises an error if a sample lacks what a criterion needs, and returns the warnings for the others."""
        return check_items(self.judge, items, self._how_to_give)

    def _how_to_give(self, field: str, name: str) -> str:
        setting = f"{field}_key"
        if setting not in TEXT_KEYS:
            return "Put it in the sample's input."
        if key := getattr(self.fields, setting):
            return f"Its field '{key}' is empty. If nothing was found, write a text there that says so."
        return f'Name that field with {setting}="{name}".'

    def grades(self, grader: Grader, item: Item, ratings: Sequence[Rating]) -> list[Grade]:
        """Returns an item's grade on each criterion, from all that `Grader.rate` gave for it."""
        grades = []
        for grade in grade_item(grader, item, ratings):
            threshold = self.thresholds.get(grade.criterion)
            if threshold and grade.score is not None:
                grade = replace(grade, passed=threshold.is_met_by(grade.score))
            grades.append(grade)
        return grades


def lower_is_better(criterion: Criterion, judge: ResolvedJudge) -> bool:
    """Returns whether a high score is bad, as it is for `hallucination`."""
    built_in = judge.built_in_of(criterion)
    return built_in is not None and built_in.lower_is_better


def _check_needed_keys(criterion: Criterion, judge: ResolvedJudge, fields: SampleFields, place: str) -> None:
    built_in = judge.built_in_of(criterion)
    if not built_in or fields.rubric_key:
        return
    for setting, field in TEXT_KEYS.items():
        if field.name in built_in.needs and not getattr(fields, setting):
            raise PolyjudgeError(
                f"{place}: {criterion.name} is about the {field.name}. Name the field of the samples that holds it, "
                f'as in {setting}="{field.name}".'
            )


def _thresholds(given: object, criteria: Sequence[Criterion], judge: ResolvedJudge, place: str) -> dict[str, Threshold]:
    """Returns each criterion's threshold, from one number for all or from a number for some by name."""
    if given is None:
        return {}
    by_name = {criterion.name: criterion for criterion in criteria}
    values = given if isinstance(given, Mapping) else dict.fromkeys(by_name, given)
    thresholds = {}
    for key, value in values.items():
        name = next((criterion.name for criterion in criteria if key in (criterion.name, criterion.description)), None)
        if name is None:
            raise PolyjudgeError(f"{place}: threshold: '{key}' is not one of the criteria. {suggest(key, by_name)}")
        if not isinstance(value, Real):
            raise PolyjudgeError(f"{place}: threshold: expected a number, such as 4, not {value!r:.60}.")
        criterion = by_name[name]
        threshold = Threshold(float(value), lower_is_better(criterion, judge))
        low, high = (0, 1) if criterion.pairwise else (criterion.low, criterion.high)
        if threshold.is_met_by(low) == threshold.is_met_by(high):
            outcome = "pass" if threshold.is_met_by(low) else "fail"
            example = f"{{'{name}': {(low + high) / 2:g}}}" if len(criteria) > 1 else f"{(low + high) / 2:g}"
            raise PolyjudgeError(
                f"{place}: {name} runs from {low} to {high}, so with the threshold {value} every score would "
                f"{outcome}. Give one on that scale, as in threshold={example}."
            )
        thresholds[name] = threshold
    return thresholds
