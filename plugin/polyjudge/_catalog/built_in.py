"""What polyjudge ships, added through the hooks that any plugin uses."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from polyjudge._data.paths import bundled_folder

from .hooks import hookimpl


@hookimpl
def register_folders() -> list[Path]:
    """Returns the folders of the built-in tasks, packs and presets."""
    return [bundled_folder("tasks"), bundled_folder("scorers")]


@hookimpl
def register_loaders() -> dict[str, Callable[..., Any]]:
    """Returns the built-in loaders. They are imported only here, since listing tasks does not need them."""
    from polyjudge._data.tasks.loaders import (
        basse,
        descriptions,
        generic,
        llmbar,
        mjudge,
        multiwikiqa,
        pariksha,
        qrev,
        truthfulqa,
        wmt24_spans,
    )

    from .basse_reread import basse_judges_reread

    loaders: list[Callable[..., Any]] = [
        generic.file,
        generic.lines,
        generic.hub,
        generic.study,
        generic.feedback_collection,
        basse.basse,
        basse.basse_judges,
        basse_judges_reread,
        descriptions.descriptions,
        llmbar.llmbar,
        llmbar.llmbar_judges,
        mjudge.mjudge,
        multiwikiqa.multiwikiqa,
        pariksha.pariksha,
        pariksha.pariksha_judges,
        pariksha.pariksha_pairs,
        pariksha.pariksha_pairs_judges,
        qrev.qrev,
        truthfulqa.truthfulqa,
        wmt24_spans.wmt24_spans,
        wmt24_spans.wmt24_spans_judges,
    ]
    return {loader.__name__: loader for loader in loaders}
