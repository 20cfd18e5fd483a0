"""Puts a judge's languages in the order of the scorecard's `agreement`."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from polyjudge._analysis.scorecard.cards import Scorecard, headline
from polyjudge._analysis.scorecard.conclusions import Conclusion
from polyjudge._analysis.scorecard.headline import counted_slices
from polyjudge._analysis.scorecard.language_map import FEWEST_LANGUAGES
from polyjudge._stats.bootstrap import Estimate

from .heat_map import Cell, Column, HeatMap
from .plots import DotPlot, dot_plot


class LanguageLine(NamedTuple):
    """One judge in one language."""

    language: str
    agreement: Estimate
    origin: str
    """Of the labels behind `agreement`."""
    cells: Mapping[Column, Cell]
    counted: frozenset[Column]
    """The columns behind `agreement`."""
    is_thin: bool
    """Whether all the tasks behind `agreement` are thin."""

    @property
    def doubt(self) -> Conclusion | None:
        """Why one of the values behind `agreement` says little about the judge."""
        doubts = [cell.doubt for column, cell in self.cells.items() if column in self.counted and cell.doubt]
        return doubts[0] if doubts else None

    def is_clearly_above(self, other: "LanguageLine") -> bool:
        """Returns whether the whole interval of its `agreement` lies above the other's."""
        return self.agreement.low > other.agreement.high


class JudgeLanguages(NamedTuple):
    """One judge in all its languages."""

    judge: str
    compared: list[LanguageLine]
    """The best first. They have a value without doubt, from labels of one origin, which are thin only if all are."""
    left_out: list[LanguageLine]

    @property
    def has_same_criteria(self) -> bool:
        """Whether the `agreement` of all the compared languages is over the same criteria."""
        return len({line.counted for line in self.compared}) <= 1

    def plot(self, language_names: Mapping[str, str]) -> DotPlot | None:
        """Returns the plot of its `agreement` in many languages. One that says little about the judge is hollow."""
        lines = [line for line in (*self.compared, *self.left_out) if not math.isnan(line.agreement.value)]
        if len(lines) < FEWEST_LANGUAGES:
            return None
        rows = []
        for line in lines:
            remarks = [line.doubt, line.is_thin and "thin", line.origin != "human" and f"{line.origin} labels"]
            rows.append(
                {
                    "label": language_names[line.language],
                    "value": line.agreement.value,
                    "low": line.agreement.low,
                    "high": line.agreement.high,
                    "n": sum(cell.row.n for column, cell in line.cells.items() if column in line.counted),
                    "kind": "baseline" if any(remarks) else "",
                    "remark": ", ".join(remark for remark in remarks if remark),
                }
            )
        return dot_plot(pd.DataFrame(rows))


def compare_languages(table: HeatMap, scorecards: Sequence[Scorecard]) -> list[JudgeLanguages]:
    """Returns each judge's languages in order."""
    scorecard_by_language = {scorecard.language: scorecard for scorecard in scorecards}
    comparisons = []
    for judge, cells_by_language in table.cells.items():
        lines = [
            _line(judge, scorecard_by_language[language], cells)
            for language, cells in cells_by_language.items()
            if language in scorecard_by_language
        ]
        lines.sort(key=lambda line: math.inf if math.isnan(line.agreement.value) else -line.agreement.value)
        measured = [line for line in lines if not line.doubt and not math.isnan(line.agreement.value)]
        origins = [line.origin for line in measured]
        origin = "human" if "human" in origins else next(iter(origins), "")
        compared = [line for line in measured if line.origin == origin]
        compared = [line for line in compared if not line.is_thin] or compared
        comparisons.append(JudgeLanguages(judge, compared, [line for line in lines if line not in compared]))
    return comparisons


def _line(judge: str, scorecard: Scorecard, cells: Mapping[Column, Cell]) -> LanguageLine:
    on_cards = {card.judge: card.agreement for card in scorecard.cards}
    agreement = on_cards[judge] if judge in on_cards else headline(scorecard.counted, judge)
    slices = {rating_slice for task in counted_slices(scorecard.counted) for rating_slice in task}
    counted = frozenset(column for column, cell in cells.items() if cell.rating_slice in slices)
    is_thin = all(member.thin for member in scorecard.counted)
    return LanguageLine(scorecard.language, agreement, scorecard.origin, cells, counted, is_thin)
