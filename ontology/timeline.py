"""One presentation over time: what it offers, and what each of its learners did when. It holds no one's background."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np


class Item(NamedTuple):
    """A resource. Times are in seconds since 1970, and what was not given is None."""

    id: str
    name: str
    url: str | None = None
    type: str | None = None
    opens: int | None = None
    closes: int | None = None
    listed: bool = True
    """If not, only activity tells that it exists."""
    position: int | None = None
    chapter: str | None = None
    chapter_name: str | None = None
    chapter_position: int | None = None
    points: Sequence[str] = ()
    """The knowledge points that it contains."""
    builds_on: Sequence[str] = ()
    """The knowledge points that precede those."""
    alike: Sequence[tuple[str, float]] = ()
    """The presentation's resources that are nearest to it in the course graph, each with its similarity."""


@dataclass(frozen=True)
class Syllabus:
    presentation: str
    starts: int | None
    ends: int | None
    items: list[Item]
    """In course order."""
    points: dict[str, str]
    """The name of each knowledge point that an item contains, by id."""
    deadlines: dict[str, int | None]
    """When each assessment is due, by id."""

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {item.id: column for column, item in enumerate(self.items)}

    @cached_property
    def point_number(self) -> dict[str, int]:
        return {point: number for number, point in enumerate(self.points)}


class Events(NamedTuple):
    """Parallel arrays, sorted by learner and target, with visits oldest first. Learners and targets are positions."""

    learner: np.ndarray
    target: np.ndarray
    time: np.ndarray
    """In seconds since 1970, or NO_TIME."""

    def where(self, kept: np.ndarray) -> "Events":
        return Events(*(column[kept] for column in self))


class Activity(NamedTuple):
    """What some learners did in a presentation."""

    visits: Events
    """To its resources."""
    submissions: Events
    """To its assessments."""
    right: Events
    """Answers, once for each of the exercise's knowledge points."""
    wrong: Events

    def before(self, moment: int | None) -> "Activity":
        """With no moment, all of it. What has no time counts as long past."""
        return self if moment is None else Activity(*(events.where(events.time < moment) for events in self))


@dataclass(frozen=True, eq=False)
class Timeline:
    syllabus: Syllabus
    learners: list[str]
    """Its own, and those of the course's other runs if they share resources with it. Sorted."""
    enrolled: np.ndarray
    """Marks its own."""
    head_start: np.ndarray
    """The seconds by which each learner's run began before this one. NaN where that is not known."""
    activity: Activity

    def before(self, moment: int | None) -> "Timeline":
        """Without the resources that only later activity tells of."""
        if moment is None:
            return self
        activity, items = self.activity.before(moment), self.syllabus.items
        known = np.array([item.listed for item in items], dtype=bool)
        known[activity.visits.target] = True
        visits = activity.visits._replace(target=(known.cumsum(dtype=np.int32) - 1)[activity.visits.target])
        syllabus = replace(self.syllabus, items=list(compress(items, known)))
        return replace(self, syllabus=syllabus, activity=activity._replace(visits=visits))
