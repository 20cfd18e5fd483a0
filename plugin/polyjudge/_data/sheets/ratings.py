"""Reads a user's ratings file as a study, matched by id to what other sources have given."""

from typing import Any

from polyjudge._data import images
from polyjudge._data.studies.builder import StudyBuilder
from polyjudge._data.studies.text_cells import rubric_field, text_fields
from polyjudge._records.criterion import UNNAMED_CRITERION
from polyjudge._records.rating import JUDGE, Rating
from polyjudge._records.study import Study

from . import cells
from .criteria import sheet_criteria
from .names import settle_names
from .rows import Entry, SheetRows
from .text_columns import text_columns

_FIX = "Correct it, or give the scale with --scale. If it stands for no rating, add --missing {}"


def read_sheet(rows: SheetRows, known: Study | None) -> Study:
    """Returns the examples and the ratings of a file as a study.

    Args:
        rows: The file.
        known: What other sources have given. It supplies the language, system, criterion or scale where
            the file leaves one out. It is not merged into the result.
    """
    entries = rows.entries
    settle_names(entries, rows, known, UNNAMED_CRITERION)
    criteria = sheet_criteria(rows, known)
    text_names = text_columns(entries, rows)

    builder = StudyBuilder(_FIX)
    for entry, source_fields in zip(entries, rows.unread_cells(), strict=True):
        place, fields, rating_cells = entry
        rated = criteria.get(fields["criterion"])
        if rows.has("response_b") or (rated and rated.criterion.pairwise):
            fields["system"] = fields["system"] or "A"
            fields["opponent"] = fields["opponent"] or "B"

        key = (fields["item"], fields["language"])
        example_fields = _example_fields(entry, text_names, rows)
        if source_fields:
            example_fields["source_fields"] = source_fields
        builder.add_example(place, key, _responses(fields), example_fields)
        if not rated:  # none of its cells holds a rating
            continue
        # In a wide file, feedback could be from any of the row's raters.
        feedback = cells.text(fields["feedback"]) if rows.long and fields.get("feedback") else ""
        for rater, source, cell in rating_cells:
            rating = Rating(
                example=fields["item"],
                language=fields["language"],
                criterion=fields["criterion"],
                system=fields["system"],
                opponent=fields["opponent"],
                rater=rater,
                source=source,
                reply=feedback or None,
            )
            written_on = rated.judge_scale if source == JUDGE else rated.human_scale
            builder.add_rating(place, rating, cell, rated.criterion, {}, written_on=written_on)
    builder.check_groups_are_filled_in()
    return builder.build({name: rated.criterion for name, rated in criteria.items()})


def _responses(fields: dict[str, Any]) -> dict[str, str]:
    """Returns the responses in a row, by system."""
    responses = {}
    if "response" in fields:
        responses[fields["system"]] = cells.text(fields["response"])
    if "response_b" in fields:
        responses[fields["opponent"]] = cells.text(fields["response_b"])
    return responses


def _example_fields(entry: Entry, text_names: list[str], rows: SheetRows) -> dict[str, Any]:
    """Returns what a row says about its example, apart from its key and its responses."""
    text_cells = {}
    for name in text_names:
        cell = entry.fields[name]
        # The other texts are optional, so a mark such as NA in them means that there is none.
        if name == "input" or not cells.is_blank(cell):
            text_cells[name] = cell
    fields = text_fields(text_cells)
    fields["group"] = cells.name(entry.fields.get("group"))
    if rows.has("rubric"):
        fields["rubric"] = rubric_field(entry.fields["rubric"])
    if rows.has("images"):
        fields["images"] = images.checked_images(entry.fields["images"], rows.folder, entry.place)
    return fields
