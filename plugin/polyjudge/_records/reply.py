"""What is sent to a model and what comes back. Neither knows of criteria or verdicts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .judge import Generation
from .rating import Failure

TOP_LOGPROBS = 20  # the most that OpenAI's API gives


@dataclass(frozen=True, kw_only=True)
class Prompt:
    """One call to a model."""

    text: str
    """The user message."""
    generation: Generation
    images: tuple[str, ...] = ()
    """File paths or data URIs, shown before the text."""
    draw: int = 0
    """Above 0 where the same text is sent again, which neither a seed nor a cache may answer with a copy."""
    choices: tuple[str, ...] = ()
    """The continuations of `prefill` whose probabilities are wanted. Empty when the model is to write."""
    prefill: str = ""
    """How the reply begins when `choices` are given. A backend that can, writes this itself."""
    begun: tuple[int, ...] = ()
    """For a backend that takes tokens: the first ones of a choice, which follow the prefill."""
    schema: Mapping[str, Any] | None = None
    """A JSON Schema that the reply must follow."""
    top_logprobs: int = TOP_LOGPROBS
    """With `choices`, how many of the likeliest tokens a chat server is asked for at each position."""
    refused: frozenset[str] = frozenset()
    """The parts of a request that this server has refused. The backend leaves them out, or sends another form."""


class Token(NamedTuple):
    """One token of a reply."""

    text: str
    alternatives: tuple[tuple[str, float], ...]
    """The likeliest tokens at this position, each with its probability."""


@dataclass(frozen=True, kw_only=True)
class Fault:
    """What a failed call means for further calls."""

    temporary: bool = False
    """Another attempt may succeed."""
    busy: bool = False
    """The server has no room for the call now: a rate limit, an overload, or its start-up."""
    wait: float | None = None
    """Seconds before that attempt, where the server named them."""
    fatal: bool = False
    """No other prompt would fare better: a wrong key, model name or setting."""
    spent: bool = False
    """The account's quota or credit is used up."""
    uncertain: bool = False
    """`fatal` or `spent` rests on a status or on words that one item can cause too, if the error quotes it."""
    unreachable: bool = False
    """The server could not be reached at all."""


@dataclass(frozen=True)
class Reply:
    """What came back for one prompt, from any backend."""

    text: str = ""
    failure: Failure | None = None
    """Set when there is no whole reply. `text` is then the partial reply or the server's message."""
    probabilities: dict[str, float] | None = None
    """The probability of each choice, where the backend scores them directly."""
    tokens: tuple[Token, ...] = ()
    """The tokens of `text` with their alternatives, where the backend gives those instead."""
    input_tokens: int = 0
    output_tokens: int = 0
    fault: Fault | None = None
    """Set when the call itself failed, so that the model never answered."""
    reasoned: bool | None = None
    """Whether the model reasoned before it answered. None where the backend cannot tell."""
    sent: Mapping[str, Any] = field(default_factory=dict)
    """Where the request differed from the judge's settings: what was sent instead, or None for nothing."""

    @property
    def storable_text(self) -> str:
        """The text without half surrogate pairs, which a server can send and UTF-8 cannot hold."""
        return self.text.encode("utf-8", "replace").decode()


@dataclass(frozen=True)
class ModelIdentity:
    """All that a backend knows of its model that can change a reply. It enters the judge's signature."""

    name: str
    """The model's name, with the arguments that make it another model, such as its revision."""
    wrapping: Mapping[str, Any] = field(default_factory=dict)
    """Whatever the harness does beyond sending the prompt as one user message, such as a system message."""
    generation: Mapping[str, Any] = field(default_factory=dict)
    """The fields of `Generation` that the harness sets. They overrule the judge's own."""
