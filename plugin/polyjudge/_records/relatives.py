"""Tells which examples are related: by their id, their source document or what they ask."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .base import UNKNOWN_LANGUAGE
from .example import Example
from .hashing import digest

# The ids of items in files that have no id column.
_ROW_NUMBER = re.compile(r"(feedback-)?\d+")


class SourceIds(NamedTuple):
    """The ids that an example shares with its relatives."""

    item: str
    """Shared with its translations."""
    document: str
    """Shared with the other items of its source document."""


def source_ids(example: Example) -> SourceIds:
    """Returns the ids of an example's item and document, as its own task has them."""
    item = without_task(example.id)
    # Not `example.document`, which falls back on the id with a task's name.
    return SourceIds(item, document=example.group or item)


def without_task(name: str) -> str:
    """Returns an id or a criterion's name without the task's name that it gets when several tasks are read together."""
    return name.partition(":")[2] if name.startswith("judge_") and ":" in name else name


def input_hash(example: Example) -> str:
    """Returns a hash of what an example asks, ignoring case and spacing.

    An example that asks nothing is hashed by its responses. Tuned models store these hashes, so no
    further text may enter one. The same question with another context is also still the same question.
    """
    texts = [example.input] if example.input else sorted(example.responses.values())
    texts += [turn.content for turn in example.conversation]
    return digest([" ".join(text.casefold().split()) for text in texts], size=16)


def input_hashes(example: Example) -> set[str]:
    """Returns the `input_hash` of an example, and that which it has with each of its responses alone, as in a log."""
    if example.input:
        return {input_hash(example)}
    alone = [example.model_copy(update={"responses": {"": text}}) for text in example.responses.values()]
    return {input_hash(version) for version in (example, *alone)}


def shares_id(example: Example, source_id: str, languages: Iterable[str]) -> bool:
    """Returns whether one of an example's `source_ids`, which other items have in these languages, relates them."""
    if not _ROW_NUMBER.fullmatch(source_id):
        return bool(set(languages))
    # Countless sets have row numbers as ids. So these count only across languages,
    # where the hash of the input cannot match.
    if not example.may_have_translations or example.language == UNKNOWN_LANGUAGE:
        return False
    return bool(set(languages) - {example.language, UNKNOWN_LANGUAGE})


def family_numbers(examples: Sequence[Example]) -> list[int]:
    """Returns a number for each example, equal for those that are related, even through others."""
    from scipy import sparse  # Every Inspect user imports this package.

    # The families are the connected parts of a graph. Its nodes are ids and hashes, and each
    # example links its item to its document, and its document to its input.
    nodes: dict[str, int] = {}
    items, documents, inputs = [], [], []
    for example in examples:
        ids = source_ids(example)
        items.append(nodes.setdefault(ids.item, len(nodes)))
        documents.append(nodes.setdefault(ids.document, len(nodes)))
        inputs.append(nodes.setdefault(f"\n{input_hash(example)}", len(nodes)))  # so no hash equals an id
    links = (items + documents, documents + inputs)
    graph = sparse.coo_array(([1] * len(links[0]), links), shape=(len(nodes), len(nodes)))
    _, family_of_node = sparse.csgraph.connected_components(graph, directed=False)
    families: list[int] = family_of_node[items].tolist()
    return families
