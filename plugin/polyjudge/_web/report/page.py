"""Gathers the sections of the report, and renders it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from polyjudge._analysis.learned import learned_warnings
from polyjudge._analysis.ranking.data import ranking_data
from polyjudge._analysis.results import Result
from polyjudge._analysis.scorecard import notes, wording
from polyjudge._analysis.scorecard.cards import Scorecard
from polyjudge._analysis.scorecard.conclusions import MEANINGS
from polyjudge._analysis.scorecard.headline import Member
from polyjudge._records.issues import Analysis
from polyjudge._records.study import Study
from polyjudge._web.pages import render_page

from .agreement_plots import SliceAgreement, slice_agreement
from .explorer import explorer_data
from .failures import failure_counts
from .heat_map import heat_map
from .issue_plots import issue_plots
from .language_comparison import compare_languages
from .language_names import language_names
from .probe_plots import probe_views
from .ranking_plots import MAX_SYSTEMS, ranking_view
from .score_levels import Distribution, distributions, level_names


class Section(NamedTuple):
    """A part of the page. The navigation and the page both go by one list of these."""

    name: str
    """Its id, and the name of its template in `templates/report`."""
    link_text: str


class View(NamedTuple):
    """What a section shows for one language and criterion. It shows one view at a time."""

    language: str
    criterion: str
    """Empty for a view of the whole language."""
    content: Any


class Details(NamedTuple):
    """The content of a view in the section `details`."""

    levels: list[str]
    agreements: list[SliceAgreement]
    """One for each origin of labels."""
    distributions: list[Distribution]


def report_page(
    study: Study,
    title: str,
    *,
    members: Sequence[Member],
    scorecards: Sequence[Scorecard],
    probes: Sequence[Result],
    standings: pd.DataFrame,
    analyses: Sequence[Analysis],
) -> str:
    """Returns the HTML of the report. A section that has no rows is left out.

    Args:
        study: The examples and ratings.
        title: The heading of the page.
        members: The study's tasks.
        scorecards: Their scorecard in each language.
        probes: The rows of the probes.
        standings: The arena's ranking of judges.
        analyses: The recurring issues that `explain` saved.
    """
    agreements = [
        slice_agreement(rating_slice, member.study, _name_in_study(study, member, rating_slice.criterion.name))
        for member in members
        for rating_slice in member.slices
        if not rating_slice.verdicts.empty
    ]
    table = heat_map(agreements, scorecards)
    rankings = {(data.language, data.criterion.name): ranking_view(data) for data in ranking_data(study)}
    names = language_names([*study.ratings["language"].unique(), *standings["language"]])
    recorded_judges = _recorded_judges(member.study for member in members)
    judge_warnings = {judge: text for judge, text in study.judge_warnings.items() if judge in recorded_judges}
    judge_warnings |= learned_warnings(rating_slice for member in members for rating_slice in member.slices)
    first_judge = next(iter(table.cells), None)
    verdicts = study.verdicts
    signatures = verdicts.loc[verdicts["signature"] != "", ["rater", "criterion", "signature"]].drop_duplicates()

    has_several_languages = len(scorecards) > 1
    content_by_section = {
        Section("languages", "Languages"): has_several_languages and compare_languages(table, scorecards),
        Section("scorecard", "Scorecard"): True,
        Section("criteria", "Criteria"): not has_several_languages and len(table.cells) > 1 and len(table.columns) > 1,
        Section("details", "Plots"): _views(_details(study, agreements), study, names),
        Section("probes", "Probes"): _views(probe_views(probes), study, names),
        Section("rankings", "Rankings"): _views(rankings, study, names),
        Section("failures", "Failures"): failure_counts(study),
        Section("issues", "Issues"): [issue_plots(analysis, study, names) for analysis in analyses],
        Section("arena", "Arena"): {code: list(rows.itertuples()) for code, rows in standings.groupby("language")},
        Section("explorer", "Items"): explorer_data(study, analyses, first_judge, names, judge_warnings),
        Section("credits", "Sources"): True,
    }
    return render_page(
        "report",
        ["report.js", "item.js", "explorer.js"],
        title=title,
        sections=[section for section, content in content_by_section.items() if content],
        **{section.name: content for section, content in content_by_section.items()},
        judge_count=verdicts["rater"].nunique(),
        verdict_count=int(verdicts["value"].notna().sum()),
        label_count=len(study.labels),
        scorecards=_views({(scorecard.language, ""): scorecard for scorecard in scorecards}, study, names),
        wording=wording,
        notes=notes,
        meanings=MEANINGS,
        criterion_by_slice={agreement.rating_slice: agreement.criterion for agreement in agreements},
        heat_map=table,
        language_names=names,
        judge_warnings=judge_warnings,
        max_systems=MAX_SYSTEMS,
        provenance=study.provenance,
        signatures=list(signatures.itertuples()),
        has_unsigned_judges=bool(recorded_judges),
    )


def _views(content_by_key: Mapping[tuple[str, str], Any], study: Study, names: Mapping[str, str]) -> list[View]:
    """Returns a view for each language and criterion, by the language's name and in the study's order of criteria."""
    criteria = ["", *study.criteria]
    views = [View(language, criterion, content) for (language, criterion), content in content_by_key.items()]
    return sorted(views, key=lambda view: (names[view.language], criteria.index(view.criterion)))


def _details(study: Study, agreements: Sequence[SliceAgreement]) -> dict[tuple[str, str], Details]:
    """Returns the plots of agreement and the distributions of scores, by language and criterion."""
    agreements_by_key = defaultdict(list)
    for agreement in agreements:
        agreements_by_key[agreement.rating_slice.language, agreement.criterion].append(agreement)
    main_ratings = study.ratings[study.ratings["variant"] == ""]
    details = {}
    for (language, name), ratings in main_ratings.groupby(["language", "criterion"]):
        criterion = study.criteria[name]
        details[language, name] = Details(
            level_names(criterion), agreements_by_key[language, name], distributions(ratings, criterion)
        )
    return details


def _name_in_study(study: Study, member: Member, criterion: str) -> str:
    """Returns the name of a task's criterion in the whole study, where it has a prefix if tasks share it."""
    prefixed = f"{member.task}:{criterion}"
    return prefixed if prefixed in study.criteria else criterion


def _recorded_judges(studies: Iterable[Study]) -> set[str]:
    """Returns the judges that polyjudge did not run."""
    judges: set[str] = set()
    for study in studies:
        verdicts = study.verdicts
        judges.update(verdicts.loc[verdicts["signature"] == "", "rater"].unique())
    return judges
