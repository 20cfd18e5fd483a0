"""Writes a task in the language itself: a response for each level, confirmed by another judge."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from polyjudge._analysis.slices import consensus
from polyjudge._data.sheets.plain_texts import plain_texts
from polyjudge._data.tasks.writer import check_unedited, checked_task_name, write_task
from polyjudge._models.concurrency import run_sync
from polyjudge._models.writer import open_writer
from polyjudge._records.connection import Connection
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError, RunIncompleteError, abbreviated
from polyjudge._records.example import Example
from polyjudge._records.judge import Judge
from polyjudge._records.rating import Rating
from polyjudge._records.signature import same_model
from polyjudge._records.study import Study, ratings_table
from polyjudge._records.task_spec import About
from polyjudge._runs.job import plan_job
from polyjudge._runs.rate import RunResult, run_job
from polyjudge._runs.writing import INCOMPLETE_NOTE, incomplete_writing
from polyjudge._sources.load_judge import load_judge

from .designed_responses import Draft, Seed, add_questions, write_drafts
from .source_language import only_language
from .synthesis_summary import SynthesisSummary, summarize

# A scale up to 0-10 gets a response for every score, and a longer one for each described level.
_MAX_STEPS_OF_SHORT_SCALE = 11

_NOTE = "Each response was written to deserve its label. The set flatters the judge that confirmed it."


def load_seeds(sources: Sequence[str], *, documents: bool, load: Callable[..., Study]) -> Study:
    """Reads the texts to write responses to.

    Args:
        sources: Text files, folders of them, or anything that `polyjudge.load` reads.
        documents: Whether a text file is one document. Otherwise each line is a prompt.
        load: Reads sources and tables into one study, as `polyjudge.load` does.
    """
    loadable: list[str | pd.DataFrame] = []
    for source in dict.fromkeys(sources):
        table = plain_texts(Path(source), whole=documents)
        loadable.append(source if table is None else table)
    return load(*loadable)


def synthesize(
    seeds: Study,
    writer_model: str,
    grader: Judge,
    output: Path,
    connection: Connection,
    *,
    criterion_name: str | None,
    documents: bool,
    name: str | None = None,
    limit: int | None = None,
) -> tuple[SynthesisSummary, RunIncompleteError | None]:
    """Writes a response for each input and level, and saves the confirmed ones as a task.

    Args:
        seeds: The inputs, in one language.
        writer_model: The Inspect name of the model that writes.
        grader: The judge that must give a response its level. Its models must not be the writer.
        output: The folder for the task, the writer's replies and the grader's verdicts.
        connection: How calls reach both models.
        criterion_name: The rubric to write for. None takes the grader's default.
        documents: Whether the inputs are documents, which first need a question each.
        name: The new task's name. Default: made from the language and the criterion.
        limit: Use only this many inputs, from the start.

    Returns:
        How much was kept, and whether length predicts the label. And the error to end with, if the
        run is incomplete.
    """
    language = only_language(seeds)
    resolved_judge = load_judge(grader)
    criterion = resolved_judge.criterion(criterion_name)
    rubric = resolved_judge.asked(criterion)
    levels = _levels_to_write(rubric, criterion.name)
    grader_models = resolved_judge.settings.models
    if not grader_models or any(same_model(writer_model, model) for model in grader_models):
        raise PolyjudgeError(
            "A model would confirm its own mistakes. Name a different one with --grader.",
        )
    inputs = _distinct_inputs(seeds, limit)
    name = checked_task_name(name or _default_name(language, criterion))
    check_unedited(output)

    async def write() -> tuple[list[Draft], Counter[str], RunIncompleteError | None]:
        async with open_writer(writer_model, output, connection) as writer:
            if documents:
                asked, questions = await add_questions(inputs, writer)
            else:
                asked, questions = [Seed(example, example) for example in inputs], []
            drafts, dropped, responses = await write_drafts(asked, rubric, levels, writer)
        if len(asked) < len(inputs):
            dropped["no_question"] = (len(inputs) - len(asked)) * len(levels)
        return drafts, dropped, incomplete_writing(writer, output, responses or questions)

    drafts, dropped, incomplete = run_sync(write())
    if not drafts:
        raise _too_few_levels(dropped, output, incomplete)
    study, unconfirmed, incomplete_grading = _confirm(drafts, criterion, grader, output / "verdicts", connection)
    incomplete = incomplete or incomplete_grading
    dropped += unconfirmed
    if study.labels["value"].nunique() < 2:
        raise _too_few_levels(dropped, output, incomplete)

    about = About(
        license="unknown",
        citation=f"Model-written by {writer_model}, and confirmed by {abbreviated(grader_models)}",
        labels="designed",
        may_train=all(source.may_train for source in seeds.provenance),
        note=f"{INCOMPLETE_NOTE} {_NOTE}" if incomplete else _NOTE,
    )
    write_task(study, output, name, about, parallel=False)
    return summarize(study, writer_model, len(inputs), levels, dropped), incomplete


def _levels_to_write(rubric: Criterion, criterion_name: str) -> list[int]:
    """Returns the scores to write a response for, from the lowest to the highest."""
    is_short_scale = len(rubric.steps) <= _MAX_STEPS_OF_SHORT_SCALE
    levels = list(rubric.steps) if is_short_scale else sorted(rubric.levels)
    if rubric.pairwise or len(levels) < 2:
        raise PolyjudgeError(
            f"'{criterion_name}' has no levels to write for. Use a yes/no criterion or a short scale.",
        )
    return levels


def _distinct_inputs(seeds: Study, limit: int | None) -> list[Example]:
    """Returns one example for each distinct input."""
    by_input = {example.input: example for example in seeds.examples if example.input}
    inputs = list(by_input.values())[:limit]
    if not inputs or any(example.images or example.conversation for example in inputs):
        raise PolyjudgeError(
            "The source needs plain texts: a column named input, or a .txt file with one a line.",
        )
    return inputs


def _default_name(language: str, criterion: Criterion) -> str:
    safe_criterion = re.sub(r"[^A-Za-z0-9_]", "_", criterion.name)
    return f"judge_meta_{language}_{safe_criterion}_designed"


def _too_few_levels(dropped: Counter[str], output: Path, incomplete: RunIncompleteError | None) -> PolyjudgeError:
    if incomplete:
        return RunIncompleteError(f"No task was written. {incomplete}")
    causes = ", ".join(f"{count} {cause}" for cause, count in dropped.items())
    return PolyjudgeError(
        f"Fewer than two levels have a confirmed response. Dropped: {causes}. "
        f"The texts are in {output / 'replies.jsonl'}. Use a stronger writer or grader.",
    )


def _confirm(
    drafts: Sequence[Draft],
    criterion: Criterion,
    grader: Judge,
    folder: Path,
    connection: Connection,
) -> tuple[Study, Counter[str], RunIncompleteError | None]:
    """Has the grader rate the drafts, without their levels.

    Returns:
        A study of the drafts that got their level, the number of the others by cause, and the error to
        end with if calls to the grader still fail.
    """
    examples = tuple(draft.example for draft in drafts)
    study = Study(examples, {criterion.name: criterion}, ratings_table(()))
    job = plan_job(study, grader, criteria=(), language=None, limit=None)
    result = run_job(job, folder, connection, progress=True)
    scores, feedback = _scores_and_feedback(result, criterion, job.judge.settings)
    tolerance = _tolerance(criterion, level_count=len({draft.level for draft in drafts}))

    labels = []
    unconfirmed = Counter[str]()
    for example, level in drafts:
        score = scores[example.id]
        if math.isnan(score):
            unconfirmed["no_verdict"] += 1
        elif not -tolerance <= score - level < tolerance:
            unconfirmed["judge_disagreed"] += 1
        else:
            label = Rating(
                example=example.id,
                language=example.language,
                criterion=criterion.name,
                rater="designed",
                source="designed",
                value=level,
                reply=feedback.get(example.id),
            )
            labels.append(label)
    confirmed_keys = {(label.example, label.language) for label in labels}
    confirmed = replace(study, ratings=ratings_table(labels)).only(confirmed_keys)
    return confirmed, unconfirmed, result.incomplete


def _scores_and_feedback(
    result: RunResult, criterion: Criterion, settings: Judge
) -> tuple[dict[str, float], dict[str, str]]:
    """Returns the grader's scores, NaN for a failure, and its feedback. Both are by example id."""
    # The last rater is the one that decides: a jury or a panel follows its members.
    verdicts = result.study.verdicts
    verdicts = verdicts[verdicts["rater"] == result.raters[-1]]
    scores = consensus(verdicts, criterion, ["example"]).to_dict()

    # Feedback is kept for training, where a single reply explains the whole verdict.
    if settings.mode != "feedback" or settings.repeats > 1:
        return scores, {}
    explained = verdicts.dropna(subset="reply")
    return scores, dict(zip(explained["example"], explained["reply"], strict=True))


def _tolerance(criterion: Criterion, level_count: int) -> float:
    """Returns how far a score may be from a level and confirm it: half the gap between levels."""
    if len(criterion.steps) <= _MAX_STEPS_OF_SHORT_SCALE:
        return 0.5
    gap = (criterion.high - criterion.low) / max(level_count - 1, 1)
    return gap / 2
