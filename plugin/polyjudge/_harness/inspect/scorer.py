"""The judge as a scorer in anyone's Inspect eval."""

import logging
import math
from collections.abc import Hashable, Sequence
from itertools import zip_longest
from typing import Any

from inspect_ai._util.registry import RegistryInfo
from inspect_ai.model import Model, get_model, model_roles
from inspect_ai.scorer import Metric, Score, Target
from inspect_ai.solver import TaskState

from polyjudge._catalog.judges import built_in_criteria
from polyjudge._data.studies.log_record import LOG_KEY
from polyjudge._judging.plan import Item
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._judging.sentence_criteria import ends_sentence
from polyjudge._models.inspect_backend import backend_in_eval
from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError
from polyjudge._runs.absent_members import FirstAbsences
from polyjudge._runs.grader import Grader
from polyjudge._runs.grades import Grade, explanation, stored_grades
from polyjudge._runs.scoring import Scoring
from polyjudge._sources.inspect_logs import example_from_sample

from .display import keep_metric_names_whole
from .reducers import check_reducers
from .running_eval import running_eval

log = logging.getLogger("polyjudge")


class JudgeScorer:
    """The scorer behind `polyjudge.for_inspect.judge`.

    Args:
        scoring: What it judges, and how.
        connection: How its calls are made. The eval itself limits the calls in flight.
        name: Its name in the results. Default: `judge`.
        metrics: Its metrics, where they are not those that `judge` is registered with.
    """

    def __init__(self, scoring: Scoring, connection: Connection, name: str | None, metrics: Sequence[Metric]) -> None:
        self._scoring = scoring
        self._connection = connection
        self._name = name
        self._metrics = metrics
        self._absences = FirstAbsences()
        if scoring.names_criteria:
            keep_metric_names_whole()
        # One scorer can serve several evals.
        self._graders: dict[Hashable, Grader] = {}
        self._warnings: set[tuple[Grader, str]] = set()

    # Inspect takes a scorer's name and metrics from the function that made it, and sets them as this attribute.
    @property
    def __registry_info__(self) -> RegistryInfo:
        return self._info

    @__registry_info__.setter
    def __registry_info__(self, info: RegistryInfo) -> None:
        if self._metrics:
            info = info.model_copy(update={"metadata": info.metadata | {"metrics": self._metrics}})
            self._metrics = ()  # Any metrics that are set later are the task's own choice.
        self._info = info.model_copy(update={"name": f"polyjudge/{self._name}"}) if self._name else info

    async def __call__(self, state: TaskState, target: Target) -> Score:
        """Returns a sample's score."""
        scoring = self._scoring
        grader = self._current_grader()
        example = example_from_sample(state, str(state.model), target.target, scoring.fields, pairwise=scoring.pairwise)
        item = Item.of_sample(example, *scoring.criteria)
        for warning in scoring.check([item]):
            if (grader, warning) not in self._warnings:
                self._warnings.add((grader, warning))
                log.warning("%s", warning)
        ratings = await grader.rate(item)
        grades = scoring.grades(grader, item, ratings)
        for grade in grades:
            self._absences.warn(grader, grade)
        details: dict[str, Any] = {
            "answer": state.output.completion,
            "explanation": explanation(ratings),
            "metadata": {LOG_KEY: stored_grades(grades)},
        }
        if all(grade.score is None for grade in grades):
            return Score.unscored(reason=grades[0].failure, **details)
        if scoring.names_criteria:
            return Score(value={grade.criterion: _value(grade) for grade in grades}, **details)
        return Score(value=_value(grades[0]), **details)

    def _current_grader(self) -> Grader:
        judge = self._scoring.judge
        models = _grader_models(judge)
        key = (models, running_eval())
        if key not in self._graders:
            check_reducers(self._scoring)
            with_models = judge.with_models([str(model) for model in models])
            self._graders[key] = Grader.of(with_models, [backend_in_eval(model, self._connection) for model in models])
        return self._graders[key]


def _value(grade: Grade) -> float:
    """Returns what Inspect's reducers work on: 1 or 0 where there is a threshold, and else the score."""
    if grade.score is None:
        return math.nan
    return grade.score if grade.passed is None else float(grade.passed)


def with_whole_sentences(pieces: Any) -> Any:
    """Returns the argument `criterion` with any sentence whole again. Inspect's -S splits a value at its commas."""
    if not isinstance(pieces, list) or not any(isinstance(piece, str) and piece[:1] == " " for piece in pieces):
        return pieces
    choices: list[str] = []
    for piece in map(str, pieces):
        goes_on = choices and piece[:1] == " " and not ends_sentence(choices[-1])
        if goes_on and choices[-1] not in built_in_criteria():
            choices[-1] += f",{piece}"
        else:
            choices.append(piece.strip())
    return choices if len(choices) > 1 else choices[0]


def _grader_models(judge: ResolvedJudge) -> tuple[Model, ...]:
    """Returns the models in the `grader` role, or else those that the judge's settings name.

    It is never the evaluated model, which is what Inspect would fall back on.
    """
    role = model_roles().get("grader") or []
    in_role = tuple(role) if isinstance(role, list) else (role,)
    role_names = tuple(str(model) for model in in_role)
    named = judge.settings.models
    if in_role and named and role_names != named:
        raise PolyjudgeError(
            f"The judge's settings name {', '.join(named)}, but the grader role is "
            f"{', '.join(role_names)}. Make them agree, or remove one."
        )
    if not in_role and not named:
        raise PolyjudgeError(
            "The judge has no model, and the evaluated one must not grade itself by accident. Set the grader "
            "role: --model-role grader=openai/gpt-4o, or model_roles={'grader': ...} in Python."
        )
    # A model object has settings of its own, so it goes before a role's model of the same name.
    choices = zip_longest(named, judge.model_objects, in_role)
    return tuple(given or of_role or get_model(name, role="grader") for name, given, of_role in choices)
