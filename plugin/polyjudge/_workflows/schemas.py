"""Generates the JSON Schemas in `tasks/schemas`, with which editors check YAML files."""

import json
from typing import Any

from polyjudge._records.base import Record
from polyjudge._records.judge import Judge
from polyjudge._records.language_pack import LanguagePack
from polyjudge._records.task_spec import TaskSpec

SCHEMAS: dict[str, type[Record]] = {"task": TaskSpec, "pack": LanguagePack, "judge": Judge}
"""The record behind each kind of YAML file."""

_DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema(kind: str) -> str:
    """Returns the text of a JSON Schema.

    Args:
        kind: A key of `SCHEMAS`.
    """
    content = SCHEMAS[kind].model_json_schema()
    if kind == "task":
        _adapt_to_task_files(content)
    if kind == "judge":
        # In a file, a criterion takes its name from its key.
        del content["$defs"]["Criterion"]["required"]
    return json.dumps({"$schema": _DIALECT} | content, indent=1) + "\n"


def _adapt_to_task_files(content: dict[str, Any]) -> None:
    """Changes the schema of the task record in the places where a task's YAML file differs."""
    properties = content["properties"]
    properties["include"] = {"type": "string", "description": "A file with shared keys."}
    for name, field in content["$defs"]["About"]["properties"].items():
        properties[f"about.{name}"] = field
    # Editors drop the `!function` tag before they check the value.
    properties["class"] = {"type": "string", "pattern": r"polyjudge\.for_lm_eval\.Task$"}
    # With `include`, any key may come from the other file.
    content["anyOf"] = [{"required": content.pop("required")}, {"required": ["include"]}]
