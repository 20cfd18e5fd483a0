"""Ends an Inspect run with the scorecard."""

import atexit
import shlex
import sys
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path

from inspect_ai.util import display_type

from polyjudge._harness.callers import local_of_caller
from polyjudge._harness.process import is_command, print_last
from polyjudge._runs.closing import FinishedTask, closing_text

# By task and judge: the newest run, and its log. One command may run several models.
_finished: dict[Hashable, tuple[FinishedTask, str]] = {}


def end_with_scorecard(finished: list[FinishedTask]) -> None:
    """Prints an eval's scorecard: after all the command's results, or else at once to standard error."""
    if display_type() == "none":
        return
    log = _short_path(getattr(local_of_caller("task_run", "logger"), "location", "logs"))
    if not is_command("inspect_ai", "inspect"):
        if text := closing_text(finished, [log]):
            print(text, file=sys.stderr)
        return
    if not _finished:
        atexit.register(_print_all)
    for task in finished:
        _finished[task.spec.task, frozenset(task.study.verdicts["rater"])] = task, log


def _print_all() -> None:
    logs = list(dict.fromkeys(log for _, log in _finished.values()))
    folder = Path(logs[0]).parent
    saved_logs = set(folder.glob("*.eval"))
    has_other_runs = bool(saved_logs - set(map(Path, logs)))
    if saved_logs == set(map(Path, logs)):  # Then the folder is a shorter name for them.
        logs = [str(folder)]
    if text := closing_text([task for task, _ in _finished.values()], logs):
        if has_other_runs:
            text += f"\nTo compare it with the other runs:\n  {shlex.join(['polyjudge', 'agreement', str(folder)])}"
        print_last(text)


def _short_path(location: str) -> str:
    with suppress(ValueError):
        return str(Path(location).relative_to(Path.cwd()))
    return location
