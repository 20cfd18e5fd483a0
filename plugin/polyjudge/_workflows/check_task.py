"""Checks a task file and its data."""

import re
from collections import defaultdict
from collections.abc import Iterator

from polyjudge._catalog.judges import built_in_criteria, resolve_judge
from polyjudge._catalog.tasks import tasks
from polyjudge._data.sheets.scale import describe_scale
from polyjudge._data.sheets.tables import fold_name
from polyjudge._judging.plan import labelled_items, questions_for
from polyjudge._judging.render import render
from polyjudge._records.errors import abbreviated, suggest
from polyjudge._records.judge import Judge
from polyjudge._records.languages import standard_code
from polyjudge._records.study import Study
from polyjudge._records.task_spec import TaskSpec
from polyjudge._sources.load_task import load_task

from .check_data import data_warnings, label_counts
from .check_result import CheckResult

# The tag of the set that holds all default tasks of one language, such as `judge_meta_eu`.
_LANGUAGE_SET = re.compile(r"judge_meta_[a-z]{2,3}")
_LANGUAGE_COLUMNS = ("language", "lang", "target_language", "target_lang", "tgt_lang")


def check_task(spec: TaskSpec) -> CheckResult:
    """Loads a task's data, and returns its counts, its first prompt and its warnings."""
    _check_rubrics_exist(spec)
    namesake = tasks().get(spec.task)
    if namesake and namesake.path != spec.path:
        raise spec.error("task", f"{namesake.path} already has this name. Choose another.")

    study = load_task(spec)
    items = labelled_items(study)
    contents = f"{len(items):,} items in '{spec.language}' and {spec.about.labels} labels"
    summary = [
        f"the task {spec.task}, with {contents}",
        f"licence: {spec.about.terms}",
        *label_counts(study),
    ]
    first_question = next(questions_for(items))
    prompt = render(first_question, resolve_judge(Judge())).prompt
    warnings = [
        *_name_and_size_warnings(spec, len(items)),
        *_rubric_warnings(spec),
        *_language_warnings(spec, study),
        *data_warnings(study),
    ]
    return CheckResult(summary=summary, prompt=prompt, warnings=warnings)


def _check_rubrics_exist(spec: TaskSpec) -> None:
    """Raises an error if a criterion borrows a built-in rubric that does not exist."""
    for name, criterion in spec.criteria.items():
        if criterion.rubric and criterion.rubric not in built_in_criteria():
            suggestion = suggest(criterion.rubric, built_in_criteria())
            raise spec.error(f"criteria.{name}.rubric", f"no such built-in rubric. {suggestion}")


def _name_and_size_warnings(spec: TaskSpec, item_count: int) -> Iterator[str]:
    if spec.path.suffix != ".yaml":
        yield f"lm-eval skips {spec.path.suffix} files in silence. For it, rename this one {spec.path.stem}.yaml."
    base_language = spec.language.split("-")[0]
    for tag in spec.tag:
        if _LANGUAGE_SET.fullmatch(tag) and tag not in (f"judge_meta_{base_language}", "judge_meta_all"):
            message = f"{tag} is another language's set. Did you mean judge_meta_{spec.language}?"
            yield _warning(spec, "tag", message)
    for key in ("license", "citation"):
        if getattr(spec.about, key) == "unknown":
            yield _warning(spec, f"about.{key}", "fill this in before you share the task.")
    if spec.about.size not in (None, item_count):
        message = f"the data has {item_count} items with labels, not {spec.about.size}."
        yield _warning(spec, "about.size", message)


def _language_warnings(spec: TaskSpec, study: Study) -> Iterator[str]:
    """Yields a warning if a column that the task does not read names another language than the task's."""
    codes_by_column = defaultdict(set)
    for example in study.examples:
        for column, cell in example.source_fields.items():
            if fold_name(column) in _LANGUAGE_COLUMNS and cell is not None:
                codes_by_column[column].add(standard_code(str(cell)).partition("-")[0])
    for column, codes in codes_by_column.items():
        if others := sorted(codes - {standard_code(spec.language).partition("-")[0]}):
            message = f"the column '{column}' also names {abbreviated(others)}. To keep one language, add `where`."
            yield _warning(spec, "language", message)


def _rubric_warnings(spec: TaskSpec) -> Iterator[str]:
    """Yields a warning for each criterion that has no rubric, or one written for another scale."""
    for name, criterion in spec.criteria.items():
        if criterion.description or spec.columns.rubric:
            continue
        built_in = built_in_criteria().get(criterion.rubric or name)
        if not built_in:
            message = "the judge will know only its name. Add the raters' question as description."
            yield _warning(spec, f"criteria.{name}", message)
        elif describe_scale(built_in.scale) != describe_scale(criterion.named(name)):
            message = f"its built-in rubric is for {describe_scale(built_in.scale)}. Add description and levels."
            yield _warning(spec, f"criteria.{name}", message)


def _warning(spec: TaskSpec, field: str, message: str) -> str:
    """Returns the message with the file, line and field before it, as an error would have them."""
    return str(spec.error(field, message))
