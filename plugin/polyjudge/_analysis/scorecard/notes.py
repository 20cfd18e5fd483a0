"""The sentences under a scorecard's lines: who the rivals are, and what could mislead."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from polyjudge._analysis.baselines import CHRF, LENGTH, MAJORITY, TEXT
from polyjudge._analysis.contrasts import advice_on_instructions
from polyjudge._analysis.learned import learned_warnings
from polyjudge._analysis.numbers import short_estimate, short_number
from polyjudge._analysis.results import Result
from polyjudge._analysis.slices import is_lopsided
from polyjudge._judging.modes import MODES
from polyjudge._records.errors import abbreviated
from polyjudge._records.rating import Failure
from polyjudge._records.signature import Signature
from polyjudge._stats.agreement import pearson, value_of, without_means
from polyjudge._stats.bootstrap import group_codes
from polyjudge._stats.comparison import p_value_of_interval

from .cards import Scorecard, Section
from .conclusions import LARGE_GAP, MEANINGS, Conclusion, is_reversed
from .lines import Line
from .standings import Standing

_BASELINES = {
    CHRF: "overlap with the reference",
    TEXT: "a formula on the text's characters, fitted to other labels",
    MAJORITY: "always the same answer",
}
_LENGTH_RULES = {"longer": "longer is better", "shorter": "shorter is better", "threshold": "a limit on length"}

_SIZE_OF_SHIFT = "<shift>"
"""Stands for a number in a note, so that several criteria can share the note."""

_WITHOUT_A_JUDGMENT = (
    Conclusion.UNREAD,
    Conclusion.LEARNED,
    Conclusion.TOO_FEW,
    Conclusion.LABELS_UNUSABLE,
    Conclusion.REVERSED,
)

_ALT_TEST_PASS = 0.5
_HIGH_CORRELATION = 0.6
_NOTABLE_SHARE_FAILED = 0.05
# A difference between the judge's and the people's mean, as a share of the scale.
_NOTABLE_SHIFT = 0.1
_NOTABLE_RATIO_OF_SPREADS = 1.5
# A correlation that loses this share of its size, within systems or on new ones.
_NOTABLE_LOSS = 0.25
_ITEMS_PER_SYSTEM = 10
_MOST_OF_A_LEAD = 0.75


def section_notes(section: Section) -> list[str]:
    """Returns the notes on one task. One that holds for only some of its criteria starts with their names."""
    lines = section.lines
    notes = [*_people_notes(lines)]
    notes += _naming("no model", {line.criterion: _baseline_name(line.no_model.gap) for line in lines if line.no_model})
    if not any(example.responses for example in section.member.study.examples):
        notes.append("The source has no responses, so length and other rules on the text could not be tried.")
    notes += _new_systems_notes(lines)
    notes += _naming("other judge", {line.criterion: line.other.name for line in lines if line.other})
    if section.lead:
        gap = short_estimate(section.lead.gap, signed=True)
        notes.append(f"Mean gap to {section.lead.over}, the best recorded judge: {gap}.")
    notes += _within_system_notes(lines)

    lines_by_note = defaultdict(list)
    for line in lines:
        for note in dict.fromkeys([*_conflicts(line), *_warnings(line)]):
            lines_by_note[note].append(line)
    for note, its_lines in lines_by_note.items():
        if _SIZE_OF_SHIFT in note:
            note = note.replace(_SIZE_OF_SHIFT, _span([abs(_shift(line)) for line in its_lines], ".1f"))
        criteria = ", ".join(line.criterion for line in its_lines)
        notes.append(note if len(its_lines) == len(lines) else f"{criteria}: {note}")
    notes += [source.derived for source in section.member.study.provenance if source.derived]
    if section.member.thin:
        notes.append("This task is thin: its labels are too few or too noisy to rank judges.")
    return notes


def meanings(scorecards: Sequence[Scorecard]) -> list[str]:
    """Returns a sentence for each conclusion that is used and needs one."""
    used = {line.conclusion for line in all_lines(scorecards)}
    return [f'"{conclusion}": {meaning}' for conclusion, meaning in MEANINGS.items() if conclusion in used]


def all_lines(scorecards: Sequence[Scorecard]) -> list[Line]:
    """Returns the lines of every card."""
    cards = [card for scorecard in scorecards for card in scorecard.cards]
    return [line for card in cards for section in card.sections for line in section.lines]


def standings_notes(scorecard: Scorecard) -> list[str]:
    """Returns which judge agrees best, and what to know about the others."""
    compared = [standing for standing in scorecard.standings if standing.agreement]
    notes = [_leader_note(compared, scorecard)]
    notes += _advice(compared, scorecard)
    shown = {section.member.task for card in scorecard.cards for section in card.sections}
    if uncounted := sorted(shown - {member.task for member in scorecard.counted}):
        notes.append(f"Not counted in this table: {abbreviated(uncounted)}.")
    if opposite := [entry.judge for entry in compared if entry.agreement and is_reversed(entry.agreement)]:
        notes.append(f"{abbreviated(opposite)}: opposite to the labels, so the scale may be reversed.")
    left_out = [standing.judge for standing in scorecard.standings if not standing.agreement]
    if compared and left_out:
        notes.append(f"Not compared, for too few verdicts on the same items: {abbreviated(left_out)}.")
    warnings = {judge: text for member in scorecard.counted for judge, text in member.study.judge_warnings.items()}
    warnings |= learned_warnings(part for member in scorecard.counted for part in member.slices)
    notes += [f"{entry.judge}: {warnings[entry.judge]}" for entry in scorecard.standings if entry.judge in warnings]
    return notes


def is_shifted(line: Line) -> bool:
    """Returns whether a judge's scores lie clearly above or below the labels."""
    criterion = line.rating_slice.criterion
    if not (criterion.graded and criterion.fixed_scale):
        return False
    return abs(_shift(line)) >= _NOTABLE_SHIFT * (criterion.high - criterion.low)


def _leader_note(compared: Sequence[Standing], scorecard: Scorecard) -> str:
    if not compared or not compared[0].agreement:
        return "These judges cannot be compared: too few items have a verdict from each."
    first, *others = compared
    conclusions = {line.conclusion for section in scorecard.cards[0].sections for line in section.lines}
    if Conclusion.LEARNED in conclusions:
        return f"{first.judge} comes first, but it learned from these items, so they cannot say which judge is best."
    if conclusions == {Conclusion.LABELS_UNUSABLE}:
        return "These labels cannot say which judge is best."
    if all(member.thin for member in scorecard.counted):
        return f"{first.judge} comes first, but these labels are thin, so the order may not hold."
    if math.isnan(compared[0].agreement.low):
        return "There are too few documents to say which judge is best."
    if compared[0].agreement.low <= 0:
        return "No judge is shown to agree with the labels better than chance."
    if not others:
        return f"Only {first.judge} has enough verdicts."
    close = [other.judge for other in others if not (other.behind_first and other.behind_first.low > 0)]
    if close:
        return f"{first.judge} comes first, but these items cannot tell it from {abbreviated(close, 3)}."
    leads = others[0].behind_by_criterion
    largest = max(leads, key=lambda criterion: leads[criterion])
    if len(leads) > 1 and leads[largest] > _MOST_OF_A_LEAD * sum(leads.values()):
        return f"{first.judge} agrees best, and its lead is clear. Most of the lead comes from {largest}."
    return f"{first.judge} agrees best, and its lead is clear."


def _advice(compared: Sequence[Standing], scorecard: Scorecard) -> list[str]:
    """Says which instructions to choose, if the best judge's model also ran with those of another language."""
    rating_slice = scorecard.cards[0].sections[0].lines[0].rating_slice
    for other in compared[1:]:
        first, second = (Signature.parse(rating_slice.row(entry.judge).signature) for entry in (compared[0], other))
        p_value = p_value_of_interval(other.behind_first) if other.behind_first else math.nan
        if advice := advice_on_instructions(first, second, p_value):
            return [f"Advice: {advice}."]
    return []


def _people_notes(lines: Sequence[Line]) -> Iterator[str]:
    """Yields how people are measured, since the judge's own column is against their pooled labels."""
    counts = [line.people.items for line in lines if line.people]
    if not counts:
        return
    is_rough = any(line.people and line.people.person.caveats for line in lines)
    yield (
        f"people: one person against the others, on the {_span(counts, ',')} items that several people rated. "
        "(judge) is the judge's value in that person's place." + (" This is rough." if is_rough else "")
    )


def _naming(column: str, name_by_criterion: dict[str, str]) -> list[str]:
    """Returns a sentence that says who stands in a column."""
    criteria_by_name = defaultdict(list)
    for criterion, name in name_by_criterion.items():
        criteria_by_name[name].append(criterion)
    if len(criteria_by_name) == 1:
        return [f"{column}: {next(iter(criteria_by_name))}."]
    parts = [f"{name} ({', '.join(criteria)})" for name, criteria in criteria_by_name.items()]
    return [f"{column}: {'; '.join(parts)}."] if parts else []


def _baseline_name(gap: Result) -> str:
    return _LENGTH_RULES[gap.baseline_rule] if gap.versus == LENGTH else _BASELINES[gap.versus]


def _new_systems_notes(lines: Sequence[Line]) -> Iterator[str]:
    """Yields a note if the fitted baseline owes much to having seen the same systems."""
    fits = [line.no_model for line in lines if line.no_model and not math.isnan(line.no_model.on_new_systems)]
    if not fits:
        return
    seen, unseen = (float(mean) for mean in np.mean([(fit.value, fit.on_new_systems) for fit in fits], axis=0))
    if seen > LARGE_GAP and unseen < (1 - _NOTABLE_LOSS) * seen:
        yield (
            f"That formula was fitted to texts by the same systems. On new systems, its mean falls from "
            f"{short_number(seen)} to {short_number(unseen)}."
        )


def _within_system_notes(lines: Sequence[Line]) -> Iterator[str]:
    """Yields a note if much of the judge's correlation only tells the systems apart."""
    overall, within = [], []
    for line in lines:
        items = line.items
        if line.rating_slice.criterion.graded and _has_systems(line):
            labels, verdicts = items["label"].to_numpy(float), items["verdict"].to_numpy(float)
            systems = group_codes(items["system"])
            overall.append(value_of(pearson, labels, verdicts))
            within.append(value_of(pearson, without_means(labels, systems), without_means(verdicts, systems)))
    if not overall:
        return
    mean_overall, mean_within = float(np.mean(overall)), float(np.mean(np.nan_to_num(within)))
    if mean_overall > LARGE_GAP and mean_within < (1 - _NOTABLE_LOSS) * mean_overall:
        yield (
            "Much of the judge's correlation only tells systems apart: its mean Pearson is "
            f"{short_number(mean_overall)} in all, and {short_number(mean_within)} within a system."
        )


def _has_systems(line: Line) -> bool:
    """Returns whether several systems each wrote many of the line's responses."""
    return bool(1 < line.items["system"].nunique() <= len(line.items) / _ITEMS_PER_SYSTEM)


def _conflicts(line: Line) -> Iterator[str]:
    """Yields the reason wherever two signals about the judge point different ways."""
    if line.conclusion in _WITHOUT_A_JUDGMENT:
        return
    items = line.items
    if line.rating_slice.criterion.kind == "binary":
        accuracy, share_of_yes = (items["label"] == items["verdict"]).mean(), items["label"].mean()
        answer, always = ("yes", share_of_yes) if share_of_yes >= 0.5 else ("no", 1 - share_of_yes)
        if accuracy < always:
            yield f"Its accuracy of {accuracy:.1%} is below that of always answering {answer} ({always:.1%})."

    winning_rate = line.people.alt_test_winning_rate if line.people else math.nan
    is_like_people = line.conclusion in (Conclusion.LIKE_PEOPLE, Conclusion.ABOVE_A_PERSON)
    looks_good = is_like_people or line.estimate.value >= _HIGH_CORRELATION
    if looks_good and winning_rate < _ALT_TEST_PASS:
        yield f"It fails the alt-test, which asks whether it can replace a person: {_why_alt_test_fails(line)}."
    elif looks_good and is_shifted(line):
        yield f"It orders the items well, but {_shift_in_words(line)}."
    elif winning_rate >= _ALT_TEST_PASS and not is_like_people and line.conclusion != Conclusion.BETTER_THAN_NO_MODEL:
        yield "It passes the alt-test, which allows the judge a margin and asks only for close scores."


def _why_alt_test_fails(line: Line) -> str:
    if is_shifted(line):
        return f"{_shift_in_words(line)}, which a correlation ignores"
    if line.rating_slice.criterion.graded:
        ratio = line.items["verdict"].std() / line.items["label"].std()
        if max(ratio, 1 / ratio) > _NOTABLE_RATIO_OF_SPREADS:
            return f"its scores spread {'more' if ratio > 1 else 'less'} than people's, which a correlation ignores"
    if line.people and line.people.gap.high < 0:
        return "people agree with each other even better"
    return "that test needs proof that it is as close as a person, and these items give none"


def _shift(line: Line) -> float:
    return float((line.items["verdict"] - line.items["label"]).mean())


def _shift_in_words(line: Line) -> str:
    return f"its scores are {_SIZE_OF_SHIFT} points too {'high' if _shift(line) > 0 else 'low'} on average"


def _span(values: Sequence[float], number_format: str) -> str:
    """Returns the lowest and the highest value, as in "35 to 38", or just one if they look the same."""
    return " to ".join(dict.fromkeys(format(value, number_format) for value in (min(values), max(values))))


def _warnings(line: Line) -> Iterator[str]:
    """Yields what makes the line's figures less sure than they look."""
    rating_slice, items = line.rating_slice, line.items
    if line.read < (1 - _NOTABLE_SHARE_FAILED) * line.asked:
        causes = rating_slice.verdicts.loc[rating_slice.verdicts["rater"] == line.judge, "failure"].mode()
        cause = causes[0] if len(causes) else Failure.SPLIT_VOTE.value
        words = "unreadable replies" if cause == Failure.NO_VERDICT else cause.replace("_", " ")
        yield f"Items without a verdict (mostly {words}) are left out. If they are hard, the judge looks too good."
    if split := rating_slice.judges[line.judge]["label"].isna().sum():
        yield f"{split:,} items are left out because people split evenly. They are likely the hard ones."
    if not rating_slice.criterion.fixed_scale:
        yield "The labels have no fixed scale, so only correlations are given."
    if rating_slice.criterion.pairwise and is_lopsided(items["label"]):
        yield "Most labels favour one position, which lowers kappa. To avoid that, have each judge see both orders."
    if line.read > 1 and items["label"].nunique() == 1:
        yield "All the labels are the same."
    elif line.read > 1 and items["verdict"].nunique() == 1:
        yield "The judge always gives the same verdict."
    for caveat in line.estimate.caveats:
        yield f"{caveat[0].upper()}{caveat[1:]}."

    mode = Signature.parse(rating_slice.row(line.judge).signature).mode
    if mode == "calibrated":
        yield "The judge is calibrated. It looks too good if it was fitted on these items."
    if mode in MODES and MODES[mode].failures_count_as_zero:
        yield "The paper's scoring counts a failure as 0. The scorecard does not, so its figures can differ."
    for judge in (line.judge, *([line.other.name] if line.other else [])):
        if warning := rating_slice.row(judge).judge_warning:
            yield f"{judge}: {warning}"
