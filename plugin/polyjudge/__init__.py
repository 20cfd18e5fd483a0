"""Measure LLM judges against human ratings in any language, then use them as scorers.

Names load on first use: both harnesses import this package, and should not pay for what they do
not call.
"""

import logging
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._records.plain_text import plain_log_record as _plain_log_record

logging.getLogger("polyjudge").addFilter(_plain_log_record)

# Type checkers and editors read these imports. At run time, `__getattr__` does their work.
if TYPE_CHECKING:
    from ._building.aligning.align import align
    from ._catalog.hooks import hookimpl
    from ._catalog.metric import Metric
    from ._catalog.read_verdict import read_preference, read_score
    from ._judging.parse import Reading
    from ._records.criterion import Criterion, Rubric, Scale
    from ._records.errors import PolyjudgeError
    from ._records.example import Example, Turn
    from ._records.judge import Examples, Generation, Judge
    from ._records.rating import Failure, Rating
    from ._records.study import Study
    from ._records.task_spec import Provenance
    from ._records.verdict import Verdict
    from ._runs.probe import probe
    from ._runs.rate import rate
    from ._sources.load import load
    from ._workflows.agreement import agreement
    from ._workflows.calibrate import calibrate
    from ._workflows.rank import rank
    from ._workflows.report import report

__all__ = [
    "Criterion",
    "Example",
    "Examples",
    "Failure",
    "Generation",
    "Judge",
    "Metric",
    "PolyjudgeError",
    "Provenance",
    "Rating",
    "Reading",
    "Rubric",
    "Scale",
    "Study",
    "Turn",
    "Verdict",
    "agreement",
    "align",
    "calibrate",
    "hookimpl",
    "load",
    "probe",
    "rank",
    "rate",
    "read_preference",
    "read_score",
    "report",
]

_MODULE_BY_NAME = {
    "Criterion": "_records.criterion",
    "Example": "_records.example",
    "Examples": "_records.judge",
    "Failure": "_records.rating",
    "Generation": "_records.judge",
    "Judge": "_records.judge",
    "Metric": "_catalog.metric",
    "PolyjudgeError": "_records.errors",
    "Provenance": "_records.task_spec",
    "Rating": "_records.rating",
    "Reading": "_judging.parse",
    "Rubric": "_records.criterion",
    "Scale": "_records.criterion",
    "Study": "_records.study",
    "Turn": "_records.example",
    "Verdict": "_records.verdict",
    "agreement": "_workflows.agreement",
    "align": "_building.aligning.align",
    "calibrate": "_workflows.calibrate",
    "hookimpl": "_catalog.hooks",
    "load": "_sources.load",
    "probe": "_runs.probe",
    "rank": "_workflows.rank",
    "rate": "_runs.rate",
    "read_preference": "_catalog.read_verdict",
    "read_score": "_catalog.read_verdict",
    "report": "_workflows.report",
}


def __getattr__(name: str) -> Any:
    """Imports and returns a public name."""
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module 'polyjudge' has no attribute '{name}'")
    module = import_module(f"{__name__}.{_MODULE_BY_NAME[name]}")
    return getattr(module, name)


def __dir__() -> list[str]:
    return __all__
