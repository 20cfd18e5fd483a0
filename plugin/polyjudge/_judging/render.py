"""A question as the prompt that is sent."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from babel import Locale, UnknownLocaleError

from polyjudge._records.base import UNKNOWN_LANGUAGE
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.example import TEXT_FIELDS, Example, TextField
from polyjudge._records.language_pack import Phrases
from polyjudge._records.reply import Prompt

from .fencing import escape_control_tokens, fence, no_headings
from .plan import Question
from .reasoning import without_opening_reasoning
from .resolved_judge import ResolvedJudge
from .template import EXAMPLE_TAGS, with_examples_first

log = logging.getLogger("polyjudge")


@dataclass(frozen=True)
class Request:
    """A question with the text that asks it, and what is needed to read the reply."""

    question: Question
    prompt: str
    asked: Criterion
    """The criterion as the prompt states it."""
    choices: dict[str, float]
    """Each verdict as the prompt spells it, with its value. For pairs, that is from A's side."""
    prefill: str
    """How a reply without feedback begins, such as "Score:"."""


def render(question: Question, judge: ResolvedJudge) -> Request:
    """Returns the request in which this judge is asked the question."""
    judge = judge.for_language(question.example.language)
    phrases = judge.phrases
    asked = question.relabel(judge.asked(question.criterion, question.example))
    choices = _choices(asked, phrases)
    prefill = phrases.score_label if asked.graded else phrases.verdict_label
    examples = _examples_text(question, judge, asked, choices, prefill)
    if judge.mode.instruction is None:
        return Request(
            question, with_examples_first(examples, _paper_prompt(question.example)), asked, choices, prefill
        )
    how_to_answer = judge.phrase(judge.mode.instruction).format(
        language=language_name(judge.feedback_language, judge.settings.instructions_language),
        marker=phrases.marker,
        label=prefill,
    )
    values = {
        **_text_values(question.shown, judge),
        **_response_values(question, judge),
        **_rubric_values(question, asked),
        "examples": examples,
        "language": language_name(question.example.language, judge.settings.instructions_language),
        "say": {name: text for name, text in phrases if text is not None},
        "ask": f"{_scale_sentence(asked, choices, phrases)} {how_to_answer}",
    }
    return Request(question, judge.template.render(values), asked, choices, prefill)


def backend_prompt(request: Request, judge: ResolvedJudge) -> Prompt:
    """Returns all that a backend needs to send a request in this judge's mode."""
    mode = judge.mode
    return Prompt(
        text=request.prompt,
        generation=judge.generation,
        images=request.question.example.images,
        draw=request.question.draw,
        choices=tuple(request.choices) if mode.needs_probabilities else (),
        prefill=request.prefill if mode.needs_probabilities else "",
        schema=_verdict_schema(request) if mode.needs_schema else None,
    )


def _paper_prompt(example: Example) -> str:
    if example.paper_prompt is None:
        raise PolyjudgeError(
            f"mode=paper sends a data set's own prompts, and item '{example.id}' has none. "
            "Use it with the RECON and FLASK tasks only."
        )
    return example.paper_prompt


def _examples_text(
    question: Question, judge: ResolvedJudge, asked: Criterion, choices: dict[str, float], prefill: str
) -> str:
    """Returns the judge's labelled examples for a question, each with the choice that is closest to its label."""
    if not judge.settings.examples:
        return ""
    assert judge.examples, "a judge with examples comes from load_judge"
    scale = judge.examples.criterion_for(question.criterion)
    blocks = []
    for entry in judge.examples.shown_for(question):
        assert scale
        label = asked.from_scale(entry.label, scale)
        if asked.pairwise and label not in choices.values():
            continue  # a tie, which this judge may not give
        # Of two choices that are equally close, the higher one is taken, as in rounding.
        verdict = min(choices, key=lambda choice: (abs(choices[choice] - label), -choices[choice]))
        blocks.append(f"{fenced_item(entry.example, entry.systems, judge)}\n{prefill} {verdict}")
    if not blocks:
        return ""
    text = "\n\n".join([judge.phrase("examples"), *blocks, judge.phrase("after_examples")])
    return no_headings(text) if "no_headings" in judge.template.text else text


def fenced_item(example: Example, systems: Sequence[str], judge: ResolvedJudge, limit: int | None = None) -> str:
    """Returns what a judge sees of an item, each text between tags such as <example_input>, and cut at `limit`."""
    shown = example.shown_with(*systems)
    texts = {"conversation": "\n".join(f"{turn.role}: {turn.content}" for turn in shown.conversation)}
    texts |= {field.name: shown_text(shown, field, judge) for field in TEXT_FIELDS}
    texts["rubric"] = shown.rubric.description if shown.rubric else ""
    names = ("response_a", "response_b") if len(systems) > 1 else ("response",)
    texts |= {name: _visible_response(example, system, judge) for name, system in zip(names, systems, strict=True)}
    blocks = []
    for name, text in texts.items():
        if text:
            cut = f"{text[:limit]} […]" if limit and len(text) > limit else text
            blocks.append(fence(escape_control_tokens(cut), f"example_{name}", EXAMPLE_TAGS))
    return "\n".join(blocks)


def _text_values(example: Example, judge: ResolvedJudge) -> dict[str, Any]:
    """Returns the template's variables for what the judge sees beside the response."""
    values: dict[str, Any] = {}
    other_texts = []
    for field in TEXT_FIELDS:
        text = escape_control_tokens(shown_text(example, field, judge))
        values[field.name] = text
        if text and field.name not in judge.template.variables:
            other_texts.append({"name": field.name, "heading": judge.phrase(field.name), "text": text})
    turns = [{"role": turn.role, "content": escape_control_tokens(turn.content)} for turn in example.conversation]
    return values | {
        "input": values["input"].strip(),
        "other_texts": other_texts,
        "conversation": turns,
        "images": len(example.images),
        "metadata": _metadata(example) if "metadata" in judge.template.variables else {},
    }


def shown_text(example: Example, field: TextField, judge: ResolvedJudge) -> str:
    """Returns one of an example's texts as this judge sees it. It is empty if the judge does not see it."""
    if not judge.sees(field):
        return ""
    if field.name == "reference" and example.reference and example.alternatives:
        answers = ["- " + answer.replace("\n", "\n  ") for answer in example.alternatives]
        return "\n".join([judge.phrase("alternatives"), *answers])
    return example.text(field.name)


def _metadata(example: Example) -> dict[str, Any]:
    fields = example.metadata | example.source_fields
    return {name: _escaped(value) for name, value in fields.items() if value is not None}


def _escaped(value: Any) -> Any:
    """Returns a value with the control tokens in all its texts escaped."""
    if isinstance(value, str):
        return escape_control_tokens(value)
    if isinstance(value, dict):
        return {_escaped(key): _escaped(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_escaped(entry) for entry in value]
    return value


def _response_values(question: Question, judge: ResolvedJudge) -> dict[str, str]:
    """Returns the template's variables for the response, or for a pair in the order of this question."""
    responses = [_visible_response(question.example, system, judge) for system in question.systems]
    return {"response": responses[0], "response_b": responses[1] if len(responses) > 1 else ""}


def _visible_response(example: Example, system: str, judge: ResolvedJudge) -> str:
    """Returns a system's response without its hidden reasoning or, if no text is left, words that say so."""
    if system not in example.responses:
        raise PolyjudgeError(f"Item '{example.id}' has no text to judge. Add a column named response.")
    response = without_opening_reasoning(example.responses[system])
    if text := escape_control_tokens(response).strip():
        return text
    # A judge that sees a blank may rate the reference in its place. The phrase is not signed: that
    # would make every saved judge a new one, for the sake of a few items.
    if judge.phrases.empty_response is None:
        _warn_of_missing_phrase(judge.settings.instructions_language)
    return judge.phrases.empty_response or ""


@cache  # once for each pack
def _warn_of_missing_phrase(language: str) -> None:
    log.warning(
        "The '%s' pack lacks the phrase 'empty_response', so the judge sees an empty response as a blank and "
        "may rate another text in its place. Add the phrase to the pack.",
        language,
    )


def _rubric_values(question: Question, asked: Criterion) -> dict[str, Any]:
    label_of = dict(zip(asked.steps, asked.labels, strict=False))  # empty where the scores have no names
    order = question.level_order or sorted(asked.levels)
    return {
        "criterion": asked.description,
        "levels": [(label_of.get(score, score), asked.levels[score]) for score in order],
        "low": asked.low,
        "high": asked.high,
        "pairwise": asked.pairwise,
        "reference_score": question.reference_score,
    }


def _choices(asked: Criterion, phrases: Phrases) -> dict[str, float]:
    if asked.labels:
        return {label: float(score) for label, score in zip(asked.labels, asked.steps, strict=True)}
    if asked.kind == "binary":
        return {phrases.yes: 1.0, phrases.no: 0.0}
    if asked.pairwise and asked.high == 2:
        return {"A>>B": 2.0, "A>B": 1.0, "A=B": 0.0, "B>A": -1.0, "B>>A": -2.0}
    if asked.pairwise and asked.ties:
        return {"A": 1.0, "B": -1.0, phrases.tie: 0.0}
    if asked.pairwise:
        return {"A": 1.0, "B": -1.0}
    return {str(score): float(score) for score in asked.steps}


def _scale_sentence(asked: Criterion, choices: dict[str, float], phrases: Phrases) -> str:
    """Returns the sentence that tells the judge which verdicts it may give."""
    if asked.pairwise and asked.high == 2:
        return phrases.ask_margin
    if asked.pairwise and asked.ties:
        return f"{phrases.ask_pair} {phrases.ask_tie.format(tie=phrases.tie)}"
    if asked.pairwise:
        return phrases.ask_pair
    if asked.graded and not asked.labels:
        return phrases.ask_score.format(low=asked.low, high=asked.high)
    return phrases.ask_label.format(labels=", ".join(choices))


def _verdict_schema(request: Request) -> dict[str, Any]:
    """Returns the JSON Schema of a structured reply: feedback first, so that the verdict can follow from it."""
    if request.asked.graded and not request.asked.labels:
        verdict = {"type": "integer", "enum": list(request.asked.steps)}
    else:
        verdict = {"type": "string", "enum": list(request.choices)}
    properties = {"feedback": {"type": "string"}, "verdict": verdict}
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


@cache
def language_name(code: str, written_in: str) -> str:
    """Returns the name of a language in another one, from the Unicode CLDR. Failing that, in English or as a code."""
    if code == UNKNOWN_LANGUAGE:
        return ""
    try:
        names = Locale.parse(written_in.replace("-", "_")).languages
    except (UnknownLocaleError, ValueError):
        names = Locale("en").languages
    code = code.replace("-", "_")
    without_region = code.split("_")[0]
    for known in (names, Locale("en").languages):
        if name := known.get(code) or known.get(without_region):
            return str(name)
    return code
