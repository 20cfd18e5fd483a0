"""What a run can take over from the verdicts that a study already has."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from polyjudge._data.studies.folder import is_study, merge_into_saved, read_study
from polyjudge._judging.plan import ItemKey, Question
from polyjudge._judging.read import dependent_verdicts, read_again, should_read_again
from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.example import TEXT_FIELDS
from polyjudge._records.rating import FINAL_FAILURES, Rating
from polyjudge._records.study import Study, iter_ratings

from .job import Job

log = logging.getLogger("polyjudge")


class RemainingWork(NamedTuple):
    """The difference between a job and a study."""

    questions: dict[str, list[Question]]
    """By rater: the questions that have no answer yet, or whose call failed."""
    read_again: list[Rating]
    """Saved ratings as today's parser reads them, where that differs from what is saved."""

    @property
    def calls(self) -> int:
        """How many calls are still to be made."""
        return sum(len(questions) for questions in self.questions.values())


def with_saved_verdicts(study: Study, folder: Path | None) -> tuple[Study, Study | None]:
    """Returns the study with all that the folder has saved, and the saved study itself if there is one."""
    if not folder or not is_study(folder):
        return study, None
    saved = read_study(folder, study)
    merged = merge_into_saved(saved, study)
    # Prompts are made from the source, and a signature does not cover an example's texts.
    for field in TEXT_FIELDS:
        lacking = [example.key for example in study.examples if not example.has_text(field.name)]
        if lost_count := sum(1 for key in lacking if merged.by_key[key].has_text(field.name)):
            log.warning(
                "%d items in %s have the text '%s', which the source lacks. New prompts leave it out, so new "
                "verdicts may not be comparable with saved ones. Restore the column, or write to a new folder.",
                lost_count,
                folder,
                field.name,
            )
    return merged, saved


def with_unique_rater(judge: ResolvedJudge, study: Study) -> ResolvedJudge:
    """Returns the judge under a name that the study has for no other judge: its own, or else `NAME #2` and so on.

    So a changed judge never gets, or mixes with, the verdicts of the earlier one.
    """
    signatures = study.ratings[["rater", "criterion", "language", "signature"]].drop_duplicates()

    def name_is_taken(candidate: ResolvedJudge) -> bool:
        saved = signatures.loc[signatures["rater"] == candidate.rater, ["criterion", "language", "signature"]]
        return any(
            candidate.for_language(language).signature(study.criteria[name]) != signature
            for name, language, signature in saved.values
        )

    if judge.calibration and judge.calibration.learned_from:
        # The map may have been fitted on this very judge, whose verdicts the study has under its earlier name.
        for rater, name, language, signature in signatures.values:
            if signature == judge.for_language(language).signature(study.criteria[name]):
                earlier = replace(judge, renamed=rater)
                if not name_is_taken(earlier):
                    return earlier

    candidate, number = judge, 1
    while name_is_taken(candidate):
        number += 1
        candidate = replace(judge, renamed=f"{judge.rater} #{number}")
    if number > 1:
        log.warning("The study holds '%s' with other settings, so this judge is '%s'.", judge.rater, candidate.rater)
    return candidate


def remaining_work(
    job: Job, study: Study, members: Sequence[ResolvedJudge], combined_raters: Collection[str] = ()
) -> RemainingWork:
    """Returns what these judges have yet to be asked, and their saved replies that read differently today.

    Args:
        job: The run.
        study: Its source, with all saved verdicts.
        members: The run's judges.
        combined_raters: The jury and the calibrated judge whose verdicts the run will bring up to date.
    """
    their_ratings = study.ratings[study.ratings["rater"].isin([member.rater for member in members])]
    answered = set()
    outdated = {}
    for rating in iter_ratings(their_ratings):
        if rating.failure is None or rating.failure in FINAL_FAILURES:
            answered.add(rating.key)
        if should_read_again(rating):
            outdated[rating.key] = rating
    if outdated:
        held_back = _items_with_other_dependents(job, study, members, combined_raters)
        outdated = {key: rating for key, rating in outdated.items() if rating.item_key not in held_back}
    work = RemainingWork({member.rater: [] for member in members}, [])
    for member in members:
        for question in job.questions:
            key = question.rating(member.rater).key
            if key not in answered:
                work.questions[member.rater].append(question)
            elif saved := outdated.get(key):
                asked = question.relabel(member.asked(question.criterion, question.example))
                rating = read_again(saved, question, asked, member.parser)
                if rating != saved:
                    work.read_again.append(rating)
    return work


def _items_with_other_dependents(
    job: Job, study: Study, members: Sequence[ResolvedJudge], combined_raters: Collection[str]
) -> set[ItemKey]:
    """Returns the items with a probe's, a jury's or a calibration's verdict that this run would leave behind."""
    raters = {member.rater for member in members}
    probe_keys = set()
    for question in job.questions:
        if question.variant.probe:
            probe_keys |= {question.rating(rater).key for rater in raters}
    items = set()
    for rating in iter_ratings(dependent_verdicts(study)):
        if rating.variant:
            is_left_behind = rating.rater in raters and rating.key not in probe_keys
        else:
            is_left_behind = rating.rater not in combined_raters
        if is_left_behind:
            items.add(rating.item_key)
    return items
