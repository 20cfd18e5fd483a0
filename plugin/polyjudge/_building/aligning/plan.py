"""All that is settled before an alignment makes its first call."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

from polyjudge._catalog.judges import resolve_judge
from polyjudge._data.model_folder import learned_by_model
from polyjudge._judging.plan import Item
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._judging.rubrics import CriterionChoice
from polyjudge._models.model_name import model_name
from polyjudge._records.connection import Connection
from polyjudge._records.criterion import UNNAMED_CRITERION
from polyjudge._records.errors import PolyjudgeError, abbreviated
from polyjudge._records.hashing import digest
from polyjudge._records.judge import Judge
from polyjudge._records.learned import Learned
from polyjudge._records.study import Study, iter_ratings
from polyjudge._runs.job import plan_job
from polyjudge._sources.load_judge import with_examples

from .budget import calls_for, within_budget
from .changes import Change, changes_to_try
from .labels import FOR_A_SEARCH, Parts, as_given, split, study_of, usable_labels

log = logging.getLogger("polyjudge")

Criteria = CriterionChoice | Sequence[CriterionChoice]


@dataclass(frozen=True, kw_only=True)
class Plan:
    """All that is settled before the first call."""

    study: Study
    """All the usable labels."""
    source: Study
    """The study that they were taken from."""
    judge: ResolvedJudge
    notes: list[str]
    """What the card must say about how that judge was prepared."""
    learning: Study
    """The labels of the whole part to learn from, which examples are taken from."""
    parts: Parts
    """The items that are judged."""
    changes: list[Change]
    budget: int
    text: bool
    """Whether the map may read the response's length and n-grams."""
    writer: str
    no_rubric: str
    """Why no rubric can be revised, or else the empty text."""

    def fingerprint(self, connection: Connection) -> str:
        """Returns a hash of all that decides which calls are made."""
        judge = self.judge
        models = [model_name(model, connection.model_args) for model in judge.settings.models]
        signatures = [judge.signature(criterion) for criterion in self.study.criteria.values()]
        examples = [example.to_json() for example in self.study.examples]
        labels = sorted(map(str, iter_ratings(self.study.labels)))
        options = [models, judge.settings.repeats, self.budget, self.text, self.writer, self.no_rubric]
        return digest(signatures, examples, labels, options, size=16)

    def calls_for(self, items: Sequence[Item]) -> int:
        """Returns the number of calls in which the judge rates some items."""
        return calls_for(items, self.judge.settings.repeats)


def plan_search(
    study: Study, settings: Judge, *, criteria: Criteria, budget: int, writer: str | None, text: bool
) -> Plan:
    """Returns the plan for a judge with a model. The arguments are those of `align`. No model is opened."""
    check_judge(resolve_judge(settings))
    if not isinstance(budget, int) or budget < 1:
        raise PolyjudgeError(f"budget must be a number of calls, and not {budget!r}.")
    job = plan_job(study, settings, criteria=criteria, language=None, limit=None)
    judge = job.judge
    (model,) = judge.settings.models
    trained = replace(judge, trained_on=learned_by_model(model))
    asked = job.study.on_criteria({question.criterion.name for question in job.questions})
    if asked.labels.empty and not study.labels.empty:
        raise PolyjudgeError(
            f"No label is on these criteria. The source has: {abbreviated(study.criteria)}. A file with labels on "
            "several criteria needs a column named criterion."
        )
    unnamed = asked.criteria.get(UNNAMED_CRITERION)
    if unnamed and not unnamed.description and UNNAMED_CRITERION not in judge.settings.criteria:
        log.warning("The source names no criterion, so the judge is only asked about quality. Give --criterion.")
    labelled = usable_labels(asked, FOR_A_SEARCH, trained.has_learned_from)
    whole = split(labelled)
    learning = as_given(study_of(labelled, whole.learn), job.study)
    unseen = as_given(study_of(labelled, [*whole.choose, *whole.test]), job.study)
    judge, notes = _without_examples_from(unseen, judge)

    changes = changes_to_try(judge, labelled)
    no_rubric = _why_no_rubric(judge, labelled)
    if writer and no_rubric:
        raise PolyjudgeError(f"--writer has nothing to do: {no_rubric}.")
    parts = within_budget(whole, budget, judge.settings.repeats, len(changes) + (0 if no_rubric else 1))
    return Plan(
        study=labelled,
        source=job.study,
        judge=judge,
        notes=notes,
        learning=learning,
        parts=parts,
        changes=changes,
        budget=budget,
        text=text,
        writer=writer or model,
        no_rubric=no_rubric,
    )


def _without_examples_from(unseen: Study, judge: ResolvedJudge) -> tuple[ResolvedJudge, list[str]]:
    """Returns the judge without any example that is related to some items, and a note if it had such examples."""
    bank = judge.examples
    if not bank:
        return judge, []
    record = Learned().adding(unseen.examples)
    kept = {example.key for example in bank.study.examples if not record.includes(example)}
    if len(kept) == len(bank.study.examples):
        return judge, []
    if not kept:
        raise PolyjudgeError("All the judge's examples are among the items that it would be tested on. Remove them.")
    note = (
        f"The judge's own examples were cut from {len(bank.study.examples):,} inputs to {len(kept):,}. The others "
        "are among those that it is tested on or chosen by. The figure before, and the preset, use only the rest."
    )
    return with_examples(judge, bank.settings.model_copy(update={"source": None}), bank.study.only(kept)), [note]


def check_judge(judge: ResolvedJudge) -> None:
    """Raises an error for a judge that cannot be aligned."""
    if judge.calibration:
        raise PolyjudgeError("This judge already has a map. Start from the judge as it was, without `calibration`.")
    if len(judge.settings.models) > 1:
        raise PolyjudgeError("align improves one model, and this is a jury. Align each member.")


def _why_no_rubric(judge: ResolvedJudge, study: Study) -> str:
    if any(example.rubric for example in study.examples):
        return "the items have rubrics of their own"
    if judge.mode.instruction is None or "criterion" not in judge.template.variables:
        return "the judge's prompt shows no rubric"
    if not find_spec("gepa"):
        return 'it needs the package gepa: pip install "polyjudge[align]"'
    return ""


def writer_arguments(plan: Plan, connection: Connection) -> Mapping[str, Any]:
    """Returns the judge's model arguments if the writer has the same provider. Another must not get their key."""
    (model,) = plan.judge.settings.models
    return connection.model_args if plan.writer.rpartition("/")[0] == model.rpartition("/")[0] else {}
