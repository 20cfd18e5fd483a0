"""Models of real shapes with tiny random weights."""

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from support import SMALL_MODEL

WINDOW = 7


def tiny_model(model_type, vocabulary=40, attention=None, **changes):
    """The weights are large enough that a token's position and context plainly change the logits."""
    sizes = {
        "vocab_size": vocabulary,
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_hidden_layers": 4,
        "num_attention_heads": 4,
        "initializer_range": 0.3,
        "max_position_embeddings": 8192,
        "pad_token_id": 0,
        "bos_token_id": 1,
        "eos_token_id": 2,
    }
    defaults = AutoConfig.for_model(model_type).get_text_config()
    optional = {"num_key_value_heads": 2, "head_dim": 8, "moe_intermediate_size": 8, "num_experts": 4}
    optional |= {"num_experts_per_tok": 2, "shared_expert_intermediate_size": 8, "sliding_window": WINDOW}
    sizes |= {name: value for name, value in optional.items() if hasattr(defaults, name)}
    if len(set(getattr(defaults, "layer_types", None) or ())) > 1:
        sizes["layer_types"] = ["sliding_attention", "full_attention"] * 2
    sizes |= changes
    if model_type == "gemma3":
        vision = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
        sizes = {"text_config": sizes, "vision_config": vision}
    torch.manual_seed(0)
    config = AutoConfig.for_model(model_type, **sizes)
    return AutoModelForCausalLM.from_config(config, attn_implementation=attention, dtype=torch.float32).eval()


def save_tiny_judge(folder, model_type="llama", **changes):
    """Saves a tiny model with a real tokenizer and chat template. It favours a space and digits, as a judge does."""
    tokenizer = AutoTokenizer.from_pretrained(SMALL_MODEL)
    model = tiny_model(model_type, len(tokenizer), num_hidden_layers=2, tie_word_embeddings=False, **changes)
    head = model.get_output_embeddings().weight.data
    favoured = tokenizer.convert_tokens_to_ids(["Ġ", *"0123456789"])
    weights = head[favoured].clone()
    head.zero_()
    head[favoured] = weights * 0.5
    # One dimension is large for every token, and so serves as a bias.
    model.get_input_embeddings().weight.data[:, 0] = 30
    head[favoured, 0] = 2.5
    head[favoured[0], 0] = 3
    # Another marks a space, after which a digit follows. Otherwise every reply would be blank.
    model.get_input_embeddings().weight.data[favoured[0], 1] = 10
    head[favoured[0], 1] = -3
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
