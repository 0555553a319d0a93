"""The course graph's similarity fused with item CF's (TransD fusion, equations 6 and 10)."""

import numpy as np
from scipy import sparse

from ..ranking import DIGITS


class Fusion:
    """With v(i) the TransD vector of item i, and M(i) its column of all learners' preferences:

    similarity(i, j) = (1 - alpha) · cosine(v(i), v(j)) + alpha · cosine(M(i), M(j))
    score(j)         = Σ w(i) · similarity(i, j) over the items i other than j

    A learner's weights w are their preferences, scaled to add up to 1. A cosine with a zero vector is 0.
    """

    def __init__(self, vectors: np.ndarray, preferences: sparse.csr_array, alpha: float) -> None:
        self._alpha = alpha
        self._vectors = vectors * _inverse(np.linalg.norm(vectors, axis=1))[:, None]
        self.weights = sparse.csr_array(preferences * _inverse(preferences.sum(axis=1))[:, None])
        self.weights.eliminate_zeros()
        columns = sparse.csr_array(preferences * _inverse(np.sqrt(preferences.power(2).sum(axis=0))))
        self._collaborative = sparse.csr_array(columns.T @ columns)

    def tastes(self, rows: np.ndarray) -> np.ndarray:
        """Σ w(i) v(i) over unit vectors. Its product with v(j) is the course graph's part of score(j)."""
        return self.weights[rows] @ self._vectors

    def scores(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For the learners in these rows: every item's score, and what the course graph alone would give it."""
        weights = self.weights[rows]
        own = weights.toarray()
        graph = self.tastes(rows) @ self._vectors.T - own * self._vectors.any(axis=1)
        collaborative = (weights @ self._collaborative).toarray() - own
        return self._fused(graph, collaborative).round(DIGITS), graph.round(DIGITS)

    def strongest(self, row: int, targets: np.ndarray) -> list[int | None]:
        """For each of `targets`, the item of the learner's that adds most to its score, if any adds."""
        weights = self.weights[[row]]
        items = weights.indices
        similarity = self._fused(
            self._vectors[items] @ self._vectors[targets].T, self._collaborative[items][:, targets].toarray()
        )
        terms = (weights.data[:, None] * similarity * (items[:, None] != targets)).round(DIGITS)
        return [int(items[column.argmax()]) if column.max() > 0 else None for column in terms.T]

    def _fused(self, graph: np.ndarray, collaborative: np.ndarray) -> np.ndarray:
        return (1 - self._alpha) * graph + self._alpha * collaborative


def _inverse(values: np.ndarray) -> np.ndarray:
    return np.divide(1, values, out=np.zeros(len(values)), where=values > 0)
