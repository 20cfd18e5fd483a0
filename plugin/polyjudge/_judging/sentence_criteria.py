"""A plain sentence as a criterion."""

import re
import unicodedata
from collections.abc import Collection

from polyjudge._records.hashing import digest

_SENTENCE_ENDS = tuple(".?!。？！؟۔।።։")
_FEWEST_WORDS = 3
_LONGEST_NAME = 32


def is_sentence(text: str) -> bool:
    """Returns whether a text is a sentence. One or two bare words are more likely a misspelt name."""
    return len(text.split()) >= _FEWEST_WORDS or ends_sentence(text)


def is_list_of_names(text: str, known: Collection[str]) -> bool:
    """Returns whether a text lists criteria, as "fluency, coherence and style" does."""
    parts = [part.strip() for part in re.split(r"[,;+&]| and ", text)]
    return len(parts) > 1 and not ends_sentence(text) and any(part in known for part in parts)


def ends_sentence(text: str) -> bool:
    """Returns whether a text has words, and ends as a sentence does in any script."""
    return text.strip().endswith(_SENTENCE_ENDS) and bool(_words(text))


def name_of_sentence(sentence: str) -> str:
    """Returns its name in results: "Is it polite?" is `is_it_polite`. A long one is cut, and ends in a hash."""
    name = "_".join(_words(sentence))
    if 0 < len(name) <= _LONGEST_NAME:
        return name
    return f"{name[: _LONGEST_NAME - 5].rstrip('_')}_{digest(sentence.strip(), size=4)}"


def _words(text: str) -> list[str]:
    # Letters, their marks and digits. The pattern for a word would drop the vowel signs of Indian scripts.
    return "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in text.lower()).split()
