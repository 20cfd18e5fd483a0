"""Loads the fluency survey of MultiWikiQA (Smart). In its workbooks a row is a rater, and a heading is a question."""

from collections.abc import Iterator

from polyjudge._data.sheets.grid import HeaderFit
from polyjudge._data.sheets.tables import Row
from polyjudge._data.sheets.workbook import read_workbook
from polyjudge._data.tasks.download import pinned, pinned_under
from polyjudge._records.task_spec import TaskSpec

_FILE_START = "alexandrainst/multi_wiki_qa/data/raw/feedback/Feedback on the {survey} fluency"
_COLUMNS_OF_THE_FORM = 6  # such as the time of the answer


def multiwikiqa(task: TaskSpec, survey: str) -> Iterator[Row]:
    """Yields a row for each question, with the list of its ratings.

    Args:
        task: The task.
        survey: The language's name in the name of its file.
    """
    (file,) = pinned_under(_FILE_START.format(survey=survey))
    # Not `read_rows`, since a question may stand twice.
    grid = read_workbook(pinned(file).read_bytes(), file, lambda cells: HeaderFit(0, len(cells)), None)
    columns = list(zip(*(cells for _, cells in grid), strict=True))
    for heading, *ratings in columns[_COLUMNS_OF_THE_FORM:]:
        yield {"question": _without_quotes(heading), "ratings": ratings}


def _without_quotes(heading: str) -> str:
    """Removes the outer quotes, of which the last may precede a bracket. Inner quotes are not escaped."""
    text = heading.strip().removesuffix("]")
    return text[1:-1] if text[0] == text[-1] and text[0] in "'\"" else text
