"""The `check`, `new task`, `new pack` and `new judged` commands."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, Typer

from polyjudge._records.errors import PolyjudgeError

from .display import print_note, print_text
from .help_sections import SectionedCommand, SectionedGroup
from .option_groups import expand_option_groups
from .options import SourceOptions

if TYPE_CHECKING:
    from polyjudge._workflows.check_result import CheckResult

Files = Annotated[
    list[Path],
    Argument(
        metavar="FILE...",
        help="A task, a language pack, a judge's settings, a training config or a ratings file.",
    ),
]
Language = Annotated[str, Argument(help="A language code, such as gl.")]
Name = Annotated[str, Argument(help="One word, such as reviews.")]
Folder = Annotated[
    Path,
    Option(
        "--output",
        "-o",
        metavar="DIR",
        help="The folder to write to.",
        show_default="the current folder",
    ),
]

_JUDGE = "openai/gpt-4o"

new = Typer(
    cls=SectionedGroup,
    help="Start a task, a language pack, or a judged lm-eval task.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@new.command(cls=SectionedCommand)
@expand_option_groups
def task(
    language: Language,
    name: Name,
    folder: Folder = Path(),
    ratings: Annotated[
        str | None, Option("--from", metavar="FILE", help="A ratings file or a study to make the task from.")
    ] = None,
    criterion: Annotated[
        str | None, Option("--criterion", metavar="NAME", help="What was rated, if that file does not say.")
    ] = None,
    license: Annotated[str, Option("--license", metavar="TEXT", help="That file's licence.")] = "unknown",
    citation: Annotated[str, Option("--citation", metavar="TEXT", help="Who made and rated it.")] = "unknown",
    *,
    source: SourceOptions,
) -> None:
    """Make a task from your ratings and check it, or write a task file and a ratings file to fill in."""
    from polyjudge._workflows.scaffold import new_task

    if ratings is None:
        if source.arguments() or criterion or (license, citation) != ("unknown", "unknown"):
            raise PolyjudgeError("These options describe a ratings file. Name it with --from FILE.")
        _print_next_step(new_task(language, name, folder))
        return

    from polyjudge._workflows.check import check
    from polyjudge._workflows.task_from_ratings import task_from_ratings

    study = source.load(ratings)
    file, items = task_from_ratings(
        study, language, name, folder, criterion=criterion, license=license, citation=citation
    )
    _print_checked(file, check(file, source.load))
    command = shlex.join(["lm_eval", "--include_path", str(folder), "--tasks", f"judge_meta_{language}_{name}"])
    print_text(f"Wrote {file} and {items}. Run the task with your usual options:\n  {command} --model ...")


@new.command(cls=SectionedCommand)
def pack(language: Language, folder: Folder = Path()) -> None:
    """Write a copy of the English language pack, to translate."""
    from polyjudge._workflows.scaffold import new_pack

    _print_next_step(new_pack(language, folder))


@new.command(cls=SectionedCommand)
def judged(
    task: Annotated[str, Argument(help="One of lm-eval's tasks that generate text, such as gsm8k.")],
    model: Annotated[str, Option("--model", metavar="MODEL", help="The judge, as an Inspect model name.")] = _JUDGE,
    criterion: Annotated[
        list[str] | None,
        Option(
            "--criterion",
            metavar="NAME",
            help="A criterion or a sentence. Repeat it for several.",
            show_default="correctness",
        ),
    ] = None,
    language: Annotated[str | None, Option("--language", metavar="CODE", help="The language of the responses.")] = None,
    folder: Folder = Path(),
) -> None:
    """Write an lm-eval task that adds a judge to a stock task."""
    from polyjudge._harness.lm_eval.stock_tasks import judged_task_draft
    from polyjudge._runs.scoring import Scoring
    from polyjudge._workflows.scaffold import write_new_files

    criteria = criterion or ["correctness"]
    settings = {"model": model, "criterion": criteria if len(criteria) > 1 else criteria[0]}
    if language:
        settings["language"] = language
    Scoring.of(settings, "new judged")
    name, text = judged_task_draft(task, settings | {"response": "raw"})
    (file,) = write_new_files({folder / f"{name}.yaml": text})
    command = shlex.join(["lm_eval", "--include_path", str(folder), "--tasks", name])
    print_text(f"Wrote {file}. Its judge is {model}. Run it with your usual options:\n  {command} --model ...")


def _print_next_step(files: list[Path]) -> None:
    names = " and ".join(str(file) for file in files)
    print_text(f"Wrote {names}. Edit, then run: polyjudge check {files[0]}")


def check(files: Files, *, source: SourceOptions) -> None:
    """Check your files, and show what they contain.

    Every file is checked, even after one has failed. The exit code is 2 if any has an error. The
    options for reading a source apply to ratings files.
    """
    from polyjudge._workflows.check import check

    all_valid = True
    for file in files:
        try:
            _print_checked(file, check(file, source.load))
        except PolyjudgeError as error:
            print_note(f"Error: {error}")
            all_valid = False
    if not all_valid:
        raise Exit(2)


def _print_checked(file: Path, checked: "CheckResult") -> None:
    if checked.prompt:
        print_text(f"----- a prompt from {file}\n{checked.prompt}\n-----")
    summary = "\n  ".join(checked.summary)
    print_text(f"{file} is valid: {summary}")
    for warning in checked.warnings:
        print_note(f"Warning: {warning}")
