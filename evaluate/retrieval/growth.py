"""Who opened what, at any size."""

import numpy as np
import polars as pl
from scipy import sparse

from ...cypher.bookkeeping import read_state
from ...cypher.database import Database
from ...cypher.pull import pull_edges, pull_nodes
from ...errors import UnsupportedError
from ...ontology import INTERACTIONS, Label
from ...ontology.graph import ENDS, Graph

KEPT = 0.8
"""Of a copied learner's resources."""


def pull_opens(database: Database) -> sparse.csr_array:
    """A row for each active learner, and a column for each opened resource."""
    read_state(database).require_data()
    edges = pull_edges(database, INTERACTIONS, pull_nodes(database, Label.LEARNER).select(source="id"))
    if not len(edges):
        raise UnsupportedError("The benchmark grows its graphs from your events, and there are none.")
    rows, columns = (edges[end].cast(pl.String).rank("dense").to_numpy() - 1 for end in ENDS)
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)))


def grow(opens: sparse.csr_array, edges: int, rng: np.random.Generator) -> sparse.csr_array:
    """The real learners in a random order, then rounds of copies that each keep four in five of their resources.

    It ends with the learner who brings it to `edges`. So classes grow, and the catalogue does not.
    """
    rounds, total = [], 0
    while total < edges:
        learners = opens[rng.permutation(opens.shape[0])]
        if rounds:
            learners.data = rng.random(learners.nnz) < KEPT
            learners.eliminate_zeros()
        rounds.append(learners[np.diff(learners.indptr) > 0])
        total += learners.nnz
    grown = sparse.vstack(rounds, format="csr")
    grown = grown[: np.searchsorted(grown.indptr, edges)]
    return grown[:, np.unique(grown.indices)]


def as_graph(opens: sparse.csr_array, with_edges: bool) -> Graph:
    """Ids are numbers of rows and columns, and edges have no properties."""
    graph = Graph()
    for label, count in zip((Label.LEARNER, Label.RESOURCE), opens.shape, strict=True):
        graph.add_nodes(label, pl.select(id=pl.int_range(count).cast(pl.String)))
    if with_edges:
        graph.add_edges(INTERACTIONS, pl.DataFrame(dict(zip(ENDS, opens.nonzero(), strict=True))).cast(pl.String))
    return graph
