"""Loads QRev (Popović 2020), in which two people marked the words of a translation that change its meaning.

A rater's score is our own: the percentage of the tokens that the rater marked.
"""

from collections.abc import Iterator

from polyjudge._data.sheets.tables import Row
from polyjudge._data.tasks.download import pinned
from polyjudge._records.task_spec import TaskSpec

_ROOT = "m-popovic/QRev-annotations/second-round"
_SYSTEMS = ("amazon", "bing", "google")
_OMISSION = "XXX"  # a token that a rater added where something is missing


def qrev(task: TaskSpec) -> Iterator[Row]:
    """Yields a row for each translation and rater."""
    sources: dict[str, str] = {}  # Each system has a copy of a sentence, and their spacing differs.
    for system in _SYSTEMS:
        stem = f"R2_en-{task.language}_{system}_adequacy-issue-types"
        files = (f"second.{task.language}.{system}.id", f"{stem}.en.txt", f"{stem}_e1.txt", f"{stem}_e2.txt")
        for names, source, *marked_lines in zip(*map(_lines, files), strict=True):
            sentence, *raters = names.split()
            for rater, line in zip(raters, marked_lines, strict=True):
                yield {
                    "id": sentence,
                    "review": sentence.rpartition("_")[0],
                    "source": sources.setdefault(sentence, _text(source)),
                    "system": system,
                    "translation": _text(marked_lines[0]),  # The raters' copies differ a little in spacing.
                    "rater": rater,
                    "share": _marked_share(line),
                }


def _lines(file: str) -> list[str]:
    return pinned(f"{_ROOT}/{file}").read_text(encoding="utf-8").removesuffix("\n").split("\n")


def _text(line: str) -> str:
    """Returns the words of a line whose tokens are `word|issue type|severity`."""
    words = [token.split("|")[0] for token in line.split()]
    return " ".join(word for word in words if word != _OMISSION)


def _marked_share(line: str) -> float | None:
    tokens = line.split()
    return 100 * sum(token.endswith(("|Minor", "|Major")) for token in tokens) / len(tokens) if tokens else None
