"""The default ranker's network, on cases small enough to work by hand."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from learngraph.embed.default.examples import Examples, ndcg
from learngraph.embed.default.fitting import fit_network
from learngraph.embed.default.network import Encoder, Network, forward
from learngraph.embed.default.shortlist import Shortlist

NAMES = ["trend.a", "order.b", "learner.c"]
UNTYPED = np.array([""] * 8)


def lists_of(values):
    count, length, _ = values.shape
    attention = np.full((count, length), 1 / length, np.float32)
    return Shortlist(np.tile(np.arange(length), (count, 1)), attention, values.astype(np.float32), NAMES)


@pytest.mark.parametrize("array", [np.array, torch.tensor])
def test_scores_by_hand_with_numpy_and_with_torch(array):
    weights = {"first": [[1.0, -1.0]], "first_bias": [0.0, 1.0], "second": [[1.0], [2.0]], "context": [[-1.0], [0.0]]}
    weights |= {"second_bias": [0.0], "last": [10.0], "direct": [0.5]}
    # The hidden units are (3, 0), (0, 2) and (0.5, 0.5), and the context is -(3 + 0.5) / 2 = -1.75.
    inputs, attention = array([[[3.0], [-1.0], [0.5]]]), array([[0.5, 0.0, 0.5]])
    scores = forward({name: array(each) for name, each in weights.items()}, inputs, attention)
    assert scores.tolist() == [[12.5 + 1.5, 22.5 - 0.5, 0 + 0.25]]


@given(st.integers(0, 2**32 - 1))
def test_contributions_add_up_to_the_lead_over_the_mean_candidate(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(1, 8, 3))
    values[..., 2] = 0.7
    lists = lists_of(values)
    shapes = {
        "first": (3, 5),
        "first_bias": 5,
        "second": (5, 4),
        "context": (5, 4),
        "second_bias": 4,
        "last": 4,
        "direct": 3,
    }
    weights = {name: rng.normal(size=shape) for name, shape in shapes.items()}
    network = Network(Encoder.fit(NAMES, rng.normal(size=(50, 3)), []), weights)
    inputs = network.encoder.encode(lists, UNTYPED)
    with_mean = np.hstack([inputs, inputs.mean(axis=1, keepdims=True)])
    *scores, of_mean = forward(weights, with_mean, np.append(lists.attention, 0)[None])[0]
    parts = network.contributions(lists, UNTYPED)
    assert sum(parts.values())[0] == pytest.approx(np.array(scores) - of_mean, abs=1e-3)
    assert parts["learner.c"] == pytest.approx(0, abs=1e-4)


def test_a_missing_signal_and_one_that_never_varied_count_for_nothing():
    encoder = Encoder.fit(NAMES, np.array([[1, 4, np.nan], [3, 4, np.nan]]), ["video"])
    inputs = encoder.encode(
        lists_of(np.array([[[1, 9, 2], [3, 4, 2], [np.nan, 0, 2], [1e9, 4, 2]]])),
        np.array(["video", "", "quiz", "video"]),
    )
    assert inputs[0] == pytest.approx(np.array([[-1, 0, 0, 1], [1, 0, 0, 0], [0, 0, 0, 0], [5, 0, 0, 1]]), abs=1e-5)


def test_it_learns_which_signal_to_trust_for_whom_and_cannot_without_the_signal_that_tells():
    def examples(seed):
        rng = np.random.default_rng(seed)
        values = rng.normal(size=(1_500, 8, 3))
        values[..., 2] = rng.choice([-1, 1], (1_500, 1))
        decisive = np.where(values[..., 2] > 0, values[..., 0], values[..., 1])
        hits = decisive == decisive.max(axis=1, keepdims=True)
        return Examples(lists_of(values), UNTYPED, hits, hits.sum(axis=1), np.arange(1_500), {})

    def mark(without):
        network, unseen = fit_network([examples(0)], 8, without, 0, torch.device("cpu")), examples(1)
        return ndcg(network.scores(unseen.lists, UNTYPED), unseen.hits, unseen.wanted).mean()

    assert mark(()) > 0.95
    assert mark(("learner",)) < 0.85
