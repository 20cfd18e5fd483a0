"""Divides an Inspect sample's messages into what the model was asked and what it did."""

from collections.abc import Iterator, Sequence
from typing import Any

from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool, ContentImage, ContentToolUse

Messages = list[dict[str, Any]]
"""Chat messages in OpenAI's form."""


def prompt_and_steps(messages: Sequence[ChatMessage], answer: str) -> tuple[Messages, Messages]:
    """Returns the messages that the model was given, and those of its work with tools before its answer.

    A model that used no tool has no steps: all the messages before its last one are then the prompt.
    """
    own = [index for index, message in enumerate(messages) if _is_own(message)]
    if not any(_used_tools(messages[index]) for index in own):
        return _plain(_before_last_answer(messages)), []
    # An agent's loop may add messages in the user's name, so the request is what came before the model first wrote.
    start = own[0]
    steps = _plain(messages[start:])
    last = next(step for step in reversed(steps) if step["role"] == "assistant")
    if last["content"].strip() == answer.strip():  # The judge sees it as the response.
        last["content"] = ""
    return _plain(messages[:start]), steps


def images_before_answer(messages: Sequence[ChatMessage]) -> list[str]:
    """Returns the images in the messages before the assistant's last one."""
    images = []
    for message in _before_last_answer(messages):
        if not isinstance(message.content, str):
            images += [part.image for part in message.content if isinstance(part, ContentImage)]
    return images


def _is_own(message: ChatMessage) -> bool:
    """Returns whether the evaluated model wrote a message. A solver's few-shot answer has no source."""
    if not isinstance(message, ChatMessageAssistant):
        return False
    return message.source == "generate" or (message.source != "input" and _used_tools(message))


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
