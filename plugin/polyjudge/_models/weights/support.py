"""For which models a tree of prompts gives exactly what each prompt gives alone."""

import logging
from functools import cache
from typing import Any

log = logging.getLogger("polyjudge")

EXACT_MODEL_TYPES = (
    *("llama", "mistral", "mixtral", "ministral", "smollm3", "apertus"),
    *("qwen2", "qwen2_moe", "qwen3", "qwen3_moe"),
    *("gemma", "gemma2", "gemma3_text", "gemma3"),
    *("cohere", "cohere2", "granite", "olmo2", "olmo3", "phi3", "gpt2", "gpt_neox"),
)
"""The tests check each of these. A list is safer than a trial at run time, which bfloat16's noise would blur."""

_FIXED_ROPE_TYPES = ("default", "linear", "llama3", "yarn")


def without_adapter_wrapper(model: Any) -> Any:
    """Returns the model inside PEFT's wrapper, whose layers hold the adapters. A learned prompt needs the wrapper."""
    adapters = getattr(model, "peft_config", {}).values()
    if hasattr(model, "get_base_model") and not any(adapter.is_prompt_learning for adapter in adapters):
        return model.get_base_model()
    return model


def why_not_packed(model: Any) -> str | None:
    """Returns why a model's prompts cannot be packed as a tree, or None if they can."""
    import transformers

    if int(transformers.__version__.split(".")[0]) < 5:
        return "transformers is older than version 5"
    model = without_adapter_wrapper(model)
    if not type(model).__module__.startswith("transformers.models."):
        return "it runs code of its own"
    if model.config.model_type not in EXACT_MODEL_TYPES:
        return f"packing is not known to be exact for the type {model.config.model_type}"
    if model.get_input_embeddings().weight.is_meta:
        return "its embeddings are offloaded"
    config = model.config.get_text_config()
    if config._attn_implementation not in ("sdpa", "eager"):
        return f"{config._attn_implementation} takes no mask. To pack, add the model argument attn_implementation=sdpa"
    if getattr(config, "use_bidirectional_attention", False):
        return "its tokens attend to later ones"
    rope = getattr(config, "rope_parameters", None) or {}
    for parameters in (rope, *(value for value in rope.values() if isinstance(value, dict))):
        if parameters.get("rope_type", "default") not in _FIXED_ROPE_TYPES:
            return "its positions depend on the length of the prompt"
    return None


@cache  # once for each model
def announce_plain_path(name: str, reason: str) -> None:
    """Tells the user that a model computes each prompt whole."""
    log.warning("%s computes each prompt whole, which is slower: %s.", name, reason)
