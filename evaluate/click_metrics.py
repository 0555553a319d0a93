"""Marking click prediction: pairs with a `score`, each `opened` or not."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import sparse

from .bootstrap import as_columns, with_intervals

METRICS = ["auc", "f1", "accuracy", "precision", "recall"]
RESAMPLES = 200
"""Fewer than for lists, as each passes over every pair."""


def best_threshold(pairs: pl.DataFrame) -> float:
    """The score from which calling a pair opened is right most often. Methods' scores are not probabilities."""
    gains = (
        pairs.group_by("score").agg(gain=(2 * pl.col("opened").cast(pl.Int64) - 1).sum()).sort("score", descending=True)
    )
    return gains.select(pl.col("score").get(pl.col("gain").cum_sum().arg_max())).item()


def mark_clicks(pairs: pl.DataFrame, threshold: float, names: Sequence[str] = METRICS) -> dict[str, float]:
    """AUC is the chance that an opened pair outscores an unopened one, with a tie as half."""
    learners = pairs["learner"].rank("dense").to_numpy() - 1
    scores, levels = np.unique(pairs["score"].to_numpy(), return_inverse=True)
    opened = pairs["opened"].to_numpy()
    counts = [sparse.csc_array((kind.astype(float), (learners, levels))) for kind in (opened, ~opened)]
    called = scores >= threshold

    def statistic(weights: np.ndarray) -> np.ndarray:
        positive, negative = (weights @ each for each in counts)
        positives, negatives = positive.sum(axis=1), negative.sum(axis=1)
        hits, alarms = positive @ called, negative @ called
        figures = {
            "auc": (positive * (negative.cumsum(axis=1) - negative / 2)).sum(axis=1) / (positives * negatives),
            "f1": 2 * hits / (positives + hits + alarms),
            "accuracy": (hits + negatives - alarms) / (positives + negatives),
            "precision": hits / np.maximum(hits + alarms, 1),
            "recall": hits / positives,
        }
        return np.column_stack([figures[name] for name in names])

    return as_columns(names, with_intervals(statistic, learners.max() + 1, RESAMPLES))
