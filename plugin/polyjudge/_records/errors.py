"""The errors that users see, and pieces of their messages."""

from collections.abc import Iterable
from difflib import get_close_matches

from .plain_text import plain


class PolyjudgeError(ValueError):
    """Bad input or set-up. The message names the cause and the fix."""

    exit_code = 2

    def __str__(self) -> str:
        # A message quotes users' text, and a harness prints it as it is.
        return plain(super().__str__())


class NoProbabilitiesError(PolyjudgeError):
    """A server cannot serve the probability mode."""


class RunIncompleteError(PolyjudgeError):
    """A run stopped, or ended with calls still failing. The same command resumes it."""

    exit_code = 3


class RunStoppedError(RunIncompleteError):
    """A server takes no more calls. The caller adds how to resume."""


def suggest(name: object, known: Iterable[object]) -> str:
    """Returns a sentence that offers the known name closest to `name`, or else lists the known ones."""
    names = [str(candidate) for candidate in known]
    if closest := get_close_matches(str(name), names, n=1, cutoff=0.7):
        return f"Did you mean '{closest[0]}'?"
    return f"Choose from: {abbreviated(names, 40)}."


def abbreviated(things: Iterable[object], most: int = 5) -> str:
    """Returns the first `most` things with commas between them, and how many more there are."""
    names = [str(thing) for thing in things]
    listed = ", ".join(names[:most]) or "(none)"
    if len(names) > most:
        return f"{listed} and {len(names) - most:,} more"
    return listed
