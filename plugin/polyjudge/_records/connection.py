"""How calls reach a model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any

from .errors import PolyjudgeError

DEFAULT_CONCURRENCY = 16
DEFAULT_BUDGET = 3000
"""The most calls of `align`."""


@dataclass(frozen=True, kw_only=True)
class Connection:
    """The settings of a model's calls. None of them changes a verdict, so none is signed or saved."""

    concurrency: int = DEFAULT_CONCURRENCY
    """How many calls may be in flight at once."""
    retries: int | None = None
    """Further attempts after a failed call. None takes the default, and then only `max_wait` bounds rate limits."""
    timeout: int | None = None
    """Seconds that a call may wait while the server answers nothing. None takes the default."""
    rpm: float | None = None
    """The most calls per minute to each model. None finds the server's pace."""
    max_wait: float | None = None
    """Seconds without one accepted call, after which the run stops. None takes the default."""
    model_args: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """Arguments of Inspect's `get_model`. They can hold keys, so they are never printed."""

    def __post_init__(self) -> None:
        for name, least in (("concurrency", 1), ("retries", 0), ("timeout", 1), ("rpm", 0.1), ("max_wait", 0)):
            number = getattr(self, name)
            if number is not None and (not isinstance(number, Real) or not float(number) >= least):
                raise PolyjudgeError(f"{name} must be at least {least}, not {number!r}.")
        if not isinstance(self.model_args, Mapping):
            raise PolyjudgeError("model_args must be keys with values, such as {base_url: ...}.")

    @classmethod
    def pop_from(cls, settings: dict[str, Any], names: Iterable[str] = ()) -> "Connection":
        """Removes the named settings, or else all of a connection, from a user's, and returns that connection."""
        names = names or [setting.name for setting in fields(cls)]
        return cls(**{name: settings.pop(name) for name in names if name in settings})
