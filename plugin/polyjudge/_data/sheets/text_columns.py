"""Decides which columns of a ratings file are texts for the judge.

A name such as `incorrect` is also a natural one for a column of marks or of raters' notes.
Those are labels, and a label must never reach a prompt.
"""

import logging

from polyjudge._records.example import TEXT_FIELDS, TextField

from . import cells
from .rows import Entry, SheetRows
from .sheet import RESERVED_TEXT_COLUMNS
from .tables import fold_name

log = logging.getLogger("polyjudge")


def text_columns(entries: list[Entry], rows: SheetRows) -> list[str]:
    """Returns the names of the text fields that a file supplies, and warns of doubtful columns.

    Args:
        entries: The file's entries, after `settle_names`.
        rows: The file.
    """
    names = []
    for field in TEXT_FIELDS:
        if not rows.has(field.name):
            continue
        is_stated = field.name in rows.options.columns
        if field.name in RESERVED_TEXT_COLUMNS or is_stated or _holds_texts(field, entries, rows.name):
            names.append(field.name)
    return names


def _holds_texts(field: TextField, entries: list[Entry], file_name: str) -> bool:
    """Returns whether the column with a field's name holds that text, and warns if it may not."""
    filled = [entry for entry in entries if not cells.is_blank(entry.fields[field.name])]
    values = [entry.fields[field.name] for entry in filled]
    if not values:
        return False

    column = f"{file_name}: the column '{field.name}'"
    title = field.title.lower()
    if all(_is_flag(value) for value in values):
        message = (
            "%s holds only 0/1 or yes/no marks, so no judge is shown it. If these are the items' "
            "%s, say so with --column %s=%s."
        )
        log.warning(message, column, title, field.name, field.name)
        return False
    if place := _first_contradiction(field, filled):
        message = (
            "%s differs between the rows of one item (%s), so no judge is shown it. If it holds "
            "the items' %s, write the same text in all rows of an item."
        )
        log.warning(message, column, place, title)
        return False
    if all(cells.number(value) is not None for value in values):
        if not field.reveals_answer:  # such as the length of a context, or a count of calls
            log.warning("%s holds only numbers, so no judge is shown it.", column)
            return False
        message = (
            "%s holds only numbers, which a judge is shown as the items' %s. If they are "
            "ratings, rename the column or name it with --human or --judge."
        )
        log.warning(message, column, title)
    return True


def _is_flag(value: object) -> bool:
    return fold_name(value) in cells.YES_NO or cells.number(value) in (0, 1)


def _first_contradiction(field: TextField, entries: list[Entry]) -> str | None:
    """Returns the place of the first entry whose text differs from an earlier one of its item."""
    text_by_item: dict[tuple[str, str, str], str] = {}
    for entry in entries:
        system = entry.fields["system"] if field.varies_by_system else ""
        text = cells.text(entry.fields[field.name])
        if text_by_item.setdefault((entry.fields["item"], entry.fields["language"], system), text) != text:
            return entry.place
    return None
