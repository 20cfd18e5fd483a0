"""The messages and the responses of OpenAI's chat completions, which nearly every server speaks."""

import math
from dataclasses import replace
from typing import Any

from polyjudge._data.images import data_uri
from polyjudge._records.rating import Failure
from polyjudge._records.reply import Fault, Prompt, Reply, Token

Json = dict[str, Any]

FAILURE_BY_FINISH_REASON = {
    "length": Failure.CUT_OFF,
    "max_tokens": Failure.CUT_OFF,
    "content_filter": Failure.REFUSED,
    "refusal": Failure.REFUSED,
    "model_context_window_exceeded": Failure.TOO_LONG,
    "model_length": Failure.TOO_LONG,
}
_OTHER_LIMIT_NAME = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


def user_content(prompt: Prompt) -> str | list[Json]:
    """Returns the content of the user's message: the prompt's images, and then its text."""
    if not prompt.images:
        return prompt.text
    images = [{"type": "image_url", "image_url": {"url": data_uri(image), "detail": "auto"}} for image in prompt.images]
    return [*images, {"type": "text", "text": prompt.text}]


def response_format(prompt: Prompt) -> Json:
    """Returns the field that holds a reply to the prompt's schema."""
    return {"type": "json_schema", "json_schema": {"name": "verdict", "strict": True, "schema": prompt.schema}}


def without_refused_parts(request: Json, prompt: Prompt) -> Json:
    """Returns a request without what the user or the server does not want."""
    unwanted = {"temperature", "seed", "stop"} & prompt.refused
    if prompt.generation.temperature is None:
        unwanted |= {"temperature"}
    if "schema" in prompt.refused:
        unwanted |= {"response_format"}
    request = {name: value for name, value in request.items() if name not in unwanted}
    if "token_limit_name" in prompt.refused:
        return {_OTHER_LIMIT_NAME.get(name, name): value for name, value in request.items()}
    return request


def counts_and_ending(response: Json) -> Reply:
    """Returns a reply with what both of OpenAI's APIs report alike: the token counts and why it ended."""
    usage = response.get("usage") or {}
    input_tokens = usage.get("prompt_tokens") or 0
    if not response["choices"]:
        return Reply("Its answer has no choices.", Failure.NO_CHOICES, input_tokens=input_tokens, fault=Fault())
    return Reply(
        failure=FAILURE_BY_FINISH_REASON.get(response["choices"][0].get("finish_reason")),
        input_tokens=input_tokens,
        output_tokens=usage.get("completion_tokens") or 0,
        reasoned=bool((usage.get("completion_tokens_details") or {}).get("reasoning_tokens")) or None,
    )


def chat_reply(response: Json) -> Reply:
    """Returns the first choice of a response. One of another form raises a LookupError or a TypeError."""
    reply = counts_and_ending(response)
    if reply.fault:
        return reply
    choice = response["choices"][0]
    message = choice.get("message") or {}
    if message.get("refusal"):
        return replace(reply, text=str(message["refusal"]), failure=Failure.REFUSED)
    text = message.get("content") or ""
    reasoning = (message.get(name) for name in ("reasoning_content", "reasoning", "reasoning_details"))
    reasoned = reply.reasoned or any(reasoning)
    if isinstance(text, list):  # Mistral sends the reasoning and the text as parts
        reasoned = reasoned or any(part["type"] == "thinking" for part in text)
        text = "".join(part["text"] for part in text if part["type"] == "text")
    tokens = []
    for position in (choice.get("logprobs") or {}).get("content") or []:
        alternatives = [(top["token"], math.exp(top["logprob"])) for top in position.get("top_logprobs") or []]
        tokens.append(Token(position["token"], tuple(alternatives)))
    return replace(reply, text=text, tokens=tuple(tokens), reasoned=reasoned or None)
