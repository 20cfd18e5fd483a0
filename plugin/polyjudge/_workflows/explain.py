"""Finds the issues that recur in a judge's critiques, after IBM's CLEAR.

`explain_cases` chooses the items to examine, and `explain_steps` asks the model about them.
"""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from polyjudge._analysis.prevalence import prevalence
from polyjudge._data.studies.folder import open_study
from polyjudge._data.studies.issues_file import save_analysis
from polyjudge._models.concurrency import run_sync
from polyjudge._models.writer import open_writer
from polyjudge._records.base import checked_language
from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError, RunIncompleteError, abbreviated
from polyjudge._records.hashing import digest
from polyjudge._records.issues import Analysis, ItemIssues
from polyjudge._records.study import Study
from polyjudge._runs.writing import incomplete_writing

from .explain_cases import Case, disagreement_cases, low_score_cases
from .explain_steps import IssueFinder, IssuesByItem

log = logging.getLogger("polyjudge")

DEFAULT_BELOW = 0.91
DEFAULT_BATCH = 100


def explain(
    study: Study,
    model: str,
    output: Path,
    connection: Connection,
    *,
    disagreements: bool = False,
    issues: Sequence[str] = (),
    write_in: str = "en",
    below: float = DEFAULT_BELOW,
    batch: int = DEFAULT_BATCH,
    limit: int | None = None,
    generation: Mapping[str, Any] = {},
) -> tuple[pd.DataFrame, RunIncompleteError | None]:
    """Finds recurring issues and the items that have each, and saves them with the study.

    Args:
        study: A study with the critiques of one judge.
        model: The Inspect name of the model that reads the critiques.
        output: The folder for the study, the analysis and the model's replies.
        connection: How the model is called.
        disagreements: Whether to explain where the judge differs from the labels. Otherwise the
            issues are the faults that the judge found in responses.
        issues: The user's own list of issues. If it is empty, the model finds them.
        write_in: The language code of the issues.
        below: Scores under this share of the scale are examined. Unused with `disagreements`.
        batch: The number of critiques in one prompt, while issues are being found.
        limit: The largest number of responses or pairs to include. Default: all.
        generation: The model's generation settings, such as `max_tokens`.

    Returns:
        How common each issue is: overall, and by language, system and criterion. And the error to
        end with if calls still fail. Their items are counted in `n_failed`.
    """
    rater = _only_judge(study)
    _warn_of_faulty_verdicts(study, rater)
    checked_language(write_in)
    about: Literal["responses", "judge"]
    if disagreements:
        about = "judge"
        cases = list(disagreement_cases(study, rater, write_in=write_in))
        why_none_is_examined = "no verdict is over a quarter of the scale from a label"
    else:
        about = "responses"
        cases = list(low_score_cases(study, rater, below=below, write_in=write_in))
        why_none_is_examined = f"no score is below {below:.0%} of its scale"
    cases = _limited(cases, limit)
    examined_cases = [case for case in cases if case.item.examined]
    if not examined_cases:
        raise PolyjudgeError(f"There is nothing to explain: {why_none_is_examined}.")

    with open_study(output) as study_writer:
        study_writer.add(study, {})

    async def ask_model() -> tuple[Analysis, RunIncompleteError | None]:
        async with open_writer(model, output, connection, generation) as writer:
            finder = IssueFinder(writer, about, write_in, output)
            notes = await finder.write_notes(examined_cases)
            issue_list = tuple(issues or await finder.find_issues(notes, batch))
            issues_by_item = await finder.map_items(notes, issue_list)
        items = tuple(_with_issues(case.item, issues_by_item) for case in cases)
        analysis = Analysis(about=about, rater=rater, model=model, issues=issue_list, items=items)
        return analysis, incomplete_writing(writer, output)

    analysis, incomplete = run_sync(ask_model())
    save_analysis(output, analysis)
    return prevalence(analysis, study), incomplete


def _only_judge(study: Study) -> str:
    """Returns the name of the one judge that wrote critiques, or else of the one judge."""
    judges_with_critiques = set(study.verdicts.dropna(subset="reply")["rater"])
    judges = sorted(judges_with_critiques or set(study.verdicts["rater"]))
    if len(judges) != 1:
        raise PolyjudgeError(
            f"The source has the critiques of {abbreviated(judges, 10)}. Choose one judge with --judge."
        )
    rater: str = judges[0]
    return rater


def _warn_of_faulty_verdicts(study: Study, rater: str) -> None:
    """Logs the task's warning about a recorded judge, since its scores decide which items are examined."""
    signatures = study.verdicts.loc[study.verdicts["rater"] == rater, "signature"]
    if rater in study.judge_warnings and (signatures == "").any():
        log.warning("The items are chosen by the scores of %s: %s.", rater, study.judge_warnings[rater])


def _limited(cases: Sequence[Case], limit: int | None) -> list[Case]:
    """Returns the cases of up to `limit` responses or pairs, each with all its criteria.

    The lowest hashes are kept, so a rerun with a higher limit includes the same cases again.
    """
    response_fields = {"example", "language", "system", "opponent"}
    hashes = [digest(case.item.model_dump(include=response_fields)) for case in cases]
    kept_hashes = set(sorted(set(hashes))[:limit])
    return [case for case, case_hash in zip(cases, hashes, strict=True) if case_hash in kept_hashes]


def _with_issues(item: ItemIssues, issues_by_item: IssuesByItem) -> ItemIssues:
    """Returns the item with its issues, which are None if a step failed on it."""
    if not item.examined:
        return item
    return item.model_copy(update={"issues": issues_by_item.get(item)})
