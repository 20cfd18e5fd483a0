"""Turns ratings into training examples: the prompt that a scorer sends, and the reply to learn."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from polyjudge._analysis.slices import with_margins
from polyjudge._judging.fencing import escape_control_tokens
from polyjudge._judging.plan import ITEM_KEY, Question
from polyjudge._judging.read import read_reply
from polyjudge._judging.render import Request, render
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.hashing import digest
from polyjudge._records.rating import Rating
from polyjudge._records.reply import Reply
from polyjudge._records.study import Study, iter_ratings


class TrainingExample(NamedTuple):
    """One prompt with the answer that the model is to learn."""

    question: Question
    prompt: str
    answer: str
    tokens: Mapping[str, list[int]] = {}
    """The `input_ids` and `labels` that the trainer takes. Empty until `Tuner.encode` adds them."""


def ratings_to_learn(study: Study, teacher: str | None) -> pd.DataFrame:
    """Returns the verdicts of the judge named `teacher`, or without a teacher the labels."""
    if not teacher:
        if study.labels.empty:
            raise PolyjudgeError(
                "The source has no labels. Name their columns with --human, or a judge with --teacher.",
            )
        return _on_fixed_scales(study.labels, study)
    verdicts = study.verdicts
    judges = sorted(set(verdicts["rater"]))
    if teacher not in judges:
        raise PolyjudgeError(f"The study has no judge '{teacher}'. {suggest(teacher, judges)}")
    return _on_fixed_scales(verdicts[verdicts["rater"] == teacher], study)


def _on_fixed_scales(ratings: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Returns the ratings, unless some are numbers that a judge could never give. Only polyjudge's own are signed."""
    for name in ratings.loc[ratings["signature"] == "", "criterion"].unique():
        if not study.criteria[name].fixed_scale:
            raise PolyjudgeError(
                f"The ratings of '{name}' have no fixed scale, so they are no scores for a judge to learn. "
                "Use another task."
            )
    return ratings


def make_training_examples(
    questions: Sequence[Question],
    ratings: pd.DataFrame,
    judges: Mapping[str, ResolvedJudge],
) -> tuple[list[TrainingExample], Counter[str]]:
    """Returns a training example for each question that the ratings answer.

    Args:
        questions: What the tuned judge should learn to answer.
        ratings: The ratings to learn. Several of one item are pooled and rounded.
        judges: By language, the judge whose prompts and form of reply are learnt.

    Returns:
        The training examples, and the number of the other questions by cause.
    """
    labels = _pooled_labels(questions, ratings)
    explained = (rating for rating in iter_ratings(ratings) if rating.reply)
    feedback_by_question = {_question_key(rating): rating.reply for rating in explained}

    examples = []
    skipped = Counter[str]()
    for question in questions:
        resolved_judge = judges[question.example.language]
        request = render(question, resolved_judge)
        item_key = (*question.example.key, question.system, question.opponent)
        label = labels[question.criterion.name].get(item_key, math.nan)
        verdict = _spell_verdict(request, label)
        feedback = feedback_by_question.get(_question_key(question.rating(rater="")))

        if verdict is None:
            skipped["no label, or a split one"] += 1
        elif resolved_judge.mode.needs_probabilities:
            short_answer = f"{request.prefill} {verdict}"
            examples.append(TrainingExample(question, request.prompt, short_answer))
        elif not feedback:
            # Feedback names the sides of a pair, so it serves only the order that it was written
            # for. The swapped order is not expected to have any, and is not counted.
            if not question.swapped:
                skipped["no feedback"] += 1
        elif answer := _answer_with_feedback(request, resolved_judge, feedback, verdict):
            examples.append(TrainingExample(question, request.prompt, answer))
        else:
            skipped["feedback that states another verdict"] += 1
    return examples, skipped


def with_equal_languages(examples: Sequence[TrainingExample]) -> list[TrainingExample]:
    """Returns as many examples of each language as the smallest language has.

    A hash of the item's id decides which stay, so parallel languages keep the same items.
    """
    by_language = defaultdict(list)
    for example in sorted(examples, key=lambda example: digest(example.question.example.id)):
        by_language[example.question.example.language].append(example)
    smallest_size = min(len(in_language) for in_language in by_language.values())
    kept = []
    for in_language in by_language.values():
        kept += in_language[:smallest_size]
    return kept


def _pooled_labels(
    questions: Sequence[Question],
    ratings: pd.DataFrame,
) -> dict[str, dict[tuple[str, ...], float]]:
    """Returns one label for each item, by the criterion's name and then by the item's key."""
    criteria = {question.criterion.name: question.criterion for question in questions}
    return {
        name: with_margins(ratings[ratings["criterion"] == name], criterion, ITEM_KEY).to_dict()
        for name, criterion in criteria.items()
    }


def _question_key(rating: Rating) -> tuple[object, ...]:
    """Returns what identifies the question that a rating answers, whoever the rater is."""
    item_key = (rating.example, rating.language, rating.system, rating.opponent)
    return (*item_key, rating.criterion, rating.swapped)


def _spell_verdict(request: Request, label: float) -> str | None:
    """Returns the verdict nearest to a label, as the prompt spells it.

    It is None if the label is NaN, or is a tie where the prompt allows none.
    """
    if math.isnan(label):
        return None
    on_asked_scale = request.asked.from_scale(label, request.question.criterion)
    # A score that is halfway rounds up. For a pair, `round` treats both sides alike.
    nearest = round(on_asked_scale) if request.asked.pairwise else math.floor(on_asked_scale + 0.5)
    if request.question.swapped:
        nearest = -nearest
    for verdict, value in request.choices.items():
        if value == nearest:
            return verdict
    return None


def _answer_with_feedback(
    request: Request,
    resolved_judge: ResolvedJudge,
    feedback: str,
    verdict: str,
) -> str | None:
    """Returns the feedback and then the verdict, or None if the feedback states another verdict."""

    def read_value(text: str) -> float | None:
        return read_reply(request, Reply(text), resolved_judge).value

    marker = resolved_judge.for_language(request.question.example.language).phrases.marker
    ending = f"{marker} {verdict}"
    expected_value = read_value(ending)
    feedback = escape_control_tokens(feedback).strip()
    if read_value(feedback) not in (None, expected_value):
        return None
    # A teacher's reply has its verdict at the end already, and it must not stand there twice.
    feedback = feedback.rpartition(marker)[0].rstrip() or feedback

    if resolved_judge.mode.needs_schema:
        is_number = verdict.lstrip("-").isdecimal() and not request.asked.labels
        reply = {"feedback": feedback, "verdict": int(verdict) if is_number else verdict}
        return json.dumps(reply, ensure_ascii=False)
    answer = f"{feedback}\n\n{ending}"
    return answer if read_value(answer) == expected_value else None
