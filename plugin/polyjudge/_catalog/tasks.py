"""Tasks by name. This stays light, since every Inspect user runs it."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from polyjudge._data.paths import bundled_folder
from polyjudge._data.yaml_file import read_yaml
from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.task_spec import TaskSpec

from .plugins import folders

log = logging.getLogger("polyjudge")

_NAME_AND_SETS = re.compile(rb"^task: (?P<name>\w+)\r?\ntag: \[(?P<sets>[\w, ]*)\]\r?$", re.MULTILINE)


def read_task(path: Path) -> TaskSpec:
    """Reads and checks a task file. Its data is not loaded."""
    file = read_yaml(path)
    return file.to(TaskSpec).written_in(path.resolve(), file.place)


class TaskEntry(NamedTuple):
    """What the harnesses need to know of a task before anyone runs it."""

    path: Path
    sets: tuple[str, ...]


class _Tasks(Mapping[str, TaskSpec]):
    """Tasks by name. Each file is read when it is first asked for."""

    def __init__(self, entries: Mapping[str, TaskEntry]) -> None:
        self.entries = entries
        self._read = cache(read_task)

    def __getitem__(self, name: str) -> TaskSpec:
        return self._read(self.entries[name].path)

    def __iter__(self) -> Iterator[str]:
        return iter(self.entries)

    def __len__(self) -> int:
        return len(self.entries)


def tasks() -> Mapping[str, TaskSpec]:
    """Returns all tasks by name. A broken file is reported and skipped."""
    return _tasks(folders())


def task_entries() -> Mapping[str, TaskEntry]:
    """Returns the file and the sets of each task, which is much quicker than reading the tasks."""
    return _tasks(folders()).entries


@cache
def _tasks(roots: tuple[Path, ...]) -> _Tasks:
    entries: dict[str, TaskEntry] = {}
    for root in roots:
        is_bundled = root.resolve() == bundled_folder("tasks")
        # .yml and .YAML too, to tell their authors that lm-eval would skip them.
        for path in sorted(root.rglob("*.[yY]*[mM][lL]")):
            try:
                if not (is_bundled and _add_from_two_lines(path, entries)):
                    _add_task(path, entries)
            except PolyjudgeError as error:
                log.warning("polyjudge: skipped a task. %s", error)
    return _Tasks(dict(sorted(entries.items())))


def _add_from_two_lines(path: Path, entries: dict[str, TaskEntry]) -> bool:
    """Adds a bundled task if its file has the usual lines `task` and `tag`. Parsing each would slow every start."""
    lines = _NAME_AND_SETS.search(path.read_bytes())
    if not lines or lines["name"].decode() in entries or path.suffix != ".yaml":
        return False
    entries[lines["name"].decode()] = TaskEntry(path, tuple(lines["sets"].decode().replace(",", " ").split()))
    return True


def _add_task(path: Path, entries: dict[str, TaskEntry]) -> None:
    if not _is_meta_task(path):
        return
    check_suffix(path)
    spec = read_task(path)
    earlier = entries.setdefault(spec.task, TaskEntry(spec.path, spec.tag))
    if earlier.path != spec.path:
        raise spec.error("task", f"{earlier.path} already has this name. Choose another.")


def _is_meta_task(path: Path) -> bool:
    """Returns whether a file is one of our tasks. Folders also hold shared bases and ordinary lm-eval tasks."""
    if path.parent.name in ("packs", "presets"):
        return False
    keys = read_yaml(path).data
    names_our_class = str(keys.get("class")).endswith("polyjudge.for_lm_eval.Task")
    return "task" in keys and ("criteria" in keys or names_our_class)


def is_yaml(name: str) -> bool:
    """Returns whether a source is the path of a YAML file."""
    return name.lower().endswith((".yaml", ".yml"))


def check_suffix(path: Path) -> None:
    """Raises an error unless a task file's name ends in `.yaml`."""
    if path.suffix != ".yaml":
        raise PolyjudgeError(f"{path}:1: lm-eval skips {path.suffix} files in silence. Rename it {path.stem}.yaml.")


def task_sets() -> dict[str, list[str]]:
    """Returns each tag, such as `judge_meta_eu`, with the names of its members."""
    members = defaultdict(list)
    for name, entry in task_entries().items():
        for tag in entry.sets:
            members[tag].append(name)
    return dict(members)


def find_tasks(name: str) -> list[TaskSpec]:
    """Returns the task of this name or file, or the members of this set."""
    if is_yaml(name):
        return [read_task(Path(name))]
    known = task_sets() | {task: [task] for task in tasks()}
    name = name.removeprefix("polyjudge/")
    if name not in known:
        raise PolyjudgeError(
            f"There is no file or task '{name}'. {suggest(name, known)} `polyjudge list` has them all."
        )
    return [tasks()[member] for member in known[name]]
