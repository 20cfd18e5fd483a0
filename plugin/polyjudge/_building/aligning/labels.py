"""The labelled items that an alignment works on, and their split into three parts."""

import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from typing import NamedTuple

from polyjudge._judging.plan import ITEM_KEY, Item, labelled_items
from polyjudge._records.errors import PolyjudgeError, abbreviated
from polyjudge._records.example import Example
from polyjudge._records.hashing import digest
from polyjudge._records.relatives import without_task
from polyjudge._records.study import Study
from polyjudge._runs.splits import family_names

log = logging.getLogger("polyjudge")

TEST_SHARE = 0.4
_CHOOSE_SHARE = 0.3


class Minimum(NamedTuple):
    """The least that a criterion needs in a language."""

    items: int
    documents: int


FOR_A_MAP = Minimum(50, 10)
FOR_A_SEARCH = Minimum(60, 15)


class Parts(NamedTuple):
    """Three sets of items that share no document, each in an order of which any start is a fair sample."""

    learn: list[Item]
    choose: list[Item]
    test: list[Item]


def usable_labels(study: Study, minimum: Minimum, has_learned: Callable[[Example], bool]) -> Study:
    """Returns a study's labels of one origin with their verdicts. Related items get one `group`.

    Args:
        study: The source.
        minimum: A criterion with less in a language is left out there. If all are, that is an error.
        has_learned: Says which examples the judge has learned from already. They are left out.
    """
    if study.labels.empty:
        raise PolyjudgeError("align needs labels. Give a task, or name the people's columns with --human.")
    for source in study.provenance:
        if not source.may_train:
            raise PolyjudgeError(
                f"The authors of the data in {source.task} ask that nothing be trained on it. Leave it out."
            )
    if clashing := [name for name in study.criteria if name != without_task(name)]:
        raise PolyjudgeError(
            f"Several of these tasks have a criterion named {without_task(clashing[0])}, and a preset can hold only "
            "one. Align one task at a time."
        )
    origins = set(study.labels["source"])
    origin = "human" if "human" in origins else min(origins)
    ratings = study.ratings[study.ratings["source"].isin([origin, "judge"]) & (study.ratings["variant"] == "")]
    examples = [
        example.model_copy(update={"group": name})
        for example, name in zip(study.examples, family_names(study.examples), strict=True)
    ]
    study = replace(study, examples=tuple(examples), ratings=ratings)

    seen = {example.group for example in examples if has_learned(example)}
    labelled = set(zip(study.labels["example"], study.labels["language"], strict=True))
    kept = {example.key for example in examples if example.key in labelled and example.group not in seen}
    if not kept:
        raise PolyjudgeError("The judge has already learned from all these items. Label items of other documents.")
    if len(kept) < len(labelled):
        log.warning(
            "The labels on %d inputs are left out, since the judge has learned from them.", len(labelled) - len(kept)
        )
    return _with_enough_labels(study.only(kept), minimum)


def _with_enough_labels(study: Study, minimum: Minimum) -> Study:
    shortfalls = {}
    by_slice = study.labels.groupby(["language", "criterion"])
    for (language, criterion), labels in by_slice:
        items = len(labels[ITEM_KEY].drop_duplicates())
        documents = len({study.by_key[example_id, language].group for example_id in labels["example"]})
        name = f"{criterion} ({language})"
        if items < minimum.items or documents < minimum.documents:
            shortfalls[language, criterion] = f"{name} has {items:,} labelled items from {documents:,} documents"
        elif labels["value"].nunique() == 1:
            shortfalls[language, criterion] = f"all labels of {name} are the same"
    needed = f"A criterion needs labels that vary, on {minimum.items} items from {minimum.documents} documents or more."
    if len(shortfalls) == len(by_slice):
        raise PolyjudgeError(
            f"Too few labels: {abbreviated(shortfalls.values(), 3)}. {needed} Items with the same input count as one "
            "document. About 300 labels are needed to show a gain of 0.2 with a model, and 150 from recorded verdicts."
        )
    if shortfalls:
        log.warning("Left out: %s. %s", abbreviated(shortfalls.values()), needed)
    study = only_slices(study, {key for key in _slice_keys(study) if key not in shortfalls})
    study = study.only(set(zip(study.labels["example"], study.labels["language"], strict=True)))
    return study.on_criteria(set(study.labels["criterion"]))


def only_slices(study: Study, kept: Collection[tuple[str, str]]) -> Study:
    """Returns the study with only the ratings on some pairs of a language and a criterion."""
    return replace(study, ratings=study.ratings[[key in kept for key in _slice_keys(study)]])


def _slice_keys(study: Study) -> Iterable[tuple[str, str]]:
    return zip(study.ratings["language"], study.ratings["criterion"], strict=True)


def split(study: Study) -> Parts:
    """Deals whole documents to the parts, in the order of a hash of their names. Each language gets its share."""
    items = labelled_items(study)
    part_by_document: dict[str, int] = {}
    sizes = Counter((item.example.language, item.example.document) for item in items)
    for language in sorted({language for language, _ in sizes}):
        documents = sorted((name for code, name in sizes if code == language), key=digest)
        total, before = sum(sizes[language, name] for name in documents), 0
        for name in documents:
            middle = (before + sizes[language, name] / 2) / total
            part = 2 if middle < TEST_SHARE else 1 if middle < TEST_SHARE + _CHOOSE_SHARE else 0
            part_by_document.setdefault(name, part)  # A translation follows its original.
            before += sizes[language, name]
    parts = Parts([], [], [])
    for item in items:
        parts[part_by_document[item.example.document]].append(item)
    if not all(parts):
        raise PolyjudgeError("One document has so many of the labels that they cannot be split in three. Label others.")
    return parts


def as_given(study: Study, source: Study) -> Study:
    """Returns a part of the usable labels with the source's own `group` again, by which later items are recognised."""
    return replace(study, examples=tuple(source.by_key[example.key] for example in study.examples))


def study_of(study: Study, items: Iterable[Item]) -> Study:
    """Returns the labels of some items, with their examples and no verdicts."""
    keys = {item.key for item in items}
    labels = study.labels
    labels = labels[[key in keys for key in labels[ITEM_KEY].itertuples(index=False, name=None)]]
    return replace(study, ratings=labels).only({key[:2] for key in keys})
