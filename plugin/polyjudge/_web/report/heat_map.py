"""The table of every judge's agreement by language and criterion.

Its values are Spearman's correlation or kappa. Both are 0 for chance and 1 for perfect agreement,
so they can share one scale of colour.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from polyjudge._analysis.learned import has_learned_much
from polyjudge._analysis.scorecard.cards import Scorecard
from polyjudge._analysis.scorecard.conclusions import MIN_ITEMS, Conclusion
from polyjudge._analysis.scorecard.notes import all_lines
from polyjudge._analysis.scorecard.reading import LEAST_SHARE_READ
from polyjudge._analysis.slices import RatingSlice
from polyjudge._analysis.statistics import Statistic

from .agreement_plots import Row, SliceAgreement


class Column(NamedTuple):
    """A criterion. Labels of another origin get a column of their own."""

    heading: str
    """Its name in its task."""
    task: str
    """Its task without the language, where several tasks have a criterion of this name."""
    statistic: Statistic
    origin: str


class Cell(NamedTuple):
    """One judge on one criterion in one language."""

    rating_slice: RatingSlice
    criterion: str
    """Its name in the whole study."""
    row: Row
    doubt: Conclusion | None
    """Why the value says little about the judge. Such a cell gets no colour."""


class HeatMap(NamedTuple):
    """Every judge's agreement in every language and on every criterion."""

    columns: list[Column]
    cells: dict[str, dict[str, dict[Column, Cell]]]
    """By judge, language and column."""

    @property
    def doubts(self) -> list[Conclusion]:
        """The distinct doubts of its cells. The page numbers them as footnotes."""
        lines = [line for by_language in self.cells.values() for line in by_language.values()]
        return sorted({cell.doubt for line in lines for cell in line.values() if cell.doubt})


def heat_map(agreements: Sequence[SliceAgreement], scorecards: Sequence[Scorecard]) -> HeatMap:
    """Returns the values of all slices as one table. Its judges are in the order of the scorecards."""
    unusable = {line.rating_slice for line in all_lines(scorecards) if line.conclusion == Conclusion.LABELS_UNUSABLE}
    columns: dict[Column, None] = {}
    cells: dict[str, dict[str, dict[Column, Cell]]] = defaultdict(lambda: defaultdict(dict))
    for agreement in agreements:
        rating_slice = agreement.rating_slice
        heading = rating_slice.criterion.name
        task = agreement.criterion.removesuffix(heading).removesuffix(":")
        column = Column(
            heading, task.removeprefix(f"judge_meta_{rating_slice.language}_"), agreement.statistic, rating_slice.origin
        )
        columns[column] = None
        for judge, row in agreement.row_by_judge.items():
            doubt = Conclusion.LABELS_UNUSABLE if rating_slice in unusable else _doubt_about_sample(row)
            if has_learned_much(rating_slice, judge):
                doubt = Conclusion.LEARNED
            cells[judge][rating_slice.language][column] = Cell(rating_slice, agreement.criterion, row, doubt)

    judges = [card.judge for scorecard in scorecards for card in scorecard.cards]
    judges += [standing.judge for scorecard in scorecards for standing in scorecard.standings]
    return HeatMap(list(columns), {judge: dict(cells[judge]) for judge in [*judges, *cells]})


def _doubt_about_sample(row: Row) -> Conclusion | None:
    """Applies the scorecard's limits, also to the judges that have no card."""
    if row.n < LEAST_SHARE_READ * (row.n + row.n_failed):
        return Conclusion.UNREAD
    return Conclusion.TOO_FEW if row.n < MIN_ITEMS else None
