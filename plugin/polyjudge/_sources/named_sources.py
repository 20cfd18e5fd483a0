"""Tells what a source's name or path refers to, and reads the kinds that are complete studies.

Those are saved studies, tasks and harness logs. A ratings file is read later, by `load`, because
its rows may refer to the examples and criteria of the other sources.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from polyjudge._catalog.tasks import find_tasks, is_yaml, task_sets, tasks
from polyjudge._data.sheets.options import SheetOptions
from polyjudge._data.sheets.sheet import split_sheet
from polyjudge._data.studies.folder import is_study, read_study, saved_judges
from polyjudge._data.studies.merge import with_renamed_system
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.study import Study

from .judge_warnings import with_current_judge_warnings
from .lm_eval_samples import is_samples_file, read_samples
from .load_task import load_task
from .log_folders import read_log_folder
from .samples import TEXT_KEYS
from .saved_replies import with_replies_read_again
from .tuned_verdicts import with_training_items_marked


class SourceContent(NamedTuple):
    """What one source holds."""

    studies: list[Study]
    scorers: frozenset[str] = frozenset()
    """The folded names of the requested scorers that it has, if it is an Inspect log."""
    columns: frozenset[str] = frozenset()
    """The fields in the user's `columns` that it supplied, if it is a log."""


def read_unless_sheet(source: str, options: SheetOptions) -> SourceContent | None:
    """Reads a saved study, a task or a harness log.

    Args:
        source: A task's name or a path. `NAME=LOG` gives the model in a harness log another name,
            which tells two runs of one model apart.
        options: For a log: its `judges` name scorers whose scores to read as verdicts, and its `columns` name fields.

    Returns:
        Its content, or None if it is a ratings file.
    """
    system, _, log_path = source.partition("=")
    renames_system = bool(system) and not Path(source).exists() and Path(log_path).is_file()
    if renames_system:
        return _read_log_as_system(log_path, system, options)
    return _read(source, options)


def _read_log_as_system(log_path: str, system: str, options: SheetOptions) -> SourceContent:
    """Reads a harness log, and names its model `system`."""
    path = Path(log_path)
    if path.suffix != ".eval" and not _starts_like_inspect_log(path) and not is_samples_file(path):
        raise PolyjudgeError(f"{path} is no harness log. In a ratings file, name the system in a column 'system'.")
    content = _read(log_path, options) or SourceContent([])
    renamed = [with_renamed_system(study, system, log_path) for study in content.studies]
    return content._replace(studies=renamed)


def _read(source: str, options: SheetOptions) -> SourceContent | None:
    """Reads a source with the reader for its kind. Returns None for a ratings file."""
    path, _ = split_sheet(source)
    if is_study(path):
        return SourceContent([_up_to_date(read_study(path), source, saved_judges(path))])
    if _is_task(source, path):
        return SourceContent([load_task(spec) for spec in find_tasks(source)])
    if path.is_dir():
        return _read_folder(path, options)
    if not path.is_file():
        raise PolyjudgeError(f"{path} does not exist. Check the path.")
    if path.suffix == ".eval" or (path.suffix.lower() == ".json" and _starts_like_inspect_log(path)):
        from .inspect_logs import read_log  # Inspect is slow to import, and only this needs it.

        studies, scorers_in_log = read_log(path, options.judges, options.columns)
        studies = [_up_to_date(study, source, {}) for study in studies]
        return SourceContent(studies, frozenset(scorers_in_log), _texts_supplied(studies, options))
    if is_samples_file(path):
        studies, choices = read_samples(path, options.columns)
        studies = [_up_to_date(study, source, {}) for study in studies]
        responses = {"response"} if options.columns.get("response") in choices else set()
        return SourceContent(studies, columns=_texts_supplied(studies, options) | responses)
    return None


def _read_folder(folder: Path, options: SheetOptions) -> SourceContent:
    """Reads a harness's output folder."""
    scorers_in_logs: set[str] = set()
    columns: set[str] = set()

    def read(path: Path) -> list[Study]:
        content = _read(str(path), options) or SourceContent([])
        scorers_in_logs.update(content.scorers)
        columns.update(content.columns)
        return content.studies

    return SourceContent(read_log_folder(folder, read), frozenset(scorers_in_logs), frozenset(columns))


def _texts_supplied(studies: list[Study], options: SheetOptions) -> frozenset[str]:
    """Returns the text fields for which the user named a field that a log's samples have."""
    keys = {key for study in studies for example in study.examples for key in example.source_fields}
    return frozenset(field.name for field in TEXT_KEYS.values() if options.columns.get(field.name) in keys)


def _up_to_date(study: Study, source: str, judges: Mapping[str, Mapping[str, Any]]) -> Study:
    """Returns a stored study with today's reading of its replies, and today's warnings about its judges."""
    return with_training_items_marked(with_current_judge_warnings(with_replies_read_again(study, source, judges)))


def _is_task(source: str, path: Path) -> bool:
    """Returns whether a source is to be looked up among the tasks."""
    if is_yaml(source) or source in tasks() or source in task_sets():
        return True
    # A bare word that names no file is probably a misspelled task. The look-up suggests a name.
    return not path.exists() and not path.suffix


def _starts_like_inspect_log(path: Path) -> bool:
    """Returns whether a file starts as a JSON object with the key `eval`."""
    with path.open("rb") as file:
        start = file.read(300)
    return start.lstrip().startswith(b"{") and b'"eval"' in start
