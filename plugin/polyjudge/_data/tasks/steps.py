"""Reshapes a task's rows, as its keys `prepare` and `where` direct."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from polyjudge._data.sheets import cells
from polyjudge._data.sheets.tables import PLACE, Row, fold_name
from polyjudge._records.errors import abbreviated, suggest
from polyjudge._records.task_spec import TaskSpec
from polyjudge._records.task_steps import (
    Condition,
    Extract,
    Join,
    MarkedShare,
    Number,
    OtherRows,
    Replace,
    Stack,
    Step,
    Sum,
    Where,
)

from .spans import marked_shares

_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")

TableLoader = Callable[[str], Iterable[Row]]
"""Returns the rows of one of the task's `tables`."""


class _StepError(ValueError):
    """A step does not fit the rows. The caller adds the step's line in the task file."""


def prepared_rows(spec: TaskSpec, rows: Iterable[Row], load_table: TableLoader) -> Iterable[Row]:
    """Returns a task's rows after its steps and its filter."""
    if not spec.prepare and not spec.where:
        return rows
    prepared = _run_steps(spec, list(rows), spec.prepare, "prepare", load_table)
    try:
        return _where(prepared, spec.where)
    except _StepError as error:
        raise spec.error("where", str(error)) from None


def meets(row: Row, where: Where) -> bool:
    """Returns whether a row meets all the conditions."""
    return all(_meets(cells.cell(row, column), condition) for column, condition in where.items())


def columns_in_steps(steps: Sequence[Step]) -> Iterator[str]:
    """Yields columns that some steps read. They help to find the header of a file."""
    for step in steps:
        yield from (*(step.where or ()), *(step.keep_last or ()), *([step.each] if step.each else ()))
        for template in (step.add or {}).values():
            yield from _PLACEHOLDER.findall(template)
        if step.sum:
            yield from (*step.sum.by, step.sum.column)
        if step.join:
            yield from (*step.join.keys, *step.join.keys.values(), *step.join.take)
        if other := step.join or step.append:
            yield from columns_in_steps(other.prepare)


def _run_steps(spec: TaskSpec, rows: list[Row], steps: Sequence[Step], field: str, load: TableLoader) -> list[Row]:
    for position, step in enumerate(steps):
        step_field = f"{field}.{position}.{step.name}"
        try:
            if step.join:
                rows = _join(rows, _other_rows(spec, step.join, step_field, load), step.join)
            elif step.append:
                rows = rows + _other_rows(spec, step.append, step_field, load)
            else:
                rows = _SIMPLE_STEPS[step.name](rows, getattr(step, step.name))
        except _StepError as error:
            raise spec.error(step_field, str(error)) from None
    return rows


def _other_rows(spec: TaskSpec, other: OtherRows, field: str, load: TableLoader) -> list[Row]:
    rows: list[Row] = []
    for name in other.table:
        if name not in spec.tables:
            raise _StepError(f"there is no '{name}' under the key `tables`. {suggest(name, spec.tables)}")
        rows += load(name)
    return _run_steps(spec, rows, other.prepare, f"{field}.prepare", load)


def _check_columns(rows: Sequence[Row], columns: Iterable[str]) -> None:
    """Raises an error unless some row has each column. JSON rows may each have others."""
    for column in columns:
        if rows and all(cells.cell(row, column) is cells.ABSENT for row in rows):
            known = [name for name in rows[0] if name != PLACE]
            raise _StepError(f"there is no column '{column}' in {_place(rows[0])}. {suggest(column, known)}")


def _place(row: Row) -> str:
    return str(row.get(PLACE, "a row"))


def _key(row: Row, columns: Iterable[str]) -> tuple[str, ...]:
    names = (cells.name(cells.cell(row, column)) for column in columns)
    # pandas saves a column of whole numbers as 7.0 once it has a gap, and the other table may still say 7.
    return tuple(name.removesuffix(".0") if re.fullmatch(r"(0|[1-9]\d*)\.0", name) else name for name in names)


def _filled_key(row: Row, columns: Sequence[str]) -> tuple[str, ...]:
    """Returns a key by which rows are merged. An empty one would merge rows that have nothing in common."""
    key = _key(row, columns)
    if not any(key):
        raise _StepError(f"{_place(row)}: {abbreviated(columns)} is empty. Fill it in, or leave it out with `where`.")
    return key


def _with_cells(row: Row, new_cells: Row) -> Row:
    """Returns a row with further cells. As column names have no case, each replaces one of the same folded name."""
    replaced = set(map(fold_name, new_cells))
    return {column: cell for column, cell in row.items() if fold_name(column) not in replaced} | new_cells


def _meets(cell: object, condition: Condition) -> bool:
    text = fold_name(cells.name(cell))

    def is_among(values: Iterable[object]) -> bool:
        for value in values:
            is_number = isinstance(value, float)  # so that 1 finds "1.0", but "007" does not find "7"
            if (cells.number(text) == value) if is_number else (text == fold_name(value)):
                return True
        return False

    return (
        (condition.one_of is None or is_among(condition.one_of))
        and not is_among(condition.none_of)
        and (condition.contains is None or fold_name(condition.contains) in text)
        and (condition.lacks is None or fold_name(condition.lacks) not in text)
    )


def _where(rows: list[Row], where: Where) -> list[Row]:
    _check_columns(rows, where)
    kept = [row for row in rows if meets(row, where)]
    if rows and not kept:
        values = {column: dict.fromkeys(_key(row, [column])[0][:30] for row in rows) for column in where}
        held = "; ".join(f"'{column}' holds {abbreviated(seen)}" for column, seen in values.items())
        raise _StepError(f"no row is left. {held}.")
    return kept


def _each(rows: list[Row], column: str) -> list[Row]:
    _check_columns(rows, [column])
    result = []
    for row in rows:
        cell = cells.cell(row, column)
        entries = [] if cell is cells.ABSENT or cells.is_blank(cell) else cells.parsed_if_json(cell)
        if not isinstance(entries, list):
            raise _StepError(f"{_place(row)}: '{column}' holds {cell!r:.40}, which is no JSON list.")
        names = set(map(fold_name, row))
        # A path such as `review.scores` is put back under its last name.
        name = column if fold_name(column) in names else column.rpartition(".")[2]
        if name != column and fold_name(name) in names:
            raise _StepError(f"its entries would replace the column '{name}'. First copy the list with `add`.")
        for number, entry in enumerate(entries, 1):
            result.append(_with_cells(row, {name: entry, PLACE: f"{_place(row)}, entry {number}"}))
    return result


def _add(rows: list[Row], templates: dict[str, str]) -> list[Row]:
    def filled(template: str, row: Row) -> object:
        if whole := _PLACEHOLDER.fullmatch(template):  # a copy, which may be a list
            cell = cells.cell(row, whole[1])
            return None if cell is cells.ABSENT else cell
        return _PLACEHOLDER.sub(lambda match: cells.text(cells.cell(row, match[1])), template)

    for column, template in templates.items():
        _check_columns(rows, _PLACEHOLDER.findall(template))
        rows = [_with_cells(row, {column: filled(template, row)}) for row in rows]
    return rows


def _remove(rows: list[Row], columns: Sequence[str]) -> list[Row]:
    _check_columns(rows, columns)
    removed = set(map(fold_name, columns))
    return [{column: cell for column, cell in row.items() if fold_name(column) not in removed} for row in rows]


def _keep_last(rows: list[Row], columns: Sequence[str]) -> list[Row]:
    _check_columns(rows, columns)
    return list({_filled_key(row, columns): row for row in rows}.values())


def _extract(rows: list[Row], step: Extract) -> list[Row]:
    _check_columns(rows, [step.column])
    result = []
    for row in rows:
        text = cells.text(cells.cell(row, step.column))
        match = re.fullmatch(step.pattern, text, re.DOTALL)
        if not match:
            raise _StepError(f"{_place(row)}: the pattern does not fit the whole of {text!r:.60}.")
        result.append(_with_cells(row, match.groupdict()))
    return result


def _replace(rows: list[Row], step: Replace) -> list[Row]:
    _check_columns(rows, [step.column])
    result = []
    for row in rows:
        text = re.sub(step.pattern, lambda match: step.by, cells.text(cells.cell(row, step.column)))
        result.append(_with_cells(row, {step.column: text}))
    return result


def _sum(rows: list[Row], step: Sum) -> list[Row]:
    _check_columns(rows, [*step.by, step.column])
    weights = {fold_name(word): weight for word, weight in step.weights.items()}
    merged: dict[tuple[str, ...], Row] = {}
    totals: dict[tuple[str, ...], float] = defaultdict(float)
    for row in rows:
        key, written = _filled_key(row, step.by), cells.name(cells.cell(row, step.column))
        number = weights.get(fold_name(written)) if weights else cells.number(written)
        if number is None:
            raise _StepError(f"{_place(row)}: {written!r:.40} stands for no number. Give it one under `weights`.")
        totals[key] += number
        kept = merged.get(key, row)
        merged[key] = {column: cell for column, cell in kept.items() if column == PLACE or row.get(column) == cell}
    return [_with_cells(row, {step.into: totals[key]}) for key, row in merged.items()]


def _number(rows: list[Row], step: Number) -> list[Row]:
    _check_columns(rows, [*step.by, *step.within])
    numbers_by_group: dict[object, dict[object, int]] = defaultdict(dict)
    result = []
    for position, row in enumerate(rows):
        numbers = numbers_by_group[_key(row, step.within)]
        number = numbers.setdefault(_key(row, step.by) if step.by else position, step.start + len(numbers))
        result.append(_with_cells(row, {step.into: number}))
    return result


def _stack(rows: list[Row], step: Stack) -> list[Row]:
    names = dict.fromkeys(column for row in rows for column in row if column != PLACE)
    stacked = set()
    for pattern in step.columns:
        escaped = fold_name(pattern).replace("[", "[[]").replace("?", "[?]")  # only `*` is special
        matching = {name for name in names if fnmatchcase(fold_name(name), escaped)}
        if rows and not matching:
            raise _StepError(f"no column is named like '{pattern}'. {suggest(pattern, names)}")
        stacked |= matching
    result: list[Row] = []
    for row in rows:
        others = {name: cell for name, cell in row.items() if name not in stacked}
        others = _with_cells(others, dict.fromkeys([step.name, step.value]))
        result += [others | {step.name: name, step.value: cell} for name, cell in row.items() if name in stacked]
    return result


def _marked_share(rows: list[Row], step: MarkedShare) -> list[Row]:
    _check_columns(rows, [step.spans, step.text])
    result = []
    for row in rows:
        text = cells.cell(row, step.text)
        try:  # The offsets count the spaces around the text too.
            shares = marked_shares(cells.cell(row, step.spans), text if isinstance(text, str) else cells.name(text))
        except ValueError as error:
            raise _StepError(f"{_place(row)}: {error}.") from None
        result.append(_with_cells(row, {step.into: shares}))
    return result


def _join(rows: list[Row], others: list[Row], step: Join) -> list[Row]:
    _check_columns(rows, step.keys)
    _check_columns(others, [*step.keys.values(), *step.take])
    others_by_key = defaultdict(list)
    for other in others:
        if any(key := _key(other, step.keys.values())):
            others_by_key[key].append(other)

    result = []
    for row in rows:
        key = _key(row, step.keys)
        if matches := others_by_key.get(key):
            result.append(_joined(row, matches, step))
        elif step.unmatched == "keep":
            result.append(row)
        elif step.unmatched == "stop":
            raise _StepError(
                f"{_place(row)}: no row of '{step.table[0]}' has {_described(step.keys.values(), key)}. Case counts "
                "in a key. If such rows are expected, add `unmatched: drop` or `unmatched: keep`."
            )
    if rows and not any(_key(row, step.keys) in others_by_key for row in rows):
        raise _StepError(f"no row of '{step.table[0]}' has the keys of any row. Check `keys`.")
    return result


def _joined(row: Row, matches: Sequence[Row], step: Join) -> Row:
    """Returns a row with the cells of its matches. Whichever cell could be one of two texts is an error."""
    first, *repeats = (_taken_cells(match, step) for match in matches)
    for match, repeat in zip(matches[1:], repeats, strict=True):
        if repeat != first:
            raise _StepError(
                f"{_place(matches[0])} and {_place(match)} differ, but both have "
                f"{_described(step.keys.values(), _key(row, step.keys))}. Add a key that tells them apart, or leave "
                "out the rows with this key in an earlier step."
            )
    for column, cell in first.items():
        own = cells.cell(row, column)
        if own is not cells.ABSENT and cells.name(own) != cells.name(cell):
            raise _StepError(
                f"{_place(row)} and {_place(matches[0])} have the same keys, but differ in '{column}'. Check that "
                "the keys mean the same in both. If they do, list the columns that you need under `take`."
            )
    return row | first


def _taken_cells(other: Row, step: Join) -> Row:
    taken = {column: cells.cell(other, column) for column in step.take or other if column != PLACE}
    return {column: cell for column, cell in taken.items() if cell is not cells.ABSENT}


def _described(columns: Iterable[str], key: Sequence[str]) -> str:
    return ", ".join(f"{column} {value!r:.40}" for column, value in zip(columns, key, strict=True))


_SIMPLE_STEPS: dict[str, Callable[..., list[Row]]] = {
    "where": _where,
    "each": _each,
    "add": _add,
    "remove": _remove,
    "keep_last": _keep_last,
    "extract": _extract,
    "replace": _replace,
    "sum": _sum,
    "number": _number,
    "stack": _stack,
    "marked_share": _marked_share,
}
