"""Reads what a cell holds: a name, a text, a number or ratings."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from polyjudge._records.criterion import Scale

from .tables import PLACE, Row, fold_name

ABSENT = object()
"""Stands for the cell of a column that a row does not have. None is an empty cell."""

YES_NO = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
SIDES = {"a": 1.0, "b": -1.0, "tie": 0.0}

_BLANKS = {"", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "-", "–", "—"}
# A sign, digits with one decimal point or comma, and an exponent.
# `float` alone would also take "inf" and "1_0".
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,3})?")
# A score with its meaning: "5 - Excellent", "1 (poor)". The meaning has no digit, unlike "3 - 4" or "3 (or 4)".
_SCORE_WITH_MEANING = re.compile(r"\s*(\d+)\s*[-–—:.=()]\s*[^\W\d]\D*")
_INVISIBLE_CHARACTERS = "\u200b\ufeff"  # the zero-width space and the byte order mark
_MINUS_SIGN = "\u2212"
_ARABIC_DECIMAL_SEPARATOR = "\u066b"


def cell(row: Row, column: str) -> object:
    """Returns a row's cell in one column, or `ABSENT`.

    Args:
        row: The row.
        column: A column's name, in any case. `a.b` is the field b inside a, `a.0` is the first
            entry of the list a, and `a.*.b` is the list of the field b of all its entries.
    """
    if column in row:
        return row[column]
    return _follow_path(row, column)


def _follow_path(value: object, path: str) -> object:
    """Returns the part of a value that a dotted path names, or `ABSENT`."""
    value = parsed_if_json(value)
    if isinstance(value, list):
        if path.startswith("*."):
            return _follow_path_in_entries(value, path.removeprefix("*."))
        value = {str(position): entry for position, entry in enumerate(value)}
    if not isinstance(value, dict):
        return None if is_blank(value) else ABSENT

    key, other_steps = _first_step(tuple(value), path)
    if key is ABSENT:
        return ABSENT
    return _follow_path(value[key], other_steps) if other_steps else value[key]


@lru_cache(maxsize=1024)  # The rows of a file nearly all have the same keys.
def _first_step(keys: tuple[object, ...], path: str) -> tuple[object, str]:
    """Returns the key with which a path starts, or `ABSENT`, and the rest of the path."""
    key_by_name = {fold_name(key): key for key in keys if key != PLACE}
    if fold_name(path) in key_by_name:  # the name of a field may itself hold a dot
        return key_by_name[fold_name(path)], ""
    first_step, _, other_steps = path.partition(".")
    return key_by_name.get(fold_name(first_step), ABSENT) if other_steps else ABSENT, other_steps


def _follow_path_in_entries(entries: list[object], path: str) -> object:
    """Returns the list of that part of every entry, or `ABSENT` if no entry has it."""
    parts = [_follow_path(entry, path) for entry in entries]
    if parts and all(part is ABSENT for part in parts):
        return ABSENT
    return [None if part is ABSENT else part for part in parts]


def parsed_if_json(value: object) -> object:
    """Returns the list or object that a text cell holds as JSON. Any other value stays as it is."""
    if not isinstance(value, str) or not value.lstrip().startswith(("{", "[")):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        return value


def name(value: object) -> str:
    """Returns a cell as an id or a name. The text `007` stays; the number 7.0 is `7`."""
    if isinstance(value, str):
        if value.isascii():
            return value.strip()
        return unicodedata.normalize("NFC", value).strip().strip(_INVISIBLE_CHARACTERS)
    if value is None or value is ABSENT:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def text(value: object) -> str:
    """Returns a cell as a text. A list gives a line for each entry, and a mapping gives JSON."""
    if isinstance(value, list):
        return "\n".join(text(entry) for entry in value)
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        # JSON can hold half of a surrogate pair, which cannot be sent as UTF-8. It becomes "?".
        return value.strip().encode("utf-8", "replace").decode()
    return name(value)


def is_blank(value: object) -> bool:
    """Returns whether a cell is empty, or holds a usual mark for that, such as NA or a dash."""
    if isinstance(value, str):
        return value.strip().lower() in _BLANKS
    return value is None or (isinstance(value, float) and math.isnan(value))


def is_missing(value: object, marks: Sequence[object]) -> bool:
    """Returns whether a cell is blank, or holds one of the user's marks for no rating. The mark 99 matches 99.0."""
    if is_blank(value):
        return True
    for mark in marks:
        if fold_name(value) == fold_name(mark) or (number(mark) is not None and number(value) == number(mark)):
            return True
    return False


def unless_marked(value: object, marks: Sequence[object]) -> object:
    """Returns None for a user's mark for no rating. A blank stays as it is, since `none` may be a label."""
    return None if marks and not is_blank(value) and is_missing(value, marks) else value


def without_meaning(value: object) -> object:
    """Returns the score of a choice such as `5 - Excellent`. Any other value stays as it is."""
    choice = _SCORE_WITH_MEANING.fullmatch(value) if isinstance(value, str) and len(value) > 2 else None
    return choice[1] if choice else value


def split_cell(value: object) -> Iterator[tuple[str | None, object]]:
    """Yields each value in a cell, after the name of the rater that it would belong to.

    A mapping's keys name its raters. Those of a list are `rater 1`, `rater 2` and so on.
    A single value has the rater None.
    """
    value = parsed_if_json(value)
    if isinstance(value, list):
        for position, entry in enumerate(value, 1):
            yield f"rater {position}", entry
    elif isinstance(value, dict):
        for rater, entry in value.items():
            yield name(rater), entry
    else:
        yield None, value


def number(value: object) -> float | None:
    """Returns a cell's number, or None. It may have a decimal comma and digits of any script."""
    if isinstance(value, bool):
        return None
    written = fold_name(value).replace(_MINUS_SIGN, "-").replace(_ARABIC_DECIMAL_SEPARATOR, ".")
    if not _NUMBER.fullmatch(written):
        return None
    return float(written.replace(",", "."))


def any_number(value: object) -> float | None:
    """Returns a cell's number, or None if the cell is blank. Anything else raises a ValueError."""
    parsed = number(value)
    if not is_blank(value) and (parsed is None or not math.isfinite(parsed)):
        raise ValueError(f"{value!r:.60} is not a number")
    return parsed


def distinct_numbers(values: Iterable[object]) -> set[float]:
    """Returns the different numbers in some cells."""
    return {parsed for parsed in map(number, values) if parsed is not None}


def score(value: object, scale: Scale, label_map: Mapping[str, object]) -> float | None:
    """Returns the rating in a cell, or None if the cell is blank.

    Args:
        value: The cell.
        scale: The scale that the rating is on.
        label_map: What each label in the data stands for. With one, no other number is accepted.

    Raises:
        ValueError: If the cell holds anything that is not on the scale. The message says why.
    """
    label = fold_name(name(value))
    if label_map:
        meanings = {fold_name(key): meaning for key, meaning in label_map.items()}
        if label in meanings:
            meaning = meanings[label]
            return meaning if isinstance(meaning, float) else score(meaning, scale, {})

    score_by_word = _score_by_word(scale)
    if label in score_by_word:
        return score_by_word[label]
    if is_blank(value):
        return None

    rating = number(value)
    # In a column of winners, 1 could mean either response, so only A, B and tie are read.
    takes_numbers = not label_map and not (scale.pairwise and scale.high == 1)
    if rating is None or not takes_numbers:
        choices = ", ".join(_valid_ratings(scale, label_map))
        if rating is not None and not label_map:
            choices += ". A task file can say which number is which, as in map: {1: A, 2: B, 0: tie}"
        raise ValueError(f"{value!r:.60} is not a rating. Write one of: {choices}")
    if not scale.low <= rating <= scale.high:
        raise ValueError(f"{name(value)} is off the scale {scale.low} to {scale.high}")
    return rating


def _score_by_word(scale: Scale) -> dict[str, float]:
    """Returns the folded words that stand for a rating on a scale, with their scores."""
    labelled_steps = zip(scale.labels, scale.steps, strict=False)
    score_by_word = {fold_name(label): float(step) for label, step in labelled_steps}
    if scale.kind == "binary":
        score_by_word |= YES_NO
    elif scale.pairwise:
        score_by_word |= SIDES
    return score_by_word


def _valid_ratings(scale: Scale, label_map: Mapping[str, object]) -> list[str]:
    """Returns what a cell may hold, for an error message."""
    if label_map:
        return list(label_map)
    choices = list(_score_by_word(scale))
    if not scale.pairwise:
        choices.append(f"a number from {scale.low} to {scale.high}")
    return choices
