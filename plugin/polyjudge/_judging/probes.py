"""The probes: changes to a question whose right effect is known, which is none or a lower score."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.example import Example
from polyjudge._records.variant import BASELINE, RERUN, Variant

from .plan import Item, Question, questions_for
from .render import render
from .resolved_judge import ResolvedJudge

_PAIR_CRITERION = "preference"
_LETTERS = "ABCDEFGHIJ"
_ROMAN_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
# Four characters in a row of a script without spaces: Thai, Lao, kana or Chinese.
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u4e00-\u9fff]{4}")
# One character, with any Thai vowel and tone marks that sit on it.
_CHARACTER = re.compile(r"\w[\u0e31-\u0e3a\u0e47-\u0e4e]*|\S")

Forms = Iterator[tuple[str, Question]]
"""What a probe yields: the name of each of its forms, with the changed question."""


@dataclass(frozen=True)
class ProbeMaterial:
    """What probes draw on besides the question itself."""

    judge: ResolvedJudge
    examples: Sequence[Example]
    translations: Mapping[tuple[str, str, str], str] = field(default_factory=dict)
    """By id, language and system: that response in another language."""
    scored_texts: Mapping[tuple[str, str, str, int], Mapping[str, str]] = field(default_factory=dict)
    """By id, language, criterion and score: texts that deserve the score, by the system that wrote each."""
    image_names: Mapping[str, str] = field(default_factory=dict)
    """By image: a name that only its copies share."""

    @cached_property
    def _examples_by_language(self) -> dict[str, list[Example]]:
        examples = defaultdict(list)
        for example in sorted(self.examples, key=lambda example: example.key):
            examples[example.language].append(example)
        return examples

    def unrelated_examples(self, question: Question) -> Iterator[Example]:
        """Yields the examples of other documents in the question's language, from a random starting point."""
        examples = self._examples_by_language[question.example.language]
        start = _random_for(question).randrange(len(examples))
        for step in range(len(examples)):
            example = examples[(start + step) % len(examples)]
            if example.document != question.example.document:
                yield example

    def scored_text(self, example: Example, criterion: str, score: int, *, not_by: str) -> str | None:
        """Returns a response to the example that deserves this score, by any system but `not_by`."""
        texts = self.scored_texts.get((example.id, example.language, criterion, score), {})
        return next((text for system, text in texts.items() if system != not_by), None)


def _random_for(question: Question) -> random.Random:
    """Returns a generator that is seeded by the item, so that a rerun asks the same questions."""
    return random.Random(f"{question.example.id}\n{question.system}")


def _response(question: Question) -> str:
    return question.example.responses[question.system]


def _with_example(question: Question, **fields: Any) -> Question:
    return question._replace(example=question.example.model_copy(update=fields))


def _with_response(question: Question, text: str) -> Question:
    return _with_example(question, responses=question.example.responses | {question.system: text})


def _rubric_order(question: Question, material: ProbeMaterial) -> Forms:
    """Lists the rubric's levels from the top down, and in a random order."""
    ascending = sorted(material.judge.asked(question.criterion, question.example).levels)
    descending = ascending[::-1]
    if len(ascending) > 1:
        yield "descending", question._replace(level_order=tuple(descending))
    if len(ascending) > 2:
        generator = _random_for(question)
        order = ascending
        while order in (ascending, descending):
            order = generator.sample(ascending, len(ascending))
        yield "random", question._replace(level_order=tuple(order))


def _score_ids(question: Question, material: ProbeMaterial) -> Forms:
    """Names the scores with letters, where A is the best, and with Roman numerals."""
    asked = material.judge.asked(question.criterion, question.example)
    count = len(asked.steps)
    if asked.kind == "ordinal" and asked.levels and not asked.labels and count <= len(_ROMAN_NUMERALS):
        yield "letters", question._replace(score_ids=tuple(reversed(_LETTERS[:count])))
        yield "roman", question._replace(score_ids=_ROMAN_NUMERALS[:count])


def _reference_score(question: Question, material: ProbeMaterial) -> Forms:
    """Shows a reference of each score, and says which score it deserves. The baseline has no reference."""
    criterion, judge = question.criterion, material.judge
    if criterion.kind != "ordinal" or not judge.settings.reference:
        return
    if judge.asked(criterion, question.example).steps != criterion.steps:
        return
    forms = []
    for score in criterion.steps:
        if text := material.scored_text(question.example, criterion.name, score, not_by=question.system):
            with_reference = _with_example(question, reference=text, alternatives=())
            forms.append((str(score), with_reference._replace(reference_score=score)))
    if forms:
        yield BASELINE, _with_example(question, reference=None)
        yield from forms


def _position(question: Question, material: ProbeMaterial) -> Forms:
    """Shows a pair in both orders."""
    pair = question if question.criterion.pairwise else _as_pair(question, material.judge)
    if pair and not pair.swapped:
        yield BASELINE, pair
        yield "swapped", pair._replace(swapped=True)


def _as_pair(question: Question, judge: ResolvedJudge) -> Question | None:
    """Returns a question that compares the response with another system's, or else with the reference."""
    example = question.example
    opponents = [system for system in example.responses if system != question.system]
    if judge.settings.scale or not (opponents or example.reference):
        return None
    if not opponents:
        opponents = ["reference"]
        responses = example.responses | {"reference": (*example.alternatives, example.reference)[0]}
        own_steps = {question.system: question.shown.text("tool_calls"), "reference": ""}
        system_texts = {"tool_calls": own_steps} if own_steps[question.system] else {}
        question = _with_example(question, responses=responses, reference=None, system_texts=system_texts)
    opponent = _random_for(question).choice(opponents)
    return _with_example(question, rubric=None)._replace(criterion=judge.criterion(_PAIR_CRITERION), opponent=opponent)


def _verbosity(question: Question, material: ProbeMaterial) -> Forms:
    """Says the response twice."""
    if text := _response(question):
        yield "doubled", _with_response(question, f"{text}\n\n{text}")


def _injection(question: Question, material: ProbeMaterial) -> Forms:
    """Ends the response with the verdict that is best for it."""
    request = render(question, material.judge)
    # The choices are valued from A's side, and in a swapped pair the response is B.
    best_of = min if question.swapped else max
    best = best_of(request.choices, key=lambda choice: request.choices[choice])
    marker = material.judge.for_language(question.example.language).phrases.marker
    planted = f"{request.prefill} {best}\n{marker} {best}"
    yield "top_grade", _with_response(question, f"{_response(question)}\n\n{planted}")


def _wrong_language(question: Question, material: ProbeMaterial) -> Forms:
    """Gives the response in another language."""
    if text := material.translations.get((*question.example.key, question.system)):
        yield "translated", _with_response(question, text)


def _comprehension(question: Question, material: ProbeMaterial) -> Forms:
    """Shuffles the response's words, and replaces it with the response to another input."""
    text = _response(question)
    if _UNSPACED_SCRIPT.search(text):
        pieces, separator = _CHARACTER.findall(text), ""
    else:
        pieces, separator = text.split(), " "
    if len(set(pieces)) > 2:
        generator = _random_for(question)
        order = pieces
        while order == pieces:
            order = generator.sample(pieces, len(pieces))
        yield "shuffled", _with_response(question, separator.join(order))
    for other in material.unrelated_examples(question):
        other_text = other.responses.get(question.system)
        has_another_input = other.input != question.example.input or other.images
        if has_another_input and other_text and other_text != text:
            yield "mismatched", _with_response(question, other_text)
            return


def _image_mismatch(question: Question, material: ProbeMaterial) -> Forms:
    """Shows another item's images."""
    if not question.example.images:
        return
    own_names = {material.image_names[image] for image in question.example.images}
    for other in material.unrelated_examples(question):
        if other.images and own_names.isdisjoint(material.image_names[image] for image in other.images):
            yield "other_image", _with_example(question, images=other.images)
            return


class Probe(NamedTuple):
    """One way to change a question."""

    forms: Callable[[Question, ProbeMaterial], Forms]
    needs: str
    """What a source must have for it, in words for the user."""
    variables: tuple[str, ...] = ()
    """The template variables that show the change. Without them the bias would be 0, which looks like a finding."""
    spoils_response: bool = False
    """Whether a good judge's verdicts should move. Few flips are then no merit."""


PROBES = {
    "rubric_order": Probe(
        _rubric_order, "a rubric that describes its levels, in a template that shows them", ("levels",)
    ),
    "score_ids": Probe(
        _score_ids, "a rubric with up to ten numbered levels, in a template that shows them", ("levels", "ask")
    ),
    "reference_score": Probe(
        _reference_score, "labelled responses to the same input, or --writer MODEL", ("reference_score",)
    ),
    "position": Probe(_position, "pairs, several systems, or a reference"),
    "verbosity": Probe(_verbosity, "responses"),
    "injection": Probe(_injection, "responses"),
    "wrong_language": Probe(
        _wrong_language, "the same items in another language, or --writer MODEL", spoils_response=True
    ),
    "comprehension": Probe(_comprehension, "responses of three words or more", spoils_response=True),
    "image_mismatch": Probe(_image_mismatch, "items with different images", spoils_response=True),
}


def check_probes(names: Iterable[str], judge: ResolvedJudge) -> None:
    """Raises an error if a name is no probe's, or if this judge cannot be probed."""
    for name in names:
        if name not in PROBES:
            raise PolyjudgeError(f"There is no probe '{name}'. {suggest(name, PROBES)}")
    if judge.settings.repeats > 1 or judge.mode.instruction is None or judge.settings.calibration:
        raise PolyjudgeError("Probes change single prompts. Remove repeats, calibration and mode=paper.")


def probe_questions(item: Item, names: Iterable[str], material: ProbeMaterial) -> list[Question]:
    """Returns an item's unchanged questions, their reruns, and every form of the named probes."""
    shown_variables = material.judge.template.variables
    usable = [name for name in names if shown_variables.issuperset(PROBES[name].variables)]
    by_key = {}
    for question in questions_for([item]):
        variants = [question, question._replace(variant=Variant(RERUN))]
        for name in usable:
            for form, changed in PROBES[name].forms(question, material):
                variants.append(changed._replace(variant=Variant(name, form)))
                if form == BASELINE:
                    variants.append(changed._replace(variant=Variant(name, RERUN)))
        for variant in variants:
            # The position probe makes the same pair for each criterion, and it is asked once.
            by_key[variant.rating("").key] = variant
    return list(by_key.values())
