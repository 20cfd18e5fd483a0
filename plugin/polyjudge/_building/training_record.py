"""Describes a training run: the record saved with the model, and the hash that resumes it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from polyjudge._catalog.judges import FILE_SETTINGS
from polyjudge._data.model_folder import read_training_record, tuned_model_folder
from polyjudge._records.hashing import digest
from polyjudge._records.relatives import input_hash, source_ids
from polyjudge._records.signature import signed_fields
from polyjudge._records.study import Study
from polyjudge._records.training import Training, TrainingData, TrainingRecord

from .training_examples import TrainingExample

_MAY_CHANGE_ON_RESUMING = {"max_steps", "num_train_epochs", "save_steps", "save_total_limit"}


def plan_hash(training: Training, examples: Sequence[TrainingExample]) -> str:
    """Returns a hash of the data and settings, which a resumed run must share with the stopped one.

    It is stored with the checkpoints, so it must stay the same from release to release.
    """
    settings = signed_fields(training)
    del settings["judge"]  # these show in the prompts and answers
    del settings["trainer"]
    fixed_trainer_settings = dict(training.trainer)
    for name in _MAY_CHANGE_ON_RESUMING:
        fixed_trainer_settings.pop(name, None)
    texts = [(example.prompt, example.answer) for example in examples]
    return digest(settings, fixed_trainer_settings, texts, size=32)


def make_record(
    study: Study,
    training: Training,
    examples: Sequence[TrainingExample],
    *,
    judge_settings: Mapping[str, Any],
    trainer_settings: Mapping[str, Any],
) -> TrainingRecord:
    """Returns the record of a run, without its losses.

    If polyjudge trained the base model too, the record includes that model's data.

    Args:
        study: The study that the examples come from.
        training: The settings as the user gave them.
        examples: All that the model is trained on.
        judge_settings: The judge's settings, with the mode that was chosen.
        trainer_settings: The trainer's settings, with the defaults that were chosen.
    """
    # A finished run is recognised by its method, so a new, unused setting must not change that.
    method = signed_fields(training)
    del method["base"]
    method["judge"] = {
        key: Path(value).name if key in FILE_SETTINGS else value  # no local path in the model card
        for key, value in judge_settings.items()
    }
    method["trainer"] = dict(trainer_settings)

    items = {example.question.example.key: example.question.example for example in examples}
    ids_by_language: dict[str, set[str]] = defaultdict(set)
    for item in items.values():
        ids_by_language[item.language].update(source_ids(item))

    base_path = Path(training.base)
    record = TrainingRecord(
        base=str(base_path.resolve()) if base_path.is_dir() else training.base,
        method=method,
        data=_describe_data(study, training.teacher, examples),
        sources=study.provenance,
        ids={language: tuple(sorted(ids)) for language, ids in sorted(ids_by_language.items())},
        texts=tuple(sorted({input_hash(item) for item in items.values()})),
    )
    if tuned_base := tuned_model_folder(training.base):
        return record.with_data_of(read_training_record(tuned_base))
    return record


def _describe_data(
    study: Study,
    teacher: str | None,
    examples: Sequence[TrainingExample],
) -> tuple[TrainingData, ...]:
    """Returns the number of prompts, and the origin of their labels, by language and criterion."""
    origins = study.labels.groupby(["language", "criterion"])["source"].unique()
    questions = [example.question for example in examples]
    counts = Counter((question.example.language, question.criterion.name) for question in questions)
    parts = []
    for (language, criterion), count in sorted(counts.items()):
        labels = f"verdicts of {teacher}" if teacher else " and ".join(origins[language, criterion])
        part = TrainingData(language=language, criterion=criterion, labels=labels, prompts=count)
        parts.append(part)
    return tuple(parts)
