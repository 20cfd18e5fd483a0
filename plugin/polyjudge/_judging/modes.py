"""The modes: how a judge is asked, what that needs of a backend, and how the reply is read."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from polyjudge._records.criterion import Criterion
from polyjudge._records.rating import Failure

from .parse import Parser, Reading
from .plan import Question
from .verdicts import for_criterion, reader_for

TextReader = Callable[[str, Question, Criterion, Parser], Reading[float]]
"""Finds the verdict in a reply. It gets the reply, the question, the criterion as asked, and the parser."""

_PAPER_MARKER = re.compile(r"\[(?:RESULT|RESULTADO|EMAITZA)\]\s*+([1-5])")  # "[RESULT] 4" in en, es or eu
_OPENING_DIGIT = re.compile(r"\s*+([1-5])")


def _read_with_parser(reply: str, question: Question, asked: Criterion, parser: Parser) -> Reading[float]:
    reader = reader_for(parser.lexicon, asked.kind, asked.low, asked.high, asked.labels, asked.ties)
    # The parser gets the judged texts so that it can ignore a verdict that the reply only quotes from them.
    responses = question.example.responses
    judged = [question.example.input, responses.get(question.system, ""), responses.get(question.opponent, "")]
    judged += filter(None, (question.shown.context, question.shown.tool_calls))
    return parser.read(reply, for_criterion(reader, asked.name), "\n".join(judged))


def _read_as_in_paper(reply: str, question: Question, asked: Criterion, parser: Parser) -> Reading[float]:
    """Reads as Zubiaga et al. 2026 do: the first marker with a digit, or else a digit that opens the reply."""
    if match := _PAPER_MARKER.search(reply) or _OPENING_DIGIT.match(reply):
        return Reading(float(match[1]))
    return Reading(failure=Failure.NO_VERDICT if reply.strip() else Failure.EMPTY)


@dataclass(frozen=True, kw_only=True)
class Mode:
    """One way to get a verdict from a model."""

    instruction: str | None
    """The pack's phrase that says how to answer. None sends the data set's own prompt, with no template."""
    needs_instruction: bool = False
    """Whether the template must show that phrase, through its variable `ask`."""
    max_tokens: int | None = None
    """The limit on the reply, where the judge sets none. None takes the usual one."""
    unused_settings: tuple[str, ...] = ()
    """The judge's settings that would have no effect, and are therefore refused."""
    needs_probabilities: bool = False
    """Whether the backend must give each verdict's probability. The score is then their weighted mean."""
    needs_schema: bool = False
    """Whether the backend must hold the reply to a JSON Schema."""
    read_text: TextReader = _read_with_parser
    failures_count_as_zero: bool = False
    """Whether the analysis scores an unread reply as 0, to reproduce a paper's figures."""


# The names are also listed in `_records.judge.ModeName`, which the schema of a judge's file shows.
MODES = {
    "feedback": Mode(instruction="with_feedback"),
    "probability": Mode(
        instruction="without_feedback",
        max_tokens=16,  # room for a label and a verdict
        unused_settings=("feedback_language", "repeats"),
        needs_probabilities=True,
    ),
    "json": Mode(instruction="as_json", needs_instruction=True, needs_schema=True),
    "paper": Mode(
        instruction=None,
        unused_settings=(
            "instructions_language",
            "feedback_language",
            "rubric_language",
            "template",
            "reference",
            "scale",
            "criteria",
        ),
        read_text=_read_as_in_paper,
        failures_count_as_zero=True,
    ),
}
