"""What a requirement is checked on: each judge, in each language and on each criterion."""

import logging
from collections.abc import Iterator, Sequence

from polyjudge._analysis.learned import has_learned_much
from polyjudge._analysis.results import Result
from polyjudge._analysis.scorecard.cards import headline
from polyjudge._analysis.scorecard.reading import items_read
from polyjudge._analysis.slices import rating_slices
from polyjudge._analysis.statistics import HEADLINE
from polyjudge._records.base import UNKNOWN_LANGUAGE
from polyjudge._records.errors import abbreviated
from polyjudge._records.study import Study
from polyjudge._sources.members import members_of

from .requirements import Subject

log = logging.getLogger("polyjudge")


def subjects_of(study: Study, part: str, judges: Sequence[str], rows: Sequence[Result]) -> Iterator[Subject]:
    """Yields the subjects of a study. A judge without a verdict on any of its labelled items is one with no rows.

    Args:
        study: The whole study, or the part that has one value of a field.
        part: That value.
        judges: The judges in question.
        rows: The study's rows of `agreement`.
    """
    slices = list(rating_slices(study))
    members = members_of(study)
    if not slices:
        return
    for judge in judges:
        asked = [rating_slice for rating_slice in slices if items_read(rating_slice, judge)[1]]
        if not asked:
            yield Subject(_name(judge, part), "", [])
            continue
        if unasked := [_name(s.criterion.name, s.language, part) for s in slices if s not in asked]:
            log.warning("Not checked, since %s was not asked: %s.", judge, abbreviated(f"({n})" for n in unasked))

        for rating_slice in asked:
            criterion, language, origin = rating_slice.criterion.name, rating_slice.language, rating_slice.origin
            key = (judge, criterion, language)
            own = [
                row for row in rows if (row.rater, row.criterion, row.language) == key and row.labels in (origin, "")
            ]
            name = _name(*key, "" if origin == "human" else f"{origin} labels", part)
            yield Subject(name, criterion, own, *items_read(rating_slice, judge), has_learned_much(rating_slice, judge))
        for language in dict.fromkeys(rating_slice.language for rating_slice in asked):
            estimate = headline([member for member in members if member.language == language], judge)
            row = Result(judge, "", language).of(HEADLINE, estimate)
            row = row.if_undefined("too few verdicts were read, or all labels are the same")
            has_learned = any(has_learned_much(each, judge) for each in asked if each.language == language)
            yield Subject(_name(judge, language, part), "", [row], has_learned=has_learned)


def _name(*parts: str) -> str:
    return ", ".join(part for part in parts if part not in ("", UNKNOWN_LANGUAGE))
