"""Reads the rows of a user's ratings file, long or wide, as entries of one shape.

A long file has a row for each rating, with the columns `rater` and `score`.
A wide file has a column for each rater.
"""

import logging
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from polyjudge._records.errors import PolyjudgeError, abbreviated, suggest
from polyjudge._records.rating import JUDGE

from . import cells
from .options import RATING_FIELDS, all_fields
from .sheet import Sheet
from .summary_rows import RowOutline, refuse_summary_rows
from .tables import PLACE, Row, fold_name

log = logging.getLogger("polyjudge")

_IGNORED_WHEN_EMPTY = ("system", "opponent", "criterion", "language", "source", "response_b")
_SOURCES = ("human", JUDGE, "designed", "inherited")


class RatingCell(NamedTuple):
    """One rater's cell in a row, before it is read on a scale."""

    rater: str
    source: str
    cell: object


class Entry(NamedTuple):
    """One row of a ratings file."""

    place: str
    fields: dict[str, Any]
    """The cell of each field that the file has a column for. `item` is always there."""
    ratings: list[RatingCell]


class SheetRows:
    """The rows of a ratings file, and the column that holds each field.

    Attributes:
        name: What messages call the file.
        folder: Where the relative paths of its images start.
        header: The names of all its columns.
        options: How the user said to read it.
        export: What its rows were made from, if it is from an annotation tool.
        long: Whether it has a row for each rating.
        named_raters_present: The folded names of the user's people and judges that it has. `entries` fills this in.
    """

    def __init__(self, sheet: Sheet) -> None:
        self.name = sheet.name
        self.folder = sheet.folder
        self.header = sheet.header
        self.options = sheet.options
        self.export = sheet.export
        self._rows = sheet.rows
        self._source_by_rater = {fold_name(rater): "human" for rater in self.options.humans}
        self._source_by_rater |= {fold_name(rater): JUDGE for rater in self.options.judges}

        # The objects of a JSON file may each spell a column's name in their own way.
        self._spellings: dict[str, list[str]] = {}
        for column in self.header:
            self._spellings.setdefault(fold_name(column), []).append(column)
        self._columns_by_field = self._find_fields()
        self.long = self.has("rater") and self.has("score")
        self.named_raters_present: set[str] = set()

    def has(self, field: str) -> bool:
        """Returns whether the file has a column for a field."""
        return field in self._columns_by_field

    def column_of(self, field: str) -> str:
        """Returns the name of a field's column, or the empty text."""
        return self._columns_by_field[field][0] if self.has(field) else ""

    @cached_property
    def entries(self) -> list[Entry]:
        """An entry for each row. Reading the sheet settles the names in their fields."""
        entries = list(self._entries())
        if not self.export:
            refuse_summary_rows([self._outline(entry) for entry in entries])
        return entries

    def column(self, name: str) -> Iterator[tuple[Entry, Any]]:
        """Yields each entry with its cell in any column. It yields nothing if the file lacks that column."""
        if spellings := self._spellings.get(fold_name(name)):
            for entry, row in zip(self.entries, self._rows, strict=True):
                yield entry, _cell(row, spellings)

    @property
    def unread_columns(self) -> list[str]:
        """The columns that hold neither a field nor a named rater's ratings."""
        # In a wide file, a column such as `source` says nothing about a rating, and may be the text to translate.
        fields = [field for field in all_fields() if self.long or field == "criterion" or field not in RATING_FIELDS]
        known = {*(fold_name(self.column_of(field)) for field in fields), *fields, *self._source_by_rater, "id"}
        return [spellings[0] for name, spellings in self._spellings.items() if name not in known]

    def unread_cells(self) -> Iterator[dict[str, Any]]:
        """Yields, for each entry, its filled cells in the `unread_columns`."""
        columns = self.unread_columns
        for row in self._rows:
            yield {column: row[column] for column in columns if not cells.is_blank(row.get(column))}

    def _entries(self) -> Iterator[Entry]:
        self._check_needed_columns()
        rater_columns = self._find_rater_columns()
        self.named_raters_present |= rater_columns.keys()
        self._warn_of_empty_columns(rater_columns)

        field_columns = self._columns_by_field.items()
        left_out_raters: dict[str, None] = {}
        for row_number, row in enumerate(self._rows, 1):
            place = row[PLACE]
            fields = {field: _cell(row, columns) for field, columns in field_columns}
            fields["item"] = cells.name(fields["item"]) if self.has("item") else str(row_number)
            if not fields["item"]:
                raise PolyjudgeError(f"{place}: the item's id is empty. Fill it in, or remove the row.")
            ratings = []
            is_unrated_item = self.export and not fields.get("source")
            if self.long and not is_unrated_item:
                rater = cells.name(fields["rater"])
                if source := self._source_of(rater, fields, place):
                    ratings.append(self._rating(rater, source, fields["score"]))
                else:
                    left_out_raters[rater] = None
            for rater, columns in rater_columns.items():
                ratings.append(self._rating(columns[0], self._source_by_rater[rater], _cell(row, columns)))
            yield Entry(place, fields, ratings)

        if left_out_raters:
            message = "%s: left out %s, whom neither --human nor --judge names."
            log.warning(message, self.name, abbreviated(left_out_raters))

    def _rating(self, rater: str, source: str, cell: object) -> RatingCell:
        if not any(scale and scale.labels for scale in (self.options.scale, self.options.judge_scale)):
            cell = cells.without_meaning(cell)
        return RatingCell(rater, source, cells.unless_marked(cell, self.options.missing))

    def _outline(self, entry: Entry) -> RowOutline:
        item = entry.fields["item"] if self.has("item") else ""
        ratings = {rating.rater: rating.cell for rating in entry.ratings}
        return RowOutline(entry.place, item, cells.name(entry.fields.get("response")), ratings)

    def _find_fields(self) -> dict[str, list[str]]:
        """Returns the spellings of the column of each field that the file has."""
        columns_by_field = {}
        for field in all_fields():
            columns = self._find_column(field)
            if columns and not (field in _IGNORED_WHEN_EMPTY and self._is_empty(columns)):
                columns_by_field[field] = columns
        return columns_by_field

    def _find_column(self, field: str) -> list[str]:
        """Returns the spellings of a field's column, or none if the file lacks it."""
        for name in self.options.column_names(field):
            # A column that --human or --judge names is a rater's, whatever it is called.
            # Only `score` can be both: the scores of a long file, or one rater of a wide one.
            is_rater = name in self._source_by_rater and field != "score"
            if name in self._spellings and not is_rater:
                return self._spellings[name]
        return []

    def _is_empty(self, columns: list[str]) -> bool:
        return not any(cells.name(_cell(row, columns)) for row in self._rows)

    def _find_rater_columns(self) -> dict[str, list[str]]:
        """Returns the spellings of each named rater's column. A long file has no such columns."""
        if self.long:
            return {}
        raters = [rater for rater in self._source_by_rater if rater in self._spellings]
        return {rater: self._spellings[rater] for rater in raters}

    def _warn_of_empty_columns(self, rater_columns: dict[str, list[str]]) -> None:
        for columns in rater_columns.values():
            if all(cells.is_missing(_cell(row, columns), self.options.missing) for row in self._rows):
                log.warning("%s: the column '%s' holds no rating at all.", self.name, columns[0])

    def _check_needed_columns(self) -> None:
        if not self.has("item"):
            if self.long:
                fix = "Name the column of ids with --column item=NAME."
                raise PolyjudgeError(f"{self.name} has no column 'item'. {fix} {suggest('item', self.header)}")
            if "item" not in self.options.columns:
                message = "%s has no column named item or id, so each row is an item of its own."
                log.warning(message, self.name)
        if self.long and not self.has("source") and not self._source_by_rater:
            raise PolyjudgeError(
                f"{self.name} does not say which raters are people. Add a column 'source' with "
                "human or judge, or name the raters with --human and --judge."
            )

    def _source_of(self, rater: str, fields: dict[str, Any], place: str) -> str | None:
        """Returns the source of a long file's row, or None if the row is left out."""
        folded_rater = fold_name(rater)
        if not folded_rater:
            raise PolyjudgeError(f"{place}: the rater is empty. Fill it in, or remove the row.")
        if folded_rater in self._source_by_rater:
            self.named_raters_present.add(folded_rater)
            return self._source_by_rater[folded_rater]
        if not self.has("source"):
            return None
        source = fold_name(cells.name(fields["source"]))
        if source not in _SOURCES:
            raise PolyjudgeError(f"{place}: the source is '{source}'. {suggest(source, _SOURCES)}")
        # Naming some of the people, or some of the judges, leaves out the others of that kind.
        if source in self._source_by_rater.values():
            return None
        return source


def _cell(row: Row, spellings: list[str]) -> Any:
    """Returns a row's cell under the first spelling of a column that it has, or None."""
    for column in spellings:
        if column in row:
            return row[column]
    return None
