"""Makes a new sitting continue the study that its folder holds, or refuses it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from polyjudge._data.journal import replace_file
from polyjudge._data.json_file import read_json
from polyjudge._data.sheets.scale import describe_scale
from polyjudge._judging.plan import Question
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.base import Record
from polyjudge._records.criterion import UNNAMED_CRITERION, Criterion, Rubric
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.example import TEXT_FIELDS, Example
from polyjudge._records.study import Study
from polyjudge._web.annotation.question_view import hidden_texts
from polyjudge._web.annotation.rating_session import COLLECTED_SIGNATURE

_SHOWN_FILE = "shown.json"


class Shown(Record):
    """The settings that decide what people see when they rate one criterion."""

    hidden_texts: tuple[str, ...] = ()
    rubric_language: str = "en"
    preset_rubric: Rubric | None = None
    """The words that a preset put in place of the criterion's own."""


class _ShownFile(Record):
    """The content of `shown.json`."""

    format: Literal[1] = 1
    criteria: dict[str, Shown] = {}


def _read_shown(folder: Path) -> dict[str, Shown]:
    path = folder / _SHOWN_FILE
    if not path.is_file():
        return {}
    return read_json(path, _ShownFile, fix="Restore it from a backup, or delete it.").criteria


def _collected(saved: Study, column: str) -> set[str]:
    """Returns the values in one column of the ratings that were given on the page."""
    return set(saved.ratings.loc[saved.ratings["signature"] == COLLECTED_SIGNATURE, column])


def criteria_asked_before(saved: Study, folder: Path) -> list[Criterion]:
    """Returns the criteria that earlier sittings asked about."""
    names = _read_shown(folder).keys() | _collected(saved, "criterion")
    return [criterion for name, criterion in saved.criteria.items() if name in names]


def _texts_by_name(study: Study) -> dict[tuple[str, str, str], tuple[str, str]]:
    """Returns the input and the text of each response, by its id, language and system."""
    return {
        (*example.key, system): (example.input, text)
        for example in study.examples
        for system, text in example.responses.items()
    }


def check_not_renamed(study: Study, saved: Study, folder: Path) -> None:
    """Raises an error if the source has saved responses under other names, in place of their own.

    A few may be equal by chance, as when two systems give the same short answer.
    """
    source_texts = _texts_by_name(study)
    saved_texts = _texts_by_name(saved)
    old_name_by_text = {texts: name for name, texts in saved_texts.items() if name not in source_texts}
    new_names = [name for name in source_texts if name not in saved_texts]
    renamed = [name for name in new_names if source_texts[name] in old_name_by_text]
    if len(renamed) <= min(len(new_names), len(old_name_by_text)) / 2:
        return
    new_name = renamed[0]
    old_name = old_name_by_text[source_texts[new_name]]
    parts = zip(("id", "language", "system"), old_name, new_name, strict=True)
    changes = [f"the {part} '{old}' is now '{new}'" for part, old, new in parts if old != new]
    raise PolyjudgeError(
        f"{folder} already holds {len(renamed):,} of these responses under other names: {', and '.join(changes)}. "
        f"They would be rated twice. To go on, give {folder} as the only source, without --language. "
        "Or use a new folder."
    )


def check_same_questions(questions: Sequence[Question], judge: ResolvedJudge, saved: Study, folder: Path) -> None:
    """Raises an error if the folder has one of the criteria with another scale or other words."""
    asked_before = {criterion.name for criterion in criteria_asked_before(saved, folder)}
    for name, criterion in _criteria_of(questions).items():
        before = saved.criteria.get(name)
        if before is None:
            _check_not_rated_under_other_name(criterion, judge, saved, folder)
            continue
        if describe_scale(before) != describe_scale(criterion):
            raise PolyjudgeError(
                f"{folder} has '{name}' on the scale {describe_scale(before)}, and this command has it on "
                f"{describe_scale(criterion)}. Give --scale {describe_scale(before)}, or use a new folder."
            )
        if (name in asked_before or before.description) and _meaning(before) != _meaning(criterion):
            raise PolyjudgeError(
                f"In {folder}, '{name}' is another question: {before.description or 'the built-in one'} "
                "Give the --criterion and --preset of the first sitting, or use a new folder."
            )


def _check_not_rated_under_other_name(criterion: Criterion, judge: ResolvedJudge, saved: Study, folder: Path) -> None:
    """A question is named after its criterion if the sheet has no scores, and `quality` if it has."""
    for name in _collected(saved, "criterion"):
        is_same_question = judge.asked(saved.criteria[name]).description == judge.asked(criterion).description
        if is_same_question and UNNAMED_CRITERION in (name, criterion.name):
            raise PolyjudgeError(
                f"{folder} has ratings of this question under the name '{name}', and they would be asked for again. "
                f"Give the options of the first sitting, or give {folder} as the only source, without --criterion."
            )


def _meaning(criterion: Criterion) -> dict[str, object]:
    return criterion.model_dump(include={"description", "levels", "rubric", "ties"})


def _criteria_of(questions: Sequence[Question]) -> dict[str, Criterion]:
    return {question.criterion.name: question.criterion for question in questions}


def check_same_view(questions: Sequence[Question], judge: ResolvedJudge, saved: Study, folder: Path) -> None:
    """Raises an error if people would see other texts or another rubric than those who have rated."""
    shown_before = _read_shown(folder)
    rated_criteria = _collected(saved, "criterion")
    for name, shown in _shown(questions, judge).items():
        if name not in rated_criteria:
            continue
        # Version 0.1.0 kept no record of the settings, and hid no text.
        before = shown_before.get(name, shown.model_copy(update={"hidden_texts": ()}))
        if change := _change_in_view(before, shown, saved.examples):
            raise PolyjudgeError(f"The ratings of '{name}' in {folder} were given {change}, or use a new folder.")

    rated_ids = _collected(saved, "example")
    for question in questions:
        before_example = saved.by_key.get(question.example.key)
        if before_example and before_example.id in rated_ids:
            _check_no_new_text(before_example, question.example, folder)


def _change_in_view(before: Shown, now: Shown, examples: Sequence[Example]) -> str | None:
    """Returns how the earlier ratings were given and how to get that again, or None if nothing has changed."""
    for name in sorted(set(before.hidden_texts) ^ set(now.hidden_texts)):
        if not any(example.has_text(name) for example in examples):
            continue
        if name in before.hidden_texts:
            return f"without the text '{name}'. Give the first sitting's settings, such as --set reference=false"
        return f"with the text '{name}'. Remove the setting that hides it, such as --set reference=false"
    if before.rubric_language != now.rubric_language:
        return f"with the rubric in another language. Give --set rubric_language={before.rubric_language}"
    if before.preset_rubric != now.preset_rubric:
        return "with another rubric. Give the --preset of the first sitting"
    return None


def _check_no_new_text(before: Example, now: Example, folder: Path) -> None:
    gained = [field.name for field in TEXT_FIELDS if now.has_text(field.name) and not before.has_text(field.name)]
    gained += [
        name for name in ("conversation", "rubric", "images") if getattr(now, name) and not getattr(before, name)
    ]
    if gained:
        raise PolyjudgeError(
            f"People have rated the item '{now.id}' in {folder} without the '{gained[0]}' that the source now has. "
            f"To go on, give {folder} as the only source. Or use a new folder."
        )


def record_view(questions: Sequence[Question], judge: ResolvedJudge, folder: Path) -> None:
    """Saves what this sitting shows, for `check_same_view` in the next one."""
    record = _ShownFile(criteria=_read_shown(folder) | _shown(questions, judge))
    replace_file(folder / _SHOWN_FILE, f"{record.model_dump_json(indent=2)}\n".encode())


def _shown(questions: Sequence[Question], judge: ResolvedJudge) -> dict[str, Shown]:
    shown = {}
    for name, criterion in _criteria_of(questions).items():
        preset_rubric = None
        if judge.settings.criteria.get(name, criterion) != criterion:
            preset_rubric = Rubric(**judge.settings.criteria[name].model_dump(include=set(Rubric.model_fields)))
        shown[name] = Shown(
            hidden_texts=tuple(hidden_texts(judge)),
            rubric_language=judge.settings.rubric_language or "en",
            preset_rubric=preset_rubric,
        )
    return shown
