"""`align`: chooses the route, runs it, and writes the preset and its card."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from polyjudge._analysis.results import results_table
from polyjudge._catalog.judges import resolve_judge
from polyjudge._data.journal import open_journal, replace_file
from polyjudge._judging.rubrics import CriterionChoice
from polyjudge._models.concurrency import run_sync
from polyjudge._models.saved_calls import SavedCalls
from polyjudge._models.writer import open_writer
from polyjudge._records.connection import DEFAULT_BUDGET, DEFAULT_CONCURRENCY, Connection
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.judge import Judge
from polyjudge._records.study import Study
from polyjudge._runs.criteria import choose_criteria, listed_choices
from polyjudge._sources.load_judge import load_judge

from . import card
from .asking import Asker
from .folder import CALLS, CARD, TESTED, History, check_folder, claim_folder, write_preset, write_study
from .plan import Criteria, Plan, check_judge, plan_search, writer_arguments
from .recorded import align_recorded, recorded_judge
from .result import Alignment
from .search import Search
from .trial import Trial

log = logging.getLogger("polyjudge")


def align(
    study: Study,
    judge: Judge | str,
    *,
    output: str | PathLike[str],
    criteria: CriterionChoice | Sequence[CriterionChoice] = (),
    language: str | None = None,
    budget: int = DEFAULT_BUDGET,
    writer: str | None = None,
    text: bool = True,
    concurrency: int = DEFAULT_CONCURRENCY,
    retries: int | None = None,
    timeout: int | None = None,
    rpm: float | None = None,
    max_wait: float | None = None,
    model_args: Mapping[str, Any] | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Improves a judge from a study's labels, and measures the gain on items that had no part in that.

    It tries other settings, examples, a revised rubric and a fitted map. It writes the preset `judge.yaml` and its
    card, `card.md`. Unless the interval of the gain is above zero, the preset holds the judge as it was.

    Args:
        study: The labelled items, from `polyjudge.load`.
        judge: The judge's settings with its model. Or the name of a judge whose verdicts the study has: then only
            a map is fitted, and no model is called.
        output: The folder to write to. It keeps every reply, so an interrupted run resumes from it.
        criteria: What to align it on, as in `rate`. Default: all of the study's criteria.
        language: The language of items that state none.
        budget: The most calls to the judge and the writer together.
        writer: The model that revises rubrics. Default: the judge's model.
        text: Whether the map may read the response's length and character n-grams.
        concurrency: How many calls may be in flight at once.
        retries: Further attempts after a failed call, as in `rate`.
        timeout: Seconds that a call may wait while the server answers no call. Default: 120.
        rpm: The most calls per minute to each model. Default: as many as the server takes.
        max_wait: Seconds to wait for a server that accepts no call, as in `rate`.
        model_args: Passed to Inspect's `get_model`, such as `base_url`. They are never saved.
        progress: Whether to show progress bars.

    Returns:
        Result rows on unseen items, for the judge as it was, for `aligned` and for `baseline:text`. The rows
        without a criterion are over all criteria. Among them, the statistic `gain` decides what the preset holds.
    """
    if not isinstance(study, Study) or not isinstance(judge, Judge | str):
        raise PolyjudgeError("align takes a study and a judge: align(polyjudge.load(SOURCE), Judge(model=...), ...).")
    folder = Path(output)
    check_folder(folder)
    if language:
        study = study.in_language(language)
    if isinstance(judge, str) or not resolve_judge(judge).settings.models:
        names, settings = ([judge], Judge()) if isinstance(judge, str) else ([], judge)
        trial = from_recorded(
            study, recorded_judge(study, names), settings, criteria=criteria, writer=writer, text=text
        )
    else:
        plan = plan_search(study, judge, criteria=criteria, budget=budget, writer=writer, text=text)
        connection = Connection(
            concurrency=concurrency,
            retries=retries,
            timeout=timeout,
            rpm=rpm,
            max_wait=max_wait,
            model_args=model_args or {},
        )
        trial = run_search(plan, study, folder, connection, progress=progress)
    alignment, _ = conclude(trial, folder)
    if trial.incomplete:
        log.warning("%s", trial.incomplete)
    return results_table(alignment.results)


def from_recorded(
    study: Study, name: str, settings: Judge, *, criteria: Criteria, writer: str | None, text: bool
) -> Trial:
    """Returns the trial of a map for the judge `name`, which was asked with `settings`. See `align` for the rest."""
    if writer:
        raise PolyjudgeError("A revised rubric must be tried on a model. Add --model, or remove --writer.")
    judge = load_judge(settings, study)
    check_judge(judge)
    if choices := listed_choices(criteria):
        study, chosen = choose_criteria(study, choices, judge, {})
        study = study.on_criteria([criterion.name for criterion in chosen])
    return align_recorded(study, name, judge, text=text)


def run_search(plan: Plan, source: Study, folder: Path, connection: Connection, *, progress: bool) -> Trial:
    """Makes the calls of a plan that neither the folder nor the source has an answer to."""
    history = History(folder)

    async def search() -> Trial:
        with open_journal(folder / CALLS) as journal:
            asker = Asker(SavedCalls(journal), connection, source, plan.budget, progress=progress)
            to_writer = replace(connection, model_args=writer_arguments(plan, connection))
            writer = open_writer(plan.writer, folder, to_writer, keeps_cut_off=True)
            try:
                trial = await Search(plan, asker, history).run(writer)
            finally:
                await asker.close()
        if not trial.incomplete:
            history.note_finished(plan.fingerprint(connection))
        log.warning(
            f"The judge's replies: {len(asker.calls.new):,} new, {asker.calls.reused:,} saved earlier. With all other "
            f"calls, that is {asker.used:,} of the budget of {plan.budget:,}."
        )
        return trial

    return run_sync(search())


def conclude(trial: Trial, folder: Path) -> tuple[Alignment, str]:
    """Writes the preset, the card and the tested items. Returns the figures, and the card's summary as plain text."""
    claim_folder(folder)
    alignment = Alignment(trial)
    judge = trial.candidate if trial.candidate and alignment.is_kept else trial.original
    blocks = card.summary(alignment, folder)
    whole_card = card.markdown(alignment, blocks)
    write_preset(folder, judge, trial.study, is_aligned=alignment.is_kept)
    write_study(folder / TESTED, alignment.study)
    replace_file(folder / CARD, whole_card.encode("utf-8", "replace"))
    return alignment, card.console_text(blocks)
