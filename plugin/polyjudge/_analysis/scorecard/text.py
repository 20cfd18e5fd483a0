"""The scorecard as plain text of 80 columns."""

import shlex
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from io import StringIO

from rich.console import Console
from rich.table import Table

from polyjudge._records.plain_text import plain

from . import wording
from .cards import Scorecard
from .language_map import MAP_HEADINGS, language_maps, map_cells, map_notes
from .notes import all_lines, is_shifted, meanings, section_notes, standings_notes

WIDTH = 80

# A longer name is folded, which leaves room for the conclusion.
_WIDEST_CRITERION = 24


def scorecard_text(parts: Mapping[str, Sequence[Scorecard]]) -> str:
    """Returns the cards of each language and its table of judges, and then what the conclusions mean.

    Args:
        parts: The scorecards under each heading. The heading is empty unless the items were split by a field.
    """
    console = _console()
    everything = [scorecard for scorecards in parts.values() for scorecard in scorecards]
    with console.capture() as capture:
        for heading, scorecards in parts.items():
            if heading:
                console.print(plain(f"== {heading} =="), overflow="fold")
            for scorecard in scorecards:
                _print_scorecard(console, scorecard)
        _print_notes(console, ["Brackets hold 95% intervals. 0 is chance, and 1 is perfect.", *meanings(everything)])
    maps = [map_text(scorecards) for heading, scorecards in parts.items() if not heading]
    return "\n\n".join(filter(None, [_trimmed(capture.get()), *maps]))


def map_text(scorecards: Sequence[Scorecard]) -> str:
    """Returns a line for each language and judge. It is empty if there are only a few languages."""
    console = _console()
    with console.capture() as capture:
        for judge, lines in language_maps(scorecards).items():
            console.print(plain(f"{judge} in {len(lines)} languages"), overflow="fold")
            signatures = {wording.signature(line.card) for line in lines} - {""}
            if len(signatures) == 1:  # Instructions that follow the items give each language its own.
                console.print(plain(f"signature: {signatures.pop()}"), overflow="fold")
            table = _table([heading.replace(" ", "\n") for heading in MAP_HEADINGS], map(map_cells, lines))
            table.columns[-1].no_wrap = False
            console.print(table)
            _print_notes(console, map_notes(lines))
            console.print()
    return _trimmed(capture.get()).rstrip()


def text_table(headings: Sequence[str], rows: Iterable[Sequence[str]], *, folded: Sequence[int] = ()) -> str:
    """Returns a table in the scorecard's style. The first column and those in `folded` may take several lines."""
    table = _table(headings, rows)
    for position in folded:
        table.columns[position].no_wrap = False
    console = _console()
    with console.capture() as capture:
        console.print(table)
    return _trimmed(capture.get())


def _console() -> Console:
    return Console(file=StringIO(), width=WIDTH, color_system=None, markup=False, emoji=False, force_jupyter=False)


def _trimmed(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.splitlines())


def wrapped(text: str) -> str:
    """Returns a paragraph in lines of the scorecard's width."""
    return textwrap.fill(text, WIDTH, break_on_hyphens=False)


def next_command(scorecards: Sequence[Scorecard], arguments: Sequence[str]) -> str:
    """Returns what to run next.

    Args:
        scorecards: What the user has just read.
        arguments: The sources of those verdicts and their options, as on a command line.
    """
    if any(is_shifted(line) and line.estimate.low > 0.5 for line in all_lines(scorecards)):
        purpose, command = "to map the judge's scores to the people's scale", "calibrate"
    else:
        purpose, command = "to see the plots and every item", "report"
    return plain(f"Next, {purpose}:\n  {shlex.join(['polyjudge', command, *arguments])}")


def _print_scorecard(console: Console, scorecard: Scorecard) -> None:
    for card in scorecard.cards:
        console.print(plain(wording.card_title(scorecard, card)))
        if signature := wording.signature(card):
            console.print(plain(f"signature: {signature}"), overflow="fold")
        console.print(plain(wording.headline_sentence(scorecard, card)))
        for section in card.sections:
            console.print(plain(f"\n{wording.section_title(section)}"))
            # Headings of two words take two lines, which keeps their columns narrow.
            headings = [heading.replace(" ", "\n") for heading in wording.LINE_HEADINGS]
            table = _table(headings, map(wording.line_cells, section.lines))
            table.columns[0].max_width = _WIDEST_CRITERION
            table.columns[-1].no_wrap = False
            console.print(table)
            _print_notes(console, section_notes(section))
        console.print()
    if scorecard.standings:
        console.print(plain(wording.standings_title(scorecard)))
        console.print(_table(wording.STANDING_HEADINGS, map(wording.standing_cells, scorecard.standings)))
        _print_notes(console, standings_notes(scorecard))
        console.print()


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """Returns a table in which only the first column, with the user's names, may be folded."""
    table = Table(box=None, pad_edge=False, padding=(0, 1, 0, 0))
    for position, heading in enumerate(headings):
        table.add_column(heading, no_wrap=position > 0, overflow="fold")
    for cells in rows:
        table.add_row(*map(plain, cells))
    return table


def _print_notes(console: Console, notes: Iterable[str]) -> None:
    table = Table.grid(padding=(0, 1, 0, 0))
    table.add_column()
    table.add_column(overflow="fold")
    for note in notes:
        table.add_row("*", plain(note))
    if table.rows:
        console.print(table)
