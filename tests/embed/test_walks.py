from collections import Counter, defaultdict
from itertools import pairwise

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

from learngraph.embed.plrec.walks import adjacency, random_walks
from learngraph.errors import InputError

# Two triangles, a square and a leaf: a step can go back, stay near or move away, or have no choice.
EDGES = [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3), (3, 4), (4, 5), (5, 1), (1, 6)]
WEIGHTS = {"equal": [1.0] * 9, "unequal": [0.5, 2.0, 1.0, 4.0, 0.25, 3.0, 1.5, 0.75, 6.0]}


def walk(edges, weights, starts, length, p=1.0, q=1.0, seed=0, nodes=7):
    sources, targets = np.array(edges, dtype=int).reshape(-1, 2).T
    graph = adjacency(sources, targets, np.array(weights), nodes)
    return random_walks(graph, np.array(starts), length, p, q, np.random.default_rng(seed))


def chances_of_walks(edges, weights, start, length, p, q):
    """The probability of every walk from `start`, straight from the paper's definition."""
    linked = defaultdict(dict)
    for (a, b), weight in zip(edges, weights, strict=True):
        linked[a][b] = linked[b][a] = weight

    def bias(path, node):
        if len(path) == 1:
            return 1
        return 1 / p if node == path[-2] else 1 if node in linked[path[-2]] else 1 / q

    chances: dict[tuple[int, ...], float] = {(start,): 1.0}
    for _ in range(length - 1):
        longer = {}
        for path, chance in chances.items():
            odds = {node: weight * bias(path, node) for node, weight in linked[path[-1]].items()}
            longer |= {(*path, node): chance * odds[node] / sum(odds.values()) for node in odds}
        chances = longer
    return chances


def assert_drawn_by(walks, chances):
    counts = Counter(map(tuple, walks.tolist()))
    assert counts.keys() <= chances.keys()
    fewest, most = binom.interval(1 - 1e-7, len(walks), list(chances.values()))
    seen = np.array([counts[path] for path in chances])
    assert ((fewest <= seen) & (seen <= most)).all()


def test_the_reference_agrees_with_a_case_worked_by_hand():
    # From 0 to 1 has odds 0.5 of 2.5. Then back: 0.5 / 2; near, to 2: 1; away, to 3, 5 and 6: (4 + 0.75 + 6) / 0.5.
    chances = chances_of_walks(EDGES, WEIGHTS["unequal"], start=0, length=3, p=2, q=0.5)
    assert chances[0, 1, 3] == pytest.approx(0.2 * 8 / 22.75)


@pytest.mark.parametrize("weights", WEIGHTS.values(), ids=WEIGHTS)
@pytest.mark.parametrize(
    ("p", "q"), [(1, 1), (1, 0.5), (0.25, 4), (4, 0.25), (0.2, 0.5), (3, 3), (1e-12, 1), (1e12, 1e12), (1, 1e-12)]
)
def test_walks_follow_the_second_order_probabilities(p, q, weights):
    walks = walk(EDGES, weights, [0] * 100_000, 5, p, q)
    assert_drawn_by(walks, chances_of_walks(EDGES, weights, 0, 5, p, q))


def test_repeated_edges_add_up_and_loops_and_weightless_edges_are_left_out():
    walks = walk([(0, 1), (1, 0), (0, 1), (0, 2), (0, 0), (0, 3)], [1, 2, 3, 2, 9, 0], [0] * 20_000, 2)
    assert_drawn_by(walks, {(0, 1): 0.75, (0, 2): 0.25})


def test_the_number_of_threads_does_not_change_the_walks():
    threads = numba.get_num_threads()
    if threads == 1:
        pytest.skip("needs two cores")
    arguments = EDGES, WEIGHTS["unequal"], list(range(7)) * 100, 30, 0.5, 2
    numba.set_num_threads(1)
    try:
        alone = walk(*arguments)
    finally:
        numba.set_num_threads(threads)
    assert np.array_equal(walk(*arguments), alone)
    assert not np.array_equal(walk(*arguments, seed=1), alone)


NODE = st.integers(0, 6)
BIAS = st.sampled_from([5e-324, 1e-9, 0.5, 1.0, 2.0, 1e9, 1e308])


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(NODE, NODE, st.floats(0, 1e12)), max_size=15), BIAS, BIAS)
def test_every_step_is_an_edge_and_only_a_node_without_edges_stays(triples, p, q):
    steps = {pair for a, b, weight in triples if a != b and weight > 0 for pair in [(a, b), (b, a)]}
    steps |= {(node, node) for node in set(range(7)) - {a for a, _ in steps}}
    walks = walk([triple[:2] for triple in triples], [triple[2] for triple in triples], range(7), 12, p, q)
    assert walks[:, 0].tolist() == list(range(7))
    assert {pair for row in walks.tolist() for pair in pairwise(row)} <= steps


@pytest.mark.parametrize(
    ("edge", "weights", "message"),
    [
        ((0, 7), [1], "from 0 to 6"),
        ((-1, 0), [1], "from 0 to 6"),
        ((0, 1), [-1], "not negative"),
        ((0, 1), [np.nan], "finite"),
        ((0, 1), [np.inf], "finite"),
        ((0, 1), [1, 1], "one weight"),
    ],
)
def test_bad_edges_are_refused(edge, weights, message):
    with pytest.raises(InputError, match=message):
        walk([edge], weights, [0], 2)
