"""The fusion of TransD and item CF, served from Neo4j."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...cypher.database import Database
from ...cypher.library import query
from ...embed.transd.settings import VECTORS
from ...ontology.model import Model
from ..cohort import Cohort
from ..ranking import blocks, may_open
from ..results import Pick, Request
from ..retrieval import pull_vectors
from .material import pull_material
from .scoring import TransdScorer


class Transd:
    def __init__(self, database: Database, model: Model, cohort: Cohort) -> None:
        self._database, self._cohort = database, cohort
        self._material = pull_material(database, cohort, model.settings["dominant"])
        known, self._index = pull_vectors(database, self._material.label, VECTORS, cohort)
        vectors = np.zeros((len(cohort.resources), model.settings["dimension"]))
        for item, vector in known.items():
            vectors[cohort.column_of[item]] = vector
        self._scorer = TransdScorer(cohort, self._material, vectors, model.settings["alpha"])

    def for_one(self, learner: str, request: Request) -> list[Pick]:
        return self._scorer.rank([learner], request, self.candidates(learner, request))[0]

    def for_many(self, learners: Sequence[str], request: Request) -> Iterator[list[Pick]]:
        for block in blocks(learners, len(self._cohort.resources)):
            yield from self._scorer.rank(block, request)

    def candidates(self, learner: str, request: Request) -> np.ndarray:
        """Marks what a traversal finds for item CF, what the index finds near the learner's taste, and all that is new.

        Any other item gets nothing from item CF, and less from the course graph than k of these. So it cannot be among
        the best k, and `for_many`, which scores every item, gives the same lists.
        """
        cohort, item_of = self._cohort, self._material.item_of
        rows = cohort.rows([learner])
        [taste], [opened] = self._scorer.fusion.tastes(rows), cohort.opened[rows].toarray() > 0
        # An opened item scores less than its nearness suggests, so it is left to the traversal, which finds them all.
        [unopened] = may_open(cohort, [learner], replace(request, revisit=False))
        candidates = self._index.candidates(taste, request.k, unopened)
        if candidates.all():
            return candidates
        [[co_opened]] = self._database.read(
            query("recommend/co_opened"),
            resources=[resource for resource, item in item_of.items() if opened[item]],
            presentation=cohort.presentation,
        )
        candidates[[item_of[resource] for resource in co_opened if resource in item_of]] = True
        return candidates
