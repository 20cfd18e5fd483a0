"""A judge's settings."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Self

from pydantic import (
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    PrivateAttr,
    ValidationError,
    field_validator,
    model_validator,
)

from .base import Language, Record, language_code
from .criterion import Criterion, Scale, parse_scale
from .errors import PolyjudgeError
from .validation import explain_validation_error
from .verdict import Verdict

AUTO = "auto"
"""As `instructions_language`: the language of each item."""

MOST_EXAMPLES = 100

ModeName = Literal["feedback", "probability", "json", "paper"]
Pool = Literal["mean", "median", "majority"]


class Generation(Record):
    """How the judge writes."""

    max_tokens: int = Field(default=512, gt=0)
    """The longest reply, in tokens. Unless you set it, a model that needs more gets more."""
    temperature: float | None = Field(default=0.0, ge=0)
    """At 0 the judge always takes the likeliest token. None leaves it out of the request."""
    top_p: float | None = Field(default=None, gt=0, le=1)
    """Sample only from the likeliest tokens that add up to this probability."""
    seed: int | None = None
    """Repeat n is sent this seed plus n."""
    reasoning_effort: str | None = None
    """For reasoning models: a level that the provider knows, such as `low`."""


class Examples(Record):
    """Labelled items that a judge is shown before each item. An item never sees its own document or a translation."""

    source: str | None = None
    """A ratings file, a saved study or a task. Default: the labels of the items that are being judged."""
    count: int | None = Field(default=None, ge=1, le=MOST_EXAMPLES)
    """How many a prompt shows. Default: all of a fixed set of up to 20, and otherwise 4."""
    choose: Literal["fixed", "nearest"] = "fixed"
    """`fixed` shows every item the same ones, and `nearest` those whose texts are most like the item's."""
    max_characters: int | None = Field(default=None, ge=1)
    """An item whose texts together are longer is never an example."""
    human: str | tuple[str, ...] = ()
    """For a ratings file with a column for each rater, the people's columns."""
    scale: str | None = None
    """The scale of a ratings file, such as `1-10`. Default: it is inferred from the ratings."""


class Judge(Record):
    """A judge's settings, the same for measuring it and for scoring with it. The preset supplies the rest."""

    # The schema of a judge's file describes each field itself.
    model_config = ConfigDict(json_schema_extra={"description": "A judge's settings."})

    preset: str = "default"
    """A preset's name, or the path of a YAML file with these same keys."""
    model: str | tuple[str, ...] | None = None
    """An Inspect model name such as `openai/gpt-4o`, or in Python an Inspect model. Several make a jury."""
    name: str | None = None
    """The rater's name in results. Default: the model, with the settings that are not the default."""
    mode: ModeName = "feedback"
    """How the judge is asked: for feedback and a verdict, for probabilities, for JSON, or as in a paper."""
    template: str = "default"
    """A built-in layout, or the path of a Jinja file."""
    instructions_language: str = "en"
    """The language of the prompt's own sentences. It needs a language pack. `auto` follows each item."""
    rubric_language: Language | None = None
    """The language of built-in rubrics. Default: English. Your own rubric is shown as you wrote it."""
    feedback_language: Language | None = None
    """The language that the judge writes in. Default: the language of the instructions."""
    reference: bool = True
    """Whether the judge sees an item's reference answer."""
    scale: Scale | None = None
    """Ask on this scale, such as `0-100`. Verdicts are mapped linearly onto that of the labels, if there are any."""
    criteria: dict[str, Criterion] = {}
    """Your own criteria. One replaces the built-in or the task's rubric of the same name."""
    repeats: int = Field(default=1, ge=1)
    """How often each question is asked. Set a temperature too."""
    pool: Pool | None = None
    """How a jury decides. Default: the mean of scores, the majority for yes/no and pairs."""
    calibration: str | None = None
    """A file from `polyjudge calibrate`, which maps this judge's verdicts to the human scale."""
    generation: Generation = Generation()
    """How the judge writes. In Python its settings may also stand alone, as in `Judge(temperature=0.5)`."""
    examples: Examples | None = None
    """Labelled examples for the prompt: a source, a number, or keys such as `{source: a.csv, count: 4}`."""
    learned_from: str | None = None
    """A file from `polyjudge align`, which lists the items that shaped these settings."""

    _model_objects: tuple[Any, ...] = PrivateAttr(default=())

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**with_generation_nested(settings, "Judge"))
        except ValidationError as error:
            raise explain_validation_error(error, Judge, "Judge") from None

    # Pydantic would otherwise validate files through this __init__, and their errors would lose their line numbers.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    @model_validator(mode="wrap")
    @classmethod
    def _name_model_objects(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        """Keeps Inspect's models aside, and their names in `model`, so that the settings can be saved."""
        given = data.get("model") if isinstance(data, dict) else None
        models = list(given) if isinstance(given, list | tuple) else [given]
        objects = tuple(model if hasattr(model, "generate") else None for model in models)
        if not any(objects):
            return handler(data)
        names = [str(model) if is_object else model for model, is_object in zip(models, objects, strict=True)]
        judge = handler(data | {"model": names if len(names) > 1 else names[0]})
        judge._model_objects = objects
        return judge

    @field_validator("instructions_language", mode="before")
    @classmethod
    def _is_language_or_auto(cls, language: Any) -> str:
        return AUTO if language == AUTO else language_code(language)

    @field_validator("scale", mode="before", json_schema_input_type=Scale | str | list[str] | None)
    @classmethod
    def _parse_written_scale(cls, scale: Any) -> Any:
        if isinstance(scale, list):  # Inspect's command line splits a value at its commas.
            return {"labels": scale}
        return parse_scale(scale) if isinstance(scale, str) else scale

    @field_validator("examples", mode="before", json_schema_input_type=Examples | str | int | None)
    @classmethod
    def _expand_short_examples(cls, examples: Any) -> Any:
        if isinstance(examples, str | PathLike):
            return {"source": str(examples)}
        if isinstance(examples, int) and not isinstance(examples, bool):
            return {"count": examples} if examples else None
        if isinstance(examples, dict) and isinstance(examples.get("source"), PathLike):
            return examples | {"source": str(examples["source"])}
        if isinstance(examples, list):  # Inspect's command line splits a value at its commas.
            raise ValueError("give a file with the examples, a number, or keys. With several keys, use a preset file")
        return examples

    @field_validator("criteria", mode="before")
    @classmethod
    def _name_criteria_by_key(cls, criteria: Any) -> Any:
        if not isinstance(criteria, dict):
            return criteria
        named = dict(criteria)
        for name, fields in criteria.items():
            if isinstance(fields, dict):
                named[name] = {"name": name} | fields
        return named

    @property
    def models(self) -> tuple[str, ...]:
        """The names in `model`: none, one, or those of a jury."""
        if isinstance(self.model, str):
            return (self.model,)
        return self.model or ()

    def score(
        self,
        *,
        response: str,
        input: str | Sequence[Mapping[str, Any]] = "",
        criterion: str | Mapping[str, Any] | Criterion | None = None,
        language: str | None = None,
        reference: str | Sequence[str] | None = None,
        context: str | Sequence[str] | None = None,
        tool_calls: str | Sequence[Mapping[str, Any]] | None = None,
        opponent: str | None = None,
        images: Sequence[str] = (),
        metadata: Mapping[str, Any] | None = None,
    ) -> Verdict:
        """Scores one response, with the prompt that the scorers send. It also works in a notebook.

        For many responses use `polyjudge.rate`, which makes its calls at the same time and saves them.

        Args:
            response: The text to judge.
            input: What was asked, as a text or as chat messages.
            criterion: A built-in criterion, one of the judge's, a plain sentence, or a dictionary with
                `description`, `low`, `high` and `levels`. Default: helpfulness.
            language: The language of the response, such as "eu".
            reference: A correct answer, or several of which any one is enough.
            context: The passages that the response should rest on.
            tool_calls: What an agent did before it answered, as a text or as chat messages.
            opponent: For a pairwise criterion, the other response.
            images: The images that belong to the input, as paths or data URIs.
            metadata: Further fields for your own template.

        Returns:
            The score or the reason why there is none, with the judge's feedback.
        """
        from polyjudge._runs.score import score_one  # the layer that calls models, which imports this module

        texts = {"input": input, "reference": reference, "context": context, "tool_calls": tool_calls}
        return score_one(
            self,
            response,
            texts,
            criterion=criterion,
            language=language,
            opponent=opponent,
            images=images,
            metadata=metadata or {},
        )


# `help(Judge)` shows the class's docstring, but not those of its fields.
Judge.__doc__ = f"{Judge.__doc__}\n\nArgs:\n" + "\n".join(
    f"    {name}: {field.description}" for name, field in (Judge.model_fields | Generation.model_fields).items()
)


def model_objects(judge: Judge) -> tuple[Any, ...]:
    """Returns, for each of a judge's models, the Inspect model that the user gave, or None for a name."""
    if not judge._model_objects:
        return ()
    # A copy of the judge may have been given other names.
    by_name = {str(model): model for model in judge._model_objects if model}
    return tuple(by_name.get(name) for name in judge.models)


def with_generation_nested(settings: Mapping[str, Any], place: str) -> dict[str, Any]:
    """Returns a judge's settings with those of `Generation`, such as `max_tokens`, moved under `generation`."""
    alone = {name: value for name, value in settings.items() if name in Generation.model_fields}
    fields = {name: value for name, value in settings.items() if name not in alone}
    nested = fields.get("generation", {})
    if isinstance(nested, Generation):
        nested = nested.model_dump(exclude_unset=True)
    if alone and not isinstance(nested, dict):
        raise PolyjudgeError(f"{place}: generation: expected keys with values, such as {{max_tokens: 400}}.")
    return fields | {"generation": nested | alone} if alone else fields
