"""A cohort's vectors, and one learner's candidates from their index."""

import numpy as np

from ..cypher.database import Database
from ..cypher.library import query
from ..cypher.models import SPARE_NEIGHBOURS, fetch_vectors, nearest
from ..ontology import Label
from .cohort import Cohort


class Index:
    """The vector index over a cohort's items, of which it can find those that are marked `indexed`."""

    def __init__(self, database: Database, label: Label, name: str, cohort: Cohort, indexed: np.ndarray) -> None:
        self._database, self._label, self._name, self._cohort, self._indexed = database, label, name, cohort, indexed

    def candidates(self, vector: np.ndarray, k: int, allowed: np.ndarray) -> np.ndarray:
        """Marks at least the `k` of the `allowed` that are nearest to `vector`, and all that the index cannot find."""
        searched, wanted = self._indexed & allowed, k + SPARE_NEIGHBOURS
        if not vector.any() or searched.sum() <= wanted:
            return np.ones_like(searched)
        among = {self._cohort.resources[at].id for at in np.flatnonzero(searched)}
        near = nearest(self._database, self._label, self._name, vector, wanted, among, int((~searched).sum()))
        candidates = ~self._indexed
        candidates[[self._cohort.column_of[item] for item in near]] = True
        return candidates


def pull_vectors(database: Database, label: Label, name: str, cohort: Cohort) -> tuple[dict[str, np.ndarray], Index]:
    """An item that came after training takes the mean of its relatives' vectors, if it has any."""
    vectors = fetch_vectors(database, label, name, list(cohort.column_of))
    index = Index(database, label, name, cohort, np.array([item in vectors for item in cohort.column_of], dtype=bool))
    if new := [item for item in cohort.column_of if item not in vectors]:
        records = database.read(query("recommend/relatives", label=label, property=name), ids=new)
        known = fetch_vectors(database, label, name, list({each for _, some in records for each in some}))
        vectors |= {item: np.mean([known[each] for each in relatives], axis=0) for item, relatives in records}
    return vectors, index
