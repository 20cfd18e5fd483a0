"""Turns one sample of a harness into an example.

Live scorers and saved logs both use this, so that both send the judge the same prompt.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import Field, create_model

from polyjudge._data import images
from polyjudge._data.sheets import cells
from polyjudge._data.studies.log_record import LogRecord
from polyjudge._data.studies.system_texts import stored_system_texts
from polyjudge._data.studies.text_cells import rubric_field, text_fields
from polyjudge._records.base import UNKNOWN_LANGUAGE, Language, Record
from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.example import TEXT_FIELDS, Example
from polyjudge._records.hashing import digest
from polyjudge._records.languages import one_code_for_each_language
from polyjudge._records.validation import validate

# Every sample has these two texts: its messages hold the input, and its target is the reference.
_SUPPLIED_BY_EVERY_SAMPLE = ("input", "reference")

_SHORTEST_PASSAGE = 20  # characters. A shorter text may be in a prompt by chance.

TEXT_KEYS = {f"{field.name}_key": field for field in TEXT_FIELDS if field.name not in _SUPPLIED_BY_EVERY_SAMPLE}
"""The settings that say where a sample keeps a text, such as `incorrect_key`, with that text's field."""

if TYPE_CHECKING:
    _TextKeys = Record  # A type checker cannot follow a base class that is made at run time.
else:
    _TextKeys = create_model(
        "_TextKeys",
        __base__=Record,
        **{
            setting: (str | None, Field(default=None, description=field.description))
            for setting, field in TEXT_KEYS.items()
        },
    )


class SampleFields(_TextKeys):
    """Says where a sample's metadata, or an lm-eval document, keeps what the judge needs.

    Besides the fields below, it has one for each of `TEXT_KEYS`. Their default is None, and the
    judge then does not see that text. `SampleFields.model_fields` lists all of them.
    """

    language: Language | None = None
    """The language of all samples."""
    language_key: str | None = None
    """The key of each sample's language. Default: `language`, where the sample has it."""
    rubric_key: str | None = None
    """The key of each sample's own rubric."""
    opponent_key: str | None = None
    """For a pairwise criterion, the key of the other response. Default: the target."""


def sample_example(
    fields: SampleFields,
    *,
    id: str,
    prompt: str | Sequence[Mapping[str, Any]],
    system: str,
    response: str,
    target: object,
    metadata: Mapping[str, Any],
    steps: Sequence[Mapping[str, Any]] = (),
    pictures: Sequence[str] = (),
    pairwise: bool = False,
    epoch: int = 1,
    unwrapped: object = None,
) -> Example:
    """Returns the example that a judge sees for one sample.

    Args:
        fields: Which keys of `metadata` to read.
        id: The sample's id.
        prompt: What the system was asked, as a text or as chat messages.
        system: The name of the model that wrote the response.
        response: The text to judge.
        target: The sample's expected answer, which becomes the reference. A list holds alternatives.
        metadata: An Inspect sample's metadata, or an lm-eval document.
        steps: What an agent did between the prompt and the response, as chat messages.
        pictures: The images in the prompt, as paths or data URIs.
        pairwise: Whether the criterion compares two responses. The second one is read from
            `fields.opponent_key`. Without that key it is the target, and there is no reference.
        epoch: Which of several responses to the prompt this is. Each epoch becomes an example of
            its own, in the prompt's group.
        unwrapped: The sample as the data set has it, before any chat template. Its hash matches
            the runs of several systems.

    Returns:
        An example whose first response is the system's.
    """
    if fields.language and fields.language_key:
        raise PolyjudgeError("Give either language, for all samples, or language_key; not both.")
    if fields.opponent_key and not pairwise:
        raise PolyjudgeError("opponent_key needs a pairwise criterion, such as preference.")
    place = f"sample {id}"
    language = _language(fields, metadata, place)

    responses = {system: cells.text(response)}
    texts = text_fields({"input": prompt, "reference": target, "tool_calls": list(steps)})
    texts |= _texts_in_metadata(fields, metadata, place)
    texts = {name: text for name, text in texts.items() if text}
    if isinstance(unwrapped, str) and "context" in texts and "input" in texts:
        texts["input"] = _without_pasted_context(texts["input"], texts["context"], cells.text(unwrapped))
    if fields.opponent_key:
        responses[fields.opponent_key] = cells.text(_required(metadata, fields.opponent_key, place))
    elif pairwise:
        if "reference" not in texts:
            raise PolyjudgeError(f"{place} has no target to compare with. Name the other response with opponent_key.")
        reference = texts.pop("reference")
        responses["target"] = texts.pop("alternatives", [reference])[0]
    if pairwise and "tool_calls" in texts:  # they are not those of the other response
        texts |= stored_system_texts({"tool_calls": dict.fromkeys(responses, "") | {system: texts["tool_calls"]}})

    rubric = None
    if fields.rubric_key:
        rubric = rubric_field(_required(metadata, fields.rubric_key, place))

    example_fields = {
        "id": id if epoch == 1 else f"{id} (epoch {epoch})",
        "group": id,
        "language": language,
        **texts,
        "responses": responses,
        "source_fields": {str(key): value for key, value in metadata.items()},
        "rubric": rubric,
        "sample_hash": None if unwrapped is None else digest(unwrapped),
        "images": images.images_in_cell(list(pictures), Path(), place),
    }
    return validate(Example, example_fields, place)


def _without_pasted_context(prompt: str, context: str, question: str) -> str:
    """Returns a prompt without the passages that a solver put into it, so that the judge sees them once."""
    shortened = prompt
    for passage in context.split("\n\n"):
        if len(passage) >= _SHORTEST_PASSAGE and passage not in question:
            shortened = shortened.replace(passage, "…")
    # If the solver added no words of its own, the input is that of a meta-evaluation.
    is_only_question = question in shortened and not any(map(str.isalpha, shortened.replace(question, "", 1)))
    return question if is_only_question and shortened != prompt else shortened


def _language(fields: SampleFields, metadata: Mapping[str, Any], place: str) -> str:
    """Returns the sample's language code, or the code for an unknown language."""
    if fields.language:
        return fields.language
    language = _required(metadata, fields.language_key, place) if fields.language_key else metadata.get("language")
    written = cells.name(language) or UNKNOWN_LANGUAGE
    return one_code_for_each_language([written])[written]


def _texts_in_metadata(fields: SampleFields, metadata: Mapping[str, Any], place: str) -> dict[str, str]:
    """Returns the texts that the `TEXT_KEYS` settings point to, by field name, without empty ones."""
    texts: dict[str, str] = {}
    for setting, field in TEXT_KEYS.items():
        key = getattr(fields, setting)
        if not key:
            continue
        texts |= text_fields({field.name: _required(metadata, key, place)})
    return {name: text for name, text in texts.items() if text}


def with_sample_fields(record: LogRecord, metadata: Mapping[str, Any], columns: Mapping[str, str]) -> LogRecord:
    """Returns a sample's log record with its metadata, and with the texts in it that the user named.

    Args:
        record: The record.
        metadata: An Inspect sample's metadata, or an lm-eval document.
        columns: The user's --column options. Those that name no field of the sample are left to other sources.
    """
    named = {field.name: columns.get(field.name) for field in TEXT_KEYS.values()}
    texts = text_fields({name: metadata[key] for name, key in named.items() if key and key in metadata})
    example = record["example"] | {name: text for name, text in texts.items() if text}
    return record | {"example": example | {"source_fields": dict(metadata)}}


def _required(metadata: Mapping[str, Any], key: str, place: str) -> Any:
    """Returns the value under a key that the user named. Its absence is an error."""
    if metadata.get(key) is None:
        raise PolyjudgeError(f"{place} has no field '{key}'. {suggest(key, metadata)}")
    return metadata[key]
