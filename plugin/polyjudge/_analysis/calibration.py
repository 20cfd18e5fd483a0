"""Fits a panel of judges, criteria and length to the labels, and tests it on unseen documents."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from polyjudge._judging.calibrated import PANEL
from polyjudge._records.calibration import Fit, Term, length_feature
from polyjudge._records.signature import Signature
from polyjudge._records.study import Study
from polyjudge._stats import ridge
from polyjudge._stats.agreement import CORRELATIONS, value_of
from polyjudge._stats.bootstrap import Codes, Floats, group_codes
from polyjudge._stats.comparison import p_value_of_interval

from .agreement import compare, new_systems_row
from .contrasts import contrast
from .families import family_codes
from .hindsight import share_of_noise, widened_for_fitting
from .results import Result
from .slices import UNIT, RatingSlice, unrounded_means
from .statistics import agreement_statistics, compared_statistics

MIN_DOCUMENTS = 10
# A judge is used only if it has a verdict on this share of the items.
_MIN_COVERAGE = 0.5
# A feature is named by its rater, criterion and signature.
_LENGTH_FEATURE = ("length", "", "")


class CannotFitError(Exception):
    """Says why a criterion gets no fit. The other criteria may still get one."""


class _TrainingData(NamedTuple):
    """The labelled units that have every feature."""

    features: Floats
    labels: Floats
    groups: Codes
    is_complete: np.ndarray
    """For each labelled unit, whether it is one of these."""


def check_can_map(rating_slice: RatingSlice) -> None:
    """Raises a CannotFitError if a criterion has no scale to map onto."""
    if rating_slice.criterion.pairwise:
        raise CannotFitError("pairs have no scale to map onto")
    if not rating_slice.criterion.fixed_scale:
        raise CannotFitError("its labels have no fixed scale to map onto")


def fit_panel(
    rating_slice: RatingSlice, study: Study, *, other_criteria: bool, length: bool
) -> tuple[Fit, list[Result]]:
    """Fits a ridge regression from the judges' verdicts to the labels.

    Args:
        rating_slice: The labels and verdicts of one criterion in one language.
        study: The study that holds the texts and the verdicts on other criteria.
        other_criteria: Whether the verdicts on other criteria are features too.
        length: Whether the response's length is a feature too.

    Returns:
        The fit on all items, and rows that measure it on held-out documents.

    Raises:
        CannotFitError: If the criterion or its data allow no fit.
    """
    check_can_map(rating_slice)
    labelled = rating_slice.labels.dropna().set_index(UNIT)
    features = _verdict_features(rating_slice, study, labelled.index, other_criteria=other_criteria)
    if features.empty:
        raise CannotFitError("no judge has rated half of its labelled items")
    if length and (lengths := _length_features(study, rating_slice.language, labelled.index)):
        features[_LENGTH_FEATURE] = lengths

    data = _training_data(features, labelled)
    line = ridge.fit(data.features, data.labels, data.groups)
    results = _held_out_rows(rating_slice, labelled, data, data.features @ line.weights + line.intercept)
    results += _weight_rows(rating_slice, features.columns, line.weights, data)
    weights = dict(zip(features.columns, line.weights, strict=True))
    length_weight = weights.pop(_LENGTH_FEATURE, 0)
    terms = tuple(
        Term(rater=rater, criterion=criterion, signature=signature, weight=weight)
        for (rater, criterion, signature), weight in weights.items()
    )
    fit = Fit(
        language=rating_slice.language,
        criterion=rating_slice.criterion.name,
        labels=rating_slice.origin,
        items=len(data.labels),
        intercept=line.intercept,
        terms=terms,
        length_weight=length_weight,
    )
    return fit, results


def _verdict_features(
    rating_slice: RatingSlice, study: Study, units: pd.MultiIndex, *, other_criteria: bool
) -> pd.DataFrame:
    """Returns a column of verdicts on the units for each judge and criterion.

    Juries and earlier panels are left out, because they only repeat their members.
    """
    verdicts = study.verdicts
    is_single_response = verdicts["opponent"] == ""
    verdicts = verdicts[is_single_response & (verdicts["language"] == rating_slice.language)]
    if not other_criteria:
        verdicts = verdicts[verdicts["criterion"] == rating_slice.criterion.name]

    columns = {}
    by_feature = verdicts.groupby(["rater", "criterion", "signature"])
    for (rater, criterion, signature), ratings in by_feature:
        if Signature.parse(signature).model in ("jury", PANEL):
            continue
        column = unrounded_means(ratings).reindex(units)
        if column.notna().mean() >= _MIN_COVERAGE:
            columns[rater, criterion, signature] = column
    return pd.DataFrame(columns)


def _length_features(study: Study, language: str, units: pd.MultiIndex) -> list[float] | None:
    """Returns the length feature of each unit's response, or None if a response is unknown."""
    lengths = []
    for example_id, system, _ in units:
        responses = study.by_key[example_id, language].responses
        if system not in responses:
            return None
        lengths.append(length_feature(responses[system]))
    return lengths


def _training_data(features: pd.DataFrame, labelled: pd.DataFrame) -> _TrainingData:
    """Returns the units that have every feature, if they are enough for a fit."""
    is_complete = features.notna().all(axis=1).to_numpy()
    labels = labelled["label"][is_complete].to_numpy()
    groups = group_codes(labelled["group"][is_complete])
    if len(np.unique(groups)) < MIN_DOCUMENTS or np.ptp(labels) == 0:
        raise CannotFitError(
            f"it needs labels that vary, on {MIN_DOCUMENTS} documents or more with every judge's verdict"
        )
    return _TrainingData(features[is_complete].to_numpy(), labels, groups, is_complete)


def _held_out_rows(
    rating_slice: RatingSlice,
    labelled: pd.DataFrame,
    data: _TrainingData,
    fitted: Floats,
) -> list[Result]:
    """Returns the panel's agreement on held-out documents, and that of the best single judge.

    `fitted` is what the fit on all items predicts for those same items.
    """
    criterion = rating_slice.criterion

    def beside_labels(predictions: Floats) -> pd.DataFrame:
        verdicts = np.full(len(labelled), np.nan)
        verdicts[data.is_complete] = predictions if criterion.graded else predictions > 0.5
        return labelled.assign(verdict=verdicts).reset_index()

    predictions = ridge.held_out_predictions(data.features, data.labels, data.groups)
    predictions = predictions.clip(criterion.low, criterion.high)
    paired = beside_labels(predictions)
    with_hindsight = beside_labels(fitted.clip(criterion.low, criterion.high))

    row = rating_slice.row(PANEL).noting("held out by document")
    for judge in rating_slice.learned_counts:
        row = row.noting(f"too good, since {judge} learned from some of these items")
    statistics = agreement_statistics(criterion).values()
    correlations = [statistic for statistic in statistics if statistic.name in CORRELATIONS]
    others = [statistic for statistic in statistics if statistic.name not in CORRELATIONS]
    results = list(compare(paired, row, others))
    if criterion.graded:
        # Holding out a fold moves the mean of the rest away from it, which biases correlations.
        paired.loc[data.is_complete, "verdict"] -= ridge.fold_drift(data.labels, data.groups)
        results = [*compare(paired, row, correlations, by_system=False), *results]
        if (families := family_codes(paired.loc[data.is_complete, "system"])) is not None:
            on_new_systems = ridge.new_family_predictions(data.features, data.labels, data.groups, families)
            results.append(new_systems_row(beside_labels(on_new_systems), row))
        if ((predictions - data.labels) ** 2).mean() >= data.labels.var():
            note = "the fit predicts no better than the mean label"
            results = [result.noting(note) for result in results]
    noise = share_of_noise(data.labels, predictions - ridge.fold_drift(data.labels, data.groups), fitted)
    hindsight_rows = compare(with_hindsight, row, statistics, by_system=False)
    paired["hindsight"] = with_hindsight["verdict"]
    return [*widened_for_fitting(results, hindsight_rows, noise), *_best_judge_rows(rating_slice, paired, noise)]


def _best_judge_rows(rating_slice: RatingSlice, panel_paired: pd.DataFrame, noise: float) -> Iterator[Result]:
    """Yields the best single judge's agreement on the panel's items, and the panel's lead over it.

    That judge is picked with hindsight, which favours it over the panel. `noise` is the panel's `share_of_noise`.
    """
    criterion = rating_slice.criterion
    compared = compared_statistics(criterion)
    shared_by_judge = {}
    for judge, paired in rating_slice.judges.items():
        judge_verdicts = paired[[*UNIT, "verdict"]].rename(columns={"verdict": "other"})
        shared = panel_paired.merge(judge_verdicts).dropna()
        if len(shared) >= _MIN_COVERAGE * panel_paired["verdict"].count():
            shared_by_judge[judge] = shared
    if not shared_by_judge:
        return

    def agreement_of(judge: str) -> float:
        """Returns the judge's agreement, or minus infinity where that is undefined."""
        shared = shared_by_judge[judge]
        value = value_of(compared[0].measure, shared["label"].to_numpy(), shared["other"].to_numpy())
        return float(np.nan_to_num(value, nan=-np.inf))

    best_judge = max(shared_by_judge, key=agreement_of)
    shared = shared_by_judge[best_judge]
    row = rating_slice.row(best_judge).noting("the best single judge, uncalibrated")
    statistics = agreement_statistics(criterion).values()
    yield from compare(shared.assign(verdict=shared["other"]), row, statistics, by_system=False)
    lead_row = rating_slice.row(PANEL)._replace(versus=best_judge)
    # A fit to scores minimises squared errors, so Pearson's r says all. For yes or no, accuracy alone would mislead.
    for statistic in compared[:1] if criterion.graded else compared:
        lead = contrast(shared, statistic, lead_row)
        with_hindsight = contrast(shared.assign(verdict=shared["hindsight"]), statistic, lead_row)
        (widened,) = widened_for_fitting([lead], [with_hindsight], noise)
        # The test takes the verdicts as fixed too, so it may claim no more than the wider interval does.
        yield widened._replace(p=float(np.fmax(lead.p, p_value_of_interval(widened.estimate))))


def _weight_rows(
    rating_slice: RatingSlice, feature_names: pd.Index, weights: Floats, data: _TrainingData
) -> Iterator[Result]:
    """Yields each feature's weight, in points per standard deviation of the feature."""
    row = rating_slice.row(PANEL)._replace(n=len(data.labels))
    standardised = weights * data.features.std(axis=0)
    for (rater, criterion, _), weight in zip(feature_names, standardised, strict=True):
        feature = f"{rater}: {criterion}" if criterion else rater
        warning = rating_slice.row(rater).judge_warning
        note = f"the fit uses {rater}: {warning}" if warning else ""
        yield row._replace(versus=feature).of("weight", weight).noting(note)
