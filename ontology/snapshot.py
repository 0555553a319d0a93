"""What a trainer is given: loaded facts as plain arrays, in an order that does not depend on how they were loaded.

A missing text is "", and a missing number or time is NaN.
"""

from dataclasses import dataclass, field

import numpy as np

from .schema import Label, Link
from .timeline import Timeline


@dataclass(frozen=True)
class Needs:
    """The links and labels that a trainer wants, each with the properties that it reads."""

    edges: dict[Link, tuple[str, ...]]
    nodes: dict[Label, tuple[str, ...]] = field(default_factory=dict)
    timelines: bool = False


@dataclass(frozen=True)
class Edges:
    """`sources` and `targets` are positions in the snapshot's ids."""

    sources: np.ndarray
    targets: np.ndarray
    properties: dict[str, np.ndarray] = field(default_factory=dict)
    """A list property comes flat, one edge's entries after another's, with their number under `NAME_lengths`."""

    def __len__(self) -> int:
        return len(self.sources)


@dataclass(frozen=True)
class Snapshot:
    ids: dict[Label, np.ndarray]
    edges: dict[Link, Edges]
    nodes: dict[Label, dict[str, np.ndarray]] = field(default_factory=dict)
    """Properties, in the order of `ids`."""
    timelines: list[Timeline] = field(default_factory=list)
