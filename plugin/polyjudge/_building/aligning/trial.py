"""What an alignment tried, and the verdicts by which its result is measured."""

from dataclasses import dataclass, field
from typing import NamedTuple

from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._records.errors import RunIncompleteError
from polyjudge._records.rating import Rating
from polyjudge._records.study import Study
from polyjudge._stats.bootstrap import Estimate

KEPT, DROPPED = "kept", "dropped"


class Attempt(NamedTuple):
    """One change that was tried, or that could not be."""

    step: str
    change: str
    outcome: str
    """`kept`, `dropped`, or else why it was not measured."""
    gain: Estimate | None = None
    """On the part for choosing. That is too good for a change which was kept because of it."""


@dataclass(kw_only=True)
class Trial:
    """A judge and its best variant, both with verdicts on items that had no part in making that variant."""

    study: Study
    """All the usable labels."""
    tested: Study
    """The labels of the items that those verdicts are on."""
    original: ResolvedJudge
    name: str
    """The original's name as a rater."""
    before: list[Rating]
    candidate: ResolvedJudge | None = None
    """None if no change was worth testing."""
    after: list[Rating] = field(default_factory=list)
    new_systems: list[Rating] = field(default_factory=list)
    """The map's predictions when it has not seen the item's family of systems."""
    noise: float = 0
    """Above 0 where the verdicts come from folds that were fitted to each other's labels."""
    is_by_folds: bool = False
    """Whether every item was tested in turn, and not one part."""
    attempts: list[Attempt] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    incomplete: RunIncompleteError | None = None
    """Set if some calls still fail."""
