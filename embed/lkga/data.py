"""What LKGA learns from, as numbered arrays."""

from dataclasses import dataclass

import numpy as np

from ..triples import Triples


@dataclass(frozen=True, eq=False)
class Clicks:
    learners: int
    resources: int
    """Resource number s is entity number s of the graph: the alignment A of equations 5 and 7."""
    opened: np.ndarray
    """A learner and a resource in each row; no two alike. By learner, and then in the order of first opening."""
    in_order: np.ndarray
    """For each learner, whether to learn what they opened next, instead of any part of it from the rest."""
    offered: np.ndarray
    """A presentation and one of its resources in each row. A negative shares a presentation with its positive."""
    graph: Triples


def both_ways(graph: Triples) -> Triples:
    """Each triple, and its inverse under a relation of its own. An entity with neither is linked to itself."""
    heads, relations, tails = graph.rows.T
    alone = np.setdiff1d(np.arange(graph.entities), graph.rows[:, [0, 2]])
    inverse = np.column_stack([tails, relations + graph.relations, heads])
    loops = np.column_stack([alone, np.full(len(alone), 2 * graph.relations), alone])
    return Triples(np.vstack([graph.rows, inverse, loops]), graph.entities, 2 * graph.relations + 1)
