"""A tree of prompts gives what each prompt gives alone."""

import random

import numpy as np
import pytest
import torch

from polyjudge import PolyjudgeError
from polyjudge._models.weights.prefix_tree import PrefixTree
from polyjudge._models.weights.support import EXACT_MODEL_TYPES, why_not_packed
from tiny_models import tiny_model

SHAPES = [(model_type, {}) for model_type in EXACT_MODEL_TYPES] + [
    ("llama", {"attention": "eager"}),
    ("llama", {"sliding_window": 5}),  # a key that this type ignores
    ("mistral", {"sliding_window": None}),
    ("mistral", {"layer_types": ["full_attention", "sliding_attention"] * 2}),
    ("qwen2", {"use_sliding_window": True, "max_window_layers": 2}),
    ("qwen2_moe", {"use_sliding_window": True, "max_window_layers": 2}),
    ("qwen3_moe", {"use_sliding_window": True}),
    ("llama", {"rope_parameters": {"rope_type": "yarn", "factor": 4.0, "rope_theta": 100.0}}),
]


def random_tree(generator, count=8):
    """Sequences that branch off each other, with equal ones and ones that begin others among them."""
    sequences = [[generator.randrange(3, 40)]]
    for _ in range(count):
        parent = generator.choice(sequences)
        start = parent[: generator.choice([len(parent), generator.randint(0, len(parent))])]
        new = generator.choices(range(3, 40), k=generator.choice([0, 1, 5, 20]))
        sequences.append(start + new or [3])
    generator.shuffle(sequences)
    return [np.array(sequence) for sequence in sequences]


def packed(tree, sequences):
    shares = {}
    for finished in tree.run(sequences):
        shares |= dict(zip(finished.indices, finished.logits.softmax(-1), strict=True))
    return torch.stack([shares[index] for index in range(len(sequences))])


@torch.no_grad()
def plain(model, sequences):
    return torch.stack([model(torch.tensor(tokens)[None]).logits[0, -1].softmax(-1) for tokens in sequences])


@pytest.mark.parametrize(("model_type", "changes"), SHAPES, ids=str)
def test_random_trees_give_the_probabilities_of_the_plain_path(model_type, changes):
    model = tiny_model(model_type, **changes)
    assert why_not_packed(model) is None
    tree, generator = PrefixTree(model), random.Random(model_type)
    for tree.pass_size in (3, 17, 256):  # one tree serves all, and so starts from the last one's cache
        sequences = random_tree(generator)
        assert (packed(tree, sequences) - plain(model, sequences)).abs().max() < 1e-4


@pytest.mark.parametrize("model_type", EXACT_MODEL_TYPES)
def test_a_batch_that_was_read_as_a_tree_is_continued_as_each_prompt_alone(model_type):
    model = tiny_model(model_type)
    prompts = [torch.tensor([5, *tokens]) for tokens in random_tree(random.Random(1), count=3)]
    batch = torch.nn.utils.rnn.pad_sequence(prompts, batch_first=True, padding_side="left")
    settings = {"max_new_tokens": 4, "min_new_tokens": 4, "do_sample": False}
    prefilled = PrefixTree(model).prefilled(batch, batch != 0)
    together = model.generate(batch, attention_mask=(batch != 0).long(), **settings, **prefilled)
    alone = [model.generate(prompt[None], **settings)[0, -4:].tolist() for prompt in prompts]
    assert together[:, -4:].tolist() == alone


def test_each_shared_token_is_computed_once_and_logits_only_at_the_ends():
    model, generator = tiny_model("llama"), random.Random(2)
    sequences = list({tuple(tokens): tokens for tokens in random_tree(generator, count=40)}.values())
    counts = {"tokens": 0, "logits": 0}
    model.get_input_embeddings().register_forward_hook(
        lambda _, given, out: counts.update(tokens=counts["tokens"] + out.shape[1])
    )
    model.lm_head.register_forward_hook(lambda _, given, out: counts.update(logits=counts["logits"] + out.shape[1]))
    packed(PrefixTree(model), sequences)
    starts = {tuple(tokens[:length]) for tokens in sequences for length in range(1, len(tokens) + 1)}
    assert counts == {"tokens": len(starts), "logits": len(sequences)}


def test_a_pass_shrinks_when_the_memory_runs_out(caplog):
    model, room = tiny_model("llama"), 40

    def fail(_, arguments):
        if arguments[0].shape[1] > room:
            raise torch.OutOfMemoryError("CUDA out of memory.")

    sequences = random_tree(random.Random(3), count=40)
    expected = plain(model, sequences)
    model.model.layers[2].register_forward_pre_hook(fail)  # two layers have then written to the cache
    tree = PrefixTree(model)
    assert (packed(tree, sequences) - expected).abs().max() < 1e-4
    assert room / 2 <= tree.pass_size <= room and "ran out of memory" in caplog.text
    room = 0
    with pytest.raises(PolyjudgeError, match="no memory left"):
        packed(tree, sequences)


def test_a_lora_adapter_is_applied():
    from peft import LoraConfig, get_peft_model

    model = get_peft_model(tiny_model("llama"), LoraConfig(task_type="CAUSAL_LM", init_lora_weights=False)).eval()
    sequences = random_tree(random.Random(4))
    assert why_not_packed(model) is None
    assert (packed(PrefixTree(model), sequences) - plain(model, sequences)).abs().max() < 1e-4


def test_models_for_which_packing_is_not_exact_are_named():
    stretched = {"rope_type": "dynamic", "factor": 2.0, "rope_theta": 100.0}
    assert "length of the prompt" in why_not_packed(tiny_model("llama", rope_parameters=stretched))
    assert "the type bloom" in why_not_packed(tiny_model("bloom", attention="eager"))
    assert "offloaded" in why_not_packed(tiny_model("llama").to("meta"))
    model = tiny_model("llama")
    model.config._attn_implementation = "flash_attention_2"
    assert "attn_implementation=sdpa" in why_not_packed(model)
