"""Keeps a text once if all systems share it, and for each system if they differ."""

from collections.abc import Mapping
from typing import Any

from polyjudge._records.example import TEXT_FIELDS, Example

SYSTEM_FIELDS = tuple(field for field in TEXT_FIELDS if field.varies_by_system)


def texts_by_system(example: Example, name: str) -> dict[str, str]:
    """Returns what each system has in one of the `SYSTEM_FIELDS`. It is the empty text where a system has none."""
    return example.system_texts.get(name) or dict.fromkeys(example.responses, example.text(name))


def stored_system_texts(texts: Mapping[str, Mapping[str, str]]) -> dict[str, Any]:
    """Returns the fields of an `Example` for the texts of its systems.

    Args:
        texts: For the names of some `SYSTEM_FIELDS`, each system's text. It is empty where a system has none.
    """
    fields: dict[str, Any] = {"system_texts": {}}
    for field in SYSTEM_FIELDS:
        by_system = texts.get(field.name, {})
        distinct = set(by_system.values())
        if len(distinct) > 1:
            fields[field.name] = None
            fields["system_texts"][field.name] = dict(by_system)
        elif any(distinct):
            fields[field.name] = distinct.pop()
    return fields
