"""The `list`, `fetch` and `path` commands."""

from json import dumps
from typing import Annotated

from typer import Argument, Option

from polyjudge._catalog.tasks import tasks
from polyjudge._data.paths import bundled_folder
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.task_spec import TaskSpec

from . import options
from .display import print_table, print_text

TaskNames = Annotated[
    list[str],
    Argument(metavar="TASK...", help="A task, or a set of tasks such as judge_meta_eu."),
]


def list_tasks(
    language: Annotated[
        str | None, Option("--language", metavar="LANGUAGE", help="Only this language, such as eu or Basque.")
    ] = None,
    kind: Annotated[
        str | None, Option("--kind", metavar="KIND", help="Only this kind of task, such as rag or translation.")
    ] = None,
    json: options.Json = False,
) -> None:
    """List the tasks, with their kind, size, labels and licence.

    The column "labels" says where a task's labels come from: human, designed or inherited.
    """
    specs = _matching_tasks(language, kind)
    if json:
        print(dumps([_json_row(spec) for spec in specs], indent=1))
        return
    header = ["task", "language", "kind", "items", "labels", "licence"]
    print_table("", header, [_table_row(spec) for spec in specs])
    print_text("* runs with its language's set, such as judge_meta_eu, with its data set's, and with judge_meta_all.")
    if any(spec.about.thin for spec in specs):
        print_text("thin: the labels are too few or too noisy to rank judges.")
    if any(spec.about.derived for spec in specs):
        print_text("derived: people marked errors, and the score is computed from their marks.")


def _matching_tasks(language: str | None, kind: str | None) -> list[TaskSpec]:
    specs = list(tasks().values())
    if language is not None:
        from polyjudge._records.languages import standard_code

        wanted = standard_code(language).partition("-")[0]
        specs = [spec for spec in specs if standard_code(spec.language).partition("-")[0] == wanted]
        if not specs:
            raise PolyjudgeError(f"There is no task in the language '{language}'. `polyjudge new task` starts one.")
    if kind is not None:
        kinds = sorted({spec.about.kind for spec in specs} - {""})
        specs = [spec for spec in specs if spec.about.kind.casefold() == kind.casefold()]
        if not specs:
            where = f" in '{language}'" if language else ""
            raise PolyjudgeError(f"There is no task of the kind '{kind}'{where}. Choose from: {', '.join(kinds)}.")
    return specs


def _json_row(spec: TaskSpec) -> dict[str, object]:
    return {
        "task": spec.task,
        "language": spec.language,
        "sets": list(spec.tag),
        "non_commercial": spec.about.non_commercial,
        **spec.about.model_dump(),
    }


def _table_row(spec: TaskSpec) -> list[str]:
    name = f"{spec.task} *" if spec.tag else spec.task
    size = f"{spec.about.size:,}" if spec.about.size else "?"
    marks = {
        spec.about.labels: True,
        "derived": bool(spec.about.derived),
        "thin": spec.about.thin,
        "no fixed scale": any(criterion.fixed_scale is False for criterion in spec.criteria.values()),
    }
    labels = ", ".join(mark for mark, applies in marks.items() if applies)
    return [name, spec.language, spec.about.kind, size, labels, spec.about.terms]


def fetch(names: TaskNames) -> None:
    """Download and check the data of tasks.

    A task also downloads its data on first use. Fetch it to prepare for work without a network.
    """
    from polyjudge._data.tasks.download import DATA_DIR, cache_folder
    from polyjudge._workflows.fetch import fetch_tasks

    for spec, label_count in fetch_tasks(names):
        labels = f"{label_count:,} {spec.about.labels} labels"
        print_text(f"{spec.task}: ready, with {labels}. Licence: {spec.about.terms}")
    hint = f"A copy of it serves as {DATA_DIR} on a machine without a network."
    print_text(f"Downloads go to {cache_folder()}. {hint}")


def path() -> None:
    """Print the folder of the built-in tasks.

    Give it to lm-eval as --include_path, if lm-eval does not find the tasks by itself.
    """
    print(bundled_folder("tasks"))
