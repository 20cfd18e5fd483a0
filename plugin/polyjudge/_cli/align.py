"""The `align` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from polyjudge._records.connection import DEFAULT_BUDGET, Connection
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.judge import Judge

from . import options
from .display import print_json, print_note, print_text
from .judging import resumable
from .options import ConnectionOptions, JudgeOptions, SourceOptions

if TYPE_CHECKING:
    from polyjudge._building.aligning.plan import Plan

Model = Annotated[
    str | None,
    Option(
        "--model",
        metavar="MODEL",
        help="The judge, as an Inspect model name. Without it, a map is fitted to the verdicts that --judge names.",
    ),
]
Writer = Annotated[
    str | None,
    Option("--writer", metavar="MODEL", help="The model that revises rubrics. Default: the judge's model."),
]
Budget = Annotated[
    int, Option("--budget", min=1, metavar="CALLS", help="The most calls to the judge and the writer together.")
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="DIR",
        help="The folder for the preset and its card. If a run stops, the same command resumes it.",
    ),
]
Text = Annotated[bool, Option(help="Let the map read the response's length and character n-grams.")]


def align(
    sources: options.Sources,
    *,
    model: Model = None,
    output: Output = None,
    writer: Writer = None,
    budget: Budget = DEFAULT_BUDGET,
    text: Text = True,
    dry_run: options.DryRun = False,
    json: options.Json = False,
    judge: JudgeOptions,
    criteria: options.Criteria = None,
    language: options.Language = None,
    connection: ConnectionOptions,
    source: SourceOptions,
) -> None:
    """Improve a judge from your labels.

    It tries other settings, examples, a revised rubric and a fitted map, and measures the gain on items that had
    no part in that. It writes DIR/judge.yaml, a preset for any scorer.
    """
    from polyjudge._analysis.results import results_table
    from polyjudge._building.aligning.align import conclude, from_recorded, run_search
    from polyjudge._building.aligning.folder import CARD, check_folder, has_finished
    from polyjudge._building.aligning.plan import plan_search
    from polyjudge._building.aligning.recorded import recorded_judge
    from polyjudge._catalog.judges import resolve_judge

    if not output and not dry_run:
        raise PolyjudgeError("Name a folder for the aligned judge with -o DIR.")
    folder = output or Path()
    if output:
        check_folder(output)
    study = source.load(*sources, language=language)
    settings = judge.to_judge([model] if model else None)
    if model or (not source.judges and resolve_judge(settings).settings.models):
        plan = plan_search(study, settings, criteria=criteria or (), budget=budget, writer=writer, text=text)
        if dry_run and output and has_finished(output, plan.fingerprint(connection.to_connection())):
            _print_no_calls("Every reply is already saved", json=json)
            return
        if dry_run:
            _print_plan(plan, connection.to_connection(), json=json)
            return
        with resumable(folder):
            trial = run_search(plan, study, folder, connection.to_connection(), progress=True)
    else:
        name = recorded_judge(study, source.judges or ())
        if dry_run:
            _print_no_calls("A map is fitted to recorded verdicts", json=json)
            return
        settings = settings if judge.to_settings() else _saved_settings(sources, name)
        trial = from_recorded(study, name, settings, criteria=criteria or (), writer=writer, text=text)

    alignment, summary = conclude(trial, folder)
    if json:
        print_note(summary)
        print_json(results_table(alignment.results))
    else:
        print_text(summary)
    print_note(f"\nThe card, with the scorecards, is in {folder / CARD}.")
    if trial.incomplete:
        raise trial.incomplete


def _saved_settings(sources: list[str], name: str) -> Judge:
    """Returns the settings with which a judge rated into one of the sources, or else the default ones."""
    from polyjudge._catalog.judges import judge_from_settings
    from polyjudge._data.studies.folder import is_study, saved_judges

    for folder in filter(is_study, map(Path, sources)):
        if saved := saved_judges(folder).get(name):
            # They already hold all that their preset said. A jury's members each list the whole jury.
            left_out = ("preset", "name", "model", "pool") if len(saved.get("model", ())) > 1 else ("preset", "name")
            return judge_from_settings({key: saved[key] for key in saved if key not in left_out}, str(folder))
    return Judge()


def _print_plan(plan: "Plan", connection: Connection, *, json: bool) -> None:
    from polyjudge._building.aligning.estimate import estimate
    from polyjudge._building.aligning.plan import writer_arguments

    from .dry_run import print_estimate

    run = estimate(plan, connection.model_args, writer_arguments(plan, connection))
    learn, choose, test = map(len, plan.parts)
    steps = [*map(str, plan.changes), *([] if plan.no_rubric else ["a revised rubric"]), "a map"]
    lines = [
        f"It would judge {learn:,} items to learn from, {choose:,} to choose on and {test:,} to test on.",
        f"As far as the budget allows, it would try: {'; '.join(steps)}.",
        *([f"No rubric is revised: {plan.no_rubric}."] if plan.no_rubric else []),
        f"That is at most {run.totals()['calls']:,} calls, less any that the folder has saved. None was made.",
    ]
    print_estimate(run, lines, json=json)


def _print_no_calls(reason: str, *, json: bool) -> None:
    import pandas as pd

    print_note(f"{reason}, so the run makes no call and costs nothing.")
    if json:
        print_json(pd.DataFrame([{"calls": 0, "input_tokens": 0, "output_tokens": 0, "cost": 0.0}]))
