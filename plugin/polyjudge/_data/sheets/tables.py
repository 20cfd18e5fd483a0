"""Reads a CSV, TSV, XLSX, JSON or JSONL file as rows, each with the place where it was written."""

import logging
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from polyjudge._data.text import decode
from polyjudge._records.errors import PolyjudgeError, abbreviated

from .delimited import read_delimited
from .grid import HEADER_SEARCH_ROWS, Grid, HeaderFit, MeasureHeaderFit, Unreadable
from .json_objects import read_json_objects
from .limits import check_cell_lengths, check_file_size
from .workbook import read_workbook

log = logging.getLogger("polyjudge")

Row = dict[str, Any]
"""A row's cells by column name."""

PLACE = "_place"
"""The key under which a row says where it was written, such as `ratings.csv, row 12`."""

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_DELIMITED_SUFFIXES = (".csv", ".tsv", ".txt")
_ZERO_WIDTH_SPACE = "\u200b"


def fold_name(name: object) -> str:
    """Returns a name in a form that is the same whatever its case, spacing and Unicode form."""
    normalized = unicodedata.normalize("NFKC", str(name)).replace(_ZERO_WIDTH_SPACE, "")
    return " ".join(normalized.casefold().split())


def read_rows(
    path: Path,
    expected: Collection[str] = (),
    *,
    sheet: str | None = None,
) -> Iterator[Row]:
    """Reads the rows of a file, in the format that its suffix names.

    Args:
        path: The file.
        expected: Columns that the header may have. They tell the header from a title above it.
        sheet: The title of the sheet to read in a workbook. Default: the one that fits best.
    """
    return parse_rows(read_file(path), str(path), expected, sheet=sheet)


def read_file(path: Path) -> bytes:
    """Returns the content of a file that is within the limit of size."""
    try:
        check_file_size(path.stat().st_size, str(path))
        return path.read_bytes()
    except OSError as error:
        raise PolyjudgeError(f"{path}: {error.strerror}. Check the path.") from None


def parse_rows(
    content: bytes,
    name: str,
    expected: Collection[str],
    *,
    sheet: str | None = None,
    header: Sequence[str] = (),
    format: str = "",
) -> Iterator[Row]:
    """Does what `read_rows` does, for the `content` of a file called `name`.

    Args:
        content: The file's bytes.
        name: Its name.
        expected: Columns that the header may have.
        sheet: The title of the sheet to read in a workbook.
        header: The names of the columns, if the table has no header.
        format: The suffix to go by in place of the name's.
    """
    suffix = (f".{format.lstrip('.')}" if format else Path(name).suffix).lower()
    if suffix in _JSON_SUFFIXES:
        objects = read_json_objects(decode(content, name), name)
        return (fields | {PLACE: place} for place, fields in objects)

    expected_names = {fold_name(column) for column in header or expected}
    header_fit = partial(_header_fit, expected=expected_names)
    given_header: Grid = [(0, list(header))] if header else []
    if suffix == ".xlsx":
        rows = _rows_below_header(given_header + read_workbook(content, name, header_fit, sheet), name, header_fit)
        return (_without_unreadable_cells(row, expected_names) for row in rows)
    if suffix in _DELIMITED_SUFFIXES:
        grid = read_delimited(decode(content, name), name, header_fit, prefer_tabs=suffix == ".tsv")
        return _rows_below_header(given_header + grid, name, header_fit)
    fix = "Unpack it first." if suffix == ".zip" else "Save it as CSV, TSV, XLSX or JSONL."
    raise PolyjudgeError(f"{name}: cannot read a '{suffix}' file. {fix}")


def is_spreadsheet(name: object) -> bool:
    """Returns whether a file's name is that of a table which people edit, and may have added a summary to."""
    return Path(str(name)).suffix.lower() in (".xlsx", *_DELIMITED_SUFFIXES)


def _without_unreadable_cells(row: Row, expected_names: set[str]) -> Row:
    """Returns a workbook's row with its unreadable cells empty. In an expected column, such a cell is an error."""
    for column, cell in row.items():
        if isinstance(cell, Unreadable):
            if fold_name(column) in expected_names:
                raise PolyjudgeError(f"{row[PLACE]}: the cell under '{column}' {cell.value}.")
            row[column] = ""
    return row


def _header_fit(cells: list[Any], expected: set[str]) -> HeaderFit:
    """Measures how much a row looks like a header with the `expected` folded names."""
    names = {fold_name(cell) for cell in cells} - {""}
    expected_count = len(names & expected)
    if expected and not expected_count:
        return HeaderFit(expected_names=0, all_names=0)
    return HeaderFit(expected_names=expected_count, all_names=len(names))


def _rows_below_header(grid: Grid, name: str, header_fit: MeasureHeaderFit) -> Iterator[Row]:
    """Finds the header of a grid, and yields the rows below it. Unnamed columns are left out."""
    filled_rows = [(row_number, cells) for row_number, cells in grid if _has_content(cells)]
    header_index = _find_header(filled_rows, name, header_fit)
    header_number, header_cells = filled_rows[header_index]
    header = _column_names(header_cells, f"{name}, row {header_number}")

    short_row_numbers = []
    for row_number, cells in islice(filled_rows, header_index + 1, None):
        place = f"{name}, row {row_number}"
        if _has_content(cells[len(header) :]):
            raise PolyjudgeError(
                f"{place} has {len(cells)} cells under a header of {len(header)}. "
                "Put cells that hold the separator, such as 3,5, in quotes."
            )
        own_cells = [cell for cell in cells if cell is not Unreadable.MERGED_SIDEWAYS]
        is_remark = len(own_cells) == 1 and len(header) > 1
        if cells == header_cells or is_remark:
            log.warning("%s repeats the header or is a lone remark, and was not read.", place)
            continue
        columns_without_cell = header[len(cells) :]
        if any(columns_without_cell):
            short_row_numbers.append(row_number)
        check_cell_lengths(cells, place)
        padded_cells = cells + [""] * len(columns_without_cell)
        row = {column: cell for column, cell in zip(header, padded_cells, strict=False) if column}
        row[PLACE] = place
        yield row

    if short_row_numbers:
        listed = abbreviated(short_row_numbers)
        log.warning("%s: rows %s end early; their last cells were read as empty.", name, listed)


def _has_content(cells: list[Any]) -> bool:
    return any(str(cell).strip() for cell in cells)


def _find_header(filled_rows: Grid, name: str, header_fit: MeasureHeaderFit) -> int:
    """Returns the index of the first row that has the most of the expected column names."""
    if not filled_rows:
        raise PolyjudgeError(f"{name} is empty. It needs a header row and rows below it.")
    fits = [header_fit(cells).expected_names for _, cells in filled_rows[:HEADER_SEARCH_ROWS]]
    index = fits.index(max(fits))
    if index > 0:
        row_number, _ = filled_rows[index]
        log.warning("%s: the header is row %d; the rows above it were not read.", name, row_number)
    return index


def _column_names(header_cells: list[Any], place: str) -> list[str]:
    """Returns the names in a header. Two that differ only in case or spacing are an error."""
    columns = [str(cell).strip() for cell in header_cells]
    folded_names = [fold_name(column) for column in columns]
    for column, folded in zip(columns, folded_names, strict=True):
        if folded and folded_names.count(folded) > 1:
            raise PolyjudgeError(f"{place}: two columns are named '{column}'. Rename one.")
    return columns
