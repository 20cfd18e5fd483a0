"""Presets, templates and language packs by name, and a judge's settings resolved against them."""

import logging
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from polyjudge._data.json_file import read_json
from polyjudge._data.paths import beside, bundled_folder
from polyjudge._data.text import decode
from polyjudge._data.yaml_file import read_yaml
from polyjudge._judging.lexicon import Lexicon
from polyjudge._judging.parse import Parser
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._judging.score_words import ScoreWords
from polyjudge._judging.template import Template
from polyjudge._records.calibration import Calibration
from polyjudge._records.criterion import BuiltInCriterion
from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.judge import Judge, model_objects, with_generation_nested
from polyjudge._records.language_pack import LanguagePack
from polyjudge._records.learned import Learned
from polyjudge._records.validation import validate

from .plugins import folders

log = logging.getLogger("polyjudge")

FILE_SETTINGS = ("preset", "template", "calibration", "learned_from")
"""The settings that may name a file."""


def judge_from_settings(settings: Mapping[str, Any], place: str) -> Judge:
    """Returns a judge from a harness's or a command's options.

    Args:
        settings: The fields of `Judge`. Those of `Generation`, such as `max_tokens`, may stand beside them.
        place: Where the user wrote them, for error messages.
    """
    return validate(Judge, with_generation_nested(settings, place), place)


def resolve_judge(judge: Judge) -> ResolvedJudge:
    """Returns the judge with its preset applied, and its template, packs and calibration read.

    Its examples are not read. A judge that is to be asked anything comes from `load_judge`.
    """
    settings = Judge.model_validate(_with_preset(judge.model_dump(exclude_unset=True)))
    calibration = None
    if name := settings.calibration:
        calibration = read_json(Path(name), Calibration, fix=f"Make it with `polyjudge calibrate SOURCE -o {name}`.")
    aligned_on = None
    if name := settings.learned_from:
        aligned_on = read_json(Path(name), Learned, fix="Copy an aligned judge as a whole folder.")
    template = _template(settings.template)
    resolved = ResolvedJudge(
        settings,
        template,
        packs(),
        built_in_criteria(),
        parser(),
        calibration,
        model_objects=model_objects(judge),
        aligned_on=aligned_on,
    )
    if not calibration:
        return resolved
    signatures = [term.signature for fit in calibration.fits for term in fit.terms]
    return resolved.as_saved(list(calibration.criteria.values()), signatures)


def _with_preset(settings: dict[str, Any], visited: tuple[Path, ...] = ()) -> dict[str, Any]:
    """Returns the settings on top of those of their preset, which may have a preset of its own."""
    if "preset" not in settings:
        return settings
    name = settings["preset"]
    path = presets().get(name, Path(name)).resolve()
    if not path.is_file():
        raise PolyjudgeError(f"There is no preset or file '{name}'. {suggest(name, presets())}")
    if path in visited:
        raise PolyjudgeError(f"{path}: preset: the file builds on itself. Remove the key.")
    in_file = read_yaml(path).to(Judge).model_dump(exclude_unset=True)
    base = _with_preset(with_paths_from(path, in_file), (*visited, path))
    merged = base | settings | {"preset": path.stem}
    for key in ("generation", "criteria", "examples"):  # these are merged key by key
        if base.get(key) and settings.get(key) is not None:
            merged[key] = base[key] | settings[key]
    return merged


def with_paths_from(file: Path, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a judge's settings, which were written in `file`, with the files that they name found beside it.

    A name that is no file there stays as it is, since it may be that of a built-in preset or template.
    """
    resolved = dict(settings)
    for key in FILE_SETTINGS:
        if settings.get(key):
            path = beside(file, str(settings[key]))
            if path.is_file():
                resolved[key] = str(path)
    examples = (
        {"source": settings["examples"]} if isinstance(settings.get("examples"), str) else settings.get("examples")
    )
    if isinstance(examples, dict) and examples.get("source") and beside(file, str(examples["source"])).exists():
        resolved["examples"] = examples | {"source": str(beside(file, str(examples["source"])))}
    return resolved


_compiled = cache(Template)  # Each member of a set resolves the judge again.


def _template(name: str) -> Template:
    built_in = {path.stem: path for path in (bundled_folder("scorers") / "templates").glob("*.jinja")}
    path = built_in.get(name, Path(name))
    if not path.is_file():
        raise PolyjudgeError(f"There is no template or file '{name}'. {suggest(name, built_in)}")
    return _compiled(decode(path.read_bytes(), name), name, built_in=name in built_in)


def presets() -> dict[str, Path]:
    """Returns the file of each preset by name. A later folder's replaces an earlier one's."""
    return {path.stem: path for path in _yaml_files("presets", folders())}


def preset_settings() -> Iterator[dict[str, Any]]:
    """Yields the settings of each preset that can be read."""
    for name in presets():
        try:
            yield _with_preset({"preset": name})
        except PolyjudgeError:
            continue  # whoever uses a broken preset is told then


def packs() -> dict[str, LanguagePack]:
    """Returns the language packs by language. A later folder's replaces an earlier one's."""
    return _packs(folders())


def parser() -> Parser:
    """Returns the parser, which knows the built-in score words and the words of every language pack."""
    return _parser(folders())


@cache
def built_in_criteria() -> dict[str, BuiltInCriterion]:
    """Returns the built-in criteria by name."""
    by_name = read_yaml(bundled_folder("scorers") / "criteria.yaml").data
    return {name: BuiltInCriterion(**fields) for name, fields in by_name.items()}


@cache
def score_words() -> dict[str, ScoreWords]:
    """Returns the built-in words that judges write around a verdict, by language."""
    by_language = read_yaml(bundled_folder("scorers") / "score_words.yaml").data
    return {language: ScoreWords(**lists) for language, lists in by_language.items()}


# These two are cached by the folders, which change with POLYJUDGE_PATH.
@cache
def _packs(roots: tuple[Path, ...]) -> dict[str, LanguagePack]:
    by_language = {}
    for path in _yaml_files("packs", roots):
        try:
            pack = read_yaml(path).to(LanguagePack)
        except PolyjudgeError as error:
            log.warning("polyjudge: skipped a language pack. %s", error)
        else:
            by_language[pack.language] = pack
    return by_language


@cache
def _parser(roots: tuple[Path, ...]) -> Parser:
    from_packs = [pack.reading for pack in _packs(roots).values()]
    return Parser(Lexicon([*score_words().values(), *from_packs]))


def _yaml_files(subfolder: str, roots: tuple[Path, ...]) -> list[Path]:
    files = []
    for root in roots:
        files += sorted((root / subfolder).glob("*.yaml"))
    return files
