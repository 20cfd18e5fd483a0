"""Writes the files that are generated from the code. `python run.py docs` runs this.

With `--check` it writes nothing, and fails if a file is out of date.
"""

import argparse
import sys
from pathlib import Path

from api_reference import api_reference
from command_reference import command_reference
from language_table import language_table

from polyjudge._workflows.schemas import SCHEMAS, schema

ROOT = Path(__file__).resolve().parents[2]


def generated_files() -> dict[str, str]:
    """Returns the text that each generated file should have, by its path in the repository."""
    files = {
        "docs/commands.md": command_reference(),
        "docs/api.md": api_reference(),
        "docs/languages.md": language_table(),
    }
    for kind in SCHEMAS:
        files[f"tasks/schemas/{kind}.json"] = schema(kind)
    return files


def is_current(path: Path, text: str) -> bool:
    return path.exists() and path.read_text(encoding="utf-8") == text


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a file is out of date")
    only_check = parser.parse_args().check

    files = generated_files()
    stale = [name for name, text in files.items() if not is_current(ROOT / name, text)]
    if only_check and stale:
        sys.exit(f"Out of date: {', '.join(stale)}. Run: python run.py docs")
    for name in stale:
        (ROOT / name).write_text(files[name], encoding="utf-8", newline="\n")
        print(f"Wrote {name}.")


if __name__ == "__main__":
    main()
