"""What a class has been doing, as a figure for each resource."""

import numpy as np

from ...ontology.schema import DAY
from ...ontology.timeline import Timeline
from .log import Log, Visits

Figures = dict[str, np.ndarray]
WINDOWS = 1, 2, 3, 7, 14, 28
"""In days."""


class Trends:
    def __init__(self, timeline: Timeline, log: Log, now: float) -> None:
        self._timeline, self._log, self._now = timeline, log, now
        self._resources, self._learners = len(log.syllabus.items), len(timeline.learners)
        self._opens = log.opens.where(timeline.enrolled[log.opens.learner])
        recent = log.visits.where(np.flatnonzero(log.visits.time > now - max(WINDOWS)))
        self._recent = recent.where(timeline.enrolled[recent.learner] & (recent.until > now))
        """Each learner's last visit to each resource."""
        self._away = np.full(self._learners, np.inf)
        np.minimum.at(self._away, self._recent.learner, now - self._recent.time)

    def popularity(self) -> Figures:
        """Over all runs of the course."""
        openers = self._count(self._log.opens)
        return {
            "share": openers / max(self.active_learners, 1),
            "openers": openers,
            "visits_each": self._count(self._log.visits) / (openers + 1),
        }

    @property
    def active_learners(self) -> int:
        return int(np.count_nonzero(np.bincount(self._log.opens.learner)))

    def trend(self) -> Figures:
        rates = {days: self._rate(days) for days in WINDOWS}
        before = self._rate(14, until=7)
        top = {days: np.sort(rates[days])[-10:].mean(keepdims=True) for days in (1, 3, 7)}
        return {
            **{f"rate_{days}": rate for days, rate in rates.items()},
            **{f"against_top_{days}": rates[days] / (top[days] + 1e-6) for days in top},
            **{f"visitors_{days}": self.visitors(days) / max(self.present(days), 1) for days in (1, 3, 7)},
            "rate_before": before,
            "growth_1": (rates[1] + 0.002) / (rates[7] + 0.002),
            "growth_3": (rates[3] + 0.002) / (rates[14] + 0.002),
            "growth_7": (rates[7] + 0.002) / (before + 0.002),
            "top_rate": top[7],
            "turnout": np.array([self.present(3) / max(self.present(14), 1)]),
            **self._ages(),
            **self._leaders(),
        }

    def visitors(self, days: int) -> np.ndarray:
        """How many of the class were on each resource in so many days."""
        return self._count(self._recent, self._now - self._recent.time < days)

    def present(self, days: int) -> int:
        return int((self._away < days).sum())

    def alumni(self, start: float, end: float) -> np.ndarray:
        """How many learners of earlier runs first opened each resource so many days from now, in their own run."""
        opens = self._log.opens
        head_start = self._timeline.head_start[opens.learner] / DAY
        ahead = opens.time + head_start - self._now
        return self._count(opens, (head_start > 0) & (start < ahead) & (ahead <= end))

    def precedent(self) -> Figures:
        everyone = self.alumni(-np.inf, np.inf).max(initial=0)
        return {
            "coming_week": self.alumni(0, 7) / (everyone + 5),
            "past_week": self.alumni(-7, 0) / (everyone + 5),
            "by_now": self.alumni(-np.inf, 0) / (everyone + 5),
        }

    def _rate(self, days: int, until: int = 0, among: np.ndarray | bool = True) -> np.ndarray:
        """First opens in a window, as a share of the learners who were there and had not opened it before."""
        present, age = among & (self._away < days), self._now - self._opens.time
        counted = present[self._opens.learner]
        could = present.sum() - self._count(self._opens, counted & (age >= days))
        return self._count(self._opens, counted & (until <= age) & (age < days)) / (could + 5)

    def _ages(self) -> Figures:
        """Of the first opens, in days. NaN where there is none."""
        age, openers = self._now - self._opens.time, self._count(self._opens)
        oldest, newest = np.zeros(self._resources), np.full(self._resources, np.inf)
        np.maximum.at(oldest, self._opens.resource, age)
        np.minimum.at(newest, self._opens.resource, age)
        mean, square = (self._count(self._opens, age**power) / openers.clip(min=1) for power in (1, 2))
        ages = {"oldest": oldest, "newest": newest, "mean_age": mean, "spread": np.sqrt(np.abs(square - mean**2))}
        return {name: np.where(openers > 0, values, np.nan) for name, values in ages.items()}

    def _leaders(self) -> Figures:
        """What the thorough open today, the rest open next week."""
        opens, present = self._opens, self._away < 14
        sizes = np.bincount(opens.learner, minlength=self._learners)
        usual = sizes[present] if present.any() else np.zeros(1)
        thoroughness = (sizes - usual.mean()) / (usual.std() + 1)
        fresh = np.exp((opens.time - self._now) / 7)
        of_openers = self._count(opens, fresh * thoroughness[opens.learner]) / (self._count(opens, fresh) + 0.5)
        figures = {"openers_thoroughness": of_openers}
        groups = {"thorough": thoroughness > 1.3, "above": thoroughness > 0, "below": thoroughness <= 0}
        for name, group in groups.items():
            members = group & present
            figures[f"rate_of_{name}"] = self._rate(7, among=group)
            figures[f"share_of_{name}"] = self._count(opens, members[opens.learner]) / (members.sum() + 1)
        return figures

    def _count(self, visits: Visits, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(visits.resource, weights, self._resources).astype(float)
