"""polyjudge's agreement statistics as a module for Hugging Face's `evaluate.load`."""

import json
from collections.abc import Iterable
from typing import Any

import datasets
import evaluate

import polyjudge

# A figure is named after its statistic, with the suffix of the result column that it comes from.
_SUFFIX_BY_COLUMN = {"value": "", "low": "_low", "high": "_high", "stderr": "_stderr"}


class Agreement(evaluate.Metric):
    """Measures how well a judge's scores agree with human ratings.

    Load it with `evaluate.load(polyjudge.for_evaluate.__file__)`, and call its `compute` method
    with these arguments.

    Args:
        predictions: The judge's verdicts, such as 4 or "yes", with None where it gave none.
        references: The human ratings, in the same order. For several raters, give a list for each item, with
            None where one did not rate it, or a dictionary by rater.
        scale: "1-5", "0-100", "yes/no" or "bad,fair,good". Default: the narrowest usual scale that fits.
        groups: Each item's source document. Intervals resample whole documents.

    Returns:
        A dictionary with each statistic, such as `kendall`, and beside it `kendall_low`,
        `kendall_high` and `kendall_stderr`. `n` counts the items that were compared, and `n_failed`
        those without a score. An item on which the raters are evenly divided between yes and no has no
        label, and is in neither.
    """

    def _info(self) -> Any:
        # `evaluate` wants one type for each column, so every verdict and every item's ratings are kept as JSON.
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="How well a judge agrees with people.",
            citation="",
            inputs_description=Agreement.__doc__ or "",
            features=datasets.Features({"predictions": text, "references": text}),
        )

    def add_batch(self, *, predictions: Iterable[Any], references: Iterable[Any]) -> None:
        """Adds several items, for a later `compute`."""
        super().add_batch(predictions=list(map(_as_json, predictions)), references=list(map(_as_json, references)))

    def add(
        self, *, prediction: Any = None, reference: Any = None, predictions: Any = None, references: Any = None
    ) -> None:
        """Adds one item, for a later `compute`. Like `evaluate`, it takes the arguments in the plural too."""
        self.add_batch(
            predictions=[predictions if prediction is None else prediction],
            references=[references if reference is None else reference],
        )

    def _compute(
        self,
        predictions: list[Any],
        references: list[Any],
        scale: str | None = None,
        groups: list[Any] | None = None,
    ) -> dict[str, float]:
        import pandas as pd

        people = pd.DataFrame([_by_rater(json.loads(ratings)) for ratings in references], dtype=object)
        columns = {"item": range(len(predictions)), "judge": list(map(json.loads, predictions)), **people}
        if groups is not None:
            if len(groups) != len(predictions):
                raise polyjudge.PolyjudgeError(f"There are {len(groups)} groups for {len(predictions)} predictions.")
            columns["group"] = groups
        study = polyjudge.load(pd.DataFrame(columns), human=list(people), judge="judge", scale=scale)
        results = polyjudge.agreement(study, context=False)
        rows = results[results["rater"] == "judge"].to_dict("records")

        figures: dict[str, float] = {"n": int(rows[0]["n"]), "n_failed": int(rows[0]["n_failed"])}
        for row in rows:
            for column, suffix in _SUFFIX_BY_COLUMN.items():
                figures[row["statistic"] + suffix] = row[column]
        return figures


def _as_json(value: Any) -> str:
    """Returns a verdict or an item's ratings as JSON. Arrays and tensors become lists and numbers."""

    def plain(entry: Any) -> Any:
        return entry.tolist() if hasattr(entry, "tolist") else str(entry)

    return json.dumps(value, default=plain)


def _by_rater(ratings: Any) -> dict[str, Any]:
    if isinstance(ratings, dict):
        return {f"rater {name}": rating for name, rating in ratings.items()}
    listed = ratings if isinstance(ratings, list) else [ratings]
    return {f"rater {number}": rating for number, rating in enumerate(listed, 1)}
