"""Splits examples for training and testing, so that related ones stay on the same side."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from polyjudge._records.example import Example
from polyjudge._records.signature import digest
from polyjudge._stats.bootstrap import group_codes

_SPLIT_HASH_DIGITS = 8


class SourceIds(NamedTuple):
    """The ids that an example shares with its relatives."""

    item: str
    """Shared with its translations."""
    document: str
    """Shared with the other items of its source document."""


def source_ids(example: Example) -> SourceIds:
    """Returns the ids of an example's item and document, as its own task has them."""
    item = example.id
    # Where several tasks are read together, a task's name may stand before an id, with a colon.
    if item.startswith("judge_") and ":" in item:
        item = item.partition(":")[2]
    # Not `example.document`, which falls back on the id with that prefix.
    return SourceIds(item, document=example.group or item)


def input_hash(example: Example) -> str:
    """Returns a hash of what an example asks, ignoring case and spacing.

    An example that asks nothing is hashed by its responses. Tuned models store these hashes, so no
    further text may enter one. The same question with another context is also still the same question.
    """
    texts = [example.input] if example.input else sorted(example.responses.values())
    texts += [turn.content for turn in example.conversation]
    return digest([" ".join(text.casefold().split()) for text in texts], size=16)


def held_out_keys(examples: Sequence[Example], share: float) -> set[tuple[str, str]]:
    """Chooses the examples to keep out of training.

    Examples that share an id, a document or an input form a family, which stays together. A hash
    of the family's smallest id decides its side, so runs on different languages hold out the
    same items.

    Args:
        examples: All the examples, at least one.
        share: About this share of the families is held out.

    Returns:
        The id and language of each example that is held out.
    """
    families = _family_numbers(examples)
    smallest_ids: dict[int, str] = {}
    for family, example in zip(families, examples, strict=True):
        smallest = min(source_ids(example))
        smallest_ids[family] = min(smallest, smallest_ids.get(family, smallest))

    threshold = share * 16**_SPLIT_HASH_DIGITS
    held_out = set()
    for family, example in zip(families, examples, strict=True):
        if int(digest(smallest_ids[family], size=_SPLIT_HASH_DIGITS), 16) < threshold:
            held_out.add(example.key)
    return held_out


def _family_numbers(examples: Sequence[Example]) -> list[int]:
    """Returns a number for each example, equal for those that are related, even through others."""
    # The families are the connected parts of a graph. Its nodes are ids and hashes, and each
    # example links its item to its document, and its document to its input.
    names: list[str] = []
    for example in examples:
        ids = source_ids(example)
        names += [ids.item, ids.document, f"\n{input_hash(example)}"]  # so no hash equals an id
    nodes = group_codes(names)
    items, documents, inputs = nodes.reshape(-1, 3).T
    starts = np.concatenate([items, documents])
    ends = np.concatenate([documents, inputs])
    node_count = int(nodes.max()) + 1
    graph = sparse.coo_array((np.ones(len(starts)), (starts, ends)), shape=(node_count, node_count))
    _, family_of_node = sparse.csgraph.connected_components(graph, directed=False)
    families: list[int] = family_of_node[items].tolist()
    return families
