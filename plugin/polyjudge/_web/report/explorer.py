"""Packs the data of the report's list of items, which `explorer.js` shows.

An item is one response or pair on one criterion. A small index of all items is unpacked when the
page opens. The texts and replies are in parts, and a part is unpacked when one of its items opens.
"""

import base64
import gzip
import io
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from polyjudge._analysis.slices import consensus
from polyjudge._data import images
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.issues import Analysis
from polyjudge._records.rating import JUDGE
from polyjudge._records.study import Study, iter_ratings
from polyjudge._web.example_texts import example_texts_json

_ITEM_KEY = ["example", "language", "criterion", "system", "opponent"]
_PART_CHARACTERS = 1_000_000
_MAX_IMAGE_PIXELS = (900, 900)


class ExplorerData(NamedTuple):
    """The packed texts that the page holds in script elements."""

    packed_index: str
    packed_parts: list[str]


def explorer_data(
    study: Study,
    analyses: Sequence[Analysis],
    first_judge: str | None,
    language_names: Mapping[str, str],
    judge_warnings: Mapping[str, str],
) -> ExplorerData | None:
    """Returns the data of the list of items, or None if there are no items.

    Args:
        study: The study to show. The verdicts of probes are left out.
        analyses: The recurring issues, by which items can be filtered.
        first_judge: The judge whose verdicts the list opens with. Default: the first by name.
        language_names: The name of each language, by its code.
        judge_warnings: What is wrong with some judges' verdicts, by judge.
    """
    is_probe = (study.ratings["source"] == JUDGE) & (study.ratings["variant"] != "")
    ratings = study.ratings[~is_probe]
    items = pd.MultiIndex.from_frame(ratings[_ITEM_KEY].drop_duplicates().sort_values(_ITEM_KEY))
    if items.empty:
        return None

    packed_parts = []
    part_of_example: list[int] = []
    for part_number, part in enumerate(_parts(study, ratings)):
        packed_parts.append(_packed(part))
        part_of_example.extend(part_number for _ in part)

    example_numbers = {example.key: number for number, example in enumerate(study.examples)}
    labels = _labels_preferring_people(study)
    scales = {}
    for name, criterion in study.criteria.items():
        scales[name] = criterion.model_dump(include={"kind", "low", "high", "labels", "description", "levels"})
        scales[name]["hasFixedScale"] = criterion.fixed_scale
    index = {
        # These have an entry for each example.
        "exampleIds": [example.id for example in study.examples],
        "partOfExample": part_of_example,
        # These have, or hold lists that have, an entry for each item.
        "exampleOfItem": [example_numbers[example, language] for example, language, *_ in items],
        "columns": {name: _coded_column(items, name) for name in _ITEM_KEY if name != "example"},
        "labels": _pooled_values(labels, study, items),
        "judges": _judges_json(study, items, first_judge, judge_warnings),
        "analyses": [_analysis_json(analysis, items) for analysis in analyses],
        # These describe the whole list.
        "criteria": scales,
        "languageNames": language_names,
        "labelsHeading": "People" if (labels["source"] == "human").all() else "Label",
    }
    return ExplorerData(_packed(index), packed_parts)


def _labels_preferring_people(study: Study) -> pd.DataFrame:
    """Returns people's labels, and other labels only for a language and criterion with none."""
    labels = study.labels
    is_human = labels["source"] == "human"
    has_human_labels = is_human.groupby([labels["language"], labels["criterion"]]).transform("any")
    return labels[is_human | ~has_human_labels]


def _coded_column(items: pd.MultiIndex, name: str) -> dict[str, list[Any]]:
    """Returns a column's distinct `names`, and in `codes` each item's place among them."""
    codes, names = pd.factorize(items.get_level_values(name), sort=True)
    return {"codes": codes.tolist(), "names": list(names)}


def _judges_json(
    study: Study,
    items: pd.MultiIndex,
    first_judge: str | None,
    warnings: Mapping[str, str],
) -> list[dict[str, Any]]:
    judges = []
    for name, verdicts in study.verdicts.groupby("rater"):
        judge = {
            "name": name,
            "warning": warnings.get(name, ""),
            "verdicts": _pooled_values(verdicts, study, items),
            "failures": _failures_by_item(verdicts, items),
        }
        judges.append(judge)
    return sorted(judges, key=lambda judge: judge["name"] != first_judge)


def _failures_by_item(verdicts: pd.DataFrame, items: pd.MultiIndex) -> dict[int, list[str]]:
    """Returns the causes for which a judge's calls failed, by the number of the item."""
    failed = verdicts.dropna(subset="failure").drop_duplicates([*_ITEM_KEY, "failure"])
    numbers = items.get_indexer(pd.MultiIndex.from_frame(failed[_ITEM_KEY]))
    causes_by_item = defaultdict(list)
    for number, cause in zip(numbers.tolist(), failed["failure"], strict=True):
        causes_by_item[number].append(cause)
    return causes_by_item


def _pooled_values(
    ratings: pd.DataFrame,
    study: Study,
    items: pd.MultiIndex,
) -> list[float | str | None]:
    """Returns a value for each item: None if it has no rating, and "" if they give no verdict."""
    value_by_item: dict[object, float | str] = {}
    for name, criterion_ratings in ratings.groupby("criterion"):
        values = consensus(criterion_ratings, study.criteria[name], _ITEM_KEY)
        value_by_item |= values.round(2).astype(object).where(values.notna(), "").to_dict()
    return [value_by_item.get(item) for item in items]


def _analysis_json(analysis: Analysis, items: pd.MultiIndex) -> dict[str, Any]:
    """Returns an analysis with each item's places in its `issues`, or None where unknown."""
    issues_by_item = {}
    for mapped in analysis.items:
        key = tuple(getattr(mapped, name) for name in _ITEM_KEY)
        issues_by_item[key] = mapped.issues
    return {
        "about": analysis.about,
        "rater": analysis.rater,
        "issues": analysis.issues,
        "issuesByItem": [issues_by_item.get(item) for item in items],
    }


def _parts(study: Study, ratings: pd.DataFrame) -> Iterator[dict[int, Any]]:
    """Yields the examples with their ratings, by number, in parts of about `_PART_CHARACTERS`."""
    ratings_by_example = defaultdict(list)
    for rating in iter_ratings(ratings):
        ratings_by_example[rating.example, rating.language].append(rating.to_json())

    part: dict[int, Any] = {}
    characters = 0
    for number, example in enumerate(study.examples):
        part[number] = {
            **example_texts_json(example),
            **example.model_dump(mode="json", include={"id", "responses", "rubric", "system_texts"}),
            "images": [_thumbnail(image) for image in example.images],
            "ratings": ratings_by_example[example.key],
        }
        characters += len(repr(part[number]))
        if characters > _PART_CHARACTERS:
            yield part
            part = {}
            characters = 0
    if part:
        yield part


def _thumbnail(image: str) -> str | None:
    """Returns a smaller copy of an image as a data URI, or None if it cannot be read."""
    from PIL import Image

    try:
        picture = Image.open(io.BytesIO(images.image_bytes(image))).convert("RGB")
    except (OSError, PolyjudgeError):
        return None
    picture.thumbnail(_MAX_IMAGE_PIXELS)
    jpeg = io.BytesIO()
    picture.save(jpeg, format="JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"


def _packed(data: Mapping[Any, Any]) -> str:
    """Returns data as JSON that is gzipped and then in base64, for `unpack` in `explorer.js`."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    # With no time stamp, the same study always gives the same file.
    compressed = gzip.compress(text.encode("utf-8", "replace"), compresslevel=6, mtime=0)
    return base64.b64encode(compressed).decode()
