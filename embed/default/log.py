"""Learners' visits to the resources of one presentation.

From here on, times are in days since 1970. What has no time is on day 0.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...ontology.schema import DAY
from ...ontology.timeline import Activity, Events, Syllabus


class Visits(NamedTuple):
    """Sorted by learner, resource and time."""

    learner: np.ndarray
    resource: np.ndarray
    time: np.ndarray
    step: np.ndarray
    """Counts up with each distinct time of a learner's, so visits that are dated only by day share one."""
    earlier: np.ndarray
    """How many visits of theirs to this resource came before."""
    until: np.ndarray
    """When the next of those is."""

    @classmethod
    def of(cls, events: Events) -> "Visits":
        learner, resource, time = events.learner, events.target, events.time / DAY
        _, step = np.unique(learner.astype(np.int64) << 36 | events.time + (1 << 35), return_inverse=True)
        is_first = changes(learner) | changes(resource)
        earlier = np.arange(len(time)) - np.flatnonzero(is_first)[is_first.cumsum() - 1]
        until = np.where(np.roll(is_first, -1), np.inf, np.roll(time, -1))
        return cls(learner, resource, time, step.astype(np.int32), earlier.astype(np.int32), until)

    def where(self, kept: np.ndarray) -> "Visits":
        return Visits(*(column[kept] for column in self))


@dataclass(frozen=True, eq=False)
class Log:
    """Some learners' activity in one presentation."""

    syllabus: Syllabus
    activity: Activity
    visits: Visits

    @classmethod
    def of(cls, syllabus: Syllabus, activity: Activity) -> "Log":
        return cls(syllabus, activity, Visits.of(activity.visits))

    def keeping(self, visits: np.ndarray) -> "Log":
        """A visit may go only with all later ones of its learner."""
        return replace(self, visits=self.visits.where(np.flatnonzero(visits)))

    @cached_property
    def opens(self) -> Visits:
        """The first visit of each learner to each resource."""
        return self.visits.where(np.flatnonzero(self.visits.earlier == 0))

    @property
    def dated_opens(self) -> Visits:
        return self.opens.where(self.opens.time > 0)


def changes(values: np.ndarray) -> np.ndarray:
    """Marks each value that differs from the one before it."""
    return np.diff(values, prepend=-np.inf) != 0
