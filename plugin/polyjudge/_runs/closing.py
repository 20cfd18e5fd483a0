"""The scorecard with which a harness ends."""

import logging
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from polyjudge._analysis.scorecard.cards import scorecards
from polyjudge._analysis.scorecard.conclusions import Conclusion
from polyjudge._analysis.scorecard.headline import Member
from polyjudge._analysis.scorecard.language_map import FEWEST_LANGUAGES
from polyjudge._analysis.scorecard.notes import all_lines
from polyjudge._analysis.scorecard.text import map_text, next_command, scorecard_text
from polyjudge._data.studies.merge import merge
from polyjudge._records.plain_text import plain
from polyjudge._records.study import Study
from polyjudge._records.task_spec import TaskSpec
from polyjudge._sources.members import with_recorded_judges

log = logging.getLogger("polyjudge")


class FinishedTask(NamedTuple):
    """One judge's run on one task."""

    spec: TaskSpec
    study: Study
    is_limited: bool
    """Whether the run left out some of the task's items."""


def closing_text(finished: Sequence[FinishedTask], logs: Sequence[str], *, without_logs: str = "") -> str:
    """Returns the scorecard of some runs and the next command. It is empty if they have none, as bias tasks do.

    A run in many languages gets one line for each.

    Args:
        finished: The runs.
        logs: The files or folders that hold their verdicts.
        without_logs: What to say if there are none.
    """
    try:
        return _closing_text(finished, logs, without_logs)
    except Exception as error:  # The harness may not have saved its results yet, and they must not be lost.
        log.warning("polyjudge could not make the scorecard: %s", error)
        return ""


def _closing_text(finished: Sequence[FinishedTask], logs: Sequence[str], without_logs: str) -> str:
    has_many_languages = len({task.spec.language for task in finished}) >= FEWEST_LANGUAGES
    cards = scorecards(_members(finished, with_recorded=not has_many_languages))
    if not cards:
        return ""
    text = map_text(cards) or scorecard_text({"": cards})
    lines = all_lines(cards)
    if any(task.is_limited for task in finished) and any(line.conclusion == Conclusion.TOO_FEW for line in lines):
        text += "\n* For more items, raise or remove --limit."
    if has_many_languages and logs:
        text += f"\n\nFor each language's scorecard:\n  {plain(shlex.join(['polyjudge', 'agreement', *logs]))}"
    return f"{text}\n\n{next_command(cards, logs) if logs else without_logs}".rstrip()


def _members(finished: Sequence[FinishedTask], *, with_recorded: bool) -> list[Member]:
    """Returns each task with all the judges that ran on it."""
    specs = {task.spec.task: task.spec for task in finished}
    members = []
    for name, spec in specs.items():
        study = merge([task.study for task in finished if task.spec.task == name])
        member = Member(name, spec.language, study, spec.about.thin)
        members.append(with_recorded_judges(member, spec) if with_recorded else member)
    return members
