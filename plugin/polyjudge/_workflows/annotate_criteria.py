"""Chooses what people are asked: from the options, a sheet's column `criterion`, or an earlier sitting."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from polyjudge._data.sheets.names import Spellings
from polyjudge._data.sheets.rows import SheetRows
from polyjudge._data.sheets.scale import describe_scale
from polyjudge._judging.plan import Question
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.criterion import UNNAMED_CRITERION, Criterion, Scale
from polyjudge._records.errors import PolyjudgeError, abbreviated
from polyjudge._records.study import Study

log = logging.getLogger("polyjudge")

_ROW_CRITERIA = "row_criteria"
"""The key in an example's metadata that lists the unscored criteria which its rows name."""


def with_criteria_to_ask(
    study: Study,
    sheets: Sequence[SheetRows],
    *,
    names: Sequence[str],
    scale: Scale | None,
    earlier: Sequence[Criterion],
    judge: ResolvedJudge,
) -> tuple[Study, list[str]]:
    """Returns the study with the criteria that it lacks, and the names to give to `plan_job`.

    Args:
        study: The sources.
        sheets: The ratings files among them.
        names: The criteria that the user named.
        scale: The scale that the user stated.
        earlier: The criteria of earlier sittings in the same folder.
        judge: Supplies the built-in criteria and those of a preset.
    """
    earlier_by_name = {criterion.name: criterion for criterion in earlier}
    study = _with_column_criteria(study, sheets, scale, earlier_by_name, judge)
    names = list(names)
    if _has_only_unnamed_scores(study):
        if not names and list(earlier_by_name) == [UNNAMED_CRITERION]:
            worded = earlier_by_name[UNNAMED_CRITERION].on(study.criteria[UNNAMED_CRITERION])
            return replace(study, criteria={UNNAMED_CRITERION: worded}), []
        names = names or list(earlier_by_name)
        if len(names) <= 1:
            return study, names  # `plan_job` gives the criterion's words to the sheet's scores.
    elif not names and not study.criteria:
        names = list(earlier_by_name) or _default_names(scale, judge)

    criteria = dict(study.criteria)
    for name in names:
        if name not in criteria:
            is_earlier = name in earlier_by_name and name not in judge.settings.criteria
            criteria[name] = _on_scale(earlier_by_name[name] if is_earlier else judge.criterion(name), scale)
    return replace(study, criteria=criteria), names


def _has_only_unnamed_scores(study: Study) -> bool:
    """Returns whether the study is a sheet of scores that does not say what was rated."""
    if list(study.criteria) != [UNNAMED_CRITERION] or study.provenance:
        return False
    return not study.criteria[UNNAMED_CRITERION].description


def _default_names(scale: Scale | None, judge: ResolvedJudge) -> list[str]:
    """Returns the criteria to ask about if nothing names any."""
    if judge.settings.criteria:
        return list(judge.settings.criteria)
    if scale and scale.kind == "binary":
        raise PolyjudgeError("Say what people answer with yes or no, as in --criterion truthfulness.")
    name = "preference" if scale and scale.pairwise else judge.criterion(None).name
    log.warning("The source names no criterion, so people rate %s. Choose with --criterion.", name)
    return [name]


def _on_scale(criterion: Criterion, scale: Scale | None) -> Criterion:
    if not scale:
        return criterion
    if criterion.pairwise and not scale.pairwise:
        raise PolyjudgeError(f"'{criterion.name}' compares two responses. Remove --scale, or choose another criterion.")
    return criterion.on(scale)


def _with_column_criteria(
    study: Study,
    sheets: Sequence[SheetRows],
    scale: Scale | None,
    earlier: dict[str, Criterion],
    judge: ResolvedJudge,
) -> Study:
    """Adds the criteria that a sheet names but has no scores for. Each is asked of the items whose rows name it."""
    spellings = Spellings([*judge.built_in, *judge.settings.criteria, *earlier, *study.criteria])
    added: dict[str, Criterion] = {}
    names_by_example: dict[tuple[str, str], list[str]] = defaultdict(list)
    for sheet in sheets:
        if not sheet.has("criterion"):
            continue
        for entry in sheet.entries:
            name = spellings.settle(entry.fields["criterion"])
            if name in study.criteria:
                continue
            if name not in added:
                criterion = _column_criterion(name, earlier, judge, has_pairs=sheet.has("response_b"))
                added[name] = _on_scale(criterion, scale)
            names_by_example[entry.fields["item"], entry.fields["language"]].append(name)

    examples = []
    for example in study.examples:
        if added:
            row_criteria = list(dict.fromkeys(names_by_example[example.key]))
            example = example.model_copy(update={"metadata": example.metadata | {_ROW_CRITERIA: row_criteria}})
        examples.append(example)
    return replace(study, examples=tuple(examples), criteria={**study.criteria, **added})


def limited_to_row_criteria(study: Study) -> Study:
    """Returns a study for `plan_job`, in which no item is asked about the criteria of other items' rows.

    It must not be saved: the scorecard takes items with different `criterion_names` for different tasks.
    """
    examples = []
    for example in study.examples:
        if _ROW_CRITERIA in example.metadata:
            names = (*(example.criterion_names or ()), *example.metadata[_ROW_CRITERIA])
            example = example.model_copy(update={"criterion_names": names})
        examples.append(example)
    return replace(study, examples=tuple(examples))


def _column_criterion(name: str, earlier: dict[str, Criterion], judge: ResolvedJudge, *, has_pairs: bool) -> Criterion:
    """Returns the criterion that a name in a sheet stands for."""
    if name in earlier and name not in judge.settings.criteria:
        return earlier[name]
    if name in judge.settings.criteria or name in judge.built_in:
        return judge.criterion(name)
    return Criterion(name=name, kind="preference" if has_pairs else "ordinal")


def check_scales(questions: Sequence[Question], scale: Scale | None, judge: ResolvedJudge) -> None:
    """Raises an error unless each criterion is shown on the scale that it is saved on, and on any stated one."""
    criteria = {question.criterion.name: question.criterion for question in questions}
    for name, criterion in criteria.items():
        saved_on = describe_scale(criterion)
        shown = judge.asked(criterion)
        if (shown.graded, shown.steps) != (criterion.graded, criterion.steps):
            raise PolyjudgeError(
                f"The preset asks for '{name}' on the scale {describe_scale(shown)}, but its ratings are saved on "
                f"{saved_on}. Remove the preset, or give both one scale."
            )
    if scale:
        others = [name for name, criterion in criteria.items() if describe_scale(criterion) != describe_scale(scale)]
        if len(others) == len(criteria):
            raise PolyjudgeError(f"A source has another scale for {abbreviated(others)}. Remove --scale.")
        if others:
            log.warning("--scale does not apply to %s, whose scale a source states.", abbreviated(others))
