"""Reads and writes the training record, card and presets beside a tuned model's weights."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

from polyjudge._records.learned import Learned
from polyjudge._records.training import TrainingRecord

from .journal import replace_file
from .json_file import read_json
from .model_card import model_card

TRAINING_RECORD_FILE = "training.json"

_INSPECT_PROVIDER = re.compile(r"^(hf|vllm|sglang)/")
_FOLDER_ARGUMENT = re.compile(r"[\[,](?:model_path|peft|delta|lora_local_path)=([^,\]]+)")

# How far below the model's folder training puts `adapter` and `checkpoint-N`.
_SUBFOLDER_DEPTHS = {"adapter": 1, "checkpoint": 2}


def tuned_model_folder(model: str, arguments: Mapping[str, object] = {}) -> Path | None:
    """Returns the folder of a model that polyjudge trained, or None for any other model.

    Args:
        model: Its name in either harness. Settings in square brackets may follow the name.
        arguments: Its model arguments, among which Inspect's `model_path` may name the folder.
    """
    name, _, _ = model.partition("[")
    for candidate in (arguments.get("model_path"), name, _INSPECT_PROVIDER.sub("", name)):
        path = Path(str(candidate))
        if not candidate or not path.is_dir():
            continue
        subfolder_kind, _, _ = path.name.partition("-")
        depth = _SUBFOLDER_DEPTHS.get(subfolder_kind, 0)
        for folder in (path, *path.parents[:depth]):
            if (folder / TRAINING_RECORD_FILE).is_file():
                return folder
    return None


def trained_folder_in(model: str) -> Path | None:
    """Returns the folder of the tuned model or adapter that a signature's model names, also in its square brackets."""
    candidates = [model, *_FOLDER_ARGUMENT.findall(model)]
    return next(filter(None, map(tuned_model_folder, candidates)), None)


def learned_by_model(model: str) -> Learned | None:
    """Returns what polyjudge trained a signature's model on, or None for any other model."""
    folder = trained_folder_in(model)
    if not folder or ("trained=" in model and f"trained={training_hash(folder)}" not in model):
        return None  # The folder holds a later model.
    record = read_training_record(folder)
    return Learned(
        ids={language: frozenset(ids) for language, ids in record.ids.items()}, texts=frozenset(record.texts)
    )


def training_hash(folder: Path) -> str:
    """Returns a short hash of a model's training record, which changes when it is trained again."""
    return hashlib.sha256((folder / TRAINING_RECORD_FILE).read_bytes()).hexdigest()[:8]


def read_training_record(folder: Path) -> TrainingRecord:
    """Reads the training record in a model's folder."""
    fix = "Name a folder that `polyjudge train` finished."
    return read_json(folder / TRAINING_RECORD_FILE, TrainingRecord, fix=fix)


def preset_path(folder: Path, language: str) -> Path:
    """Returns the path of a model's judge preset for one language, or else of its general one."""
    language_preset = folder / f"judge_{language}.yaml"
    if language_preset.is_file():
        return language_preset
    return folder / "judge.yaml"


def write_training_record(folder: Path, record: TrainingRecord) -> None:
    """Writes the model card and the training record into a model's folder."""
    replace_file(folder / "README.md", model_card(record, TRAINING_RECORD_FILE).encode())
    # The record is written last, because it marks the folder as finished.
    replace_file(folder / TRAINING_RECORD_FILE, record.model_dump_json(indent=1).encode() + b"\n")
