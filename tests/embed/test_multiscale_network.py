"""The multiscale network and its training, from arrays. Nothing here needs polars or Neo4j."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from devices import on_each_device
from hypothesis import given, settings
from hypothesis import strategies as st

from learngraph.embed.device import seeded
from learngraph.embed.multiscale.data import Histories
from learngraph.embed.multiscale.descriptions import Description
from learngraph.embed.multiscale.examples import ANONYMOUS, HORIZON, draw
from learngraph.embed.multiscale.fitting import cross_entropy, fit, retrieval_loss
from learngraph.embed.multiscale.model import MultiscaleModel
from learngraph.embed.multiscale.network import Attributes, Learners, TextCnn, fuse, history_weights
from learngraph.embed.multiscale.settings import MultiscaleSettings
from learngraph.embed.multiscale.vocabulary import Vocabulary

SUBJECTS = "algebra", "botany"
RESOURCES = [Description(f"{subject}-{n}", subject, position=n) for subject in SUBJECTS for n in range(6)]
# Learners from the north go through algebra in order, and those from the south through botany.
LEARNERS = [{"region": ["north"]}, {"region": ["south"]}]
HISTORIES = Histories(np.arange(2), np.arange(12), np.arange(12), np.array([6, 6]))


def model_on(device, **options):
    vocabularies = Vocabulary.of(LEARNERS), Vocabulary.of([each.attributes() for each in RESOURCES])
    model = MultiscaleModel(MultiscaleSettings(8, **options), *vocabularies, ["title"], list(SUBJECTS), np.eye(2))
    with seeded(0, torch.device(device)):
        model.network.to(device).eval()
    return model


def logits(model, ages, resources=RESOURCES):
    network = model.network
    ages = torch.tensor(ages, device=network.word_vectors.device)
    encoded = network.resources(model.resource_inputs(resources))
    learners = network.learners(model.learner_inputs(LEARNERS), ages, encoded)
    return network(learners, encoded, torch.arange(len(resources)).expand(2, -1).to(ages)).detach().cpu().numpy()


def assign(module, **weights):
    module.load_state_dict({name.replace("__", "."): torch.tensor(each) for name, each in weights.items()})
    return module


@on_each_device
@pytest.mark.parametrize(("attention", "gating"), [(True, True), (False, True), (True, False)])
def test_fusion_by_hand(device, attention, gating):
    """With X = [[2, 0], [2, 4]] and Y = [[a, 0], [0, 1]], a is chosen so that X's first row attends 3 to 1."""
    a = math.log(3) / math.sqrt(2)
    own, other = torch.tensor([[2.0, 0], [2, 4]], device=device), torch.tensor([[a, 0], [0, 1]], device=device)
    second = 3 / (3 + math.exp(4 / math.sqrt(2)))
    attended = [0.75 * a, 0.25, second * a, 1 - second] if attention else [a / 2, 0.5, a / 2, 0.5]
    expected = [o * x if gating else o + x for o, x in zip(attended, [2, 0, 2, 4], strict=True)]
    assert fuse(own, other, attention, gating).tolist() == pytest.approx(expected, abs=1e-6)


@settings(max_examples=20)
@given(st.integers(0, 1000), st.integers(1, 4), st.integers(1, 4))
def test_attention_mixes_the_other_rows_in_any_order(seed, own_rows, other_rows):
    rng = np.random.default_rng(seed)
    own, other = torch.tensor(rng.uniform(1, 2, (own_rows, 3))), torch.tensor(rng.normal(size=(other_rows, 3)))
    attended = fuse(own, other).view_as(own) / own
    assert ((other.amin(0) - 1e-9 <= attended) & (attended <= other.amax(0) + 1e-9)).all()
    torch.testing.assert_close(fuse(own, other.flip(0)), fuse(own, other))


@on_each_device
def test_attributes_by_hand(device):
    layer = assign(Attributes(Vocabulary({"a": ["x", "y"], "b": []}), 1), values=[[9.0], [1], [2]], bias=[[0.0], [0.5]])
    found = layer.to(device)(torch.tensor([[[1, 2], [0, 0]], [[2, 0], [0, 0]]], device=device))
    assert found.flatten().tolist() == pytest.approx(np.tanh([3 / math.sqrt(2), 0.5, 2, 0.5]), abs=1e-6)


@on_each_device
def test_the_text_cnn_by_hand(device, monkeypatch):
    """Over the words 1, 3, 2, 5 the pairs give 1.5, -1.5 and 2.5, and the triples -6 and -10, which ReLU drops."""
    monkeypatch.setattr("learngraph.embed.multiscale.network.FILTERS", 1)
    cnn = assign(
        TextCnn(1, 2),
        convolutions__0__weight=[[[[-1.0, 1]]]],
        convolutions__0__bias=[-0.5],
        convolutions__1__weight=[[[[-1.0, -1, -1]]]],
        convolutions__1__bias=[0.0],
        dense__weight=[[2.0, 7], [-1, 7]],
        dense__bias=[1.0, 1],
    )
    assert cnn.to(device)(torch.tensor([[[1.0], [3], [2], [5]]], device=device)).tolist() == [[6, 0]]


@on_each_device
def test_history_weights_by_hand(device):
    weights = history_weights(torch.tensor([[1.0, -1, 0], [-1, -2, -11]], device=device)).cpu().numpy()
    np.testing.assert_allclose(weights[:, 0], [[0, 0, 1], [0.5735, 0, 0.8192], [0.7071, 0, 0.7071]], atol=1e-4)
    assert not weights[:, 1].any()


def test_the_losses_by_hand():
    three = math.log(3)
    found = cross_entropy(torch.tensor([[three]]), torch.tensor([[0, 0, 9.0]]), torch.tensor([[True, True, False]]))
    assert found.item() == pytest.approx(-(math.log(3 / 4) + math.log(1 / 2)) / 2 - math.log(3 / 5))
    cosines, positives = torch.tensor([[1, three / 10, 0]]), torch.tensor([[0, 0.6, 0.4]])
    found = retrieval_loss(cosines, positives, opened=torch.tensor([[True, False, False]]))
    assert found.item() == pytest.approx(-0.6 * math.log(3 / 4) - 0.4 * math.log(1 / 4))


@on_each_device
def test_draws_follow_their_weights(device):
    with seeded(0, torch.device(device)):
        some, none = draw(torch.tensor([[0, 1.0, 0, 3, 0], [0, 0, 0, 0, 0]], device=device), 4000).cpu().numpy()
    assert (set(some), set(none)) == ({1, 3}, {0})
    assert (some == 3).mean() == pytest.approx(0.75, abs=0.03)


@on_each_device
@settings(max_examples=15)
@given(st.lists(st.lists(st.integers(0, 11), min_size=1, unique=True), min_size=2, max_size=2))
def test_an_example_is_a_history_cut_in_two_and_the_target_is_never_in_the_past(device, opens):
    histories = HISTORIES._replace(opens=np.concatenate(opens), lengths=np.array(list(map(len, opens))))
    with seeded(0, torch.device(device)):
        batch = model_on(device).run(histories, LEARNERS, RESOURCES).sample(20)
    for attributes, ages, positives, negatives in zip(*(each.cpu().numpy() for each in batch[1:]), strict=True):
        own, cut = opens[attributes.item() - 1], (ages >= 0).sum()
        assert ages[own[:cut]].tolist() == list(reversed(range(cut)))
        assert np.argsort(-positives)[: (positives > 0).sum()].tolist() == own[cut : cut + HORIZON] != []
        assert set(np.flatnonzero(negatives)) == set(range(12)) - set(own[: cut + HORIZON])


def test_a_step_hides_some_ids_and_nothing_else():
    resources = [each._replace(types=[each.title]) for each in RESOURCES]
    model = replace(model_on("cpu"), resources=Vocabulary.of([each.attributes() for each in resources]))
    with seeded(0, torch.device("cpu")):
        run = model.run(HISTORIES, LEARNERS, resources)
        hidden = torch.cat([run.sample(1).resources.attributes == 0 for _ in range(100)])
    assert hidden.float().mean(dim=0).flatten().tolist() == [pytest.approx(ANONYMOUS, abs=0.04), 0]


@on_each_device
def test_it_learns_from_attributes_history_and_text_and_survives_storage(device):
    model = model_on(device)
    with seeded(0, torch.device(device)):
        losses = fit(model.network, [model.run(HISTORIES, LEARNERS, RESOURCES)], 80)
    assert losses[-10:].mean() < 0.7 * losses[0]

    resources = [*RESOURCES, *(Description(f"new {subject}", subject, position=2) for subject in SUBJECTS)]
    nothing_opened = [[-1] * 14] * 2
    north, south = found = logits(model, nothing_opened, resources)
    assert north[:6].min() > north[6:12].max()
    assert south[6:12].min() > south[:6].max()
    assert (north[12] > north[13], south[13] > south[12]) == (True, True)
    assert logits(model, [[2, 1, 0, *[-1] * 9]] * 2)[0, 3:].argmax() < 3

    restored = MultiscaleModel.restored(model.stored(0, losses.numpy()))
    np.testing.assert_allclose(logits(restored, nothing_opened, resources), found, atol=0.05)  # a GPU rounds more


@pytest.mark.parametrize("switch", ["attention", "gating", "attributes"])
def test_each_switch_changes_the_scores(switch):
    ages = [[0, *[-1] * 11]] * 2
    assert not np.array_equal(logits(model_on("cpu", **{switch: False}), ages), logits(model_on("cpu"), ages))


def test_the_mlp_reads_the_three_pairs_and_drops_half_only_in_training():
    model = model_on("cpu")
    network, ages = model.network, [[-1] * 12] * 2
    resources = network.resources(model.resource_inputs(RESOURCES))
    u, a, t = torch.linspace(-1, 1, 32).view(4, 8), resources.attributes[5], resources.texts[5]
    first, _, dropout, last = network.mlp
    expected = last(first(torch.cat([fuse(u, a), fuse(u, t), fuse(t, a)])).relu())
    torch.testing.assert_close(network(Learners(u[None], None), resources, torch.tensor([[5]]))[0], expected)
    assert dropout.p == 0.5
    network.train()
    assert not np.array_equal(logits(model, ages), logits(model, ages))


def test_the_pulls_add_up_to_what_a_faint_history_adds_to_a_learners_vector():
    model = model_on("cpu")
    network, ages = model.network.double(), torch.tensor([[2, -1, 0, 1, *[-1] * 8], [-1] * 12])
    resources = network.resources(model.resource_inputs(RESOURCES))
    resources = resources._replace(traces=resources.traces / 1000)
    features = network.learners(model.learner_inputs(LEARNERS[:1] * 2), ages, resources).features
    with_history, without = network.learner_vector(features.flatten(1))
    pulls = network.pulls(ages[0], resources)
    torch.testing.assert_close(pulls.sum(dim=0), with_history - without, atol=1e-9, rtol=0)
    assert pulls.any(dim=1).tolist() == (ages[0] >= 0).tolist()
