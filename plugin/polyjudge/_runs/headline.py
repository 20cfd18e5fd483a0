"""A set's `agreement`, and which of its tasks make it up."""

import math
from collections.abc import Sequence

from polyjudge._analysis.scorecard.headline import agreement
from polyjudge._analysis.slices import rating_slices
from polyjudge._analysis.statistics import HEADLINE
from polyjudge._records.hashing import digest
from polyjudge._records.study import Study
from polyjudge._records.task_spec import TaskSpec


def counted_tasks(specs: Sequence[TaskSpec]) -> list[TaskSpec]:
    """Returns the tasks with human labels that are not thin, or else the thin ones."""
    rated_by_people = [spec for spec in specs if spec.about.labels == "human" and not spec.probes]
    return [spec for spec in rated_by_people if not spec.about.thin] or rated_by_people


def set_version(specs: Sequence[TaskSpec]) -> str:
    """Returns a hash of the counted tasks and their versions. Only headlines with the same one can be compared."""
    return digest(sorted((spec.task, spec.version) for spec in counted_tasks(specs)))


def set_metrics(studies: Sequence[Study]) -> dict[str, float]:
    """Returns `agreement` and its standard error, from one judge's run on each counted task."""
    if not studies:
        return {HEADLINE: math.nan, f"{HEADLINE}_stderr": math.nan}
    estimate = agreement([list(rating_slices(study)) for study in studies], studies[0].verdicts["rater"].iloc[0])
    return {HEADLINE: estimate.value, f"{HEADLINE}_stderr": estimate.stderr}
