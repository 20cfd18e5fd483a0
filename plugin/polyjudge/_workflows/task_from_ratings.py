"""Turns a file of ratings into a task."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from polyjudge._catalog.tasks import tasks
from polyjudge._data.journal import json_lines
from polyjudge._data.tasks.writer import task_file, task_rows
from polyjudge._records.base import UNKNOWN_LANGUAGE, checked_language
from polyjudge._records.criterion import UNNAMED_CRITERION
from polyjudge._records.errors import PolyjudgeError, abbreviated
from polyjudge._records.languages import standard_code
from polyjudge._records.rating import Origin
from polyjudge._records.study import Study
from polyjudge._records.task_spec import About

from .scaffold import checked_name, schema_comment, write_new_files

_MOST_ITEMS_OF_A_THIN_TASK = 50


def task_from_ratings(
    study: Study, language: str, name: str, folder: Path, *, criterion: str | None, license: str, citation: str
) -> list[Path]:
    """Writes a task file, and the labelled items that it reads.

    Args:
        study: The ratings. Those in other languages, and the verdicts of judges, are left out.
        language: The task's language, and that of the items that state none.
        name: The name of both files, and the end of the task's name.
        folder: Where to write them.
        criterion: The name of the criterion, if the ratings name none.
        license: The terms of the data.
        citation: Who made the data and the ratings.

    Returns:
        The paths of the task file and of the items.
    """
    task = f"judge_meta_{checked_language(language)}_{checked_name(name)}"
    if task in tasks():
        raise PolyjudgeError(f"There is already a task {task}. Choose another name than '{name}'.")
    study = _labelled_in(study, language)
    if criterion:
        study = _with_named_criterion(study, criterion)
    size = len(study.labels.groupby(["example", "system", "opponent"]))
    about = About(
        license=license,
        citation=citation,
        labels=_only_origin(study.labels["source"].unique()),
        size=size,
        thin=size <= _MOST_ITEMS_OF_A_THIN_TASK or any(source.thin for source in study.provenance),
        derived=" ".join(dict.fromkeys(source.derived for source in study.provenance)).strip(),
        may_train=all(source.may_train for source in study.provenance),
    )
    sets = [f"judge_meta_{language.partition('-')[0]}", "judge_meta_all"]
    text = task_file(study, task, {"path": f"{name}.jsonl"}, about, parallel=False, sets=sets).decode()
    return write_new_files(
        {
            folder / f"{name}.yaml": schema_comment("task") + text,
            folder / f"{name}.jsonl": json_lines(task_rows(study, folder)).decode(),
        }
    )


def _labelled_in(study: Study, language: str) -> Study:
    """Returns the items of one language that have labels, with only those labels."""
    languages = sorted({example.language for example in study.examples})
    if languages == [UNKNOWN_LANGUAGE]:
        study = study.in_language(language)
    elif UNKNOWN_LANGUAGE in languages:
        raise PolyjudgeError("Some items state a language, and others do not. Fill in that column.")
    elif language not in languages:
        same = [code for code in languages if standard_code(code) == standard_code(language)]
        raise PolyjudgeError(f"No item is in '{language}'. Use one of: {abbreviated(same or languages)}.")
    labels = study.labels[study.labels["language"] == language]
    if labels.empty:
        raise PolyjudgeError("The file has no ratings by people. Name their columns with --human.")
    rated = study.only({(item, language) for item in labels["example"]}).on_criteria(labels["criterion"].unique())
    if not all(example.responses for example in rated.examples):
        raise PolyjudgeError("A task needs the rated texts. Name their column, as in --column response=answer.")
    return replace(rated, ratings=labels)


def _with_named_criterion(study: Study, name: str) -> Study:
    if list(study.criteria) != [UNNAMED_CRITERION]:
        raise PolyjudgeError(f"The file names its criteria: {abbreviated(study.criteria)}. Remove --criterion.")
    criteria = {name: study.criteria[UNNAMED_CRITERION].model_copy(update={"name": name})}
    return replace(study, criteria=criteria, ratings=study.ratings.assign(criterion=name))


def _only_origin(origins: Sequence[Origin]) -> Origin:
    if len(origins) > 1:
        raise PolyjudgeError(f"A task's labels have one origin, and these are {abbreviated(origins)}. Split the file.")
    return origins[0]
