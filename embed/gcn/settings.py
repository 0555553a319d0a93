"""What a user may choose about the exercise graph and its network."""

from dataclasses import dataclass

from ...errors import InputError
from .. import checks

VECTORS = "word2vec"
"""The property that holds an exercise's vector."""


@dataclass(frozen=True)
class GcnSettings:
    threshold: float = 0.8
    """Exercises whose vectors have a cosine above this may be linked."""
    neighbours: int = 10
    """The most links that one exercise chooses."""
    steps: int = 200

    def __post_init__(self) -> None:
        if not -1 <= self.threshold <= 1:
            raise InputError(f"gcn's threshold is a cosine, from -1 to 1, and not {self.threshold!r}.")
        checks.whole("gcn's neighbours", self.neighbours, least=0)
        checks.whole("gcn's steps", self.steps, least=0)
