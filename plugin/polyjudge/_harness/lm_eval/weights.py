"""lm-eval's `hf` model as a judge that computes each shared start of its prompts once."""

import copy
import logging
from collections.abc import Sequence
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.api.model import CachingLM, hash_args

from polyjudge._models.weights.support import why_not_packed
from polyjudge._records.errors import PolyjudgeError

log = logging.getLogger("polyjudge")

# Replies that are written at once, unless the user gives --batch_size. The longest one keeps the others waiting.
_CPU_BATCH = 8
_DEVICE_BATCH = 32


def is_hf(lm: Any) -> bool:
    """Returns whether a model is lm-eval's `hf`, or is built on it."""
    return any(base.__name__ == "HFLM" for base in type(lm).__mro__)


def why_not_packed_in_lm_eval(lm: Any) -> str | None:
    """Returns why an `hf` model's prompts cannot be packed as a tree, or None if they can."""
    if type(lm).__module__ != "lm_eval.models.huggingface":
        return f"{type(lm).__name__} calls the model in its own way"
    if lm.backend != "causal":
        return "it is an encoder with a decoder"
    distribution = str(getattr(getattr(lm, "accelerator", None), "distributed_type", ""))
    if lm.world_size > 1 and ("FSDP" in distribution or "DEEPSPEED" in distribution):
        return "its weights are shared out among ranks, which must all make the same passes"
    return why_not_packed(lm.model)


class PackedWriter:
    """Has an `hf` model write replies in batches, with the prompts of a batch read as a tree.

    Args:
        lm: The model, with lm-eval's cache around it if there is one. Only a copy is changed.
    """

    def __init__(self, lm: Any) -> None:
        from polyjudge._models.weights.prefix_tree import PrefixTree

        self._saved = lm.dbdict if isinstance(lm, CachingLM) else {}
        lm = lm.lm if isinstance(lm, CachingLM) else lm
        self._tree = PrefixTree(lm.model, lm.mixed_precision_dtype)
        self._generate = lm._model_generate
        self._lm = copy.copy(lm)
        self._lm._model_generate = self._generate_from_tree
        is_chosen = isinstance(lm.batch_size, int) and lm.batch_size > 1
        default = _CPU_BATCH if lm.device.type == "cpu" else _DEVICE_BATCH
        self.batch_size: int = lm.batch_size if is_chosen else default

    def _generate_from_tree(self, context: Any, **arguments: Any) -> Any:
        if arguments.get("num_beams", self._lm.model.generation_config.num_beams) in (None, 1):
            arguments |= self._tree.prefilled(context, arguments["attention_mask"])
        return self._generate(context, **arguments)

    def generate_until(self, requests: Sequence[Instance]) -> list[str]:
        """Returns the model's replies, or those that lm-eval's cache has. As in lm-eval, it has no sampled ones."""
        saved = [
            None if request.args[1].get("do_sample") else self._saved.get(hash_args("generate_until", request.args))
            for request in requests
        ]
        new = iter(self._write([request for request, reply in zip(requests, saved, strict=True) if reply is None]))
        return [next(new) if reply is None else reply for reply in saved]

    def _write(self, requests: Sequence[Instance]) -> list[str]:
        """Returns the model's replies. If the device runs out of memory, it writes fewer at once from then on."""
        from polyjudge._models.weights.prefix_tree import NoMemoryError, is_out_of_memory

        replies: list[str] = []
        while len(replies) < len(requests):
            batch = list(requests[len(replies) : len(replies) + self.batch_size])
            self._lm.batch_size_per_gpu = len(batch)
            try:
                replies += self._lm.generate_until(batch, disable_tqdm=True)
            except (RuntimeError, NoMemoryError) as error:
                if not is_out_of_memory(error):
                    raise
                if len(batch) == 1:
                    raise PolyjudgeError("The device has no memory left for one reply. Lower max_tokens.") from None
                self._tree.start_again()
                self.batch_size = len(batch) // 2
                log.warning("The device ran out of memory. Going on with %d replies at a time.", self.batch_size)
        return replies
