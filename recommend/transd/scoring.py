"""`transd`'s ranking and reasons, from arrays alone. One learner and all learners both come this way."""

from collections.abc import Sequence

import numpy as np

from .. import ranking, reasons
from ..cohort import Cohort
from ..results import Pick, Request
from ..traits import in_common
from .fusion import Fusion
from .material import Material


class TransdScorer:
    def __init__(self, cohort: Cohort, material: Material, vectors: np.ndarray, alpha: float) -> None:
        self._cohort, self._traits = cohort, material.traits
        self.fusion = Fusion(vectors, material.preferences, alpha)

    def rank(self, learners: Sequence[str], request: Request, candidates: np.ndarray | bool = True) -> list[list[Pick]]:
        """By fused score; ties by the course graph alone, then by popularity, then in course order.

        A learner with no preferences yet is scored by the share of active learners who opened each item.
        """
        cohort = self._cohort
        rows = cohort.rows(learners)
        fused, graph = self.fusion.scores(rows)
        has_preferences = self.fusion.weights[rows].sum(axis=1) > 0
        scores = np.where(has_preferences[:, None], fused, cohort.popularity)

        def explain(at: int, picks: np.ndarray) -> list[str]:
            if has_preferences[at]:
                return list(map(self._reason, self.fusion.strongest(rows[at], picks), picks, strict=False))
            return [f"No progress to go by yet. {reasons.popularity(cohort, item)}" for item in picks]

        return ranking.rank(cohort, learners, scores, request, explain, (graph, cohort.popularity), candidates)

    def _reason(self, source: int | None, item: int) -> str:
        """Names the `source` that adds most to the item's score, and the facts that tie the two."""
        if source is None:
            return reasons.popularity(self._cohort, item)
        return reasons.from_opened(self._cohort, source, item, in_common(self._traits[item], self._traits[source]))
