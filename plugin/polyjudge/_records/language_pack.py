"""The words of one language: what a prompt says and how a reply reads."""

import re
from typing import Literal, Self

from pydantic import model_validator

from .base import Language, Record
from .criterion import Rubric

Words = tuple[str, ...]

_PLACEHOLDER = re.compile(r"\{(\w+)\}")  # such as {language}
_MARKER = re.compile(r"\[[^\[\]]+\]")  # such as [RESULT]

# The placeholders that each phrase must have. The other phrases have none.
_PLACEHOLDERS = {
    "language": {"language"},
    "scored_reference": {"score"},
    "criterion": {"name"},
    "ask_score": {"low", "high"},
    "ask_label": {"labels"},
    "ask_tie": {"tie"},
    "with_feedback": {"language", "marker"},
    "without_feedback": {"label"},
    "as_json": {"language"},
}


def _check_placeholders(name: str, text: str) -> None:
    required = _PLACEHOLDERS.get(name, set())
    rest = _PLACEHOLDER.sub("", text)
    has_stray_brace = "{" in rest or "}" in rest
    if set(_PLACEHOLDER.findall(text)) != required or has_stray_brace or not text.strip():
        listed = " and ".join("{" + placeholder + "}" for placeholder in sorted(required))
        raise ValueError(f"the phrase '{name}' must be a text with {listed or 'no braces'} in it")


class Phrases(Record):
    """The sentences and headings of prompts. The English pack shows what each says.

    A pack must have all the required ones, so that a prompt never changes language in silence.
    """

    # Give any new phrase the type `str | None` and the default None: packs written without it then still load,
    # and only a judge that uses it gets an error or a new signature.

    role: str
    data: str
    language: str
    images: str
    conversation: str
    input: str
    reference: str
    scored_reference: str
    incorrect: str
    response: str
    response_a: str
    response_b: str
    rubric: str
    criterion: str
    ask_score: str
    ask_label: str
    ask_pair: str
    ask_tie: str
    ask_margin: str
    with_feedback: str
    without_feedback: str
    as_json: str
    marker: str
    score_label: str
    verdict_label: str
    yes: str
    no: str
    tie: str
    empty_response: str | None = None
    """Stands in place of a response that has no text."""
    context: str | None = None
    """The heading of an item's context."""
    tool_calls: str | None = None
    """The heading of an agent's tool calls."""
    alternatives: str | None = None
    """Stands before several reference answers."""
    examples: str | None = None
    """Stands before a judge's labelled examples."""
    after_examples: str | None = None
    """Stands after them."""

    @model_validator(mode="after")
    def _keep_their_placeholders(self) -> Self:
        for name, text in self:
            if text is not None:
                _check_placeholders(name, text)
        if not _MARKER.fullmatch(self.marker):
            raise ValueError('the marker must stand in square brackets and quotes, like "[RESULT]"')
        return self


class Vocabulary(Record):
    """The words that judges write around a verdict. The English pack explains each list."""

    markers: Words = ()
    labels: Words = ()
    overall: Words = ()
    links: Words = ()
    awards: Words = ()
    fillers: Words = ()
    out_of: Words = ()
    maximum_first: Words = ()
    units: Words = ()
    continuations: Words = ()
    alternatives: Words = ()
    corrections: Words = ()
    negations: Words = ()
    numbers: dict[str, int] = {}
    yes: Words = ()
    no: Words = ()
    tie: Words = ()
    responses: Words = ()
    better: Words = ()


class LanguagePack(Record):
    """A polyjudge language pack."""

    language: Language
    version: int = 1
    """Raise it with any change of wording."""
    written_by: Literal["model", "human"]
    phrases: Phrases
    reading: Vocabulary = Vocabulary()
    criteria: dict[str, Rubric] = {}
    """The wording of the built-in criteria."""
