"""Finds out whether a tuned model or an aligned judge has learned from the items that it is measured on."""

from collections.abc import Sequence
from dataclasses import replace

from polyjudge._data.model_folder import learned_by_model, trained_folder_in
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.errors import abbreviated
from polyjudge._records.example import Example


def with_training_record(judge: ResolvedJudge) -> ResolvedJudge:
    """Returns a judge, which was made for a model, with the items that polyjudge trained that model on."""
    return replace(judge, trained_on=learned_by_model(judge.model))


def leakage_warning(model: str, examples: Sequence[Example]) -> str:
    """Returns a warning if a model was trained on some of the examples, or else the empty text.

    Args:
        model: The model's name in either harness. Only a folder that polyjudge wrote is checked.
        examples: The examples that it is to be measured on.
    """
    folder, learned = trained_folder_in(model), learned_by_model(model)
    if not folder or not learned:
        return ""
    seen = [example for example in examples if learned.includes(example)]
    if not seen:
        return ""
    return (
        f"{folder} was trained on {_counted(seen, examples)}, so its agreement on them means nothing. Measure it on "
        f"{folder / 'held_out'} or on another task; if only the ids coincide, change them."
    )


def leakage_warnings(judge: ResolvedJudge, examples: Sequence[Example]) -> list[str]:
    """Returns the warnings for measuring a judge, which was made for a model, on some examples."""
    warnings = [leakage_warning(judge.model, examples)]
    records = [judge.aligned_on, judge.calibration.learned_from if judge.calibration else None]
    if seen := [example for example in examples if any(record and record.includes(example) for record in records)]:
        warnings.append(
            f"This judge was aligned on {_counted(seen, examples)}, so its agreement on them looks too good. Its card "
            "has the figures for unseen items. If only the ids coincide, change them."
        )
    return [warning for warning in warnings if warning]


def _counted(seen: Sequence[Example], examples: Sequence[Example]) -> str:
    seen_ids = abbreviated(dict.fromkeys(example.id for example in seen))
    return f"{len(seen):,} of these {len(examples):,} items, or on their translations ({seen_ids})"
