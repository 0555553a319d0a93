"""Resources ranked by what they do for a learner's weak knowledge points, served from Neo4j."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...cypher.database import Database
from ...cypher.library import query
from ...cypher.schema import vector_index
from ...embed.gcn.settings import VECTORS
from ...ontology import Label
from ...ontology.model import Model
from .. import ranking, reasons
from ..cohort import Cohort
from ..results import Pick, Request
from .benefits import Benefit, find_benefits
from .mastery import Mastery
from .prerequisites import Point, Prerequisites
from .standing import Standing

LOOKALIKES = 50
"""How many neighbours of an exercise are searched for one that names a knowledge point."""


class Gcn:
    def __init__(self, database: Database, model: Model, cohort: Cohort) -> None:
        self._cohort, self._mastery = cohort, Mastery(database, model)
        self._lookalikes = _lookalikes(database, cohort.presentation, model.settings["threshold"])
        [[taught, tested]] = database.read(query("mastery/syllabus"), presentation=cohort.presentation)
        named = {id for _, id in taught}.union(tested, *self._lookalikes.values())
        self._prerequisites = Prerequisites(database, list(named))
        self._covered: list[set[Point]] = [set() for _ in cohort.resources]
        for resource, id in taught:
            if resource in cohort.column_of:  # not so if a load is adding it at this moment
                self._covered[cohort.column_of[resource]].add(self._prerequisites.point_of[id])

    def for_one(self, learner: str, request: Request) -> list[Pick]:
        return next(self.for_many([learner], request))

    def for_many(self, learners: Sequence[str], request: Request) -> Iterator[list[Pick]]:
        return (self._rank(standing, request) for standing in self._mastery.standings(learners))

    def _rank(self, standing: Standing, request: Request) -> list[Pick]:
        """What helps scores 1 + the worth of its points. The rest follows, by the share of learners who opened it."""
        cohort = self._cohort
        benefits = find_benefits(standing, self._prerequisites, self._lookalikes) if standing.has_answers else {}
        helps = [[benefits[point] for point in points if point in benefits] for points in self._covered]
        worth = np.array([sum(sorted(each.worth for each in some)) for some in helps])
        scores = np.where(worth > 0, 1 + worth, cohort.popularity)

        def explain(_: int, picks: np.ndarray) -> list[str]:
            return [self._reason(standing, resource, helps[resource]) for resource in picks]

        return ranking.rank(cohort, [standing.learner], scores[None], request, explain, [cohort.popularity])[0]

    def _reason(self, standing: Standing, resource: int, helps: list[Benefit]) -> str:
        if helps:
            return f"Covers {max(helps).reason}"
        if not standing.has_answers:
            why = "No answers to go by yet."
        elif self._covered[resource]:
            why = "It covers nothing that you are known to be weak on."
        else:
            why = "It names no knowledge point."
        return f"{why} {reasons.popularity(self._cohort, resource)}"


def _lookalikes(database: Database, presentation: str, threshold: float) -> dict[str, list[str]]:
    records = database.read(
        query("mastery/lookalikes", property=VECTORS),
        presentation=presentation,
        index=vector_index(Label.EXERCISE, VECTORS),
        k=LOOKALIKES,
        threshold=threshold,
    )
    return {record["exercise"]: record["points"] for record in records}
