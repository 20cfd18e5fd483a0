"""Collects people's ratings, or their votes on judges, into a saved study."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from polyjudge._catalog.judges import resolve_judge
from polyjudge._data.journal import open_journal
from polyjudge._data.sheets.rows import SheetRows
from polyjudge._data.studies.folder import is_study, open_study, read_study
from polyjudge._data.studies.renaming import aligned_with_saved
from polyjudge._data.studies.votes import VOTES, read_votes
from polyjudge._judging.plan import Question
from polyjudge._records.criterion import parse_scale
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.judge import Judge
from polyjudge._records.study import Study
from polyjudge._runs.job import Job, plan_job
from polyjudge._web.annotation.arena_session import ArenaSession
from polyjudge._web.annotation.links import links_for
from polyjudge._web.annotation.names import name_key, normalized_name
from polyjudge._web.annotation.rating_session import COLLECTED_SIGNATURE, RatingSession
from polyjudge._web.annotation.session import AnnotationSession
from polyjudge._web.annotation.skips import open_skips

from . import annotate_restart as restart
from .annotate_criteria import check_scales, limited_to_row_criteria, with_criteria_to_ask
from .annotate_tasks import CollectedTask, write_task_files

log = logging.getLogger("polyjudge")

_SETTINGS_OF_THE_PAGE = {"preset", "template", "criteria", "reference", "rubric_language"}


@dataclass(frozen=True, kw_only=True)
class Access:
    """Where the page is served, and to whom."""

    port: int
    """The port, or 0 for any free one."""
    host: str | None = None
    """The address to listen on. With one, every rater needs a link. Default: this machine alone."""
    rater: str = ""
    """The name that the page offers. With a host, this person is invited too."""
    invited: Sequence[str] = ()
    """The people who get a link."""

    def __post_init__(self) -> None:
        if self.host is None:
            if self.invited:
                raise PolyjudgeError("--invite makes links for other machines. Add --host, or remove it.")
        elif not self.host.strip():
            raise PolyjudgeError("--host is empty. Give an address of this machine, or 0.0.0.0 for all of them.")
        elif not self.link_holders:
            raise PolyjudgeError("With --host, each rater needs a link. Name each one with --invite NAME.")
        keys = [name_key(normalized_name(name)) for name in self.invited]
        twice = [name for name, key in zip(self.invited, keys, strict=True) if keys.count(key) > 1]
        if twice:
            raise PolyjudgeError(f"'{twice[0]}' is invited twice. Give each person a name of their own.")

    @property
    def link_holders(self) -> list[str]:
        """Everybody who gets a link if there is a host."""
        return [*self.invited, self.rater] if self.rater else list(self.invited)


def annotate(
    study: Study,
    sheets: Sequence[SheetRows],
    output: Path,
    *,
    arena: bool,
    access: Access,
    criteria: Sequence[str],
    scale: str | None,
    language: str | None,
    settings: Judge,
    limit: int | None,
) -> list[CollectedTask]:
    """Serves the rating page until Ctrl-C, and saves each answer as it is given.

    Args:
        study: The texts to rate.
        sheets: The ratings files among the study's sources.
        output: The folder of the study that gets the answers.
        arena: Whether people vote between two judges' verdicts. Otherwise they rate responses.
        access: Where the page is served, and to whom.
        criteria: The names of the criteria to ask about. Default: the source's, or those of an earlier sitting.
        scale: The scale to ask on, such as "0-100". Default: each criterion's own.
        language: The language of the items that state none. Default: that of an earlier sitting.
        settings: They choose the texts and the words of the rubric, as they would for a judge.
        limit: The largest number of responses or pairs to show. Default: all.

    Returns:
        The tasks of this sitting that have people's ratings. The arena has none.
    """
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise PolyjudgeError('The page needs FastAPI. In a clone of polyjudge, run: pip install ".[annotate]"')
    _check_settings(settings)
    judge = resolve_judge(settings)
    stated_scale = parse_scale(scale) if scale else None
    saved = read_study(output) if is_study(output) else None

    earlier = []
    if saved:
        earlier = list(saved.criteria.values()) if arena else restart.criteria_asked_before(saved, output)
    # Ratings collected earlier would change the sample and the pairs from one sitting to the next.
    study = replace(study, ratings=study.ratings[study.ratings["signature"] != COLLECTED_SIGNATURE])
    study, names = with_criteria_to_ask(study, sheets, names=criteria, scale=stated_scale, earlier=earlier, judge=judge)
    if language:
        study = study.in_language(language)
    if saved:
        study = aligned_with_saved(study, saved)
        restart.check_not_renamed(study, saved, output)
    job = plan_job(limited_to_row_criteria(study), settings, criteria=names, language=None, limit=limit, output=output)
    # People can type a fraction, so they need no finer scale than the criterion's own.
    job = replace(job, study=replace(job.study, examples=study.examples), judge=replace(job.judge, asks_finely=False))
    check_scales(job.questions, stated_scale, job.judge)
    if saved:
        restart.check_same_questions(job.questions, job.judge, saved, output)
    if arena:
        _collect_votes(job, output, access)
        return []
    if saved:
        restart.check_same_view(job.questions, job.judge, saved, output)
    return _collect_ratings(job, output, access)


def _check_settings(settings: Judge) -> None:
    if settings.examples:
        raise PolyjudgeError("The rating page shows no examples. Remove that setting, and put them in the rubric.")
    if settings.scale or settings.models or settings.calibration:
        raise PolyjudgeError(
            "People rate on the criterion's own scale. Remove the settings scale, model and calibration. "
            "To choose a scale, give --scale."
        )
    changed = settings.model_dump(exclude_defaults=True).keys()
    if unused := sorted(changed - _SETTINGS_OF_THE_PAGE):
        log.warning("These settings change nothing on the page: %s.", ", ".join(unused))


def _questions_for_people(job: Job, saved: Study) -> list[Question]:
    """Returns each question once, where a judge gets repeats and both orders of a pair.

    The examples are the saved ones, which a judge will get. They may have texts that the source lacks.
    """
    return [
        question._replace(example=saved.by_key[question.example.key])
        for question in job.questions
        if not question.swapped and question.repeat == 0
    ]


def _collect_votes(job: Job, output: Path, access: Access) -> None:
    with open_study(output) as study_writer:
        study_writer.add(job.study, {})
    saved = read_study(output)
    questions = _questions_for_people(job, saved)
    with open_journal(output / VOTES) as journal, open_skips(output, arena=True) as skips:
        _serve(ArenaSession(questions, job.judge, skips, saved, read_votes(output), journal), output, access)


def _collect_ratings(job: Job, output: Path, access: Access) -> list[CollectedTask]:
    with open_study(output) as study_writer, open_skips(output, arena=False) as skips:
        study_writer.add(job.study, {})
        saved = read_study(output)
        questions = _questions_for_people(job, saved)
        restart.record_view(questions, job.judge, output)
        tasks = write_task_files(saved, questions, output)
        _serve(RatingSession(questions, job.judge, skips, saved, study_writer), output, access)
    labels = read_study(output).labels
    people = labels[labels["source"] == "human"]
    rated = set(zip(people["language"], people["criterion"], strict=True))
    return [task for task in tasks if (task.language, task.criterion) in rated]


def _serve(session: AnnotationSession[Any], output: Path, access: Access) -> None:
    from polyjudge._web.annotation.server import serve

    offered_name = session.checked_name(access.rater) if access.rater else ""
    links = None
    if access.host:
        links = links_for(output, [session.checked_name(name) for name in access.link_holders])
    with suppress(KeyboardInterrupt):
        serve(session, host=access.host, port=access.port, rater=offered_name, links=links)
