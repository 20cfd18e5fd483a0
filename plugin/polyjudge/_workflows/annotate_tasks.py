"""Writes the task files that read a study's collected ratings, one for each language and criterion."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from polyjudge._data.journal import replace_file
from polyjudge._data.tasks.writer import task_file
from polyjudge._judging.plan import Question
from polyjudge._records.base import UNKNOWN_LANGUAGE
from polyjudge._records.errors import abbreviated
from polyjudge._records.hashing import digest
from polyjudge._records.study import Study
from polyjudge._records.task_spec import About

log = logging.getLogger("polyjudge")

_SOURCE = {"loader": "study", "path": "."}


class CollectedTask(NamedTuple):
    """One task file in the folder of a study."""

    path: Path
    language: str
    criterion: str


def write_task_files(study: Study, questions: Sequence[Question], folder: Path) -> list[CollectedTask]:
    """Returns the task of each language and criterion in the questions, and writes those that the folder lacks.

    A file that exists is left as it is, since people fill in its `about`.
    """
    existing = _existing_task_files(folder)
    tasks = []
    for language, criterion in sorted({(question.example.language, question.criterion.name) for question in questions}):
        path = existing.get((language, criterion)) or _free_path(folder, language, criterion)
        keys = {example.key for example in study.examples if example.language == language}
        task_study = study.only(keys).on_criteria([criterion])
        content = task_file(task_study, f"judge_meta_{path.stem}_collected", _SOURCE, _about(study), parallel=False)
        if path.exists():
            _warn_of_missing_columns(path, content)
        else:
            replace_file(path, content)
        tasks.append(CollectedTask(path, language, criterion))
    return tasks


def _task_keys(content: bytes) -> dict[str, Any]:
    """Returns the keys of a task file, with every value as text. A file that is no mapping has none."""
    try:
        keys = yaml.load(content, yaml.BaseLoader)  # This loader builds no objects, and ignores tags.
    except yaml.YAMLError:
        return {}
    return keys if isinstance(keys, dict) else {}


def _existing_task_files(folder: Path) -> dict[tuple[str, str], Path]:
    """Returns the files that read this study, by what they hold: a file's name can fit several criteria."""
    paths: dict[tuple[str, str], Path] = {}
    for path in sorted(folder.glob("*.yaml")):
        keys = _task_keys(path.read_bytes())
        if keys.get("source") == _SOURCE:
            for criterion in keys.get("criteria", ()):
                paths.setdefault((str(keys.get("language")), str(criterion)), path)
    return paths


def _free_path(folder: Path, language: str, criterion: str) -> Path:
    """Returns a new file's path. Its name has only the characters that a task's name may have."""
    name = f"{language}_{criterion}".removeprefix(f"{UNKNOWN_LANGUAGE}_")
    name = re.sub(r"[^A-Za-z0-9_-]", "_", name)[:100]
    # Some file systems do not tell capital letters from small ones.
    taken_names = {path.stem.casefold() for path in folder.glob("*.yaml")}
    if not criterion.isascii() or name.casefold() in taken_names:
        name = f"{name.strip('_')}_{digest(language, criterion)}".lstrip("_")
    return folder / f"{name}.yaml"


def _warn_of_missing_columns(path: Path, new_content: bytes) -> None:
    columns = _task_keys(path.read_bytes()).get("columns", ())
    missing = [column for column in _task_keys(new_content)["columns"] if column not in columns]
    if missing:
        message = "%s leaves out %s, which the items have. Add it under `columns`, or delete the file to get a new one."
        log.warning(message, path, abbreviated(missing))


def _about(study: Study) -> About:
    """Returns the `about` section of a task file, which credits the sources of the texts."""
    licenses = [source.license for source in study.provenance]
    citations = [f"texts from {source.citation}" for source in study.provenance]
    return About(
        license=abbreviated(licenses) if licenses else "unknown",
        citation="; ".join(["Name the raters here", *citations]),
        labels="human",
        may_train=all(source.may_train for source in study.provenance),
    )
