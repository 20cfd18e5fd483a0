"""Which of a task's items each rank judges."""

from collections import defaultdict
from collections.abc import Hashable, Sequence


def share_of_rank(documents: Sequence[Hashable], rank: int, world_size: int) -> list[int]:
    """Returns the indices of one rank's items. A document's items stay together, as their prompts start alike.

    Args:
        documents: The document of each item.
        rank: The rank.
        world_size: The number of ranks.
    """
    by_document = defaultdict(list)
    for index, document in enumerate(documents):
        by_document[document].append(index)
    if len(by_document) < world_size:  # lm-eval needs an item on every rank
        return list(range(rank, len(documents), world_size))
    shares: list[list[int]] = [[] for _ in range(world_size)]
    for indices in sorted(by_document.values(), key=len, reverse=True):
        min(shares, key=len).extend(indices)
    return sorted(shares[rank])
