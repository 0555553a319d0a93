"""What a user may choose about `lkga`. The defaults are the paper's, where it gives one."""

from dataclasses import dataclass
from typing import Literal, get_args

from ...errors import InputError
from .. import checks

VECTORS = "lkga"
Aggregator = Literal["sum", "pool", "concat"]
Target = Literal["auto", "next", "any"]


@dataclass(frozen=True)
class LkgaSettings:
    hops: int = 3
    aggregator: Aggregator = "concat"
    heads: int = 4
    """Each weighs the triples in its own way, for its own share of the dimensions."""
    target: Target = "auto"
    """What is learned: what a learner opens `next`, or `any` that they open. `auto` is `next` until all runs end."""
    dimension: int = 64
    epochs: int = 10
    """At most: training stops when validation no longer gains."""
    batch: int = 1024
    """Pairs of a learner and a resource in a step, at least: a large data set takes more."""
    learning_rate: float = 0.002
    l2: float = 1e-5
    set_size: int = 16
    """How many resources a step draws from a resource's initial set, and from each half of a learner's."""
    collaborative: bool = True
    """Add what similar learners opened to a learner's initial set."""
    residual: bool = True
    """Add a learner's initial set to each of their hops."""
    attention: bool = True
    """Without it, all triples weigh the same."""

    def __post_init__(self) -> None:
        checks.one_of("lkga's aggregator", self.aggregator, get_args(Aggregator))
        checks.one_of("lkga's target", self.target, get_args(Target))
        for name, least in ("hops", 0), ("heads", 1), ("dimension", 1), ("epochs", 1), ("batch", 2), ("set_size", 1):
            checks.whole(f"lkga's {name}", getattr(self, name), least)
        checks.positive("lkga's learning_rate", self.learning_rate)
        checks.positive("lkga's l2", self.l2)
        checks.indexable("lkga", self.dimension + 1)
        if self.dimension % self.heads:
            raise InputError(
                f"lkga's heads must divide its dimension, and {self.heads} does not divide {self.dimension}."
            )
