"""Which exercises are linked (Sun, Liang and Niu 2021, section 3.1.1)."""

import numpy as np
from scipy import sparse

ROWS_AT_ONCE = 512


def link_exercises(vectors: np.ndarray, points: sparse.csr_array, threshold: float, neighbours: int) -> np.ndarray:
    """Pairs of positions, each once and the lower first, from unit `vectors` and each exercise's knowledge `points`.

    An exercise chooses the `neighbours` most like it, out of those whose cosine with it is above `threshold` or that
    share a knowledge point with it.
    """
    pairs = []
    for start in range(0, len(vectors), ROWS_AT_ONCE):
        rows = np.arange(start, min(start + ROWS_AT_ONCE, len(vectors)))
        cosine = vectors[rows] @ vectors.T
        eligible = (cosine > threshold) | ((points[rows] @ points.T).toarray() > 0)
        eligible[rows - start, rows] = False
        closest = np.argsort(np.where(eligible, -cosine, np.inf), axis=1, kind="stable")[:, :neighbours]
        row, rank = np.nonzero(np.take_along_axis(eligible, closest, axis=1))
        pairs.append(np.column_stack([rows[row], closest[row, rank]]))
    return np.unique(np.sort(np.concatenate(pairs), axis=1), axis=0)
