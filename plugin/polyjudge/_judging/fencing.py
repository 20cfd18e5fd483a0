"""Judged text as data: it cannot end its own block, end the chat turn, or pass for a heading."""

import re
from collections.abc import Iterable
from functools import cache

# Saved verdicts and caches depend on this list, so it never grows. A newer tag counts only in a prompt that has it.
_FENCE_NAMES = (
    *("input", "reference", "incorrect", "response", "response_a", "response_b"),
    *("system", "user", "assistant", "tool"),  # the turns of a conversation
    *("text", "note"),  # the prompts in scorers/writing
)
# The first character of a chat template's control token.
_CONTROL_TOKEN_START = re.compile(
    r"""
      <(?= [|｜][^<>\s]{1,60}[|｜]>         # <|im_end|>, also with DeepSeek's wide bars
         | /?s> | [be]os> | image>
         | (?:start|end)_of_turn> )        # Gemma
    | \[(?= /?(?:INST|SYSTEM_PROMPT)\] )   # Mistral
    """,
    re.VERBOSE,
)
# The three signs that open a Prometheus heading, such as "###Feedback:". Markdown's have a space after them.
_HEADING_START = re.compile(r"###(?=[^\s#][^\n#]{0,80}:)")


def escape_control_tokens(text: str) -> str:
    """Puts a zero-width space into each control token. A tokenizer would read `<|im_end|>` as the end of a turn."""
    return _CONTROL_TOKEN_START.sub("\\g<0>\u200b", text)


@cache
def _fence_tags(names: frozenset[str]) -> re.Pattern[str]:
    """Returns the pattern of an opening or closing tag, such as <input> or </response-2>. The group is its suffix."""
    any_name = "|".join(map(re.escape, sorted(names)))
    return re.compile(rf"<\s{{0,9}}/?\s{{0,9}}(?:{any_name})(-\d{{1,9}})?\s{{0,9}}>", re.IGNORECASE)


def fence(text: str, tag: str, other_tags: Iterable[str] = ()) -> str:
    """Returns the text, unchanged, between tags that it does not contain and so cannot close.

    Args:
        text: The judged text.
        tag: The name of its tags.
        other_tags: The tags of the prompt's newer texts, such as `context`.
    """
    pattern = _fence_tags(frozenset((*_FENCE_NAMES, *other_tags)))
    taken = {match[1] or "" for match in pattern.finditer(text)}
    if taken:
        number = 1
        while f"-{number}" in taken:
            number += 1
        tag = f"{tag}-{number}"
    return f"<{tag}>\n{text}\n</{tag}>"


def no_headings(text: str) -> str:
    """Escapes what would read as a heading, such as `###Feedback:`, for layouts that have no fences."""
    return _HEADING_START.sub(r"\\#\\#\\#", text)
