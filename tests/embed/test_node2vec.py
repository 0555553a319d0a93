import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from devices import on_each_device
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn.functional import logsigmoid

from learngraph.embed.device import pick_device
from learngraph.embed.plrec.node2vec import node2vec
from learngraph.embed.plrec.settings import Node2VecSettings
from learngraph.embed.skipgram import NOISE_COUNT, Loss
from learngraph.embed.table import Table
from learngraph.errors import InputError

NARROW = Node2VecSettings(dimension=32)
QUICK = Node2VecSettings(dimension=8, length=5, window=2)


def classes(learners, resources, groups, opens, strays=0.1):
    """Edges on which learners open resources of their own group, but for some strays. Node v is in v % groups."""
    rng = np.random.default_rng(0)
    sources = np.repeat(np.arange(learners), opens)
    group = np.where(rng.random(len(sources)) < strays, rng.integers(groups, size=len(sources)), sources % groups)
    targets = learners + group + groups * rng.integers(resources // groups, size=len(sources))
    return sources, targets, np.ones(len(sources)), learners + resources


def agreement(vectors, groups):
    """The share of nodes whose nearest other node, by cosine, is in their own group."""
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = unit @ unit.T
    np.fill_diagonal(cosines, -1)
    return np.mean(cosines.argmax(axis=1) % groups == np.arange(len(unit)) % groups)


@pytest.mark.parametrize(("length", "window", "negatives"), [(6, 3, 5), (2, 10, 1), (5, 1, 2)])
def test_the_gradients_are_those_of_the_stated_loss(length, window, negatives):
    generator = torch.Generator().manual_seed(0)
    x = torch.randn(2, length, 4, generator=generator, requires_grad=True)
    y = torch.randn(2, length + NOISE_COUNT, 4, generator=generator, requires_grad=True)
    # As word2vec has it: a window of any reach from 1 to `window`, and `negatives` noise nodes for each pair in it.
    loss = -sum(
        logsigmoid(x[row, i] @ y[row, j]) + negatives * logsigmoid(-y[row, length:] @ x[row, i]).mean()
        for row in range(2)
        for reach in range(1, window + 1)
        for i in range(length)
        for j in range(length)
        if 0 < abs(i - j) <= reach
    )
    found = Loss(length, window, negatives, torch.device("cpu")).compute_gradients(x.detach(), y.detach())
    torch.testing.assert_close(found, torch.autograd.grad(loss / window, (x, y)), atol=1e-4, rtol=1e-4)


def test_two_steps_worked_by_hand():
    table = Table(torch.zeros(3, 2))
    # Node 0 has two gradients, with squares of 25 + 25, so their sum is divided by the root of 50 * 2.
    table.descend(torch.tensor([0, 1, 0]), torch.tensor([[3.0, 4.0], [0.0, -2.0], [5.0, 0.0]]), rate=0.5)
    torch.testing.assert_close(table.vectors, torch.tensor([[-0.4, -0.2], [0.0, 0.5], [0.0, 0.0]]))
    # Then one, which brings the squares to 100.
    table.descend(torch.tensor([0]), torch.tensor([[1.0, 7.0]]), rate=1.0)
    torch.testing.assert_close(table.vectors, torch.tensor([[-0.5, -0.9], [0.0, 0.5], [0.0, 0.0]]))


@on_each_device
@pytest.mark.parametrize(
    ("learners", "resources", "groups", "opens", "strays"),
    [(20, 30, 2, 10, 0.1), (1000, 200, 10, 20, 0.3), (4800, 400, 20, 3, 0.0)],
    ids=["one class", "dense", "sparse"],
)
def test_planted_groups_are_recovered(learners, resources, groups, opens, strays, device):
    vectors = node2vec(*classes(learners, resources, groups, opens, strays), NARROW, 0, device)
    assert agreement(vectors, groups) > 0.95


def test_a_hub_neither_diverges_nor_hides_the_groups():
    sources, targets, weights, hub = classes(500, 100, 5, 4, strays=0)
    spokes = np.arange(hub), np.full(hub, hub), np.full(hub, 5.0)
    edges = map(np.concatenate, zip((sources, targets, weights), spokes, strict=True))
    vectors = node2vec(*edges, hub + 1, NARROW, 0, "cpu")
    assert np.linalg.norm(vectors, axis=1).max() < 10
    assert agreement(vectors[:hub], 5) > 0.95


def test_weights_alone_can_make_the_groups():
    sources, targets = np.triu_indices(30, k=1)
    weights = np.where(sources % 3 == targets % 3, 10.0, 1.0)
    assert agreement(node2vec(sources, targets, weights, 30, NARROW, 0, "cpu"), 3) == 1


def test_a_seed_fixes_the_vectors_whatever_the_number_of_threads():
    graph, short, threads = classes(200, 100, 2, 5), replace(NARROW, length=20), torch.get_num_threads()
    first = node2vec(*graph, short, 1, "cpu")
    torch.set_num_threads(1)
    try:
        assert np.array_equal(node2vec(*graph, short, 1, "cpu"), first)
    finally:
        torch.set_num_threads(threads)
    assert not np.allclose(node2vec(*graph, short, 2, "cpu"), first)


@pytest.mark.parametrize(
    "change", [{"walks": 500}, {"length": 41}, {"window": 3}, {"p": 2}, {"q": 2}, {"negatives": 2}], ids=str
)
def test_each_setting_reaches_the_trainer(change):
    graph = classes(20, 30, 2, 5)
    assert not np.allclose(node2vec(*graph, replace(QUICK, **change), 0, "cpu"), node2vec(*graph, QUICK, 0, "cpu"))


@settings(derandomize=True, deadline=None, database=None, max_examples=30)
@given(st.data(), st.integers(1, 8), st.integers(1, 5), st.integers(2, 7), st.integers(1, 12))
def test_any_graph_gives_finite_vectors_and_none_of_them_zero(data, nodes, dimension, length, window):
    node = st.integers(0, nodes - 1)
    edges = np.array(data.draw(st.lists(st.tuples(node, node, st.floats(0, 1e12)), max_size=12))).reshape(-1, 3)
    chosen = Node2VecSettings(dimension=dimension, length=length, window=window)
    vectors = node2vec(edges[:, 0].astype(int), edges[:, 1].astype(int), edges[:, 2], nodes, chosen, 0, "cpu")
    assert (vectors.shape, vectors.dtype) == ((nodes, dimension), np.float32)
    assert np.isfinite(vectors).all()
    assert vectors.any(axis=1).all()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("dimension", 0),
        ("dimension", 1.5),
        ("walks", 0),
        ("length", 1),
        ("window", 0),
        ("negatives", 0),
        ("p", 0),
        ("p", np.nan),
        ("q", np.inf),
        ("q", "1"),
    ],
)
def test_bad_settings_are_refused(name, value):
    with pytest.raises(InputError, match=f"node2vec's {name} must"):
        Node2VecSettings(**{name: value})


@pytest.mark.parametrize(("has_gpu", "name", "picked"), [(0, "auto", "cpu"), (1, "auto", "cuda"), (1, "cpu", "cpu")])
def test_the_device_is_picked(monkeypatch, has_gpu, name, picked):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: has_gpu)
    assert pick_device(name) == torch.device(picked)


@pytest.mark.parametrize(("name", "message"), [("cuda", "no CUDA GPU"), ("tpu", "no device called 'tpu'")])
def test_an_absent_device_is_refused(monkeypatch, name, message):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match=message):
        pick_device(name)


def test_reading_the_settings_imports_nothing_heavy():
    script = "import sys, learngraph.embed.options; print(*{'torch', 'numba'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-P", "-c", script], text=True).split() == []
