"""Prints a dry run: the first prompt, and the estimate of calls, tokens and cost."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from polyjudge._records.connection import Connection
from polyjudge._runs.dry_run import IMAGE_TOKENS, DryRun, ModelEstimate, dry_run
from polyjudge._runs.job import Job

from .display import print_json, print_note, print_text


def print_dry_run(job: Job, output: Path | None, connection: Connection, *, json: bool) -> None:
    """Prints the dry run. With `json` the text goes to standard error, and the totals to standard output."""
    run = dry_run(job, output, connection.model_args)
    lines = [f"{run.totals()['calls']:,} calls for {len(job.items):,} items. None was made."]
    print_estimate(run, lines, json=json, advice=" A short run into the same -o DIR measures the replies.")


def print_estimate(run: DryRun, first_lines: list[str], *, json: bool, advice: str = "") -> None:
    """Prints a run's first prompt, some lines about it, and its tokens and cost."""
    text = "\n".join([run.first_prompt, "", "-----", *first_lines, *_summary(run, advice)])
    if json:
        print_note(text)
        print_json(pd.DataFrame([run.totals()]))
    else:
        print_text(text)


def _summary(run: DryRun, advice: str) -> Iterator[str]:
    totals = run.totals()
    if not run.models:
        yield "Every verdict is already saved, so the run costs nothing."
        return
    cost = "The cost is unknown" if totals["cost"] is None else f"Cost: {_dollars(totals['cost'])}"
    yield f"Estimate: {totals['input_tokens']:,} tokens in, {totals['output_tokens']:,} out. {cost}."
    for model in run.models:
        yield from _model_lines(model)
    if run.has_images:
        yield f"Each image is counted as {IMAGE_TOKENS:,} tokens. Some models count many times more."
    yield f"Input tokens are estimated from characters.{advice}"


def _model_lines(model: ModelEstimate) -> Iterator[str]:
    dollars, explanation = model.price
    price = f"price unknown: {explanation}" if dollars is None else f"{_dollars(dollars)}, from {explanation}"
    yield f"  {model.model or 'The judge'}: {price}."
    yield f"    {model.reply.tokens:,} tokens in each reply, {model.reply.basis}."


def _dollars(amount: float) -> str:
    return "under US$0.01" if amount < 0.01 else f"about US${amount:,.2f}"
