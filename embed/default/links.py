"""Weights that lead from what a learner has done to resources. Only the strongest of each row are kept."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from scipy import sparse

STRONGEST = 96
ROWS_AT_ONCE = 1_000


class Links(NamedTuple):
    """A sparse matrix in plain arrays, so that one learner's answer does not wait for scipy to be imported."""

    sources: np.ndarray
    """The rows that are not empty."""
    targets: np.ndarray
    weights: np.ndarray
    """For each of those rows, these two have its columns and its values."""

    @classmethod
    def of(cls, matrix: "np.ndarray | sparse.csr_array", sources: np.ndarray | None = None) -> "Links":
        """`sources` numbers the rows, if they are not 0, 1, 2 and so on."""
        rows, targets, weights = map(np.concatenate, zip(*_strongest(matrix), strict=True))
        width = np.count_nonzero(weights, axis=1).max(initial=0)
        if width < weights.shape[1]:
            used = np.argsort(weights == 0, axis=1, kind="stable")[:, :width]
            targets, weights = (np.take_along_axis(each, used, axis=1) for each in (targets, weights))
        return cls(rows if sources is None else sources[rows], targets, weights)

    def column(self, target: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows that lead to it, and their weights."""
        rows, places = np.nonzero((self.targets == target) & (self.weights != 0))
        return self.sources[rows], self.weights[rows, places]

    def spread(self, columns: int, *amounts: np.ndarray) -> np.ndarray:
        """The product of each of `amounts`, which have a row for each learner, with the matrix."""
        stacked = np.stack(amounts)
        [used] = np.nonzero(np.asarray(stacked.any(axis=(0, 1)))[self.sources])
        weights = np.zeros((len(used), columns), np.float32)
        weights.ravel()[columns * np.arange(len(used))[:, None] + self.targets[used]] = self.weights[used]
        return stacked[..., self.sources[used]] @ weights


def _strongest(matrix: "np.ndarray | sparse.csr_array") -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    for start in range(0, max(matrix.shape[0], 1), ROWS_AT_ONCE):
        block = matrix[start : start + ROWS_AT_ONCE]
        block = (block if isinstance(block, np.ndarray) else block.toarray()).astype(np.float32)
        [rows] = np.nonzero(block.any(axis=1))
        block = block[rows]
        targets = best(np.abs(block), STRONGEST)
        yield start + rows, targets.astype(np.min_scalar_type(block.shape[1])), np.take_along_axis(block, targets, 1)


def best(values: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` largest values, in no order."""
    if values.shape[1] <= count:
        return np.broadcast_to(np.arange(values.shape[1]), values.shape)
    return np.argpartition(-values, count, axis=1)[:, :count]
