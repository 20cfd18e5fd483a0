"""A reply as a rating, when it arrives and again after the parser has improved."""

import json

import pandas as pd

from polyjudge._records.criterion import Criterion
from polyjudge._records.rating import JUDGE, PARSER_FAILURES, Failure, Rating
from polyjudge._records.reply import Reply, Token
from polyjudge._records.signature import Signature
from polyjudge._records.study import Study

from . import parse
from .modes import MODES
from .parse import Parser, Reading
from .plan import Question
from .probability import LEAST_MASS, opening_probabilities, opens_with_choice, verdict_probabilities, weighted_verdict
from .render import Request
from .resolved_judge import ResolvedJudge


def read_reply(request: Request, reply: Reply, judge: ResolvedJudge) -> Rating:
    """Returns the rating that a reply gives: its verdict, or the reason why it has none."""
    question = request.question
    mass = None
    if judge.mode.needs_probabilities:
        reading, mass = _read_probabilities(request, reply, judge)
    elif reply.failure:
        reading = Reading(failure=reply.failure)
    else:
        reading = judge.mode.read_text(reply.text, question, request.asked, judge.parser)
    rating = question.rating(judge.rater)._replace(
        reply=reply.storable_text,
        signature=judge.for_language(question.example.language).signature(question.criterion),
        mass=mass,
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
        sent=json.dumps(reply.sent, sort_keys=True) if reply.sent else "",
        learned=judge.has_learned_from(question.example),
    )
    return _with_reading(rating, reading, question, request.asked)


def _read_probabilities(request: Request, reply: Reply, judge: ResolvedJudge) -> tuple[Reading[float], float | None]:
    """Returns the probability-weighted verdict, and the probability mass behind it."""
    # With no feedback asked for, the token limit often cuts only chatter. Any other cut reply may hold a draft.
    is_cut_off = reply.failure is Failure.CUT_OFF
    has_whole_verdict = is_cut_off and opens_with_choice(reply.text, request.choices, request.prefill)
    if reply.failure and not has_whole_verdict:
        return Reading(failure=reply.failure), None
    if reply.probabilities is not None:
        return weighted_verdict(reply.probabilities, request.choices, request.asked)

    # A chat backend gives tokens instead. The written verdict shows which token to look at.
    def read_text(text: str) -> Reading[float]:
        return judge.mode.read_text(text, request.question, request.asked, judge.parser)

    written = read_text(reply.text)
    was_prefilled = reply.tokens[:1] == (Token(request.prefill, ()),)
    if was_prefilled and written.value not in request.choices.values():
        probabilities = opening_probabilities(reply.tokens, request.choices)
    elif written.failure:
        return written, None
    else:
        probabilities = verdict_probabilities(reply.tokens, request.choices, written, read_text)
    if isinstance(probabilities, Failure):
        return Reading(failure=probabilities), None
    return weighted_verdict(probabilities, request.choices, request.asked)


def _with_reading(rating: Rating, reading: Reading[float], question: Question, asked: Criterion) -> Rating:
    """Returns the rating with this verdict, on the criterion's scale and from the side of its `system`."""
    value = reading.value
    if value is not None:
        value = question.criterion.from_scale(value, asked)
        if question.swapped:
            value = 0.0 - value  # `-value` would store a tie as -0.0
    failure = reading.failure.value if reading.failure else None
    return rating._replace(value=value, failure=failure, parser_version=parse.VERSION)


def should_read_again(rating: Rating) -> bool:
    """Returns whether today's parser might read a saved reply differently.

    That holds for a verdict of an older parser. It also holds for any unread reply, since the user may have
    added a language pack. Probabilities are not saved, so verdicts that rest on them stay as they are, unless
    their mass was negligible.
    """
    if _has_negligible_mass(rating):
        return True
    if rating.value is not None:
        is_outdated = rating.parser_version < parse.VERSION
    else:
        is_outdated = rating.failure in PARSER_FAILURES and rating.parser_version <= parse.VERSION
    if not is_outdated or rating.reply is None:
        return False
    mode = MODES.get(Signature.parse(rating.signature).mode)
    return mode is not None and not mode.needs_probabilities


def _has_negligible_mass(rating: Rating) -> bool:
    return rating.value is not None and rating.mass is not None and rating.mass < LEAST_MASS


def dependent_verdicts(study: Study) -> pd.DataFrame:
    """Returns the verdicts that are compared with, or made from, a judge's plain verdicts on the same item.

    They are those of probes, juries and calibrations. If a plain verdict were read again without them, a probe
    would show a shift that the judge never made, and a jury would contradict its members.
    """
    ratings = study.ratings
    verdicts = ratings[(ratings["source"] == JUDGE) & (ratings["signature"] != "")]
    # Only a jury's or a calibration's signature has no hash of a rubric.
    combined = [text for text in verdicts["signature"].unique() if not Signature.parse(text).rubric_hash]
    return verdicts[(verdicts["variant"] != "") | verdicts["signature"].isin(combined)]


def read_again(rating: Rating, question: Question, asked: Criterion, parser: Parser) -> Rating:
    """Returns a saved rating with the verdict that today's parser finds in its reply.

    Args:
        rating: A rating for which `should_read_again` holds.
        question: The question that it answers.
        asked: The criterion as the judge was shown it.
        parser: Today's parser.
    """
    if _has_negligible_mass(rating):
        return _with_reading(rating, Reading(failure=Failure.LOW_MASS), question, asked)
    mode = MODES[Signature.parse(rating.signature).mode]
    reading = mode.read_text(rating.reply or "", question, asked, parser)
    if reading.failure and reading.failure not in PARSER_FAILURES:
        # Any other failure would make the next run pay for this reply again.
        reading = Reading(failure=Failure.NO_VERDICT)
    return _with_reading(rating, reading, question, asked)
