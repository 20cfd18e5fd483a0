"""The replies in a saved study or a log, read again with today's parser. No model is called."""

import logging
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from polyjudge._catalog.judges import built_in_criteria, packs, parser, preset_settings
from polyjudge._judging import parse
from polyjudge._judging.plan import Question
from polyjudge._judging.probability import LEAST_MASS
from polyjudge._judging.read import dependent_verdicts, read_again, should_read_again
from polyjudge._judging.rubrics import Rubrics
from polyjudge._records.criterion import Criterion
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.judge import Judge
from polyjudge._records.rating import PARSER_FAILURES, Rating
from polyjudge._records.signature import Signature
from polyjudge._records.study import Study, iter_ratings

log = logging.getLogger("polyjudge")


def with_replies_read_again(study: Study, place: str, saved_judges: Mapping[str, Mapping[str, Any]]) -> Study:
    """Returns the study with the verdicts that today's parser finds in its saved replies. No file is changed.

    Args:
        study: A study from one folder or log.
        place: That folder or log, for messages.
        saved_judges: The judges' settings by rater, where the source keeps them.
    """
    ratings = study.ratings
    might_change = ratings["failure"].isin(PARSER_FAILURES) | (ratings["parser_version"] < parse.VERSION)
    might_change |= ratings["mass"] < LEAST_MASS
    outdated = [rating for rating in iter_ratings(ratings[might_change]) if should_read_again(rating)]
    if not outdated:
        return study
    rubrics = _rubrics_by_judge(study, outdated, saved_judges)
    changed, left = [], 0
    for rating in outdated:
        judge_rubrics = rubrics[rating.rater, rating.criterion, rating.signature]
        if judge_rubrics is None:
            left += rating.parser_version < parse.VERSION
            continue
        example = study.by_key[rating.example, rating.language]
        question = Question(example, study.criteria[rating.criterion], rating.system, rating.opponent, rating.swapped)
        fresh = read_again(rating, question, judge_rubrics.asked(question.criterion), parser())
        if (fresh.value, fresh.failure) != (rating.value, rating.failure):
            changed.append(fresh)
    if left:
        log.warning(
            "%s: %s verdicts stay as an older parser read them. To read them again, repeat the `rate` or `probe` "
            "command that made them, with this source. That makes no new call.",
            place,
            f"{left:,}",
        )
    if not changed:
        return study
    log.warning("%s: today's parser reads %d saved replies differently, and its reading is used.", place, len(changed))
    return study.with_ratings(changed)


def _rubrics_by_judge(
    study: Study, ratings: list[Rating], saved_judges: Mapping[str, Mapping[str, Any]]
) -> dict[tuple[str, str, str], Rubrics | None]:
    """Returns how each rater was asked about each criterion, or None where its replies must stay as they are."""
    keys = dict.fromkeys((rating.rater, rating.criterion, rating.signature) for rating in ratings)
    # Only the run that made those can bring them up to date, and they must stay in step with the others.
    if not dependent_verdicts(study).empty:
        return keys
    return {
        (rater, name, signature): _matching_rubrics(
            study.criteria[name], Signature.parse(signature), saved_judges.get(rater, {})
        )
        for rater, name, signature in keys
    }


def _matching_rubrics(criterion: Criterion, signature: Signature, saved: Mapping[str, Any]) -> Rubrics | None:
    """Returns the rubrics of a judge that asks about the criterion just as the signature says, if one is known.

    A reply means nothing without the scale that it was asked on, and a rating does not store that scale.
    """
    for settings in _likely_settings(saved):
        language = signature.rubric_language if signature.rubric_language in packs() else None
        # The signature shows the language of a user's own rubric too, which needs no setting.
        for rubric_language in dict.fromkeys([None, language]):
            try:
                judge = Judge(
                    scale=settings.get("scale"), criteria=settings.get("criteria", {}), rubric_language=rubric_language
                )
                # The verdict may be older than the built-in rubric of its criterion's name.
                for built_in, asks_finely in product((built_in_criteria(), {}), (True, False)):
                    rubrics = Rubrics(judge, packs(), built_in, asks_finely=asks_finely)
                    if rubrics.hash(criterion) == signature.rubric_hash:
                        return rubrics
            except PolyjudgeError:
                continue  # these settings cannot ask about this criterion at all
    return None


def _likely_settings(saved: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    yield saved
    yield from preset_settings()
