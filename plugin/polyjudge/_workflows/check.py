"""Checks a contributed file.

The file is read as data: nothing that it names is ever imported or run.
"""

from collections.abc import Callable
from pathlib import Path

from polyjudge._catalog.judges import resolve_judge, with_paths_from
from polyjudge._catalog.tasks import check_suffix, is_yaml, read_task
from polyjudge._data.yaml_file import YamlFile, read_yaml
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.judge import Judge
from polyjudge._records.study import Study
from polyjudge._records.training import Training
from polyjudge._runs.scoring import Scoring
from polyjudge._sources.load import load
from polyjudge._sources.load_judge import load_judge

from .check_data import check_ratings
from .check_pack import check_pack
from .check_result import CheckResult, sample_prompt
from .check_task import check_task

# A YAML file does not state its kind. Any one of these top-level keys shows it.
_PACK_KEYS = {"phrases", "reading", "written_by"}
_TASK_KEYS = {"task", "class", "source", "columns", "about", "language", "tag"}
_TRAINING_KEYS = {"base"}


def check(path: Path, load_ratings: Callable[[Path], Study] = load) -> CheckResult:
    """Validates a file, and returns a description of it with any warnings.

    Args:
        path: A task, a language pack, a training config, a judge's settings or a ratings file.
        load_ratings: Reads a ratings file, which may need to be told its raters and its scale.

    Raises:
        PolyjudgeError: For the first error in the file.
    """
    if not is_yaml(path.name):
        return check_ratings(load_ratings(path))
    check_suffix(path.with_suffix(path.suffix.lower()))
    file = read_yaml(path)
    keys = file.data.keys()
    # Packs come first, because they too have the key `language`.
    if keys & _PACK_KEYS:
        return check_pack(file)
    if {"task", "judge"} <= keys:
        return _check_judged_task(file, path)
    if keys & _TASK_KEYS:
        return check_task(read_task(path))
    if keys & _TRAINING_KEYS:
        return _check_training_config(file)
    return _check_judge(file, path)


def _check_judged_task(file: YamlFile, path: Path) -> CheckResult:
    place = f"{file.place(('judge',))}: judge"
    if not isinstance(file.data["judge"], dict):
        raise PolyjudgeError(f"{place}: expected keys with values, such as {{model: openai/gpt-4o}}.")
    settings = with_paths_from(path, file.data["judge"])
    Connection.pop_from(settings)
    settings.pop("response", None)
    scoring = Scoring.of(settings, place)
    names = ", ".join(criterion.name for criterion in scoring.criteria)
    summary = f"an lm-eval task with a judge of {names}; lm-eval checks its other keys"
    first = scoring.criteria[0]
    prompt = sample_prompt(scoring.judge, first.name if scoring.judge.calibration else first)
    return CheckResult(summary=[summary], prompt=prompt, warnings=[])


def _check_training_config(file: YamlFile) -> CheckResult:
    training = file.to(Training)
    summary = f"a recipe for tuning {training.base}; `train` checks its lora and trainer keys"
    return CheckResult(summary=[summary], prompt="", warnings=[])


def _check_judge(file: YamlFile, path: Path) -> CheckResult:
    file.to(Judge)  # Raises an error with the line number if a setting is wrong.
    resolved_judge = _judge_of_file(path)
    settings = resolved_judge.settings
    if resolved_judge.mode.instruction is None:
        prompt = ""  # This mode sends the data set's own prompts, so it has none to show.
    else:
        first_criterion = next(iter(settings.criteria), None)
        prompt = sample_prompt(resolved_judge, first_criterion)
    summary = f"a judge's settings, #{resolved_judge.fingerprint}"
    return CheckResult(summary=[summary], prompt=prompt, warnings=[])


def _judge_of_file(path: Path) -> ResolvedJudge:
    """Returns a file's judge. If its examples come from the items that it will judge, it is returned without them."""
    examples = resolve_judge(Judge(preset=str(path))).settings.examples
    return load_judge(Judge(preset=str(path), examples=examples if examples and examples.source else None))
