"""Lays sorted token sequences out as forward passes, in which a token that several share stands once.

A pass is a tree in depth-first order. Its first slots hold the stem, which is already in the model's cache, and the
others hold its new tokens. In that order, a slot's descendants are the slots that follow it up to a last one, so
one number for each slot says which tokens may see it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Tokens = NDArray[np.int64]


class Pass(NamedTuple):
    """One forward pass."""

    stem: int
    """How many tokens it takes over from the path that the pass before it ended on."""
    tokens: Tokens
    """The new tokens."""
    positions: Tokens
    """For each slot, the position of its token in its own sequence."""
    last_descendants: Tokens
    """For each slot, the last slot that continues it."""
    finished: list[Tokens]
    """The slots of each sequence that ends in this pass."""
    path: Tokens
    """The tokens on which it ends: those of its last sequence, or the start of one that did not fit."""
    path_slots: Tokens


def shared_length(first: Tokens, second: Tokens) -> int:
    """Returns how many tokens two sequences have in common at their start."""
    length = min(len(first), len(second))
    differing = np.flatnonzero(first[:length] != second[:length])
    return int(differing[0]) if len(differing) else length


def tree_order(sequences: Sequence[Tokens]) -> list[int]:
    """Returns the indices of some sequences in the order in which each shares the most with the one before it."""
    return sorted(range(len(sequences)), key=lambda index: sequences[index].astype(">u4").tobytes())


def next_pass(sequences: Sequence[Tokens], path: Tokens, size: int) -> Pass:
    """Returns a pass over the first of some sequences.

    Args:
        sequences: The sequences that are still to be computed, in `tree_order`. None is empty.
        path: The tokens that are in the cache.
        size: The most new tokens.
    """
    # A sequence's last token is always new, since its logits are wanted.
    stem = shared_length(path, sequences[0][:-1])
    tokens = np.empty(size, np.int64)
    positions = np.arange(stem + size)
    last_descendants = np.empty(stem + size, np.int64)
    path, slots, used = path[:stem], np.arange(stem), stem
    finished = []
    for sequence in sequences:
        shared = shared_length(path, sequence[:-1])
        path = sequence[: shared + stem + size - used]
        end = used + len(path) - shared
        tokens[used - stem : end - stem] = path[shared:]
        positions[used:end] = np.arange(shared, len(path))
        slots = np.concatenate([slots[:shared], np.arange(used, end)])
        last_descendants[slots] = end - 1
        used = end
        if len(path) == len(sequence):
            finished.append(slots)
        if used == stem + size:
            break
    return Pass(stem, tokens[: used - stem], positions[:used], last_descendants[:used], finished, path, slots)
