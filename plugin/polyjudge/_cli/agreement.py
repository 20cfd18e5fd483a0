"""The `agreement` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from polyjudge._records.errors import PolyjudgeError, abbreviated

from . import options
from .display import print_json, print_note, print_text
from .options import SourceOptions
from .results import print_results

if TYPE_CHECKING:
    import pandas as pd

    from polyjudge._records.study import Study
    from polyjudge._workflows.assessment import Assessment
    from polyjudge._workflows.requirements import Check

Full = Annotated[bool, Option("--full", help="After the scorecard, print every statistic of every judge.")]
By = Annotated[
    str | None,
    Option("--by", metavar="COL", help="Measure apart for each value of a field, such as system or a file's column."),
]
Require = Annotated[
    list[str] | None,
    Option(
        "--require",
        metavar="CONDITION",
        help='Exit with 1 unless this holds on every criterion, as in "spearman.low>=0.6". Repeat it for several.',
    ),
]
Table = Annotated[
    str | None,
    Option("--table", metavar="STATISTIC", help="Give one statistic, such as spearman, as judges by criteria."),
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Save the rows or the --table (.csv, .json, .md, .tex), or a figure (.pdf, .svg, .png).",
    ),
]
Context = Annotated[bool, Option(help="Add the scorecard, the human ceiling, baselines and tests between judges.")]
Epsilon = Annotated[
    float,
    Option(
        metavar="NUMBER",
        help="The alt-test's allowance: 0.1 against crowd workers, 0.2 against experts.",
    ),
]
OwnSystems = Annotated[
    list[str] | None,
    Option(
        "--own",
        metavar="JUDGE=SYSTEM",
        help="A system that is this judge's own, for self-preference. Repeat it for several.",
    ),
]

_UNMET_EXIT_CODE = 1


def agreement(
    sources: options.Sources,
    *,
    full: Full = False,
    by: By = None,
    require: Require = None,
    table: Table = None,
    output: Output = None,
    context: Context = True,
    epsilon: Epsilon = 0.1,
    own_systems: OwnSystems = None,
    json: options.Json = False,
    source: SourceOptions,
) -> None:
    """Say whether a judge is good enough, and compared with what.

    The scorecard sets the judge beside people, beside the best rater that needs no model, and
    beside other judges. It calls no model.
    """
    from polyjudge._catalog.tasks import is_yaml
    from polyjudge._data.export import check_export_path, export
    from polyjudge._sources.item_fields import split_by_field
    from polyjudge._workflows.agreement import check_options
    from polyjudge._workflows.assessment import Assessment
    from polyjudge._workflows.paper import check_paper_output, is_figure, paper_table, write_for_paper
    from polyjudge._workflows.requirements import parse_requirement

    requirements = [parse_requirement(text) for text in require or []]
    is_for_paper = table is not None or (output is not None and is_figure(output))
    if table is not None and json and not output:
        raise PolyjudgeError("--json and --table would both print. Save the table with -o.")
    if is_for_paper:
        check_paper_output(table, output)
    elif output:
        check_export_path(output)
    options.check_not_a_source(output, sources)

    study, sheets = source.read(*sources)
    own = _parse_own_systems(own_systems or [])
    check_options(study, epsilon, own)
    task_files = [name for name in sources if is_yaml(name)]
    parts = {"": study} if by is None else split_by_field(study, by, sheets, task_files)
    assessment = Assessment(parts=parts, named=source.judges or (), context=context, epsilon=epsilon, own=own)

    if output and is_for_paper:
        write_for_paper(assessment.results, table, output)
    elif output:
        export(_rows(assessment, by), output)
    if json:
        print_json(_rows(assessment, by))
    elif table is not None and not output:
        print_text(paper_table(assessment.results, table, ".md"))
    else:
        _print_assessment(assessment, study, by, [*sources, *source.arguments()], full=full)
    if output:
        print_note(f"Wrote {output}.")
    _report_checks(assessment.checks(requirements))


def _rows(assessment: "Assessment", by: str | None) -> "pd.DataFrame":
    """Returns the result rows. Under --by, the column `slice` has the field's value."""
    from polyjudge._analysis.results import results_table

    return results_table(assessment.results, *(["slice"] if by else []))


def _print_assessment(
    assessment: "Assessment", study: "Study", by: str | None, arguments: list[str], *, full: bool
) -> None:
    """Prints the scorecard, and the tables if they are asked for or there is no scorecard."""
    from polyjudge._analysis.results import results_table
    from polyjudge._analysis.scorecard.text import next_command, scorecard_text, wrapped

    scorecards = assessment.scorecards if assessment.context else {}
    if scorecards:
        print_text(scorecard_text({f"{by}: {name}" if by else "": cards for name, cards in scorecards.items()}))
    if full or not scorecards:
        for name in assessment.parts:
            if rows := [row for row in assessment.results if row.slice == name]:
                print_text(f"\n{by}: {name}\n" if by else "")
                print_results(results_table(rows, "is_advice"))
    if study.provenance:
        print_text("")
    notes = {origin.task: origin.remarks if full or not scorecards else "" for origin in study.provenance}
    credits = (f"Data: {each.citation}. Licence: {each.terms}. {notes[each.task]}" for each in study.provenance)
    for credit in dict.fromkeys(credits):  # The languages of one data set share it.
        print_text(wrapped(credit))
    if scorecards:
        more = "" if full else "--full prints every statistic. "
        print_text(f"\n{more}{next_command([card for cards in scorecards.values() for card in cards], arguments)}")


def _report_checks(checks: list["Check"]) -> None:
    """Says which requirements are met, and exits with 1 if one is not."""
    for requirement, judges, checked, shortfalls, unchecked in checks:
        if shortfalls:
            print_note(f"NOT MET: {requirement.text}, in {len(shortfalls)} of {checked} results:")
            print_note("\n".join(f"  {shortfall}" for shortfall in shortfalls))
        else:
            print_note(f"Met: {requirement.text}, in {checked} of {checked} results of {abbreviated(judges)}.")
        if unchecked:
            print_note(f"  Not checked, since {requirement.statistic} does not apply: {abbreviated(unchecked)}.")
    if any(check.shortfalls for check in checks):
        raise Exit(_UNMET_EXIT_CODE)


def _parse_own_systems(pairs: list[str]) -> dict[str, list[str]]:
    """Returns each judge's systems, from texts of the form JUDGE=SYSTEM."""
    systems_by_judge: dict[str, list[str]] = {}
    for pair in pairs:
        judge, _, system = pair.rpartition("=")
        systems_by_judge.setdefault(judge, []).append(system)
    return systems_by_judge
