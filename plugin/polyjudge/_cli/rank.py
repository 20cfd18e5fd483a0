"""The `rank` command."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from polyjudge._records.errors import PolyjudgeError

from . import options
from .display import print_note
from .judging import judge_runs
from .leaderboards import show_leaderboards
from .options import ConnectionOptions, JudgeOptions, SourceOptions

JUDGING = "Judging the responses first"

Anchor = Annotated[
    str | None,
    Option(metavar="SYSTEM", help="Compare every system with this one only."),
]
HumanRanking = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="People's ranking: a table with the columns system, and score or rank.",
    ),
]
RankingColumn = Annotated[
    str | None,
    Option(metavar="COL", help="Another column of that table."),
]
RankingBetter = Annotated[
    Literal["lower", "higher"] | None,
    Option(metavar="END", help="Which end of that column is better: lower or higher. Default: lower for ranks."),
]
Separate = Annotated[
    tuple[str, str] | None,
    Option(
        metavar="A B",
        help="Estimate how many items it takes to tell these systems apart. Default: the top two.",
    ),
]
Models = Annotated[
    list[str] | None,
    Option(
        "--model",
        metavar="MODEL",
        help="First have this model judge the responses. Repeat it for a jury.",
        rich_help_panel=JUDGING,
    ),
]
Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="DIR",
        help="The folder for its verdicts. If a run stops, the same command resumes it.",
        rich_help_panel=JUDGING,
    ),
]
Pilot = Annotated[
    int | None,
    Option(
        min=1,
        metavar="N",
        help="Judge all pairs of systems on this many prompts, to choose an anchor.",
        rich_help_panel=JUDGING,
    ),
]


def rank(
    sources: options.Sources,
    *,
    anchor: Anchor = None,
    human_ranking: HumanRanking = None,
    ranking_column: RankingColumn = None,
    ranking_better: RankingBetter = None,
    separate: Separate = None,
    models: Models = None,
    output: Output = None,
    pilot: Pilot = None,
    dry_run: options.DryRun = False,
    json: options.Json = False,
    judge: JudgeOptions,
    criteria: options.Criteria = None,
    language: options.Language = None,
    connection: ConnectionOptions,
    source: SourceOptions,
) -> None:
    """Rank systems, and say how certain the ranking is.

    It ranks by the ratings that the source has. With --model, that model judges the responses
    first.
    """
    from polyjudge._data.sheets.ranking_table import read_ranking
    from polyjudge._workflows.judge_first import study_to_rank
    from polyjudge._workflows.rank import rank_results

    if (ranking_column or ranking_better) and not human_ranking:
        raise PolyjudgeError("--ranking-column and --ranking-better describe --human-ranking FILE. Give that too.")
    judges_first = models or judge.preset or dry_run
    if not judges_first and (pilot or output or judge.settings):
        raise PolyjudgeError("--pilot, -o and --set apply to judging. Name the judge with --model.")

    human_scores = read_ranking(human_ranking, ranking_column, ranking_better) if human_ranking else None
    with judge_runs(output, connection.to_connection(), dry_run=dry_run, json=json) as run:
        study = study_to_rank(
            source.load(*sources, language=language),
            judge.to_judge(models) if judges_first else None,
            run,
            criteria=criteria or (),
            anchor=anchor,
            pilot=pilot,
            output=output,
        )
        results = rank_results(study, anchor=anchor, human_ranking=human_scores, separate=separate)
        show_leaderboards(results, json=json)
        for remarks in dict.fromkeys(origin.remarks for origin in study.provenance if origin.derived):
            print_note(remarks)
