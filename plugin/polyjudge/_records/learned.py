"""The record of which items a judge has learned from."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from pydantic import field_serializer

from .base import Record
from .example import Example
from .relatives import input_hashes, shares_id, source_ids


class Learned(Record):
    """The items whose labels shaped a judge. It holds none of their texts."""

    format: Literal[1] = 1
    ids: dict[str, frozenset[str]] = {}
    """By language: those of the items, and of their documents."""
    texts: frozenset[str] = frozenset()
    """Hashes of their inputs."""

    def adding(self, examples: Sequence[Example]) -> "Learned":
        """Returns the record with these examples too."""
        ids = defaultdict(set, {language: set(known) for language, known in self.ids.items()})
        texts = set(self.texts)
        # Numbers that run on through several languages are those of rows, and cannot lead to a translation.
        has_one_language = len({example.language for example in examples}) == 1
        has_translations = len({example.id for example in examples}) < len(examples)
        for example in examples:
            own_ids = [
                name for name in source_ids(example) if has_one_language or has_translations or not name.isdigit()
            ]
            ids[example.language].update(own_ids)
            texts.update(input_hashes(example))
        return Learned(ids={language: frozenset(ids[language]) for language in sorted(ids)}, texts=frozenset(texts))

    def includes(self, example: Example) -> bool:
        """Returns whether an example shares an input, an id or a document with these items."""
        if not self.texts.isdisjoint(input_hashes(example)):
            return True
        return any(
            shares_id(example, source_id, (language for language, ids in self.ids.items() if source_id in ids))
            for source_id in source_ids(example)
        )

    @field_serializer("ids")
    def _sorted_ids(self, ids: dict[str, frozenset[str]]) -> dict[str, list[str]]:
        return {language: sorted(known) for language, known in ids.items()}

    @field_serializer("texts")
    def _sorted_texts(self, texts: frozenset[str]) -> list[str]:
        return sorted(texts)
