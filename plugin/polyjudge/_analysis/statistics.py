"""The table of statistics: what a result row can hold, and where each statistic is shown.

To add a measure of agreement, add one entry with a `function` to `STATISTICS`. `agreement`,
both harnesses and the console then show it.
"""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

from polyjudge._records.criterion import Criterion, Kind
from polyjudge._stats import agreement as measures

GRADED: tuple[Kind, ...] = ("ordinal", "interval")
CHOICES: tuple[Kind, ...] = ("binary", "preference")

HarnessTable = Literal["short", "short_if_one_criterion", "full"]
"""The smallest of a harness's tables that holds a statistic. The full table holds them all."""

Scope = Literal["criterion", "probe", "task"]
"""What a harness reports one value for: each criterion, each form of a probe, or the task."""

Requirement = Literal["probabilities", "paper_scoring", "repeats"]
"""A judge's setting without which a statistic does not exist."""

# The console's tables, by their titles. The main table is titled after its labels.
MAIN_TABLE = ""
SYSTEMS_TABLE = "by system"
PARTS_TABLE = "Pearson without the help of known systems"
MEANS_TABLE = "mean scores"
PEOPLE_TABLE = "each rater against the other people"
DIAGNOSTICS_TABLE = "diagnostics"
LANGUAGES_TABLE = "on parallel items"

SIGNIFICANCE_LEVEL = 0.05
"""A row's `p` is significant below this."""

HEADLINE = "agreement"
"""The one number of a task or a set: the mean of the leading statistics."""

FAILED = "failed_"
"""The start of `failed_<cause>`, the share of calls that failed for one cause."""


@dataclass(frozen=True)
class Statistic:
    """One entry of the table of statistics."""

    name: str
    """Its name in the `statistic` column."""
    _: KW_ONLY
    higher_is_better: bool | None
    """None where neither end is better, as for a signed shift, or where nobody has said."""
    function: measures.Statistic | None = None
    """Computes it from labels, verdicts and weights. None if an analysis of its own does."""
    kinds: tuple[Kind, ...] = GRADED + CHOICES
    """The kinds of criterion that it applies to."""
    leads: bool = False
    """Whether conclusions and the headline go by it. Each kind of criterion has one such statistic."""
    is_compared: bool = False
    """Whether it too has rows with the gaps between raters, as the leading statistic does."""
    limits: tuple[float, float] = (-math.inf, math.inf)
    """For a measure of agreement, the lowest and the highest value that it can have."""
    is_correlation: bool = False
    """Whether it keeps its meaning where the labels and the verdicts are on different scales."""
    is_prefix: bool = False
    """Whether the entry stands for all names that start with `name`."""

    harness_table: HarnessTable | None = None
    """None if lm-eval and Inspect do not report it."""
    system_harness_table: HarnessTable | None = None
    """The same for its value over systems' means. `system_correlations` computes such values."""
    scope: Scope = "criterion"
    requires: tuple[Requirement, ...] = ()

    console_table: str | None = MAIN_TABLE
    """The title of its table on the console. None if it stands in no table."""
    short_name: str = ""
    """Its column's heading, where that is not its name with spaces."""
    console_interval: bool = True
    """Whether the console prints its interval. Tables would be too wide with all of them."""
    is_count: bool = False
    """Whether it is printed without decimals."""
    difference_in: str = ""
    """For a test between two raters, which the console prints as a sentence: what is compared."""

    report_title: str = ""
    """Its name in the report's plots. Empty if the report draws no plot of its own for it."""

    @property
    def heading(self) -> str:
        """The heading of its column on the console."""
        return self.short_name or self.name.replace("_", " ")

    @property
    def measure(self) -> measures.Statistic:
        """Its `function`, for a statistic that must have one."""
        if self.function is None:
            raise TypeError(f"{self.name} is not computed from labels and verdicts.")
        return self.function


STATISTICS = (
    # A judge against the labels. Rows and metrics come in this order.
    Statistic(
        "pearson",
        higher_is_better=True,
        function=measures.pearson,
        is_correlation=True,
        limits=(-1, 1),
        kinds=GRADED,
        is_compared=True,
        harness_table="short",
        system_harness_table="full",
        report_title="Pearson correlation",
    ),
    Statistic(
        "spearman",
        higher_is_better=True,
        function=measures.spearman,
        is_correlation=True,
        limits=(-1, 1),
        kinds=GRADED,
        leads=True,
        harness_table="short",
        system_harness_table="short",
        report_title="Spearman correlation",
    ),
    Statistic(
        "kendall",
        higher_is_better=True,
        function=measures.kendall,
        is_correlation=True,
        limits=(-1, 1),
        kinds=GRADED,
        harness_table="short",
        system_harness_table="full",
        console_interval=False,
    ),
    Statistic(
        "weighted_kappa",
        higher_is_better=True,
        function=measures.weighted_kappa,
        limits=(-1, 1),
        kinds=("ordinal",),
        harness_table="short_if_one_criterion",
        short_name="w.kappa",
        console_interval=False,
    ),
    Statistic(
        "exact_agreement",
        higher_is_better=True,
        function=measures.exact_agreement,
        limits=(0, 1),
        kinds=("ordinal",),
        harness_table="short_if_one_criterion",
        short_name="exact",
        console_interval=False,
    ),
    Statistic(
        "within_one",
        higher_is_better=True,
        function=measures.within_one,
        limits=(0, 1),
        kinds=("ordinal",),
        harness_table="short_if_one_criterion",
        console_interval=False,
    ),
    Statistic(
        "mse",
        higher_is_better=False,
        function=measures.mse,
        limits=(0, math.inf),
        kinds=GRADED,
        harness_table="short_if_one_criterion",
        console_interval=False,
    ),
    Statistic(
        "accuracy",
        higher_is_better=True,
        function=measures.exact_agreement,
        limits=(0, 1),
        kinds=CHOICES,
        is_compared=True,
        harness_table="short",
        report_title="Accuracy",
    ),
    Statistic(
        "kappa",
        higher_is_better=True,
        function=measures.kappa,
        limits=(-1, 1),
        kinds=CHOICES,
        leads=True,
        harness_table="short",
        report_title="Cohen's kappa",
    ),
    Statistic(
        "precision",
        higher_is_better=True,
        function=measures.precision,
        limits=(0, 1),
        kinds=("binary",),
        harness_table="short",
        console_interval=False,
    ),
    Statistic(
        "recall",
        higher_is_better=True,
        function=measures.recall,
        limits=(0, 1),
        kinds=("binary",),
        harness_table="short",
        console_interval=False,
    ),
    Statistic(
        "f1",
        higher_is_better=True,
        function=measures.f1,
        limits=(0, 1),
        kinds=("binary",),
        harness_table="short",
        console_interval=False,
    ),
    Statistic(
        "balanced_accuracy",
        higher_is_better=True,
        function=measures.balanced_accuracy,
        limits=(0, 1),
        kinds=("binary",),
        harness_table="short",
    ),
    Statistic(
        "pearson_within_system",
        higher_is_better=True,
        limits=(-1, 1),
        kinds=GRADED,
        console_table=PARTS_TABLE,
        short_name="within a system",
    ),
    Statistic(
        "pearson_new_systems",
        higher_is_better=True,
        limits=(-1, 1),
        kinds=GRADED,
        console_table=PARTS_TABLE,
        short_name="on new systems",
    ),
    Statistic("auc", higher_is_better=True, kinds=("binary",), requires=("probabilities",)),
    Statistic(HEADLINE, higher_is_better=True, limits=(-1, 1), scope="task", console_table=None),
    # A judge alone: how steady it was, and how much of it was read.
    Statistic(
        "position_consistency",
        higher_is_better=True,
        kinds=("preference",),
        harness_table="short",
        short_name="same in both orders",
    ),
    Statistic(
        "repeat_alpha",
        higher_is_better=True,
        harness_table="short",
        requires=("paper_scoring", "repeats"),
    ),
    Statistic(
        "read",
        higher_is_better=True,
        harness_table="short",
        scope="task",
        console_table=None,
    ),
    Statistic(
        "mass",
        higher_is_better=True,
        harness_table="short",
        scope="task",
        requires=("probabilities",),
    ),
    Statistic(
        "zeros",
        higher_is_better=False,
        harness_table="short",
        scope="task",
        requires=("paper_scoring",),
        is_count=True,
    ),
    Statistic(
        "split_votes",
        higher_is_better=False,
        kinds=("binary",),
        harness_table="short",
        scope="task",
        requires=("repeats",),
        is_count=True,
    ),
    Statistic(
        FAILED,
        higher_is_better=False,
        is_prefix=True,
        harness_table="short",
        scope="task",
        console_table=None,
    ),
    Statistic("disagreement", higher_is_better=False),
    Statistic("mean", higher_is_better=None),
    # How far a probe moved the verdicts.
    Statistic(
        "flip_rate",
        higher_is_better=False,
        harness_table="short",
        scope="probe",
        report_title="Flip rate",
    ),
    Statistic("mean_absolute_shift", higher_is_better=False, harness_table="full", scope="probe"),
    Statistic(
        "mean_shift",
        higher_is_better=None,
        harness_table="short",
        scope="probe",
        report_title="Mean shift",
    ),
    Statistic(
        "lower_rate",
        higher_is_better=None,
        harness_table="full",
        scope="probe",
        console_interval=False,
    ),
    # Each rater against the other people.
    Statistic("alpha", higher_is_better=True, console_table=PEOPLE_TABLE),
    Statistic(
        "pearson_vs_others",
        higher_is_better=True,
        kinds=GRADED,
        console_table=PEOPLE_TABLE,
        short_name="pearson",
        console_interval=False,
    ),
    Statistic(
        "spearman_vs_others",
        higher_is_better=True,
        kinds=GRADED,
        console_table=PEOPLE_TABLE,
        short_name="spearman",
    ),
    Statistic(
        "accuracy_vs_others",
        higher_is_better=True,
        kinds=CHOICES,
        console_table=PEOPLE_TABLE,
        short_name="accuracy",
    ),
    Statistic(
        "kappa_vs_others",
        higher_is_better=True,
        kinds=CHOICES,
        console_table=PEOPLE_TABLE,
        short_name="kappa",
    ),
    Statistic("pearson_gap_to_people", higher_is_better=True, kinds=GRADED, console_table=None),
    Statistic("accuracy_gap_to_people", higher_is_better=True, kinds=CHOICES, console_table=None),
    Statistic("spearman_gap_to_people", higher_is_better=True, kinds=GRADED, console_table=PEOPLE_TABLE),
    Statistic("kappa_gap_to_people", higher_is_better=True, kinds=CHOICES, console_table=PEOPLE_TABLE),
    Statistic("alt_test_winning_rate", higher_is_better=True, console_table=None),
    Statistic(
        "alt_test_winning_rate_by_document",
        higher_is_better=True,
        console_table=PEOPLE_TABLE,
        short_name="alt-test wins",
    ),
    Statistic(
        "alt_test_advantage",
        higher_is_better=True,
        console_table=PEOPLE_TABLE,
        short_name="advantage",
    ),
    # One rater minus another.
    Statistic("pearson_difference", higher_is_better=True, kinds=GRADED, console_table=None, difference_in="pearson"),
    Statistic("spearman_difference", higher_is_better=True, kinds=GRADED, console_table=None, difference_in="spearman"),
    Statistic(
        "accuracy_difference", higher_is_better=True, kinds=CHOICES, console_table=None, difference_in="accuracy"
    ),
    Statistic("kappa_difference", higher_is_better=True, kinds=CHOICES, console_table=None, difference_in="kappa"),
    Statistic("auc_difference", higher_is_better=True, kinds=("binary",), console_table=None),
    # Diagnostics.
    Statistic("pearson_gap_to_baseline", higher_is_better=True, kinds=GRADED, console_table=None),
    Statistic("accuracy_gap_to_baseline", higher_is_better=True, kinds=CHOICES, console_table=None),
    Statistic("spearman_gap_to_no_model", higher_is_better=True, kinds=GRADED, console_table=DIAGNOSTICS_TABLE),
    Statistic("kappa_gap_to_no_model", higher_is_better=True, kinds=CHOICES, console_table=DIAGNOSTICS_TABLE),
    Statistic("levels_used", higher_is_better=None, kinds=GRADED, console_table=DIAGNOSTICS_TABLE),
    Statistic(
        "levels_told_apart",
        higher_is_better=True,
        kinds=GRADED,
        console_table=DIAGNOSTICS_TABLE,
        is_count=True,
    ),
    Statistic(
        "levels_r2",
        higher_is_better=True,
        kinds=GRADED,
        console_table=DIAGNOSTICS_TABLE,
        short_name="their R²",
    ),
    Statistic(
        "pairwise_accuracy",
        higher_is_better=True,
        kinds=GRADED,
        console_table=DIAGNOSTICS_TABLE,
    ),
    Statistic("tie_epsilon", higher_is_better=None, kinds=GRADED, console_table=None),
    Statistic("self_preference", higher_is_better=None, console_table=DIAGNOSTICS_TABLE),
    # Translations of one item.
    Statistic("shift_from_english", higher_is_better=None, console_table=LANGUAGES_TABLE),
    Statistic("pass_rate", higher_is_better=None, kinds=GRADED, console_table=LANGUAGES_TABLE),
    Statistic(
        "fleiss_kappa",
        higher_is_better=True,
        kinds=("ordinal", *CHOICES),
        console_table=LANGUAGES_TABLE,
    ),
    # Calibration.
    Statistic("weight", higher_is_better=None, console_table=None),
    Statistic("corrected_mean", higher_is_better=None, console_table=MEANS_TABLE),
    Statistic("human_mean", higher_is_better=None, console_table=MEANS_TABLE),
    Statistic("judge_mean", higher_is_better=None, console_table=MEANS_TABLE),
    Statistic(
        "more_labels_needed",
        higher_is_better=False,
        console_table=MEANS_TABLE,
        is_count=True,
    ),
    Statistic("kappa_new_systems", higher_is_better=True, kinds=("binary",), limits=(-1, 1), console_table=None),
    # Aligning: means over all criteria, of Pearson's r for scores and otherwise of kappa.
    Statistic("mean_agreement", higher_is_better=True, console_table=None),
    Statistic("mean_agreement_new_systems", higher_is_better=True, console_table=None),
    Statistic("gain", higher_is_better=True, console_table=None),
    Statistic("gain_over_text", higher_is_better=True, console_table=None),
    # The share of written responses that `synthesize` kept or dropped.
    Statistic("kept", higher_is_better=True),
    Statistic("kept_level_", higher_is_better=True, is_prefix=True),
    Statistic("dropped_", higher_is_better=False, is_prefix=True),
)

_BY_NAME = {statistic.name: statistic for statistic in STATISTICS}


def look_up(name: str) -> Statistic:
    """Returns the entry for a name in the `statistic` column.

    A name that the table lacks, such as a plugin's, gets the defaults and no direction.
    """
    if name in _BY_NAME:
        return _BY_NAME[name]
    for statistic in STATISTICS:
        if statistic.is_prefix and name.startswith(statistic.name):
            return replace(statistic, name=name)
    return Statistic(name, higher_is_better=None)


def higher_is_better(statistic: str) -> bool | None:
    """Returns the direction of a built-in statistic, or None if it has none or is unknown."""
    return look_up(statistic).higher_is_better


def console_table(statistic: str, level: str) -> str | None:
    """Returns the title of the console's table for a row, or None if no table holds the row.

    Args:
        statistic: The row's `statistic`.
        level: The row's `level`: `item`, `system` or `person`.
    """
    title = look_up(statistic).console_table
    if level == "person":
        return None
    if level == "system" and title == MAIN_TABLE:
        return SYSTEMS_TABLE
    return title


def failure_cause(statistic: str) -> str | None:
    """Returns the cause that a `failed_<cause>` statistic counts, or None for any other."""
    if statistic.startswith(FAILED):
        return statistic.removeprefix(FAILED)
    return None


def agreement_statistics(
    criterion: Criterion,
    plugins: Mapping[str, Statistic] | None = None,
) -> dict[str, Statistic]:
    """Returns, by name, the statistics that compare verdicts with labels on a criterion.

    Args:
        criterion: Its kind decides which statistics apply.
        plugins: The metrics of plugins, which follow the built-in statistics.
    """
    candidates = [*STATISTICS, *(plugins or {}).values()]
    return {
        statistic.name: statistic
        for statistic in candidates
        if statistic.function
        and criterion.kind in statistic.kinds
        and (criterion.fixed_scale or statistic.is_correlation)
    }


def leading_statistic(criterion: Criterion) -> Statistic:
    """Returns the statistic that conclusions go by: Spearman's correlation for scores, and otherwise kappa."""
    statistics = agreement_statistics(criterion).values()
    return next(statistic for statistic in statistics if statistic.leads)


def compared_statistics(criterion: Criterion) -> list[Statistic]:
    """Returns the statistics in which raters are compared: Pearson's r or accuracy, and then the leading one."""
    statistics = agreement_statistics(criterion).values()
    return [statistic for statistic in statistics if statistic.is_compared or statistic.leads]
