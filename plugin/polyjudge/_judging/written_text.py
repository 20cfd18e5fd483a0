"""Takes the text that a writer was asked for out of its reply.

A probe's saved verdicts were made on what this returns. A change here or in `chatter` that gives another text
for the same reply puts them out of step with their texts.
"""

import re
from dataclasses import dataclass

from .chatter import (
    may_hold_translators_chatter,
    may_hold_writers_chatter,
    may_stand_in_a_sentence,
    without_translators_chatter,
    without_writers_chatter,
)

TRANSLATION = "translation"
CHATTER = "chatter"
"""The name of the problem, wherever a text may hold words that are the model's own."""

# The tags between which the prompts show their material, such as <text> or <input-2>.
_MATERIAL = r"(?:text|input|note)(?:-\d{1,9})?"
# One block of material. The groups are its tag's name, and its text.
_MATERIAL_BLOCK = re.compile(rf"<({_MATERIAL})>(.*?)</\1>", re.DOTALL)
# Such a tag at the very start or end of a text.
_MATERIAL_TAG_AT_EDGE = re.compile(rf"\A<{_MATERIAL}>|</{_MATERIAL}>\Z")
# Such a tag on a line of its own. Within a line it may be HTML that the text is about.
_MATERIAL_TAG_LINE = re.compile(rf"^</?{_MATERIAL}>$", re.MULTILINE)


@dataclass(frozen=True)
class WrittenText:
    """The text in a writer's reply. Exactly one of `text` and `failure` is set."""

    text: str = ""
    failure: str | None = None
    """Why there is no text: a value of `Failure`, or a problem such as `chatter`."""
    was_enclosed: bool = False
    """Whether it stood between both tags, so that its start and its end are certain."""
    was_cleaned: bool = False
    """Whether chatter was removed that tags had not set apart."""
    is_doubtful: bool = False
    """Whether the text may still hold chatter."""


def answer_tag(kind: str, material: str) -> str:
    """Returns the name of the tags to ask for: `kind`, with a number if the material has such tags itself."""
    tag, number = kind, 0
    while _tag_pattern(tag).search(material):
        number += 1
        tag = f"{kind}-{number}"
    return tag


def read_written_text(reply: str, kind: str, material: str) -> WrittenText:
    """Returns the text between a reply's tags or, where it has none, the reply without its chatter.

    Args:
        reply: The model's whole reply.
        kind: What was asked for: `translation`, `response`, `question`, `summary` or `rubric`.
        material: The text that the model was given to translate or to write about.
    """
    tag = answer_tag(kind, material)
    # The model may repeat the instruction: "between <tag> and </tag>", or "in <tag> tags".
    reply = re.sub(rf"`?<{tag}>`? and `?</{tag}>`?|`?<{tag}>`?(?= tags\b)", "", reply)
    tagged = _between_tags(reply, tag)
    if tagged is None:
        return WrittenText(failure="several_texts")
    inside, is_unclosed = tagged
    if is_unclosed:  # not every backend says that a reply ran into the token limit
        return WrittenText(failure="unclosed_tag")
    was_enclosed = {"", "/"} <= set(_tag_pattern(tag).findall(reply))

    unwrapped = _without_material_tags(inside, material)
    text = _without_chatter(unwrapped, kind, material, was_enclosed=was_enclosed)
    # A preface may have stood before the tags, and a fence inside them.
    text = _without_chatter(_without_material_tags(text, material), kind, material, was_enclosed=was_enclosed)
    if not text:
        return WrittenText(failure=CHATTER if unwrapped else "empty")

    if kind == TRANSLATION:
        may_hold_chatter = may_hold_translators_chatter(text, material)
        may_hold_chatter |= not was_enclosed and may_stand_in_a_sentence(text, material)
        may_hold_chatter |= was_enclosed and without_translators_chatter(text, material) != text
    else:
        may_hold_chatter = may_hold_writers_chatter(text, kind)
    has_stray_tag = any(line not in material for line in _MATERIAL_TAG_LINE.findall(text))
    is_doubtful = may_hold_chatter or has_stray_tag
    return WrittenText(text, was_enclosed=was_enclosed, was_cleaned=text != unwrapped, is_doubtful=is_doubtful)


def _tag_pattern(tag: str) -> re.Pattern[str]:
    """Returns the pattern of an opening or closing tag in any case and spacing. The group is its slash."""
    return re.compile(rf"< ?(/?) ?{re.escape(tag)} ?>", re.IGNORECASE)


def _between_tags(reply: str, tag: str) -> tuple[str, bool] | None:
    """Returns the text that the tags enclose, and whether the closing one is missing.

    A reply without tags is returned whole. None means that they enclose several different texts.
    """
    before, *slashes_and_texts = _tag_pattern(tag).split(reply)
    slashes, texts = slashes_and_texts[::2], [text.strip() for text in slashes_and_texts[1::2]]
    if all(slashes):  # no opening tag
        return None if any(texts[:-1]) else (before.strip(), False)

    blocks = {text for slash, text in zip(slashes, texts, strict=True) if text and not slash}
    # Text between two closing tags would be lost without a trace.
    is_closed_twice = any(
        slash and text and next_slash for slash, text, next_slash in zip(slashes, texts, slashes[1:], strict=False)
    )
    if len(blocks) > 1 or is_closed_twice:
        return None
    is_unclosed = bool(blocks) and not any(
        text and not slash and next_slash for slash, text, next_slash in zip(slashes, texts, slashes[1:], strict=False)
    )
    return (blocks.pop() if blocks else ""), is_unclosed


def _without_material_tags(text: str, material: str) -> str:
    """Returns the text without a copy of the prompt's material, and without that material's tags around it."""

    def remove_copy(block: re.Match[str]) -> str:
        return "" if block[2].strip() == material.strip() and block[0] not in material else block[0]

    def remove_added_tag(tag: re.Match[str]) -> str:
        return tag[0] if tag[0] in material else ""

    # A copy with nothing beside it stays, since a name may be the same in both languages.
    text = _MATERIAL_BLOCK.sub(remove_copy, text).strip() or text
    return _MATERIAL_TAG_AT_EDGE.sub(remove_added_tag, text).strip()


def _without_chatter(text: str, kind: str, material: str, *, was_enclosed: bool) -> str:
    if kind == TRANSLATION:
        return without_translators_chatter(text, material, was_enclosed=was_enclosed)
    return without_writers_chatter(text, kind)
