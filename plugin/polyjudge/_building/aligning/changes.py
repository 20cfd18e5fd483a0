"""The changes of settings and the examples that are tried on a judge."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from polyjudge._judging.example_bank import DEFAULT_COUNT
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.example import TEXT_FIELDS
from polyjudge._records.judge import AUTO, Examples, Judge
from polyjudge._records.study import Study
from polyjudge._sources.load_judge import with_examples

SETTINGS, EXAMPLES, RUBRIC, MAP = "settings", "examples", "rubric", "map"
"""The steps, in their order."""


class Change(NamedTuple):
    """One thing to try."""

    step: str
    settings: dict[str, Any]

    def __str__(self) -> str:
        if examples := self.settings.get("examples"):
            return f"{examples.count} {examples.choose} examples"
        return ", ".join(f"{name}={str(value).lower()}" for name, value in self.settings.items())

    def applied_to(self, judge: ResolvedJudge, learning: Study) -> ResolvedJudge:
        """Returns the changed judge, whose examples come from `learning`. Raises an error if that cannot be."""
        if examples := self.settings.get("examples"):
            return with_examples(judge, examples, learning)
        return with_settings(judge, self.settings)


def with_settings(judge: ResolvedJudge, settings: dict[str, Any]) -> ResolvedJudge:
    """Returns a judge with some other settings."""
    return replace(judge, settings=Judge.model_validate(judge.settings.model_dump(exclude_unset=True) | settings))


def changes_to_try(judge: ResolvedJudge, study: Study) -> list[Change]:
    """Returns the changes that can make a difference to this judge on these items."""
    changes = []
    for settings in _other_settings(judge, study):
        try:
            with_settings(judge, settings)
        except PolyjudgeError:
            continue  # Its template or its other settings rule that out.
        changes.append(Change(SETTINGS, settings))
    if not any(example.images for example in study.examples):
        limit = judge.settings.examples.max_characters if judge.settings.examples else None
        for choose in ("fixed", "nearest"):
            changes.append(
                Change(EXAMPLES, {"examples": Examples(count=DEFAULT_COUNT, choose=choose, max_characters=limit)})
            )
    return changes


def _other_settings(judge: ResolvedJudge, study: Study) -> Iterator[dict[str, Any]]:
    settings = judge.settings
    for mode in ("feedback", "probability", "json"):
        if mode != settings.mode:
            yield {"mode": mode}

    answers = [field.name for field in TEXT_FIELDS if field.reveals_answer and judge.template.shows(field)]
    if any(example.has_text(name) for example in study.examples for name in answers):
        yield {"reference": not settings.reference}

    packs = {judge.pack_for(example.language) or "en" for example in study.examples}
    if settings.instructions_language != "en":
        yield {"instructions_language": "en"}
    elif len(packs) > 1:
        yield {"instructions_language": AUTO}
    elif packs != {"en"}:
        (language,) = packs
        # A user's own rubric is never translated.
        worded = [settings.criteria.get(name, criterion) for name, criterion in study.criteria.items()]
        has_own_words = any(criterion.description or criterion.levels for criterion in worded)
        translated = {"instructions_language": language, "rubric_language": language}
        is_translatable = not has_own_words and not any(example.rubric for example in study.examples)
        yield translated if is_translatable else {"instructions_language": language}
