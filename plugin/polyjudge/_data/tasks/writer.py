"""Writes a study of one language as a task: `task.yaml`, and its rows in `items.jsonl`.

People correct these files by hand, and a rerun must not undo that. So the checksum of each file
that polyjudge writes is listed beside it, and a file that is not in the list is never replaced.
"""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from polyjudge._data import images
from polyjudge._data.journal import json_lines, replace_file
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.example import TEXT_FIELDS, Example
from polyjudge._records.rating import Rating
from polyjudge._records.study import Study, iter_ratings
from polyjudge._records.task_spec import TASK_CLASS, About

_TASK = "task.yaml"
_ITEMS = "items.jsonl"
_CHECKSUMS = ".written"

_TEXT_NAMES = tuple(field.name for field in TEXT_FIELDS)
_EXAMPLE_COLUMNS = {*_TEXT_NAMES, "group", "rubric", "images"}
_FIRST_COLUMNS = ("id", "input", "response", "response_b", "system", "system_b")
_LAST_COLUMNS = ("rater", "group", "images", "rubric", "feedback")
_COLUMN_ORDER = tuple(dict.fromkeys([*_FIRST_COLUMNS, *_TEXT_NAMES, *_LAST_COLUMNS]))


def checked_task_name(name: str) -> str:
    """Returns the name if a task may have it, and raises an error if not."""
    if not re.fullmatch(r"[A-Za-z0-9_-]+", name):
        message = f"'{name}' cannot be a task's name. Give --name, with letters, digits and _."
        raise PolyjudgeError(message)
    return name


def write_editable(path: Path, content: bytes) -> None:
    """Writes a file and records its checksum, so that `check_unedited` can notice an edit."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(_CHECKSUMS).open("a", encoding="ascii") as checksums:
        checksums.write(f"{hashlib.sha256(content).hexdigest()}\n")
    replace_file(path, content)


def check_unedited(folder: Path, names: Sequence[str] = (_TASK, _ITEMS)) -> None:
    """Raises an error if one of the named files exists, and is not as `write_editable` left it."""
    edited_files = [folder / name for name in names if _is_edited(folder / name)]
    if edited_files:
        problem = f"{edited_files[0]} has been edited, and was left as it is"
        raise PolyjudgeError(f"{problem}. Move it away, or use a new folder.")


def _is_edited(path: Path) -> bool:
    if not path.is_file():
        return False
    checksums_file = path.with_name(_CHECKSUMS)
    checksums = checksums_file.read_text("ascii").split() if checksums_file.is_file() else []
    return hashlib.sha256(path.read_bytes()).hexdigest() not in checksums


def write_task(
    study: Study,
    folder: Path,
    name: str,
    about: About,
    *,
    parallel: bool | str,
) -> None:
    """Writes the labelled items of a study as a task.

    Args:
        study: A study of one language.
        folder: Where the task's files go.
        name: The task's name.
        about: Its credit and terms. The size is filled in.
        parallel: The task's `parallel` key.
    """
    check_unedited(folder)
    labelled_count = len(study.labels.groupby(["example", "system", "opponent"]))
    about = about.model_copy(update={"size": labelled_count})
    task = task_file(study, name, {"loader": "file", "path": _ITEMS}, about, parallel=parallel)
    write_editable(folder / _ITEMS, json_lines(task_rows(study, folder)))
    write_editable(folder / _TASK, task)


def task_file(
    study: Study,
    name: str,
    source: Mapping[str, str],
    about: About,
    *,
    parallel: bool | str,
    sets: Sequence[str] = (),
) -> bytes:
    """Returns the YAML of a task that reads the `task_rows` of a study.

    Args:
        study: A study of one language.
        name: The task's name.
        source: The task's `source` key, which says where those rows are.
        about: Its credit and terms.
        parallel: The task's `parallel` key.
        sets: The sets that it joins.
    """
    criteria = study.criteria.values()
    keys = {
        "version": 1,
        "language": study.examples[0].language,
        "parallel": parallel,
        "source": dict(source),
        "columns": {column: column for column in _used_columns(study)},
        "criteria": {criterion.name: _criterion_keys(criterion) for criterion in criteria},
        "about": about.model_dump(exclude_defaults=True),
    }
    body = yaml.safe_dump(keys, allow_unicode=True, sort_keys=False, width=120)
    # The class is written by hand, because YAML would put its `!function` tag in quotes.
    tag = f"tag: [{', '.join(sets)}]\n" if sets else ""
    return f"task: {name}\n{tag}class: {TASK_CLASS}\n{body}".encode()


def _used_columns(study: Study) -> list[str]:
    """Returns the columns, apart from those of labels, that a study's rows need."""
    used = {"id", "rater", "response", "system"}
    if any(criterion.pairwise for criterion in study.criteria.values()):
        used |= {"response_b", "system_b"}
    for example in study.examples:
        used.update(_example_cells(example), example.system_texts)
    if study.labels["reply"].any():
        used.add("feedback")
    return [column for column in _COLUMN_ORDER if column in used]


def _criterion_keys(criterion: Criterion) -> dict[str, Any]:
    """Returns a criterion as a task file has it. A task must state even a default scale."""
    scale = criterion.model_dump(include={"kind", "low", "high"})
    other_keys = criterion.model_dump(exclude={"name"}, exclude_defaults=True)
    return {"column": _label_column(criterion.name)} | scale | other_keys


class _RowKey(NamedTuple):
    """What the labels in one row have in common."""

    item: str
    system: str
    opponent: str
    rater: str
    feedback: str | None


def task_rows(study: Study, folder: Path | None = None) -> Iterator[dict[str, Any]]:
    """Yields a row for each labelled response, or pair, and rater.

    Each text stands only in the first row that needs it, so there is one place to correct it.

    Args:
        study: A study of one language.
        folder: Where to copy the images to. Default: they stay where they are.
    """
    example_by_id = {example.id: example for example in study.examples}
    written_items: set[str] = set()
    written_responses: set[tuple[str, str]] = set()

    def unwritten_response(item: str, system: str) -> str | None:
        if (item, system) in written_responses:
            return None
        return example_by_id[item].responses[system]

    for key, labels in _labels_by_row(study).items():
        row: dict[str, Any] = {"id": key.item}
        if key.item not in written_items:
            row |= _example_cells(example_by_id[key.item])
        if (key.item, key.system) not in written_responses:
            row |= _system_cells(example_by_id[key.item], key)
        if folder and "images" in row:
            row["images"] = images.copy_into(row["images"], folder)
        row["system"] = key.system
        row["response"] = unwritten_response(key.item, key.system)
        if key.opponent:
            row["system_b"] = key.opponent
            row["response_b"] = unwritten_response(key.item, key.opponent)
        row["rater"] = key.rater
        row |= labels
        if key.feedback:
            row["feedback"] = key.feedback

        written_items.add(key.item)
        written_responses.add((key.item, key.system))
        if key.opponent:
            written_responses.add((key.item, key.opponent))
        yield row


def _labels_by_row(study: Study) -> dict[_RowKey, dict[str, object]]:
    """Returns the cells of the label columns of each row."""
    labels_by_row: dict[_RowKey, dict[str, object]] = {}
    for rating in iter_ratings(study.labels):
        key = _RowKey(rating.example, rating.system, rating.opponent, rating.rater, rating.reply)
        labels = labels_by_row.setdefault(key, {})
        labels[_label_column(rating.criterion)] = _label_cell(rating, study)
    return labels_by_row


def _label_column(criterion_name: str) -> str:
    return f"{criterion_name}_label"


def _label_cell(rating: Rating, study: Study) -> object:
    """Returns a label's number or, for a pair without margins, A, B or tie."""
    names_a_side = bool(rating.opponent) and study.criteria[rating.criterion].high == 1
    if rating.value is None or not names_a_side:
        return rating.value
    if rating.value > 0:
        return "A"
    if rating.value < 0:
        return "B"
    return "tie"


def _system_cells(example: Example, key: _RowKey) -> dict[str, object]:
    """Returns the cells that a row's system does not take from the item's first row."""
    if key.opponent and example.system_texts:
        raise PolyjudgeError(
            f"The responses of the pair '{example.id}' differ in their {', '.join(example.system_texts)}, "
            "and a task's row has room for one. Use ratings of single responses."
        )
    own = example.shown_with(key.system)
    names = [field.name for field in TEXT_FIELDS if field.part_of_response or field.name in example.system_texts]
    # An empty list says that this system has none, where a blank cell would take another system's.
    return {name: own.text(name) or [] for name in names if example.has_text(name)}


def _example_cells(example: Example) -> dict[str, Any]:
    """Returns the non-empty cells that describe an example. A conversation goes into `input`."""
    cell_by_column = example.model_dump(mode="json", include=_EXAMPLE_COLUMNS)
    if example.conversation:
        messages = [turn.model_dump() for turn in example.conversation]
        if example.input:
            messages.append({"role": "user", "content": example.input})
        cell_by_column["input"] = messages
    if example.reference and example.alternatives:
        cell_by_column["reference"] = list(example.alternatives)
    return {column: cell for column, cell in cell_by_column.items() if cell}
