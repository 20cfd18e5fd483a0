"""How often `align` claims a gain where there is none, and how often it finds one that exists.

    python benchmarks/alignment.py [RUNS]

The first case needs BASSE. The others are simulated, and a loopback server stands in for the model.
"""

import hashlib
import logging
import os
import random
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import polyjudge
from polyjudge._building.aligning.align import from_recorded
from polyjudge._building.aligning.result import Alignment

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from labelled import rows
from server import Server, between


def is_kept_from_recorded(study: polyjudge.Study, judge: str) -> bool:
    """Returns whether a map is kept. Nothing is written."""
    return Alignment(from_recorded(study, judge, polyjudge.Judge(), criteria=(), writer=None, text=True)).is_kept


def shuffled_basse() -> Callable[[int], bool]:
    """Returns the case of GPT-4o's verdicts on Basque coherence, with each item given another item's labels."""
    study = polyjudge.load("judge_meta_eu_basse", judge="gpt-4o").on_criteria(["coherence"])
    means = study.labels.groupby(["example", "system"], as_index=False).first()

    def run(seed: int) -> bool:
        labels = means.assign(value=np.random.default_rng(seed).permutation(means["value"]))
        return is_kept_from_recorded(replace(study, ratings=pd.concat([labels, study.verdicts])), "gpt-4o")

    return run


def noisy(label: float, spread: float, *keys: object) -> int:
    """Returns a score near the label, the same for the same keys."""
    seed = hashlib.sha256(repr(keys).encode()).digest()
    return min(5, max(1, round(label + random.Random(seed).gauss(0, spread))))


def recorded(label_spread: float, judge_spread: float, documents: int) -> Callable[[int], bool]:
    """Returns a case in which the judge's verdict is all that is known of the label."""

    def run(seed: int) -> bool:
        made = rows(documents, first=1000 * seed)
        people = [row | {"score": noisy(row["score"], label_spread, "a", row)} for row in made]
        verdicts = [
            row | {"rater": "j", "source": "judge", "score": noisy(row["score"], judge_spread, row)} for row in made
        ]
        return is_kept_from_recorded(polyjudge.load(people + verdicts), "j")

    return run


def with_model(server: Server, spread: float, spread_with_examples: float) -> Callable[[int], bool]:
    """Returns a case of 201 labels, in which the judge's noise depends only on whether it sees examples."""

    def run(seed: int) -> bool:
        made = rows(67, first=1000 * seed)
        labels = {row["response"]: row["score"] for row in made}

        def reply(prompt: str, body: dict) -> str:
            if "<rubric>" in prompt:
                return f"<rubric>Is it fluent? ({len(prompt)})</rubric>"
            chosen = spread_with_examples if "<example_" in prompt else spread
            return f"[RESULT] {noisy(labels[between(prompt, 'response')], chosen, prompt)}"

        server.reply, server.requests = reply, []
        with tempfile.TemporaryDirectory() as folder:
            judge = polyjudge.Judge(model="openai-api/local/judge")
            results = polyjudge.align(polyjudge.load(made), judge, output=folder, progress=False)
        return bool(results.query("statistic == 'gain'")["low"].item() > 0)

    return run


def main(runs: int) -> None:
    """Prints, for each case, in how many runs a gain was claimed."""
    logging.getLogger("polyjudge").setLevel(logging.ERROR)
    server = Server()
    os.environ |= {"LOCAL_BASE_URL": server.url, "LOCAL_API_KEY": "unused"}
    cases = {
        "map, BASSE coherence with shuffled labels": shuffled_basse(),
        "map, 60 random labels": recorded(100, 1, 20),
        "map, 201 random labels": recorded(100, 1, 67),
        "map, 201 labels and a good judge": recorded(0, 1, 67),
        "model, random verdicts": with_model(server, 100, 100),
        "model, r = .5 whatever the prompt": with_model(server, 2.3, 2.3),
        "model, examples raise r from .5 to .8": with_model(server, 2.3, 1),
    }
    for name, run in cases.items():
        print(f"{sum(map(run, range(runs))):4} of {runs}  {name}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
