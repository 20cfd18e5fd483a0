"""Has a model write, for each input, a response that deserves each level of a rubric."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from polyjudge._catalog.judges import parser
from polyjudge._judging.score_leaks import REVEALS_SCORE, reveals_score
from polyjudge._judging.written_text import CHATTER
from polyjudge._models.writer import Writer
from polyjudge._records.criterion import Criterion
from polyjudge._records.example import Example
from polyjudge._records.hashing import digest
from polyjudge._records.rating import CALL_FAILURES
from polyjudge._runs.writing import TextRequest, TextResult, note_removed_chatter, text_request, write_texts

from .text_checks import may_be_in_language, repeats_itself


class Seed(NamedTuple):
    """An input to write responses to."""

    example: Example
    uncleaned: Example
    """The same as version 0.1.0 had it, with any chatter in its question. Its saved replies are found by this."""


class Draft(NamedTuple):
    """A written response that no judge has confirmed yet."""

    example: Example
    level: int
    """The score that it was written to deserve."""


class Drafts(NamedTuple):
    """What became of the responses that were asked for."""

    usable: list[Draft]
    """In the order of their ids."""
    dropped: Counter[str]
    """The number of the others, by cause."""
    results: list[TextResult]


async def add_questions(documents: Sequence[Example], writer: Writer) -> tuple[list[Seed], list[TextResult]]:
    """Returns the documents, each with a question about it after its text, and the result of each call.

    A document is left out unless the model wrote a question that is clearly free of chatter.
    """
    requests = {}
    for number, document in enumerate(documents):
        values = {"text": document.input, "language": document.language}
        requests[number] = text_request("question", document.input, values)
    questions = await write_texts(requests, writer, "Asking")
    note_removed_chatter(questions.values(), "questions")
    seeds = []
    for number, document in enumerate(documents):
        question = questions[number]
        if not question.failure and not question.is_doubtful:
            uncleaned = _with_question(document, question.as_first_used().text)
            seeds.append(Seed(_with_question(document, question.text), uncleaned))
    return seeds, list(questions.values())


def _with_question(document: Example, question: str) -> Example:
    return document.model_copy(update={"input": f"{document.input}\n\n{question}"})


async def write_drafts(seeds: Sequence[Seed], rubric: Criterion, levels: Sequence[int], writer: Writer) -> Drafts:
    """Writes a response to each input at each level.

    Args:
        seeds: The inputs to respond to.
        rubric: The criterion, with the words that the writer is shown.
        levels: The scores to write for, from the lowest to the highest.
        writer: The model that writes.
    """
    results = await _write_responses(seeds, rubric, levels, writer)
    note_removed_chatter(results.values(), "responses")
    drafts = []
    dropped = Counter[str]()
    for example, _ in seeds:
        copies = Counter(results[example.id, level].text for level in levels)
        for level in levels:
            result = results[example.id, level]
            if flaw := _find_flaw(result, example, rubric, level, is_copy=copies[result.text] > 1):
                dropped[flaw] += 1
            else:
                drafts.append(Draft(_example_with_response(example, result.text), level))
    return Drafts(sorted(drafts, key=lambda draft: draft.example.id), dropped, list(results.values()))


async def _write_responses(
    seeds: Sequence[Seed], rubric: Criterion, levels: Sequence[int], writer: Writer
) -> Mapping[tuple[str, int], TextResult]:
    """Returns the responses by input id and level.

    The top level is written first and the others are asked to match its length, so that length does not
    give the level away.
    """
    *lower_levels, top_level = levels
    requests = {(seed.example.id, top_level): _request(seed, rubric, top_level, None) for seed in seeds}
    results = await write_texts(requests, writer, "Writing")
    requests = {}
    for seed in seeds:
        top = results[seed.example.id, top_level]
        for level in lower_levels:
            if top.failure in CALL_FAILURES:
                # A rerun will learn the length, so a response written now would be paid for twice.
                results[seed.example.id, level] = top
            else:
                requests[seed.example.id, level] = _request(seed, rubric, level, top)
    return results | await write_texts(requests, writer, "Writing")


def _request(seed: Seed, rubric: Criterion, level: int, top: TextResult | None) -> TextRequest:
    """Returns the request for a response that is as long as `top`, if there is one."""
    values = {"example": seed.example, "rubric": rubric, "score": level, "length": len(top.text) if top else 0}
    # Version 0.1.0 counted the chatter too, and asked for no length where the top level had failed.
    lengths = [len(top.reply.text), 0] if top and top.is_untagged else [0]
    untagged_changes = [{"example": seed.uncleaned, "length": length} for length in lengths]
    return text_request("respond", seed.example.input, values, untagged_changes)


def _find_flaw(result: TextResult, source: Example, rubric: Criterion, level: int, *, is_copy: bool) -> str | None:
    """Returns why a response is of no use, or None. A copy is a text written for two levels."""
    if result.failure:
        return result.failure
    if reveals_score(result.text, level, rubric, source.input, parser().lexicon):
        return REVEALS_SCORE
    if result.is_doubtful:
        return CHATTER
    if is_copy:
        return "same_text"
    if repeats_itself(result.text):
        return "loop"
    if not may_be_in_language(result.text, source.language):
        return "wrong_language"
    return None


def _example_with_response(source: Example, response: str) -> Example:
    """Returns a new example. Its id is made of hashes, so that it says nothing of the label."""
    input_hash = digest(source.input, size=10)
    return Example(
        id=f"{input_hash}-{digest(response)}",
        group=source.group or input_hash,
        language=source.language,
        input=source.input,
        responses={"": response},
    )
