"""The `report` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from . import options
from .display import print_note
from .options import SourceOptions

Output = Annotated[Path, Option("--output", "-o", metavar="FILE", help="The HTML file to write.")]


def report(
    sources: options.Sources,
    *,
    output: Output = Path("report.html"),
    source: SourceOptions,
) -> None:
    """Write a web page that compares judges and shows every item.

    The page is one file, and opens without a network.
    """
    from polyjudge._workflows.report import write_report

    write_report(source.load(*sources), sources, output, named=source.judges or ())
    megabytes = output.stat().st_size / 1e6
    print_note(f"Wrote {output} ({megabytes:.1f} MB). It holds all the judged texts.")
