"""Where learners stand at a moment: what they have opened, how lately, and what they have handed in and answered."""

from functools import cached_property

import numpy as np

from ...ontology.schema import DAY
from ...ontology.timeline import Events
from .log import Log, changes

DIARY_DAYS = 2_000


class Trails:
    """Each matrix has a row for each of some learners, as they stood just before a moment of their own."""

    def __init__(self, log: Log, learners: np.ndarray, moments: np.ndarray | float = np.inf) -> None:
        self._log, self._learners, self._moments = log, learners, np.broadcast_to(moments, len(learners))
        self.shape = len(learners), len(log.syllabus.items)
        visits = log.visits
        rows, own = belonging(visits.learner, learners)
        moment = self._moments[rows]
        [latest] = np.nonzero((visits.time[own] < moment) & (moment <= visits.until[own]))
        self._rows, last = rows[latest], own[latest]
        self._cells = self._rows * self.shape[1] + visits.resource[last]
        first = last - visits.earlier[last]
        self._first, self._last, self._visits = visits.time[first], visits.time[last], visits.earlier[last] + 1
        self.last_seen = self._greatest(self._last)
        """The time of each learner's latest visit, or minus infinity."""
        step = self._greatest(visits.step[last])[self._rows]
        self._steps_back, self._steps_since_first = step - visits.step[last], step - visits.step[first]

    @cached_property
    def opened(self) -> np.ndarray:
        return self._matrix(1)

    @cached_property
    def first(self) -> np.ndarray:
        """When each was first opened, or 0."""
        return self._matrix(self._first, np.float64)

    @cached_property
    def used(self) -> np.ndarray:
        """Grows with the number of visits."""
        return self._matrix(np.log1p(self._visits))

    # Recency counts back from the learner's own latest visit: whoever takes a break goes on where they left off.
    @cached_property
    def warm(self) -> np.ndarray:
        """Fades with the days since the last visit."""
        return self._matrix(np.exp((self._last - self.last_seen[self._rows]) / 4))

    @cached_property
    def fresh(self) -> np.ndarray:
        """Fades with the days since the first visit."""
        return self._matrix(np.exp((self._first - self.last_seen[self._rows]) / 7))

    @cached_property
    def last(self) -> np.ndarray:
        return self._matrix(self._steps_back == 0)

    @cached_property
    def latest(self) -> np.ndarray:
        """Fades quickly with the steps since the last visit."""
        return self._matrix(np.exp(-self._steps_back / 3))

    @cached_property
    def newest(self) -> np.ndarray:
        """Fades slowly with the steps since the first visit."""
        return self._matrix(np.exp(-self._steps_since_first / 10))

    def study_days(self, now: float) -> np.ndarray:
        """How many resources were first opened on each day, counted back from now."""
        cells = (self._rows * DIARY_DAYS + days_back(self._first, now))[self._first > 0]
        return np.bincount(cells, minlength=self.shape[0] * DIARY_DAYS).reshape(-1, DIARY_DAYS).astype(np.float32)

    @cached_property
    def submitted(self) -> np.ndarray:
        """A column for each assessment."""
        return self._count(self._log.activity.submissions, len(self._log.syllabus.deadlines)).clip(max=1)

    @cached_property
    def answers(self) -> tuple[np.ndarray, np.ndarray]:
        """How many were right and how many wrong, with a column for each knowledge point."""
        activity, points = self._log.activity, len(self._log.syllabus.points)
        return self._count(activity.right, points), self._count(activity.wrong, points)

    def _matrix(self, values: np.ndarray | int, dtype: type = np.float32) -> np.ndarray:
        matrix = np.zeros(self.shape, dtype)
        # Numbers too small for 32 bits make every product with them many times slower.
        matrix.ravel()[self._cells] = np.where(np.abs(values) < 1e-6, 0, values)
        return matrix

    def _greatest(self, values: np.ndarray) -> np.ndarray:
        greatest = np.full(self.shape[0], -np.inf)
        [starts] = np.nonzero(changes(self._rows))
        greatest[self._rows[starts]] = np.maximum.reduceat(values, starts)
        return greatest

    def _count(self, events: Events, columns: int) -> np.ndarray:
        rows, own = belonging(events.learner, self._learners)
        cells = (rows * columns + events.target[own])[events.time[own] / DAY < self._moments[rows]]
        return np.bincount(cells, minlength=self.shape[0] * columns).reshape(self.shape[0], columns).astype(np.float32)


def days_back(times: np.ndarray, now: float) -> np.ndarray:
    """Whole days. All that is older than the diary is on its last page."""
    return (now // 1 - times // 1).clip(0, DIARY_DAYS - 1).astype(int)


def belonging(owners: np.ndarray, learners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions in sorted `owners` of each of `learners` in turn, after the row in `learners` of each."""
    starts, ends = (np.searchsorted(owners, learners.astype(owners.dtype), side) for side in ("left", "right"))
    rows = np.repeat(np.arange(len(learners)), ends - starts)
    return rows, np.arange(len(rows)) + (ends - np.cumsum(ends - starts))[rows]


def unit(matrix: np.ndarray) -> np.ndarray:
    return matrix / np.sqrt(np.einsum("ij,ij->i", matrix, matrix).clip(min=1e-6))[:, None]


def shares(matrix: np.ndarray) -> np.ndarray:
    return matrix / matrix.sum(axis=1, keepdims=True).clip(min=1e-6)


def summary(trails: Trails) -> np.ndarray:
    """What a forecast is a linear function of: three blocks with a column for each resource, then the assessments."""
    return np.hstack([3 * unit(trails.opened), 2 * unit(trails.fresh), 1.5 * unit(trails.latest), trails.submitted])
