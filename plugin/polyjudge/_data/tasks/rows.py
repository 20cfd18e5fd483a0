"""Reads a task's rows as a study, as its `columns` and `criteria` direct."""

import inspect
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from polyjudge._data import images
from polyjudge._data.sheets import cells
from polyjudge._data.sheets.summary_rows import RowOutline, refuse_summary_rows
from polyjudge._data.sheets.tables import PLACE, Row, is_spreadsheet
from polyjudge._data.studies.builder import StudyBuilder
from polyjudge._data.studies.text_cells import rubric_field, text_fields
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.example import TEXT_FIELDS
from polyjudge._records.rating import JUDGE, Rating
from polyjudge._records.study import Study
from polyjudge._records.task_spec import Source, TaskSpec

from .download import before_download
from .steps import meets, prepared_rows

log = logging.getLogger("polyjudge")

Loader = Callable[..., Iterable[Row]]
"""Returns a task's rows. It is called with the task and, as keywords, the keys of its `source`."""

_FIX = "Correct it or the task's scale, or give its score under `map`. If it stands for no rating, add `missing: [{}]`"

RATING_FIELDS = "_rating"
"""The key under which a built-in loader sets fields of a row's ratings that no column carries."""


def study_from_rows(
    spec: TaskSpec,
    loaders: Mapping[str, Loader],
    *,
    recorded: bool = True,
) -> Study:
    """Loads a task's rows, and returns them as a study.

    Args:
        spec: The task.
        loaders: The loaders that it may name.
        recorded: Whether to read the verdicts of published judges, which may need a download.
    """
    reader = _TaskReader(spec, with_recorded_verdicts=recorded)
    show_terms_once = cache(lambda: _show_terms(spec))
    token = before_download.set(show_terms_once)
    try:
        rows = _load_rows(spec, spec.source, loaders)
        rows = prepared_rows(spec, rows, lambda name: _load_rows(spec.at(f"tables.{name}"), spec.tables[name], loaders))
        for row_number, row in enumerate(rows, 1):
            reader.add_row(row, row_number, spec.about.labels)
        if recorded and spec.recorded:
            for row_number, row in enumerate(_load_rows(spec, spec.recorded, loaders), 1):
                reader.add_row(row, row_number, JUDGE)
    finally:
        before_download.reset(token)
    return reader.build()


def column_names(spec: TaskSpec) -> dict[str, str]:
    """Returns each column that a task names, with the key that names it, such as `columns.id`."""
    key_by_column = {column: f"columns.{field}" for field, column in spec.columns if column}
    for name, criterion in spec.criteria.items():
        key_by_column |= dict.fromkeys(criterion.column, f"criteria.{name}.column")
        key_by_column |= dict.fromkeys(criterion.judges, f"criteria.{name}.judges")
        key_by_column |= dict.fromkeys(criterion.where, f"criteria.{name}.where")
    return key_by_column


def _show_terms(spec: TaskSpec) -> None:
    about = spec.about
    log.warning("Downloading %s. Licence: %s. Credit: %s", spec.task, about.terms, about.citation)


def _load_rows(spec: TaskSpec, source: Source, loaders: Mapping[str, Loader]) -> Iterable[Row]:
    """Calls a source's loader, once it is known to exist and to take the source's keys."""
    if source.loader not in loaders:
        hint = suggest(source.loader, loaders)
        raise spec.error("source.loader", f"no loader '{source.loader}'. {hint}")
    loader = loaders[source.loader]
    signature = inspect.signature(loader)
    try:
        signature.bind(spec, **source.options)
    except TypeError as error:
        keys = ", ".join(list(signature.parameters)[1:]) or "no other keys"
        message = f"{error}. The loader '{source.loader}' takes: {keys}."
        raise spec.error("source", message) from None
    return loader(spec, **source.options)


class _RatingCell(NamedTuple):
    """One rating in a row, before it is read on its criterion's scale."""

    criterion: str
    column: str
    rater: str
    source: str
    cell: object


class _TaskReader:
    """Takes a task's rows one at a time, and checks that they have the columns that it names."""

    def __init__(self, spec: TaskSpec, *, with_recorded_verdicts: bool) -> None:
        self._spec = spec
        self._with_recorded_verdicts = with_recorded_verdicts
        self._builder = StudyBuilder(_FIX)
        self._is_spreadsheet = is_spreadsheet(spec.source.options.get("path"))
        self._columns = list(spec.columns)
        self._outlines: list[RowOutline] = []
        self._criteria = {name: self._criterion(name) for name in spec.criteria}
        # JSON rows may each have other columns, so a column is missing only if no row has it.
        self._missing_columns = list(column_names(spec))
        self._read_columns = {PLACE, RATING_FIELDS, *(column.split(".")[0] for column in column_names(spec))}
        self._seen_columns: dict[str, None] = {}

    def _criterion(self, name: str) -> Criterion:
        criterion = self._spec.criteria[name].named(name)
        if self._spec.columns.rubric and not criterion.description:
            # Without a description, a built-in rubric of the criterion's name would be looked for.
            return criterion.model_copy(update={"description": "Each item has its own rubric."})
        return criterion

    def add_row(self, row: Row, row_number: int, source: str) -> None:
        """Adds the texts and the ratings of one row.

        Args:
            row: The row.
            row_number: Its number from 1, which is its id if the task names no id column.
            source: The origin of the task's labels, or `judge` for a row of recorded verdicts.
        """
        place = row.get(PLACE) or f"{self._spec.task}, row {row_number}"
        self._note_columns(row)
        cell_by_field = {field: cells.cell(row, column) if column else None for field, column in self._columns}
        self._check_cells(cell_by_field, place, needs_responses=source != JUDGE)

        item = cells.name(cell_by_field["id"]) or str(row_number)
        key = (item, self._spec.language)
        system, opponent = self._systems(cell_by_field)
        if source != JUDGE:
            responses = {system: cells.text(cell_by_field["response"])}
            if opponent:
                responses[opponent] = cells.text(cell_by_field["response_b"])
            fields = self._example_fields(cell_by_field, place)
            fields["source_fields"] = self._unread_cells(row)
            self._builder.add_example(place, key, responses, fields)
        elif not self._builder.has_example(key):
            problem = f"a recorded verdict on the id '{item}', which the task does not have"
            raise PolyjudgeError(f"{place}: {problem}.")

        feedback = cells.text(cell_by_field["feedback"]) or None
        rating_cells = list(self._rating_cells(row, cells.name(cell_by_field["rater"]), source))
        if self._is_spreadsheet and source != JUDGE:
            ratings = {f"{rated.column} {rated.rater}": rated.cell for rated in rating_cells}
            written_id, response = cells.name(cell_by_field["id"]), cells.name(cell_by_field["response"])
            self._outlines.append(RowOutline(place, written_id, response, ratings))
        for rated in rating_cells:
            if rated.source == JUDGE and not self._with_recorded_verdicts:
                continue
            rating = Rating(
                example=item,
                language=self._spec.language,
                criterion=rated.criterion,
                system=system,
                opponent=opponent,
                rater=rated.rater,
                source=rated.source,
                # The feedback is from the row's own rater, not from a judge in a further column.
                reply=feedback if rated.source == source else None,
            )
            self._builder.add_rating(
                f"{place}, column {rated.column}",
                rating._replace(**row.get(RATING_FIELDS, {})),
                rated.cell,
                self._criteria[rated.criterion],
                self._spec.criteria[rated.criterion].map,
            )

    def _unread_cells(self, row: Row) -> dict[str, Any]:
        """Returns a row's filled cells in the columns that the task does not name."""
        return {
            column: cell for column, cell in row.items() if not (column in self._read_columns or cells.is_blank(cell))
        }

    def _note_columns(self, row: Row) -> None:
        """Crosses off the task's columns that a row has, and keeps its names for suggestions."""
        if not self._missing_columns:
            return
        self._seen_columns |= dict.fromkeys(column for column in row if column != PLACE)
        for column in list(self._missing_columns):
            if cells.cell(row, column) is not cells.ABSENT:
                self._missing_columns.remove(column)

    def _check_cells(
        self,
        cell_by_field: dict[str, object],
        place: str,
        *,
        needs_responses: bool,
    ) -> None:
        """Raises an error if a row lacks a column or a name that every row must have."""
        columns = self._spec.columns
        required_fields = ["id", "rater", "system", "system_b"]
        if needs_responses:
            required_fields += ["response", "response_b"]
        for field in required_fields:
            if cell_by_field[field] is cells.ABSENT:
                raise self._missing_column_error(getattr(columns, field), place)
        for field in ("id", "rater"):
            if getattr(columns, field) and not cells.name(cell_by_field[field]):
                message = f"{place}: the {field} is empty. Fill it in, or remove the row."
                raise PolyjudgeError(message)

    def _systems(self, cell_by_field: dict[str, object]) -> tuple[str, str]:
        """Returns a row's system and its opponent, which is empty unless the rows are pairs."""
        system = cells.name(cell_by_field["system"])
        if not self._spec.columns.response_b:
            return system, ""
        system = system or "A"
        opponent = cells.name(cell_by_field["system_b"]) or "B"
        if opponent == system:  # responses are kept by system, so the second needs its own name
            opponent += " (2)"
        return system, opponent

    def _example_fields(self, cell_by_field: dict[str, object], place: str) -> dict[str, Any]:
        """Returns what a row says about its example, apart from its key and its responses."""
        first_criterion = next(iter(self._spec.criteria.values()))
        rubric = rubric_field(cell_by_field["rubric"], first_criterion.language)
        if self._spec.columns.rubric and not rubric and not first_criterion.description:
            fix = "Fill it in, or give the criterion a description."
            raise PolyjudgeError(f"{place}: the rubric is empty. {fix}")
        prompt = cell_by_field["prompt"]
        return {
            **text_fields({field.name: cell_by_field[field.name] for field in TEXT_FIELDS}),
            "group": cells.name(cell_by_field["group"]),
            "images": images.checked_images(cell_by_field["images"], self._spec.path.parent, place),
            "rubric": rubric,
            "criterion_names": tuple(self._criteria),
            "parallel": self._spec.parallel,
            "paper_prompt": prompt if isinstance(prompt, str) else None,
        }

    def _rating_cells(self, row: Row, row_rater: str, source: str) -> Iterator[_RatingCell]:
        """Yields each rating in a row. `row_rater` is its cell in the rater column, if any."""
        for name, criterion in self._spec.criteria.items():
            if not meets(row, criterion.where):
                continue
            marks = (*self._spec.missing, *criterion.missing)
            for column in (*criterion.column, *criterion.judges):
                cell = cells.cell(row, column)
                if cell is cells.ABSENT:
                    continue
                if column in criterion.judges:
                    yield _RatingCell(name, column, rater=column, source=JUDGE, cell=cells.unless_marked(cell, marks))
                    continue
                # A rater is named by all that tells raters apart: the row, the column, and the
                # position or key inside the cell.
                column_rater = column if len(criterion.column) > 1 else ""
                for listed_rater, value in cells.split_cell(cell):
                    name_parts = [part for part in (row_rater, column_rater, listed_rater) if part]
                    rater = " ".join(name_parts) or source
                    yield _RatingCell(name, column, rater=rater, source=source, cell=cells.unless_marked(value, marks))

    def _missing_column_error(self, column: str, place: str) -> PolyjudgeError:
        task_key = column_names(self._spec)[column]
        hint = suggest(column, self._seen_columns)
        return self._spec.error(task_key, f"there is no column '{column}' in {place}. {hint}")

    def build(self) -> Study:
        """Returns the study of all rows. A column or a criterion that no row has is an error."""
        if not self._seen_columns:
            raise self._spec.error("source", "the data has no rows. Add some below the header.")
        if self._missing_columns:
            raise self._missing_column_error(self._missing_columns[0], "the data")
        if self._is_spreadsheet:
            refuse_summary_rows(self._outlines)
            self._builder.check_groups_are_filled_in()
        study = self._builder.build(self._criteria, (self._spec.provenance,))
        rated_criteria = set(study.labels["criterion"])
        unrated_criteria = [name for name in self._criteria if name not in rated_criteria]
        if unrated_criteria:
            task_key = f"criteria.{unrated_criteria[0]}.column"
            raise self._spec.error(task_key, "this column holds no ratings. Fill it in.")
        return _with_reversed_scores(study, [name for name, each in self._spec.criteria.items() if each.reverse])


def _with_reversed_scores(study: Study, names: Iterable[str]) -> Study:
    """Returns the study with the ends of some criteria's scales exchanged. Without a fixed scale, the sign changes."""
    for name in names:
        criterion, ratings = study.criteria[name], study.ratings
        ends = criterion.low + criterion.high if criterion.fixed_scale else 0
        values = ratings["value"].mask(ratings["criterion"] == name, ends - ratings["value"])
        study = replace(study, ratings=ratings.assign(value=values))
    return study
