"""Fine-tunes a judge on a study, into a folder that both harnesses load as a model."""

import logging
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from polyjudge._catalog.judges import judge_from_settings
from polyjudge._data.journal import replace_file
from polyjudge._data.model_folder import TRAINING_RECORD_FILE, read_training_record, write_training_record
from polyjudge._data.studies.folder import open_study
from polyjudge._records.errors import PolyjudgeError, abbreviated
from polyjudge._records.study import Study
from polyjudge._records.training import Training, TrainingRecord
from polyjudge._runs.job import plan_job
from polyjudge._runs.splits import held_out_keys

from .training_examples import (
    TrainingExample,
    make_training_examples,
    ratings_to_learn,
    with_equal_languages,
)
from .training_judges import judge_settings_to_train, judges_by_language, write_presets
from .training_record import make_record, plan_hash

if TYPE_CHECKING:
    from .trl_trainer import Tuner

log = logging.getLogger("polyjudge")

HELD_OUT_FOLDER = "held_out"
_CHECKPOINTS_FOLDER = "checkpoints"
_PLAN_FILE = "plan"


def train(
    study: Study,
    training: Training,
    output: Path,
    *,
    criteria: Sequence[str] = (),
    language: str | None = None,
) -> TrainingRecord | None:
    """Trains a model, or resumes a stopped run, and saves it with its presets and held-out items.

    Args:
        study: The items, with their labels or a teacher's verdicts.
        training: The base model and the settings.
        output: A new or empty folder, or that of an earlier run on the same data and settings.
        criteria: The criteria to learn. Default: all of the study's.
        language: The language of items that state none.

    Returns:
        The record of the training. Where several processes train together, all but the main one
        return None.
    """
    for source in study.provenance:
        if not source.may_train:
            raise PolyjudgeError(
                f"The authors of the data in {source.task} ask that no model be trained on it. In place of a set, "
                "name its other tasks, which `polyjudge list --language CODE` shows."
            )
    require_training_libraries()
    checkpoints = output / _CHECKPOINTS_FOLDER
    if is_in_use(output) and not checkpoints.is_dir():
        raise PolyjudgeError(f"{output} is in use. Train into a new or empty folder.")

    # The prompts are planned and rendered as for a real run, so the model learns what it is sent.
    settings = judge_settings_to_train(study, training)
    judge = judge_from_settings(settings, "--set")
    job = plan_job(study, judge, criteria=criteria, language=language, limit=None)
    if any(example.images for example in job.study.examples):
        raise PolyjudgeError(
            "These items have images, and only text models are trained. Use another source.",
        )
    judges = judges_by_language(
        job,
        settings,
        translated_instructions=training.translated_instructions,
    )
    held_out = held_out_keys(job.study.examples, training.holdout)
    unrepeated = (question for question in job.questions if question.repeat == 0)
    questions = [question for question in unrepeated if question.example.key not in held_out]
    ratings = ratings_to_learn(job.study, training.teacher)
    examples, skipped = make_training_examples(questions, ratings, judges)

    from .trl_trainer import Tuner  # slow to import, so the checks above come first

    tuner = Tuner(training, checkpoints)
    examples, too_long = _encode(examples, tuner)
    skipped += too_long
    if not examples:
        raise PolyjudgeError(
            f"Nothing is left to train on: {len(held_out):,} items held out; "
            f"prompts skipped: {_describe_causes(skipped)}. "
            "Add data, lower --holdout, or train on verdicts alone with --set mode=probability.",
        )
    if training.equal_languages:
        examples = with_equal_languages(examples)

    record = make_record(
        job.study,
        training,
        examples,
        judge_settings=settings,
        trainer_settings=tuner.settings,
    )
    plan = plan_hash(training, examples)
    _check_same_plan(output, plan)
    if finished := _finished_record(output, record):
        return finished if tuner.is_main_process else None

    if tuner.is_main_process:
        _announce(len(examples), len(held_out), skipped)
        replace_file(checkpoints / _PLAN_FILE, plan.encode())
    losses = tuner.train(examples, output)
    if not tuner.is_main_process:
        return None

    write_presets(output, job.judge, judges)
    _write_held_out(job.study, held_out, output / HELD_OUT_FOLDER)
    record = record.model_copy(update={"losses": tuple(losses)})
    write_training_record(output, record)
    return record


def require_training_libraries() -> None:
    """Raises an error that says how to install the `train` extra, if it is missing."""
    missing = [name for name in ("torch", "trl", "peft") if not find_spec(name)]
    if missing:
        raise PolyjudgeError(
            f'This needs {abbreviated(missing)}. In a clone of polyjudge, run: pip install ".[train]"',
        )


def is_in_use(path: Path) -> bool:
    """Returns whether a path is a file, or a folder with something in it."""
    return path.exists() and (path.is_file() or any(path.iterdir()))


def _encode(
    examples: Sequence[TrainingExample],
    tuner: "Tuner",
) -> tuple[list[TrainingExample], Counter[str]]:
    """Returns the examples that fit the model, with their tokens, and a count of the others."""
    encoded = []
    skipped = Counter[str]()
    for example in examples:
        if with_tokens := tuner.encode(example):
            encoded.append(with_tokens)
        else:
            skipped[f"over {tuner.max_tokens:,} tokens (trainer: max_length)"] += 1
    return encoded, skipped


def _check_same_plan(output: Path, plan: str) -> None:
    """Raises an error if the folder's checkpoints come from a run with another plan hash."""
    plan_file = output / _CHECKPOINTS_FOLDER / _PLAN_FILE
    if plan_file.is_file() and plan_file.read_text("ascii") != plan:
        raise PolyjudgeError(
            f"{output} holds a run on other data or settings. Use the same, or a new folder.",
        )


def _finished_record(output: Path, planned: TrainingRecord) -> TrainingRecord | None:
    """Returns the folder's record if the planned run is finished, with the same number of steps."""
    if not (output / TRAINING_RECORD_FILE).is_file():
        return None
    saved = read_training_record(output)
    return saved if saved.method == planned.method else None


def _announce(prompt_count: int, held_out_count: int, skipped: Counter[str]) -> None:
    log.warning(f"Training on {prompt_count:,} prompts; {held_out_count:,} items held out.")
    if skipped:
        log.warning("Left out: %s.", _describe_causes(skipped))


def _describe_causes(skipped: Counter[str]) -> str:
    return abbreviated(f"{count:,} with {cause}" for cause, count in skipped.items())


def _write_held_out(study: Study, keys: Collection[tuple[str, str]], folder: Path) -> None:
    """Saves the held-out items with their labels as a study, unless they have no labels."""
    held_out = study.only(keys)
    if not held_out.labels.empty:
        with open_study(folder) as writer:
            writer.add(replace(held_out, ratings=held_out.labels), {})
