"""Writes first drafts of a task and of a language pack, for a contributor to edit."""

import re
from pathlib import Path

from polyjudge._data.paths import bundled_folder
from polyjudge._records.base import checked_language
from polyjudge._records.errors import PolyjudgeError

_TASK_DRAFT = """\
task: judge_meta_{language}_{name}
class: !function polyjudge.for_lm_eval.Task
tag: [judge_meta_{language}, judge_meta_all]
version: 1
language: "{language}"
source: {{loader: file, path: {name}.csv}}
columns: {{id: item, input: input, response: response, rater: rater}}
criteria:
  # A built-in criterion brings its rubric. For your own, add `description` and `levels`.
  fluency: {{column: score, kind: ordinal, low: 1, high: 5}}
about:
  license: CC0-1.0
  citation: Who made the texts and who rated them
  labels: designed  # write `human` once the file holds people's ratings
"""
_RATINGS_DRAFT = """\
item,input,response,rater,score
1,Replace this with a question.,Replace this with its answer.,first rater,5
1,Replace this with a question.,Replace this with its answer.,second rater,4
2,Replace this with another question.,This answer replace also you must.,first rater,2
"""


def new_task(language: str, name: str, folder: Path) -> list[Path]:
    """Writes a task file and a small ratings file that it reads.

    Args:
        language: The language code of the items.
        name: The name of both files, and the end of the task's name.
        folder: Where to write them.

    Returns:
        The paths of the task file and of the ratings file.
    """
    draft = _TASK_DRAFT.format(language=checked_language(language), name=checked_name(name))
    text_by_path = {
        folder / f"{name}.yaml": schema_comment("task") + draft,
        folder / f"{name}.csv": _RATINGS_DRAFT,
    }
    return write_new_files(text_by_path)


def checked_name(name: str) -> str:
    """Returns the end of a new task's name, or raises an error."""
    if not re.fullmatch(r"[a-z0-9_]+", name):
        raise PolyjudgeError(f"'{name}' cannot be part of a task's name. Use a-z, digits and _.")
    return name


def new_pack(language: str, folder: Path) -> list[Path]:
    """Writes a copy of the English language pack, to be translated.

    Args:
        language: The language code of the new pack.
        folder: The folder whose subfolder `packs` gets the file.

    Returns:
        A list that holds the path of the file.
    """
    # The file is edited as text, which keeps the comments that explain it.
    english = (bundled_folder("scorers") / "packs" / "en.yaml").read_text(encoding="utf-8")
    draft = english.replace('language: "en"', f'language: "{checked_language(language)}"', 1)
    author_line = "written_by: model"
    author_hint = "# write `human` if a person translates it"
    draft = draft.replace(author_line, f"{author_line}  {author_hint}", 1)
    path = folder / "packs" / f"{language}.yaml"
    return write_new_files({path: schema_comment("pack") + draft})


def schema_comment(kind: str) -> str:
    """Returns the first line of a YAML file, which tells an editor where its JSON Schema is."""
    path = bundled_folder("tasks") / "schemas" / f"{kind}.json"
    return f"# yaml-language-server: $schema={path}\n"


def write_new_files(text_by_path: dict[Path, str]) -> list[Path]:
    """Writes all the files and returns their paths. If one exists already, none is written."""
    existing = [path for path in text_by_path if path.exists()]
    if existing:
        raise PolyjudgeError(f"{existing[0]} already exists, and was left as it is. Choose another name or folder.")
    for path, text in text_by_path.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return list(text_by_path)
