"""lm-eval's own tasks, found by name so that a judge can be added to them."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from lm_eval.tasks import TaskManager
from lm_eval.tasks._index import Entry, Kind
from lm_eval.tasks._yaml_loader import load_yaml

from polyjudge._harness.callers import local_of_caller
from polyjudge._records.errors import PolyjudgeError, abbreviated, suggest

# With these, the judged task would join the stock task's sets, or show under its name.
_NOT_INHERITED = ("tag", "group", "task_alias", "task_list")

_DRAFT = """\
# lm-eval's task {task}, with a judge. Its own metrics stay as they are.
task: {name}
class: !function polyjudge.for_lm_eval.JudgedTask
extends: {task}
"""


def with_extended_task(config: dict[str, Any]) -> dict[str, Any]:
    """Returns a task's keys on top of those of the task that its key `extends` names."""
    if "extends" not in config:
        return config
    # The run's own index has the user's --include_path too, and a new one takes seconds.
    index = local_of_caller("build", "registry") or TaskManager().task_index
    stock = load_yaml(_task_file(str(config["extends"]), index), resolve_func=True)
    inherited = {key: value for key, value in stock.items() if key not in _NOT_INHERITED}
    own = {key: value for key, value in config.items() if key != "extends"}
    return inherited | own | {"metadata": (stock.get("metadata") or {}) | (config.get("metadata") or {})}


def judged_task_draft(task: str, judge: Mapping[str, object]) -> tuple[str, str]:
    """Returns the name and the YAML of a task that adds a judge, with these settings, to one of lm-eval's."""
    _task_file(task, TaskManager().task_index)
    name = re.sub(r"[^\w-]", "_", task) + "_judged"
    settings = yaml.safe_dump({"judge": dict(judge)}, allow_unicode=True, sort_keys=False)
    return name, _DRAFT.format(task=task, name=name) + settings


def _task_file(name: str, index: Mapping[str, Entry]) -> Path:
    """Returns the file of a task that a judge can be added to."""
    entry = index.get(name)
    if entry is None:
        raise PolyjudgeError(f"lm-eval has no task '{name}'. {suggest(name, index)}")
    if entry.kind in (Kind.TAG, Kind.GROUP):
        members = f": {abbreviated(sorted(entry.tags))}" if entry.kind is Kind.TAG else ""
        raise PolyjudgeError(f"'{name}' is a set of tasks. Name one of its members{members}.")
    if entry.kind is Kind.PY_TASK or entry.yaml_path is None:
        raise PolyjudgeError(
            f"'{name}' has a Python class of its own, so it cannot take ours. Run it with --log_samples, "
            "and give its samples file to `polyjudge rate`."
        )
    output_type = load_yaml(entry.yaml_path, resolve_func=False).get("output_type", "generate_until")
    if output_type != "generate_until":
        raise PolyjudgeError(f"'{name}' is a {output_type} task, and generates no text. Choose a generate_until task.")
    return Path(entry.yaml_path)
