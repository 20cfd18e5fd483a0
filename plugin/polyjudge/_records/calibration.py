"""A saved map from judges' verdicts to the human scale."""

import math
import re
import unicodedata
from collections import Counter
from typing import Literal

from .base import Record
from .criterion import Criterion
from .learned import Learned


def length_feature(text: str) -> float:
    """Returns a response's length as a fit uses it: ln(1 + characters)."""
    return math.log1p(len(text))


def character_ngrams(text: str) -> list[str]:
    """Returns a response's character 1- to 3-grams. Their case counts, and a run of spaces counts as one."""
    text = re.sub(r"\s\s+", " ", unicodedata.normalize("NFC", text))
    return [text[start : start + size] for size in (1, 2, 3) for start in range(len(text) - size + 1)]


class Term(Record):
    """The weight of one judge's verdict on one criterion."""

    rater: str
    criterion: str
    signature: str
    weight: float


class Fit(Record):
    """The map for one criterion in one language.

    Its score is `intercept + sum(weight * verdict) + length_weight * length_feature + ngram_score`, kept within
    the scale.
    """

    language: str
    criterion: str
    labels: str
    """The origin of the labels that it was fitted to."""
    items: int
    """How many items it was fitted on."""
    intercept: float
    terms: tuple[Term, ...]
    length_weight: float = 0
    ngrams: dict[str, tuple[float, float]] = {}
    """The inverse document frequency and the weight of each character n-gram."""

    def ngram_score(self, text: str) -> float:
        """Returns the weighted sum of a response's TF-IDF, which has sublinear counts and the length 1."""
        if not self.ngrams:
            return 0.0
        total = squares = 0.0
        for ngram, count in Counter(character_ngrams(text)).items():
            if ngram in self.ngrams:
                rarity, weight = self.ngrams[ngram]
                value = (1 + math.log(count)) * rarity
                total += weight * value
                squares += value**2
        return total / math.sqrt(squares) if squares else 0.0


class Calibration(Record):
    """The file that `polyjudge calibrate -o` writes, and the map that `polyjudge align` writes."""

    format: Literal[1] = 1
    criteria: dict[str, Criterion]
    """Every criterion that a fit predicts or draws on."""
    fits: tuple[Fit, ...]
    learned_from: Learned | None = None
    """The items that it was fitted on. Only `align` records them."""
