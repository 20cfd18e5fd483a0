"""Keeps Inspect's table of results readable."""

from contextlib import suppress

from rich import get_console

# The longest name of a metric with its value, and the gap to the next column.
_COLUMN_WIDTH = 46


def keep_metric_names_whole() -> None:
    """Has Inspect print only as many scores side by side as fit. It would cut the names of their metrics."""
    fitting = max(1, get_console().width // _COLUMN_WIDTH)
    with suppress(ImportError, AttributeError):  # This is private to Inspect, and not worth a failed run.
        from inspect_ai._display.core import results

        results.SCORES_PER_ROW = min(results.SCORES_PER_ROW, fitting)
