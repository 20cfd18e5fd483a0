"""Adds our task folders to lm-eval's TaskManager, which reads no entry points for tasks."""

import functools
import inspect
import logging
from typing import Any

from .misplaced_settings import warn_if_no_task_has_a_judge

log = logging.getLogger("polyjudge")


def extend(manager: type[Any]) -> None:
    """Changes the TaskManager class so that each new manager has our tasks, unless it leaves out lm-eval's too."""
    original = manager.__init__

    @functools.wraps(original)
    def with_our_tasks(self: Any, *args: Any, **kwargs: Any) -> None:
        original(self, *args, **kwargs)
        try:
            arguments = inspect.signature(original).bind(self, *args, **kwargs).arguments
            if arguments.get("include_defaults", True):
                _add_tasks(self)
        except Exception as error:  # nothing of ours may break lm-eval
            log.warning("polyjudge: its tasks were not added to lm-eval: %r", error)

    original_load = manager.load

    @functools.wraps(original_load)
    def with_our_sets(self: Any, task_list: Any) -> Any:
        loaded = original_load(self, task_list)
        try:
            _add_sets(loaded, task_list if isinstance(task_list, list) else [task_list])
        except Exception as error:
            log.warning("polyjudge: a set's `agreement` was not added to lm-eval: %r", error)
        warn_if_no_task_has_a_judge(self.metadata or {}, loaded["tasks"].values())
        return loaded

    manager.__init__ = with_our_tasks
    manager.load = with_our_sets


def _add_sets(loaded: dict[str, Any], requested: list[Any]) -> None:
    """Gives each of our sets that was asked for a row of its own."""
    ours = [task for task in loaded["tasks"].values() if hasattr(task, "polyjudge_spec")]
    for name in requested:
        members = [task for task in ours if name in task.polyjudge_spec.tag]
        if members and name not in loaded["groups"] and name not in loaded["tasks"]:
            from .sets import add_set

            add_set(loaded, name, members)


def _add_tasks(manager: Any) -> None:
    """Writes our tasks and their tags straight into the manager's index. A user's task of the same name stays.

    As one more include path, a user's `tag: judge_meta_eu` would replace our set instead of joining it, and
    a plugin's broken file would take the whole set down.
    """
    from lm_eval.tasks._index import Entry, Kind

    from polyjudge._catalog.tasks import task_entries

    index = manager.task_index
    tags = set()
    for name, ours in task_entries().items():
        entry = index.setdefault(name, Entry(name, Kind.PY_TASK, ours.path, tags=set(ours.sets)))
        for tag in entry.tags:
            tag_entry = index.setdefault(tag, Entry(tag, Kind.TAG, None))
            if tag_entry.kind is Kind.TAG:
                tag_entry.tags.add(name)  # a tag's entry keeps its members in `tags`
                tags.add(tag)
    _add_sorted(manager.all_tasks, {*task_entries(), *tags})
    _add_sorted(manager.all_subtasks, set(task_entries()))
    _add_sorted(manager.all_tags, tags)


def _add_sorted(listing: list[str], names: set[str]) -> None:
    listing.extend(names.difference(listing))
    listing.sort()
