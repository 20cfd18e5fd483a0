"""A judge's verdicts on a study, saved as they arrive."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from polyjudge._data.studies.folder import StudyWriter, open_study
from polyjudge._judging.plan import Item
from polyjudge._judging.rubrics import CriterionChoice
from polyjudge._models.concurrency import progress_bar, run_sync
from polyjudge._records.calibration import Calibration
from polyjudge._records.connection import DEFAULT_CONCURRENCY, Connection
from polyjudge._records.errors import PolyjudgeError, RunIncompleteError
from polyjudge._records.judge import Judge
from polyjudge._records.rating import Rating
from polyjudge._records.study import Study, iter_ratings

from .grader import Grader, open_grader
from .job import Job, plan_job
from .leakage import leakage_warnings
from .outcome import incomplete_run, warn_of_unread
from .resume import RemainingWork, remaining_work, with_saved_verdicts, with_unique_rater

log = logging.getLogger("polyjudge")


class RunResult(NamedTuple):
    """What a run gives."""

    study: Study
    """The source with all verdicts, saved and new."""
    raters: list[str]
    """The run's judges, and the jury or calibrated judge made of them."""
    new: list[Rating]
    """A rating for each call that was made."""
    incomplete: RunIncompleteError | None
    """Set if calls still fail, or if a judge gave no verdict at all."""


def rate(
    study: Study,
    judge: Judge,
    *,
    criteria: CriterionChoice | Sequence[CriterionChoice] = (),
    language: str | None = None,
    output: str | PathLike[str] | None = None,
    limit: int | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    retries: int | None = None,
    timeout: int | None = None,
    rpm: float | None = None,
    max_wait: float | None = None,
    model_args: Mapping[str, Any] | None = None,
    progress: bool = True,
) -> Study:
    """Has a judge rate a study. Verdicts that the study already has are not asked for again.

    Args:
        study: What to judge, from `polyjudge.load`.
        judge: The judge's settings, which must name its model.
        criteria: What to judge it on: names of the study's, built-in or the judge's criteria, or your own as
            dictionaries. Default: all of the study's.
        language: The language of items that state none.
        output: A folder that saves each verdict at once, and from which an interrupted run resumes.
        limit: Judge only this many responses or pairs, as a fair sample.
        concurrency: How many calls may be in flight at once.
        retries: Further attempts after a failed call. Default: 3, and a busy server is waited for until `max_wait`.
        timeout: Seconds that a call may wait while the server answers no call. Default: 120.
        rpm: The most calls per minute to each model. Default: as many as the server takes.
        max_wait: Seconds to wait for a server that accepts no call. Default: 300 if it is busy, 30 if it is down.
        model_args: Passed to Inspect's `get_model`, such as `base_url`. They are never saved.
        progress: Whether to show a progress bar.

    Returns:
        The study with the judge's verdicts added.
    """
    job = plan_job(study, judge, criteria=criteria, language=language, limit=limit, output=output)
    connection = Connection(
        concurrency=concurrency,
        retries=retries,
        timeout=timeout,
        rpm=rpm,
        max_wait=max_wait,
        model_args=model_args or {},
    )
    result = run_job(job, output, connection, progress=progress)
    if result.incomplete:
        log.warning("%s", result.incomplete)
    return result.study


def run_job(job: Job, output: str | PathLike[str] | None, connection: Connection, *, progress: bool) -> RunResult:
    """Makes the calls that the job still needs. The arguments are those of `rate`."""
    folder = Path(output) if output else None

    if not job.judge.settings.models and job.judge.calibration and job.judge.calibration.learned_from:
        return _map_saved_verdicts(job, job.judge.calibration, folder)

    async def open_and_run() -> RunResult:
        async with open_grader(job.judge, connection) as grader:
            with open_study(folder) if folder else nullcontext() as writer:
                # The folder is read under the writer's lock, so that no other run can add to it meanwhile.
                study, grader = _begin(job, folder, grader, writer)
                return await _run(job, study, grader, writer, progress)

    return run_sync(open_and_run())


def _map_saved_verdicts(job: Job, calibration: Calibration, folder: Path | None) -> RunResult:
    """Applies an aligned judge's map to the verdicts that the source has. No model is opened."""
    with open_study(folder) if folder else nullcontext() as writer:
        study, saved = with_saved_verdicts(job.study, folder)
        present = set(study.verdicts[["rater", "criterion", "signature"]].itertuples(index=False, name=None))
        asked = {question.criterion.name for question in job.questions}
        for term in (term for fit in calibration.fits for term in fit.terms if term.criterion in asked):
            if (term.rater, term.criterion, term.signature) not in present:
                raise PolyjudgeError(
                    f"The judge has no model, and the source has no verdicts of '{term.rater}' on {term.criterion} "
                    "for its map. Name a model, or in a ratings file name that column with --judge."
                )
        grader = Grader([job.judge], [])
        _warn_of_leakage(job, grader)
        _check_calibration(job, study, grader)
        study = study.with_ratings(_changed_combined_ratings(job, study, grader))
        if writer:
            writer.add(study, {}, saved)
    return RunResult(study, [grader.rater], [], None)


def _begin(job: Job, folder: Path | None, grader: Grader, writer: StudyWriter | None) -> tuple[Study, Grader]:
    """Saves the source, and returns it with all saved verdicts, and the grader under names that are free."""
    study, saved = with_saved_verdicts(job.study, folder)
    grader = Grader([with_unique_rater(member, study) for member in grader.members], grader.backends)
    _warn_of_leakage(job, grader)
    _check_calibration(job, study, grader)
    if writer:
        settings = {
            member.rater: member.settings.model_dump(mode="json", exclude_defaults=True) for member in grader.members
        }
        writer.add(study, settings, saved)
    return study, grader


async def _run(job: Job, study: Study, grader: Grader, writer: StudyWriter | None, progress: bool) -> RunResult:
    def save(ratings: list[Rating]) -> None:
        if writer:
            writer.append(ratings)

    work = remaining_work(job, study, grader.members, grader.combined_raters)
    if work.read_again:
        log.warning("%s saved replies were read again with today's parser.", f"{len(work.read_again):,}")
        save(work.read_again)
    new = await _ask(grader, work, save, progress)
    study = study.with_ratings([*work.read_again, *new])

    raters = [member.rater for member in grader.members]
    incomplete = incomplete_run(_ratings_of_job(job, study, raters))
    if not incomplete:
        warn_of_unread(new, "Warning")
    if grader.combined_raters:
        raters.append(grader.rater)
        combined = _changed_combined_ratings(job, study, grader)
        save(combined)
        study = study.with_ratings(combined)
    return RunResult(study, raters, new, incomplete)


def _ratings_of_job(job: Job, study: Study, raters: Sequence[str]) -> list[Rating]:
    keys = {question.rating(rater).key for question in job.questions for rater in raters}
    return [rating for rating in iter_ratings(study.ratings[study.ratings["rater"].isin(raters)]) if rating.key in keys]


async def _ask(
    grader: Grader, work: RemainingWork, save: Callable[[list[Rating]], None], progress: bool
) -> list[Rating]:
    """Makes the remaining calls, and saves and counts each rating as it arrives."""
    new = []
    totals: Counter[str] = Counter()
    with progress_bar(work.calls, "Judging", shown=progress) as bar:

        def receive(rating: Rating) -> None:
            save([rating])
            new.append(rating)
            totals["failed"] += 1 if rating.failure else 0
            totals["tokens_in"] += rating.input_tokens
            totals["tokens_out"] += rating.output_tokens
            bar.set_postfix_str(", ".join(f"{name}={total:,}" for name, total in totals.items()), refresh=False)
            bar.update()

        await grader.ask(work.questions, receive)
    return new


def _warn_of_leakage(job: Job, grader: Grader) -> None:
    if job.study.labels.empty:
        return
    for member in grader.members:
        for warning in leakage_warnings(member, job.study.examples):
            log.warning("Warning: %s", warning)


def _check_calibration(job: Job, study: Study, grader: Grader) -> None:
    """Raises an error, before any call, if the calibration is for other judges or its name is taken."""
    if not grader.calibrated:
        return
    grader.calibrated.check(job.items[0])
    saved_signatures = set(study.ratings.loc[study.ratings["rater"] == grader.rater, "signature"])
    if saved_signatures - {grader.calibrated.signature}:
        raise PolyjudgeError(f"The study holds '{grader.rater}' from another calibration. Give this one a `name`.")


def _changed_combined_ratings(job: Job, study: Study, grader: Grader) -> list[Rating]:
    """Returns the ratings of the jury and the calibrated judge that the study lacks, or has out of date."""
    by_item = defaultdict(list)
    for rating in iter_ratings(study.verdicts):
        by_item[rating.item_key].append(rating)
    changed = []
    for item in _items_to_combine(job, study, grader):
        saved = by_item[item.key]
        changed += [rating for rating in grader.combine(item, saved) if rating not in saved]
    return changed


def _items_to_combine(job: Job, study: Study, grader: Grader) -> Iterator[Item]:
    """Yields the job's items, and all others that this jury has rated, so that one rule has made all its verdicts."""
    yield from job.items
    in_job = {(item.key, criterion.name) for item in job.items for criterion in item.criteria}
    verdicts = study.verdicts
    saved = verdicts[(verdicts["rater"] == grader.rater) & ~verdicts["swapped"]]
    for rating in iter_ratings(saved):
        if (rating.item_key, rating.criterion) not in in_job:
            example = study.by_key[rating.example, rating.language]
            yield Item(example, rating.system, rating.opponent, (study.criteria[rating.criterion],))
