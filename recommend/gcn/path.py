"""The way to a goal: the knowledge points that a learner has yet to master, each after those that it rests on."""

from dataclasses import dataclass
from typing import NamedTuple

from ...cypher.database import Database
from ...cypher.library import query
from ...ontology import Label
from ..presentation_cache import PresentationCache
from ..results import Access
from .advice import Advice, PathStep
from .prerequisites import Point, Prerequisites, listed
from .standing import Standing, Topic

MOST_NAMED = 5


class Reading(NamedTuple):
    """A resource, for one learner."""

    id: str
    title: str
    points: list[str]
    opened: bool
    available: bool


@dataclass(frozen=True)
class Material:
    """What a learner's courses offer on one knowledge point."""

    topic: Topic
    readings: list[Reading]
    estimated: bool
    """Whether the topic's mastery rests on any answer of theirs, here or elsewhere."""

    @property
    def mastery(self) -> float | None:
        return self.topic.mastery if self.estimated and self.topic.prospects else None

    @property
    def is_weak(self) -> bool:
        return self.estimated and self.topic.is_weak

    @property
    def is_mastered(self) -> bool:
        """A good estimate is not enough for what they have never met. With none, an opened resource stands in."""
        return not self.is_weak and (self.topic.tried > 0 or any(each.opened for each in self.readings))

    @property
    def is_empty(self) -> bool:
        return not self.topic.prospects and not self.readings

    def describe(self, title: str) -> str:
        if self.is_weak:
            return self.topic.describe(title)
        if self.is_empty:
            return "Your courses have no resource or exercise on it."
        untouched = {"opened none of its resources": self.readings, "tried none of its exercises": self.topic.prospects}
        return f"You have {' and '.join(words for words, offered in untouched.items() if offered)}."

    def next_resource(self) -> tuple[str | None, str | None]:
        """The first in course order, and one not yet opened if there is one."""
        available = sorted((each for each in self.readings if each.available), key=lambda each: each.opened)
        return (available[0].id, available[0].title) if available else (None, None)

    def next_exercise(self) -> tuple[str | None, str | None]:
        """The likeliest, and one not yet solved if there is one."""
        choice = self.topic.unsolved or self.topic.available
        return (choice[0].exercise.id, choice[0].exercise.title) if choice else (None, None)


def plan_path(database: Database, standing: Standing, goal_id: str) -> Advice[PathStep]:
    prerequisites = Prerequisites(database, [goal_id])
    goal = prerequisites.point_of[goal_id]
    readings = _readings(database, standing.learner, list(prerequisites.point_of))
    material = {
        point: Material(
            standing.topic(point.names),
            [each for each in readings if point.names & set(each.points)],
            standing.has_answers,
        )
        for point in prerequisites.points
    }
    towards = prerequisites.towards(goal)

    def is_needed(point: Point) -> bool:
        only_its_parts = material[point].is_empty and prerequisites.has_parts(point)
        return not (material[point].is_mastered or only_its_parts)

    def role(point: Point) -> str:
        return "This is your goal." if point == goal else f"It {prerequisites.link(point, towards[point])}."

    advice = Advice[PathStep]()
    steps = [step for step in prerequisites.steps() if any(map(is_needed, step))]
    for number, step in enumerate(steps, start=1):
        if len(step) > 1:
            advice.notes.append(f"{listed(step)} rest on one another in a cycle, so they are one step: {number}.")
        for point in filter(is_needed, step):
            offer = material[point]
            resource, exercise = offer.next_resource(), offer.next_exercise()
            reason = f"{role(point)} {offer.describe(point.title)}"
            if offer.readings and not resource[0]:
                reason += " No resource on it is available now."
            advice.append(
                PathStep(standing.learner, number, point.id, point.title, offer.mastery, *resource, *exercise, reason)
            )
    if assumed := [point for point, offer in material.items() if offer.is_mastered and offer.mastery is None]:
        named = listed(sorted(assumed), MOST_NAMED)
        advice.notes.append(f"Where there are no answers to go by, an opened resource counts as mastery: {named}.")
    if len(prerequisites.points) == 1:
        advice.notes.append(f"The graph holds no prerequisites of “{goal.title}”. They are loaded as `concept_links`.")
    if not advice:
        advice.notes.append(f"{standing.learner} has nothing left to master on the way to “{goal.title}”.")
    elif material[goal].is_mastered:
        advice.notes.append(f"“{goal.title}” itself counts as mastered, but not all that it rests on.")
    return advice


def _readings(database: Database, learner: str, points: list[str]) -> list[Reading]:
    cache, readings = PresentationCache(database), []
    records = database.read(query("mastery/resources"), learner=learner, points=points)
    runs = {run for record in records for run in record["presentations"]}
    access = {run: cache.read_access(run, Label.RESOURCE, [learner]).get(learner, Access()) for run in runs}
    for id, title, on, opened, presentations, opens, closes in records:
        is_available = any(
            id not in access[run].restricted and cache.is_open(run, opens, closes) for run in presentations
        )
        is_done = opened or any(id in access[run].finished for run in presentations)
        readings.append(Reading(id, title, on, is_done, is_available))
    return readings
