"""The multiscale fusion network, served from Neo4j."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from ...cypher.database import Database
from ...cypher.library import query
from ...cypher.models import fetch_vectors
from ...embed.multiscale.descriptions import MOST_CHARACTERS, Description
from ...embed.multiscale.settings import VECTORS
from ...ontology import Label
from ...ontology.model import Model
from .. import ranking, reasons
from ..cohort import Cohort
from ..outline import pull_outline
from ..results import Pick, Request
from ..retrieval import Index
from ..traits import Traits, in_common, traits_of
from .profiles import Profiles, pull_profiles
from .scoring import MultiscaleScorer


class Multiscale:
    def __init__(self, database: Database, model: Model, cohort: Cohort) -> None:
        self._database, self._cohort, ids = database, cohort, list(cohort.column_of)
        records = database.read(query("recommend/descriptions"), resources=ids, characters=MOST_CHARACTERS)
        self._described = [Description(**record) for record in records]
        indexed = fetch_vectors(database, Label.RESOURCE, VECTORS, ids)
        self._scorer = MultiscaleScorer(model, self._described, indexed)
        # Resources that nobody has opened can have equal vectors, of which the index would return just any.
        searched = np.array([each in indexed for each in ids], dtype=bool) & (cohort.openers > 0)
        self._index = Index(database, Label.RESOURCE, VECTORS, cohort, searched)

    def for_one(self, learner: str, request: Request) -> list[Pick]:
        profiles = pull_profiles(self._database, self._cohort, [learner])
        return self._rank(profiles, request, self.candidates(profiles, request))[0]

    def for_many(self, learners: Sequence[str], request: Request) -> Iterator[list[Pick]]:
        for block in ranking.blocks(learners, self._scorer.cells_a_learner):
            yield from self._rank(pull_profiles(self._database, self._cohort, block), request)

    def candidates(self, profile: Profiles, request: Request) -> np.ndarray:
        """Marks what the index finds nearest to one learner, and all that is new. Nothing else can reach their list."""
        [vector], [allowed] = self._scorer.vectors(profile), ranking.may_open(self._cohort, profile.learners, request)
        return self._index.candidates(vector, max(request.k, self._scorer.shortlist), allowed)

    def _rank(self, profiles: Profiles, request: Request, candidates: np.ndarray | bool = True) -> list[list[Pick]]:
        cohort = self._cohort
        scores = self._scorer.scores(profiles, candidates & ranking.may_open(cohort, profiles.learners, request))

        def explain(at: int, picks: np.ndarray) -> list[str]:
            return list(map(self._reason, self._scorer.sources(profiles.ages[at], picks), picks, strict=False))

        return ranking.rank(cohort, profiles.learners, scores, request, explain, [cohort.popularity], candidates)

    def _reason(self, source: int | None, resource: int) -> str:
        """Names the opened `source` that draws the learner most to the resource, and the facts that tie the two."""
        cohort = self._cohort
        if source is None:
            return reasons.popularity(cohort, resource)
        follows = "This comes next in the course." if self._follows(source, resource) else ""
        shared = in_common(self._traits[resource], self._traits[source])
        return reasons.from_opened(cohort, source, resource, follows, shared)

    def _follows(self, source: int, resource: int) -> bool:
        one, other = self._described[source], self._described[resource]
        return resource == source + 1 and reasons.is_placed_apart(one, other, set(one.chapters) == set(other.chapters))

    @cached_property
    def _traits(self) -> list[Traits]:
        return traits_of(pull_outline(self._database, self._cohort))
