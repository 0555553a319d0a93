"""A ridge regression from where a learner stood before a study day to what they opened in the week from it.

It has a closed form, so it follows each load with no training.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg

from ...ontology.schema import DAY
from ...ontology.timeline import Timeline
from .links import Links, best
from .log import Log
from .pace import Pace
from .trails import Trails, belonging, summary

HORIZON = 7
FADES = {Pace.COHORT: {"week": 5, "slow": 20}, Pace.SELF_PACED: {"week": None}, Pace.CATCH_UP: {}}
"""A pace's forecasts. In a cohort, a study day counts for less by a factor of e for each so many days from now."""
PENALTY = {Pace.COHORT: 90, Pace.SELF_PACED: 25}
MOST_DAYS = 2_500
MOST_CELLS = 4_000_000
MOST_INPUTS = 700
"""These three bound the time and the memory, whatever the size of the class and of the catalogue."""


class Forecast(NamedTuple):
    rates: np.ndarray
    """How often a study day led to each resource."""
    intercepts: np.ndarray
    slopes: Links
    """Of a `summary`."""


def study_days(log: Log) -> tuple[np.ndarray, np.ndarray]:
    """Each learner with each day on which they opened something new."""
    opens = log.dated_opens
    return np.divmod(np.unique(opens.learner.astype(np.int64) << 20 | opens.time.astype(np.int64)), 1 << 20)


def opened_between(log: Log, learners: np.ndarray, starts: np.ndarray, days: float) -> np.ndarray:
    """Marks what each learner first opened in so many days from their start."""
    rows, own = belonging(log.opens.learner, learners)
    since = log.opens.time[own] - starts[rows]
    opened = np.zeros((len(learners), len(log.syllabus.items)), bool)
    opened[rows, log.opens.resource[own]] = (since >= 0) & (since < days)
    return opened


def fit_forecasts(timeline: Timeline, log: Log, pace: Pace, now: float) -> dict[str, Forecast]:
    learners, days = study_days(log)
    most, forecasts = min(MOST_DAYS, MOST_CELLS // len(log.syllabus.items)), {}
    for name, fade in FADES[pace].items():
        if fade:  # an earlier run's days count by their place in that run
            weights = np.nan_to_num(np.exp(-np.abs(days + timeline.head_start[learners] / DAY - now) / fade))
        else:
            weights = np.bincount(learners)[learners] ** -0.5
        kept, weights = _thinned(weights, most)
        forecasts[name] = _fit(log, learners[kept], days[kept], weights, PENALTY[pace])
    return forecasts


def _thinned(weights: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """A systematic sample: rows lighter than a floor take turns to stand for one another."""
    floor = max(weights.sum() / most, 0.02)
    [kept] = np.nonzero(np.diff(np.cumsum((weights / floor).clip(max=1)).round(6) // 1, prepend=0))
    return kept, weights[kept].clip(min=floor).astype(np.float32)


def _fit(log: Log, learners: np.ndarray, days: np.ndarray, weights: np.ndarray, penalty: float) -> Forecast:
    trails = Trails(log, learners, days)
    outcomes = opened_between(log, learners, days, HORIZON).astype(np.float32)
    outcomes /= np.sqrt(outcomes.sum(axis=1, keepdims=True))
    unopened = 1 - trails.opened
    rates = weights @ outcomes / (weights @ unopened + 1)

    whole = summary(trails)
    energy = np.einsum("i,ij,ij->j", weights, whole, whole)
    [kept] = best(energy[None], MOST_INPUTS)
    kept = np.sort(kept[energy[kept] > penalty / 200])
    means, roots = weights @ whole / max(weights.sum(), 1e-6), np.sqrt(weights)[:, None]
    inputs = (whole.take(kept, axis=1) - means[kept]) * roots
    gram = inputs.T @ inputs + penalty * np.eye(len(kept), dtype=np.float32)
    solved = linalg.cho_solve(linalg.cho_factor(gram), inputs.T @ ((outcomes - rates) * unopened * roots))
    slopes = Links.of(solved, kept)
    return Forecast(rates, rates - slopes.spread(trails.shape[1], means[None])[0, 0], slopes)
