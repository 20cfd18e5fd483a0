"""A map from one judge's verdicts, and perhaps the response's length and n-grams, to the labels."""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from polyjudge._records.calibration import Fit, Term, character_ngrams, length_feature
from polyjudge._records.rating import Failure, Rating
from polyjudge._records.study import Study
from polyjudge._stats.agreement import value_of
from polyjudge._stats.bootstrap import Floats, group_codes
from polyjudge._stats.folds import Mask, fold_masks
from polyjudge._stats.text_ridge import DENSE_WEIGHT, PENALTY, KernelRidge, dense_kernel, ngram_kernel

from .calibration import CannotFitError, check_can_map
from .families import family_codes
from .hindsight import share_of_noise
from .slices import UNIT, RatingSlice, unrounded_means
from .statistics import look_up
from .text_baseline import FOLDS

MOST_ITEMS = 3000
"""A fit inverts a matrix with a row and a column for each item."""

_FEWEST_ITEMS = 20
_FEWEST_DOCUMENTS = 5
# A map has no verdict where one of its inputs has none. So other criteria may cost only this share of the items.
_MOST_LOST = 0.05
# A map with more inputs must lower the squared error by this share.
_LEAST_IMPROVEMENT = 0.01
_THRESHOLDS = 40


class Inputs(IntEnum):
    """What a map reads. Each includes those before it."""

    VERDICTS = 0
    LENGTH = 1
    NGRAMS = 2


class TextMap:
    """Ridge regressions for one criterion in one language. Each fit chooses its inputs on its own documents.

    Args:
        rating_slice: The labels.
        study: The texts, and the judge's verdicts on all criteria.
        judge: The judge's name in it. With None, the map has only the text to go by.
        text: Whether length and n-grams may be inputs.

    Raises:
        CannotFitError: If the criterion or its data allow no fit.
    """

    def __init__(self, rating_slice: RatingSlice, study: Study, judge: str | None, *, text: bool) -> None:
        check_can_map(rating_slice)
        self._slice = rating_slice
        if judge is None:
            labelled = rating_slice.labels.dropna().set_index(UNIT)
            verdicts = pd.DataFrame(index=labelled.index)
        elif judge in rating_slice.judges:
            labelled = rating_slice.asked_of(judge).labels.dropna().set_index(UNIT)
            verdicts = _verdict_columns(rating_slice, study, judge, labelled.index)
        else:
            raise CannotFitError("the judge has no verdict on it")
        is_complete = verdicts.notna().all(axis=1)
        self._unread = labelled[~is_complete].reset_index()
        self.units = labelled[is_complete].reset_index()
        self._verdicts = verdicts[is_complete]
        self._labels = self.units["label"].to_numpy()
        if len(self.units) < _FEWEST_ITEMS or self.units["group"].nunique() < _FEWEST_DOCUMENTS:
            raise CannotFitError("too few items have both a label and a verdict")
        self._groups = group_codes(self.units["group"])
        self._families = family_codes(self.units["system"])

        examples = [study.by_key[example_id, rating_slice.language] for example_id in self.units["example"]]
        texts = [example.responses.get(system) for example, system in zip(examples, self.units["system"], strict=True)]
        self._texts = tuple(response or "" for response in texts)
        has_texts = text and None not in texts and any(texts)
        self._ridges = {
            inputs: KernelRidge(self._kernel(inputs)) for inputs in (Inputs if has_texts else [Inputs.VERDICTS])
        }

    def _dense(self, inputs: Inputs) -> Floats:
        columns = [self._verdicts.to_numpy(float)]
        if inputs >= Inputs.LENGTH:
            columns.append(np.array([[length_feature(text)] for text in self._texts]))
        return np.hstack(columns)

    def _kernel(self, inputs: Inputs) -> Floats:
        kernel = dense_kernel(self._dense(inputs))
        return kernel + _ngram_kernel(self._texts) if inputs == Inputs.NGRAMS else kernel

    def _choose(self, is_left_out: Mask) -> tuple[Inputs, float]:
        """Returns the inputs that predict best across folds of the other rows, and what to add to a prediction."""
        folds = []
        for in_fold in fold_masks(self._groups[~is_left_out], FOLDS):
            folds.append(np.zeros(len(is_left_out), bool))
            folds[-1][~is_left_out] = in_fold
        labels = np.concatenate([self._labels[in_fold] for in_fold in folds])
        best, best_error, best_predictions = Inputs.VERDICTS, np.inf, labels
        for inputs, ridge in self._ridges.items():
            by_fold = []
            for in_fold in folds:
                is_unseen = in_fold | is_left_out
                centred = ridge.held_out(self._labels, is_unseen)[in_fold[is_unseen]]
                by_fold.append(centred + self._labels[~is_unseen].mean())
            predictions = np.concatenate(by_fold)
            error = ((predictions - labels) ** 2).sum()
            if error < (1 - _LEAST_IMPROVEMENT) * best_error:
                best, best_error, best_predictions = inputs, error, predictions
        return best, 0.0 if self._slice.criterion.graded else 0.5 - _best_threshold(labels, best_predictions)

    def held_out(self, is_test: Mask | None = None) -> "HeldOut":
        """Predicts each row from a fit without its fold of documents, or else the test rows from one on the rest."""
        criterion = self._slice.criterion
        new_documents, new_systems, fitted = np.full((3, len(self._labels)), np.nan)
        folds = list(fold_masks(self._groups, FOLDS)) if is_test is None else [is_test]
        families = [] if self._families is None else list(fold_masks(self._families))
        for in_fold in folds:
            inputs, shift = self._choose(in_fold)
            ridge = self._ridges[inputs]
            new_documents[in_fold] = ridge.held_out(self._labels, in_fold) + shift
            fitted[in_fold] = ridge.fitted(self._labels)[in_fold]
            for in_family in families:
                is_unseen, is_wanted = in_fold | in_family, in_fold & in_family
                new_systems[is_wanted] = 0
                if is_wanted.any() and not is_unseen.all():
                    new_systems[is_wanted] = ridge.held_out(self._labels, is_unseen)[is_wanted[is_unseen]] + shift
        rows = ~np.isnan(new_documents)
        # All folds get the same mean label. A fold's own runs against the labels that it lacks.
        values = np.clip(new_documents + self._labels.mean(), criterion.low, criterion.high)
        if not criterion.graded:
            new_systems = np.clip(new_systems + self._labels.mean(), 0, 1)
        unread = ratings_of(self._slice, self._unread, np.full(len(self._unread), np.nan))
        return HeldOut(
            new_documents=ratings_of(self._slice, self.units[rows], values[rows]) + unread,
            new_systems=[] if self._families is None else ratings_of(self._slice, self.units[rows], new_systems[rows]),
            noise=share_of_noise(self._labels[rows], new_documents[rows], fitted[rows]),
        )

    def fit(self) -> Fit:
        """Returns the fit on all rows, as weights that can be saved."""
        from sklearn.linear_model import Ridge  # It takes a second to import.

        inputs, shift = self._choose(np.zeros(len(self._labels), bool))
        dense = self._dense(inputs)
        deviations = dense.std(axis=0)
        # These are the features whose products make the kernel.
        factors = np.sqrt(DENSE_WEIGHT) / np.where(deviations > 1e-9, deviations, np.inf)
        blocks = [sparse.csr_array((dense - dense.mean(axis=0)) * factors)]
        if inputs == Inputs.NGRAMS:
            vectorizer, vectors = _tf_idf(self._texts)
            blocks.append(vectors)
        ridge = Ridge(alpha=PENALTY, solver="lsqr", tol=1e-10).fit(sparse.hstack(blocks, format="csr"), self._labels)

        weights = ridge.coef_[: len(factors)] * factors
        ngrams = {}
        if inputs == Inputs.NGRAMS:
            columns = vectorizer.get_feature_names_out(), vectorizer.idf_, ridge.coef_[len(factors) :]
            for ngram, rarity, weight in zip(*columns, strict=True):
                ngrams[ngram] = (round(float(rarity), 5), round(float(weight), 6))
        return Fit(
            language=self._slice.language,
            criterion=self._slice.criterion.name,
            labels=self._slice.origin,
            items=len(self._labels),
            intercept=_rounded(ridge.intercept_ + shift - dense.mean(axis=0) @ weights),
            terms=tuple(
                Term(rater=rater, criterion=criterion, signature=signature, weight=_rounded(weight))
                for (rater, criterion, signature), weight in zip(self._verdicts.columns, weights, strict=False)
            ),
            length_weight=_rounded(weights[-1]) if inputs >= Inputs.LENGTH else 0,
            ngrams=ngrams,
        )


class HeldOut(NamedTuple):
    """A map's verdicts on items that it was not fitted on. They have no rater yet."""

    new_documents: list[Rating]
    new_systems: list[Rating]
    """From fits that saw no system of the item's family either. Of scores, only the correlation means anything."""
    noise: float
    """The fit's `share_of_noise`."""


def ratings_of(rating_slice: RatingSlice, units: pd.DataFrame, values: Sequence[float] | Floats) -> list[Rating]:
    """Returns a rating without a rater for each of a slice's units. NaN gives a failure."""
    ratings = []
    for (example, system, opponent), value in zip(units[UNIT].itertuples(index=False), values, strict=True):
        rating = Rating(example, rating_slice.language, rating_slice.criterion.name, system, opponent)
        is_read = not np.isnan(value)
        ratings.append(
            rating._replace(value=float(value)) if is_read else rating._replace(failure=Failure.MISSING.value)
        )
    return ratings


def _verdict_columns(rating_slice: RatingSlice, study: Study, judge: str, units: pd.MultiIndex) -> pd.DataFrame:
    """Returns the judge's verdicts on the slice's criterion, and on those others that it nearly always has too."""
    verdicts = study.verdicts
    verdicts = verdicts[(verdicts["rater"] == judge) & (verdicts["language"] == rating_slice.language)]
    by_feature = {
        (judge, criterion, signature): unrounded_means(ratings).reindex(units)
        for (criterion, signature), ratings in verdicts[verdicts["opponent"] == ""].groupby(["criterion", "signature"])
    }
    columns = {key: column for key, column in by_feature.items() if key[1] == rating_slice.criterion.name}
    is_complete = next(iter(columns.values())).notna()
    needed = (1 - _MOST_LOST) * is_complete.sum()
    for key, column in by_feature.items():
        if (is_complete & column.notna()).sum() >= needed:
            columns[key] = column
            is_complete = is_complete & column.notna()
    return pd.DataFrame(columns)


def _best_threshold(labels: Floats, predictions: Floats) -> float:
    """Returns the prediction above which yes gives the best kappa. For a rare answer, a half is never reached."""
    thresholds = np.linspace(predictions.min(), predictions.max(), _THRESHOLDS + 2)[1:-1]
    kappa = look_up("kappa").measure
    kappas = np.nan_to_num([value_of(kappa, labels, 1.0 * (predictions > threshold)) for threshold in thresholds])
    # Of those that are nearly as good, the middle one is least likely to cut through a cluster.
    return float(np.quantile(thresholds[kappas >= kappas.max() - _LEAST_IMPROVEMENT], 0.5, method="lower"))


def _rounded(number: float) -> float:
    """Drops the digits that differ between machines, since the saved weights are signed."""
    return round(float(number), 7)


@lru_cache(maxsize=2)  # The criteria of a task share their texts.
def _ngram_kernel(texts: tuple[str, ...]) -> Floats:
    return ngram_kernel([unicodedata.normalize("NFC", text) for text in texts])


@lru_cache(maxsize=2)
def _tf_idf(texts: tuple[str, ...]) -> tuple[Any, Any]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectorizer = TfidfVectorizer(analyzer=character_ngrams, min_df=3, sublinear_tf=True)
    return vectorizer, vectorizer.fit_transform(texts)
