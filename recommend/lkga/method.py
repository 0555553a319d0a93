"""LKGA, served from Neo4j."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...cypher.database import Database
from ...embed.lkga.settings import VECTORS
from ...ontology import Label
from ...ontology.model import Model
from .. import reasons
from ..cohort import Cohort
from ..ranking import blocks, may_open
from ..results import Pick, Request
from ..retrieval import pull_vectors
from .scoring import LkgaScorer
from .ties import Pair, pull_ties


class Lkga:
    def __init__(self, database: Database, model: Model, cohort: Cohort) -> None:
        self._database, self._cohort = database, cohort
        vectors, self._index = pull_vectors(database, Label.RESOURCE, VECTORS, cohort)
        self._scorer = LkgaScorer(model, cohort, vectors)
        self._reasons: dict[Pair, str] = {}

    def for_one(self, learner: str, request: Request) -> list[Pick]:
        return self._lists([learner], request, self.candidates(learner, request))[0]

    def for_many(self, learners: Sequence[str], request: Request) -> Iterator[list[Pick]]:
        for block in blocks(learners, len(self._cohort.resources)):
            yield from self._lists(block, request)

    def candidates(self, learner: str, request: Request) -> np.ndarray:
        """Marks what the index finds nearest to the learner's vector, which scores highest, and all that is new."""
        rows = self._cohort.rows([learner])
        [allowed], (_, tastes) = may_open(self._cohort, [learner], request), self._scorer.tastes(rows)
        return self._index.candidates(np.append(tastes, 0), request.k, allowed)

    def _lists(self, learners: Sequence[str], request: Request, among: np.ndarray | bool = True) -> list[list[Pick]]:
        """Reasons come after the ranking, so that one traversal finds them for all the lists."""
        lists = self._scorer.rank(learners, request, among)
        if not request.reasons:
            return lists
        sourced = [
            list(zip(self._scorer.strongest(row, [pick.resource for pick in picks]), picks, strict=True))
            for row, picks in zip(self._cohort.rows(learners), lists, strict=True)
        ]
        self._explain({(source, pick.resource) for each in sourced for source, pick in each if source is not None})
        return [
            [pick._replace(reason=self._reason(source, pick.resource)) for source, pick in each] for each in sourced
        ]

    def _explain(self, pairs: set[Pair]) -> None:
        if not (new := pairs - self._reasons.keys()):
            return
        for (source, pick), ties in pull_ties(self._database, self._cohort, new).items():
            self._reasons[source, pick] = reasons.from_opened(self._cohort, source, pick, *ties)

    def _reason(self, source: int | None, pick: int) -> str:
        return reasons.popularity(self._cohort, pick) if source is None else self._reasons[source, pick]
