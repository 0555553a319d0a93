"""What studying each knowledge point would do for a learner's weak ones."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .prerequisites import Point, Prerequisites
from .standing import Standing

INDIRECT = 0.25
"""The weight of a gap that the learner's answers on the point do not show. It is then narrower than any they do."""


class Benefit(NamedTuple):
    worth: float
    reason: str
    """To follow "Covers"."""


def find_benefits(
    standing: Standing, prerequisites: Prerequisites, lookalikes: Mapping[str, Sequence[str]]
) -> dict[Point, Benefit]:
    """A point is worth the widest gap that it helps to close, over 1 + the number of weak points that it rests on.

    `lookalikes` lends knowledge points to exercises that name none.
    """
    topics = {point: standing.topic(point.names) for point in prerequisites.points}
    weak = {point: topic for point, topic in topics.items() if topic.is_weak}

    def gaps() -> Iterator[tuple[Point, float, str]]:
        for point, topic in weak.items():
            gap = 1 - topic.mastery
            where = f"where {topic.record}. Your mastery of that is estimated at {topic.percent}."
            yield point, gap if topic.tried else INDIRECT * gap, where
            for earlier in prerequisites.just_before(point) if topic.tried else ():
                if earlier in weak or not topics[earlier].tried:
                    yield earlier, INDIRECT * gap, f"which {prerequisites.link(earlier, point)}, {where}"
            for whole in prerequisites.wholes(point) if topic.tried else ():
                yield whole, INDIRECT * gap, f"which includes “{point.title}”, {where}"
        for exercise, chance, solved, is_available in standing.prospects:
            for id in lookalikes.get(exercise.id, ()) if solved is False else ():
                name = f"“{exercise.title}”, which" if is_available else "one that"
                why = f"as does an exercise that is worded like {name} you missed."
                yield prerequisites.point_of[id], INDIRECT * (1 - chance), why

    widest = {point: (gap, why) for point, gap, why in sorted(gaps(), key=lambda each: each[1:])}
    return {
        point: Benefit(gap / (1 + len(prerequisites.before(point) & weak.keys())), f"“{point.title}”, {why}")
        for point, (gap, why) in widest.items()
    }
