"""Checks, before any call, that a judge will see what its criteria are about."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from polyjudge._records.base import UNKNOWN_LANGUAGE
from polyjudge._records.criterion import UNNAMED_CRITERION, Criterion
from polyjudge._records.errors import PolyjudgeError, abbreviated
from polyjudge._records.example import TEXT_FIELDS, Example
from polyjudge._records.judge import AUTO

from .calibrated import with_calibration_criteria
from .plan import Item, questions_for
from .render import language_name, render
from .resolved_judge import ResolvedJudge

Advice = Callable[[str, str], str]
"""Returns a sentence, given a field of an example and the column that may hold it."""

_FIELD_BY_NAME = {field.name: field for field in TEXT_FIELDS}
# What data sets and RAG libraries call the context.
_CONTEXT_NAMES = ("context", "contexts", "passages", "documents", "retrieved_contexts", "retrieval_context")
_UNPLACED_FIELDS = [field for field in TEXT_FIELDS if not field.placed_by_templates]


def check_items(judge: ResolvedJudge, items: Sequence[Item], how_to_give: Advice) -> list[str]:
    """Raises an error if an item cannot be judged, and returns the warnings for the others.

    Args:
        judge: The judge.
        items: What it will be asked about.
        how_to_give: Says how the user supplies a missing text.
    """
    for item in items:
        _check_needed_texts(judge, with_calibration_criteria(item, judge.calibration), how_to_give)
    if len(items) > 1:  # A lone item's prompt is made before any call anyway.
        _check_prompts_can_be_made(judge, items)
    return [
        *_check_examples(judge, items),
        *_warnings_of_unseen_texts(judge, items),
        *_warnings_of_unread_context(judge, items, how_to_give),
        *_warnings_of_missing_packs(judge, items),
    ]


def _check_needed_texts(judge: ResolvedJudge, item: Item, how_to_give: Advice) -> None:
    if item.example.rubric or judge.mode.instruction is None:  # then no built-in rubric is shown
        return
    for criterion in item.criteria:
        built_in = judge.built_in_of(criterion)
        if not built_in:
            continue
        for name in built_in.needs:
            systems = [item.system, item.opponent] if criterion.pairwise else [item.system]
            if not all(_has(item.example.shown_with(system), name) for system in systems):
                noun = "an image" if name == "images" else f"the {name}"
                raise PolyjudgeError(
                    f"{criterion.name} is about {noun}, and the item '{item.example.id}' has none. "
                    + how_to_give(name, _likely_column(item.example, name) or "NAME")
                )
            if name in _FIELD_BY_NAME and not judge.sees(_FIELD_BY_NAME[name]):
                raise PolyjudgeError(
                    f"{criterion.name} is about the {name}, and the template {judge.settings.template} does not "
                    f"show it. Add {{{{ {name} }}}}."
                )


def _check_examples(judge: ResolvedJudge, items: Sequence[Item]) -> Iterator[str]:
    """Raises an error if a judge's examples do not fit its criteria, and warns of those that would get none."""
    bank = judge.examples
    if not bank:
        return
    first_items: dict[str, Item] = {}
    for item in items:
        for criterion in item.criteria:
            first_items.setdefault(criterion.name, item._replace(criteria=(criterion,)))
    own_by_name = {name: bank.criterion_for(item.criteria[0]) for name, item in first_items.items()}
    lacking = [name for name, own in own_by_name.items() if own is None]
    if len(lacking) == len(own_by_name) or (len(own_by_name) > 1 and bank.criteria == [UNNAMED_CRITERION]):
        raise PolyjudgeError(
            f"examples: they are rated on {abbreviated(bank.criteria)}, and the judge is asked about "
            f"{abbreviated(own_by_name)}. Name each example's criterion in a column `criterion`."
        )
    if lacking:
        yield f"examples: none is rated on {abbreviated(lacking)}, so those prompts have no examples."
    for name, item in first_items.items():
        own, (criterion,) = own_by_name[name], item.criteria
        if own is None:
            continue
        if own.pairwise != criterion.pairwise or not (
            own.pairwise or own.steps == criterion.steps or judge.settings.scale
        ):
            raise PolyjudgeError(
                f"examples: their ratings are {_scale_in_words(own)}, and {name} is {_scale_in_words(criterion)}. "
                "If the first is a wrong guess, give `scale` under examples. Otherwise, give the judge a `scale`."
            )
        if not bank.shown_for(next(questions_for([item]))):
            yield (
                "examples: some items get none, since all the examples share an id, a document or an input with them. "
                "Add examples from other documents."
            )


def _scale_in_words(criterion: Criterion) -> str:
    return "for pairs" if criterion.pairwise else f"from {criterion.low} to {criterion.high}"


def _has(example: Example, name: str) -> bool:
    return bool(getattr(example, name) or (name == "input" and example.conversation))


def _likely_column(example: Example, name: str) -> str | None:
    """Returns the key among an example's unread fields that seems to hold a text."""
    usual_names = _CONTEXT_NAMES if name == "context" else (name,)
    return next((key for key in usual_names if _first_text(example.source_fields.get(key))), None)


def _first_text(value: object) -> str:
    """Returns a text, or the first passage of a list or an array. Anything else gives the empty text."""
    if isinstance(value, list | tuple | np.ndarray):
        return str(value[0]).strip() if len(value) else ""
    return value.strip() if isinstance(value, str) else ""


def _check_prompts_can_be_made(judge: ResolvedJudge, items: Sequence[Item]) -> None:
    """Makes one prompt for each kind of item, since a kind may need a phrase that a pack lacks."""
    reads_metadata = "metadata" in judge.template.variables
    by_kind: dict[object, Item] = {}
    for item in items:
        example = item.example
        texts = [example.has_text(field.name) for field in _UNPLACED_FIELDS]
        kind = (example.language, bool(example.alternatives), bool(example.conversation), *texts)
        by_kind.setdefault(example.key if reads_metadata else kind, item)
    for item in by_kind.values():
        render(next(questions_for([item])), judge)


def _warnings_of_unseen_texts(judge: ResolvedJudge, items: Sequence[Item]) -> Iterator[str]:
    for field in _UNPLACED_FIELDS:
        if not judge.template.shows(field) and any(item.example.has_text(field.name) for item in items):
            yield (
                f"The items have the text '{field.name}', and the template {judge.settings.template} does not show "
                f"it. To let the judge see it, add {{{{ {field.name} }}}}."
            )


def _warnings_of_unread_context(judge: ResolvedJudge, items: Sequence[Item], how_to_give: Advice) -> Iterator[str]:
    """Warns of passages beside an item, unless they are in its input too, or the criteria have no use for them."""
    if "metadata" in judge.template.variables:
        return
    for item in items:
        example = item.example
        key = _likely_column(example, "context")
        if not key or example.has_text("context") or all(map(judge.is_about_response_alone, item.criteria)):
            continue
        first_passage = _first_text(example.source_fields[key])
        seen = [example.input, *(turn.content for turn in example.conversation), example.text("tool_calls")]
        if not any(first_passage in text for text in seen):
            fix = how_to_give("context", key)
            yield f"The items have the field '{key}', which the judge does not see. {fix}"
            return


def _warnings_of_missing_packs(judge: ResolvedJudge, items: Sequence[Item]) -> Iterator[str]:
    if judge.settings.instructions_language != AUTO:
        return
    languages = sorted({item.example.language for item in items})
    if UNKNOWN_LANGUAGE in languages:
        yield "instructions_language=auto: some items state no language, and get English instructions."
    without_pack = [code for code in languages if code != UNKNOWN_LANGUAGE and not judge.pack_for(code)]
    if without_pack:
        names = ", ".join(f"{language_name(code, 'en')} ({code})" for code in without_pack)
        yield f"instructions_language=auto: there is no language pack for {names}. Such items get English instructions."
