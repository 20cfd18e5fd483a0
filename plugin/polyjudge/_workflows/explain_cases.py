"""Chooses the items that error analysis looks at: those that a judge scored low, or got wrong."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from polyjudge._analysis.slices import RatingSlice, rating_slices
from polyjudge._catalog.judges import resolve_judge
from polyjudge._judging.pooling import pool_repeats
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.example import TEXT_FIELDS, Example
from polyjudge._records.issues import ItemIssues
from polyjudge._records.judge import Judge
from polyjudge._records.study import Study
from polyjudge._runs.writing import TextRequest, text_request

# Lengths of a judge's reply, in characters.
_MIN_FEEDBACK_LENGTH = 15  # A shorter reply is a bare verdict.
_MAX_NOTE_LENGTH = 200  # A longer critique is summarised first.

_MAX_AGREEING_GAP = 0.25  # As a share of the scale.


class Case(NamedTuple):
    """One response or pair on one criterion. `item.examined` says whether the model looks at it."""

    item: ItemIssues
    badness: float
    """How low the score is, or how far the verdict is from the label, from 0 to 1."""
    critique: str = ""
    request: TextRequest | None = None
    """Asks for the short note that stands for this case. None if the critique can be the note."""


class _CaseKey(NamedTuple):
    """The columns of the ratings table that identify a case."""

    language: str
    criterion: str
    example: str
    system: str
    opponent: str

    def item(self, *, examined: bool) -> ItemIssues:
        """Returns the record of this case, with no issues yet."""
        return ItemIssues(**self._asdict(), examined=examined)


def low_score_cases(study: Study, rater: str, *, below: float, write_in: str) -> Iterator[Case]:
    """Yields a case for each response that a judge scored. Those with low scores are examined.

    Args:
        study: A study that holds the judge's verdicts and replies.
        rater: The judge's name.
        below: The share of the scale under which a score is low.
        write_in: The language code of the notes.
    """
    critiques = _critiques(study, rater)
    if critiques["reply"].str.len().median() < _MIN_FEEDBACK_LENGTH:
        raise PolyjudgeError(f"{rater} gave verdicts without feedback. Judge again in the default mode.")
    for index, values, critique in critiques.itertuples():
        key = _CaseKey._make(index)
        criterion = study.criteria[key.criterion]
        if criterion.pairwise:
            raise PolyjudgeError(f"'{criterion.name}' compares pairs, and has no low scores. Use --disagreements.")
        score = pool_repeats(values, criterion)
        if score is None:  # yes and no are level, so there is no verdict
            continue
        share_of_scale = (score - criterion.low) / (criterion.high - criterion.low)
        is_low = share_of_scale < below
        request = None
        if is_low and len(critique) > _MAX_NOTE_LENGTH:
            request = text_request("summarise", critique, {"note": critique, "language": write_in})
        item = key.item(examined=is_low)
        yield Case(item, badness=1 - share_of_scale, critique=critique, request=request)


def disagreement_cases(study: Study, rater: str, *, write_in: str) -> Iterator[Case]:
    """Yields a case for each verdict that has a label. Those that disagree with it are examined.

    A verdict disagrees if it is over a quarter of the scale from the label. For yes or no, and
    for pairs, that means another side.

    Args:
        study: A study that holds the judge's verdicts and the labels.
        rater: The judge's name.
        write_in: The language code of the notes.
    """
    critique_by_key = _critiques(study, rater)["reply"].to_dict()
    default_judge = resolve_judge(Judge())
    for rating_slice in _slices_preferring_people(study):
        if rater not in rating_slice.judges:
            continue
        criterion = rating_slice.criterion
        if not criterion.fixed_scale:
            raise PolyjudgeError(
                f"The labels of '{criterion.name}' have no fixed scale, so no single verdict disagrees with them. "
                "Remove --disagreements, or use another task."
            )
        language = rating_slice.language
        for row in rating_slice.judges[rater].dropna().itertuples():
            key = _CaseKey(language, criterion.name, row.example, row.system, row.opponent)
            gap = abs(row.verdict - row.label) / (criterion.high - criterion.low)
            if gap <= _MAX_AGREEING_GAP:
                yield Case(key.item(examined=False), badness=gap)
                continue
            example = study.by_key[row.example, language]
            critique = critique_by_key.get(key, "")
            values = {
                "example": example,
                "other_texts": _other_texts(example.shown_with(*_systems(key, criterion))),
                "responses": _judged_responses(example, key, criterion),
                "rubric": default_judge.asked(criterion, example),
                "label": row.label,
                "verdict": row.verdict,
                "note": critique,
                "language": write_in,
            }
            request = text_request("disagreement", critique, values)
            yield Case(key.item(examined=True), badness=gap, request=request)


def _critiques(study: Study, rater: str) -> pd.DataFrame:
    """Returns a judge's `values` and first `reply` for each case, indexed as `_CaseKey` is."""
    verdicts = study.verdicts[study.verdicts["rater"] == rater].dropna(subset="value")
    verdicts = verdicts.sort_values(["swapped", "repeat"])
    # A reply to a swapped pair calls the responses by each other's letters, so it is left out.
    verdicts = verdicts.assign(reply=verdicts["reply"].where(~verdicts["swapped"]))
    by_case = verdicts.groupby(list(_CaseKey._fields))
    return by_case.agg(values=("value", list), reply=("reply", "first")).fillna("")


def _slices_preferring_people(study: Study) -> list[RatingSlice]:
    """Returns one slice for each language and criterion: that of people's labels, if it exists."""
    slices = {}
    people_last = sorted(rating_slices(study), key=lambda candidate: candidate.origin == "human")
    for rating_slice in people_last:
        slices[rating_slice.language, rating_slice.criterion.name] = rating_slice
    return list(slices.values())


def _other_texts(example: Example) -> dict[str, str]:
    """Returns the texts that templates do not name, except those that reveal the answer."""
    texts = {}
    for field in TEXT_FIELDS:
        if example.text(field.name) and not field.placed_by_templates and not field.reveals_answer:
            texts[field.name] = example.text(field.name)
    return texts


def _systems(key: _CaseKey, criterion: Criterion) -> list[str]:
    return [key.system, key.opponent] if criterion.pairwise else [key.system]


def _judged_responses(example: Example, key: _CaseKey, criterion: Criterion) -> list[str]:
    return [example.responses.get(system, "") for system in _systems(key, criterion)]
