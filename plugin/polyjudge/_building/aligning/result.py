"""The figures of an alignment, all from items that had no part in making the aligned judge."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from polyjudge._analysis.agreement import compare, new_systems_row
from polyjudge._analysis.baselines import TEXT, Baseline, baselines_of
from polyjudge._analysis.coverage import coverage
from polyjudge._analysis.gain import gain, gain_statistic, mean_agreement, unless_by_chance, with_verdicts
from polyjudge._analysis.hindsight import widened_for_fitting
from polyjudge._analysis.results import Result
from polyjudge._analysis.scorecard.reading import is_mostly_unread
from polyjudge._analysis.slices import RatingSlice, rating_slices
from polyjudge._analysis.statistics import agreement_statistics, look_up
from polyjudge._analysis.text_map import MOST_ITEMS, TextMap, ratings_of
from polyjudge._judging.calibrated import ALIGNED, PANEL
from polyjudge._records.rating import Rating
from polyjudge._records.signature import Signature
from polyjudge._records.study import Study
from polyjudge._stats.agreement import value_of
from polyjudge._stats.bootstrap import Estimate

from .trial import Trial

_TEXT_MAP = "the map without verdicts"
_HELD_OUT = str(Signature(PANEL, "held out", judge_hash="folds"))


def on_new_systems(rater: str) -> str:
    """Returns the name under which a fit's predictions for new systems are kept."""
    return f"{rater} on new systems"


class Alignment:
    """Measures a trial, and decides whether its candidate is kept."""

    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.before = f"{trial.name} (before)" if trial.name == ALIGNED else trial.name
        after = [rating._replace(signature=_HELD_OUT) for rating in trial.after] if trial.is_by_folds else trial.after
        self.study = with_verdicts(trial.tested, **{self.before: trial.before, ALIGNED: after})
        """The tested items, with the verdicts of both judges."""
        self._means: dict[str, Estimate] = {}
        self._baselines: dict[tuple[str, str], Baseline] = {}
        others: dict[str, list[Rating]] = {TEXT: [], on_new_systems(TEXT): [], _TEXT_MAP: []}
        for rating_slice in rating_slices(replace(trial.study, ratings=trial.study.labels)):
            if baseline := baselines_of(rating_slice, trial.study).get(TEXT):
                self._baselines[rating_slice.language, rating_slice.criterion.name] = baseline
                others[TEXT] += _on_tested_items(rating_slice, baseline.verdicts, trial.before)
                others[on_new_systems(TEXT)] += _on_tested_items(rating_slice, baseline.new_systems, trial.before)
                if trial.candidate and trial.candidate.calibration and len(rating_slice.labels) <= MOST_ITEMS:
                    others[_TEXT_MAP] += TextMap(rating_slice, trial.study, None, text=True).held_out().new_documents
        others[on_new_systems(ALIGNED)] = trial.new_systems
        ratings = [rating._replace(rater=name) for name, ratings in others.items() for rating in ratings]
        self.slices = list(rating_slices(self.study.with_ratings(ratings)))

    @cached_property
    def gain(self) -> Estimate:
        """The candidate's lead over the judge as it was. It is NaN without a candidate."""
        if not self.trial.candidate:
            return Estimate(math.nan)
        return gain(self.study, ALIGNED, self.before, self.trial.noise)

    @property
    def is_kept(self) -> bool:
        """Whether the gain is real, so that the candidate replaces the judge."""
        return self.gain.low > 0

    @property
    def final(self) -> str:
        """The rater that the preset holds."""
        return ALIGNED if self.is_kept else self.before

    @cached_property
    def gain_over_text(self) -> Estimate:
        """The final judge's lead over the text alone. It is NaN if some criterion has no such baseline."""
        if math.isnan(self.mean(TEXT).value) or math.isnan(self.mean(self.final).value):
            return Estimate(math.nan)
        noise = np.mean([baseline.noise for baseline in self._baselines.values()])
        # A map also chooses its inputs and keeps to the scale. What that gains is not the judge's doing.
        rivals = [name for name in (TEXT, _TEXT_MAP) if all(name in part.judges for part in self.slices)]
        leads = [mean_agreement(self.slices, self.final, rival) for rival in rivals]
        lead = min(leads, key=lambda lead: lead.low).stretched(math.sqrt(1 + noise / 2))
        return unless_by_chance(lead, self.mean(self.final))

    def mean(self, rater: str) -> Estimate:
        """Returns a rater's mean agreement, or NaN unless it has most verdicts on every criterion."""
        if rater not in self._means:
            is_whole = all(rater in part.judges and not is_mostly_unread(part, rater) for part in self.slices)
            estimate = mean_agreement(self.slices, rater) if is_whole else Estimate(math.nan)
            self._means[rater] = estimate.stretched(math.sqrt(1 + self.trial.noise)) if rater == ALIGNED else estimate
        return self._means[rater]

    def value(self, rating_slice: RatingSlice, rater: str) -> float:
        """Returns a rater's agreement on one criterion, or NaN if most of its verdicts are missing."""
        if rater not in rating_slice.judges or is_mostly_unread(rating_slice, rater):
            return math.nan
        labels, verdicts = rating_slice.read[rater][["label", "verdict"]].to_numpy(float).T
        return value_of(gain_statistic(rating_slice.criterion).measure, labels, verdicts)

    @cached_property
    def results(self) -> list[Result]:
        """The rows of each criterion, and then those over all criteria."""
        rows = [row for rating_slice in self.slices for row in self._rows_of(rating_slice)]
        languages = {rating_slice.language for rating_slice in self.slices}
        count = sum(len(rating_slice.labels) for rating_slice in self.slices)
        row = Result("", "", languages.pop() if len(languages) == 1 else "", n=count, labels=self.slices[0].origin)
        for rater in (self.before, ALIGNED, TEXT):
            for statistic, name in (("mean_agreement", rater), ("mean_agreement_new_systems", on_new_systems(rater))):
                if not math.isnan(self.mean(name).value):
                    rows.append(row._replace(rater=rater).of(statistic, self.mean(name)))
        reason = "too few verdicts were read" if self.trial.candidate else "no change was worth testing"
        rows.append(row._replace(rater=ALIGNED, versus=self.before).of("gain", self.gain).if_undefined(reason))
        over_text = row._replace(rater=self.final, versus=TEXT).of("gain_over_text", self.gain_over_text)
        rows.append(over_text.if_undefined("the text alone could not be fitted, or too few verdicts were read"))
        if self.is_kept:
            return rows
        return [row.noting("not kept: no gain is shown") if row.rater == ALIGNED else row for row in rows]

    def _rows_of(self, rating_slice: RatingSlice) -> Iterator[Result]:
        statistics = list(agreement_statistics(rating_slice.criterion).values())
        baseline = self._baselines.get((rating_slice.language, rating_slice.criterion.name))
        for rater in (self.before, ALIGNED, TEXT):
            if rater not in rating_slice.judges:
                continue
            row = rating_slice.row(rater)
            noise = self.trial.noise if rater == ALIGNED else 0
            if rater == TEXT and baseline:
                statistics = [statistic for statistic in statistics if statistic.name in baseline.statistics]
                noise = baseline.noise
            if rater != self.before:
                row = row.noting("held out by document")
            rows = list(compare(rating_slice.judges_by_order[rater], row, statistics, by_system=False))
            paired = rating_slice.judges.get(on_new_systems(rater))
            if paired is not None and rating_slice.criterion.graded:
                rows.append(new_systems_row(paired, row))
            elif paired is not None:
                (kappa,) = compare(paired, row, [look_up("kappa")], by_system=False)
                rows.append(kappa._replace(statistic="kappa_new_systems"))
            yield from widened_for_fitting(rows, [], noise)
            if rater != TEXT:
                verdicts = rating_slice.verdicts[rating_slice.verdicts["rater"] == rater]
                yield from coverage(verdicts, rating_slice.criterion, rating_slice.documents, row)

    def study_of(self, rater: str) -> Study:
        """Returns the tested labels with the verdicts of one of the two judges."""
        ratings = self.study.ratings
        return replace(self.study, ratings=ratings[(ratings["source"] != "judge") | (ratings["rater"] == rater)])


def _on_tested_items(rating_slice: RatingSlice, values: np.ndarray | None, asked: list[Rating]) -> list[Rating]:
    """Returns a baseline's verdicts on the items that a judge was asked about, for pairs in both orders."""
    if values is None:
        return []
    keys = {rating.item_key for rating in asked if rating.criterion == rating_slice.criterion.name}
    ratings = [rating for rating in ratings_of(rating_slice, rating_slice.labels, values) if rating.item_key in keys]
    if rating_slice.criterion.pairwise:
        return ratings + [rating._replace(swapped=True) for rating in ratings]
    return ratings
