"""Verdicts a second on whole Basque BASSE articles in lm-eval, beside lm-eval's own path on the same weights.

shared_prefix.py                            SmolLM2-135M on the CPU
shared_prefix.py --shape-8b --articles 5    a Llama of the 8B shape with random weights, on a GPU

lm-eval's own path computes each prompt alone, so its rate does not depend on how many there are. It is timed on
the items of the most typical length. `--plain-items 0` times it on all.
"""

import argparse
import statistics
import time
from collections import defaultdict
from typing import Any

import torch
from lm_eval import simple_evaluate
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks import TaskManager
from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaConfig

from measuring import report
from polyjudge._catalog.tasks import tasks
from polyjudge._runs.meta_task import MetaTask

TASK = "judge_meta_eu_basse"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SHAPE_8B = {
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "num_key_value_heads": 8,
    "vocab_size": 128256,
    "max_position_embeddings": 16384,
}


class PlainHFLM(HFLM):
    """polyjudge leaves a subclass to lm-eval's own requests."""


def load_model(shape_8b: bool) -> HFLM:
    if not shape_8b:
        return HFLM(SMALL_MODEL, device="cpu", dtype="float32")
    with torch.device("cuda"):
        weights = AutoModelForCausalLM.from_config(LlamaConfig(**SHAPE_8B), dtype=torch.bfloat16).eval()
    return HFLM(weights, tokenizer=AutoTokenizer.from_pretrained(SMALL_MODEL))


def chosen_items(articles: int, plain_items: int) -> tuple[list[int], list[int]]:
    """Returns the positions of all items of the articles of median length, and of those for the plain path."""
    lengths, by_article = {}, defaultdict(list)
    for position, item in enumerate(MetaTask(tasks()[TASK], {}, "benchmark").items):
        lengths[position] = len(item.example.input) + len(item.example.responses[item.system])
        by_article[item.example.id].append(position)
    means = {article: statistics.mean(lengths[p] for p in positions) for article, positions in by_article.items()}
    median = statistics.median(means.values())
    typical = sorted(means, key=lambda article: abs(means[article] - median))[:articles]
    positions = sorted(position for article in typical for position in by_article[article])
    mean = statistics.mean(lengths[position] for position in positions)
    return positions, sorted(
        sorted(positions, key=lambda position: abs(lengths[position] - mean))[: plain_items or None]
    )


def measure(name: str, model: HFLM, task: Any, positions: list[int]) -> tuple[float, dict[Any, float]]:
    """Returns the verdicts a second, from the making of the prompts to the last pass, and each verdict's mass."""
    passes: list[tuple[float, int]] = []

    def note(module: Any, arguments: Any, output: Any) -> None:
        output.logits[0, 0, 0].item()  # waits for a GPU
        passes.append((time.perf_counter(), tokens.pop()))

    tokens: list[int] = []
    embeddings = model.model.get_input_embeddings()
    with (
        embeddings.register_forward_pre_hook(lambda _, given: tokens.append(given[0].numel())),
        model.model.register_forward_hook(note),
    ):
        start = time.perf_counter()
        results = simple_evaluate(model, tasks=[task], samples={TASK: positions}, apply_chat_template=True)
    masses = {}
    for sample in results["samples"][TASK]:
        for rating in sample["read"]["ratings"]:
            if "signature" in rating:
                masses[rating["example"], rating["system"], rating["criterion"]] = rating.get("mass", 0)
    seconds = passes[-1][0] - start
    each = sum(count for _, count in passes) / len(masses)
    print(f"{name}: {len(masses)} verdicts in {seconds:.0f} s, {len(masses) / seconds:.3f}/s, {each:.0f} tokens each")
    return len(masses) / seconds, masses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=1)
    parser.add_argument("--plain-items", type=int, default=2)
    parser.add_argument("--shape-8b", action="store_true")
    options = parser.parse_args()

    model = load_model(options.shape_8b)
    (task,) = TaskManager(metadata={"polyjudge": {"mode": "probability"}}).load(TASK)["tasks"].values()
    positions, plain_positions = chosen_items(options.articles, options.plain_items)
    plain_rate, plain = measure("lm-eval", PlainHFLM(model.model, tokenizer=model.tokenizer), task, plain_positions)
    rate, packed = measure("polyjudge", model, task, positions)
    print(f"largest difference in mass: {max(abs(packed[key] - mass) for key, mass in plain.items()):.1e}")
    goal = 8 if options.shape_8b else 5
    report(f"at least {goal} times lm-eval's verdicts a second ({rate / plain_rate:.1f}x)", rate / plain_rate >= goal)


if __name__ == "__main__":
    main()
