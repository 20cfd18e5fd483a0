"""Reads any sources into one study."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any, TypeAlias

import pandas as pd

from polyjudge._data.sheets.options import RATING_FIELDS, SheetOptions, checked_columns
from polyjudge._data.sheets.rows import SheetRows
from polyjudge._data.sheets.sheet import Sheet, as_form_responses, open_sheet
from polyjudge._data.sheets.tables import fold_name
from polyjudge._records.criterion import parse_scale
from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.study import Study

from .join import join
from .members import recorded_on_items
from .named_sources import read_unless_sheet
from .select_raters import judges_of_own_logs, select_raters
from .text_doubts import text_doubts

Source: TypeAlias = str | PathLike[str] | Study | pd.DataFrame | Iterable[Mapping[str, Any]]
"""Anything that `load` reads: a task's name, a path, a study or a table of ratings."""


def load(
    *sources: Source,
    human: str | Sequence[str] = (),
    judge: str | Sequence[str] = (),
    scale: str | None = None,
    judge_scale: str | None = None,
    columns: Mapping[str, str | None] | None = None,
    missing: str | float | Sequence[str | float] = (),
) -> Study:
    """Reads one or more sources into one study, joined by item id.

    For example, `load("run.eval", "people.csv")` joins the responses and verdicts in an Inspect log
    with the ratings that people gave them. A warning lists the items that a ratings file and the
    other sources do not share.

    Args:
        *sources: Each is one of these:

            - the name of a task or of a set of tasks, or the path of a task's YAML file;
            - a `Study`, or the folder of a saved one;
            - an Inspect log, or a samples file that lm-eval wrote under `--log_samples`. Write
              `"NAME=PATH"` to rename the log's model, which tells two runs of one model apart;
            - a folder of such logs. Of several runs of one task by one model, the newest counts;
            - a ratings file (CSV, TSV, XLSX, JSON or JSONL), which may be an export of Label Studio,
              Argilla or Google Forms;
            - a DataFrame, a `datasets.Dataset` or a list of dictionaries, with the same columns.
        human: The columns of a wide ratings file, or the raters of a long one, that are people.
            For other sources, the people to keep. One name or several.
        judge: The columns or raters of a ratings file that are judges, or the scorers in an Inspect
            log to read as judges. For other sources, the judges to keep. One name or several.
            Names of a task's recorded judges choose only among those, and a log's judges stay.
        scale: The scale of the ratings files, such as "1-5", "yes/no" or "bad,fair,good". By
            default it comes from the other sources, or is inferred from the ratings.
        judge_scale: The judges' scale in those files, where it differs from the people's.
        columns: The column that holds a field in those files, such as `{"input": "question"}`. None
            says that no column does. In a log, `{"context": "passages"}` names a field of the samples, and
            `{"response": "raw"}` takes lm-eval's responses from before its filters.
        missing: The values that stand for no rating in those files, such as 99. One or several.

    Returns:
        A study with the examples, criteria and ratings of all the sources.

    Raises:
        PolyjudgeError: If a source cannot be read, the sources contradict each other, or a name in
            `human` or `judge` matches nothing.
    """
    options = sheet_options(
        _as_list(human), _as_list(judge), scale, judge_scale, (columns or {}).items(), _as_list(missing)
    )
    study, _ = read_sources(sources, options)
    return study


def sheet_options(
    humans: Sequence[str],
    judges: Sequence[str],
    scale: str | None,
    judge_scale: str | None,
    columns: Iterable[tuple[str, str | None]],
    missing: Sequence[object],
) -> SheetOptions:
    """Checks and parses the arguments of `load`."""
    in_both = set(map(fold_name, humans)) & set(map(fold_name, judges))
    if in_both:
        raise PolyjudgeError(f"'{min(in_both)}' is named both as a person and as a judge. Choose one.")
    return SheetOptions(
        humans=humans,
        judges=judges,
        scale=parse_scale(scale) if scale else None,
        judge_scale=parse_scale(judge_scale) if judge_scale else None,
        columns=checked_columns(columns),
        missing=missing,
    )


def read_sources(sources: Sequence[Source], options: SheetOptions) -> tuple[Study, list[SheetRows]]:
    """Returns what `load` does, and the ratings files among the sources."""
    humans, judges = options.humans, options.judges
    studies: list[Study] = []
    used_columns: set[str] = set()  # The fields in `columns` that a log supplied.
    opened: list[Sheet] = []
    used_names: set[str] = set()  # The names in `human` and `judge` that a sheet or a log matched.
    for source in sources:
        if isinstance(source, Study):
            studies.append(source)
        elif not isinstance(source, str | PathLike):
            opened.append(open_sheet(source, options))
        elif (content := read_unless_sheet(str(source), options)) is not None:
            studies += content.studies
            used_names |= content.scorers
            used_columns |= content.columns
        else:
            opened.append(open_sheet(str(source), options))
    if not studies and not opened:
        raise PolyjudgeError("Give a source: a task's name, a study, a harness log or a ratings file.")
    sheets = _sheet_rows(opened, studies)
    unused = {field: column for field, column in options.columns.items() if field not in used_columns}
    _check_options_apply(replace(options, columns=unused), sheets)

    studies += _recorded_judges_named(studies, [name for name in judges if fold_name(name) not in used_names], sheets)
    study = join(studies, sheets)
    doubts = dict(text_doubts(study, sheets))
    for earlier in studies:
        doubts |= earlier.text_doubts
    columns: list[str] = []
    for sheet in sheets:
        used_names |= sheet.named_raters_present
        columns += sheet.header
    judges = [*judges, *judges_of_own_logs(studies, judges)]
    study = select_raters(study, humans=humans, judges=judges, used_names=used_names, columns=columns)
    return replace(study, text_doubts=doubts) if doubts else study, sheets


def _sheet_rows(sheets: Sequence[Sheet], studies: Sequence[Study]) -> list[SheetRows]:
    """Returns the rows of each sheet. A form's headings are matched to the ids in all the other sources."""
    rows = []
    for sheet in sheets:
        known_ids = [example.id for study in studies for example in study.examples]
        known_ids += [item for other in sheets if other is not sheet for item in other.ids()]
        rows.append(SheetRows(as_form_responses(sheet, known_ids)))
    return rows


def _check_options_apply(options: SheetOptions, sheets: Sequence[SheetRows]) -> None:
    """Raises an error if an option would have no effect on these sources."""
    if not sheets and (options.scale or options.judge_scale):
        raise PolyjudgeError("A scale applies to ratings files, and these sources have their own. Remove it.")
    if not sheets and (options.columns or options.missing):
        fix = "Remove them. A task file has the keys `columns` and `missing`."
        problem = "--column and --missing apply to ratings files, and these sources are none."
        in_logs = "In a log, --column names a field that its samples have, or for the response a filter of lm-eval."
        raise PolyjudgeError(f"{problem} {fix} {in_logs}")
    header = {fold_name(column): column for sheet in sheets for column in sheet.header}
    for field, column in options.columns.items():
        is_read_by_export = field in RATING_FIELDS and any(sheet.export for sheet in sheets)
        if column and fold_name(column) not in header and not is_read_by_export:
            raise PolyjudgeError(f"--column {field}: there is no column '{column}'. {suggest(column, header.values())}")


def _recorded_judges_named(studies: Sequence[Study], names: Sequence[str], sheets: Sequence[SheetRows]) -> list[Study]:
    """Returns the recorded verdicts on the items of some logs, if a name is of no judge in the sources."""
    known = {fold_name(judge) for study in studies for judge in study.verdicts["rater"].unique()}
    if sheets or known.issuperset(map(fold_name, names)):
        return []
    logs = [study for study in studies if (study.verdicts["signature"] != "").all()]
    return [recorded for study in logs if (recorded := recorded_on_items(study))]


def _as_list(values: Any) -> list[Any]:
    return [values] if isinstance(values, str | int | float) else list(values)
