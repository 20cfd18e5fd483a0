"""Writes and reads the part of a study that one sample of a harness log carries.

With these records in it, a log gives back its study exactly, and nothing has to be worked out.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from polyjudge._records.base import Record
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.example import Example
from polyjudge._records.rating import Rating
from polyjudge._records.study import Study, ratings_table
from polyjudge._records.task_spec import Provenance

LogRecord = dict[str, Any]
"""One sample's example, criteria, ratings and provenance, as JSON values."""

FORMAT = 1
"""The version of the stored form of log records and saved studies."""

LOG_KEY = "polyjudge"
"""The key under which a harness log keeps a record."""


def log_record(
    example: Example,
    criteria: Iterable[Criterion],
    ratings: Iterable[Rating],
    provenance: Iterable[Provenance] = (),
) -> LogRecord:
    """Returns the record of one sample.

    Args:
        example: The sample's texts.
        criteria: The criteria of its ratings.
        ratings: Its labels and verdicts.
        provenance: The task that it comes from, if any.
    """
    return {
        "format": FORMAT,
        "example": example.to_json(),
        "criteria": [stored_fields(criterion) for criterion in criteria],
        "ratings": [rating.to_json() for rating in ratings],
        "provenance": [stored_fields(source) for source in provenance],
    }


def stored_fields(record: Record) -> dict[str, Any]:
    """Returns a record's fields as JSON values, without those that hold their defaults."""
    return record.model_dump(mode="json", exclude_defaults=True)


def check_format(record: Mapping[str, Any], subject: str) -> None:
    """Raises an error, which starts with `subject`, if a stored record has another format."""
    stored_format = record.get("format")
    if stored_format != FORMAT:
        problem = f"{subject} has the format {stored_format!r}, and this polyjudge reads {FORMAT}"
        raise PolyjudgeError(f"{problem}. Upgrade polyjudge.")


def task_of(record: Mapping[str, Any]) -> str:
    """Returns the name of the task that a record comes from. A scorer's record has none, and gives the empty text."""
    return str(record["provenance"][0]["task"]) if record["provenance"] else ""


def studies_from_records(records: Iterable[Mapping[str, Any]]) -> list[Study]:
    """Returns a study for each task in a log's records.

    The studies, examples and ratings are sorted, so the order of the samples does not matter.
    """
    records_by_tasks: dict[tuple[str, ...], list[Mapping[str, Any]]] = defaultdict(list)
    for record in records:
        check_format(record, "This log")
        tasks = tuple(source["task"] for source in record["provenance"])
        records_by_tasks[tasks].append(record)
    return [_study_of_one_task(records_by_tasks[tasks]) for tasks in sorted(records_by_tasks)]


def _study_of_one_task(records: list[Mapping[str, Any]]) -> Study:
    fields_by_criterion: dict[str, dict[str, Any]] = {}
    ratings: list[Rating] = []
    for record in records:
        fields_by_criterion |= {fields["name"]: fields for fields in record["criteria"]}
        ratings.extend(Rating(**fields) for fields in record["ratings"])
    # Several samples may carry the same label.
    distinct_ratings = dict.fromkeys(ratings)
    return Study(
        examples=_examples(records),
        criteria={name: Criterion(**fields) for name, fields in fields_by_criterion.items()},
        ratings=ratings_table(sorted(distinct_ratings, key=lambda rating: rating.key)),
        provenance=tuple(Provenance(**fields) for fields in records[0]["provenance"]),
    )


def _examples(records: list[Mapping[str, Any]]) -> tuple[Example, ...]:
    """Returns the examples of some records, each with the responses of all its samples."""
    fields_by_key: dict[tuple[str, str], dict[str, Any]] = {}
    for record in records:
        fields = record["example"]
        key = (fields["id"], fields.get("language", ""))
        known = fields_by_key.get(key, {})  # Of two scorers, only one may have been given the context.
        fields_by_key[key] = fields | known | {"responses": known.get("responses", {}) | fields.get("responses", {})}
    return tuple(Example(**fields_by_key[key]) for key in sorted(fields_by_key))
