"""The words for a judge on one criterion. They follow from paired intervals alone."""

from enum import StrEnum

import pandas as pd

from polyjudge._analysis.ceiling import AgainstPeople
from polyjudge._stats.bootstrap import Estimate

MIN_ITEMS = 30
"""With fewer items nothing is concluded."""

LARGE_GAP = 0.25
"""A gap that may be zero and may be this large says only that more items are needed."""


class Conclusion(StrEnum):
    """What a line of the scorecard ends with."""

    UNREAD = "too few verdicts read"
    LEARNED = "learned from these items"
    TOO_FEW = "too few items to say"
    LABELS_UNUSABLE = "labels cannot assess it"
    REVERSED = "opposite to the labels"
    WORSE_THAN_NO_MODEL = "worse than no model"
    NO_BETTER = "no better than no model"
    BETTER_THAN_NO_MODEL = "better than no model"
    BELOW_PEOPLE = "below people"
    LIKE_PEOPLE = "no clear gap to people"
    ABOVE_A_PERSON = "above a single person"


MEANINGS = {
    Conclusion.UNREAD: "most calls gave no verdict, so the rest do not show how good the judge is.",
    Conclusion.LEARNED: "the judge was aligned or trained on them. Measure it on items from other documents.",
    Conclusion.TOO_FEW: (
        f"there are fewer than {MIN_ITEMS} items, or the judge's lead over no model could be zero and could be large."
    ),
    Conclusion.LABELS_UNUSABLE: "people's agreement with each other cannot be told from zero, or no label differs.",
    Conclusion.REVERSED: "the scale may be reversed. Check which end is good for the judge, and which for people.",
    Conclusion.NO_BETTER: "these items show no lead over the best rater that needs no model.",
    Conclusion.BETTER_THAN_NO_MODEL: (
        "it beats the best rater that needs no model. To compare it with people, more items need several ratings."
    ),
    Conclusion.BELOW_PEOPLE: "better than no model, but a person agrees better with the other people.",
    Conclusion.LIKE_PEOPLE: "better than no model, and not distinguishable from a person on these items.",
    Conclusion.ABOVE_A_PERSON: "better than no model, and closer to the other people than one of them is.",
}
"""What the conclusions mean, where their few words do not say it."""


def conclude(
    items: pd.DataFrame, *, judge: Estimate, gap_to_no_model: Estimate, people: AgainstPeople | None
) -> Conclusion:
    """Returns the conclusion for a criterion of which most was read.

    Args:
        items: Each `verdict` beside its `label`.
        judge: The judge's leading statistic. NaN if its verdicts are constant.
        gap_to_no_model: That value minus the best baseline's.
        people: The comparison with people, if several rated the same items.
    """
    are_enough = items["number"].nunique() >= MIN_ITEMS
    if people and people.items < MIN_ITEMS:
        people = None
    if (people and people.person.low <= 0) or (are_enough and items["label"].nunique() == 1):
        return Conclusion.LABELS_UNUSABLE
    if is_reversed(judge):
        return Conclusion.REVERSED
    if not are_enough:
        return Conclusion.TOO_FEW
    if items["verdict"].nunique() == 1:
        return Conclusion.NO_BETTER

    # A comparison with NaN is false, so a missing interval ends in "too few".
    if gap_to_no_model.high < 0:
        return Conclusion.WORSE_THAN_NO_MODEL
    if not (gap_to_no_model.low > 0 and judge.low > 0):
        return Conclusion.NO_BETTER if gap_to_no_model.high < LARGE_GAP else Conclusion.TOO_FEW
    if people and people.gap.high < 0:
        return Conclusion.BELOW_PEOPLE
    if people and people.gap.low > 0:
        return Conclusion.ABOVE_A_PERSON
    if people and people.gap.low > -LARGE_GAP:
        return Conclusion.LIKE_PEOPLE
    return Conclusion.BETTER_THAN_NO_MODEL


def is_reversed(agreement: Estimate) -> bool:
    """Returns whether a judge clearly prefers what the labels call worse."""
    return agreement.high < 0 and agreement.value < -LARGE_GAP
