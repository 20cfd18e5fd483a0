"""Fitted maps as a part of a judge."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from polyjudge._analysis.gain import with_verdicts
from polyjudge._analysis.slices import rating_slices
from polyjudge._analysis.text_map import HeldOut, TextMap
from polyjudge._judging.calibrated import CalibratedJudge
from polyjudge._judging.plan import Item
from polyjudge._records.calibration import Calibration, Fit
from polyjudge._records.learned import Learned
from polyjudge._records.rating import Rating
from polyjudge._records.study import Study

from .labels import study_of
from .plan import Plan


def held_out_of_all(maps: Iterable[TextMap]) -> HeldOut:
    """Returns the held-out verdicts of several maps together, with their mean noise."""
    parts = [text_map.held_out() for text_map in maps]
    return HeldOut(
        new_documents=[rating for part in parts for rating in part.new_documents],
        new_systems=[rating for part in parts for rating in part.new_systems],
        noise=fmean(part.noise for part in parts),
    )


def calibration_of(fits: Sequence[Fit], study: Study, learned: Study) -> Calibration:
    """Returns some fits with their criteria, and with the record of the items in `learned`."""
    names = sorted({term.criterion for fit in fits for term in fit.terms})
    return Calibration(
        criteria={name: study.criteria[name] for name in names},
        fits=tuple(fits),
        learned_from=Learned().adding(learned.examples),
    )


def inputs_in_words(fits: Sequence[Fit]) -> str:
    """Returns what some fits read."""
    inputs = ["verdicts"]
    if any(fit.length_weight for fit in fits):
        inputs.append("length")
    if any(fit.ngrams for fit in fits):
        inputs.append("n-grams")
    return ", ".join(inputs)


def with_rater(fits: Sequence[Fit], rater: str) -> list[Fit]:
    """Returns the fits with another name for the judge whose verdicts they read."""
    renamed = []
    for fit in fits:
        terms = tuple(term.model_copy(update={"rater": rater}) for term in fit.terms)
        renamed.append(fit.model_copy(update={"terms": terms}))
    return renamed


def mapped_ratings(mapped: CalibratedJudge, items: Sequence[Item], ratings: Sequence[Rating]) -> list[Rating]:
    """Returns the verdicts that a saved map makes of the model's own ratings of some items."""
    by_item = defaultdict(list)
    for rating in ratings:
        by_item[rating.item_key].append(rating)
    return [rating for item in items for rating in mapped.ratings(item, by_item[item.key])]


def on_new_systems(plan: Plan, fitted: Sequence[Rating], tested: Sequence[Rating]) -> list[Rating]:
    """Returns the map's predictions for the test items when it is fitted without each one's family of systems.

    Args:
        plan: The items and their labels.
        fitted: The model's ratings that the map was fitted on.
        tested: Its ratings of the test part.
    """
    keys = {rating.item_key for rating in (*fitted, *tested)}
    study = study_of(plan.study, [item for items in plan.parts for item in items if item.key in keys])
    rated = with_verdicts(study, judge=[*fitted, *tested])
    test_documents = {item.example.document for item in plan.parts.test}
    predictions = []
    for rating_slice in rating_slices(rated):
        text_map = TextMap(rating_slice, rated, "judge", text=plan.text)
        is_test = text_map.units["group"].isin(test_documents).to_numpy()
        if is_test.any():
            predictions += text_map.held_out(is_test).new_systems
    return predictions
