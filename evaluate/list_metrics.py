"""Marking ranked lists. A list is one registration's, and counts if it has a hidden resource."""

import numpy as np
import polars as pl
from scipy import sparse

from .bootstrap import as_columns, with_intervals

LIST = ["learner", "presentation"]
METRICS = ["ndcg", "precision", "recall", "f1"]


def mark_each(hidden: pl.DataFrame, lists: pl.DataFrame, k: int) -> pl.DataFrame:
    """With h hits among the first k, of n hidden resources:

    precision = h / k        recall = h / n        f1 = 2h / (k + n)
    ndcg      = Σ 1 / log2(1 + rank) over the hits, over the same sum for the ranks 1 to min(k, n)
    """
    hits = lists.filter(pl.col("rank") <= k).join(hidden, on=[*LIST, "resource"], how="semi")
    hits = hits.group_by(LIST).agg(h=pl.len(), gain=(1 / (1 + pl.col("rank")).log(2)).sum())
    rows = hidden.group_by(LIST).len("n").join(hits, on=LIST, how="left").fill_null(0).sort(LIST)
    h, n = pl.col("h"), pl.col("n").cast(pl.Float64)
    ideal_sizes = np.minimum(rows["n"].cast(pl.Int64).to_numpy(), min(k, len(hidden)))
    ideal = np.cumsum(1 / np.log2(2 + np.arange(ideal_sizes.max())))[ideal_sizes - 1]
    return rows.select(*LIST, ndcg=pl.col("gain") / ideal, precision=h / k, recall=h / n, f1=2 * h / (k + n))


def means(marks: pl.DataFrame, names: list[str] = METRICS) -> dict[str, float]:
    """Of each column of `marks`, over its rows."""
    sums = marks.group_by("learner").agg(pl.col(names).sum(), pl.len()).sort("learner").drop("learner").to_numpy()

    def statistic(weights: np.ndarray) -> np.ndarray:
        totals = weights @ sums
        return totals[:, :-1] / totals[:, -1:]

    return as_columns(names, with_intervals(statistic, len(sums)))


def coverage(lists: pl.DataFrame, catalogue: int) -> dict[str, float]:
    """The share of the catalogue that is on some list."""
    rows = lists["learner"].rank("dense").to_numpy() - 1
    columns = lists.select(pl.format("{}\n{}", "presentation", "resource").rank("dense")).to_series().to_numpy() - 1
    listed = sparse.csc_array((np.ones(len(lists)), (rows, columns)))
    figure, low, high = with_intervals(lambda weights: (weights @ listed > 0).sum(axis=1)[:, None], rows.max() + 1)
    # A resample can only lose resources, so its interval lies below the figure: keep the width, and centre it.
    spread = (high - low) / 2
    return as_columns(["coverage"], np.clip(np.array([figure, figure - spread, figure + spread]) / catalogue, 0, 1))
