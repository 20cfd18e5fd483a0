"""Resolves a judge together with its labelled examples, which may come from any source."""

from dataclasses import replace

from polyjudge._catalog.judges import resolve_judge
from polyjudge._data.sheets.tables import fold_name
from polyjudge._judging.example_bank import ExampleBank
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.judge import Examples, Judge
from polyjudge._records.study import Study

from .load import load


def load_judge(judge: Judge, measured: Study | None = None) -> ResolvedJudge:
    """Returns the judge with its preset applied and its examples read.

    Args:
        judge: Its settings.
        measured: The study that it is to judge. Examples that name no source come from its labels.
    """
    resolved = resolve_judge(judge)
    settings = resolved.settings.examples
    return with_examples(resolved, settings, measured) if settings else resolved


def with_examples(judge: ResolvedJudge, settings: Examples, measured: Study | None) -> ResolvedJudge:
    """Returns a judge with these examples, in place of any that it has. `measured` is as in `load_judge`."""
    if settings.source:
        try:
            study = load(settings.source, human=settings.human, scale=settings.scale)
            # A plain list of examples names no rater.
            if study.labels.empty and (column := _label_column(study)):
                study = load(settings.source, human=column, scale=settings.scale)
        except PolyjudgeError as error:
            raise PolyjudgeError(
                f"examples: {error}\nFor examples, the keys `human` and `scale` stand for --human and --scale, as in "
                "examples: {source: ratings.csv, human: [rater_1]}. For any other option, name a task file."
            ) from None
    elif measured is not None and not measured.labels.empty:
        study = measured
    else:
        raise PolyjudgeError(
            "examples: these items have no labels to take examples from. Name a file or a task that has some, "
            "as in examples: {source: ratings.csv, count: 4}."
        )
    bank = ExampleBank(study, settings) if study.examples else None
    if not bank or not bank.criteria:
        fix = (
            "Raise max_characters."
            if settings.max_characters
            else "It needs the columns response and score. Name any other column of labels under `human`."
        )
        raise PolyjudgeError(f"examples: {settings.source or 'the source'} has no labelled response to show. {fix}")
    return replace(judge, settings=judge.settings.model_copy(update={"examples": settings}), examples=bank)


def _label_column(study: Study) -> str | None:
    columns = [column for example in study.examples for column in example.source_fields]
    return next((column for column in columns if fold_name(column) in ("score", "label", "rating")), None)
