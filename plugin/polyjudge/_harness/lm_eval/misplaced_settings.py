"""Warns of a judge's settings that an lm-eval run would ignore."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

log = logging.getLogger("polyjudge")

# No backend of lm-eval has an argument with one of these names, and --model_args arrive beside --metadata.
_ONLY_OURS = frozenset(
    {"judge", "criterion", "criteria", "threshold", "preset", "context_key", "instructions_language", "rubric_language"}
)


def warn_of_misplaced_settings(metadata: Mapping[str, Any], task: str) -> None:
    """Warns of settings that stand in --metadata, but outside its key `polyjudge`."""
    if misplaced := sorted(_ONLY_OURS & metadata.keys()):
        message = """%s: '%s' in --metadata has no effect. Write --metadata '{"polyjudge": {...}}'."""
        log.warning(message, task, misplaced[0])


def warn_if_no_task_has_a_judge(metadata: Mapping[str, Any], tasks: Iterable[object]) -> None:
    """Warns if --metadata has a judge's settings, and none of the run's tasks reads them."""
    if "polyjudge" in metadata and not any(hasattr(task, "reads_judge_settings") for task in tasks):
        log.warning(
            "polyjudge: no task in this run has a judge, so the settings in --metadata have no effect. "
            "`polyjudge new judged TASK` writes a task with a judge."
        )
