"""Checks results against conditions such as `spearman.low>=0.6`."""

import math
import operator
import re
from collections.abc import Sequence
from typing import NamedTuple

from polyjudge._analysis.results import Result
from polyjudge._analysis.scorecard.reading import LEAST_SHARE_READ
from polyjudge._analysis.statistics import HEADLINE, STATISTICS, look_up
from polyjudge._catalog.metrics import plugin_metrics
from polyjudge._records.errors import PolyjudgeError, abbreviated, suggest

_FORM = re.compile(
    r"(?:(?P<criterion>.+):)?\s*(?P<statistic>\w+)(?:\.(?P<field>\w+))?"
    r"\s*(?P<sign>[<>]=?)\s*(?P<limit>[-+]?(?:\d+\.?\d*|\.\d+))"
)
_COMPARISONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_FIELDS = ("value", "low", "high", "n", "n_failed")
_SYSTEM = "system_"


class Requirement(NamedTuple):
    """One condition of --require."""

    text: str
    criterion: str
    """Empty if it is for every criterion."""
    statistic: str
    level: str
    field: str
    sign: str
    limit: float


class Check(NamedTuple):
    """What became of one requirement."""

    requirement: Requirement
    judges: list[str]
    checked: int
    shortfalls: list[str]
    unchecked: list[str]
    """The criteria to whose kind its statistic does not apply."""


class Subject(NamedTuple):
    """One judge on the labelled items of one criterion, or on all criteria for the headline."""

    name: str
    criterion: str
    rows: list[Result]
    """Empty if the judge has no verdict on these items."""
    read: int = 0
    asked: int = 0
    has_learned: bool = False
    """Whether the judge was aligned or trained on many of these items."""


def parse_requirement(text: str) -> Requirement:
    """Returns the requirement in a text of the form `[CRITERION:]STATISTIC[.FIELD] SIGN NUMBER`."""
    match = _FORM.fullmatch(text.strip())
    if not match:
        raise PolyjudgeError(
            f"--require: cannot read '{text}'. Write it as in \"spearman.low>=0.6\", with a decimal point, and in "
            "quotes, since a shell takes > and < for itself."
        )
    name = match["statistic"].lower()
    level = "system" if name.startswith(_SYSTEM) else "item"
    name = name.removeprefix(_SYSTEM)
    known = [statistic.name for statistic in (*STATISTICS, *plugin_metrics().values()) if not statistic.is_prefix]
    if name not in known:
        raise PolyjudgeError(f"--require: there is no statistic '{name}'. {suggest(name, known)}")
    if look_up(name).difference_in or name == "auc_difference":
        raise PolyjudgeError(f"--require: '{name}' is about two judges. Require '{name.split('_')[0]}' of each.")
    field = match["field"] or "value"
    if field not in _FIELDS:
        raise PolyjudgeError(f"--require: a statistic has no '{field}'. {suggest(field, _FIELDS)}")
    criterion = (match["criterion"] or "").strip()
    return Requirement(text.strip(), criterion, name, level, field, match["sign"], float(match["limit"]))


def check(requirement: Requirement, subjects: Sequence[Subject], judges: list[str]) -> Check:
    """Checks a requirement. What could not be measured falls short.

    Args:
        requirement: The condition.
        subjects: Each judge's results for each criterion, and for the headline under the empty criterion.
        judges: The names of those judges.
    """
    is_headline = requirement.statistic == HEADLINE
    subjects = [subject for subject in subjects if (subject.criterion == "") == is_headline or not subject.rows]
    if requirement.criterion:
        criteria = dict.fromkeys(subject.criterion for subject in subjects if subject.criterion)
        if requirement.criterion not in criteria:
            hint = (
                "`agreement` is a mean over all of them." if is_headline else suggest(requirement.criterion, criteria)
            )
            raise PolyjudgeError(f"--require: no result is for the criterion '{requirement.criterion}'. {hint}")
        subjects = [subject for subject in subjects if subject.criterion in (requirement.criterion, "")]

    checked = [subject for subject in subjects if not subject.rows or _applies(requirement, subject.rows)]
    unchecked = dict.fromkeys(
        subject.criterion for subject in subjects if subject.rows and not _applies(requirement, subject.rows)
    )
    if not checked:
        raise PolyjudgeError(
            f"--require: '{requirement.statistic}' applies to none of these criteria ({abbreviated(unchecked)}). "
            "Scores have spearman, and yes/no and pairs have kappa."
        )
    shortfalls = [f"{subject.name}: {reason}" for subject in checked if (reason := _shortfall(requirement, subject))]
    return Check(requirement, judges, len(checked), shortfalls, list(unchecked))


def _applies(requirement: Requirement, rows: Sequence[Result]) -> bool:
    """Returns whether the statistic is for the kind of criterion of these rows, which their own statistics show."""
    if requirement.statistic == HEADLINE:
        return True
    statistic = plugin_metrics().get(requirement.statistic) or look_up(requirement.statistic)
    kinds = set(statistic.kinds)
    for row in rows:
        kinds &= set(look_up(row.statistic).kinds)
    if statistic.function:  # It has a row wherever it applies.
        return any(row.statistic == statistic.name for row in rows)
    return bool(kinds)


def _shortfall(requirement: Requirement, subject: Subject) -> str:
    """Returns why a subject does not meet a requirement, or the empty text if it does."""
    if not subject.rows:
        return "no verdict on a labelled item"
    rows = [row for row in subject.rows if (row.statistic, row.level) == (requirement.statistic, requirement.level)]
    if not rows:
        return "these ratings do not allow that statistic"
    value = getattr(rows[0], requirement.field)
    if math.isnan(value):
        return f"no value ({rows[0].note})" if rows[0].note else "no value"
    if not _COMPARISONS[requirement.sign](value, requirement.limit):
        return _number(value, requirement.limit)
    if subject.read < LEAST_SHARE_READ * subject.asked:
        return f"only {subject.read:,} of {subject.asked:,} labelled items have a verdict"
    if subject.has_learned:
        return "the judge learned from these items"
    return ""


def _number(value: float, limit: float) -> str:
    """Returns a value with enough digits to tell it from the limit."""
    rounded = f"{value:.3f}" if isinstance(value, float) else str(value)
    return repr(float(value)) if float(rounded) == limit != value else rounded
