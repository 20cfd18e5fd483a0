"""What `check` shows of a valid file."""

from typing import NamedTuple

from polyjudge._judging.plan import Question
from polyjudge._judging.render import render
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._judging.rubrics import CriterionChoice
from polyjudge._records.example import Example

_PLACEHOLDER = Example(id="sample", input="…", responses={"A": "…", "B": "…"}, reference="…")


class CheckResult(NamedTuple):
    """The description of a file that has no error."""

    summary: list[str]
    """Lines that say what the file holds."""
    prompt: str
    """A prompt that the file leads to. Empty if it leads to none."""
    warnings: list[str]


def sample_prompt(judge: ResolvedJudge, criterion: CriterionChoice | None) -> str:
    """Returns a judge's prompt for an example whose texts are placeholders.

    Args:
        judge: The judge whose prompt is shown.
        criterion: The criterion to ask about, or None for the judge's default.
    """
    chosen = judge.criterion(criterion)
    texts: dict[str, object] = {"source_fields": dict.fromkeys(judge.template.metadata_keys, "…")}
    built_in = judge.built_in_of(chosen)
    if "context" in judge.template.variables or (built_in and "context" in built_in.needs):
        texts["context"] = "…"
    question = Question(_PLACEHOLDER.model_copy(update=texts), chosen, system="A", opponent="B")
    return render(question, judge).prompt
