"""Word vectors, and the centring of vectors that are made from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class WordVectors:
    index_of: dict[str, int]
    """Each word's row of `vectors`, in the order of the rows."""
    vectors: np.ndarray

    def compute_mean(self, words: Sequence[str]) -> np.ndarray:
        return self.vectors[[self.index_of[word] for word in words]].mean(axis=0)


def centred(vectors: np.ndarray) -> np.ndarray:
    """Unit vectors about the bank's mean, without which a small bank is all alike. Rows with no direction are zero."""
    given = vectors.any(axis=1, keepdims=True)
    offsets = (vectors - vectors.sum(axis=0, dtype=np.float64) / max(given.sum(), 1)) * given
    lengths = np.linalg.norm(offsets, axis=1, keepdims=True)
    return np.divide(offsets, lengths, out=np.zeros_like(offsets), where=lengths > 0).astype(np.float32)
