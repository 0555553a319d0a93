"""Exercises on a learner's weak knowledge points that they have a fair chance to solve."""

from itertools import islice, zip_longest

from ...cypher.database import Database
from .advice import Advice, Practice
from .prerequisites import Point, Prerequisites, listed
from .standing import MASTERED, Prospect, Standing

FAIR_CHANCE = 0.4


def choose_practice(database: Database, standing: Standing, k: int) -> Advice[Practice]:
    """The weak points take turns: those tried before those yet to come, and each lot from its foundations up."""
    prerequisites = Prerequisites(database, list(standing.titles))
    topics = {point: standing.topic(point.names) for point in prerequisites.points}
    weak = {point for point, topic in topics.items() if topic.is_weak}
    weak_before = {point: prerequisites.before(point) & weak for point in weak}
    in_order = sorted(
        weak, key=lambda point: (not topics[point].tried, len(weak_before[point]), topics[point].mastery, point.id)
    )
    offers = [[(point, each) for each in topics[point].unsolved if each.chance >= FAIR_CHANCE] for point in in_order]
    chosen: dict[str, tuple[Point, Prospect]] = {}
    for turn in zip_longest(*offers):
        for point, prospect in filter(None, turn):
            chosen.setdefault(prospect.exercise.id, (point, prospect))

    advice = Advice[Practice]()
    for rank, (point, (exercise, chance, solved, _)) in enumerate(islice(chosen.values(), k), start=1):
        reason = topics[point].describe(point.title)
        if later := [each for each in in_order if point in weak_before[each]][:2]:
            reason += f" It leads to {listed(later)}, where you are estimated to be weak too."
        reason += f" Your chance of solving this one{'' if solved is None else ' at another try'} is {chance:.0%}."
        advice.append(Practice(standing.learner, exercise.id, rank, chance, exercise.title, point.id, reason))
    if not advice:
        advice.notes.append(_why_none(standing, bool(weak)))
    return advice


def _why_none(standing: Standing, any_weak: bool) -> str:
    if not any_weak:
        return f"{standing.learner} has no weak knowledge point: each is estimated at {MASTERED:.0%} or more."
    return (
        f"On {standing.learner}'s weak knowledge points, no unsolved exercise has a chance of {FAIR_CHANCE:.0%}. "
        "`learngraph path LEARNER GOAL` says what to study first."
    )
