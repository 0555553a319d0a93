"""A learner's mastery of knowledge points, and the part of their personal graph that is written as edges."""

import numpy as np
from scipy import sparse

EDGES_IN_ALL = 50_000
FEWEST_EDGES, MOST_EDGES = 6, 100


def by_knowledge_point(chances: np.ndarray, points: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The knowledge points that some exercises contain, and the mean chance over the exercises on each."""
    counts = points.sum(axis=0)
    covered = np.flatnonzero(counts)
    return covered, (chances @ points)[covered] / counts[covered]


def edges_a_learner(learners: int) -> int:
    """To exercises, and again to knowledge points. An edge for every pair would swamp a large graph, and Browser."""
    return int(np.clip(EDGES_IN_ALL // learners, FEWEST_EDGES, MOST_EDGES))


def extremes(chances: np.ndarray, most: int) -> np.ndarray:
    """The positions of the weakest and the strongest, half each, or of all if there are no more than `most`."""
    order = np.argsort(chances, kind="stable")
    return order if len(order) <= most else np.delete(order, slice(most - most // 2, len(order) - most // 2))
