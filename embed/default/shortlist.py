"""The simple rankers, and the candidates that one of them picks for the network."""

from typing import NamedTuple

import numpy as np

from .links import best
from .pace import Pace
from .signals import Signals
from .trails import shares

LENGTH = 64
_POPULAR = {"popularity.share": 1e-3}
"""Settles ties."""
_BASELINES = {
    "popularity": {"popularity.share": 1},
    "sequence": _POPULAR | {"sequence.following_latest": 1},
    "ease": _POPULAR | {"peers.ease_opened": 1},
}
_SYLLABUS = {"order.ahead_latest": 0.01, "knowledge.weak": 0.01, "transd.alike_latest": 0.005, "order.place": -1e-3}
"""What still works where nobody has been before."""
_BLENDS = {
    Pace.COHORT: {
        "forecast.week": 1,
        "trend.rate_2": 0.1,
        "precedent.coming_week": 0.2,
        "calendar.chapter_due": 0.02,
        "peers.ease_opened": 0.02,
        "popularity.share": 0.01,
    },
    Pace.SELF_PACED: {
        "sequence.following_latest": 1,
        "forecast.week": 0.4,
        "forecast.then": 0.5,
        "popularity.share": 0.25,
        "peers.cosine_latest": 0.1,
        "season.before_90": 0.05,
        "knowledge.same_points_latest": 0.05,
    },
    Pace.CATCH_UP: {"peers.ease_opened": 1, "popularity.share": 0.1},
}
SIMPLE: dict[Pace, dict[str, dict[str, float]]] = {
    pace: {"blend": _SYLLABUS | _BLENDS[pace]} | _BASELINES for pace in Pace
}
"""Each is a weighted sum of signals, so it needs no training."""
SIMPLE[Pace.COHORT]["trending"] = _POPULAR | {"trend.rate_7": 1}
RELATIVE = "forecast.week", "sequence.following_latest", "peers.ease_opened"
"""The network also gets these as a share of the shortlist's highest."""


def weigh(signals: Signals, weights: dict[str, float], allowed: np.ndarray) -> np.ndarray:
    """Minus infinity where a resource is not allowed."""
    return np.where(allowed, sum(np.float64(weight) * signals[name] for name, weight in weights.items()), -np.inf)


class Shortlist(NamedTuple):
    """A row for each learner."""

    resources: np.ndarray
    attention: np.ndarray
    """Each candidate's share in the network's summary of its list. It is 0 where a list is padded."""
    values: np.ndarray
    """Along its last axis, the signals."""
    names: list[str]

    @property
    def real(self) -> np.ndarray:
        return self.attention > 0


def shortlist(signals: Signals, pace: Pace, allowed: np.ndarray) -> Shortlist:
    blend = weigh(signals, SIMPLE[pace]["blend"], allowed)
    resources = best(blend, LENGTH)
    cells = resources + blend.shape[1] * np.arange(len(blend))[:, None]
    real = allowed.ravel()[cells]

    def pick(values: np.ndarray) -> np.ndarray:
        if values.shape[-1] == 1:
            return np.broadcast_to(values, cells.shape)
        return values.ravel()[cells if values.size == blend.size else resources]

    def against_top(values: np.ndarray) -> np.ndarray:
        values = np.where(real, values, 0)
        return values / values.max(axis=1, keepdims=True).clip(min=1e-4)

    picked = {name: pick(values) for name, values in signals.items()}
    picked |= {f"{name}_against_top": against_top(picked[name]) for name in RELATIVE if name in picked}
    attention = shares(real * (against_top(pick(blend)).clip(min=0) ** 2 + 1e-3)).astype(np.float32)
    return Shortlist(
        resources, attention, np.moveaxis(np.array(list(picked.values()), np.float32), 0, -1), list(picked)
    )
