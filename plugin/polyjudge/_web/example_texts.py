"""An example's texts in the form that `exampleNodes` in `common.js` shows on both pages."""

from functools import cache
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.core import get_global

from polyjudge._records.base import UNKNOWN_LANGUAGE
from polyjudge._records.example import TEXT_FIELDS, Example


def text_fields_json() -> list[dict[str, Any]]:
    """Returns what a page needs to know of each text field to show it."""
    return [
        {
            "name": field.name,
            "title": field.title,
            "revealsAnswer": field.reveals_answer,
        }
        for field in TEXT_FIELDS
    ]


def example_texts_json(example: Example) -> dict[str, Any]:
    """Returns an example's language, conversation and text fields, which name no system."""
    texts = {field.name: example.text(field.name) for field in TEXT_FIELDS}
    if example.reference and example.alternatives:
        texts["reference"] = "\n".join(["Any one of these is enough:", *(f"- {text}" for text in example.alternatives)])
    return {
        "language": example.language,
        "direction": language_direction(example.language),
        "conversation": [turn.model_dump() for turn in example.conversation],
        "texts": texts,
    }


@cache
def language_direction(code: str | None) -> str | None:
    """Returns "rtl" or "ltr" for a language, or None if the Unicode CLDR does not know it."""
    if not code or code == UNKNOWN_LANGUAGE:
        return None
    identifiers = [code.replace("-", "_")]
    # The CLDR has no locale for many languages, such as Egyptian Arabic, but knows their script.
    if likely := get_global("likely_subtags").get(identifiers[0].split("_")[0]):
        identifiers.append(f"{UNKNOWN_LANGUAGE}_{likely.split('_')[1]}")
    for identifier in identifiers:
        try:
            return Locale.parse(identifier).text_direction
        except (UnknownLocaleError, ValueError):
            continue
    return None
