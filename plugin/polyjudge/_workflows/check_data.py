"""Describes the ratings of a task or a ratings file, and warns of likely mistakes in them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import pandas as pd

from polyjudge._data.sheets.scale import describe_scale
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import abbreviated
from polyjudge._records.example import TEXT_FIELDS
from polyjudge._records.study import Study

from .check_result import CheckResult

_MAX_COUNTED_VALUES = 11  # With more distinct values, only their range and mean are shown.
_VALUE_NAMES: dict[str, dict[float, str]] = {
    "binary": {1: "yes", 0: "no"},
    "preference": {1: "A", 0: "tie", -1: "B"},
}


def check_ratings(study: Study) -> CheckResult:
    """Returns the counts and warnings for the study of a ratings file."""
    summary = [repr(study), *label_counts(study)]
    return CheckResult(summary=summary, prompt="", warnings=list(data_warnings(study)))


def label_counts(study: Study) -> Iterator[str]:
    """Yields a line for each criterion, with its scale and how its labels are distributed."""
    for name, labels in study.labels.groupby("criterion", sort=False):
        criterion = study.criteria[name]
        totals = f"{len(labels):,} ratings by {labels['rater'].nunique()} rater(s)"
        distribution = _describe_values(labels["value"], criterion)
        scale = describe_scale(criterion) if criterion.fixed_scale else "no fixed scale"
        yield f"{name} ({scale}): {totals}; {distribution}"


def _describe_values(values: pd.Series, criterion: Criterion) -> str:
    if values.nunique() > _MAX_COUNTED_VALUES:
        return f"from {values.min():g} to {values.max():g}, mean {values.mean():.1f}"
    words = {float(step): word for step, word in zip(criterion.steps, criterion.labels, strict=False)}
    value_names = words or _VALUE_NAMES.get(criterion.kind, {})
    counts = []
    for value, count in sorted(Counter(values).items()):
        value_name = value_names.get(value, f"{value:g}")
        counts.append(f"{value_name}: {count:,}")
    return ", ".join(counts)


def data_warnings(study: Study) -> Iterator[str]:
    """Yields warnings of constant labels, duplicate texts, empty responses and unrated items."""
    for name, labels in study.labels.groupby("criterion", sort=False):
        if labels["value"].nunique() == 1:
            value = labels["value"].iloc[0]
            yield f"{name}: the labels are constant (all {value:g}), so agreement is undefined."

    duplicates = [" = ".join(ids) for ids in _ids_with_equal_texts(study)]
    if duplicates:
        yield f"duplicate texts under different ids: {abbreviated(duplicates)}. Give them one id, or one group."

    empty_ids = [example.id for example in study.examples if not all(example.responses.values())]
    if empty_ids:
        yield f"empty responses in {abbreviated(empty_ids)}."

    without_input = [example.id for example in study.examples if not example.input and not example.conversation]
    if 0 < len(without_input) < len(study.examples):
        yield f"no input in {abbreviated(without_input)}, though other items have one."

    rated_ids = set(study.labels["example"])
    unrated_ids = [example.id for example in study.examples if example.id not in rated_ids]
    if rated_ids and unrated_ids:
        yield f"no rating for {abbreviated(unrated_ids)}."


def _ids_with_equal_texts(study: Study) -> list[list[str]]:
    """Returns the groups of examples that are equal apart from their ids and reference texts."""
    ids_by_content = defaultdict(list)
    for example in study.examples:
        if not example.responses:
            continue
        texts = tuple(example.text(field.name) for field in TEXT_FIELDS if not field.reveals_answer)
        responses = tuple(example.responses.values())
        content = (example.language, texts, responses, example.images, repr(example.rubric))
        ids_by_content[content].append(example.id)
    return [ids for ids in ids_by_content.values() if len(ids) > 1]
