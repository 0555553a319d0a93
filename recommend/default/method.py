"""The default ranker, served from Neo4j."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from ...cypher.database import Database
from ...embed.default.model import DefaultModel
from ...embed.default.signals import blocks
from ...embed.default.trails import Trails
from ...ontology.model import Model
from ..ranking import build_availability_mask
from ..reasons import find_concealed
from ..results import Pick, Request, Resource
from .choice import choose
from .classroom import Classroom
from .scoring import Ranking

MOMENTS_KEPT = 3


class Default:
    def __init__(self, database: Database, model: Model | None, presentation: str) -> None:
        """A small class needs no `model`."""
        trained = model and DefaultModel.of(model)
        # Neither cache refers to self, so a ranker that is replaced is freed at once.
        classroom = self._classroom = lru_cache(MOMENTS_KEPT)(partial(Classroom, database, presentation))
        self._choice = lru_cache(MOMENTS_KEPT)(lambda as_of: choose(database, trained, classroom(as_of), as_of))

    def resources(self, request: Request) -> list[Resource]:
        return self._classroom(request.as_of).resources

    def notes(self, request: Request) -> list[str]:
        return self._choice(request.as_of).notes

    def has_todays_syllabus(self) -> bool:
        return self._classroom(None).has_todays_syllabus()

    def for_one(self, learner: str, request: Request) -> list[Pick]:
        return next(self.for_many([learner], request))

    def for_many(self, learners: Sequence[str], request: Request) -> Iterator[list[Pick]]:
        if not self.resources(request):
            return ([] for _ in learners)
        return (picks for ranking in self.rankings(learners, request) for picks in ranking.lists(request))

    def rankings(self, learners: Sequence[str], request: Request) -> Iterator[Ranking]:
        """A block of learners at a time."""
        classroom, choice = self._classroom(request.as_of), self._choice(request.as_of)
        resources, cutoff, (log, numbers) = classroom.resources, classroom.history_cutoff, classroom.log_of(learners)
        has_outliers = log.visits.time.max(initial=0) >= cutoff
        history = log.keeping(log.visits.time < cutoff) if has_outliers else log
        for some in blocks(classroom.pulse, len(numbers)):
            trails = Trails(history, numbers[some])
            opened = (Trails(log, numbers[some]) if has_outliers else trails).opened
            allowed = build_availability_mask(resources, learners[some], opened, request)
            concealed = [
                find_concealed(resources, request.get_access(each)) for each in learners[some] if request.reasons
            ]
            yield Ranking(choice, classroom.pulse, trails, allowed, concealed)
