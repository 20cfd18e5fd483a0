"""What the user says about how to read ratings files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from polyjudge._records.criterion import Scale
from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.example import TEXT_FIELDS

from .tables import fold_name

RATING_FIELDS = ("rater", "source", "score", "criterion", "feedback")
_ITEM_FIELDS = ("item", "language", "group", "rubric", "images")
_RESPONSE_FIELDS = ("system", "opponent", "response", "response_b")

FIXED_FIELDS = (*RATING_FIELDS, *_ITEM_FIELDS, *_RESPONSE_FIELDS)
"""What a column can hold, apart from the `TEXT_FIELDS`."""

_COLUMN_NAMES = {
    "item": ("item", "id", "item_id", "item id"),
    "images": ("images", "image"),
    "tool_calls": ("tool_calls", "tool calls"),
}
_FIELD_BY_OTHER_NAME = {"id": "item", "image": "images"}


@dataclass(frozen=True)
class SheetOptions:
    """The arguments of `load`, parsed."""

    humans: Sequence[str] = ()
    judges: Sequence[str] = ()
    scale: Scale | None = None
    judge_scale: Scale | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """The column that holds each field. The empty text says that no column does."""
    missing: Sequence[object] = ()
    """The values that stand for no rating."""

    def column_names(self, field: str) -> list[str]:
        """Returns the folded names that a field's column may have, best first."""
        if self.columns.get(field) == "":
            return []
        taken = {fold_name(column) for column in self.columns.values()}
        usual_names = [name for name in _COLUMN_NAMES.get(field, (field,)) if name not in taken]
        # Of several files, some may have the usual name and some the stated one.
        return [fold_name(self.columns[field]), *usual_names] if field in self.columns else usual_names


def all_fields() -> list[str]:
    """Returns all that a column of a ratings file can hold."""
    return [*FIXED_FIELDS, *(text_field.name for text_field in TEXT_FIELDS)]


def checked_columns(pairs: Iterable[tuple[str, str | None]]) -> dict[str, str]:
    """Returns the column of each field, from the pairs of a field and a column that a user gave."""
    columns: dict[str, str] = {}
    for written, column in pairs:
        field = _FIELD_BY_OTHER_NAME.get(fold_name(written), fold_name(written))
        if field not in all_fields():
            problem = f"--column: '{written}' is not a field. The field comes first, as in input=question."
            raise PolyjudgeError(f"{problem} {suggest(field, all_fields())}")
        name = str(column or "").strip()
        if columns.setdefault(field, name) != name:
            raise PolyjudgeError(f"--column names two columns for {field}. Choose one.")
    return columns
