"""One rater's verdict on one response or pair."""

from enum import StrEnum
from typing import Literal, NamedTuple

Origin = Literal["human", "designed", "inherited"]
JUDGE = "judge"


class Failure(StrEnum):
    """Why there is no verdict."""

    NO_VERDICT = "no_verdict"
    """The reply holds no verdict."""
    AMBIGUOUS = "ambiguous"
    """The reply holds verdicts that contradict each other."""
    OFF_SCALE = "off_scale"
    """The verdict is not on the scale."""
    EMPTY = "empty"
    """The reply is empty."""
    CUT_OFF = "cut_off"
    """The reply reached the token limit."""
    TOO_LONG = "too_long"
    """The prompt does not fit the model's window."""
    REFUSED = "refused"
    """The model refused, or a content filter stopped the prompt or the reply."""
    NO_LOGPROBS = "no_logprobs"
    """The server sent no probabilities."""
    SPLIT_TOKEN = "split_token"
    """The tokens of the reply do not tell the possible verdicts apart."""
    NO_CHOICES = "no_choices"
    """The server's answer held no reply."""
    REJECTED = "rejected"
    """The server rejected the request."""
    RATE_LIMITED = "rate_limited"
    """The server's rate limit outlasted the retries."""
    SERVER_ERROR = "server_error"
    """The server failed on every attempt."""
    TIMEOUT = "timeout"
    """No attempt was answered in time."""
    MISSING = "missing"
    """A ratings file has an empty cell for this judge."""
    SPLIT_VOTE = "split_vote"
    """Yes and no are level among a jury's members or a judge's repeats."""
    LOW_MASS = "low_mass"
    """In the probability mode, the valid verdicts together have a probability below 0.001."""


PARSER_FAILURES = frozenset({Failure.NO_VERDICT, Failure.AMBIGUOUS, Failure.OFF_SCALE})
"""The failures of a whole reply that the parser could not read."""

# What the judge said is a result. Asking again until a verdict appears would hide how often the judge fails.
FINAL_FAILURES = PARSER_FAILURES | {Failure.REFUSED, Failure.SPLIT_TOKEN, Failure.LOW_MASS}
"""The failures that a resumed run keeps. It asks again after any other, since a limit may have been raised."""

CALL_FAILURES = frozenset(
    {Failure.REJECTED, Failure.RATE_LIMITED, Failure.SERVER_ERROR, Failure.TIMEOUT, Failure.NO_CHOICES}
)
"""The failures that say nothing about the model. A run that ends with any of them is incomplete."""


class Rating(NamedTuple):
    """One rater's verdict on one response or pair. Exactly one of `value` and `failure` is set."""

    example: str
    """The example's id."""
    language: str
    """The example's language."""
    criterion: str
    """The criterion's name."""
    system: str = ""
    """Who wrote the response."""
    opponent: str = ""
    """In a pair, the other system. `value` is always seen from the side of `system`."""
    rater: str = ""
    """The person or judge who rated."""
    variant: str = ""
    """Set on ratings that stand beside the main ones, such as a probe's or a second opinion."""
    swapped: bool = False
    """Whether the opponent was shown first."""
    repeat: int = 0
    """Which of a judge's repeated calls this is, counted from 0."""
    source: str = JUDGE
    """`judge`, or the origin of a label: `human`, `designed` or `inherited`."""
    value: float | None = None
    """The verdict, on the criterion's scale."""
    failure: str | None = None
    """Why there is no verdict: a value of `Failure`."""
    reply: str | None = None
    """What the judge wrote."""
    signature: str = ""
    """The signature of the judge. Empty for people and recorded judges."""
    mass: float | None = None
    """In the probability mode, how much probability fell on valid verdicts."""
    spread: float | None = None
    """For a jury, the highest member's verdict minus the lowest's."""
    input_tokens: int = 0
    """The length of the prompt, as the server counted it."""
    output_tokens: int = 0
    """The length of the reply, as the server counted it."""
    parser_version: int = 1
    """The version of the parser that read the reply. A later version reads it again."""
    sent: str = ""
    """Where the request differed from the judge's settings, a JSON object with what was sent. `null` is nothing."""
    learned: bool = False
    """Whether the judge was aligned or trained on this item, its document or a translation of it."""

    @property
    def key(self) -> tuple[object, ...]:
        """The fields that say what was rated and by whom. A study has one rating for each key."""
        return self[: len(RATING_KEY)]

    @property
    def item_key(self) -> tuple[str, str, str, str]:
        """The fields that say which response or pair was rated."""
        return self.example, self.language, self.system, self.opponent

    def to_json(self) -> dict[str, object]:
        """Returns it as studies and logs store it, without the fields that hold their defaults."""
        defaults = self._field_defaults
        return {
            name: content
            for name, content in zip(self._fields, self, strict=True)
            if name not in defaults or content != defaults[name]
        }


RATING_KEY = list(Rating._fields[: Rating._fields.index("source")])
