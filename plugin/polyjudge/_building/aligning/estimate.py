"""The most calls that a plan can make, with an estimate of their tokens and cost. No model is opened."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

from polyjudge._judging.plan import Item, questions_for
from polyjudge._judging.render import render
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.errors import PolyjudgeError
from polyjudge._runs.dry_run import (
    DryRun,
    ReplySize,
    assumed_reply_size,
    model_estimate,
    prompt_tokens,
)

from .changes import EXAMPLES
from .plan import Plan
from .rubric import CASES, ROUNDS
from .search import MOST_TAKEN_BACK

_SAMPLE = 50
_RUBRIC_TOKENS = ReplySize(500, "assumed for a rubric, with no reasoning")


def estimate(plan: Plan, model_args: Mapping[str, Any], writer_args: Mapping[str, Any]) -> DryRun:
    """Returns the dearest case: examples are kept, and every rubric is tried on all the items to learn from."""
    learn, choose, test = (plan.calls_for(items) for items in plan.parts)
    plain = longest = _mean_tokens(plan.judge, plan.parts.choose)
    with_examples = [change for change in plan.changes if change.step == EXAMPLES]
    for change in with_examples:
        try:
            longest = max(longest, _mean_tokens(change.applied_to(plan.judge, plan.learning), plan.parts.choose))
        except PolyjudgeError:
            continue  # The run says why.

    writer_calls = 0 if plan.no_rubric else ROUNDS * len(plan.study.criteria)
    # Examples that are too long are tried again in a smaller number.
    later = (2 * len(with_examples) + MOST_TAKEN_BACK) * choose + learn + test
    if not plan.no_rubric:
        later += (1 + ROUNDS) * learn + choose
    earlier = (1 + len(plan.changes) - len(with_examples)) * choose + test
    earlier = min(earlier, plan.budget - test)
    writer_calls = min(writer_calls, plan.budget - test - earlier)
    later = min(later, plan.budget - earlier - writer_calls)

    (model,) = plan.judge.settings.models
    sizes = Counter({plain: earlier}) + Counter({longest: later})
    reply = assumed_reply_size(model, plan.judge)
    estimates = [model_estimate(model, model_args, sizes, reply)]
    if writer_calls:
        writer_sizes = Counter({CASES * (plain + reply.tokens): writer_calls})
        estimates.append(model_estimate(plan.writer, writer_args, writer_sizes, _RUBRIC_TOKENS))
    first_prompt = render(next(questions_for(plan.parts.choose)), plan.judge).prompt
    return DryRun(first_prompt, estimates, any(example.images for example in plan.study.examples))


def _mean_tokens(judge: ResolvedJudge, items: Sequence[Item]) -> int:
    return round(fmean(prompt_tokens(question, judge) for question in questions_for(items[:_SAMPLE])))
