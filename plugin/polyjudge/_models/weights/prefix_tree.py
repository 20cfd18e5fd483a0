"""Runs a transformers model on many token sequences, and computes each shared start once."""

import inspect
import logging
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import DynamicCache

from polyjudge._records.errors import PolyjudgeError

from .passes import Pass, Tokens, next_pass, tree_order
from .support import without_adapter_wrapper

log = logging.getLogger("polyjudge")

# New tokens in a pass. Each attends to all the slots of its pass, which wastes a CPU's time. A GPU needs many.
_CPU_PASS = 512
_SMALLEST_PASS = 16
_SMALL_DEVICE_PASS = 1024
_LARGE_DEVICE_PASS = 4096
_LARGE_DEVICE_BYTES = 30e9


class NoMemoryError(PolyjudgeError):
    """Not even the smallest pass fits on the device."""


class Finished(NamedTuple):
    """The sequences that ended in one pass."""

    indices: list[int]
    logits: torch.Tensor
    """For each of them, the logits of the token that would follow."""
    slots: list[Tokens]
    """For each of them, where its tokens are in the cache until the next pass."""


class PrefixTree:
    """Runs one model. Between calls it keeps the keys and values of the last pass, and no more.

    Args:
        model: A model for which `why_not_packed` gives None. It is not changed.
        autocast: The type of mixed precision, if the harness uses any.
    """

    def __init__(self, model: Any, autocast: torch.dtype | None = None) -> None:
        self._model = without_adapter_wrapper(model)
        self._config = self._model.config.get_text_config()
        self._defaults = type(self._config)()
        self._autocast = autocast
        self._device = self._model.get_input_embeddings().weight.device
        # transformers has renamed this argument.
        self._cache_name = (
            "cache" if "cache" in inspect.signature(self._model.forward).parameters else "past_key_values"
        )
        self.start_again()

    def start_again(self) -> None:
        """Frees the cache, and goes back to the full size of a pass."""
        self.pass_size = _pass_size(self._device)
        self._forget()

    def _forget(self) -> None:
        # Without a configuration, every layer keeps all its tokens. The mask applies any sliding window.
        self._cache: Any = DynamicCache()
        self._path = self._path_slots = np.empty(0, np.int64)

    def run(self, sequences: Sequence[Tokens]) -> Iterator[Finished]:
        """Computes some sequences, and yields after each pass."""
        order = tree_order(sequences)
        done = 0
        while done < len(order):
            upcoming = order[done : done + self.pass_size]
            layout = next_pass([sequences[index] for index in upcoming], self._path, self.pass_size)
            try:
                logits = self._forward(layout)
            except RuntimeError as error:
                self._forget()
                if not is_out_of_memory(error):
                    raise
                self._shrink(len(layout.tokens))
                continue
            done += len(layout.finished)
            yield Finished(upcoming[: len(layout.finished)], logits, layout.finished)

    def _shrink(self, failed_size: int) -> None:
        if self.pass_size <= _SMALLEST_PASS:
            raise NoMemoryError(
                "The device has no memory left for one prompt. Use a smaller model or type, or more devices."
            )
        self.pass_size = max(failed_size // 2, _SMALLEST_PASS)
        log.warning("The device ran out of memory. Going on with %d tokens at a time.", self.pass_size)

    def _forward(self, layout: Pass) -> torch.Tensor:
        mixed_precision = torch.autocast(self._device.type, self._autocast, enabled=self._autocast is not None)
        with torch.no_grad(), mixed_precision:
            self._keep_only(self._path_slots[: layout.stem])
            # A pass in which no sequence ends must still ask for some logits.
            last_tokens = [slots[-1] - layout.stem for slots in layout.finished] or [0]
            output = self._model(
                input_ids=self._tensor(layout.tokens)[None],
                position_ids=self._tensor(layout.positions[layout.stem :])[None],
                attention_mask=self._masks(layout),
                logits_to_keep=np.array(last_tokens),  # no tensor, as the last layer may be on another device
                use_cache=True,
                **{self._cache_name: self._cache},
            )
        self._path, self._path_slots = layout.path, layout.path_slots
        logits: torch.Tensor = output.logits[0, : len(layout.finished)]
        return logits

    def _keep_only(self, slots: Tokens) -> None:
        """Removes all other slots from the cache."""
        is_in_one_piece = len(slots) == 0 or slots[-1] == len(slots) - 1
        for layer in self._cache.layers:
            # A slice copies nothing. The layers may be on several devices.
            kept = slice(len(slots)) if is_in_one_piece else torch.as_tensor(slots, device=layer.keys.device)
            layer.keys, layer.values = layer.keys[:, :, kept], layer.values[:, :, kept]

    def _masks(self, layout: Pass) -> torch.Tensor | dict[str, torch.Tensor]:
        """Returns the mask that lets each new token see only its own sequence, or one for each kind of layer."""
        positions = self._tensor(layout.positions)
        slots = torch.arange(len(positions), device=self._device)
        new_slots = slots[layout.stem :, None]
        is_ancestor = (slots <= new_slots) & (new_slots <= self._tensor(layout.last_descendants))
        layer_types, window = self._setting("layer_types"), self._setting("sliding_window")
        if not window or (layer_types and "sliding_attention" not in layer_types):
            return self._additive(is_ancestor)
        sliding = self._additive(is_ancestor & (positions[layout.stem :, None] - positions < window))
        return {"full_attention": self._additive(is_ancestor), "sliding_attention": sliding} if layer_types else sliding

    def _setting(self, name: str) -> Any:
        """Returns a value of the model's configuration. Its file may have keys that this type of model ignores."""
        return getattr(self._config, name) if hasattr(self._defaults, name) else None

    def _additive(self, is_seen: torch.Tensor) -> torch.Tensor:
        dtype = self._model.dtype
        mask = torch.zeros(is_seen.shape, dtype=dtype, device=self._device)
        return mask.masked_fill_(~is_seen, torch.finfo(dtype).min)[None, None]

    def _tensor(self, values: Tokens) -> torch.Tensor:
        return torch.as_tensor(values, device=self._device)

    def prefilled(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> dict[str, Any]:
        """Returns further arguments for the model's `generate`, with which it computes only each prompt's last token.

        Args:
            input_ids: A batch of prompts, padded on the left.
            attention_mask: Which of their tokens are no padding.
        """
        sequences = [
            row[is_real.bool()][:-1].cpu().numpy() for row, is_real in zip(input_ids, attention_mask, strict=True)
        ]
        if not all(map(len, sequences)):
            return {}
        rows, width = len(sequences), input_ids.shape[1] - 1
        states: list[torch.Tensor] = []  # the keys and then the values of each layer
        for finished in self.run(sequences):
            in_tree = [state for layer in self._cache.layers for state in (layer.keys, layer.values)]
            states = states or [state.new_zeros(rows, state.shape[1], width, state.shape[3]) for state in in_tree]
            for row, slots in zip(finished.indices, finished.slots, strict=True):
                for batch_state, tree_state in zip(states, in_tree, strict=True):
                    own = torch.as_tensor(slots, device=tree_state.device)
                    batch_state[row, :, -len(slots) :] = tree_state[0][:, own]
        cache = DynamicCache()
        for number in range(len(self._cache.layers)):
            cache.update(states.pop(0), states.pop(0), number)  # it copies them, so each is let go at once
        return {self._cache_name: cache, "cache_implementation": None}


def is_out_of_memory(error: Exception) -> bool:
    """Returns whether PyTorch found no memory, on any kind of device."""
    return isinstance(error, NoMemoryError) or "out of memory" in str(error) or "can't allocate memory" in str(error)


def _pass_size(device: torch.device) -> int:
    if device.type == "cpu":
        return _CPU_PASS
    # The device's size and not its free memory, so that processes which share one model make the same passes.
    is_large = device.type == "cuda" and torch.cuda.get_device_properties(device).total_memory > _LARGE_DEVICE_BYTES
    return _LARGE_DEVICE_PASS if is_large else _SMALL_DEVICE_PASS
