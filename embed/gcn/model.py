"""From answers to the chance of solving each exercise. It keeps nothing of a learner, so new answers count at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from ..arrays import sigmoid
from .attempts import Attempts
from .evidence import gather_evidence
from .histories import Histories
from .network import log_odds
from .rasch import Rasch

PAIRS_AT_ONCE = 32_768
FEWEST_LEARNERS = 16


def batch_size(exercises: int) -> int:
    """How many learners the network takes at once."""
    return max(FEWEST_LEARNERS, PAIRS_AT_ONCE // exercises)


@dataclass(frozen=True, eq=False)
class MasteryModel:
    """A trained network as plain arrays, since torch takes far longer to import than an estimate takes."""

    rasch: Rasch
    adjacency: sparse.csr_array
    """Â."""
    weights: dict[str, np.ndarray]

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        weights = dict(arrays)
        rasch = Rasch(weights.pop("months"), weights.pop("difficulty"))
        return cls(rasch, sparse.csr_array((weights.pop("strengths"), tuple(weights.pop("ends")))), weights)

    def to_arrays(self) -> dict[str, np.ndarray]:
        edges = self.adjacency.tocoo()
        return vars(self.rasch) | {"strengths": edges.data, "ends": np.array(edges.coords)} | self.weights

    def with_new_exercises(self, count: int) -> Self:
        """Those that came after training go at the end, with no text, no links and the mean difficulty."""
        rows = (0, count), (0, 0)
        return type(self)(
            Rasch(self.rasch.months, np.pad(self.rasch.difficulty, rows, "mean")),
            sparse.csr_array(sparse.block_diag([self.adjacency, sparse.eye_array(count)])),
            self.weights | {name: np.pad(self.weights[name], rows) for name in ("exercise", "discrimination")},
        )

    def estimate(self, attempts: Attempts) -> Iterator[np.ndarray]:
        """For each learner in turn, the chance that their next attempt at each exercise is right."""
        size = batch_size(len(self.rasch.difficulty))
        for start in range(0, attempts.learners, size):
            batch = attempts.of(np.arange(start, min(start + size, attempts.learners)))
            evidence = gather_evidence(Histories.of(batch, self.rasch), hidden=np.zeros(batch.learners))
            yield from sigmoid(log_odds(evidence, self.weights, self._convolve)).T

    def _convolve(self, layer: str, x: np.ndarray) -> np.ndarray:
        x = x @ self.weights[f"{layer}.lin.weight"].T
        return (self.adjacency @ x.reshape(len(x), -1)).reshape(x.shape) + self.weights[f"{layer}.bias"]
