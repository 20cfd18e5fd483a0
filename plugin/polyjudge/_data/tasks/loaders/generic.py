"""The loaders that need no code: for a file, aligned lines, a Hugging Face data set or a saved study."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from polyjudge._data.paths import beside
from polyjudge._data.sheets import cells
from polyjudge._data.sheets.in_memory import class_names, dataset_rows
from polyjudge._data.sheets.tables import PLACE, Row, fold_name, parse_rows, read_file
from polyjudge._data.studies.folder import is_study, read_study
from polyjudge._data.tasks.download import before_download
from polyjudge._data.tasks.feedback_collection import converted_rows
from polyjudge._data.tasks.rows import column_names
from polyjudge._data.tasks.steps import columns_in_steps
from polyjudge._data.tasks.writer import task_rows
from polyjudge._data.text import decode
from polyjudge._records.criterion import Scale
from polyjudge._records.task_spec import TaskSpec

from .files import located_file, read_member

log = logging.getLogger("polyjudge")


def file(
    task: TaskSpec,
    path: str | None = None,
    url: str | None = None,
    sha256: str | None = None,
    member: str | None = None,
    sheet: str | None = None,
    aligned: Sequence[str] = (),
    header: Sequence[str] = (),
    format: str = "",
) -> Iterator[Row]:
    """Returns the rows of a CSV, TSV, XLSX, JSON or JSONL file.

    Args:
        task: The task.
        path: A local file, relative to the task's file.
        url: The address of a file to download instead.
        sha256: The checksum of the file at `url`.
        member: The file to read inside a zip or tar archive.
        sheet: The sheet to read in a workbook.
        aligned: Other members that each add a column: a header line, then a line for each row.
        header: The names of the columns, for a table that has no header.
        format: The usual suffix for the file's format, such as tsv, if its name has another.
    """
    if isinstance(header, str | bool):
        raise task.error("source.header", "list the names of the columns, as in [source, translation, score].")
    if aligned and member is None:
        message = "this names files in an archive, so it needs member too."
        raise task.error("source.aligned", message)
    local_path = located_file(task, path, url, sha256)
    expected_columns = _expected_columns(task)
    parse = partial(parse_rows, sheet=sheet, header=[str(column) for column in header], format=str(format))
    if member is None:
        return parse(read_file(local_path), str(local_path), expected_columns)
    rows = list(parse(read_member(task, local_path, str(member)), f"{local_path}/{member}", expected_columns))
    aligned_members = [aligned] if isinstance(aligned, str) else aligned
    for aligned_member in aligned_members:
        _add_aligned_column(rows, task, local_path, aligned_member)
    return iter(rows)


def lines(
    task: TaskSpec,
    files: Mapping[str, str | Mapping[str, str]],
    path: str | None = None,
    url: str | None = None,
    sha256: str | None = None,
) -> Iterator[Row]:
    """Yields a row for each line of some text files that are aligned by line, and have no header.

    Args:
        task: The task.
        files: The file of each column: a path, or `url` and `sha256`. With an archive, a file inside it.
        path: A local archive, relative to the task's file.
        url: The address of an archive to download instead.
        sha256: The checksum of the archive at `url`.
    """
    if not isinstance(files, dict) or not files:
        raise task.error("source.files", "name the file of each column, as in {source: src.txt, score: scores.txt}.")
    archive = located_file(task, path, url, sha256) if path or url else None
    lines_by_column = {column: _lines_of(task, file, archive) for column, file in files.items()}
    shortest = min(map(len, lines_by_column.values()))
    if any(line.strip() for lines in lines_by_column.values() for line in lines[shortest:]):
        counts = ", ".join(f"{column} has {len(lines):,}" for column, lines in lines_by_column.items())
        raise task.error("source.files", f"the files must have equally many lines, but {counts}.")
    for number, row in enumerate(zip(*lines_by_column.values(), strict=False), 1):
        yield dict(zip(files, row, strict=True)) | {PLACE: f"{task.task}, line {number}"}


def _lines_of(task: TaskSpec, file: str | Mapping[str, str], archive: Path | None) -> list[str]:
    if isinstance(file, Mapping):
        content = read_file(located_file(task, file.get("path"), file.get("url"), file.get("sha256")))
    elif archive:
        content = read_member(task, archive, str(file))
    else:
        content = read_file(located_file(task, file, None, None))
    # Not `splitlines`, which also splits at characters that a sentence may hold.
    return decode(content, str(file)).removesuffix("\n").split("\n")


def _expected_columns(task: TaskSpec) -> list[str]:
    """Returns the names that the header may have. For the column `a.b`, that may be just `a`."""
    columns = [*column_names(task), *task.where, *columns_in_steps(task.prepare)]
    return columns + [column.partition(".")[0] for column in columns]


def _add_aligned_column(rows: list[Row], task: TaskSpec, archive_path: Path, member: str) -> None:
    """Adds to each row its line of a member whose first line is the column's name."""
    text = decode(read_member(task, archive_path, member), member)
    column, *lines = text.removesuffix("\n").split("\n")
    if len(lines) != len(rows):
        raise task.error("source.aligned", f"{member} has {len(lines)} lines for {len(rows)} rows.")
    for row, line in zip(rows, lines, strict=True):
        row[column] = line


def hub(
    task: TaskSpec,
    path: str,
    split: str,
    name: str | None = None,
    revision: str | None = None,
) -> Iterator[Row]:
    """Returns the rows of a Hugging Face data set. `datasets` runs no code from a data set.

    Args:
        task: The task.
        path: The data set's name on the Hub, or a folder relative to the task's file.
        split: The split to read.
        name: The data set's configuration.
        revision: A commit, a tag or a branch.
    """
    import datasets

    local_folder = beside(task.path, str(path))
    if local_folder.is_dir():
        location = str(local_folder)
    else:
        location = path
        before_download.get()()
    try:
        rows = datasets.load_dataset(location, name, split=split, revision=revision)
    except Exception as error:  # it raises a dozen unrelated types
        problem = f"could not load '{path}': {str(error).rstrip('.')}"
        fix = "Check path, name and split, the network, and HF_TOKEN if it is gated."
        raise task.error("source", f"{problem}. {fix}") from None
    return dataset_rows(rows, _columns_read_by_index(task, rows.features))


def _columns_read_by_index(task: TaskSpec, features: Mapping[str, Any]) -> set[str]:
    """Returns the columns of class labels whose indices a task uses, in place of their names."""
    # Saved verdicts are filed under these three, so their values must stay the same.
    columns = {task.columns.id, task.columns.system, task.columns.system_b}
    for name, criterion in task.criteria.items():
        keys = set(map(fold_name, criterion.map))
        for column in (*criterion.column, *criterion.judges):
            names = class_names(features.get(column))
            indices = {str(index) for index in range(-1, len(names))}
            if keys and keys <= indices and not keys <= set(map(fold_name, names)):
                columns.add(column)
            elif names and not keys and not any(_is_rating(label, criterion.named(name)) for label in names):
                columns.add(column)
                scores = ", ".join(f"{label}: {index}" for index, label in enumerate(names))
                problem = f"the classes of '{column}' are not ratings, so their indices are read: {{{scores}}}"
                log.warning("%s: %s. If that is wrong, give each its score under `map`.", task.task, problem)
    return {column for column in columns if column}


def _is_rating(label: str, scale: Scale) -> bool:
    """Returns whether a class's name is a number, or a word that stands for a rating on a scale."""
    try:
        return cells.number(label) is not None or cells.score(label, scale, {}) is not None
    except ValueError:
        return False


def feedback_collection(task: TaskSpec, **source: Any) -> Iterator[Row]:
    """Returns the rows of data in Feedback Collection's columns, in those of a long ratings file.

    Args:
        task: The task.
        source: The keys of the loader `file` or, if `split` is among them, of the loader `hub`.
    """
    rows = hub(task, **source) if "split" in source else file(task, **source)
    return converted_rows(rows)


def study(task: TaskSpec, path: str) -> Iterator[Row]:
    """Returns the labels in a saved study that have the task's language, criteria and origin.

    Args:
        task: The task.
        path: The study's folder, relative to the task's file.
    """
    folder = beside(task.path, str(path))
    if not is_study(folder):
        message = f"{folder} is no saved study. Name a folder with a study.json."
        raise task.error("source.path", message)
    saved = read_study(folder).on_criteria(task.criteria)
    keys = {example.key for example in saved.examples if example.language == task.language}
    saved = saved.only(keys)
    labels = saved.labels[saved.labels["source"] == task.about.labels]
    if labels.empty:
        problem = f"{folder} has no {task.about.labels} ratings yet"
        raise task.error("source", f"{problem}. Add some with `polyjudge annotate`.")
    # The task names every column that some item has, and the items rated so far may lack one.
    empty_row = dict.fromkeys(column_names(task))
    return (empty_row | row for row in task_rows(replace(saved, ratings=labels)))
