"""What `Judge.score` returns."""

from dataclasses import dataclass

from .rating import Failure


@dataclass(frozen=True)
class Verdict:
    """A judge's answer about one response. Exactly one of `value` and `failure` is set."""

    value: float | None
    """The score. Yes is 1 and no is 0. For a pair, a win is 1, a tie 0.5 and a loss 0."""
    failure: Failure | None
    """Why there is no score."""
    feedback: str
    """The judge's reply. Several replies each stand under their rater's name."""
    signature: str
    """Identifies the judge, as in the results of a meta-evaluation."""
