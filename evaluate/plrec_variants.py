"""PLRec-KL with its matching taken out, or done another way."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from ..recommend.baselines import largest
from ..recommend.cohort import Cohort
from ..recommend.plrec.matching import Matches, everyone
from ..recommend.plrec.method import Plrec
from ..recommend.results import Pick, Request

RESTART = 0.5
HOPS = 3
"""Each leads from a learner through a resource to a learner."""


class Unmatched(Plrec):
    """Interest by association within a style, over every resource. It stands in for AROLS."""

    def for_one(self, learner: str, request: Request) -> list[Pick]:
        return next(self.for_many([learner], request))

    def for_many(self, learners: Sequence[str], request: Request) -> Iterator[list[Pick]]:
        for block in self._blocks(learners):
            yield from self._scorer.rank(block, self._match(block), request)

    def _match(self, learners: Sequence[str]) -> Matches:
        return everyone(self._cohort, learners)


class MatchedByWalks(Unmatched):
    def _match(self, learners: Sequence[str]) -> Matches:
        return match_by_walks(self._cohort, learners, self._matched)


def match_by_walks(cohort: Cohort, learners: Sequence[str], count: int) -> Matches:
    """The learners at whom a random walk with restarts is likeliest to be. It needs no embedding."""
    opened, rows = cohort.opened, cohort.rows(learners)
    to_resources = sparse.csr_array(opened / np.maximum(opened.sum(axis=1), 1)[:, None])
    to_learners = sparse.csr_array((opened / np.maximum(cohort.openers, 1)).T)
    walk = visits = to_resources[rows].toarray()
    onward = (1 - RESTART) * sparse.csr_array(to_learners @ to_resources).toarray()
    for _ in range(HOPS - 1):
        walk = walk @ onward
        visits = visits + walk
    reached = np.asarray(visits @ to_learners)
    reached[np.arange(len(rows)), rows] = 0
    chosen = largest(reached, count) > 0

    matches, enough = everyone(cohort, learners), chosen.sum(axis=1) == count
    matches.choose(enough, chosen[enough], cohort)
    return matches
