"""What a user may choose about `transd`."""

from dataclasses import dataclass
from typing import Literal, get_args

from ...errors import InputError
from .. import checks

VECTORS = "transd"
Medium = Literal["video", "text"]


@dataclass(frozen=True)
class TransdSettings:
    alpha: float = 0.6
    """Item CF's share of a similarity: 0 is the course graph alone, and 1 item CF alone."""
    dominant: Medium = "video"
    """The medium whose progress counts in full. The other counts half."""
    dimension: int = 100
    margin: float = 1.0
    """How much farther apart the ends of a false triple should be than those of a true one."""
    epochs: int = 100

    def __post_init__(self) -> None:
        if not 0 <= self.alpha <= 1:
            raise InputError(f"transd's alpha must be from 0 to 1, not {self.alpha!r}.")
        checks.one_of("transd's dominant medium", self.dominant, get_args(Medium))
        checks.positive("transd's margin", self.margin)
        checks.whole("transd's dimension", self.dimension)
        checks.whole("transd's epochs", self.epochs)
        checks.indexable("transd", self.dimension)
