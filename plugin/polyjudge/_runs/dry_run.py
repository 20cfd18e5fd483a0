"""Estimates the calls, tokens and cost that a job still needs. No model is opened."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from polyjudge._judging.plan import Question
from polyjudge._judging.render import render
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._models.model_name import model_name
from polyjudge._models.prices import Price, price_of
from polyjudge._models.token_counts import estimate_tokens
from polyjudge._records.reply import ModelIdentity
from polyjudge._records.study import Study

from .job import Job
from .resume import remaining_work, with_saved_verdicts, with_unique_rater

IMAGE_TOKENS = 1000
_FEEDBACK_TOKENS = 150  # GPT-4o's and GPT-4o mini's recorded replies on BASSE have about so many
_VERDICT_TOKENS = 5  # "Score: 4", and the end of the reply
_REASONING_TOKENS = 1000
_ENOUGH_SAVED_REPLIES = 10


class ReplySize(NamedTuple):
    """How long one model's replies are expected to be."""

    tokens: int
    basis: str
    """Where that number comes from, in words."""


class ModelEstimate(NamedTuple):
    """The calls that are still to be made to one model."""

    model: str
    """Empty if the judge names none."""
    calls: int
    input_tokens: int
    reply: ReplySize
    price: Price

    @property
    def output_tokens(self) -> int:
        """The tokens of all its replies."""
        return self.calls * self.reply.tokens


class DryRun(NamedTuple):
    """What a job would send, and what that would cost."""

    first_prompt: str
    models: list[ModelEstimate]
    """The judge, or the members of a jury, as far as they have calls left."""
    has_images: bool

    def totals(self) -> dict[str, Any]:
        """Returns `calls`, `input_tokens`, `output_tokens`, and `cost` in US dollars or None."""
        prices = [model.price.dollars for model in self.models if model.price.dollars is not None]
        return {
            "calls": sum(model.calls for model in self.models),
            "input_tokens": sum(model.input_tokens for model in self.models),
            "output_tokens": sum(model.output_tokens for model in self.models),
            "cost": round(sum(prices, 0.0), 8) if len(prices) == len(self.models) else None,
        }


def dry_run(job: Job, output: Path | None, model_args: Mapping[str, Any]) -> DryRun:
    """Returns the job's first prompt, and an estimate for the questions that have no saved verdict.

    Args:
        job: The run.
        output: The folder that may hold saved verdicts. It is not changed.
        model_args: The arguments of the models.
    """
    study, _ = with_saved_verdicts(job.study, output)
    members = {}
    for model in job.judge.settings.models or [""]:
        identity = ModelIdentity(model_name(model, model_args) if model else "")
        members[model] = with_unique_rater(job.judge.for_model(identity), study)
    remaining = remaining_work(job, study, list(members.values())).questions

    # The members of a jury share their questions, so each is rendered once.
    questions = {id(question): question for member_questions in remaining.values() for question in member_questions}
    sizes = {key: prompt_tokens(question, job.judge) for key, question in questions.items()}
    estimates = []
    for model, member in members.items():
        if calls_by_size := Counter(sizes[id(question)] for question in remaining[member.rater]):
            reply = _saved_reply_size(member, study) or assumed_reply_size(model, member)
            estimates.append(model_estimate(model, model_args, calls_by_size, reply))
    has_images = any(question.example.images for question in questions.values())
    return DryRun(render(job.questions[0], job.judge).prompt, estimates, has_images)


def prompt_tokens(question: Question, judge: ResolvedJudge) -> int:
    """Returns the estimated size of the prompt that asks a question."""
    return estimate_tokens(render(question, judge).prompt) + IMAGE_TOKENS * len(question.example.images)


def model_estimate(
    model: str, model_args: Mapping[str, Any], calls_by_size: Counter[int], reply: ReplySize
) -> ModelEstimate:
    """Returns the tokens and the price of some calls, which are counted by the size of their prompt."""
    input_tokens = sum(size * calls for size, calls in calls_by_size.items())
    if model:
        price = price_of(model, model_args, calls_by_size, reply.tokens)
    else:
        price = Price(None, "no model is named. Add --model")
    return ModelEstimate(model, calls_by_size.total(), input_tokens, reply, price)


def _saved_reply_size(judge: ResolvedJudge, study: Study) -> ReplySize | None:
    """Returns the mean size of this judge's saved replies, as its server counted them, if there are enough."""
    sizes = study.ratings.loc[study.ratings["rater"] == judge.rater, "output_tokens"]
    sizes = sizes[sizes > 0]
    if len(sizes) < _ENOUGH_SAVED_REPLIES:
        return None
    return ReplySize(round(sizes.mean()), f"the mean of {len(sizes):,} saved replies")


def assumed_reply_size(model: str, judge: ResolvedJudge) -> ReplySize:
    """Returns how long a judge's replies are taken to be, where none has been seen."""
    generation = judge.generation
    if judge.mode.needs_probabilities:
        size = ReplySize(_VERDICT_TOKENS, "assumed for a verdict alone, with no reasoning")
    else:
        size = ReplySize(_FEEDBACK_TOKENS, "assumed for brief feedback, with no reasoning")
    if _reasons(model, generation.reasoning_effort):
        basis = f"with a guess of {_REASONING_TOKENS:,} for reasoning, which can be many times longer"
        size = ReplySize(size.tokens + _REASONING_TOKENS, basis)
    # A limit that the user did not set grows when a model needs more.
    if "max_tokens" in generation.model_fields_set and generation.max_tokens < size.tokens:
        return ReplySize(generation.max_tokens, "the limit max_tokens")
    return size


def _reasons(model: str, effort: str | None) -> bool:
    if effort:
        return effort != "none"
    if not model:
        return False
    from polyjudge._models.inspect_model_info import reasons_by_default  # Inspect takes seconds to import

    return reasons_by_default(model)
