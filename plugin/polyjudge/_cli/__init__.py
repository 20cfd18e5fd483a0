"""The `polyjudge` command. Each subcommand parses its options, calls one function and prints.

A subcommand imports that function inside its body, so that `polyjudge --help` starts quickly.
"""

import logging
import sys
from importlib import metadata
from typing import Annotated, Any

from typer import Exit, Option, Typer

from polyjudge._records.errors import PolyjudgeError

from . import (
    agreement,
    align,
    annotate,
    calibrate,
    catalog,
    contribute,
    explain,
    probe,
    rank,
    rate,
    report,
    synthesize,
    train,
    translate,
)
from .display import print_note
from .help_sections import SectionedCommand, SectionedGroup
from .option_groups import expand_option_groups

CONTRIBUTE = "Add a task or a language"

COMMANDS_BY_PURPOSE: dict[str, dict[str, Any]] = {
    "Find tasks": {
        "list": catalog.list_tasks,
        "fetch": catalog.fetch,
        "path": catalog.path,
    },
    "Measure a judge": {
        "rate": rate.rate,
        "agreement": agreement.agreement,
        "probe": probe.probe,
        "report": report.report,
        "annotate": annotate.annotate,
    },
    "Use a judge's verdicts": {
        "calibrate": calibrate.calibrate,
        "rank": rank.rank,
        "explain": explain.explain,
    },
    "Build data and judges": {
        "align": align.align,
        "translate": translate.translate,
        "screen": translate.screen,
        "synthesize": synthesize.synthesize,
        "train": train.train,
        "compare": train.compare,
        "merge": train.merge,
    },
    CONTRIBUTE: {
        "check": contribute.check,
    },
}


def _print_version(requested: bool) -> None:
    if requested:
        print("polyjudge", metadata.version("polyjudge"))
        raise Exit


def _global_options(
    version: Annotated[
        bool,
        Option(
            "--version",
            callback=_print_version,
            is_eager=True,
            help="Show the version and exit.",
        ),
    ] = False,
) -> None:
    """Measure LLM judges against human ratings in any language.

    For the options of a command, run: polyjudge COMMAND --help
    """


def _build_app() -> Typer:
    """Returns the Typer application with all its commands."""
    app = Typer(
        cls=SectionedGroup,
        callback=_global_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,  # They print local variables, and those can hold keys.
        rich_markup_mode=None,
    )
    for purpose, commands in COMMANDS_BY_PURPOSE.items():
        for name, command in commands.items():
            register = app.command(name, cls=SectionedCommand, rich_help_panel=purpose)
            register(expand_option_groups(command))
    app.add_typer(contribute.new, name="new", rich_help_panel=CONTRIBUTE)
    return app


app = _build_app()


def main() -> None:
    """Runs the command line. Bad input and an incomplete run end in a message, never a traceback."""
    for stream in (sys.stdout, sys.stderr):
        # A console that cannot show a script prints escapes, and does not crash.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    log = logging.getLogger("polyjudge")
    log.handlers = [logging.StreamHandler()]
    log.propagate = False
    try:
        app()
    except PolyjudgeError as error:
        print_note(f"Error: {error}")
        sys.exit(error.exit_code)
    except OSError as error:
        print_note(f"Error: {error}")
        sys.exit(PolyjudgeError.exit_code)
