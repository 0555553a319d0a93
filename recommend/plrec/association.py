"""Interest by association within a learning style (PLRec-KL, section 5.4)."""

import numpy as np
from scipy import sparse


class Association:
    """With n(i) learners of a group having opened resource i, and n(i, j) both i and j:

    cosine(i, j)      = n(i, j) / sqrt(n(i) n(j))
    confidence(i → j) = n(i, j) / n(i)
    interest(j)       = Σ cosine(i, j) · confidence(i → j), over the other resources i that a learner opened
    """

    def __init__(self, opened: sparse.csr_array) -> None:
        self.openers = opened.sum(axis=0)
        self._both = sparse.csr_array(opened.T @ opened)
        pairs = self._both.tocoo()
        i, j, both = pairs.row, pairs.col, pairs.data
        terms = both / np.sqrt(self.openers[i] * self.openers[j]) * both / self.openers[i]
        self._terms = sparse.csr_array((terms * (i != j), (i, j)), pairs.shape)

    def interest(self, opened: sparse.csr_array) -> np.ndarray:
        """For each learner's row, their interest in every resource."""
        return (opened @ self._terms).toarray()

    def strongest(self, opened: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each of `targets`, which of a learner's `opened` resources adds most, and how many opened both."""
        sources = opened[self._terms[opened][:, targets].toarray().argmax(axis=0)]
        return sources, self._both[sources, targets]
