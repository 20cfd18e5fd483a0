"""Scores one response, for `Judge.score`."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from polyjudge._data.images import images_in_cell
from polyjudge._data.sheets import cells
from polyjudge._data.studies.text_cells import text_fields
from polyjudge._judging.item_checks import check_items
from polyjudge._judging.plan import Item
from polyjudge._judging.rubrics import CriterionChoice
from polyjudge._models.concurrency import run_sync
from polyjudge._records.base import UNKNOWN_LANGUAGE, checked_language
from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.example import Example
from polyjudge._records.judge import Judge
from polyjudge._records.rating import Failure
from polyjudge._records.validation import validate
from polyjudge._records.verdict import Verdict
from polyjudge._sources.load_judge import load_judge

from .grader import open_grader
from .grades import explanation, grade_item

log = logging.getLogger("polyjudge")


def score_one(
    settings: Judge,
    response: str,
    texts: Mapping[str, object],
    *,
    criterion: CriterionChoice | None,
    language: str | None,
    opponent: str | None,
    images: Sequence[str],
    metadata: Mapping[str, Any],
) -> Verdict:
    """Returns a judge's verdict. `texts` has the example's text fields, and `Judge.score` describes the rest."""
    if isinstance(criterion, list | tuple):
        raise PolyjudgeError("score takes one criterion. Call it once for each, or use polyjudge.rate.")
    if not isinstance(response, str):
        raise PolyjudgeError(f"The response must be one text, and not {response!r:.60}. For many, use polyjudge.rate.")
    judge = load_judge(settings)
    chosen = judge.criterion(criterion)
    if chosen.pairwise != (opponent is not None):
        raise PolyjudgeError("A pairwise criterion, such as preference, takes an `opponent`, and no other does.")

    responses = {"response": cells.text(response)}
    if opponent is not None:
        responses["opponent"] = cells.text(opponent)
    given = {name: list(text) if isinstance(text, tuple) else text for name, text in texts.items() if text is not None}
    fields = {
        "id": "1",
        "language": checked_language(language) if language else UNKNOWN_LANGUAGE,
        "responses": responses,
        "images": images_in_cell([images] if isinstance(images, str) else list(images), Path(), "score"),
        "source_fields": dict(metadata),
        **text_fields(given),
    }
    item = Item.of_sample(validate(Example, fields, "score"), chosen)
    for warning in check_items(judge, [item], lambda field, _: f"Give it as the argument {field}."):
        log.warning("%s", warning)

    async def ask() -> Verdict:
        async with open_grader(judge, Connection()) as grader:
            ratings = await grader.rate(item)
            (grade,) = grade_item(grader, item, ratings)
        failure = Failure(grade.failure) if grade.failure else None
        return Verdict(grade.score, failure, explanation(ratings), grade.signature)

    return run_sync(ask())
