"""One line for each language: where a judge can be trusted."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from polyjudge._analysis.numbers import short_count, short_estimate, short_number
from polyjudge._judging.render import language_name

from .cards import Card, Scorecard, Section
from .conclusions import MIN_ITEMS, Conclusion

FEWEST_LANGUAGES = 4
"""With fewer, the scorecards are short enough to compare."""

MAP_HEADINGS = ("language", "agreement", "no model", "read", "conclusion")

_BEATS_NO_MODEL = (
    Conclusion.BETTER_THAN_NO_MODEL,
    Conclusion.BELOW_PEOPLE,
    Conclusion.LIKE_PEOPLE,
    Conclusion.ABOVE_A_PERSON,
)


class MapLine(NamedTuple):
    """One judge in one language."""

    scorecard: Scorecard
    card: Card

    @property
    def sections(self) -> list[Section]:
        """The tasks behind the judge's `agreement`."""
        counted, origin = self.scorecard.counted, self.scorecard.origin
        return [section for section in self.card.sections if section.member in counted and section.origin == origin]

    @property
    def is_thin(self) -> bool:
        """Whether all those tasks are thin."""
        return bool(self.sections) and all(section.member.thin for section in self.sections)


def language_maps(scorecards: Sequence[Scorecard]) -> dict[str, list[MapLine]]:
    """Returns the lines of each judge that has cards in enough languages, the highest agreement first."""
    lines_by_judge: dict[str, list[MapLine]] = {}
    without_card = set()  # Such a judge's map would show only the languages in which it is the best.
    for scorecard in scorecards:
        without_card |= {entry.judge for entry in scorecard.standings} - {card.judge for card in scorecard.cards}
        for card in scorecard.cards:
            lines_by_judge.setdefault(card.judge, []).append(MapLine(scorecard, card))
    return {
        judge: sorted(lines, key=lambda line: -np.nan_to_num(line.card.agreement.value, nan=-math.inf))
        for judge, lines in lines_by_judge.items()
        if len(lines) >= FEWEST_LANGUAGES and judge not in without_card
    }


def map_cells(line: MapLine) -> list[str]:
    """Returns a line's text under each of the `MAP_HEADINGS`."""
    criteria = [criterion for section in line.sections for criterion in section.lines]
    read, asked = sum(criterion.read for criterion in criteria), sum(criterion.asked for criterion in criteria)
    conclusions = [criterion.conclusion for criterion in criteria]
    leads = sum(each in _BEATS_NO_MODEL for each in conclusions)
    if len(set(conclusions)) == 1:
        conclusion = str(conclusions[0])
    elif not leads and Conclusion.TOO_FEW in conclusions:
        conclusion = Conclusion.TOO_FEW.value
    else:
        conclusion = f"beats no model on {leads} of {len(conclusions)}"
    marks = ["thin"] if line.is_thin else []
    if line.scorecard.origin != "human":
        marks.append(line.scorecard.origin)
    language = line.scorecard.language
    return [
        f"{language} {language_name(language, 'en')}",
        short_estimate(line.card.agreement),
        _no_model(line.sections),
        short_count(read, asked),
        f"{conclusion} ({', '.join(marks)})" if marks else conclusion,
    ]


def map_notes(lines: Sequence[MapLine]) -> list[str]:
    """Returns how to read a judge's map."""
    notes = [
        "Brackets hold 95% intervals. 0 is chance, and 1 is perfect. The tasks and the raters differ between "
        "languages, so compare each language with its own figure for no model, and not with other languages.",
        'no model: the mean of the best raters that need no model. "On 2 of 5" counts criteria.',
    ]
    criteria = [criterion for line in lines for section in line.sections for criterion in section.lines]
    if any(criterion.read < MIN_ITEMS for criterion in criteria):
        notes.append(f"A criterion with fewer than {MIN_ITEMS} verdicts gets no conclusion.")
    if any(line.is_thin for line in lines):
        notes.append("thin: the labels are too few or too noisy to rank judges.")
    return notes


def _no_model(sections: Sequence[Section]) -> str:
    """Returns the mean of the best baselines, weighted as `agreement` weights the judge's values."""
    values = [[line.no_model.value if line.no_model else math.nan for line in section.lines] for section in sections]
    mean = float(np.mean([np.mean(of_task) for of_task in values])) if values else math.nan
    return "-" if math.isnan(mean) else short_number(mean)
