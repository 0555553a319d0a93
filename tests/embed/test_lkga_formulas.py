"""LKGA's equations, on cases small enough to work by hand."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from devices import on_each_device
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from learngraph import LkgaSettings
from learngraph.embed.lkga.adjacency import Adjacency
from learngraph.embed.lkga.data import both_ways
from learngraph.embed.lkga.fitting import Representations
from learngraph.embed.lkga.network import Network, summarise
from learngraph.embed.lkga.prediction import Prediction
from learngraph.embed.lkga.sets import Hops, InitialSets
from learngraph.embed.lkga.trainer import for_cosine
from learngraph.embed.triples import Triples

# Learner 0 opened resources 0 and 1, learner 1 opened 1 and 2, and learner 2 nothing. Nobody opened 3.
OPENED = [[0, 0], [0, 1], [1, 1], [1, 2]]
NARROW = LkgaSettings(hops=1, heads=1, dimension=2)


def shares(drawn, count):
    return np.array([np.bincount(row, minlength=count) / len(row) for row in drawn.cpu().numpy()])


@on_each_device
def test_initial_sets_equations_1_to_7(device):
    sets = InitialSets(torch.tensor(OPENED, device=device), 3, 4, collaborative=True)
    generator, numbers = torch.Generator(device).manual_seed(0), torch.arange(4, device=device)
    of_resources = np.array([[2, 2, 0, 0], [1, 2, 1, 0], [0, 2, 2, 0], [0, 0, 0, 4]]) / 4
    # Half is the learner's own two, and half the mean of those two's sets. Learner 2 stands for any of the four opens.
    of_learners = np.array([[7, 8, 1, 0], [1, 8, 7, 0], [4, 8, 4, 0]]) / 16

    exact, contributions = sets.means(torch.eye(4, device=device))
    assert exact.cpu().numpy() == pytest.approx(of_resources)
    assert sets.opened_by_learner.mean(contributions)[:2].cpu().numpy() == pytest.approx(of_learners[:2])
    assert shares(sets.draw_for_resources(numbers, generator, 9000), 4) == pytest.approx(of_resources, abs=0.02)
    assert shares(sets.draw_for_learners(numbers[:3], generator, 9000), 4) == pytest.approx(of_learners, abs=0.02)


def test_without_the_collaborative_signal_a_learners_set_is_their_own():
    sets = InitialSets(torch.tensor(OPENED), 3, 4, collaborative=False)
    assert sets.draw_for_learners(torch.tensor([0, 1]), torch.Generator(), 4).tolist() == [[0, 0, 1, 1], [1, 1, 2, 2]]
    assert sets.means(torch.eye(4))[1].equal(torch.eye(4))


@on_each_device
def test_hops_equations_8_and_9(device):
    # Resources 0 and 1 are both about entity 3, and resource 2 is linked to nothing.
    graph = both_ways(Triples(np.array([[0, 0, 3], [1, 0, 3]]), entities=4, relations=1))
    assert graph.rows.tolist() == [[0, 0, 3], [1, 0, 3], [3, 1, 0], [3, 1, 1], [2, 2, 2]]
    hops = Hops(graph, resources=3, hops=3, device=torch.device(device))
    from_0 = np.array([[1, 0, 0, 0, 0], [0, 0, 0.5, 0.5, 0], [0.5, 0.5, 0, 0, 0]])
    exact = hops.mean(torch.eye(5, device=device)).cpu().numpy()
    assert exact[0] == pytest.approx(from_0)
    assert exact[2, :, 4].tolist() == [1, 1, 1]
    [walks] = hops.draw(torch.tensor([0], device=device), torch.Generator(device).manual_seed(0), 9000)
    assert shares(walks, 5) == pytest.approx(from_0, abs=0.02)
    assert hops.triples[walks[:-1], 2].equal(hops.triples[walks[1:], 0])


def network_by_hand(device="cpu", **changes):
    network = Network(3, 1, replace(NARROW, **changes), torch.Generator(device)).requires_grad_(False)
    values = {
        "entities": [[1, 0], [0, 2], [3, 1]],
        "relations": [[1, -1]],
        # x₀ = ReLU(h₁ + t₂, r₂ + t₁ - 1)
        "w0": [[1, 0], [0, 0], [0, 0], [0, 1], [0, 1], [1, 0]],
        "z0": [0, -1],
        # x₁ = ReLU(x₀₁ - 2.5, 2 x₀₂)
        "w1": [[1, 0], [0, 2]],
        "z1": [-2.5, 0],
        "w2": [[2, 0], [-1, 0]],
        "z2": [0.5, 0],
    }
    for name, value in values.items():
        parameter = getattr(network, name)
        parameter.copy_(torch.tensor(value)[..., : parameter.shape[-1]])
    return network


def attended(network):
    """Layers 0 and 1 of the set of resource 0, whose two triples lead to (0, 2) and to (3, 1)."""
    triples = torch.tensor([[0, 0, 1], [0, 0, 2]], device=network.entities.device)
    hop = network.weighted_tails(network.entities, triples).mean(dim=0)
    return [layer[0].tolist() for layer in network.prediction.layers(summarise(network.entities[:1], hop[None, None]))]


@on_each_device
def test_attention_equations_10_to_15(device):
    # For the first triple x₀ = (3, 0) and x₁ = (0.5, 0), and for the second (2, 1) and (0, 2).
    first, second = 1 / (1 + math.exp(-1.5)), 1 / (1 + math.exp(1.5))
    share = math.exp(first) / (math.exp(first) + math.exp(second))
    initial, hop = attended(network_by_hand(device))
    assert (initial, hop) == ([1, 0], pytest.approx([3 * (1 - share), 2 * share + (1 - share)]))
    # The second head's weights are all 0, so it takes the plain mean of the second dimension.
    assert attended(network_by_hand(device, heads=2))[1] == pytest.approx([3 * (1 - share), 1.5])
    assert attended(network_by_hand(device, attention=False))[1] == [1.5, 1.5]


@pytest.mark.parametrize("library", [np, torch])
@pytest.mark.parametrize(
    ("changes", "learner", "resource"),
    [
        ({"aggregator": "sum"}, [5, -3], [4, 1]),
        ({"aggregator": "sum", "residual": False}, [4, -1], [4, 1]),
        ({"aggregator": "pool"}, [4, -1], [3, 2]),
        ({"aggregator": "concat"}, [1, -2, 4, -1], [0, 2, 1, -2, 3, 1]),
    ],
)
def test_residual_origin_and_aggregators_equations_16_to_21(library, changes, learner, resource):
    # e⁽⁰⁾ = (1, -2), e⁽¹⁾ = (6, 2) / 2, and the origin is (0, 2).
    summary, origin = library.asarray([[1.0, -2, 6, 2, 2]]), library.asarray([[0.0, 2]])
    weight, bias = np.linspace(-0.1, 0.2, 2 * len(resource)).reshape(-1, 2), [0.1, -0.2]
    prediction = Prediction(
        library, replace(NARROW, **changes), library.asarray(weight.tolist()), library.asarray(bias)
    )
    for found, joined in (prediction.learners(summary), learner), (prediction.resources(origin, summary), resource):
        sigmoid = 1 / (1 + np.exp(-2 * (joined @ weight[-len(joined) :] + bias)))
        assert found[0].tolist() == pytest.approx(2 * sigmoid - 1, abs=1e-6)


def test_score_and_loss_equations_22_and_23():
    found = Representations(np.array([[1.0, 2]]), np.array([[math.log(3), 0], [2, -1]]), np.empty(0))
    pairs = np.array([[0, 0, 1], [0, 0, 0], [0, 1, 0]])
    assert found.logits(pairs) == pytest.approx([math.log(3), math.log(3), 0])
    assert found.loss(pairs) == pytest.approx(-math.log(3 / 4) - math.log(1 / 4) - math.log(1 / 2))


@given(arrays(float, (2, 3), elements=st.floats(-1, 1)), arrays(float, (5, 3), elements=st.floats(-1, 1)))
def test_the_extra_dimension_keeps_inner_products_and_makes_resources_equally_long(learners, resources):
    wide_learners, wide_resources = for_cosine(learners, resources)
    assert wide_learners @ wide_resources.T == pytest.approx(learners @ resources.T)
    assert np.linalg.norm(wide_resources, axis=1) == pytest.approx([np.linalg.norm(resources, axis=1).max()] * 5)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 9)), min_size=1, unique=True), st.integers(1, 3))
def test_draws_cover_a_nodes_neighbours_evenly(edges, times):
    adjacency = Adjacency(*torch.tensor(edges).T, nodes=4)
    for node in {source for source, _ in edges}:
        neighbours = [target for source, target in edges if source == node] * times
        [drawn] = adjacency.draw(torch.tensor([node]), torch.Generator(), len(neighbours)).tolist()
        assert sorted(drawn) == sorted(neighbours)
