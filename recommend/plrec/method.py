"""PLRec-KL, served from Neo4j."""

from collections.abc import Iterator, Sequence

from ...cypher.database import Database
from ...cypher.library import query
from ...cypher.models import fetch_vectors
from ...embed.plrec.settings import VECTORS
from ...ontology import Label
from ...ontology.model import Model
from ..cohort import Cohort
from ..ranking import blocks
from ..results import Pick, Request
from .matching import learner_vectors, match_in_arrays, match_in_graph
from .scoring import PlrecScorer


class Plrec:
    def __init__(self, database: Database, model: Model, cohort: Cohort, styles: dict[str, str] | None = None) -> None:
        """`styles` gives learners' styles in place of the graph's."""
        self._database, self._cohort, self._matched = database, cohort, model.settings["matched"]
        if styles is None:
            styles = dict(database.read(query("recommend/styles"), learners=cohort.learners)[0]["styles"])
        self._scorer = PlrecScorer(model, cohort, {each: styles[each] for each in cohort.learners if each in styles})

    def for_one(self, learner: str, request: Request) -> list[Pick]:
        matches = match_in_graph(self._database, self._cohort, learner, self._matched)
        return self._scorer.rank([learner], matches, request)[0]

    def for_many(self, learners: Sequence[str], request: Request) -> Iterator[list[Pick]]:
        cohort = self._cohort
        trained = fetch_vectors(self._database, Label.LEARNER, VECTORS, cohort.learners)
        vectors = trained | learner_vectors(self._database, [learner for learner in learners if learner not in trained])
        for block in self._blocks(learners):
            yield from self._scorer.rank(
                block, match_in_arrays(cohort, block, vectors, trained, self._matched), request
            )

    def _blocks(self, learners: Sequence[str]) -> Iterator[Sequence[str]]:
        return blocks(learners, max(len(self._cohort.learners), len(self._cohort.resources)))
