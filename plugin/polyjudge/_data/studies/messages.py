"""Reads chat messages in OpenAI's form as a conversation, an input and an agent's steps."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, TypeGuard

from polyjudge._data.sheets import cells

Message = Mapping[str, Any]


def are_chat_messages(value: object) -> TypeGuard[list[Message]]:
    """Returns whether a cell is a list of chat messages."""
    return isinstance(value, list) and bool(value) and all(isinstance(turn, dict) and "role" in turn for turn in value)


def message_fields(messages: Sequence[Message]) -> dict[str, Any]:
    """Returns the `conversation`, the `input` and the `tool_calls` of an `Example`, or whichever of them it has.

    The user's last message is the input, if only an agent's steps follow it.
    """
    after_user = max((index + 1 for index, message in enumerate(messages) if message["role"] == "user"), default=0)
    if after_user and any(message.get("tool_calls") for message in messages[after_user:]):
        return message_fields(messages[:after_user]) | {"tool_calls": steps_text(messages[after_user:])}
    turns = []
    for message in messages:
        lines = [cells.text(message.get("content")), *(f"call: {call}" for call in _calls(message))]
        turns.append({"role": message["role"], "content": "\n".join(filter(None, lines))})
    if turns[-1]["role"] != "user":
        return {"conversation": turns}
    return {"conversation": turns[:-1], "input": turns[-1]["content"]}


def steps_text(messages: Sequence[Message]) -> str:
    """Returns an agent's messages as a text, in which each step starts a line with its kind."""
    steps = []
    name_by_id: dict[object, object] = {}
    for message in messages:
        content = cells.text(message.get("content"))
        if message["role"] == "tool":
            name = message.get("name") or name_by_id.get(message.get("tool_call_id"))
            kind = "error" if message.get("is_error") else "result"
            steps.append(f"{kind} of {name}: {content}" if name else f"{kind}: {content}")
        elif content:
            steps.append(f"{message['role']}: {content}")
        steps += [f"call: {call}" for call in _calls(message)]
        name_by_id |= {call.get("id"): _function(call).get("name") for call in _call_objects(message) if "id" in call}
    # Further lines are indented, so that a result cannot pass for another step.
    return "\n".join("\n  ".join(step.splitlines()) for step in steps)


def _calls(message: Message) -> list[str]:
    """Returns each tool call of a message, written as `delete(path="a.db")`."""
    calls = []
    for call in _call_objects(message):
        function = _function(call)
        arguments = cells.parsed_if_json(function.get("arguments"))
        if isinstance(arguments, dict):
            pairs = (
                f"{name}={json.dumps(value, ensure_ascii=False, default=str)}" for name, value in arguments.items()
            )
            arguments = ", ".join(pairs)
        calls.append(f"{cells.text(function.get('name'))}({cells.text(arguments)})")
    return calls


def _call_objects(message: Message) -> list[Message]:
    calls = message.get("tool_calls")
    return [call for call in calls if isinstance(call, dict)] if isinstance(calls, list) else []


def _function(call: Message) -> Message:
    """Returns a call's `name` and `arguments`. Inspect's logs have the name alone under `function`."""
    function = call.get("function")
    if isinstance(function, dict):
        return function
    return {"name": function or call.get("name"), "arguments": call.get("arguments", call.get("args"))}
