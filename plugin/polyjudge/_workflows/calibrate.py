"""Maps judges' verdicts to the human scale, and corrects systems' means."""

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from polyjudge._analysis.calibration import CannotFitError, fit_panel
from polyjudge._analysis.corrected_means import corrected_mean_rows
from polyjudge._analysis.results import Result, results_table
from polyjudge._analysis.slices import rating_slices
from polyjudge._data.journal import replace_file
from polyjudge._records.calibration import Calibration, Fit
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.study import Study

log = logging.getLogger("polyjudge")


def calibrate(
    study: Study,
    *,
    output: str | PathLike[str] | None = None,
    other_criteria: bool = True,
    length: bool = True,
    width: float | None = None,
) -> pd.DataFrame:
    """Fits the study's judges to its labels, for each language and criterion.

    Args:
        study: A study with both labels and verdicts.
        output: A JSON file for the fit, which a judge's `calibration` setting then names.
        other_criteria: Whether verdicts on the study's other criteria are used.
        length: Whether the response's length is used.
        width: Also say how many more labels would make each corrected mean's interval this wide.

    Returns:
        Result rows, with a `system` column. The fit is the rater `panel`, and its rows are
        measured on held-out documents. Where judges rated more items than people did, there are
        also rows with each system's corrected mean.
    """
    _check_arguments(study, output, width)
    fits: list[Fit] = []
    results: list[Result] = []
    problems: list[str] = []
    for rating_slice in rating_slices(study):
        try:
            fit, fit_results = fit_panel(
                rating_slice,
                study,
                other_criteria=other_criteria,
                length=length,
            )
        except CannotFitError as reason:
            criterion = rating_slice.criterion.name
            problems.append(f"No fit for {criterion} ({rating_slice.language}): {reason}.")
        else:
            fits.append(fit)
            results += fit_results
        results += corrected_mean_rows(rating_slice, width)

    if not results or (output and not fits):
        raise PolyjudgeError("\n".join(problems))
    if width and not any(row.statistic == "corrected_mean" for row in results):
        raise PolyjudgeError("width applies to corrected means, and every judged item here has a label. Remove it.")
    for problem in problems:
        log.warning(problem)
    if output:
        _save(fits, study, Path(output))
    return results_table(results, "system")


def _check_arguments(study: Study, output: str | PathLike[str] | None, width: float | None) -> None:
    if not isinstance(study, Study) or study.labels.empty or study.verdicts.empty:
        raise PolyjudgeError("Calibration needs a study with both human ratings and a judge's verdicts.")
    if width is not None and not width > 0:  # Written so that NaN is refused too.
        raise PolyjudgeError(f"width must be above 0, not {width}.")
    if output and Path(output).suffix != ".json":
        raise PolyjudgeError(f"A calibration is saved as JSON. End '{output}' in .json.")


def _save(fits: Sequence[Fit], study: Study, path: Path) -> None:
    """Saves one fit for each language and criterion, with the criteria that the fits use."""
    criterion_names = set()
    for fit in fits:
        criterion_names.add(fit.criterion)
        criterion_names.update(term.criterion for term in fit.terms)
    # A fit to human labels comes last, and so replaces a fit to labels of another origin.
    human_last = sorted(fits, key=lambda fit: fit.labels == "human")
    chosen_fits = {(fit.language, fit.criterion): fit for fit in human_last}
    calibration = Calibration(
        criteria={name: study.criteria[name] for name in sorted(criterion_names)},
        fits=tuple(chosen_fits.values()),
    )
    only_of_align: dict[str, Any] = {"learned_from": True, "fits": {"__all__": {"ngrams"}}}
    replace_file(path, calibration.model_dump_json(indent=1, exclude=only_of_align).encode() + b"\n")
