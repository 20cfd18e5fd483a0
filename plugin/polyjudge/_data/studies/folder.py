"""Reads and writes a saved study.

Its folder holds `study.json`, `examples.jsonl`, an append-only `ratings.jsonl`, and `images/`.
"""

import json
import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, model_validator

from polyjudge._data import images
from polyjudge._data.journal import Journal, json_lines, open_journal, read_lines, replace_file
from polyjudge._data.json_file import read_json
from polyjudge._records.base import UNKNOWN_LANGUAGE, Record
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.example import TEXT_FIELDS, Example
from polyjudge._records.rating import JUDGE, Rating
from polyjudge._records.study import Study, iter_ratings, ratings_table
from polyjudge._records.task_spec import Provenance
from polyjudge._records.validation import validate

from .log_record import FORMAT, check_format, stored_fields
from .merge import merge

log = logging.getLogger("polyjudge")

_HEADER = "study.json"
_EXAMPLES = "examples.jsonl"
_RATINGS = "ratings.jsonl"


class _Header(Record):
    """The content of `study.json`."""

    # A later release may add a key without changing the format.
    model_config = ConfigDict(extra="ignore")

    criteria: tuple[Criterion, ...]
    provenance: tuple[Provenance, ...]
    judges: dict[str, dict[str, Any]] = {}
    """The settings of each judge, by rater."""

    @model_validator(mode="before")
    @classmethod
    def _has_our_format(cls, data: Any) -> Any:
        """Checks the format first, because under another one any field may look wrong."""
        if isinstance(data, dict):
            check_format(data, "This study")
        return data


def is_study(path: Path) -> bool:
    """Returns whether a path is the folder of a saved study."""
    return (path / _HEADER).is_file()


def read_study(folder: Path, source: Study | None = None) -> Study:
    """Reads a saved study.

    Args:
        folder: Its folder.
        source: A study that may have the same examples. Those are then not held in memory twice.
    """
    header = _read_header(folder)
    criteria = {criterion.name: criterion for criterion in header.criteria}
    examples = _read_examples(folder, source.by_key if source else {})
    return Study(examples, criteria, ratings_table(_read_ratings(folder)), header.provenance)


def saved_judges(folder: Path) -> dict[str, dict[str, Any]]:
    """Returns the settings of each judge that has rated into a saved study, by rater."""
    return _read_header(folder).judges


def _read_header(folder: Path) -> _Header:
    return read_json(folder / _HEADER, _Header, fix="Restore it from a backup.")


def _read_examples(folder: Path, known: Mapping[tuple[str, str], Example]) -> tuple[Example, ...]:
    examples = []
    for place, fields in read_lines(_existing(folder / _EXAMPLES), appended=False):
        example = known.get((str(fields.get("id")), str(fields.get("language", UNKNOWN_LANGUAGE))))
        if example is None or example.images or example.to_json() != fields:
            fields["images"] = images.images_in_cell(fields.get("images"), folder, place)
            example = validate(Example, fields, place)
        examples.append(example)
    return tuple(examples)


def _read_ratings(folder: Path) -> Iterable[Rating]:
    """Returns the last rating with each key. That is how a retry replaces a failed call."""
    rating_by_key = {}
    for place, fields in read_lines(_existing(folder / _RATINGS), appended=True):
        try:
            rating = Rating(**fields)
        except TypeError as error:
            message = f"{place}: not a rating ({error}). Correct or remove the line."
            raise PolyjudgeError(message) from None
        rating_by_key[rating.key] = rating
    return rating_by_key.values()


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise PolyjudgeError(f"{path} is missing. Copy a study as a whole folder.")
    return path


class StudyWriter:
    """Writes to the folder of a study. `open_study` makes one."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._folder = journal.path.parent

    def append(self, ratings: Iterable[Rating], *, sync: bool = False) -> None:
        """Saves ratings at once. With `sync`, it also waits until they are on the disk."""
        self._journal.append((rating.to_json() for rating in ratings), sync=sync)

    def add(self, study: Study, judges: Mapping[str, object], saved: Study | None = None) -> None:
        """Saves all of a study that the folder lacks.

        Args:
            study: The study. It is joined to a saved one as `merge_into_saved` describes.
            judges: The settings of judges as JSON values, by rater. Other saved judges stay.
            saved: What the folder holds, if the caller has read it and has already merged it into `study`.
        """
        if saved is None and is_study(self._folder):
            saved = read_study(self._folder, study)
            study = merge_into_saved(saved, study)
        saved_ratings: set[Rating] = set()
        if saved:
            saved_ratings = set(iter_ratings(saved.ratings))
            judges = {**saved_judges(self._folder), **judges}
            _warn_of_unseen_texts(saved, study, self._folder)

        if saved is None or study.examples != saved.examples:
            stored_examples = (self._stored_example(example) for example in study.examples)
            replace_file(self._folder / _EXAMPLES, json_lines(stored_examples))
        self._write_header(study, judges)
        self.append(rating for rating in iter_ratings(study.ratings) if rating not in saved_ratings)

    def _stored_example(self, example: Example) -> dict[str, Any]:
        """Copies an example's images into the folder, and returns its line of `examples.jsonl`."""
        if not example.images:
            return example.to_json()
        image_paths = images.copy_into(example.images, self._folder)
        return example.model_copy(update={"images": tuple(image_paths)}).to_json()

    def _write_header(self, study: Study, judges: Mapping[str, object]) -> None:
        header = {
            "format": FORMAT,
            "criteria": [stored_fields(criterion) for criterion in study.criteria.values()],
            "provenance": [stored_fields(source) for source in study.provenance],
            "judges": dict(judges),
        }
        text = json.dumps(header, indent=2, ensure_ascii=False) + "\n"
        replace_file(self._folder / _HEADER, text.encode())


def merge_into_saved(saved: Study, study: Study) -> Study:
    """Returns a saved study together with the study of a source, such as a ratings file.

    The source's labels and wording replace the saved ones. Every saved verdict stays.
    """
    no_ratings = ratings_table(())
    examples_and_criteria = merge(
        [
            replace(study, ratings=no_ratings, provenance=()),
            replace(saved, ratings=no_ratings, provenance=()),
        ]
    )
    provenance_by_task = {source.task: source for source in (*saved.provenance, *study.provenance)}
    provenance = tuple(provenance_by_task.values())
    merged = replace(examples_and_criteria, ratings=saved.ratings, provenance=provenance)

    verdict_keys = {rating.key for rating in iter_ratings(saved.verdicts)}
    additions = (rating for rating in iter_ratings(study.ratings) if rating.key not in verdict_keys)
    return merged.with_ratings(additions)


def _warn_of_unseen_texts(saved: Study, merged: Study, folder: Path) -> None:
    """Warns if a source adds a text to examples that a judge has already rated without it.

    A signature does not cover an example's texts, so those verdicts are not asked for again.
    """
    ratings = saved.ratings
    asked = ratings[(ratings["source"] == JUDGE) & (ratings["signature"] != "")]
    judged_keys = set(zip(asked["example"], asked["language"], strict=True))
    judged_examples = [example for example in saved.examples if example.key in judged_keys]
    if any(merged.by_key[example.key].alternatives and not example.alternatives for example in judged_examples):
        log.warning(
            "The saved verdicts in %s were given with several references as one text. They are kept, but new "
            "prompts show those as alternatives. To judge all items so, write to a new folder.",
            folder,
        )
    for field in TEXT_FIELDS:
        lacking = [example.key for example in judged_examples if not example.has_text(field.name)]
        gained_count = sum(1 for key in lacking if merged.by_key[key].has_text(field.name))
        if gained_count:
            log.warning(
                "The saved verdicts on %d items in %s were given without the text '%s', which the "
                "source has. They are kept, but new prompts include that text. To judge all items "
                "with it, write to a new folder.",
                gained_count,
                folder,
                field.name,
            )


@contextmanager
def open_study(folder: Path) -> Iterator[StudyWriter]:
    """Opens the folder of a new or saved study for writing. One process at a time may do so."""
    if is_study(folder):
        # Opening the journal repairs its last line, which must not be done to an unknown format.
        _read_header(folder)
    elif any(folder.glob("*.jsonl")) and not any(folder.glob(".*.lock")):
        # With a lock file beside them, they are from a run that stopped before its first save.
        message = f"{folder} holds JSONL files but is no study. Write to a new or empty folder."
        raise PolyjudgeError(message)
    with open_journal(folder / _RATINGS) as journal:
        yield StudyWriter(journal)
