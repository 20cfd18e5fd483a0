"""The words and the scale in which a judge is shown a criterion."""

from collections.abc import Mapping

from polyjudge._records.criterion import UNNAMED_CRITERION, BuiltInCriterion, Criterion, Rubric, Scale
from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.example import Example
from polyjudge._records.hashing import digest
from polyjudge._records.judge import Judge
from polyjudge._records.language_pack import LanguagePack
from polyjudge._records.signature import signed_fields
from polyjudge._records.validation import validate

from .sentence_criteria import is_list_of_names, is_sentence, name_of_sentence

CriterionChoice = str | Mapping[str, object] | Criterion
"""A criterion as a user gives it: by name, as a sentence, as a dictionary of its fields, or whole."""

DEFAULT_CRITERION = "helpfulness"
DEFAULT_RUBRIC_LANGUAGE = "en"

_FINE_SCALE = Scale(kind="interval", low=0, high=100)


class Rubrics:
    """Finds criteria by name, and words them, for one judge.

    Args:
        settings: The judge's settings. Only `criteria`, `scale` and `rubric_language` matter here.
        packs: The language packs, which hold the wording of the built-in criteria.
        built_in: The built-in criteria.
        asks_finely: Whether a short continuous scale is asked as 0 to 100.
    """

    def __init__(
        self,
        settings: Judge,
        packs: Mapping[str, LanguagePack],
        built_in: Mapping[str, BuiltInCriterion],
        *,
        asks_finely: bool,
    ) -> None:
        self._asks_finely = asks_finely
        self._criteria = settings.criteria
        self._scale = settings.scale
        self._language = settings.rubric_language or DEFAULT_RUBRIC_LANGUAGE
        self._packs = packs
        self._built_in_scales = {name: criterion.scale for name, criterion in built_in.items()}
        # Both are needed for every call. They are keyed by a criterion's JSON, as a criterion is not hashable.
        self._asked: dict[str, Criterion] = {}
        self._hashes: dict[str, str] = {}

    def find(self, choice: CriterionChoice | None) -> Criterion:
        """Returns the criterion that a user chose, or else the default one, on the judge's scale if it has one."""
        if choice is None:
            if len(self._criteria) > 1:
                raise PolyjudgeError(f"The judge has several criteria. Name one: {', '.join(self._criteria)}.")
            choice = next(iter(self._criteria), DEFAULT_CRITERION)
        if isinstance(choice, str):
            criterion = self._named(choice)
        elif isinstance(choice, Mapping):
            criterion = validate(Criterion, {"name": UNNAMED_CRITERION, **choice}, "criterion")
        elif isinstance(choice, Criterion):
            criterion = choice
        else:
            raise PolyjudgeError(f"A criterion is a name, a sentence or a dictionary, and not {choice!r:.60}.")
        return criterion.on(self._scale) if self._scale else criterion

    def _named(self, name: str) -> Criterion:
        if name in self._criteria:
            return self._criteria[name]
        if name in self._built_in_scales:
            return Criterion(name=name, **self._built_in_scales[name].model_dump())
        known = {**self._built_in_scales, **self._criteria}
        if is_list_of_names(name, known):
            raise PolyjudgeError(f"Give several criteria as a list, and not as the one text '{name}'.")
        if is_sentence(name):
            own = self._criteria.get(name_of_sentence(name))  # An aligned judge has it, perhaps in other words.
            return own or Criterion(name=name_of_sentence(name), description=name.strip())
        raise PolyjudgeError(
            f"There is no criterion '{name}'. {suggest(name, known)} To add your own, write it as a sentence that "
            "ends in a full stop or a question mark, or list it under `criteria` in the judge's settings."
        )

    def asked(self, criterion: Criterion, example: Example | None = None) -> Criterion:
        """Returns the criterion in the words, and on the scale, that the judge is shown.

        The words come from the first of these that has any: the judge's criterion of that name, the example's
        rubric, the criterion itself, and the language pack.
        """
        if example and example.rubric and criterion.name not in self._criteria:
            return self._on_judge_scale(self._with_rubric(criterion, example.rubric), criterion)
        key = criterion.model_dump_json()
        if key not in self._asked:
            chosen = self._criteria.get(criterion.name, criterion)
            has_words = chosen.description or chosen.levels
            worded = self._with_rubric(chosen, chosen) if has_words else self._with_built_in_rubric(chosen)
            self._asked[key] = self._on_judge_scale(worded, criterion)
        return self._asked[key]

    def hash(self, criterion: Criterion) -> str:
        """Returns the last part of a signature: the hash of the criterion as it is asked."""
        key = criterion.model_dump_json()
        if key not in self._hashes:
            fields = signed_fields(self.asked(criterion))
            for name in ("name", "rubric", "language", "fixed_scale"):  # the judge never sees these
                fields.pop(name, None)
            self._hashes[key] = digest(fields)
        return self._hashes[key]

    def _on_judge_scale(self, worded: Criterion, criterion: Criterion) -> Criterion:
        # A judge is asked for whole numbers, and its verdict is mapped back onto the criterion's scale.
        scale = self._scale or (_FINE_SCALE if self._asks_finely and worded.is_short_interval else None)
        asked = worded.on(scale) if scale else worded
        if asked.pairwise != criterion.pairwise:
            raise PolyjudgeError(
                f"'{criterion.name}' is {criterion.kind}, but the judge asks for a {asked.kind} verdict. "
                "Remove the judge's scale, or choose a preset of the same kind."
            )
        return asked

    def _with_rubric(self, criterion: Criterion, rubric: Rubric) -> Criterion:
        """Returns the criterion with a rubric that a user or a data set wrote. That is never translated."""
        if self._language not in (DEFAULT_RUBRIC_LANGUAGE, rubric.language):
            written_in = f", written in {rubric.language}" if rubric.language else ""
            raise PolyjudgeError(
                f"rubric_language={self._language} cannot apply: '{criterion.name}' has its own rubric{written_in}. "
                "polyjudge does not translate it. Remove the setting, or, if the rubric is in that language, "
                "say so in its key `language`."
            )
        words = {name: getattr(rubric, name) for name in Rubric.model_fields}
        if not rubric.description:
            words["description"] = self._with_built_in_rubric(criterion).description
        return criterion.model_copy(update=words)

    def _with_built_in_rubric(self, criterion: Criterion) -> Criterion:
        """Returns the criterion with the pack's rubric, or with a general question if it is not a built-in one."""
        pack = self._packs[self._language]
        name = criterion.rubric or criterion.name
        if name not in self._built_in_scales:
            description = pack.phrases.criterion.format(name=name.replace("_", " "))
            return criterion.model_copy(update={"description": description, "language": pack.language})
        if name not in pack.criteria:
            raise PolyjudgeError(
                f"The '{pack.language}' pack has no rubric for '{name}'. Add it, or remove rubric_language."
            )
        words = pack.criteria[name].model_dump() | {"language": pack.language}
        built_in = Criterion(name=criterion.name, **self._built_in_scales[name].model_dump(), **words)
        return built_in.on(criterion)
