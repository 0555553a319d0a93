"""Intervals from resampling learners, as one learner's lists are not independent of each other."""

from collections.abc import Callable, Sequence

import numpy as np

RESAMPLES = 1_000
AT_ONCE = 50
CONFIDENCE = 0.95
FEWEST_LEARNERS = 10
"""With fewer, an interval would be far too narrow, so there is none."""
INTERVAL_ENDS = "_low", "_high"


def with_intervals(
    statistic: Callable[[np.ndarray], np.ndarray], learners: int, resamples: int = RESAMPLES
) -> np.ndarray:
    """Three rows: the figures, and the low and the high end of each one's percentile interval.

    `statistic` takes a row of learners' weights for each resample, and gives a row of figures for each. The resamples
    are the same at every call, so the methods of one evaluation meet the same ones.
    """
    rng = np.random.default_rng(0)

    def weights() -> np.ndarray:
        draws = rng.integers(learners, size=(AT_ONCE, learners))
        return np.array([np.bincount(row, minlength=learners) for row in draws], dtype=float)

    with np.errstate(invalid="ignore", divide="ignore"):  # a resample can miss the whole of a small group
        figures = statistic(np.ones((1, learners)))
        if learners < FEWEST_LEARNERS:
            return np.vstack([figures, np.full((2, figures.shape[1]), np.nan)])
        resampled = np.concatenate([statistic(weights()) for _ in range(resamples // AT_ONCE)])
    return np.vstack([figures, np.nanquantile(resampled, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=0)])


def as_columns(names: Sequence[str], figures: np.ndarray) -> dict[str, float]:
    """`NAME`, `NAME_low` and `NAME_high` for each column of what `with_intervals` gave."""
    return {
        name + end: float(value)
        for name, column in zip(names, figures.T, strict=True)
        for end, value in zip(("", *INTERVAL_ENDS), column, strict=True)
    }
