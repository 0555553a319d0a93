"""Graph matching in the embedded model (PLRec-KL, section 5.2): who is like a learner, and what they opened."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...cypher.database import Database
from ...cypher.library import query
from ...cypher.models import fetch_vectors, nearest
from ...embed.plrec.settings import VECTORS
from ...embed.plrec.weights import UNIT_USES, edge_weights
from ...ontology import Label
from ..cohort import Cohort


class Matches(NamedTuple):
    """A row for each learner asked about."""

    support: np.ndarray
    """How many of their matched learners opened each resource."""
    matched: np.ndarray
    """How many were matched."""
    similar: np.ndarray
    """False where there was no choosing, for want of learners or vectors, so that everyone counts as matched."""

    def choose(self, which: np.ndarray, peers: sparse.csr_array, cohort: Cohort) -> None:
        """For the learners in `which`, in place of everyone. `peers` has a row for each, and marks cohort rows."""
        self.support[which] = (peers @ cohort.opened).toarray()
        self.matched[which], self.similar[which] = peers.sum(axis=1), True


def learner_vectors(database: Database, learners: Sequence[str]) -> dict[str, np.ndarray]:
    """Trained vectors, and for learners who came later the mean of their neighbours', weighted as walks are."""
    vectors = fetch_vectors(database, Label.LEARNER, VECTORS, learners)
    if new := [learner for learner in learners if learner not in vectors]:
        records = database.read(query("recommend/neighbours", property=VECTORS), learners=new, labels=list(Label))
        ids: dict[str, set[str]] = defaultdict(set)
        for label, node, _ in (neighbour for _, neighbours in records for neighbour in neighbours):
            ids[label].add(node)
        known = {label: fetch_vectors(database, Label(label), VECTORS, list(ids[label])) for label in ids}
        for learner, neighbours in records:
            weights = edge_weights(np.array([UNIT_USES if uses is None else uses for *_, uses in neighbours]))
            vectors[learner] = np.average(
                [known[label][node] for label, node, _ in neighbours], axis=0, weights=weights
            )
    return vectors


def match_in_graph(database: Database, cohort: Cohort, learner: str, count: int) -> Matches:
    """For one learner: peers from the vector index, and candidates from a traversal over them."""
    vector = learner_vectors(database, [learner]).get(learner)
    peers: list[str] = []
    if vector is not None and len(cohort.learners) >= count:
        peers = nearest(database, Label.LEARNER, VECTORS, vector, count, among=cohort.row_of.keys() - {learner})
    if len(peers) < count:
        return everyone(cohort, [learner])
    support = np.zeros((1, len(cohort.resources)))
    [[candidates]] = database.read(query("recommend/candidates"), matched=peers, presentation=cohort.presentation)
    for resource, openers in candidates:
        if resource in cohort.column_of:  # not so if a load is adding it at this moment
            support[0, cohort.column_of[resource]] = openers
    return Matches(support, np.array([count]), np.array([True]))


def match_in_arrays(
    cohort: Cohort, learners: Sequence[str], vectors: dict[str, np.ndarray], trained: dict[str, np.ndarray], count: int
) -> Matches:
    """The same for many learners at once, by exact search. Only learners with `trained` vectors can be matched."""
    matches = everyone(cohort, learners)
    peers = [peer for peer in cohort.learners if peer in trained]
    asking = [at for at, learner in enumerate(learners) if learner in vectors]
    if len(peers) < count or not asking:
        return matches
    peer_rows, peer_vectors = cohort.rows(peers), np.array([trained[peer] for peer in peers])
    peer_vectors /= np.linalg.norm(peer_vectors, axis=1, keepdims=True)
    closeness = np.array([vectors[learners[at]] for at in asking], dtype=np.float32) @ peer_vectors.T
    closeness[cohort.rows(learners)[asking, None] == peer_rows] = -np.inf
    closest = np.argpartition(-closeness, count - 1, axis=1)[:, :count]
    enough = np.isfinite(np.take_along_axis(closeness, closest, axis=1)).all(axis=1)
    asking, closest = np.array(asking)[enough], closest[enough]
    chosen = sparse.csr_array(
        (np.ones(closest.size), peer_rows[closest].ravel(), np.arange(len(asking) + 1) * count),
        (len(asking), len(cohort.learners) + 1),
    )
    matches.choose(asking, chosen, cohort)
    return matches


def everyone(cohort: Cohort, learners: Sequence[str]) -> Matches:
    """Each learner matched with all the others."""
    rows = cohort.rows(learners)
    support = cohort.openers - cohort.opened[rows].toarray()
    return Matches(support, len(cohort.learners) - (rows < len(cohort.learners)), np.zeros(len(rows), dtype=bool))
