"""`lkga`'s ranking, from arrays alone. One learner and all learners both come this way."""

from collections.abc import Sequence
from dataclasses import fields, replace

import numpy as np

from ...embed.arrays import sigmoid
from ...embed.lkga.prediction import Prediction
from ...embed.lkga.settings import LkgaSettings
from ...ontology.model import Model
from .. import ranking
from ..cohort import Cohort
from ..results import Pick, Request


class LkgaScorer:
    def __init__(self, model: Model, cohort: Cohort, vectors: dict[str, np.ndarray]) -> None:
        """`vectors` are the resources', as the graph holds them."""
        settings = LkgaSettings(**{each.name: model.settings[each.name] for each in fields(LkgaSettings)})
        self._cohort, self._prediction = cohort, Prediction(np, settings, model.arrays["weight"], model.arrays["bias"])
        self._has_vector = np.array([resource in vectors for resource in cohort.column_of], dtype=bool)
        self._vectors = np.zeros((len(cohort.resources), settings.dimension))
        for resource, vector in vectors.items():
            self._vectors[cohort.column_of[resource]] = vector[:-1]

        row_of = {resource: row for row, resource in enumerate(model.arrays["resources"].tolist())}
        self._trained = np.flatnonzero([resource in row_of for resource in cohort.column_of])
        rows = [row_of[resource] for resource in cohort.column_of if resource in row_of]
        self._contributions = model.arrays["contributions"][rows].astype(float)
        self._opened = cohort.opened[:, self._trained]

    def tastes(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Marks the learners who have opened something that the model knows, and gives a vector for each of those."""
        opened = self._opened[rows]
        counts = opened.sum(axis=1)
        known = counts > 0
        return known, self._prediction.learners((opened @ self._contributions)[known] / counts[known, None])

    def rank(self, learners: Sequence[str], request: Request, candidates: np.ndarray | bool = True) -> list[list[Pick]]:
        """By sigmoid(e_lᵀ e_s), or 0 for a resource with no vector; ties by popularity, then in course order.

        A learner with no vector is scored by the share of active learners who opened each resource.
        """
        cohort, rows = self._cohort, self._cohort.rows(learners)
        known, tastes = self.tastes(rows)
        scores = np.tile(cohort.popularity, (len(rows), 1))
        scores[known] = self._has_vector * sigmoid(tastes @ self._vectors.T)
        bare = replace(request, reasons=False)
        return ranking.rank(cohort, learners, scores, bare, lambda *_: [], (cohort.popularity,), candidates)

    def strongest(self, row: int, picks: Sequence[int]) -> list[int | None]:
        """For each pick, the other resource that the learner opened without which its score would be lowest."""
        own = np.sort(self._opened[[row]].indices)
        if not len(own):
            return [None] * len(picks)
        sources, parts = self._trained[own], self._contributions[own]
        without = np.zeros((1, len(picks)))
        if len(own) > 1:
            without = self._prediction.learners((parts.sum(axis=0) - parts) / (len(own) - 1)) @ self._vectors[picks].T
        without[sources[:, None] == picks] = np.inf
        found = zip(sources[without.round(ranking.DIGITS).argmin(axis=0)].tolist(), picks, strict=True)
        return [source if source != pick and self._has_vector[pick] else None for source, pick in found]
