"""Facts about one learner and a resource, in words. Each can be checked in the graph, and none names anyone else."""

from collections.abc import Sequence, Set
from functools import cached_property

import numpy as np

from ...embed.default.pulse import Pulse
from ...embed.default.trails import Trails
from ..reasons import FEWEST_TO_COUNT
from ..results import shown_title
from .class_facts import NEAR, ClassFacts, Fact, is_before, spelt_day


class Facts(ClassFacts):
    def __init__(self, pulse: Pulse, trails: Trails, row: int, concealed: Set[int] = frozenset()) -> None:
        super().__init__(pulse)
        self.concealed = concealed
        self._trails, self._row, self.opened = trails, row, trails.opened[row] > 0

    def went_on(self, resource: int) -> Fact | None:
        return self._from_others(
            "next", resource, self._recency, "{count} learners went straight on to it from {source}."
        )

    def same_day(self, resource: int) -> Fact | None:
        return self._from_others(
            "same_day", resource, self._recency, "{count} learners first opened it on the same day as {source}."
        )

    def opened_both(self, resource: int) -> Fact | None:
        (sources, weights), pull = self._pulse.leading_to("ease", resource), np.zeros(len(self._items))
        pull[sources] = weights * self.opened[sources]
        text = "{count} of the {openers} learners who opened {source}, opened this too."
        return self._from_others("both", resource, pull, text)

    def follows(self, resource: int) -> Fact | None:
        for source in range(resource - 1, max(resource - NEAR, 0) - 1, -1):
            if not is_before(self._items[source], self._items[source + 1]):
                break
            if self.opened[source]:
                lead = "Follows" if source == resource - 1 else f"Comes {resource - source} places after"
                return Fact(f"{lead} {self._named(source)}.", source)
        return None

    def chapter(self, resource: int) -> Fact | None:
        chapters, item = self._pulse.chapters, self._items[resource]
        if item.chapter and (opened := self.opened[chapters.names == item.chapter].sum()):
            return Fact(
                f"Part of “{item.chapter_name}”, where you have opened {opened} of {chapters.sizes[resource]:.0f}."
            )
        return None

    def taste(self, resource: int) -> Fact | None:
        types, kind = self._pulse.types, self._items[resource].type
        opened = self.opened[types.names == kind] if kind else self.opened
        if opened.sum() > 1 and opened.mean() > self.opened.mean():
            return Fact(f"You have opened {opened.sum()} of the {len(opened)} resources of its type, {kind}.")
        return None

    def weak_point(self, resource: int) -> Fact | None:
        syllabus, (right, wrong) = self._pulse.syllabus, (each[self._row] for each in self._trails.answers)
        missed = [
            (wrong[at] / (right[at] + wrong[at] + 1), point, wrong[at], right[at] + wrong[at])
            for point in self._items[resource].points
            if wrong[at := syllabus.point_number[point]]
        ]
        if not missed:
            return None
        _, point, misses, answers = max(missed)
        return Fact(f"Covers “{syllabus.points[point]}”, where you missed {misses:.0f} of {answers:.0f}.", point=point)

    def builds_on(self, resource: int) -> Fact | None:
        return self._from_points(self._items[resource].builds_on, resource, "Builds on “{point}”, covered by {source}.")

    def same_point(self, resource: int) -> Fact | None:
        return self._from_points(self._items[resource].points, resource, "Covers “{point}”, as does {source}.")

    def _from_others(self, link: str, resource: int, relevance: np.ndarray, text: str) -> Fact | None:
        """Quotes the count from the opened resource that leads there most, by its `relevance`."""
        (sources, counts), openers = self._pulse.leading_to(link, resource), self._pulse.signals["popularity.openers"]
        strength = (counts >= FEWEST_TO_COUNT) * counts / (openers[sources] + 3) * relevance[sources]
        if not len(sources) or strength[best := strength.argmax()] <= 0:
            return None
        source, count = int(sources[best]), counts[best]
        return Fact(
            text.format(count=f"{count:,.0f}", openers=f"{openers[source]:,.0f}", source=self._named(source)), source
        )

    def _from_points(self, points: Sequence[str], resource: int, text: str) -> Fact | None:
        """Names the point that the fewest of the learner's resources cover, and the latest of those."""
        met = [
            (len(own), point, own[0])
            for point in points
            if (own := [at for at in self._met.get(point, ()) if at != resource])
        ]
        if not met:
            return None
        _, point, source = min(met)
        return Fact(text.format(point=self._pulse.syllabus.points[point], source=self._named(source)), source, point)

    @cached_property
    def _met(self) -> dict[str, list[int]]:
        """By knowledge point, the opened resources that cover it, the latest first."""
        met: dict[str, list[int]] = {}
        for at in sorted(np.flatnonzero(self.opened).tolist(), key=lambda at: -self._recency[at]):
            for point in self._items[at].points:
                met.setdefault(point, []).append(at)
        return met

    @cached_property
    def _recency(self) -> np.ndarray:
        return self._trails.latest[self._row] * self._trails.newest[self._row] + 1e-3 * self.opened

    def _named(self, source: int) -> str:
        item, first = self._items[source], self._trails.first[self._row, source]
        when = f"opened on {spelt_day(first)}" if first else "have opened"
        return f"“{shown_title(item.id, item.name, item.type)}”, which you {when}"
