"""What a run will ask: the criteria, the items and their order."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from os import PathLike
from pathlib import Path

from polyjudge._catalog.judges import resolve_judge
from polyjudge._data.studies.folder import is_study, read_study
from polyjudge._data.studies.renaming import aligned_with_saved
from polyjudge._judging.calibrated import with_calibration_criteria
from polyjudge._judging.item_checks import check_items
from polyjudge._judging.plan import Item, Question, all_items, by_shared_text, questions_for
from polyjudge._judging.render import render
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._judging.rubrics import CriterionChoice
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError, RunIncompleteError, abbreviated, suggest
from polyjudge._records.hashing import digest
from polyjudge._records.judge import Judge
from polyjudge._records.study import Study, ratings_table
from polyjudge._sources.load_judge import with_examples

from .criteria import choose_criteria, listed_choices, on_scales_of_ratings

log = logging.getLogger("polyjudge")


@dataclass(frozen=True)
class Job:
    """What is to be judged, and how."""

    study: Study
    """The source, with every criterion that is asked about."""
    items: list[Item]
    judge: ResolvedJudge
    questions: list[Question]
    """What each member of the jury is asked, in order."""
    unwritten: RunIncompleteError | None = None
    """The error to end with, if questions are missing because the calls of a probe's writer still fail."""


def plan_job(
    study: Study,
    judge: Judge,
    *,
    criteria: CriterionChoice | Sequence[CriterionChoice],
    language: str | None,
    limit: int | None,
    output: str | PathLike[str] | None = None,
) -> Job:
    """Returns the job of judging a study. The arguments are those of `polyjudge.rate`. No model is opened."""
    if not isinstance(study, Study) or not isinstance(judge, Judge):
        raise PolyjudgeError(
            "rate takes a study and a judge: rate(polyjudge.load(SOURCE), polyjudge.Judge(model=...))."
        )
    if limit is not None and limit < 1:
        raise PolyjudgeError(f"limit must be at least 1, not {limit}.")
    resolved = resolve_judge(judge)
    if language:
        study = study.in_language(language)
    choices = listed_choices(criteria)
    # The job takes the names and scales of the folder that it resumes, so that no verdict is asked for again.
    saved = read_study(Path(output), study) if output and is_study(Path(output)) else Study((), {}, ratings_table(()))
    study, chosen = choose_criteria(aligned_with_saved(study, saved), choices, resolved, saved.criteria)
    signatures = {*study.ratings["signature"].unique(), *saved.ratings["signature"].unique()}
    if resolved.settings.examples:
        resolved = with_examples(resolved, resolved.settings.examples, study)
    resolved = on_scales_of_ratings(resolved, study).as_saved(chosen, signatures)
    items = by_shared_text(all_items(study, chosen)[:limit])
    if len(items) == limit and len(study.provenance) > 1:
        message = "The limit of %d is for these %d tasks together. In lm-eval and Inspect, it is for each task."
        log.warning(message, limit, len(study.provenance))
    if not items:
        only_pairs = all(criterion.pairwise for criterion in chosen)
        needed = "two responses to one input" if only_pairs else "a column named response, or --column response=NAME"
        raise PolyjudgeError(f"There is nothing to judge: the source needs {needed}.")
    _check_texts(study, items, chosen, resolved)
    asked_items = (with_calibration_criteria(item, resolved.calibration) for item in items)
    questions = list(questions_for(asked_items, resolved.settings.repeats))
    render(questions[0], resolved)  # a setting that cannot apply fails here, before a model is opened
    asked_criteria = {question.criterion.name: question.criterion for question in questions}
    return Job(replace(study, criteria={**study.criteria, **asked_criteria}), items, resolved, questions)


def plan_ranking_job(
    study: Study, judge: Judge, criteria: Sequence[str], *, anchor: str | None, pilot: int | None, output: Path | None
) -> Job:
    """Returns the job of judging a study's systems for `polyjudge rank`.

    Args:
        study: The systems' responses.
        judge: The judge. For pairs, its default preset is `anchored`.
        criteria: The names of the criteria. Default: the study's.
        anchor: A system that every other one is compared with, on every input.
        pilot: A number of inputs on which all pairs of systems are compared, to choose an anchor.
        output: The folder that the run saves to.
    """
    if anchor and pilot:
        raise PolyjudgeError("A pilot judges all pairs, to choose an anchor. Give --pilot first, and --anchor after.")
    if not (anchor or pilot):
        return plan_job(study, judge, criteria=criteria, language=None, limit=None, output=output)
    systems = sorted({system for example in study.examples for system in example.responses})
    if anchor and anchor not in systems:
        raise PolyjudgeError(f"There is no system '{anchor}'. {suggest(anchor, systems)}")
    if "preset" not in judge.model_fields_set:
        judge = judge.model_copy(update={"preset": "anchored"})
    pairwise_names = [name for name, criterion in study.criteria.items() if criterion.pairwise]
    # A job of one item settles the judge and the criteria. Its items are then replaced by the pairs.
    job = plan_job(
        study, judge, criteria=criteria or pairwise_names or ["preference"], language=None, limit=1, output=output
    )
    chosen = job.items[0].criteria
    if not all(criterion.pairwise for criterion in chosen):
        raise PolyjudgeError("An anchor is compared in pairs. Name a pairwise criterion, such as preference.")
    items = by_shared_text(_pairs_to_rank(job.study, chosen, anchor, pilot))
    return replace(job, items=items, questions=list(questions_for(items, job.judge.settings.repeats)))


def _pairs_to_rank(study: Study, criteria: tuple[Criterion, ...], anchor: str | None, pilot: int | None) -> list[Item]:
    shuffled_ids = sorted({example.id for example in study.examples}, key=digest)
    chosen_ids = set(shuffled_ids[:pilot])
    items = []
    for example in study.examples:
        if example.id not in chosen_ids:
            continue
        for system, opponent in combinations(sorted(example.responses), 2):
            if anchor is None or anchor in (system, opponent):
                items.append(Item(example, system, opponent, criteria))
    return items


def _check_texts(study: Study, items: Sequence[Item], chosen: Sequence[Criterion], judge: ResolvedJudge) -> None:
    """Stops or warns if the judge would not see a text that the criteria need."""
    built_in = {criterion.name: judge.built_in_of(criterion) for criterion in chosen}
    is_about_response_alone = all(map(judge.is_about_response_alone, chosen))
    for message, is_serious in study.text_doubts.items():
        if is_serious and not is_about_response_alone:
            raise PolyjudgeError(message)
    for message in study.text_doubts:
        log.warning("%s", message)
    for message in check_items(judge, items, _how_to_give):
        log.warning("%s", message)
    if "metadata" in judge.template.variables and not any(item.example.source_fields for item in items):
        log.warning(
            "The template reads `metadata`, and the items have none. A saved study keeps none: rate its source."
        )
    with_input = [name for name, known in built_in.items() if known and "input" in known.uses]
    if with_input and not any(item.example.input or item.example.conversation for item in items):
        log.warning("The items have no input, so the judge rates %s without it.", abbreviated(with_input))


def _how_to_give(field: str, column: str) -> str:
    return f"Fill it in, or name its column with --column {field}={column} or under `columns` in a task file."
