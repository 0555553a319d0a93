"""What `mastery`, `practice` and `path` give back."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

By = Literal["exercise", "knowledge-point"]


class Advice[Row](list[Row]):
    """Rows, with what a reader should know of them, such as why there are none."""

    def __init__(self, rows: Iterable[Row] = (), notes: Iterable[str] = ()) -> None:
        super().__init__(rows)
        self.notes = list(notes)


class ExerciseMastery(NamedTuple):
    learner: str
    exercise: str
    probability: float
    """That their next attempt is right."""


class PointMastery(NamedTuple):
    learner: str
    knowledge_point: str
    probability: float
    """The mean over its exercises."""
    title: str
    exercises: int
    tried: int


class Practice(NamedTuple):
    learner: str
    exercise: str
    rank: int
    probability: float
    title: str
    knowledge_point: str
    reason: str


class PathStep(NamedTuple):
    """One knowledge point to study. Those of a cycle share their `step`."""

    learner: str
    step: int
    knowledge_point: str
    title: str
    probability: float | None
    """Their mastery of it. None if it has no exercises, or they have no answers."""
    resource: str | None
    resource_title: str | None
    exercise: str | None
    exercise_title: str | None
    reason: str
