"""Reads Inspect's samples into examples, and its logs into studies.

This module imports Inspect, so code that lm-eval runs may import it only inside a function.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from inspect_ai.log import EvalLog, EvalSample, read_eval_log
from inspect_ai.scorer import Score

from polyjudge._data.sheets import cells
from polyjudge._data.sheets.scale import infer_scale
from polyjudge._data.sheets.tables import fold_name
from polyjudge._data.studies.log_record import LOG_KEY, LogRecord, log_record, studies_from_records
from polyjudge._records.criterion import UNNAMED_CRITERION, Criterion
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.example import Example
from polyjudge._records.rating import Failure, Rating
from polyjudge._records.study import Study

from .inspect_messages import images_before_answer, prompt_and_steps
from .samples import SampleFields, sample_example, with_sample_fields

# Inspect's grades: correct, partly correct, incorrect and no answer.
_GRADE_LETTERS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}


def example_from_sample(
    sample: Any, system: str, target: str | list[str], fields: SampleFields, *, pairwise: bool = False
) -> Example:
    """Returns the example for a sample's last answer, with the conversation and any tool calls before it.

    Args:
        sample: A `TaskState` during an eval, or an `EvalSample` from a log.
        system: The name of the evaluated model.
        target: The sample's expected answer, or several.
        fields: Which keys of the sample's metadata to read.
        pairwise: Whether the criterion compares two responses.
    """
    prompt, steps = prompt_and_steps(sample.messages, sample.output.completion)
    sample_id = sample.id if isinstance(sample, EvalSample) else sample.sample_id
    original_input = sample.input
    if not isinstance(original_input, str):
        original_input = [message.text for message in original_input]
    return sample_example(
        fields,
        id=str(sample_id),
        prompt=prompt or "",
        system=system,
        response=sample.output.completion,
        target=target,
        metadata=sample.metadata or {},
        steps=steps,
        pictures=images_before_answer(sample.messages),
        pairwise=pairwise,
        epoch=sample.epoch,
        unwrapped=original_input,
    )


def records_in_scores(scores: Iterable[Score]) -> list[LogRecord]:
    """Returns the log records that our tasks and scorers left in the metadata of these scores."""
    return [score.metadata[LOG_KEY] for score in scores if score.metadata and LOG_KEY in score.metadata]


def read_log(path: Path, scorers: Collection[str], columns: Mapping[str, str]) -> tuple[list[Study], set[str]]:
    """Reads an Inspect log.

    Args:
        path: A `.eval` or `.json` log.
        scorers: The names of scorers, other than ours, whose scores to read as a judge's verdicts.
        columns: The fields of the samples' metadata that hold texts, such as `{"context": "passages"}`.

    Returns:
        The log's studies, and the folded names of those `scorers` that the log has.
    """
    log = _open_log(path)
    samples = [sample for sample in log.samples or () if sample.scores or not sample.error]
    if not samples:
        raise PolyjudgeError(f"{path} holds no finished samples. Run the eval to its end, with samples logged.")
    scorer_names = _matching_scorers(samples, scorers)
    records_by_sample = [records_in_scores((sample.scores or {}).values()) for sample in samples]
    records = list(chain.from_iterable(records_by_sample))

    # Only a meta-evaluation task records a provenance. Its log is complete as it is.
    is_meta_evaluation = any(record["provenance"] for record in records)
    if not is_meta_evaluation:
        examples, records = [], []
        for sample, sample_records in zip(samples, records_by_sample, strict=True):
            if not sample_records:
                has_context = (sample.metadata or {}).get(columns.get("context", "")) is not None
                fields = SampleFields.model_validate({"context_key": columns["context"]} if has_context else {})
                example = example_from_sample(sample, log.eval.model, sample.target, fields)
                sample_records = [log_record(example, criteria=(), ratings=())]
            records += [with_sample_fields(record, sample.metadata or {}, columns) for record in sample_records]
            examples.append(Example(**sample_records[0]["example"]))
        for name in sorted(scorer_names):
            records += _records_of_other_scorer(name, samples, examples)
    return studies_from_records(records), {fold_name(name) for name in scorer_names}


def _open_log(path: Path) -> EvalLog:
    try:
        return read_eval_log(str(path), resolve_attachments=True)
    except Exception as error:  # A damaged log can fail in the zip, JSON or validation code.
        raise PolyjudgeError(
            f"{path} is not a readable Inspect log ({error!r:.200}). Try `inspect log recover`."
        ) from None


def _matching_scorers(samples: Iterable[EvalSample], requested: Iterable[str]) -> set[str]:
    """Returns the requested scorers that scored any sample, spelled as the log spells them."""
    logged_names: set[str] = set()
    for sample in samples:
        logged_names.update(sample.scores or ())
    folded_requested = {fold_name(name) for name in requested}
    return {name for name in logged_names if fold_name(name) in folded_requested}


def _records_of_other_scorer(name: str, samples: Sequence[EvalSample], examples: Sequence[Example]) -> list[LogRecord]:
    """Returns a log record for each sample, with another scorer's score as a rating of `quality`."""
    scores = [(sample.scores or {}).get(name) or Score.unscored() for sample in samples]
    values = [_numeric_value(score) for score in scores]
    scale = infer_scale(values)
    numbers = [value for value in values if value is not None]
    if scale is None or not all(scale.low <= number <= scale.high for number in numbers):
        raise PolyjudgeError(f"The scorer '{name}' gives no numbers on a usual scale. Export its scores to a sheet.")
    criterion = Criterion(name=UNNAMED_CRITERION, **scale.model_dump())

    records = []
    for example, score, value in zip(examples, scores, values, strict=True):
        rating = Rating(
            example=example.id,
            language=example.language,
            criterion=criterion.name,
            system=next(iter(example.responses)),
            rater=name,
            value=value,
            failure=Failure.MISSING.value if value is None else None,
            reply=score.explanation,
        )
        records.append(log_record(example, [criterion], [rating]))
    return records


def _numeric_value(score: Score) -> float | None:
    """Returns a grade letter, a yes or no, or a number as a number. Anything else gives None."""
    if str(score.value) in _GRADE_LETTERS:
        return _GRADE_LETTERS[str(score.value)]
    word = fold_name(score.value)
    if word in cells.YES_NO:
        return cells.YES_NO[word]
    return cells.number(score.value)
