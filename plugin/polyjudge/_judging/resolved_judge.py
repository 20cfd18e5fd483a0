"""A judge with everything that its settings name looked up, checked and signed."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from polyjudge._records.calibration import Calibration
from polyjudge._records.criterion import BuiltInCriterion, Criterion
from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.example import Example, TextField
from polyjudge._records.hashing import digest
from polyjudge._records.judge import AUTO, Generation, Judge
from polyjudge._records.language_pack import LanguagePack, Phrases
from polyjudge._records.languages import standard_code
from polyjudge._records.learned import Learned
from polyjudge._records.reply import ModelIdentity
from polyjudge._records.signature import FROZEN_FIELDS, Signature, signed_fields
from polyjudge._records.validation import validate

from .example_bank import ExampleBank
from .modes import MODES, Mode
from .parse import Parser
from .rubrics import DEFAULT_RUBRIC_LANGUAGE, CriterionChoice, Rubrics
from .sentence_criteria import is_sentence, name_of_sentence
from .template import Template

log = logging.getLogger("polyjudge")

# A rater's name shows these settings where they differ from the default.
_SETTINGS_IN_NAME = ("preset", "mode", "instructions_language", "rubric_language", "feedback_language", "reference")


@dataclass(frozen=True)
class ResolvedJudge:
    """One model's whole way of judging. A jury has one of these for each member."""

    settings: Judge
    """The user's settings, with those of the preset filled in."""
    template: Template
    packs: Mapping[str, LanguagePack]
    built_in: Mapping[str, BuiltInCriterion]
    parser: Parser
    calibration: Calibration | None = None
    model: str = ""
    """The model's name in signatures. It is empty until `for_model` is called."""
    wrapping: str = ""
    """As JSON, whatever the harness does to a prompt beyond sending it as one user message."""
    renamed: str = ""
    """A rater name in place of the usual one, which a study already has for another judge."""
    asks_finely: bool = True
    """Whether a short continuous scale, such as 0 to 1, is asked as 0 to 100."""
    model_objects: tuple[Any, ...] = ()
    """For each of the settings' models, the Inspect model that the user gave, or None if they gave its name."""
    examples: ExampleBank | None = None
    aligned_on: Learned | None = None
    """The items that shaped its prompts."""
    trained_on: Learned | None = None
    """The items that its model was tuned on."""

    def __post_init__(self) -> None:
        settings = self.settings
        for language in (self._pack_language, settings.rubric_language):
            if language and language not in self.packs:
                raise PolyjudgeError(
                    f"There is no language pack for '{language}'. {suggest(language, sorted(self.packs))} "
                    "Items in any language can be judged with English instructions, which is the default."
                )
        for name in self._settings_without_effect():
            if not self._is_default(name):
                raise PolyjudgeError(
                    f"The setting {name} cannot apply with mode={settings.mode} and "
                    f"template={settings.template}. Remove it, or change the mode or template."
                )
        if self.mode.needs_probabilities and (settings.generation.temperature or settings.generation.top_p):
            raise PolyjudgeError(f"The {settings.mode} mode samples nothing. Remove temperature and top_p.")
        for name in sorted(self._phrases_in_use()):
            self.phrase(name)  # a pack that lacks one fails here, before any call

    def _is_default(self, setting: str) -> bool:
        value = getattr(self.settings, setting)
        if setting == "rubric_language" and value == DEFAULT_RUBRIC_LANGUAGE:
            return True
        return bool(value == Judge.model_fields[setting].default)

    def _settings_without_effect(self) -> list[str]:
        """Returns the settings that this mode or template would ignore."""
        variables = self.template.variables
        unused = list(self.mode.unused_settings)
        if "ask" not in variables:
            if "say" not in variables:
                unused.append("instructions_language")
            unused.append("feedback_language")
            if self.mode.needs_instruction:
                unused.append("mode")
        if "criterion" not in variables and "levels" not in variables:
            unused.append("rubric_language")
        return unused

    def for_model(self, model: ModelIdentity) -> "ResolvedJudge":
        """Returns this judge as a backend really runs it, so that the signature tells the truth."""
        stated = self.settings.generation.model_dump(exclude_unset=True)
        generation = validate(Generation, {**stated, **model.generation}, model.name)
        return replace(
            self,
            settings=self.settings.model_copy(update={"generation": generation}),
            model=model.name,
            wrapping=json.dumps(model.wrapping, sort_keys=True) if model.wrapping else "",
        )

    def with_models(self, models: Sequence[str]) -> "ResolvedJudge":
        """Returns this judge with the names of all the models that will serve it."""
        if self.settings.pool and len(models) < 2:
            raise PolyjudgeError("The setting pool applies to a jury. Name several models, or remove it.")
        return replace(self, settings=self.settings.model_copy(update={"model": tuple(models)}))

    def for_language(self, language: str) -> "ResolvedJudge":
        """Returns the judge of the items in one language. With `instructions_language=auto`, it has their pack."""
        if self.settings.instructions_language != AUTO:
            return self
        if language not in self._by_language:
            settings = self.settings.model_copy(update={"instructions_language": self.pack_for(language) or "en"})
            self._by_language[language] = replace(self, settings=settings, renamed=self.rater)
        return self._by_language[language]

    @cached_property
    def _by_language(self) -> dict[str, "ResolvedJudge"]:
        return {}

    def pack_for(self, language: str) -> str | None:
        """Returns the code of a language's pack, or else of its pack for any region, or None."""
        standard = standard_code(language)
        return next((code for code in (language, standard, standard.split("-")[0]) if code in self.packs), None)

    @property
    def _pack_language(self) -> str:
        return "en" if self.settings.instructions_language == AUTO else self.settings.instructions_language

    def as_saved(self, criteria: Sequence[Criterion], signatures: Iterable[str]) -> "ResolvedJudge":
        """Returns the judge that asks as it did for some saved verdicts, where an earlier release asked otherwise."""
        saved_hashes = {Signature.parse(signature).rubric_hash for signature in signatures} - {""}
        if not saved_hashes:
            return self
        return self._with_saved_wording(criteria, saved_hashes)._on_saved_scale(criteria, saved_hashes)

    def _with_saved_wording(self, criteria: Sequence[Criterion], saved_hashes: set[str]) -> "ResolvedJudge":
        """Leaves out each built-in rubric whose name was asked about before there was such a rubric."""
        judge = self
        for criterion in criteria:
            if not self.built_in_of(criterion) or self._rubrics.hash(criterion) in saved_hashes:
                continue
            others = {name: built_in for name, built_in in judge.built_in.items() if name != criterion.name}
            without = replace(judge, built_in=others)
            if any(
                replace(without, asks_finely=fine)._rubrics.hash(criterion) in saved_hashes for fine in (True, False)
            ):
                message = (
                    "The saved verdicts on %s were given without its built-in rubric, and new ones will be too. "
                    "To use that rubric, start a new folder or calibration."
                )
                log.warning(message, criterion.name)
                judge = without
        return judge

    def _on_saved_scale(self, criteria: Sequence[Criterion], saved_hashes: set[str]) -> "ResolvedJudge":
        """Asks for whole numbers on a short continuous scale, if the saved verdicts were made so."""
        short = [criterion for criterion in criteria if criterion.is_short_interval]
        if not short:
            return self
        coarse = replace(self, asks_finely=False)
        for criterion in short:
            if coarse._rubrics.hash(criterion) in saved_hashes and self._rubrics.hash(criterion) not in saved_hashes:
                log.warning(
                    "The saved verdicts on %s are whole numbers from %d to %d, and new ones will be too. For a fine "
                    "scale, start a new folder or calibration.",
                    criterion.name,
                    criterion.low,
                    criterion.high,
                )
                return coarse
        return self

    def built_in_of(self, criterion: Criterion) -> BuiltInCriterion | None:
        """Returns the built-in criterion whose rubric a criterion takes, or None if it takes none."""
        chosen = self.settings.criteria.get(criterion.name, criterion)
        return None if chosen.description else self.built_in.get(chosen.rubric or chosen.name)

    def is_about_response_alone(self, criterion: Criterion) -> bool:
        """Returns whether a criterion is a built-in one that looks at no other text, as fluency does."""
        built_in = self.built_in_of(criterion)
        return built_in is not None and not (built_in.needs or built_in.uses)

    def has_learned_from(self, example: Example) -> bool:
        """Returns whether its prompts or its model were shaped by an example, its document or a translation."""
        return any(record and record.includes(example) for record in (self.aligned_on, self.trained_on))

    def sees(self, field: TextField) -> bool:
        """Returns whether its settings and its template let it see one of an example's texts."""
        is_withheld = field.reveals_answer and not self.settings.reference
        return not is_withheld and self.template.shows(field)

    @property
    def mode(self) -> Mode:
        """How the judge is asked and read."""
        return MODES[self.settings.mode]

    @property
    def phrases(self) -> Phrases:
        """The sentences of its prompts, in the language of its instructions."""
        return self.packs[self._pack_language].phrases

    def phrase(self, name: str) -> str:
        """Returns one of its phrases. An optional one that its pack lacks is an error."""
        text: str | None = getattr(self.phrases, name, None)
        if text is None:
            raise PolyjudgeError(
                f"This judge needs the phrase '{name}', and the '{self.settings.instructions_language}' pack lacks "
                "it. Add it to the pack, or remove instructions_language."
            )
        return text

    def _phrases_in_use(self) -> set[str]:
        """Returns the names of the phrases that the template or the mode uses."""
        named = {*self.template.phrases, self.mode.instruction}
        if self.settings.examples:
            named |= {"examples", "after_examples"}
        return {name for name in Phrases.model_fields if name in named}

    @property
    def feedback_language(self) -> str:
        """The language that it is asked to write in."""
        return self.settings.feedback_language or self.settings.instructions_language

    @cached_property
    def generation(self) -> Generation:
        """How it writes, with its mode's token limit where the user set none."""
        generation = self.settings.generation
        if self.mode.max_tokens and "max_tokens" not in generation.model_fields_set:
            # The limit is still marked as a default, so that a model which reasons may get more.
            values: dict[str, Any] = dict(generation) | {"max_tokens": self.mode.max_tokens}
            return Generation.model_construct(generation.model_fields_set, **values)
        return generation

    @cached_property
    def rater(self) -> str:
        """Its name in results: the model, with the settings that tell it from the default judge."""
        settings = self.settings
        if self.renamed:
            return self.renamed
        # With a jury or a calibration, `name` belongs to the combined rater and not to this member.
        if settings.name and len(settings.models) < 2 and not settings.calibration:
            return settings.name
        changed = []
        for name in _SETTINGS_IN_NAME:
            if getattr(settings, name) != Judge.model_fields[name].default:
                changed.append(f"{name}={getattr(settings, name)}")
        if settings.examples:
            count = [str(settings.examples.count)] if settings.examples.count else []
            changed.append(f"examples={' '.join([*count, settings.examples.choose])}")
        return f"{self.model} ({', '.join(changed)})" if changed else self.model

    @cached_property
    def fingerprint(self) -> str:
        """The hash of all that shapes its replies, apart from the model and the rubric.

        Users' saved verdicts and calibrations carry this hash, so the values and their order must never change.
        """
        settings = self.settings
        values = [
            self.template.signed_text,
            self.packs[self._pack_language].version,
            self._signed_phrases(),
            {"mode": settings.mode, "reference": settings.reference},
            settings.rubric_language or DEFAULT_RUBRIC_LANGUAGE,
            self.feedback_language,
            {name: value for name, value in signed_fields(self.generation).items() if value is not None},
            self.wrapping,
            1,  # a constant: the parser's version is not signed, because saved replies can be read again
        ]
        left_out = FROZEN_FIELDS[Judge] | {"examples", "learned_from"}  # A file's place changes no reply.
        newer_settings = {name: value for name, value in signed_fields(settings).items() if name not in left_out}
        if self.examples:
            newer_settings["examples"] = self.examples.fingerprint
        if newer_settings:
            values.append(newer_settings)
        if settings.instructions_language == AUTO:
            values.append(AUTO)
        return digest(*values)

    def _signed_phrases(self) -> dict[str, Any]:
        """Returns the required phrases, and the optional ones that this judge uses."""
        signed = FROZEN_FIELDS[Phrases] | self._phrases_in_use()
        return {name: text for name, text in self.phrases if name in signed}

    def signature(self, criterion: Criterion) -> str:
        """Returns the signature of its verdicts on a criterion. Ratings store that of `for_language`."""
        rubric_language = self.asked(criterion).language or "own"
        signature = Signature(
            model=self.model,
            mode=self.settings.mode,
            languages=f"{self.settings.instructions_language},{rubric_language},{self.feedback_language}",
            judge_hash=self.fingerprint,
            rubric_hash=self._rubrics.hash(criterion),
        )
        return str(signature)

    @cached_property
    def _rubrics(self) -> Rubrics:
        return Rubrics(self.settings, self.packs, self.built_in, asks_finely=self.asks_finely)

    def criterion(self, choice: CriterionChoice | None) -> Criterion:
        """Returns the criterion that a user chose, for texts that bring none of their own.

        A calibrated judge knows only the criteria of its calibration.
        """
        if not self.calibration:
            return self._rubrics.find(choice)
        fitted = sorted({fit.criterion for fit in self.calibration.fits})
        if choice is None and len(fitted) == 1:
            choice = fitted[0]
        if isinstance(choice, str) and choice not in self.calibration.criteria and is_sentence(choice):
            choice = name_of_sentence(choice)
        if not isinstance(choice, str) or choice not in self.calibration.criteria:
            raise PolyjudgeError(f"Name a criterion of the calibration. {suggest(choice, fitted)}")
        return self.calibration.criteria[choice]

    def criteria(self, choices: CriterionChoice | Sequence[CriterionChoice] | None) -> list[Criterion]:
        """Returns each criterion that a user chose. Default: all of the judge's own, or else the default one."""
        if choices is None and len(self.settings.criteria) > 1 and not self.calibration:
            choices = list(self.settings.criteria)
        if not isinstance(choices, list | tuple):
            return [self.criterion(choices)]  # type: ignore[arg-type]
        if not choices:
            raise PolyjudgeError("The list of criteria is empty. Name at least one, such as fluency.")
        criteria = [self.criterion(choice) for choice in choices]
        names = [criterion.name for criterion in criteria]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise PolyjudgeError(f"Two criteria have the name '{repeated[0]}'. Remove one, or give each a `name`.")
        return criteria

    def asked(self, criterion: Criterion, example: Example | None = None) -> Criterion:
        """Returns the criterion in the words, and on the scale, that this judge is shown for an example."""
        return self._rubrics.asked(criterion, example)
