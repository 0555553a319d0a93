"""Where one learner stands on the exercises of their courses."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

MASTERED = 0.7
"""A knowledge point is mastered from this mean chance over its exercises."""


class Exercise(NamedTuple):
    id: str
    title: str
    points: dict[str, str]
    """The id and the title of each knowledge point that it contains."""


class Prospect(NamedTuple):
    """An exercise, for one learner."""

    exercise: Exercise
    chance: float
    solved: bool | None
    """At the latest attempt. None if there was none."""
    is_available: bool = True
    """If not, it counts because it was answered, but it is neither offered nor named."""


@dataclass(frozen=True)
class Topic:
    """The exercises on one knowledge point, under any of its names."""

    prospects: list[Prospect]

    @property
    def mastery(self) -> float:
        return round(fmean(each.chance for each in self.prospects), 4)

    @property
    def is_weak(self) -> bool:
        return bool(self.prospects) and self.mastery < MASTERED

    @property
    def tried(self) -> int:
        return sum(each.solved is not None for each in self.prospects)

    @property
    def available(self) -> list[Prospect]:
        return [each for each in self.prospects if each.is_available]

    @property
    def unsolved(self) -> list[Prospect]:
        """The likeliest first."""
        return sorted((each for each in self.available if not each.solved), key=lambda each: -each.chance)

    @property
    def percent(self) -> str:
        return f"{int(round(100 * self.mastery, 2))}%"  # rounded down, so that a weak point never reads as mastered

    @property
    def record(self) -> str:
        """By the latest attempt at each exercise."""
        if not self.tried:
            return "you have tried no exercise yet"
        tried = f"{self.tried} exercise{'s' * (self.tried > 1)}"
        if missed := sum(each.solved is False for each in self.prospects):
            return f"you missed {missed} of {tried} at your latest attempt"
        return f"you have solved {tried} of {len(self.prospects)}"

    def describe(self, title: str) -> str:
        return f"Your mastery of “{title}”, where {self.record}, is estimated at {self.percent}."


@dataclass(frozen=True)
class Standing:
    learner: str
    prospects: list[Prospect]
    """Sorted by id."""
    small_classes: Collection[str] = ()
    """The presentations whose exercises are estimated from this learner's answers alone."""

    @cached_property
    def has_answers(self) -> bool:
        return any(each.solved is not None for each in self.prospects)

    @cached_property
    def titles(self) -> dict[str, str]:
        """Of the knowledge points that the exercises contain, sorted by id."""
        return dict(sorted({pair for each in self.prospects for pair in each.exercise.points.items()}))

    def topic(self, points: Collection[str]) -> Topic:
        places = {at for point in points for at in self._places.get(point, ())}
        return Topic([self.prospects[at] for at in sorted(places)])

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {point: [] for point in self.titles}
        for at, each in enumerate(self.prospects):
            for point in each.exercise.points:
                places[point].append(at)
        return places
