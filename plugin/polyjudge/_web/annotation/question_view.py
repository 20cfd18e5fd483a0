"""What the page shows of a question: what a judge with the same settings would be shown."""

from typing import Any

from polyjudge._data.images import data_uri
from polyjudge._judging.plan import Question
from polyjudge._judging.reasoning import without_opening_reasoning
from polyjudge._judging.render import language_name
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.example import TEXT_FIELDS
from polyjudge._web.example_texts import example_texts_json, language_direction

_CRITERION_FIELDS = {"description", "levels", "labels", "language", "low", "high", "kind"}


def question_json(question: Question, judge: ResolvedJudge) -> dict[str, Any]:
    """Returns a question's texts, images and rubric. They name no system."""
    example = question.example
    criterion = judge.asked(question.criterion, example)
    texts_json = example_texts_json(question.shown)
    for name in hidden_texts(judge):
        texts_json["texts"][name] = ""
    rubric_direction = language_direction(criterion.language)
    return {
        **texts_json,
        "languageName": language_name(example.language, "en"),
        "images": [data_uri(image) for image in example.images],
        "responses": [without_opening_reasoning(example.responses[system]) for system in question.systems],
        "criterion": criterion.model_dump(include=_CRITERION_FIELDS) | {"direction": rubric_direction},
    }


def hidden_texts(judge: ResolvedJudge) -> list[str]:
    """Returns the names of the text fields that a judge's settings or template keep from it."""
    return [field.name for field in TEXT_FIELDS if not judge.sees(field)]
