"""The metrics by which both learngraph and its peers are scored."""

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize

from learngraph.embed.transd.translation import Projection


def compute_link_auc(sources: np.ndarray, targets: np.ndarray, labels: np.ndarray) -> float:
    """Return how well the cosine of a source's and a target's vector separates linked pairs from others."""
    return float(roc_auc_score(labels, np.vecdot(normalize(sources), normalize(targets))))


def compute_hits_at_10(entities: torch.Tensor, relations: torch.Tensor, test: np.ndarray, known: np.ndarray) -> float:
    """A tie counts against the true end."""
    hits = 0
    for relation in np.unique(test[:, 1]):
        own, all_own = (rows[rows[:, 1] == relation] for rows in (test, known))
        points, shift = Projection(entities, relations[relation]).vectors, relations[relation].chunk(2)[0]
        for given, asked, sign in (0, 2, 1), (2, 0, -1):
            for row, far in zip(own, torch.cdist(points[own[:, given]] + sign * shift, points).numpy(), strict=True):
                rivals = far <= far[row[asked]]
                rivals[all_own[all_own[:, given] == row[given], asked]] = False
                hits += rivals.sum() < 10
    return hits / (2 * len(test))


def split_triples(rows: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the training triples, and up to 1,000 test triples whose entities are in those."""
    test, train = np.split(np.random.default_rng(seed).permutation(rows), [min(1000, len(rows) // 5)])
    return train, test[np.isin(test[:, ::2], train[:, ::2]).all(axis=1)]
