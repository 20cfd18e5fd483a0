"""Reads the files that lm-eval writes under `--log_samples` into studies."""

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from polyjudge._data.sheets import cells
from polyjudge._data.sheets.tables import PLACE, Row, read_rows
from polyjudge._data.studies.log_record import LogRecord, log_record, studies_from_records
from polyjudge._data.studies.text_cells import text_fields
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.study import Study

from .samples import SampleFields, sample_example, with_sample_fields

log = logging.getLogger("polyjudge")

# lm-eval logs each sample's value of each metric. The value of these two is our log record.
TASK_PAYLOAD_METRIC = "read"
SCORER_PAYLOAD_METRIC = "judge_scored"

RAW = "raw"
"""In place of a filter's name: the response as the model wrote it."""

_SAMPLE_START = b'{"doc_id": '


def is_samples_file(path: Path) -> bool:
    """Returns whether a file is lm-eval's log of samples, going by its first line."""
    with path.open("rb") as file:
        if path.suffix.lower() != ".jsonl" or file.read(len(_SAMPLE_START)) != _SAMPLE_START:
            return False
        return b'"filtered_resps": ' in file.readline()


def document_id(doc: Mapping[str, Any], position: int) -> str:
    """Returns an lm-eval document's `id` field, or its position in the data set if it has none."""
    if isinstance(doc.get("id"), str | int):
        return cells.name(doc["id"])
    return str(position)


def first_text(response: Any) -> str:
    """Returns the text of a response, which lm-eval's filters may leave inside nested lists."""
    while isinstance(response, list | tuple):
        response = response[0] if response else ""
    return cells.text(response)


def read_samples(path: Path, columns: Mapping[str, str]) -> tuple[list[Study], list[str]]:
    """Returns the studies in a samples file, and the names by which its responses can be chosen.

    A file written with one of our tasks or scorers holds examples and ratings. Any other file gives
    examples alone, for a judge to rate later.

    Args:
        path: The file.
        columns: The fields of the documents that hold texts, and under `response` a filter's name or `raw`.
    """
    rows = list(read_rows(path))
    choices, choice = [RAW, *dict.fromkeys(str(row.get("filter")) for row in rows)], columns.get("response")
    # lm-eval logs every document once for each filter. By default, the first filter that was judged counts.
    judged = [row for row in rows if _embedded_record(row)]
    if choice in choices:
        names = (RAW, "none") if choice == RAW else (choice,)  # `none` is lm-eval's filter that changes nothing
        judged = [row for row in judged if row.get("filter") in names]
    if judged := [row for row in judged if row.get("filter") == judged[0].get("filter")]:
        records = []
        for row in judged:
            record = _embedded_record(row)
            records.append(record if record["provenance"] else with_sample_fields(record, row["doc"], columns))
        return studies_from_records(records), choices

    samples = _with_chosen_responses(rows, choice, path)
    system = path.resolve().parent.name.replace("__", "/")  # lm-eval names the folder after the model.
    ids = {document_id(sample["doc"], sample["doc_id"]) for sample in samples}
    ids_are_unique = len(ids) == len(samples)
    records = [
        with_sample_fields(_unjudged_record(row, system, ids_are_unique), row["doc"], columns) for row in samples
    ]
    return studies_from_records(records), choices


def _embedded_record(sample: Row) -> LogRecord:
    """Returns the log record that one of our tasks or scorers left in a sample. It is empty if there is none."""
    payloads = (sample.get(metric) for metric in (TASK_PAYLOAD_METRIC, SCORER_PAYLOAD_METRIC))
    return next((payload for payload in payloads if isinstance(payload, dict)), {})


def _with_chosen_responses(rows: Sequence[Row], choice: str | None, path: Path) -> list[Row]:
    """Returns a row for each document, whose `filtered_resps` is the response to judge."""
    filters = list(dict.fromkeys(row.get("filter") for row in rows))
    default = RAW if RAW in filters else filters[0]
    samples = [row for row in rows if row.get("filter") == (choice if choice in filters else default)]
    if choice == RAW:
        return [sample | {"filtered_resps": sample["resps"]} for sample in samples]
    is_filtered = any(first_text(row["filtered_resps"]) != first_text(row.get("resps")) for row in samples)
    if is_filtered and choice not in filters:  # Any other choice is a column of a ratings file.
        message = "%s: the responses are what the filter '%s' left. For the model's own, add --column response=raw."
        log.warning(message, path.name, default)
    return samples


def _unjudged_record(sample: Row, system: str, ids_are_unique: bool) -> LogRecord:
    """Returns a log record with the sample's example and no ratings."""
    # A request to generate logs the prompt as `arg_0` and a dict of settings as `arg_1`.
    # In a request for a likelihood, `arg_1` is a text.
    arguments = sample["arguments"]["gen_args_0"]
    if not isinstance(arguments.get("arg_1"), dict):
        raise PolyjudgeError(f"{sample[PLACE]}: this task generated no text to judge. Use a generate_until task.")
    prompt = arguments["arg_0"]
    if isinstance(prompt, list):  # Chat backends log their messages as JSON, inside a list.
        prompt = json.loads(prompt[0])

    position = sample["doc_id"]
    example = sample_example(
        SampleFields(),
        id=document_id(sample["doc"], position) if ids_are_unique else str(position),
        prompt=prompt,
        system=system,
        response=first_text(sample["filtered_resps"]),
        target=sample["target"],
        metadata=sample["doc"],
        unwrapped=sample["doc"],
    )
    # lm-eval saves a list of targets as Python prints it.
    for value in sample["doc"].values():
        if isinstance(value, list) and str(value) == sample["target"]:
            example = example.model_copy(update={"alternatives": text_fields({"reference": value})["alternatives"]})
    return log_record(example, criteria=(), ratings=())
