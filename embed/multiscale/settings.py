"""What a user may choose about `multiscale`."""

from dataclasses import dataclass

from .. import checks

VECTORS = "multiscale"


@dataclass(frozen=True)
class MultiscaleSettings:
    dimension: int = 32
    """The width of each feature."""
    steps: int | None = None
    """None takes more steps for more resources."""
    shortlist: int = 100
    """How many resources the vector index hands to the network."""
    by_time: bool = True
    """Off, it learns as the paper does: what goes with a learner's resources, rather than what follows them."""
    text: bool = True
    """Off, titles, texts and the names of concepts are left out."""
    attributes: bool = True
    """Off, a resource has only its id and its text, and a learner only what they have opened."""
    attention: bool = True
    """Off, every feature weighs the same."""
    gating: bool = True
    """Off, features are added instead of multiplied."""

    def __post_init__(self) -> None:
        checks.whole("multiscale's dimension", self.dimension)
        checks.whole("multiscale's shortlist", self.shortlist)
        if self.steps is not None:
            checks.whole("multiscale's steps", self.steps)
        checks.indexable("multiscale", self.dimension)
