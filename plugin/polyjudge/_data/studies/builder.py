"""Gathers a study row by row, and refuses rows that contradict each other."""

import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from polyjudge._data.sheets import cells
from polyjudge._records.criterion import Criterion, Scale
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.example import Example
from polyjudge._records.rating import JUDGE, Failure, Rating
from polyjudge._records.study import Study, ratings_table
from polyjudge._records.task_spec import Provenance
from polyjudge._records.validation import validate

from .system_texts import SYSTEM_FIELDS, stored_system_texts
from .text_cells import EmptyList

ExampleKey = tuple[str, str]
"""An example's id and language."""

KEPT_WHEN_EMPTY = ("parallel", "paper_prompt")
"""The fields of an example in which False or the empty text is a value, and only None is none."""

_SYSTEM_FIELD_NAMES = {field.name for field in SYSTEM_FIELDS}
_LONGEST_QUOTED_CELL = 40


class StudyBuilder:
    """Collects the examples and the ratings in the rows of a file. `build` returns the study.

    Args:
        fix: What to do about a cell that is no rating. `{}` stands for the cell.
    """

    def __init__(self, fix: str) -> None:
        self._fix = fix
        self._fields_by_example: dict[ExampleKey, dict[str, Any]] = {}
        self._system_texts: dict[ExampleKey, dict[str, dict[str, str]]] = {}
        self._first_places: dict[ExampleKey, str] = {}
        self._ratings_with_places: dict[tuple[object, ...], tuple[Rating, str]] = {}

    def has_example(self, key: ExampleKey) -> bool:
        """Returns whether an example with this id and language was added."""
        return key in self._fields_by_example

    def add_example(
        self,
        place: str,
        key: ExampleKey,
        responses: Mapping[str, str],
        fields: Mapping[str, Any],
    ) -> None:
        """Adds what one row says about an example.

        The rows of one example may repeat its texts or leave them out, but may not differ.

        Args:
            place: Where the row was written, for error messages.
            key: The example's id and language.
            responses: The row's responses, by system.
            fields: The row's values for other fields of `Example`.
        """
        known_fields = self._fields_by_example.setdefault(key, {"responses": {}})
        self._first_places.setdefault(key, place)
        for name, value in fields.items():
            if name in _SYSTEM_FIELD_NAMES and responses:
                if value or isinstance(value, EmptyList):
                    self._add_system_text(place, key, name, dict.fromkeys(responses, value))
            elif name == "source_fields":
                known_fields[name] = common_fields(known_fields.get(name, {}), value)
            elif not _fill_in(known_fields, name, value):
                raise self._contradiction(place, key, name)
        for system, response in responses.items():
            if not _fill_in(known_fields["responses"], system, response):
                raise self._contradiction(place, key, "response")

    def _add_system_text(self, place: str, key: ExampleKey, name: str, text_by_system: Mapping[str, str]) -> None:
        known = self._system_texts.setdefault(key, {}).setdefault(name, {})
        for system, text in text_by_system.items():
            if not _fill_in(known, system, text):
                raise self._contradiction(place, key, name)

    def _contradiction(self, place: str, key: ExampleKey, field: str) -> PolyjudgeError:
        item, _ = key
        first_place = self._first_places[key]
        return PolyjudgeError(
            f"{place}: duplicate id '{item}' with another {field} than in {first_place}. Give each "
            "item its own id, or name the system that wrote each response in a column."
        )

    def add_rating(
        self,
        place: str,
        rating: Rating,
        cell: object,
        criterion: Criterion,
        label_map: Mapping[str, object],
        *,
        written_on: Scale | None = None,
    ) -> None:
        """Adds the rating in a cell. An empty cell is a judge's failure, but no rating of a person.

        Args:
            place: Where the cell was written, for error messages.
            rating: The rating without its value. It may name the failure that an empty cell stands for.
            cell: The cell that holds the value.
            criterion: What was rated, with its scale.
            label_map: What each label in the data stands for. It may be empty.
            written_on: The cell's scale, if the value must be mapped from it onto the criterion's.
        """
        try:
            if criterion.fixed_scale or written_on or label_map:
                value = cells.score(cell, written_on or criterion, label_map)
            else:
                value = cells.any_number(cell)
        except ValueError as error:
            fix = self._fix.format(shlex.quote(cells.name(cell)[:_LONGEST_QUOTED_CELL]))
            raise PolyjudgeError(f"{place}, rating by {rating.rater}: {error}. {fix}.") from None
        if value is None and rating.source != JUDGE:
            return
        if value is not None and written_on:
            value = criterion.from_scale(value, written_on)

        key = rating.key
        if key in self._ratings_with_places:
            _, earlier_place = self._ratings_with_places[key]
            raise PolyjudgeError(
                f"{place}: duplicate rating: '{rating.rater}' has already rated the id "
                f"'{rating.example}' on {rating.criterion} in {earlier_place}. Remove one, or add "
                "a column that tells them apart (rater, system, criterion or language). If the file has one under "
                "another name, name it, as in --column system=model."
            )
        failure = (rating.failure or Failure.MISSING.value) if value is None else None
        self._ratings_with_places[key] = (rating._replace(value=value, failure=failure), place)

    def check_groups_are_filled_in(self) -> None:
        """Raises an error if each group is written only once, as when merged cells are saved as CSV."""
        groups = {key: fields.get("group") for key, fields in self._fields_by_example.items()}
        written = [group for group in groups.values() if group]
        if written and len(written) < len(groups) and len(set(written)) == len(written):
            place = next(self._first_places[key] for key, group in groups.items() if not group)
            raise PolyjudgeError(
                f"{place}: the group is empty, and no two items share one. Write the group in every row."
            )

    def build(
        self,
        criteria: Mapping[str, Criterion],
        provenance: tuple[Provenance, ...] = (),
    ) -> Study:
        """Returns the study of all that was added, in the order in which it was added."""
        examples = tuple(self._example(key) for key in self._fields_by_example)
        ratings = ratings_table(rating for rating, _ in self._ratings_with_places.values())
        return Study(examples, criteria, ratings, provenance)

    def _example(self, key: ExampleKey) -> Example:
        item, language = key
        fields = {"id": item, "language": language}
        for name, value in self._fields_by_example[key].items():
            if value or name in KEPT_WHEN_EMPTY:
                fields[name] = value
        if texts := self._system_texts.get(key):
            fields |= stored_system_texts(_for_all_systems(texts, self._fields_by_example[key]["responses"]))
        return validate(Example, fields, self._first_places[key])


def _for_all_systems(texts: Mapping[str, Mapping[str, str]], systems: Iterable[str]) -> dict[str, dict[str, str]]:
    """Returns the texts with one for each system whose cell was blank. Like the input, a context may stand once."""
    filled = {}
    for field in SYSTEM_FIELDS:
        written = {system: str(text) for system, text in texts.get(field.name, {}).items()}
        distinct = set(written.values())
        for_blanks = distinct.pop() if len(distinct) == 1 and not field.part_of_response else ""
        filled[field.name] = dict.fromkeys(systems, for_blanks) | written
    return filled


def common_fields(first: Mapping[str, Any], second: Mapping[str, Any]) -> dict[str, Any]:
    """Returns two sources' `source_fields` for one example. Where they differ, neither value is the example's.

    Such a field is kept as None, so that a third source cannot fill it in.
    """
    differing = [name for name in first.keys() & second.keys() if repr(first[name]) != repr(second[name])]
    return {**second, **first, **dict.fromkeys(differing)}


def _fill_in(known: dict[str, Any], name: str, value: object) -> bool:
    """Sets `known[name]` if it is missing or empty. Returns False if it holds another value."""
    if not known.get(name):
        known[name] = value
        return True
    return not value or value == known[name]
