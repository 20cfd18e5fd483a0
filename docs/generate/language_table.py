"""Writes the table of languages by kind of task."""

from collections import defaultdict

from polyjudge._catalog.tasks import task_sets, tasks
from polyjudge._judging.render import language_name

_INTRODUCTION = """\
# Languages

<!-- Generated from the task files by `python run.py docs`. -->

This table shows, by kind of task, the data sets with human labels in each set `judge_meta_<code>`. A data set in
brackets is [thin](tasks.md#what-a-task-can-show). [Data sets](datasets.md) describes each one, and
`polyjudge list --language CODE` prints the names of the tasks.
"""


def language_table() -> str:
    """Returns the page as Markdown."""
    sets_by_cell: dict[tuple[str, str], set[str]] = defaultdict(set)
    for spec in (tasks()[name] for name in task_sets()["judge_meta_all"]):
        if spec.about.labels == "human":
            (data_set,) = {tag.removeprefix("judge_meta_") for tag in spec.tag} - {spec.language, "all"}
            sets_by_cell[spec.language, spec.about.kind].add(f"({data_set})" if spec.about.thin else data_set)
    kinds = sorted({kind for _, kind in sets_by_cell})
    lines = [_row(["Language", "Code", *kinds]), _row(["---"] * (len(kinds) + 2))]
    for name, code in sorted({(language_name(code, "en"), code) for code, _ in sets_by_cell}):
        lines.append(_row([name, code, *(", ".join(sorted(sets_by_cell[code, kind])) for kind in kinds)]))
    return "\n".join([_INTRODUCTION, *lines, ""])


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
