"""The keys of a task file that reshape its rows: `where` and the steps of `prepare`."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from .base import Record


def _as_list(values: object) -> object:
    return [values] if isinstance(values, str | int | float) else values


def _as_condition(written: object) -> object:
    return written if isinstance(written, dict) else {"is": written}


def _as_key_pairs(written: object) -> object:
    names = _as_list(written)
    return {str(name): name for name in names} if isinstance(names, list) else written


def _checked_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"this is no regular expression: {error}") from None
    return pattern


# One name, or a list of them.
Names = Annotated[
    tuple[str, ...],
    BeforeValidator(_as_list, json_schema_input_type=str | list[str]),
]
# One value that a cell may hold, or a list of them.
Marks = Annotated[
    tuple[float | str, ...],
    BeforeValidator(_as_list, json_schema_input_type=float | str | list[float | str]),
]
_Value = bool | float | str
_Values = Annotated[tuple[_Value, ...], BeforeValidator(_as_list, json_schema_input_type=_Value | list[_Value])]
_Pattern = Annotated[str, AfterValidator(_checked_pattern)]


class Condition(Record):
    """What a cell must hold. Case does not matter. The empty text stands for an empty cell."""

    one_of: _Values | None = Field(None, alias="is")
    """A value, or a list of values."""
    none_of: _Values = Field((), alias="not")
    """A value that it must not hold, or a list of them."""
    contains: str | None = None
    """A text that must be part of it."""
    lacks: str | None = None
    """A text that must not be part of it."""


Where = dict[
    str,
    Annotated[Condition, BeforeValidator(_as_condition, json_schema_input_type=_Value | list[_Value] | Condition)],
]
"""A condition for each of some columns. A row must meet them all."""


class Extract(Record):
    """Cuts new columns out of a text."""

    column: str
    pattern: _Pattern
    """A regular expression for the whole cell. Each group `(?P<name>...)` becomes a column."""


class Replace(Record):
    """Changes the texts of a column."""

    column: str
    pattern: _Pattern
    """A regular expression."""
    by: str = ""
    """The text that takes the place of each match."""


class Sum(Record):
    """Makes one row of several, such as those that each hold one error in a translation."""

    by: Names
    """The columns in which those rows agree. Other columns stay only where they agree too."""
    column: str
    """The column to add up."""
    weights: dict[str, float] = {}
    """The number that each word in that column stands for."""
    into: str
    """The new column."""


class Number(Record):
    """Numbers the rows, in their order."""

    into: str
    """The new column."""
    by: Names = ()
    """Rows with the same cells in these columns get the same number. Default: each row gets its own."""
    within: Names = ()
    """The count starts again for each value of these columns."""
    start: int = 1


class Stack(Record):
    """Turns several columns into a row for each."""

    columns: Names
    """Their names, in which `*` stands for any text."""
    name: str
    """The new column that holds the old column's name."""
    value: str
    """The new column that holds its cell."""


class MarkedShare(Record):
    """The percentage of a text's characters that each rater marked."""

    spans: str
    """The column with one rater's spans, or with a list or a mapping that has them for each rater."""
    text: str
    """The column with the text."""
    into: str
    """The new column."""


class OtherRows(Record):
    """The rows of some of the task's `tables`."""

    table: Names
    """A table's name, or several whose rows follow each other."""
    prepare: tuple["Step", ...] = ()
    """Steps for these rows."""


class Join(OtherRows):
    """Gives each row the columns of the one other row that has the same keys."""

    keys: Annotated[
        dict[str, str],
        BeforeValidator(_as_key_pairs, json_schema_input_type=str | list[str] | dict[str, str]),
    ] = Field(min_length=1)
    """Columns that both have, or `{column here: column there}`."""
    take: Names = ()
    """The columns to add. Default: all."""
    unmatched: Literal["stop", "drop", "keep"] = "stop"
    """What happens to a row for which there is no other row."""


class Step(Record):
    """One change to the rows. It has exactly one key."""

    where: Where | None = None
    """Keeps the rows that meet these conditions."""
    each: str | None = None
    """A column with a list. Each entry gets a row, with that entry in place of the list."""
    add: dict[str, str] | None = None
    """New columns, as texts in which `{column}` stands for a cell."""
    remove: Names | None = None
    """Columns that are not needed."""
    keep_last: Names | None = None
    """Of the rows with the same cells in these columns, keeps the last."""
    extract: Extract | None = None
    replace: Replace | None = None
    sum: Sum | None = None
    number: Number | None = None
    stack: Stack | None = None
    marked_share: MarkedShare | None = None
    join: Join | None = None
    append: OtherRows | None = None

    @model_validator(mode="after")
    def _has_one_key(self) -> Self:
        if len([value for _, value in self if value is not None]) != 1:
            raise ValueError("a step has exactly one key. Start each step with a dash of its own")
        return self

    @property
    def name(self) -> str:
        """The key that it has."""
        return next(name for name, value in self if value is not None)
