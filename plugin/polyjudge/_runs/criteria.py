"""Which criteria a run asks about, and under which names."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace

from polyjudge._data.studies.renaming import with_criterion_renamed
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._judging.rubrics import CriterionChoice
from polyjudge._records.criterion import UNNAMED_CRITERION, Criterion
from polyjudge._records.errors import PolyjudgeError, abbreviated
from polyjudge._records.study import Study

log = logging.getLogger("polyjudge")


def listed_choices(criteria: CriterionChoice | Sequence[CriterionChoice]) -> list[CriterionChoice]:
    """Returns the one criterion, or the several, that a user gave as a list."""
    return [criteria] if isinstance(criteria, str | Mapping | Criterion) else list(criteria)


def choose_criteria(
    study: Study, choices: Sequence[CriterionChoice], judge: ResolvedJudge, saved: Mapping[str, Criterion]
) -> tuple[Study, list[Criterion]]:
    """Returns the criteria to judge, after the study with those criteria added.

    Args:
        study: The source. A name is looked up among its criteria first.
        choices: What the user chose. Default: the study's criteria, or else the judge's.
        judge: Supplies the criteria that the study lacks.
        saved: The criteria in the folder that the run resumes.
    """
    if judge.calibration:
        saved = {**judge.calibration.criteria, **saved}
    if _needs_wording(study, choices):
        criterion = _for_unnamed_ratings(study.criteria[UNNAMED_CRITERION], choices, judge, saved)
        study = _with_saved_kinds(with_criterion_renamed(study, UNNAMED_CRITERION, criterion), saved)
        return study, list(study.criteria.values())
    study = _with_saved_kinds(study, saved)
    if not choices and not study.criteria:
        default_names = list(judge.settings.criteria) or [judge.criterion(None).name]
        _warn_of_default_criteria(default_names)
        choices = default_names
    criteria = dict(study.criteria)
    chosen = []
    for choice in choices:
        is_in_study = isinstance(choice, str) and choice in study.criteria
        criterion = study.criteria[str(choice)] if is_in_study else judge.criterion(choice)
        if criteria.setdefault(criterion.name, criterion) != criterion:
            raise PolyjudgeError(f"The study already has another criterion named '{criterion.name}'. Rename yours.")
        chosen.append(criterion)
    if not choices:
        _check_own_criteria_are_used(study, judge)
    return replace(study, criteria=criteria), chosen or list(criteria.values())


def on_scales_of_ratings(judge: ResolvedJudge, study: Study) -> ResolvedJudge:
    """Returns the judge without those of its criteria that a ratings file has taken over on a scale of its own."""
    if study.provenance:
        return judge
    kept = {}
    for name, own in judge.settings.criteria.items():
        rated = study.criteria.get(name)
        if not (rated and rated.description and rated != own and rated == own.on(rated)):
            kept[name] = own
    if len(kept) == len(judge.settings.criteria):
        return judge
    return replace(judge, settings=judge.settings.model_copy(update={"criteria": kept}))


def _needs_wording(study: Study, choices: Sequence[CriterionChoice]) -> bool:
    """Returns whether the study is a ratings file without a criterion column, which one criterion can word."""
    if list(study.criteria) != [UNNAMED_CRITERION] or study.provenance or len(choices) > 1:
        return False
    unnamed = study.criteria[UNNAMED_CRITERION]
    # The default criterion asks for a score, so it cannot word yes/no ratings or pairs.
    return not unnamed.description and (unnamed.graded or bool(choices))


def _for_unnamed_ratings(
    unnamed: Criterion, choices: Sequence[CriterionChoice], judge: ResolvedJudge, saved: Mapping[str, Criterion]
) -> Criterion:
    """Returns the chosen criterion on the ratings' scale. It takes their name if the user chose none."""
    chosen = judge.criterion(choices[0] if choices else None)
    was_asked_for = bool(choices or judge.settings.criteria)
    if not was_asked_for:
        _warn_of_default_criteria([chosen.name])
    # A folder may have its verdicts under the name `quality`. They would be paid for again under another.
    if chosen.name != UNNAMED_CRITERION and (
        chosen.name in saved or (was_asked_for and UNNAMED_CRITERION not in saved)
    ):
        return chosen.on(unnamed)
    return judge.asked(chosen).on(unnamed).model_copy(update={"name": UNNAMED_CRITERION})


def _with_saved_kinds(study: Study, saved: Mapping[str, Criterion]) -> Study:
    """Keeps a range of whole numbers so, although the file has fractions, if verdicts were saved that way."""
    criteria = dict(study.criteria)
    for name, criterion in study.criteria.items():
        if criterion.is_short_interval and name in saved and saved[name].kind == "ordinal":
            criteria[name] = criterion.model_copy(update={"kind": "ordinal"})
    return replace(study, criteria=criteria)


def _check_own_criteria_are_used(study: Study, judge: ResolvedJudge) -> None:
    """Stops or warns if the judge brings rubrics and none is used, since its name would promise them."""
    own = judge.settings.criteria
    if not own or judge.calibration or not own.keys().isdisjoint(study.criteria):
        return
    descriptions = {criterion.description for criterion in study.criteria.values()}
    if any(judge.asked(criterion).description in descriptions for criterion in own.values()):
        return
    problem = f"The judge has a rubric for {abbreviated(own)}, and the source is rated on {abbreviated(study.criteria)}"
    name, *others = study.criteria
    if study.provenance or others or (len(own) > 1 and name != UNNAMED_CRITERION):
        log.warning("%s. The judge's rubrics are not used.", problem)
        return
    raise PolyjudgeError(
        f"{problem}. To use the judge's rubric for these ratings, name it '{name}' in the judge's file. "
        f"To keep the source's rubric, add --criterion {name}."
    )


def _warn_of_default_criteria(names: Sequence[str]) -> None:
    log.warning("The source names no criterion, so the judge rates %s. Choose with --criterion.", ", ".join(names))
