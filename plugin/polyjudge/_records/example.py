"""The texts that get judged."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from .base import UNKNOWN_LANGUAGE, Record
from .criterion import Rubric


@dataclass(frozen=True, kw_only=True)
class TextField:
    """Marks a field of `Example` as a text that the judge sees beside the response.

    Sheets, task files, logs, merging, translation, prompts and pages all go by the list of these, `TEXT_FIELDS`.
    In a prompt, the text stands under the language pack's phrase of the same name.
    """

    name: str = ""
    """The field's name, which `TEXT_FIELDS` fills in. It is also the name of its column and template variable."""
    title: str
    """Its heading in the report and on the rating page."""
    description: str
    """What it holds, for the schema of task files."""
    reveals_answer: bool = False
    """Whether a judge with `reference: false` must not see it."""
    placed_by_templates: bool = False
    """Whether it is shown only where a template names it. Otherwise it is one of a template's `other_texts`."""
    varies_by_system: bool = False
    """Whether each system may have a text of its own, as two retrievers do. See `Example.system_texts`."""
    part_of_response: bool = False
    """Whether it records what a system did. A system without one then never takes another system's."""


class Turn(Record):
    """One earlier message of a conversation."""

    role: Literal["system", "user", "assistant", "tool"]
    """Who wrote it."""
    content: str
    """Its text."""


# Files keep these fields of an example inside `metadata`, under the keys on the right.
_STORED_IN_METADATA = {
    "criterion_names": "criteria",
    "parallel": "parallel",
    "paper_prompt": "prompt",
    "sample_hash": "sample",
}


def _stored_metadata(fields: Mapping[str, Any], metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the metadata with the current value of each field that files keep in it."""
    stored = {}
    for name, key in _STORED_IN_METADATA.items():
        value = fields.get(name)
        if value is not None:
            stored[key] = list(value) if isinstance(value, tuple) else value
    others = {key: value for key, value in metadata.items() if key not in stored}
    return stored | others


class Example(Record):
    """One input with the responses to it. It holds no label, so none can leak into a prompt."""

    id: str
    """Its name, unique within its language."""
    language: str = UNKNOWN_LANGUAGE
    """The language of the responses; `und` if it is not known."""
    input: Annotated[
        str,
        TextField(
            title="Input",
            description="The question or source text, or a list of chat messages.",
            placed_by_templates=True,
        ),
    ] = ""
    """The question or source text."""
    responses: dict[str, str] = {}
    """The text that each system wrote. A lone response belongs to the system named ""."""
    conversation: tuple[Turn, ...] = ()
    """What was said before `input`."""
    context: Annotated[
        str | None,
        TextField(
            title="Context",
            description="The passages that the response should rest on: a text or a list of texts.",
            varies_by_system=True,
        ),
    ] = None
    """The passages that the response should rest on, with an empty line between them."""
    tool_calls: Annotated[
        str | None,
        TextField(
            title="Tool calls",
            description="What an agent did before it answered: a text, or a list of chat messages.",
            varies_by_system=True,
            part_of_response=True,
        ),
    ] = None
    """What an agent did between `input` and its response: its tool calls and their results."""
    system_texts: dict[str, dict[str, str]] = {}
    """Where the systems differ in `context` or `tool_calls`: that field's name, with each system's text."""
    reference: Annotated[
        str | None,
        TextField(title="Reference", description="A correct answer.", reveals_answer=True, placed_by_templates=True),
    ] = None
    """A correct answer."""
    alternatives: tuple[str, ...] = ()
    """Where `reference` lists several answers of which any one is enough, those answers."""
    incorrect: Annotated[
        str | None,
        TextField(
            title="Known wrong answers",
            description="Answers known to be wrong.",
            reveals_answer=True,
            placed_by_templates=True,
        ),
    ] = None
    """Answers known to be wrong."""
    rubric: Rubric | None = None
    """This example's own rubric, which replaces the criterion's."""
    images: tuple[str, ...] = ()
    """File paths or data URIs."""
    group: str | None = None
    """The source document. Examples of one group are resampled together. Default: the id."""
    criterion_names: tuple[str, ...] | None = None
    """The criteria of the task that it comes from. None if it comes from no task."""
    parallel: bool | str | None = None
    """Its task's `parallel` key: whether it has translations, or its original language. None without a task."""
    paper_prompt: str | None = None
    """The data set's own finished prompt, which the `paper` mode sends."""
    sample_hash: str | None = None
    """A hash of the harness sample that it comes from, by which the runs of several systems are matched."""
    metadata: dict[str, Any] = {}
    """What files store under this key: a copy of the four fields above, and anything of your own."""
    source_fields: dict[str, Any] = Field(default={}, exclude=True, repr=False)
    """Its sample's metadata, or the other columns of its row. Only a template reads them, and they are never saved."""

    @model_validator(mode="before")
    @classmethod
    def _match_fields_and_metadata(cls, data: Any) -> Any:
        if not isinstance(data, dict) or not isinstance(data.get("metadata", {}), Mapping):
            return data
        fields = dict(data)
        metadata = data.get("metadata", {})
        for name, key in _STORED_IN_METADATA.items():
            if fields.get(name) is None and key in metadata:
                fields[name] = metadata[key]
        return fields | {"metadata": _stored_metadata(fields, metadata)}

    @property
    def key(self) -> tuple[str, str]:
        """Its id and language. Translations of one item share the id."""
        return self.id, self.language

    @property
    def document(self) -> str:
        """The unit by which it is resampled and split: its group, or else its id."""
        return self.group or self.id

    @property
    def may_have_translations(self) -> bool:
        """Whether an example with its id in another language counts as its translation."""
        return self.parallel is not False

    def text(self, name: str) -> str:
        """Returns one of the texts that the judge sees beside the response, or the empty text.

        Args:
            name: The text's field, such as "reference".
        """
        return getattr(self, name) or ""

    def has_text(self, name: str) -> bool:
        """Returns whether it has a text, for all its systems or for any of them.

        Args:
            name: The text's field, such as "context".
        """
        return bool(self.text(name)) or name in self.system_texts

    def shown_with(self, *systems: str) -> "Example":
        """Returns the example with the `context` and `tool_calls` that belong to some of its responses.

        Args:
            *systems: One system, or the two of a pair in the order in which they are shown.
        """
        if not self.system_texts:
            return self
        texts: dict[str, Any] = {"system_texts": {}}
        for name, by_system in self.system_texts.items():
            own = [by_system.get(system, "") for system in systems]
            if len(set(own)) == 1:
                texts[name] = own[0]
            else:
                texts[name] = "\n\n".join(f"[{side}]\n{text or '-'}" for side, text in zip("AB", own, strict=False))
        return self.model_copy(update=texts)

    def to_json(self) -> dict[str, Any]:
        """Returns it as studies and logs store it, without the fields that hold their defaults."""
        metadata = _stored_metadata(dict(self), self.metadata)
        stored = self.model_copy(update={"metadata": metadata}) if metadata else self
        return stored.model_dump(mode="json", exclude_defaults=True, exclude=set(_STORED_IN_METADATA))


TEXT_FIELDS = tuple(
    replace(marker, name=name)
    for name, field in Example.model_fields.items()
    for marker in field.metadata
    if isinstance(marker, TextField)
)
