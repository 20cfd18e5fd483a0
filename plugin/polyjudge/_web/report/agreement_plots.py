"""The report's plots of how well the judges agree with the labels."""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from polyjudge._analysis.agreement import compare
from polyjudge._analysis.baseline_rows import baseline_rows
from polyjudge._analysis.baselines import CHRF, LENGTH, MAJORITY, TEXT
from polyjudge._analysis.ceiling import EPSILON, PEOPLE, ceiling_rows
from polyjudge._analysis.coverage import coverage
from polyjudge._analysis.results import Result, results_table
from polyjudge._analysis.scorecard.reading import COMPARABLE_SHARE
from polyjudge._analysis.slices import RatingSlice
from polyjudge._analysis.statistics import Statistic, agreement_statistics, leading_statistic
from polyjudge._records.study import Study

from .plots import DotPlot, ScatterPlot, dot_plot, failure_remarks, scatter_plot
from .score_levels import confusion_matrix

Row = Any
"""A row of a results table, as `itertuples` gives it."""

_BASELINE_LABELS = {
    LENGTH: "Longer is better",
    CHRF: "Overlap with the reference",
    TEXT: "Formula on the characters",
    MAJORITY: "Commonest label",
}

# The columns of the table under the plots, by statistic.
_TABLE_HEADINGS = {
    "pearson": "Pearson",
    "pearson_within_system": "Pearson within a system",
    "pearson_new_systems": "Pearson on new systems",
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "precision": "Precision of yes",
    "recall": "Recall of yes",
    "f1": "F1 of yes",
    "position_consistency": "Same in both orders",
}


class StatisticsTable(NamedTuple):
    """Statistics other than the leading one."""

    headings: dict[str, str]
    """By statistic, for those that some rater has."""
    lines: list[dict[str, Row]]
    """For each rater, its rows by statistic."""


class SliceAgreement(NamedTuple):
    """The judges against the labels of one origin, on one criterion in one language."""

    rating_slice: RatingSlice
    criterion: str
    """Its name in the whole study, where it may start with the name of its task."""
    statistic: Statistic
    """The statistic by which the judges are compared."""
    row_by_judge: dict[str, Row]
    """Each judge's row of that statistic."""
    judges_plot: DotPlot | None
    """The judges, and then the baselines."""
    ceiling_plot: DotPlot | None
    tokens_plot: ScatterPlot | None
    table: StatisticsTable
    confusion_by_judge: dict[str, list[list[int]]]


def slice_agreement(rating_slice: RatingSlice, study: Study, name: str) -> SliceAgreement:
    """Measures the judges, the baselines and the people on one slice, and returns the plots.

    Args:
        rating_slice: The ratings of one language and criterion.
        study: The study that holds the texts.
        name: The criterion's name in the whole study.
    """
    criterion = rating_slice.criterion
    statistic = leading_statistic(criterion)
    # The judges' leads over the baselines come last. They are slow, and no plot shows them.
    baselines = takewhile(lambda row: row.rater not in rating_slice.judges, baseline_rows(rating_slice, study))
    results = [*_judge_rows(rating_slice), *baselines, *ceiling_rows(rating_slice, EPSILON)]
    rows = results_table((row for row in results if row.level == "item"), "baseline_rule")
    rows = _labelled(rows, rating_slice)
    if criterion.graded:
        rows = _with_length_as_it_fits(rows, statistic)

    leading_rows = _best_first(rows, statistic.name)
    of_judges = leading_rows[leading_rows["judge"] != ""]
    return SliceAgreement(
        rating_slice=rating_slice,
        criterion=name,
        statistic=statistic,
        row_by_judge={row.rater: row for row in of_judges.itertuples()},
        judges_plot=dot_plot(leading_rows),
        ceiling_plot=dot_plot(_best_first(rows, f"{statistic.name}_vs_others")),
        tokens_plot=_tokens_plot(of_judges, rating_slice.verdicts),
        table=_statistics_table(rows, [*leading_rows["rater"], MAJORITY]),
        confusion_by_judge={
            judge: confusion_matrix(rating_slice.judges_by_order[judge], criterion)
            for judge in of_judges["rater"]
            if criterion.fixed_scale
        },
    )


def _judge_rows(rating_slice: RatingSlice) -> Iterator[Result]:
    """Yields the judges' statistics that the report shows. As in the scorecard, a failure never counts as 0."""
    criterion = rating_slice.criterion
    statistics = agreement_statistics(criterion).values()
    shown = [statistic for statistic in statistics if statistic.leads or statistic.name in _TABLE_HEADINGS]
    for judge, verdicts in rating_slice.verdicts.groupby("rater"):
        row = rating_slice.row(judge)
        yield from compare(rating_slice.judges_by_order[judge], row, shown, by_system=False)
        yield from coverage(verdicts, criterion, rating_slice.documents, row)


def _labelled(rows: pd.DataFrame, rating_slice: RatingSlice) -> pd.DataFrame:
    """Adds the columns that a dot plot needs."""
    raters = rows["rater"]
    is_judge = raters.isin(rating_slice.judges)
    labels = raters.map({**_BASELINE_LABELS, PEOPLE: "A person"}).fillna(raters).mask(is_judge, raters)
    labels = labels.mask((raters == LENGTH) & (rows["baseline_rule"] == "shorter"), "Shorter is better")
    labels = labels.mask((raters == LENGTH) & (rows["baseline_rule"] == "threshold"), "A limit on length")
    return rows.assign(
        label=labels,
        judge=raters.where(is_judge, ""),
        kind=np.select([is_judge, raters == PEOPLE], ["", "human"], "baseline"),
        remark=failure_remarks(rows),
    )


def _with_length_as_it_fits(rows: pd.DataFrame, statistic: Statistic) -> pd.DataFrame:
    """Turns a negative correlation with length into a positive one with shortness, as the scorecard does."""
    is_length = rows["rater"] == LENGTH
    if not (is_length & (rows["statistic"] == statistic.name) & (rows["value"] < 0)).any():
        return rows
    rows = rows.copy()
    rows.loc[is_length, "label"] = "Shorter is better"
    rows.loc[is_length, ["value", "low", "high"]] = -rows.loc[is_length, ["value", "high", "low"]].to_numpy()
    return rows


def _best_first(rows: pd.DataFrame, statistic: str) -> pd.DataFrame:
    """Returns the rows of one statistic, the highest value first.

    The baselines come after the judges, and so does a judge that read far fewer items than another.
    """
    rows = rows[rows["statistic"] == statistic]
    is_judge = rows["judge"] != ""
    read_few = is_judge & (rows["n"] < COMPARABLE_SHARE * rows.loc[is_judge, "n"].max())
    rows = rows.assign(is_baseline=rows["kind"] == "baseline", read_few=read_few)
    rows = rows.assign(remark=rows["remark"].mask(read_few & (rows["remark"] == ""), "on far fewer items"))
    return rows.sort_values(["is_baseline", "read_few", "value"], ascending=[True, True, False])


def _statistics_table(rows: pd.DataFrame, raters: list[str]) -> StatisticsTable:
    rows = rows[rows["statistic"].isin(_TABLE_HEADINGS)]
    lines: dict[str, dict[str, Row]] = {rater: {} for rater in raters}
    for row in rows.itertuples():
        lines.setdefault(row.rater, {})[row.statistic] = row
    shown = set(rows["statistic"])
    headings = {name: heading for name, heading in _TABLE_HEADINGS.items() if name in shown}
    return StatisticsTable(headings, [line for line in lines.values() if line])


def _tokens_plot(of_judges: pd.DataFrame, verdicts: pd.DataFrame) -> ScatterPlot | None:
    """Returns the plot of agreement against tokens per call, for judges that counted tokens."""
    tokens = verdicts["input_tokens"] + verdicts["output_tokens"]
    mean_tokens = of_judges["rater"].map(tokens.groupby(verdicts["rater"]).mean())
    has_tokens = mean_tokens > 0
    if not has_tokens.any():
        return None
    rows = of_judges[has_tokens]
    return scatter_plot(mean_tokens[has_tokens], rows["value"], rows["rater"], include=(0,))
