"""Methods that need no training: what any model has to beat."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from ..cypher.database import Database
from ..cypher.library import query
from ..ontology.schema import WEEK
from . import ranking, reasons
from .clock import read_term
from .cohort import Cohort
from .results import Pick, Request

NEIGHBOURS = 50
EASE_PENALTY = 100
EASE_RESOURCES = 4_000
"""EASE takes time by the cube of the resources, so only this many of the most opened take part."""


class Baseline(ABC):
    """Ties go by popularity, which also scores a learner who has opened nothing."""

    def __init__(self, database: Database, cohort: Cohort) -> None:
        self._database, self.cohort = database, cohort

    @abstractmethod
    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Of every resource, for the learners in these rows."""

    def explain(self, row: int, picks: np.ndarray) -> list[str]:
        return [reasons.popularity(self.cohort, pick) for pick in picks]

    def for_one(self, learner: str, request: Request) -> list[Pick]:
        return next(self.for_many([learner], request))

    def for_many(self, learners: Sequence[str], request: Request) -> Iterator[list[Pick]]:
        for block in ranking.blocks(learners, max(len(self.cohort.learners), len(self.cohort.resources))):
            yield from self._rank(block, request)

    def _rank(self, learners: Sequence[str], request: Request) -> list[list[Pick]]:
        rows = self.cohort.rows(learners)
        scores, popularity = self.scores(rows), self.cohort.popularity
        scores = np.where(scores.any(axis=1, keepdims=True), scores, popularity)
        return ranking.rank(
            self.cohort, learners, scores, request, lambda at, picks: self.explain(rows[at], picks), [popularity]
        )


class Popular(Baseline):
    """The share of active learners who have opened it."""

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return np.tile(self.cohort.popularity, (len(rows), 1))


class Trending(Baseline):
    """The share of active learners who first opened it in the presentation's latest seven days."""

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return np.tile(self._newcomers / max(len(self.cohort.learners), 1), (len(rows), 1))

    def explain(self, row: int, picks: np.ndarray) -> list[str]:
        return [
            f"Opened for the first time by {count} learners in the course's latest seven days."
            if (count := self._newcomers[pick]) >= reasons.FEWEST_TO_COUNT
            else reasons.popularity(self.cohort, pick)
            for pick in picks
        ]

    @cached_property
    def _newcomers(self) -> np.ndarray:
        run = self.cohort.presentation
        clock = read_term(self._database, run, None).clock
        now = min(clock.latest, clock.ends or clock.latest)
        [[counts]] = self._database.read(query("recommend/first_opens"), presentation=run, after=now - WEEK, until=now)
        count_of = dict(counts)
        return np.array([count_of.get(resource.id, 0) for resource in self.cohort.resources], dtype=int)


class UserCf(Baseline):
    """Among the learners whose opened resources are nearest by cosine, the share who opened it, weighted by cosine."""

    def scores(self, rows: np.ndarray) -> np.ndarray:
        weights = self._neighbours(rows)
        return (weights @ self.cohort.opened).toarray() / np.maximum(weights.sum(axis=1), 1e-12)[:, None]

    def explain(self, row: int, picks: np.ndarray) -> list[str]:
        peers = self._neighbours(np.array([row])).indices
        if not len(peers):
            return super().explain(row, picks)
        return [reasons.peers(int(count), len(peers)) for count in self.cohort.opened[peers].sum(axis=0)[picks]]

    def _neighbours(self, rows: np.ndarray) -> sparse.csr_array:
        opened = self.cohort.opened
        sizes = np.sqrt(np.maximum(opened.sum(axis=1), 1))
        cosines = (opened @ opened[rows].toarray().T).T / sizes / sizes[rows, None]
        cosines[np.arange(len(rows)), rows] = 0
        return largest(cosines, NEIGHBOURS)


class ItemToItem(Baseline):
    """The sum of the weights that lead to it from the other resources that the learner has opened."""

    def __init__(self, database: Database, cohort: Cohort) -> None:
        super().__init__(database, cohort)
        self.weights = self._fit()

    @abstractmethod
    def _fit(self) -> sparse.csr_array: ...

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return (self.cohort.opened[rows] @ self.weights).toarray()

    def explain(self, row: int, picks: np.ndarray) -> list[str]:
        opened = self.cohort.opened[[row]].indices
        terms = self.weights[opened][:, picks].toarray().T
        return [
            self._leads_to(opened[own.argmax()], pick) if own.max(initial=0) > 0 else fallback
            for pick, own, fallback in zip(picks, terms, super().explain(row, picks), strict=True)
        ]

    def _leads_to(self, source: int, pick: int) -> str:
        """Only other learners link the two, so to name the source is to say what they did."""
        if reasons.opened_together(self.cohort, source, pick):
            return reasons.from_opened(self.cohort, source, pick)
        return reasons.popularity(self.cohort, pick)


class ItemCf(ItemToItem):
    """A weight is the cosine of two resources' sets of learners."""

    def _fit(self) -> sparse.csr_array:
        columns = sparse.csr_array(self.cohort.opened / np.sqrt(np.maximum(self.cohort.openers, 1)))
        above = sparse.triu(columns.T @ columns, k=1)
        return sparse.csr_array(above + above.T)


class Ease(ItemToItem):
    """Steck, WWW 2019: with P = (XᵀX + λI)⁻¹, the weight from i to j is -P(i, j) / P(j, j)."""

    def _fit(self) -> sparse.csr_array:
        count = len(self.cohort.resources)
        kept = np.argsort(-self.cohort.openers, kind="stable")[:EASE_RESOURCES]
        opened = self.cohort.opened[:, kept]
        inverse = np.linalg.inv((opened.T @ opened).toarray() + EASE_PENALTY * np.eye(len(kept)))
        weights = sparse.coo_array(np.eye(len(kept)) - inverse / inverse.diagonal())
        return sparse.csr_array((weights.data, (kept[weights.row], kept[weights.col])), (count, count))


def largest(values: np.ndarray, count: int) -> sparse.csr_array:
    """The `count` largest of each row, with the others set to 0. Of equal values the first are kept."""
    kept = np.argsort(-values.round(ranking.DIGITS), axis=1, kind="stable")[:, :count]
    rows = np.arange(len(values))[:, None]
    result = np.zeros_like(values)
    result[rows, kept] = values[rows, kept]
    return sparse.csr_array(result)
