"""Marks the verdicts that a tuned model gave on its training items, where version 0.1.0 saved them without a mark."""

from dataclasses import replace

import numpy as np

from polyjudge._data.model_folder import learned_by_model
from polyjudge._records.signature import Signature
from polyjudge._records.study import Study


def with_training_items_marked(study: Study) -> Study:
    """Returns the study with `learned` set wherever a signature names a tuned model whose folder is at hand."""
    ratings = study.ratings
    for signature in ratings["signature"].unique():
        if learned := learned_by_model(Signature.parse(signature).model):
            seen = {example.key for example in study.examples if learned.includes(example)}
            is_seen = np.array([key in seen for key in zip(ratings["example"], ratings["language"], strict=True)])
            ratings = ratings.assign(learned=ratings["learned"] | (is_seen & (ratings["signature"] == signature)))
    return study if ratings is study.ratings else replace(study, ratings=ratings)
