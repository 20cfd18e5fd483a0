"""How far each probe moved a judge's verdicts (Li et al. 2025, arXiv 2506.22316)."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from typing import Literal

import numpy as np
import pandas as pd

from polyjudge._records.rating import JUDGE
from polyjudge._records.study import Study
from polyjudge._records.variant import BASELINE, RERUN, Variant
from polyjudge._stats.agreement import estimate_statistics, pearson, spearman
from polyjudge._stats.bootstrap import Estimate, group_codes
from polyjudge._stats.comparison import holm
from polyjudge._stats.means import mean_of, mean_of_errors
from polyjudge._stats.permutation import mean_p_value
from polyjudge._stats.shares import share_of

from .results import Result
from .slices import UNIT, consensus, documents_by_id, usual_step
from .statistics import SIGNIFICANCE_LEVEL

POSITION = "position"
"""The probe that shows a pair in both orders."""

# In the probability mode, one prompt gives a slightly different score in another batch.
_ROUNDING_NOISE = 1e-4


def bias_rows(study: Study) -> Iterator[Result]:
    """Yields, for each judge and each form of a probe, how far the verdicts moved.

    A row's `noise` is the same statistic for a plain rerun, and `p` tests the one against the other. It is
    corrected over the judge's probes. Where there are graded labels, further rows give the correlations
    with them under the probe.
    """
    ratings = study.ratings
    first_runs = ratings[(ratings["source"] == JUDGE) & (ratings["repeat"] == 0)]
    by_judge = first_runs.groupby(["rater", "language", "criterion"])
    for (rater, language, criterion_name), verdicts in by_judge:
        if (verdicts["variant"] == "").all():  # This judge was not probed.
            continue
        row = Result(rater, criterion_name, language, signature=verdicts["signature"].iloc[0])
        yield from _with_corrected_p_values(list(_judge_rows(study, verdicts, row)))


def favoured_side(mean_shift: Result) -> Literal["first", "second"] | None:
    """Returns where the response that a judge favours is shown, or None if no side is significant.

    Args:
        mean_shift: That row of the position probe.
    """
    is_significant = mean_shift.p < SIGNIFICANCE_LEVEL and (mean_shift.low > 0 or mean_shift.high < 0)
    if not is_significant:
        return None
    # A verdict is seen from the side of the response that the probe moves from first to second place.
    return "second" if mean_shift.value > 0 else "first"


def _with_corrected_p_values(rows: list[Result]) -> list[Result]:
    """Applies Holm's correction to the rows of each statistic."""
    p_values = np.array([row.p for row in rows])
    for statistic in {row.statistic for row in rows}:
        is_of_statistic = np.array([row.statistic == statistic for row in rows])
        p_values[is_of_statistic] = holm(p_values[is_of_statistic])
    return [row._replace(p=float(p_value)) for row, p_value in zip(rows, p_values, strict=True)]


def _judge_rows(study: Study, verdicts: pd.DataFrame, row: Result) -> Iterator[Result]:
    """Yields the rows of one judge on one criterion in one language."""
    criterion = study.criteria[row.criterion]
    documents = documents_by_id(study, row.language)
    labels = study.labels
    labels = labels[(labels["language"] == row.language) & (labels["criterion"] == row.criterion)]
    can_correlate = criterion.graded and labels["source"].nunique() == 1
    pooled_labels = consensus(labels, criterion, UNIT) if can_correlate else None
    by_variant = {Variant.parse(text): ratings for text, ratings in verdicts.groupby("variant")}

    @cache  # Most probes share one baseline.
    def rerun_and_noise(baseline: Variant, rerun: Variant) -> tuple[pd.DataFrame, dict[str, float]]:
        unchanged = _before_and_after(by_variant[baseline], by_variant[rerun], documents)
        return unchanged, {name: values.mean() for name, values in _changes(unchanged.dropna()).items()}

    for variant, changed in by_variant.items():
        baseline, rerun = _baseline_and_rerun(variant, by_variant)
        if baseline not in by_variant or variant == baseline or variant.form == RERUN:
            continue
        # The position probe changes the order, so its verdicts cannot be matched by order.
        by_order = variant.probe != POSITION
        paired = _before_and_after(by_variant[baseline], changed, documents, by_order=by_order)
        noise: dict[str, float] = {}
        p_values = {}
        if rerun in by_variant:
            unchanged, noise = rerun_and_noise(baseline, rerun)
            if variant != rerun:
                p_values = _p_values_against_rerun(paired, unchanged)

        read = len(paired.dropna())
        failed = len(paired) - read
        probe_row = row._replace(probe=variant.probe, variant=variant.form, n=read, n_failed=failed)
        for statistic, estimate in _shifts(paired, usual_step(criterion)).items():
            result = probe_row.of(statistic, estimate)
            yield result._replace(noise=noise.get(statistic, np.nan), p=p_values.get(statistic, np.nan))
        if pooled_labels is not None:
            yield from _correlation_rows(paired, pooled_labels, labels["source"].iloc[0], probe_row)


def _baseline_and_rerun(variant: Variant, asked: Collection[Variant]) -> tuple[Variant, Variant]:
    """Returns the variant to compare this one with, and the rerun of that variant.

    These are the ordinary question and its rerun, unless the probe has to change them too.
    """
    probe_baseline = Variant(variant.probe, BASELINE)
    if probe_baseline in asked:
        return probe_baseline, Variant(variant.probe, RERUN)
    return Variant(), Variant(RERUN)


def _before_and_after(
    before: pd.DataFrame,
    after: pd.DataFrame,
    documents: Mapping[str, str],
    *,
    by_order: bool = True,
) -> pd.DataFrame:
    """Joins two variants' ratings into a table with the columns `before`, `after` and `group`."""
    keys = [*UNIT, "swapped"] if by_order else UNIT
    before = before[[*keys, "value"]].rename(columns={"value": "before"})
    after = after[[*keys, "value"]].rename(columns={"value": "after"})
    paired = before.merge(after, on=keys)
    return paired.assign(group=paired["example"].map(documents))


def _changes(read: pd.DataFrame) -> pd.DataFrame:
    """Returns each item's part in each statistic. A verdict flips when it rounds to another level."""
    before, after = read["before"], read["after"]
    after = after.mask((after - before).abs() < _ROUNDING_NOISE, before)
    columns = {
        "flip_rate": np.floor(after + 0.5) != np.floor(before + 0.5),
        "mean_absolute_shift": (after - before).abs(),
        "mean_shift": after - before,
        "lower_rate": after < before,
    }
    return pd.DataFrame(columns, dtype=float)


def _shifts(paired: pd.DataFrame, step: float) -> dict[str, Estimate]:
    """Measures how far the verdicts moved. `step` is the `usual_step` of their scale."""
    read = paired.dropna()
    changes = {statistic: values.to_numpy() for statistic, values in _changes(read).items()}
    groups = group_codes(read["group"])
    return {
        "flip_rate": share_of(changes["flip_rate"], groups),
        "mean_absolute_shift": mean_of_errors(changes["mean_absolute_shift"], groups, step),
        "mean_shift": mean_of(changes["mean_shift"], groups, step),
        "lower_rate": share_of(changes["lower_rate"], groups),
    }


def _p_values_against_rerun(probed: pd.DataFrame, unchanged: pd.DataFrame) -> dict[str, float]:
    """Tests, on the items that both read, whether a probe moves the verdicts differently than a rerun does."""
    keys = [key for key in (*UNIT, "swapped") if key in probed]
    shared = probed.merge(unchanged[[*keys, "after"]].rename(columns={"after": "rerun"}), on=keys).dropna()
    if shared.empty:
        return {}
    excess = _changes(shared) - _changes(shared.assign(after=shared["rerun"]))
    groups = group_codes(shared["group"])
    return {str(statistic): mean_p_value(values.to_numpy(), groups) for statistic, values in excess.items()}


def _correlation_rows(paired: pd.DataFrame, labels: pd.Series, origin: str, row: Result) -> Iterator[Result]:
    """Yields the correlations of the verdicts under a probe with the pooled labels of one origin."""
    labelled = paired.merge(labels.rename("label").reset_index()).dropna()
    row = row._replace(n=len(labelled), labels=origin)
    if origin != "human":
        row = row.noting(f"correlations are with {origin} labels, not human ratings")
    correlations = estimate_statistics(
        {"pearson": pearson, "spearman": spearman},
        labelled["label"].to_numpy(),
        labelled["after"].to_numpy(),
        group_codes(labelled["group"]),
    )
    for statistic, estimate in correlations.items():
        yield row.of(statistic, estimate)
