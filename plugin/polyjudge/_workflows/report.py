"""Runs every analysis that some sources allow, and writes the results as one HTML file."""

from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path

from polyjudge._analysis.arena import standings
from polyjudge._analysis.bias import bias_rows
from polyjudge._analysis.scorecard.cards import scorecards
from polyjudge._data.journal import replace_file
from polyjudge._data.studies.issues_file import read_analyses
from polyjudge._data.studies.votes import read_votes
from polyjudge._records.errors import PolyjudgeError, abbreviated
from polyjudge._records.issues import Analysis
from polyjudge._records.study import Study
from polyjudge._records.vote import Vote
from polyjudge._sources.load import Source, load
from polyjudge._sources.members import members_of, with_recorded_judges
from polyjudge._web.report.page import report_page

from .agreement import agreement_results
from .scorecard import named_judges

_SOURCES_IN_TITLE = 2


def report(source: Source, output: str | PathLike[str] = "report.html") -> Path:
    """Writes a web page that compares judges and shows every item. It is one file, and holds all the judged texts.

    Args:
        source: A study, or anything else that `polyjudge.load` reads.
        output: The HTML file to write.

    Returns:
        The path of that file.
    """
    names = [str(source)] if isinstance(source, str | PathLike) else []
    write_report(source if isinstance(source, Study) else load(source), names, Path(output))
    return Path(output)


def write_report(study: Study, sources: Sequence[str], output: Path, *, named: Collection[str] = ()) -> None:
    """Writes the report of a study.

    Args:
        study: The study that was loaded from `sources`.
        sources: They give the report its title. Those that are folders may also hold recurring
            issues and arena votes.
        output: The HTML file to write.
        named: The names that the user gave to --judge.
    """
    if output.suffix.lower() not in (".html", ".htm"):
        raise PolyjudgeError(f"A report is one HTML file. End '{output}' in .html.")
    if study.ratings.empty:
        raise PolyjudgeError(
            "The source has no ratings. Name the raters' columns, as with --human and --judge, or run `rate`."
        )
    analyses: list[Analysis] = []
    votes: list[Vote] = []
    for path in map(Path, sources):
        if path.is_dir():
            analyses.extend(read_analyses(path))
            votes.extend(read_votes(path))
    for analysis in analyses:
        _check_items_are_in_study(analysis, study)

    # The scorecard and the plots share these, and with them all that is computed for their slices.
    members = [with_recorded_judges(member) for member in members_of(study)]
    cards = scorecards(members, named=named_judges(study, named))
    if not cards and not study.labels.empty and not study.verdicts.empty:
        agreement_results(study, context=False)  # Raises an error that shows why no item has both.
    names = [Path(source).name or source for source in sources] or [source.task for source in study.provenance]
    page = report_page(
        study,
        title=abbreviated(names, _SOURCES_IN_TITLE) if names else output.stem,
        members=members,
        scorecards=cards,
        probes=list(bias_rows(study)),
        standings=standings(votes),
        analyses=analyses,
    )
    # A judged text may hold a lone surrogate, which UTF-8 cannot encode.
    replace_file(output, page.encode("utf-8", "replace"))


def _check_items_are_in_study(analysis: Analysis, study: Study) -> None:
    if any((item.example, item.language) not in study.by_key for item in analysis.items):
        raise PolyjudgeError(
            "The saved issues are of items that these sources rename or lack. Report that study alone."
        )
