"""What a user may choose about `plrec`."""

from dataclasses import dataclass, field
from pathlib import Path

from .. import checks

VECTORS = "node2vec"


@dataclass(frozen=True)
class Node2VecSettings:
    dimension: int = 128
    walks: int = 4
    """From each node, at the least."""
    length: int = 80
    """Nodes in a walk."""
    window: int = 10
    """Nodes this many steps apart, or fewer, are each other's context."""
    p: float = 1.0
    """Above 1, a walk seldom turns back."""
    q: float = 0.5
    """Below 1, a walk tends to move away from where it was."""
    negatives: int = 5
    """The weight of random pairs against that of observed ones."""

    def __post_init__(self) -> None:
        for name, least in {"dimension": 1, "walks": 1, "length": 2, "window": 1, "negatives": 1}.items():
            checks.whole(f"node2vec's {name}", getattr(self, name), least)
        for name in ("p", "q"):
            checks.positive(f"node2vec's {name}", getattr(self, name))
        checks.indexable("node2vec", self.dimension)


@dataclass(frozen=True)
class PlrecSettings:
    node2vec: Node2VecSettings = field(default_factory=Node2VecSettings)
    matched: int = 50
    """How many similar learners supply the candidates."""
    styles: int | None = None
    """How many learning styles. None chooses from 2 to 10."""
    with_gender: bool = False
    """Walk through Gender nodes too, as the paper does."""
    activity_types: Path | str | None = None
    """A TOML file that maps more activity types to the features of a learning style."""

    def __post_init__(self) -> None:
        checks.whole("The number of matched learners", self.matched)
        if self.styles is not None:
            checks.whole("The number of styles", self.styles)
