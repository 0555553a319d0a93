"""One presentation as arrays: all that scoring knows of the graph."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..cypher.database import Database
from ..cypher.library import query
from .clock import read_term
from .results import Request, Resource, has_dates


@dataclass(frozen=True, eq=False)
class Cohort:
    presentation: str
    resources: list[Resource]
    """In course order."""
    learners: list[str]
    """Whoever has opened one of them, in this run of the course or another. Sorted."""
    clicks: sparse.csr_array
    """A row for each learner, and an empty one at the end for everyone else."""

    @cached_property
    def opened(self) -> sparse.csr_array:
        return sparse.csr_array((np.ones(self.clicks.nnz), self.clicks.indices, self.clicks.indptr), self.clicks.shape)

    @cached_property
    def openers(self) -> np.ndarray:
        """How many learners have opened each resource."""
        return self.opened.sum(axis=0)

    @cached_property
    def popularity(self) -> np.ndarray:
        """The share of its active learners who have opened each resource."""
        return self.openers / max(len(self.learners), 1)

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {learner: row for row, learner in enumerate(self.learners)}

    @cached_property
    def column_of(self) -> dict[str, int]:
        return {resource.id: column for column, resource in enumerate(self.resources)}

    @cached_property
    def available(self) -> np.ndarray:
        return np.array([resource.available for resource in self.resources], dtype=bool)

    def resolve_access(self, request: Request) -> Request:
        """Return `request` with its `access` in terms of this cohort's `resources`."""
        return request

    def rows(self, learners: Sequence[str]) -> np.ndarray:
        return np.array([self.row_of.get(learner, len(self.learners)) for learner in learners], dtype=int)

    def rows_of_openers(self, column: int) -> np.ndarray:
        return self._opened_by.indices[self._opened_by.indptr[column] : self._opened_by.indptr[column + 1]]

    @cached_property
    def _opened_by(self) -> sparse.csr_array:
        return self.opened.T.tocsr()


def pull_cohort(database: Database, presentation: str) -> Cohort:
    records = database.read(query("recommend/resources"), presentation=presentation)
    needs_time = any(has_dates(record["opens"], record["closes"]) for record in records)
    now = read_term(database, presentation, None).reference_time if needs_time else 0
    resources = [Resource.at(now, *record[:6]) for record in records]
    openers = [learner for record in records for learner in record["learners"]]
    row_of = {learner: row for row, learner in enumerate(sorted(set(openers)))}
    by_resource = (
        np.array([count for record in records for count in record["clicks"]], dtype=float),
        np.fromiter(map(row_of.__getitem__, openers), dtype=int),
        np.cumsum([0, *(len(record["learners"]) for record in records)]),
    )
    clicks = sparse.csc_array(by_resource, (len(row_of) + 1, len(resources)))
    return Cohort(presentation, resources, list(row_of), sparse.csr_array(clicks))
