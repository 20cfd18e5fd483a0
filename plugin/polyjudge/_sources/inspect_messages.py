"""Divides an Inspect sample's messages into what the model was asked and what it did."""

from collections.abc import Iterator, Sequence
from typing import Any

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageTool,
    ChatMessageUser,
    ContentImage,
    ContentToolUse,
)

Messages = list[dict[str, Any]]
"""Chat messages in OpenAI's form."""

# How the messages begin with which Inspect's agents urge a model on.
_NUDGES = ("Please proceed to the next step using your best judgement.", "Your submission was incorrect.")


def prompt_and_steps(messages: Sequence[ChatMessage], answer: str) -> tuple[Messages, Messages]:
    """Returns the messages up to the user's last request, and those of the model's work with tools after it.

    A model that used no tool since has no steps, and all the messages before its last one are the prompt.
    """
    requests = [index for index, message in enumerate(messages) if _is_request(message)]
    start = requests[-1] + 1 if requests else 0
    if not any(map(_used_tools, messages[start:])):
        return _plain(_before_last_answer(messages)), []
    steps = _plain(messages[start:])
    last = steps[-1]
    if last["role"] == "assistant" and not last.get("tool_calls") and last["content"].strip() == answer.strip():
        steps.pop()  # The judge sees it as the response.
    return _plain(messages[:start]), steps


def images_before_answer(messages: Sequence[ChatMessage]) -> list[str]:
    """Returns the images in the messages before the assistant's last one."""
    images = []
    for message in _before_last_answer(messages):
        if not isinstance(message.content, str):
            images += [part.image for part in message.content if isinstance(part, ContentImage)]
    return images


def _is_request(message: ChatMessage) -> bool:
    """Returns whether a message is the user's, and not one that Inspect sends in the user's name."""
    if not isinstance(message, ChatMessageUser) or message.tool_call_id:  # A tool's images come so.
        return False
    return not message.text.strip().startswith(_NUDGES)


def _used_tools(message: ChatMessage) -> bool:
    return bool(getattr(message, "tool_calls", None) or _provider_tool_uses(message))


def _provider_tool_uses(message: ChatMessage) -> list[ContentToolUse]:
    """Returns the uses of tools that the provider runs itself, such as a web search."""
    return [part for part in message.content if isinstance(part, ContentToolUse)]


def _before_last_answer(messages: Sequence[ChatMessage]) -> Sequence[ChatMessage]:
    """Returns the messages before the assistant's last one, or all of them if it wrote none."""
    for index in reversed(range(len(messages))):
        if messages[index].role == "assistant":
            return messages[:index]
    return messages


def _plain(messages: Sequence[ChatMessage]) -> Messages:
    return [plain for message in messages for plain in _plain_forms(message)]


def _plain_forms(message: ChatMessage) -> Iterator[dict[str, Any]]:
    """Yields a message unless it is empty. Its `text` leaves out hidden reasoning, which a judge must not see."""
    for use in _provider_tool_uses(message):
        yield {"role": "assistant", "content": "", "tool_calls": [{"name": use.name, "arguments": use.arguments}]}
        yield {"role": "tool", "name": use.name, "content": use.error or use.result, "is_error": bool(use.error)}
    if isinstance(message, ChatMessageTool):
        content = message.error.message if message.error else message.text
        yield {"role": "tool", "name": message.function, "content": content, "is_error": bool(message.error)}
    elif isinstance(message, ChatMessageAssistant) and message.tool_calls:
        calls = [{"name": call.function, "arguments": call.arguments} for call in message.tool_calls]
        yield {"role": "assistant", "content": message.text, "tool_calls": calls}
    elif message.text:
        yield {"role": message.role, "content": message.text}
