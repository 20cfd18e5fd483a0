"""The outputs of Inspect's model layer, as replies."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from inspect_ai.model import (
    ChatCompletionChoice,
    ContentReasoning,
    ContentText,
    GenerateConfig,
    ModelOutput,
    ModelUsage,
)

from polyjudge._records.rating import Failure
from polyjudge._records.reply import Fault, Prompt, Reply, Token

SENT_KEY = "polyjudge_sent"
"""The key of `Reply.sent` in an output's metadata, where it also survives in Inspect's cache."""

_PROBABILITIES_KEY = "polyjudge_probabilities"

_FAILURE_BY_STOP_REASON = {
    "max_tokens": Failure.CUT_OFF,
    "model_length": Failure.TOO_LONG,
    "content_filter": Failure.REFUSED,
}
# The hf provider gives tokens as the vocabulary spells them, with these signs for a space and a line break.
_VOCABULARY_SIGNS = str.maketrans({"Ġ": " ", "▁": " ", "Ċ": "\n"})
# Each setting, with what its name contains in any provider's request, in lower case and without underscores.
_NAMES_IN_REQUEST = {
    "temperature": ("temperature",),
    "top_p": ("topp",),
    "seed": ("seed",),
    "reasoning_effort": ("effort", "thinking"),
}


def reply_from(output: ModelOutput) -> Reply:
    """Returns the reply that an output holds."""
    input_tokens = output_tokens = 0
    if usage := output.usage:
        cached = (usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)
        input_tokens, output_tokens = usage.input_tokens + cached, usage.output_tokens
    if probabilities := (output.metadata or {}).get(_PROBABILITIES_KEY):
        return Reply(probabilities=probabilities, input_tokens=input_tokens)
    if not output.choices:
        return Reply(failure=Failure.NO_CHOICES, input_tokens=input_tokens, fault=Fault())
    choice = output.choices[0]
    parts = [] if isinstance(choice.message.content, str) else choice.message.content
    failure = _FAILURE_BY_STOP_REASON.get(choice.stop_reason)
    if any(isinstance(part, ContentText) and part.refusal for part in parts) and _is_refusal(choice):
        failure = Failure.REFUSED
    reasoned = any(isinstance(part, ContentReasoning) for part in parts) or bool(usage and usage.reasoning_tokens)
    # Inspect makes an output of the server's error about a long or a blocked prompt.
    was_error = (failure is Failure.TOO_LONG and not output_tokens) or (failure is Failure.REFUSED and not usage)
    return Reply(
        text=choice.message.text,
        failure=failure,
        tokens=_tokens_of(choice),
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        fault=Fault() if was_error else None,
        reasoned=reasoned or None,
        sent=(output.metadata or {}).get(SENT_KEY, {}),
    )


def output_with_probabilities(model: str, prompt: Prompt, reply: Reply) -> ModelOutput:
    """Returns a reply with probabilities as Inspect logs and caches it. Its text is the likeliest choice."""
    probabilities = reply.probabilities or {}
    output = ModelOutput.from_content(model, f"{prompt.prefill} {max(probabilities, key=probabilities.__getitem__)}")
    output.usage = ModelUsage(input_tokens=reply.input_tokens, total_tokens=reply.input_tokens)
    output.metadata = {_PROBABILITIES_KEY: probabilities}
    return output


def _is_refusal(choice: ChatCompletionChoice) -> bool:
    """Returns whether the server's `refusal` held any text. Inspect also marks a reply whose `refusal` is ""."""
    return choice.stop_details is not None or choice.stop_reason == "unknown"


def _tokens_of(choice: ChatCompletionChoice) -> tuple[Token, ...]:
    if not choice.logprobs:
        return ()
    tokens = []
    for position in choice.logprobs.content:
        alternatives = tuple(
            (top.token.translate(_VOCABULARY_SIGNS), math.exp(top.logprob)) for top in position.top_logprobs or ()
        )
        tokens.append(Token(position.token.translate(_VOCABULARY_SIGNS), alternatives))
    return tuple(tokens)


def settings_left_out(config: GenerateConfig, request: Mapping[str, Any]) -> list[str]:
    """Returns the settings that a provider did not put into its request, such as the temperature for Claude."""
    names = " ".join(_field_names(request, depth=3)).lower().replace("_", "")
    return [
        setting
        for setting, spellings in _NAMES_IN_REQUEST.items()
        if getattr(config, setting) not in (None, "none") and not any(spelling in names for spelling in spellings)
    ]


def _field_names(request: Mapping[str, Any], depth: int) -> Iterator[str]:
    for name, value in request.items():
        if value is not None:
            yield name
        if isinstance(value, Mapping) and depth > 1:
            yield from _field_names(value, depth - 1)
