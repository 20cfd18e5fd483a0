"""Lists the texts of a study, each under a key, and replaces them with their translations."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from polyjudge._records.base import UNKNOWN_LANGUAGE
from polyjudge._records.criterion import Rubric
from polyjudge._records.example import TEXT_FIELDS, Example
from polyjudge._records.rating import Rating
from polyjudge._records.study import Study, iter_ratings, ratings_table

RESPONSE = "response"
INPUT_FIELDS = tuple(field.name for field in TEXT_FIELDS if not (field.reveals_answer or field.part_of_response))
"""The text fields that state the task. They are always translated, with the responses. Tool calls never are."""
ANSWER_FIELDS = tuple(field.name for field in TEXT_FIELDS if field.reveals_answer)
"""The text fields that only a judge sees. They are translated only when everything is."""

ALL_ITEMS = ""
"""Stands for the item's id in the key of a text that all items share, such as a rubric."""


class TextKey(NamedTuple):
    """Identifies one text of a study. A text and its translation have the same key."""

    item: str
    """The item's id, or `ALL_ITEMS`."""
    kind: str
    """The name of a text field, or `response`, `turn`, `rubric` or `feedback`."""
    detail: str = ""
    """Tells it from the item's other texts of this kind: a system, a turn's number, a level."""

    @property
    def name(self) -> str:
        """Its name in the review sheet, such as `input` or `rubric 3`."""
        return f"{self.kind} {self.detail}".strip()


Rewrite = Callable[[TextKey, str], str]
"""Takes a text with its key, and returns the text to put in its place."""

AnyRubric = TypeVar("AnyRubric", bound=Rubric)


def list_texts(study: Study, *, everything: bool = True) -> dict[TextKey, str]:
    """Returns the texts that `rewrite_texts` would replace."""
    texts: dict[TextKey, str] = {}
    # One walk serves both functions, so that they cannot disagree about which texts there are.
    rewrite_texts(study, texts.setdefault, UNKNOWN_LANGUAGE, everything=everything)
    return texts


def rewrite_texts(study: Study, rewrite: Rewrite, language: str, *, everything: bool) -> Study:
    """Returns the study in another language, with its labels and without its judges' verdicts.

    Args:
        study: The original.
        rewrite: Gives the new form of a text. It is never called for an empty one.
        language: The language of the result.
        everything: Whether to rewrite references, rubrics and feedback too. Conversations,
            inputs and responses are always rewritten.
    """
    examples = []
    for example in study.examples:
        examples.append(_rewrite_example(example, rewrite, language, everything=everything))

    criteria = dict(study.criteria)
    # An example's own rubric replaces the criterion's, so the criterion's may never be shown.
    if everything and not all(example.rubric for example in study.examples):
        for name, criterion in study.criteria.items():
            key = TextKey(ALL_ITEMS, "rubric", f"of {name}")
            criteria[name] = _rewrite_rubric(criterion, key, rewrite, language)

    labels = list(iter_ratings(study.labels))
    if everything:
        labels = [_rewrite_feedback(label, rewrite) for label in labels]
    ratings = ratings_table(labels).assign(language=language)
    return replace(study, examples=tuple(examples), criteria=criteria, ratings=ratings)


def _rewrite_example(
    example: Example,
    rewrite: Rewrite,
    language: str,
    *,
    everything: bool,
) -> Example:
    """Returns an example with its texts replaced. They are visited in the review sheet's order."""

    def rewrite_fields(names: tuple[str, ...]) -> dict[str, str]:
        filled = [name for name in names if example.text(name)]
        return {name: rewrite(TextKey(example.id, name), example.text(name)) for name in filled}

    turns = []
    for number, turn in enumerate(example.conversation, start=1):
        key = TextKey(example.id, "turn", str(number))
        content = _rewrite_unless_empty(key, turn.content, rewrite)
        turns.append(turn.model_copy(update={"content": content}))

    changes: dict[str, object] = {"language": language, "conversation": tuple(turns)}
    changes |= rewrite_fields(INPUT_FIELDS)
    system_texts = dict(example.system_texts)
    for name in system_texts.keys() & INPUT_FIELDS:
        system_texts[name] = {
            system: _rewrite_unless_empty(TextKey(example.id, name, system), text, rewrite)
            for system, text in system_texts[name].items()
        }
    changes["system_texts"] = system_texts
    changes["responses"] = {
        system: _rewrite_unless_empty(TextKey(example.id, RESPONSE, system), response, rewrite)
        for system, response in example.responses.items()
    }
    if everything:
        if example.reference and example.alternatives:
            numbered = enumerate(example.alternatives, start=1)
            answers = tuple(rewrite(TextKey(example.id, "reference", str(number)), text) for number, text in numbered)
            changes |= {"reference": "\n".join(answers), "alternatives": answers}
        changes |= rewrite_fields(tuple(name for name in ANSWER_FIELDS if name not in changes))
        if example.rubric:
            key = TextKey(example.id, "rubric")
            changes["rubric"] = _rewrite_rubric(example.rubric, key, rewrite, language)
    return example.model_copy(update=changes)


def _rewrite_rubric(rubric: AnyRubric, key: TextKey, rewrite: Rewrite, language: str) -> AnyRubric:
    """Returns a rubric with its levels and description replaced. `key` is the description's."""
    levels = {}
    for score, meaning in rubric.levels.items():
        level_key = key._replace(detail=f"{key.detail} {score}".lstrip())
        levels[score] = _rewrite_unless_empty(level_key, meaning, rewrite)
    description = _rewrite_unless_empty(key, rubric.description, rewrite)
    changes = {"description": description, "levels": levels, "language": language}
    return rubric.model_copy(update=changes)


def _rewrite_feedback(label: Rating, rewrite: Rewrite) -> Rating:
    """Returns a label with the rater's feedback replaced, if it has any."""
    if not label.reply:
        return label
    parts = (label.criterion, label.system, label.opponent, label.rater)
    key = TextKey(label.example, "feedback", " ".join(part for part in parts if part))
    return label._replace(reply=rewrite(key, label.reply))


def _rewrite_unless_empty(key: TextKey, text: str, rewrite: Rewrite) -> str:
    return rewrite(key, text) if text else text
