"""Stops an eval whose reducer of epochs would count scores as passes by a wrong rule."""

import warnings
from collections.abc import Sequence

from inspect_ai._util.registry import registry_params, registry_unqualified_name
from inspect_ai.scorer import ScoreReducer
from inspect_ai.scorer._reducer import create_reducers

from polyjudge._harness.callers import local_of_caller
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError
from polyjudge._runs.grades import Grade
from polyjudge._runs.scoring import Scoring, lower_is_better

# These count an epoch as a pass if its value is at least their argument `value`, which is 1 by default.
_COUNTING_PASSES = ("pass_at", "pass_k", "at_least")


def check_reducers(scoring: Scoring) -> None:
    """Raises an error if a reducer of the running eval counts passes, and it is not clear what a pass is."""
    for reducer in _reducers():
        name = registry_unqualified_name(reducer)
        if not name.startswith(_COUNTING_PASSES):
            continue
        own_value = registry_params(reducer).get("value")
        for criterion in scoring.criteria:
            if criterion.name in scoring.thresholds:
                if own_value is not None and not 0 < own_value <= 1:
                    raise PolyjudgeError(
                        f"With a threshold, each epoch is 1 or 0. Remove value={own_value} from {name}."
                    )
                continue
            is_zero_or_one = criterion.kind == "binary" and not scoring.judge.mode.needs_probabilities
            is_clear = criterion.pairwise or (is_zero_or_one and not lower_is_better(criterion, scoring.judge))
            if own_value is None and not is_clear:
                raise PolyjudgeError(_no_threshold(name, criterion))


def warn_of_late_reducers(grades: Sequence[Grade]) -> None:
    """Warns of such a reducer that was given to `score` itself. Only a metric sees it, when the calls are paid for."""
    if not grades or any(grade.passed is not None for grade in grades):
        return
    first = grades[0]
    criterion = next(Criterion(**fields) for fields in first.record["criteria"] if fields["name"] == first.criterion)
    for reducer in local_of_caller("score_async", "reducers") or ():
        name = registry_unqualified_name(reducer)
        if criterion.graded and name.startswith(_COUNTING_PASSES) and "value" not in registry_params(reducer):
            # Inspect's display may hide a logged warning.
            warnings.warn(f"Do not use this result. {_no_threshold(name, criterion)}", stacklevel=1)


def _no_threshold(reducer: str, criterion: Criterion) -> str:
    example = 0.5 if criterion.kind == "binary" else round(criterion.high - len(criterion.steps) / 5)
    return (
        f"The reducer {reducer} counts any score of 1 or more as a pass, and {criterion.name} runs from "
        f"{criterion.low} to {criterion.high}. Say what passes, as in judge(..., threshold={example})."
    )


def _reducers() -> list[ScoreReducer]:
    """Returns the reducers of the running eval, or of the log that is being scored."""
    if task := local_of_caller("task_run_sample", "task"):
        return list(task.epochs_reducer or ())
    if header := local_of_caller("_run_score_task", "log_header"):
        return create_reducers(header.eval.config.epochs_reducer) or []
    return []
