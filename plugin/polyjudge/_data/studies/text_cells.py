"""Turns the cells of a row, or the fields of a sample, into the texts of an example."""

import ast
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from polyjudge._data.sheets import cells

from .messages import are_chat_messages, message_fields, steps_text

# A text as Python prints it, and a list of them. NumPy's arrays have no commas.
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_QUOTED_LIST = re.compile(rf"\[\s*+(?:(?:{_QUOTED.pattern})\s*+,?\s*+)*+\]")


class EmptyList(str):
    """The empty text of a cell that lists no passage. Unlike a blank cell, it does not mean "as in other rows"."""


def text_fields(cell_by_name: Mapping[str, object]) -> dict[str, Any]:
    """Returns the fields of an `Example` for the cells of some of its `TEXT_FIELDS`."""
    fields: dict[str, Any] = {}
    for name, cell in cell_by_name.items():
        if name == "input":
            fields |= message_fields(cell) if are_chat_messages(cell) else {"input": cells.text(cell)}
        elif name == "reference":
            fields |= _reference_fields(cell)
        elif name == "context":
            fields[name] = _context(cell)
        elif name == "tool_calls":
            steps = as_list(cell)
            text = steps_text(steps) if are_chat_messages(steps) else cells.text(cell if steps is None else steps)
            fields[name] = text or fields.get(name, "")  # the input's messages may hold them
        else:
            fields[name] = cells.text(cell)
    return fields


def _context(cell: object) -> str:
    """Returns a text as it is, and a list of passages with an empty line between them."""
    passages = as_list(cell)
    if passages is None:
        return cells.text(cell)
    return "\n\n".join(filter(None, map(cells.text, passages))) or EmptyList()


def _reference_fields(cell: object) -> dict[str, Any]:
    """Returns the reference and, for a list of several answers, its alternatives."""
    answers = tuple(dict.fromkeys(filter(None, map(cells.text, cell)))) if isinstance(cell, list) else ()
    return {"reference": cells.text(cell), "alternatives": answers if len(answers) > 1 else ()}


def as_list(cell: object) -> list[Any] | None:
    """Returns the entries of a list, also of one that a CSV file holds as JSON or as pandas writes it, or else None."""
    if isinstance(cell, list | tuple | np.ndarray):
        return list(cell)
    if not isinstance(cell, str) or not cell.lstrip().startswith("["):
        return None
    parsed = cells.parsed_if_json(cell)
    if isinstance(parsed, str):
        try:
            # Python would join two texts that have no comma between them.
            is_quoted_list = _QUOTED_LIST.fullmatch(cell.strip())
            parsed = ast.literal_eval(f"[{','.join(_QUOTED.findall(cell))}]" if is_quoted_list else cell.strip())
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None
    # A list of numbers, such as the mark "[1]", is a text.
    if isinstance(parsed, list) and all(isinstance(entry, str | dict) for entry in parsed):
        return parsed
    return None


def rubric_field(value: object, language: str | None = None) -> dict[str, Any] | None:
    """Returns the `rubric` of an `Example`, or None if the cell is empty.

    Args:
        value: A cell that holds a description, or a mapping with the fields of a `Rubric`.
        language: The language of a rubric that does not state its own.
    """
    if isinstance(value, dict):
        return {"language": language} | value
    description = cells.text(value)
    if not description:
        return None
    return {"description": description, "language": language}
