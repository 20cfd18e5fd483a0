"""The titles and cells of a scorecard, which the console and the report share."""

from polyjudge._analysis.numbers import short_count, short_estimate, short_number
from polyjudge._judging.render import language_name
from polyjudge._records.base import UNKNOWN_LANGUAGE
from polyjudge._records.errors import abbreviated
from polyjudge._records.signature import Signature

from .cards import Card, Scorecard, Section
from .conclusions import Conclusion
from .lines import Line
from .standings import Standing

LINE_HEADINGS = ("criterion", "judge", "people (judge)", "no model", "other judge", "read", "conclusion")
STANDING_HEADINGS = ("judge", "agreement", "behind the first", "read")

_NOTHING = "-"


def card_title(scorecard: Scorecard, card: Card) -> str:
    """Returns the heading of one judge's card."""
    return f"Scorecard of {card.judge}{_in_language(scorecard)}"


def signature(card: Card) -> str:
    """Returns the judge's signature without its last part, which differs by criterion. Empty for a recorded judge."""
    rating_slice = card.sections[0].lines[0].rating_slice
    return str(Signature.parse(rating_slice.row(card.judge).signature)._replace(rubric_hash=""))


def headline_sentence(scorecard: Scorecard, card: Card) -> str:
    """Returns the judge's `agreement`, and what it is the mean of."""
    own = [section.member for section in card.sections]
    counted = [member for member in scorecard.counted if member in own]
    sentence = f"agreement: {short_estimate(card.agreement)}"
    if scorecard.origin != "human":
        sentence += f", with {scorecard.origin} labels and not with people"
    if len(own) > 1 and counted:
        names = [member.task.removeprefix(f"judge_meta_{member.language}_") or "your ratings" for member in counted]
        sentence += f", from {abbreviated(names, 8)}"
    if counted and all(member.thin for member in counted):
        sentence += ". All the labels behind it are thin"
    lines = [line for section in card.sections if section.member in counted for line in section.lines]
    constant = [line.criterion for line in lines if line.items["label"].nunique() == 1]
    if constant and len(constant) < len(lines):
        sentence += f". It leaves out {abbreviated(constant)}, where all labels are the same"
    unusable = [line.criterion for line in lines if line.conclusion == Conclusion.LABELS_UNUSABLE]
    if unusable := [criterion for criterion in unusable if criterion not in constant]:
        sentence += f". It includes {abbreviated(unusable)}, where the labels cannot assess a judge"
    return sentence


def section_title(section: Section) -> str:
    """Returns which task, statistic and labels some lines are about."""
    statistics = dict.fromkeys("Spearman" if line.rating_slice.criterion.graded else "kappa" for line in section.lines)
    statistic = "Spearman (scores) or kappa (yes/no)" if len(statistics) > 1 else next(iter(statistics))
    labels = "human labels" if section.origin == "human" else f"{section.origin} labels, not people's"
    task = f"{section.member.task}: " if section.member.task else ""
    return f"{task}{statistic} with {labels}"


def line_cells(line: Line) -> list[str]:
    """Returns a line's text under each of the `LINE_HEADINGS`."""
    people = line.people
    return [
        line.criterion,
        short_estimate(line.estimate),
        f"{short_number(people.person.value)} ({short_number(people.judge)})" if people else _NOTHING,
        short_number(line.no_model.value) if line.no_model else _NOTHING,
        short_number(line.other.value) if line.other else _NOTHING,
        short_count(line.read, line.asked),
        line.conclusion,
    ]


def standings_title(scorecard: Scorecard) -> str:
    """Returns the heading of the table of judges."""
    shared = scorecard.standings[0].shared
    return f"The judges{_in_language(scorecard)}" + (f", on the {shared:,} verdicts that each gave" if shared else "")


def standing_cells(standing: Standing) -> list[str]:
    """Returns a judge's text under each of the `STANDING_HEADINGS`."""
    return [
        standing.judge,
        short_estimate(standing.agreement) if standing.agreement else _NOTHING,
        short_estimate(standing.behind_first) if standing.behind_first else _NOTHING,
        short_count(standing.read, standing.asked),
    ]


def _in_language(scorecard: Scorecard) -> str:
    return "" if scorecard.language == UNKNOWN_LANGUAGE else f" in {language_name(scorecard.language, 'en')}"
