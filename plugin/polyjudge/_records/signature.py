"""A judge's signature, and the hashing that keeps it the same from release to release."""

from typing import Any, NamedTuple

from pydantic import BaseModel

from .calibration import Calibration, Fit, Term
from .criterion import Criterion
from .judge import Generation, Judge
from .language_pack import Phrases
from .training import Training

# Saved verdicts, replies and calibrations are found by hashes of these fields, so never change a list.
# A field that is not listed is hashed only when it differs from its default.
FROZEN_FIELDS: dict[type, frozenset[str]] = {
    record: frozenset(names.split())
    for record, names in {
        Calibration: "format criteria fits",
        Criterion: "description levels language kind low high labels ties name rubric",
        Fit: "language criterion labels items intercept terms length_weight",
        Generation: "max_tokens temperature top_p seed reasoning_effort",
        Judge: """preset model name mode template instructions_language rubric_language feedback_language reference
            scale criteria repeats pool calibration generation""",
        Phrases: """role data language images conversation input reference scored_reference incorrect response
            response_a response_b rubric criterion ask_score ask_label ask_pair ask_tie ask_margin with_feedback
            without_feedback as_json marker score_label verdict_label yes no tie""",
        Term: "rater criterion signature weight",
        Training: "base judge translated_instructions teacher holdout equal_languages lora trainer decay_per_epoch",
    }.items()
}


class Signature(NamedTuple):
    """Identifies the judge behind a verdict. It is stored and printed as `model|mode|languages|hashes`.

    Recorded verdicts have no signature. Theirs is the empty text, and all its parts are empty.
    """

    model: str = ""
    """The model's name, `jury` or `panel`."""
    mode: str = ""
    languages: str = ""
    """The languages of the instructions, the rubric and the feedback, with commas between them."""
    judge_hash: str = ""
    rubric_hash: str = ""
    """Empty for a jury or a panel, whose one hash covers their members' rubrics."""

    @classmethod
    def parse(cls, text: str) -> "Signature":
        """Returns the parts of a stored signature."""
        if text.count("|") < 3:
            return cls()
        # Split from the right, because a model's name may contain a bar.
        model, mode, languages, hashes = text.rsplit("|", 3)
        judge_hash, _, rubric_hash = hashes.partition(".")
        return cls(model, mode, languages, judge_hash, rubric_hash)

    def __str__(self) -> str:
        if not any(self):
            return ""
        hashes = f"{self.judge_hash}.{self.rubric_hash}" if self.rubric_hash else self.judge_hash
        return f"{self.model}|{self.mode}|{self.languages}|{hashes}"

    @property
    def instructions_language(self) -> str:
        """The language of the prompt's own sentences."""
        return self.languages.split(",")[0]

    @property
    def rubric_language(self) -> str:
        """The language of the rubric, or `own` for a user's rubric that states none."""
        return self.languages.split(",")[1] if self.languages else ""

    def is_same_judge(self, other: "Signature") -> bool:
        """Returns whether both describe one judge, even if two harnesses name its model differently."""
        return same_model(self.model, other.model) and self._replace(model="") == other._replace(model="")


def same_model(first: str, second: str) -> bool:
    """Returns whether two names mean one model. Harnesses add prefixes: `openai/gpt-4o` is `gpt-4o`."""
    return f"/{first}".endswith(f"/{second}") or f"/{second}".endswith(f"/{first}")


def signed_fields(record: BaseModel) -> dict[str, Any]:
    """Returns the fields of a record that a hash covers, as JSON values.

    Hash this and never `model_dump()`: a new optional field then leaves every saved hash as it is.
    """
    signed: dict[str, Any] = _without_unused_fields(record, record.model_dump(mode="json"))
    return signed


def _without_unused_fields(value: Any, dumped: Any) -> Any:
    """Returns `dumped`, the JSON form of `value`, without the newer fields that hold their defaults."""
    if isinstance(value, BaseModel):
        frozen = FROZEN_FIELDS.get(type(value), frozenset())
        kept = {}
        for name, field in type(value).model_fields.items():
            content = getattr(value, name)
            if name in frozen or content != field.get_default(call_default_factory=True):
                kept[name] = _without_unused_fields(content, dumped[name])
        return kept
    if isinstance(value, dict):
        return {
            key: _without_unused_fields(item, dumped[key]) for key, item in zip(dumped, value.values(), strict=True)
        }
    if isinstance(value, list | tuple):
        return [_without_unused_fields(item, dumped_item) for item, dumped_item in zip(value, dumped, strict=True)]
    return dumped
