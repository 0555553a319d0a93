"""Second-order random walks (Grover and Leskovec 2016, "node2vec", section 3.2).

A walk that came from t to v goes on to x with a probability proportional to weight(v, x) times a bias: 1/p if x is t,
1 if x is a neighbour of t, and 1/q otherwise. A table of these would need an entry for every path of two edges, so a
step is drawn by rejection instead (Yang et al. 2019, "KnightKing").
"""

from typing import NamedTuple

import numpy as np
from numba import njit, prange
from scipy import sparse

from ...errors import InputError


class Adjacency(NamedTuple):
    """An undirected graph in CSR form. The edges of node v are offsets[v]:offsets[v + 1], sorted by neighbour."""

    offsets: np.ndarray
    neighbours: np.ndarray
    weights: np.ndarray
    cumulative: np.ndarray  # The running sum of the weights, which starts again at each node.


class Bias(NamedTuple):
    """How much a walk favours going back, staying near the node it came from, and moving away."""

    back: float
    near: float
    away: float


def adjacency(sources: np.ndarray, targets: np.ndarray, weights: np.ndarray, nodes: int) -> Adjacency:
    """Join each source with its target. Repeated edges add up; self-loops and edges of no weight are left out."""
    sources, targets, weights = np.asarray(sources), np.asarray(targets), np.asarray(weights, dtype=np.float64)
    if not len(sources) == len(targets) == len(weights):
        raise InputError("Every edge needs one source, one target and one weight.")
    if not all(((ends >= 0) & (ends < nodes)).all() for ends in (sources, targets)):
        raise InputError(f"Edges must join nodes numbered from 0 to {nodes - 1}.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("Edge weights must be finite and not negative.")
    kept = (sources != targets) & (weights > 0)
    ends = sources[kept].astype(np.int32), targets[kept].astype(np.int32)
    one_way = sparse.csr_array((weights[kept], ends), shape=(nodes, nodes))
    matrix = one_way + one_way.T
    matrix.sort_indices()
    offsets = matrix.indptr.astype(np.int64)
    return Adjacency(offsets, matrix.indices, matrix.data, _running_sums(offsets, matrix.data))


def random_walks(
    graph: Adjacency, starts: np.ndarray, length: int, p: float, q: float, rng: np.random.Generator
) -> np.ndarray:
    """One row of `length` nodes, two or more, for each start. A walk from a node with no edges stays there."""
    least = min(p, 1.0, q)  # Scales the largest bias to 1, so that no p or q overflows.
    seeds = rng.integers(2**64, size=len(starts), dtype=np.uint64)  # One a walk, so threads share no state.
    return _walk_all(graph, starts, length, Bias(least / p, least, least / q), seeds)


@njit(cache=True)
def _running_sums(offsets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    sums = weights.copy()
    for node in range(len(offsets) - 1):
        for edge in range(offsets[node] + 1, offsets[node + 1]):
            sums[edge] += sums[edge - 1]
    return sums


@njit(cache=True, parallel=True)
def _walk_all(graph: Adjacency, starts: np.ndarray, length: int, bias: Bias, seeds: np.ndarray) -> np.ndarray:
    walks = np.empty((len(starts), length), dtype=np.int32)
    for row in prange(len(starts)):
        _walk(graph, starts[row], bias, seeds[row : row + 1].copy(), walks[row])
    return walks


@njit(cache=True)
def _walk(graph: Adjacency, start: int, bias: Bias, state: np.ndarray, walk: np.ndarray) -> None:
    walk[:] = start
    if graph.offsets[start] == graph.offsets[start + 1]:
        return
    edge = _draw_by_weight(graph, start, state)
    walk[1], weight = graph.neighbours[edge], graph.weights[edge]
    for position in range(2, len(walk)):
        walk[position], weight = _step(graph, walk[position - 2], walk[position - 1], weight, bias, state)


@njit(cache=True, inline="always")
def _step(
    graph: Adjacency, previous: int, node: int, weight: float, bias: Bias, state: np.ndarray
) -> tuple[int, float]:
    """Where a walk goes that came to `node` by an edge of `weight`, and the weight of the edge that it takes."""
    first, end = graph.offsets[node], graph.offsets[node + 1]
    floor, ceiling = min(bias.near, bias.away), max(bias.near, bias.away)
    # What the way back has above the ceiling is drawn apart, or a small p would have every other edge rejected.
    excess = weight * max(bias.back - ceiling, 0.0)
    for _ in range(end - first):
        if excess > 0 and _uniform(state) * (excess + ceiling * graph.cumulative[end - 1]) < excess:
            return previous, weight
        edge = _draw_by_weight(graph, node, state)
        bar, candidate = _uniform(state) * ceiling, graph.neighbours[edge]
        if (bar < floor and candidate != previous) or bar < _bias(graph, previous, candidate, bias):
            return candidate, graph.weights[edge]
    # An extreme p or q could reject for ever. After as many tries as there are edges, it is cheaper to weigh them all.
    edge = _draw_exactly(graph, previous, node, bias, state)
    return graph.neighbours[edge], graph.weights[edge]


@njit(cache=True)
def _draw_exactly(graph: Adjacency, previous: int, node: int, bias: Bias, state: np.ndarray) -> int:
    """An edge of `node`, in one pass: each replaces the choice so far with its share of the odds so far."""
    chosen, total = graph.offsets[node], 0.0
    for edge in range(graph.offsets[node], graph.offsets[node + 1]):
        odds = graph.weights[edge] * _bias(graph, previous, graph.neighbours[edge], bias)
        total += odds
        if _uniform(state) * total < odds:
            chosen = edge
    return chosen


@njit(cache=True, inline="always")
def _bias(graph: Adjacency, previous: int, candidate: int, bias: Bias) -> float:
    if candidate == previous:
        return bias.back
    known = graph.neighbours[graph.offsets[previous] : graph.offsets[previous + 1]]
    return bias.near if known[np.searchsorted(known[:-1], candidate)] == candidate else bias.away


@njit(cache=True, inline="always")
def _draw_by_weight(graph: Adjacency, node: int, state: np.ndarray) -> int:
    first, last = graph.offsets[node], graph.offsets[node + 1] - 1
    return first + np.searchsorted(graph.cumulative[first:last], _uniform(state) * graph.cumulative[last])


@njit(cache=True, inline="always")
def _uniform(state: np.ndarray) -> float:
    """The next number in [0, 1) from SplitMix64 (Steele, Lea and Flood 2014)."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return ((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53
