"""Facts about a resource that hold for a whole class, in words. Each can be checked in the graph."""

from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from ...embed.default.pace import Pace
from ...embed.default.pulse import Pulse
from ...ontology.schema import DAY
from ...ontology.timeline import Item
from ..reasons import FEWEST_TO_COUNT, is_placed_apart, peers

NOTABLE = 0.15
"""A smaller share of the class is given as a count."""
NEAR = 10
"""Places in course order."""


class Fact(NamedTuple):
    text: str
    source: int | None = None
    """The opened resource that it names."""
    point: str | None = None
    """The knowledge point that it names."""


class ClassFacts:
    def __init__(self, pulse: Pulse) -> None:
        self._pulse, self._items = pulse, pulse.syllabus.items

    def class_now(self, resource: int) -> Fact | None:
        for days, visitors, present in self._visitors(resource):
            if visitors >= NOTABLE * present:
                return Fact(
                    f"{visitors / present:.0%} of the {present:,} learners who were active in your class in the "
                    f"{days} days to {spelt_day(self._pulse.now)} opened it."
                )
        return None

    def classmates(self, resource: int) -> Fact | None:
        """For a resource that has begun to be opened, where a share would speak against it."""
        if (counts := self._visitors(resource)) and not self.class_now(resource):
            days, visitors, _ = counts[0]
            return Fact(
                f"{visitors:,.0f} learners in your class opened it in the {days} days to {spelt_day(self._pulse.now)}."
            )
        return None

    def earlier_runs(self, resource: int) -> Fact | None:
        if self._pulse.pace is Pace.COHORT and (count := self._pulse.facts["alumni"][resource]) >= FEWEST_TO_COUNT:
            week = f"the week of the course that follows {spelt_day(self._pulse.now)}"
            return Fact(f"In earlier runs, {count:,.0f} learners first opened it in {week}.")
        return None

    def popular(self, resource: int) -> Fact | None:
        openers, active = int(self._pulse.signals["popularity.openers"][resource]), int(self._pulse.facts["active"])
        return Fact(peers(openers, active, similar=False)) if openers >= FEWEST_TO_COUNT else None

    def early(self, resource: int) -> Fact | None:
        items = self._items[: resource + 2]
        if resource < NEAR and len(items) > 1 and all(map(is_before, items, items[1:], strict=False)):
            return Fact(f"It is number {resource + 1} in the course.")
        return None

    def _visitors(self, resource: int) -> list[tuple[int, float, int]]:
        """For each span of days in which enough of the class were on it: how many were, and how many were active."""
        facts, spans = self._pulse.facts, (3, 7) if self._pulse.pace is Pace.COHORT else ()
        counts = [(days, facts[f"visitors_{days}"][resource], int(facts[f"present_{days}"])) for days in spans]
        return [each for each in counts if each[1] >= FEWEST_TO_COUNT]


def is_before(one: Item, other: Item) -> bool:
    return is_placed_apart(one, other, one.chapter == other.chapter)


def spelt_day(day: float) -> str:
    return _date(round(day * DAY) // DAY)


@cache
def _date(day: int) -> str:
    date = datetime.fromtimestamp(day * DAY, UTC)
    return f"{date:%a} {date.day} {date:%b %Y}"
