"""Merges several studies into one."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import pandas as pd

from polyjudge._data.images import stored_name
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.example import TEXT_FIELDS, Example
from polyjudge._records.study import Study
from polyjudge._records.task_spec import Provenance

from .builder import KEPT_WHEN_EMPTY, common_fields
from .system_texts import SYSTEM_FIELDS, stored_system_texts, texts_by_system
from .task_prefixes import with_task_prefixes

_warn_once = cache(logging.getLogger("polyjudge").warning)

_PROMPT_FIELDS = ("input", "conversation")
"""What a harness sent to the model that it evaluated."""


def merge(studies: Sequence[Study]) -> Study:
    """Returns the studies as one, in which examples with one id and language are joined.

    Where two agree on a criterion's scale but not on its wording, the first one's wording stands.
    """
    if len(studies) == 1:
        return studies[0]
    studies = with_task_prefixes(studies)
    criteria: dict[str, Criterion] = {}
    examples: dict[tuple[str, str], Example] = {}
    provenance: dict[str, Provenance] = {}
    for study in studies:
        for name, criterion in study.criteria.items():
            _check_same_scale(name, criteria.setdefault(name, criterion), criterion)
        for example in study.examples:
            earlier = examples.get(example.key)
            examples[example.key] = _join(earlier, example) if earlier else example
        provenance |= {source.task: source for source in study.provenance}
    ratings = pd.concat([study.ratings for study in studies], ignore_index=True)
    # A verdict that two versions of the parser read alike is one verdict.
    ratings = ratings.drop_duplicates(ratings.columns.drop("parser_version"), ignore_index=True)
    return Study(tuple(examples.values()), criteria, ratings, tuple(provenance.values()))


def with_renamed_system(study: Study, name: str, place: str) -> Study:
    """Returns the study of one model's run, with that model under another name.

    Args:
        study: A study in which one system wrote the first response of every example.
        name: The new name of that system.
        place: Where the study was read from, for the error message.
    """
    first_systems = {next(iter(example.responses)) for example in study.examples}
    if len(first_systems) != 1:
        raise PolyjudgeError(f"{place} holds the responses of several systems. Remove '{name}='.")
    new_names = {first_systems.pop(): name}

    def renamed(text_by_system: dict[str, str]) -> dict[str, str]:
        return {new_names.get(system, system): text for system, text in text_by_system.items()}

    examples = []
    for example in study.examples:
        system_texts = {field: renamed(by_system) for field, by_system in example.system_texts.items()}
        changes = {"responses": renamed(example.responses), "system_texts": system_texts}
        examples.append(example.model_copy(update=changes))
    ratings = study.ratings.assign(system=study.ratings["system"].replace(new_names))
    return replace(study, examples=tuple(examples), ratings=ratings)


def _check_same_scale(name: str, first: Criterion, second: Criterion) -> None:
    if _in_words(first) != _in_words(second):
        raise PolyjudgeError(
            f"'{name}' is {_in_words(first)} in one source and {_in_words(second)} in another. "
            "Use one scale, or rename one of the criteria."
        )


def _in_words(scale: Criterion) -> str:
    """Describes a scale by all that must agree. An ordinal and an interval scale can be merged."""
    if not scale.fixed_scale:
        return f"a score without a fixed scale, judged from {scale.low} to {scale.high}"
    kind = "a score" if scale.graded else scale.kind
    return f"{kind} from {scale.low} to {scale.high}"


def _join(first: Example, second: Example) -> Example:
    """Returns one example with all that two sources know of it. The first source's values stand."""
    if first is second or first == second:
        return first
    _check_same_item(first, second)

    fields = {name: getattr(first, name) or getattr(second, name) for name in Example.model_fields}
    for name in KEPT_WHEN_EMPTY:
        if getattr(first, name) is not None:
            fields[name] = getattr(first, name)
    fields["responses"] = first.responses | second.responses
    fields["metadata"] = second.metadata | first.metadata
    fields["source_fields"] = common_fields(first.source_fields, second.source_fields)
    fields |= stored_system_texts({field.name: _joined_texts(first, second, field.name) for field in SYSTEM_FIELDS})
    if first.criterion_names and second.criterion_names:
        names = [*first.criterion_names, *second.criterion_names]
        fields["criterion_names"] = tuple(dict.fromkeys(names))
    return Example(**fields)


def _joined_texts(first: Example, second: Example, name: str) -> dict[str, str]:
    """Returns each system's text in a field, from the source that has one."""
    # A source without responses, such as a sheet of labels, describes the item for all systems.
    for_all = next((example.text(name) for example in (first, second) if not example.responses), "")
    first_texts, second_texts = texts_by_system(first, name), texts_by_system(second, name)
    return {
        system: first_texts.get(system) or second_texts.get(system) or for_all for system in first_texts | second_texts
    }


def _check_same_item(first: Example, second: Example) -> None:
    """Raises an error if two sources give different content for one id."""
    # Two systems' runs wrap one sample in their own chat templates and system messages.
    is_one_sample = first.sample_hash is not None and first.sample_hash == second.sample_hash
    if is_one_sample and (first.input, first.conversation) != (second.input, second.conversation):
        problem = "The runs wrap the same samples in different prompts"
        _warn_once(f"{problem}. A judge is shown those of the first.")

    differing = _differing_parts(first, second)
    if is_one_sample:
        differing = [part for part in differing if part not in _PROMPT_FIELDS]
    if differing:
        raise PolyjudgeError(
            f"The item '{first.id}' has a different '{differing[0]}' in two sources, "
            "so their ratings are not of the same thing. Use them separately, or write to a new "
            "folder if the data has changed. To compare two runs of one model, name each: NAME=LOG."
        )


def _differing_parts(first: Example, second: Example) -> list[str]:
    """Returns the names of the parts that both examples have, with different content."""
    differing = []
    for field in SYSTEM_FIELDS:
        first_texts, second_texts = texts_by_system(first, field.name), texts_by_system(second, field.name)
        if any(text and second_texts.get(system) not in (None, "", text) for system, text in first_texts.items()):
            differing.append(field.name)
    for name in (*(field.name for field in TEXT_FIELDS if not field.varies_by_system), "rubric", "conversation"):
        first_value = getattr(first, name)
        second_value = getattr(second, name)
        if first_value and second_value and first_value != second_value:
            differing.append(name)

    shared_systems = first.responses.keys() & second.responses.keys()
    if any(first.responses[system] != second.responses[system] for system in shared_systems):
        differing.append("response")
    if first.images and second.images and _image_names(first) != _image_names(second):
        differing.append("image")
    return differing


def _image_names(example: Example) -> list[str]:
    """Returns names that depend on the images' content, so that a copy equals its original."""
    return [stored_name(image) for image in example.images]
