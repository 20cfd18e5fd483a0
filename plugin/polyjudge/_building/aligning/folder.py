"""The folder of an alignment: the preset with all that it names, and what a rerun needs to know."""

import logging
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import yaml

from polyjudge._data.journal import replace_file
from polyjudge._data.json_file import read_json
from polyjudge._data.studies.folder import open_study
from polyjudge._data.studies.log_record import stored_fields
from polyjudge._judging.calibrated import ALIGNED
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.base import Record
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.study import Study

log = logging.getLogger("polyjudge")

PRESET, CARD, CALLS, TESTED = "judge.yaml", "card.md", "calls.jsonl", "tested"
_HISTORY, _MAP, _LEARNED, _EXAMPLES, _TEMPLATE = "alignment.json", "map.json", "learned.json", "examples", "judge.jinja"


class _Saved(Record):
    """The content of `alignment.json`, which also marks the folder as one of ours."""

    format: Literal[1] = 1
    tested: tuple[str, ...] = ()
    """A hash of each aligned judge that was measured on the test part."""
    without_probabilities: tuple[str, ...] = ()
    """The models whose server has answered without probabilities."""
    finished: tuple[str, ...] = ()
    """A hash of each plan that needs no further call."""


class History:
    """What earlier runs into a folder found out."""

    def __init__(self, folder: Path) -> None:
        claim_folder(folder)
        self._path = folder / _HISTORY
        self._saved = read_json(self._path, _Saved, fix="Replace its content with {}.")

    @property
    def without_probabilities(self) -> tuple[str, ...]:
        """The models that cannot serve the probability mode."""
        return self._saved.without_probabilities

    def note_without_probabilities(self, model: str) -> None:
        """Saves that a model cannot serve the probability mode, since the call that shows it is paid for."""
        self._save(without_probabilities=(*self.without_probabilities, model))

    def note_test(self, judge_hash: str) -> int:
        """Saves that a judge was tested, and returns how many others were."""
        self._save(tested=tuple(dict.fromkeys([*self._saved.tested, judge_hash])))
        return len(self._saved.tested) - 1

    def note_finished(self, plan_hash: str) -> None:
        """Saves that all the calls of a plan are answered."""
        self._save(finished=tuple(dict.fromkeys([*self._saved.finished, plan_hash])))

    def _save(self, **changes: object) -> None:
        self._saved = self._saved.model_copy(update=changes)
        replace_file(self._path, self._saved.model_dump_json(indent=1).encode() + b"\n")


def has_finished(folder: Path, plan_hash: str) -> bool:
    """Returns whether a folder holds the replies to all the calls of a plan. It changes nothing."""
    path = folder / _HISTORY
    return path.exists() and (folder / CALLS).exists() and plan_hash in read_json(path, _Saved, fix="").finished


def check_folder(folder: Path) -> None:
    """Raises an error if writing to a folder would replace files that no alignment wrote."""
    if folder.is_file():
        raise PolyjudgeError(f"{folder} is a file. Name a new or empty folder.")
    ours = (PRESET, CARD, CALLS, TESTED, _MAP, _LEARNED, _EXAMPLES, _TEMPLATE, "study.json")
    taken = [name for name in ours if (folder / name).exists()]
    if taken and not (folder / _HISTORY).exists():
        raise PolyjudgeError(f"{folder} already holds {taken[0]}, which align did not write. Name a new folder.")


def claim_folder(folder: Path) -> None:
    """Marks a folder as that of an alignment, and creates it if it does not exist."""
    check_folder(folder)
    if not (folder / _HISTORY).exists():
        replace_file(folder / _HISTORY, _Saved().model_dump_json(indent=1).encode() + b"\n")


def write_preset(folder: Path, judge: ResolvedJudge, study: Study, *, is_aligned: bool) -> None:
    """Writes a judge as a preset that needs no file outside the folder.

    Args:
        folder: The alignment's folder.
        judge: The judge.
        study: Its criteria go into the preset, so that a scorer asks on the scale and in the words that were tested.
        is_aligned: Whether the judge differs from the original, and so gets the name `aligned`.
    """
    settings: dict[str, Any] = judge.settings.model_dump(mode="json", exclude_unset=True)
    for key in ("preset", "calibration", "learned_from", "examples", "criteria"):
        settings.pop(key, None)
    if judge.settings.models:
        (settings["model"],) = judge.settings.models
    if is_aligned:
        settings["name"] = ALIGNED
    # A criterion of the judge's would replace an item's own rubric.
    has_own_rubrics = any(example.rubric for example in study.examples)
    criteria = {} if has_own_rubrics else dict(study.criteria)
    criteria |= {name: criterion for name, criterion in judge.settings.criteria.items() if name in study.criteria}
    first, *others = study.criteria.values()
    has_one_scale = first.kind == "ordinal" and all(other.on(first) == other for other in others)
    if has_own_rubrics and has_one_scale and not judge.settings.scale and (first.low, first.high) != (1, 5):
        settings["scale"] = f"{first.low}-{first.high}"
    if criteria:
        settings["criteria"] = {name: _without_name(stored_fields(criterion)) for name, criterion in criteria.items()}

    files = {}
    if judge.template.signed_text == judge.template.text and Path(judge.settings.template).is_file():
        settings["template"], files[_TEMPLATE] = _TEMPLATE, judge.template.text
    if judge.calibration:
        settings["calibration"], files[_MAP] = _MAP, judge.calibration.model_dump_json() + "\n"
    if judge.aligned_on:
        settings["learned_from"], files[_LEARNED] = _LEARNED, judge.aligned_on.model_dump_json(indent=1) + "\n"

    earlier = (folder / PRESET).read_bytes() if (folder / PRESET).exists() else None
    (folder / PRESET).unlink(missing_ok=True)  # A stop in between must not leave a preset with another's files.
    for name in (_TEMPLATE, _MAP, _LEARNED):
        if name in files:
            replace_file(folder / name, files[name].encode())
        else:
            (folder / name).unlink(missing_ok=True)
    bank = judge.examples
    write_study(folder / _EXAMPLES, replace(bank.study, ratings=bank.study.labels) if bank else None)
    if bank:
        kept = bank.settings.model_dump(include={"count", "choose", "max_characters"}, exclude_none=True)
        settings["examples"] = {"source": _EXAMPLES, **kept}
    text = yaml.safe_dump(settings, allow_unicode=True, sort_keys=False, width=120)
    replace_file(
        folder / PRESET, f"# Written by polyjudge align. {CARD} says how well this judge does.\n{text}".encode()
    )
    if earlier not in (None, (folder / PRESET).read_bytes()):
        log.warning("This replaces an earlier preset in %s. Its command makes it again from the saved replies.", folder)


def write_study(folder: Path, study: Study | None) -> None:
    """Replaces a study inside an alignment's folder, or with None removes it."""
    if folder.exists():
        shutil.rmtree(folder)
    if study:
        with open_study(folder) as writer:
            writer.add(study, {})


def _without_name(fields: dict[str, Any]) -> dict[str, Any]:
    levels = {int(score): text for score, text in fields.pop("levels", {}).items()}
    return {key: value for key, value in fields.items() if key != "name"} | ({"levels": levels} if levels else {})
