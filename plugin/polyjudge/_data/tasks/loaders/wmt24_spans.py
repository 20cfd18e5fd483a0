"""Loads the WMT24 error spans that Kasner et al. 2025 sampled.

A translation's score is minus its penalty, which is our own: 5 for each major error and 1 for each minor one.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from polyjudge._data.sheets.tables import Row, read_rows
from polyjudge._data.tasks.download import pinned
from polyjudge._records.task_spec import TaskSpec

_ROOT = "llm-span-annotators/span-annotation"
_DOMAINS = ("wmt24-literary", "wmt24-news", "wmt24-social")
_FOLDER_BY_JUDGE = {"claude-3.7-sonnet": "claude-3-7-sonnet", "gpt-4o": "gpt4o", "o3-mini": "o3-mini"}
_PENALTY_BY_TYPE = {0: 5, 1: 1}  # major, minor


def wmt24_spans(task: TaskSpec) -> Iterator[Row]:
    """Yields a row for each person's marks on a translation."""
    for marks, translation in _beside_translations("human/mt-eval", task.language):
        yield translation | {"rater": f"rater {marks['annotator_group'] + 1}", "score": _score(marks)}


def wmt24_spans_judges(task: TaskSpec) -> Iterator[Row]:
    """Yields a row for each recorded judge's marks on a translation."""
    for judge, folder in _FOLDER_BY_JUDGE.items():
        for marks, translation in _beside_translations(f"model/mt-eval/zeroshot/{folder}", task.language):
            yield translation | {"rater": judge, "score": _score(marks)}


def _beside_translations(folder: str, language: str) -> Iterator[tuple[Row, Row]]:
    """Yields each row of marks with its translation. Two systems' translations were not published."""
    translations = _translations(language)
    for marks in _rows_of(pinned(f"{_ROOT}/annotations/{folder}/annotations.jsonl")):
        if marks["split"] == f"en-{language}" and _key(marks) in translations:
            yield marks, translations[_key(marks)]


def _translations(language: str) -> dict[tuple[str, int, str], Row]:
    translations = {}
    for domain in _DOMAINS:
        file = f"mt-eval/{domain}/en-{language}.jsonl"
        sources = {row["orig_example_idx"]: row for row in read_rows(pinned(f"{_ROOT}/inputs/{file}"))}
        for output in read_rows(pinned(f"{_ROOT}/outputs/{file}")):
            _, number, system = _key(output)
            translations[domain, number, system] = {
                "id": f"{domain}-{number}",
                "domain": domain.removeprefix("wmt24-"),
                "document": sources[number]["doc_id"],
                "source": sources[number]["src"],
                "system": system,
                "translation": output["output"],
            }
    return translations


def _key(row: Row) -> tuple[str, int, str]:
    # `example_idx` also joins, but sometimes to another text. The systems' names differ in case between the files.
    return row["dataset"], row["orig_example_idx"], row["setup_id"].lower()


def _score(marks: Row) -> int:
    return -sum(_PENALTY_BY_TYPE[error["type"]] for error in marks["annotations"])


@cache  # One file serves all eight languages.
def _rows_of(path: Path) -> list[Row]:
    return list(read_rows(path))
