"""What is judged, and on which scale."""

import re
from typing import Any, Literal, Self

from pydantic import model_validator

from .base import Language, Record
from .errors import PolyjudgeError
from .validation import validate

Kind = Literal["ordinal", "interval", "binary", "preference"]

UNNAMED_CRITERION = "quality"
"""The criterion of ratings that name none."""

# Two whole numbers with a dash or `..` between them, such as `1-5` or `-2..2`.
_RANGE = re.compile(r"(?P<low>-?\d+) ?(?:-|–|\.\.) ?(?P<high>-?\d+)")
_WIDEST_ORDINAL_RANGE = 10


class Rubric(Record):
    """The words that tell a judge how to grade."""

    description: str = ""
    """The question that the judge answers."""
    levels: dict[int, str] = {}
    """What each score means. Not every score needs a line."""
    language: Language | None = None
    """The language that these words are written in."""


class Scale(Record):
    """The verdicts that a rater may give."""

    kind: Kind = "ordinal"
    """`binary` is 1 for yes and 0 for no. `preference` is above 0 when the first response wins."""
    low: int = 1
    """The lowest score."""
    high: int = 5
    """The highest score."""
    labels: tuple[str, ...] = ()
    """Names for the scores, lowest first. The judge then answers with a name."""
    ties: bool = True
    """Whether a pair may be called equal."""

    @model_validator(mode="before")
    @classmethod
    def _default_ends(cls, data: Any) -> Any:
        """Fills in `low` and `high` where the kind or the labels imply them."""
        if not isinstance(data, dict):
            return data
        if data.get("kind") == "binary":
            return {"low": 0, "high": 1} | data
        if data.get("kind") == "preference":
            return {"low": -1, "high": 1} | data
        labels, low = data.get("labels"), data.get("low", 1)
        if labels and isinstance(labels, list | tuple) and isinstance(low, int):
            return {"high": low + len(labels) - 1} | data
        return data

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.low >= self.high:
            raise ValueError(f"low ({self.low}) must be below high ({self.high})")
        if self.kind == "binary" and (self.low, self.high) != (0, 1):
            raise ValueError("a binary scale runs from 0 to 1; remove low and high")
        if self.kind == "preference" and (self.low, self.high) not in ((-1, 1), (-2, 2)):
            raise ValueError("a preference runs from -1 to 1, or from -2 to 2; remove low and high")
        distinct_labels = {label.casefold() for label in self.labels}
        if self.labels and (self.pairwise or len(distinct_labels) != len(self.steps)):
            raise ValueError("labels must name each score from low to high once, and pairs take none")
        if not self.ties and (not self.pairwise or self.high != 1):
            raise ValueError("ties can be switched off only for a preference from -1 to 1")
        return self

    @property
    def pairwise(self) -> bool:
        """Whether two responses are compared."""
        return self.kind == "preference"

    @property
    def graded(self) -> bool:
        """Whether one response gets a score, and not a yes or no."""
        return self.kind in ("ordinal", "interval")

    @property
    def steps(self) -> range:
        """Every whole score, from `low` to `high`."""
        return range(self.low, self.high + 1)

    def from_scale(self, value: float, other: "Scale") -> float:
        """Maps a verdict linearly from another scale onto this one.

        Args:
            value: The verdict.
            other: The scale on which it was given.
        """
        if other.steps == self.steps:
            return value
        if self.pairwise:  # "much better" is still just a win where there are no margins
            return max(self.low, min(self.high, value))
        return self.low + (value - other.low) * (self.high - self.low) / (other.high - other.low)


def parse_scale(written: str) -> Scale:
    """Returns the scale that a user wrote.

    Args:
        written: `1-5`, `0-100`, `yes/no`, `pair`, or labels from the lowest up: `bad,fair,good`.
    """
    text = written.strip()
    if ends := _RANGE.fullmatch(text):
        return numeric_scale(int(ends["low"]), int(ends["high"]))
    if text.casefold() == "yes/no":
        return Scale(kind="binary")
    if text.casefold() == "pair":
        return Scale(kind="preference")
    if "," in text:
        return validate(Scale, {"labels": [label.strip() for label in text.split(",")]}, "scale")
    fix = "Write 1-5, 0-100, yes/no, pair, or labels such as bad,fair,good."
    raise PolyjudgeError(f"'{written}' is not a scale. {fix}")


def numeric_scale(low: int, high: int) -> Scale:
    """Returns the scale of scores from `low` to `high`. A long one is continuous."""
    kind = "ordinal" if high - low <= _WIDEST_ORDINAL_RANGE else "interval"
    return validate(Scale, {"kind": kind, "low": low, "high": high}, "scale")


class BuiltInCriterion(Record):
    """What `criteria.yaml` says of a built-in criterion. The language packs have its words."""

    scale: Scale
    needs: tuple[str, ...] = ()
    """The fields of an example that it cannot be judged without."""
    uses: tuple[str, ...] = ()
    """The fields that it is about, but can do without."""
    lower_is_better: bool = False


class Criterion(Scale, Rubric):
    """What is judged: a name, a scale and a rubric. Without a description, it takes a built-in rubric."""

    name: str
    """Its name in results."""
    rubric: str | None = None
    """The built-in rubric to use where there is no description. Default: the one of the same name."""
    fixed_scale: bool = True
    """False if the labels may be any number, as z-scores do. Only their correlation with a judge means anything."""

    @property
    def is_short_interval(self) -> bool:
        """Whether it is continuous, but has so few whole numbers that they cannot express a score."""
        has_named_steps = bool(self.labels) or len(self.levels) > 2
        return self.kind == "interval" and self.high - self.low <= 2 and not has_named_steps

    @model_validator(mode="after")
    def _levels_are_on_the_scale(self) -> Self:
        off_scale = [score for score in self.levels if score not in self.steps]
        if off_scale:
            raise ValueError(f"level {off_scale[0]} is off the scale {self.low} to {self.high}; set low and high")
        return self

    @model_validator(mode="after")
    def _only_scores_lack_a_fixed_scale(self) -> Self:
        if not self.fixed_scale and (self.kind != "interval" or self.labels):
            raise ValueError("fixed_scale: false goes with kind: interval, and without labels")
        return self

    def on(self, scale: Scale) -> "Criterion":
        """Returns the same question on another scale.

        Args:
            scale: The new scale. If it has other steps, only the wording of the two ends is kept.
        """
        if not scale.graded:
            levels = {}
        elif scale.steps == self.steps:
            levels = self.levels
        else:
            old_end_of = {scale.low: self.low, scale.high: self.high}
            levels = {new: self.levels[old] for new, old in old_end_of.items() if old in self.levels}
        scale_fields = {name: getattr(scale, name) for name in Scale.model_fields}
        return self.model_copy(update=scale_fields | {"levels": levels})
