"""Settles which judge a model learns to be, and saves that judge as presets beside the model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from polyjudge._catalog.judges import judge_from_settings, resolve_judge
from polyjudge._data.journal import replace_file
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.study import Study
from polyjudge._records.training import Training
from polyjudge._runs.job import Job

from .training_examples import ratings_to_learn

TEMPLATE_FILE = "judge.jinja"


def judge_settings_to_train(study: Study, training: Training) -> dict[str, Any]:
    """Returns the judge's settings, with a mode added if neither they nor their preset choose one.

    That mode teaches feedback if the ratings have any, and otherwise the verdict alone.
    """
    has_feedback = ratings_to_learn(study, training.teacher)["reply"].notna().any()
    resolved_judge = _resolve_trainable(training.judge)
    if "mode" in resolved_judge.settings.model_fields_set:
        return training.judge
    return {"mode": "feedback" if has_feedback else "probability", **training.judge}


def judges_by_language(
    job: Job,
    settings: Mapping[str, Any],
    *,
    translated_instructions: bool,
) -> dict[str, ResolvedJudge]:
    """Returns the judge that words the prompts of each language.

    Args:
        job: The items and questions to train on.
        settings: The settings of the job's judge.
        translated_instructions: Whether each language gets instructions, and any built-in rubric,
            in that language. Otherwise all share the job's judge.
    """
    languages = {example.language for example in job.study.examples}
    if not translated_instructions:
        return dict.fromkeys(languages, job.judge)

    # The language packs translate only the built-in rubrics.
    has_custom_rubric = bool(job.judge.settings.criteria) or any(
        question.example.rubric or question.criterion.description for question in job.questions
    )
    judges = {}
    for language in languages:
        translated_settings = {**settings, "instructions_language": language}
        if not has_custom_rubric:
            translated_settings["rubric_language"] = language
        judges[language] = _resolve_trainable(translated_settings)
    return judges


def write_presets(
    folder: Path,
    default_judge: ResolvedJudge,
    judges: Mapping[str, ResolvedJudge],
) -> None:
    """Writes `judge.yaml`, and `judge_<language>.yaml` for each language with a judge of its own.

    Args:
        folder: The tuned model's folder.
        default_judge: The judge of `judge.yaml`.
        judges: The result of `judges_by_language`.
    """
    # With a copy of the template, the prompts stay those that the model learnt.
    replace_file(folder / TEMPLATE_FILE, default_judge.template.text.encode())
    replace_file(folder / "judge.yaml", _preset_file(default_judge))
    for language, resolved_judge in judges.items():
        if resolved_judge is not default_judge:
            replace_file(folder / f"judge_{language}.yaml", _preset_file(resolved_judge))


def _preset_file(resolved_judge: ResolvedJudge) -> bytes:
    """Returns the YAML of a preset that builds on no other, with only the explicit settings."""
    settings = resolved_judge.settings
    preset = settings.model_dump(mode="json", exclude_unset=True, exclude={"preset"})
    preset["criteria"] = {}
    for name, criterion in settings.criteria.items():
        preset["criteria"][name] = criterion.model_dump(exclude_defaults=True)
    preset["template"] = TEMPLATE_FILE
    without_empty = {key: value for key, value in preset.items() if value != {}}
    return yaml.safe_dump(without_empty, allow_unicode=True).encode()


def _resolve_trainable(user_settings: Mapping[str, Any]) -> ResolvedJudge:
    """Resolves a judge's settings, and refuses those that have no place in training."""
    resolved_judge = resolve_judge(judge_from_settings(user_settings, "--set"))
    settings = resolved_judge.settings
    if settings.mode == "paper" or settings.calibration or settings.models or settings.examples:
        raise PolyjudgeError(
            "The judge being trained is --base. Remove model, calibration, examples and mode=paper.",
        )
    return resolved_judge
