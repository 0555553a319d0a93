"""Training LKGA: its examples, its batches, and what it learns from a snapshot."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from devices import on_each_device
from hypothesis import given, settings
from hypothesis import strategies as st

from learngraph import InputError, LkgaSettings, UnsupportedError
from learngraph.embed.lkga import batches as lkga_batches
from learngraph.embed.lkga import trainer as lkga
from learngraph.embed.lkga.data import both_ways
from learngraph.embed.lkga.examples import NEXT_OPENS, Examples, hold_out
from learngraph.embed.lkga.fitting import PATIENCE, Trainer
from learngraph.embed.lkga.sets import Hops, InitialSets
from learngraph.embed.options import Training
from learngraph.ontology import INTERACTIONS, Label, Relation, link
from learngraph.ontology.snapshot import Edges, Snapshot

COVERS = link(Label.RESOURCE, Relation.CONTAINS, Label.KNOWLEDGE_POINT)
SMALL = LkgaSettings(dimension=16, epochs=2, batch=64, learning_rate=0.005)
CPU = torch.device("cpu")


def snapshot_of(histories, offers=((0, range(16)),), ends=(np.nan,), timed=True):
    """16 resources, the even ones about one knowledge point and the odd about another. A history is in time order."""
    opens = sorted((who, what, (at + 1) * timed) for who, own in enumerate(histories) for at, what in enumerate(own))
    who, what, first = np.array(opens, dtype=int).reshape(-1, 3).T
    pairs = {
        COVERS: [(each, each % 2) for each in range(16)],
        lkga.OFFERS: [(each, run) for run, resources in offers for each in resources],
    }
    edges = {each: Edges(*np.array(pairs.get(each, []), dtype=np.int32).reshape(-1, 2).T) for each in lkga.GRAPH_LINKS}
    counts = {Label.LEARNER: len(histories), Label.RESOURCE: 16, Label.PRESENTATION: len(ends), COVERS.target: 2}
    labels = [Label.LEARNER, *(label for each in edges for label in (each.source, each.target))]
    return Snapshot(
        {label: np.array([f"n{n:03}" for n in range(counts.get(label, 0))], dtype=str) for label in labels},
        edges | {INTERACTIONS: Edges(who, what, {"first": first})},
        {COVERS.target: {"name": np.array(["even", "odd"])}, Label.PRESENTATION: {"ends": np.array(ends)}},
    )


def two_tastes():
    """Even learners open five of the even resources, and odd learners five of the odd."""
    rng = np.random.default_rng(0)
    return [2 * rng.permutation(8)[:5] + who % 2 for who in range(120)]


def scores(snapshot, device="cpu", seed=0, **changes):
    vectors = lkga.train(snapshot, Training(device, seed, lkga=replace(SMALL, **changes))).vectors
    return vectors[Label.LEARNER].rows @ vectors[Label.RESOURCE].rows.T


@on_each_device
@pytest.mark.parametrize(
    "changes", [{}, {"aggregator": "sum", "heads": 1}, {"aggregator": "pool", "hops": 1}, {"hops": 0}]
)
def test_it_learns_two_tastes(device, changes):
    found = scores(snapshot_of(two_tastes(), timed=False), device, **changes)
    prefers_odd = found[:, 1::2].mean(axis=1) > found[:, ::2].mean(axis=1)
    assert prefers_odd.tolist() == [False, True] * 60


def test_in_a_self_paced_course_it_learns_what_comes_next_and_not_what_came_before():
    histories = [range(start, start + 4) for start in range(13)] * 12
    found = scores(snapshot_of(histories))
    assert all(found[start, start + 4] > found[start, start - 1] + 1 for start in range(3, 10))


def test_learners_who_finished_the_course_still_teach_what_comes_next():
    found = scores(snapshot_of([*[range(16)] * 60, range(2)]))[-1]
    assert found[2:8].min() > found[14:].max() + 1


def test_the_seed_sets_the_model_and_only_opens_are_read_of_a_learner():
    snapshot = snapshot_of(two_tastes()[:20])
    first, again, other = (scores(snapshot, seed=seed, epochs=1) for seed in (0, 0, 2**64 + 1))  # too wide for torch
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)
    needs = lkga.needs(Training())
    assert [each for each in needs.edges if Label.LEARNER in (each.source, each.target)] == [INTERACTIONS]
    assert Label.LEARNER not in needs.nodes


def test_a_learner_counts_once_in_each_course_and_in_order_until_every_presentation_is_over():
    # Runs 0 and 1 share resource 3. Run 2 is self-paced, and so never over.
    offers, ends = [(0, range(4)), (1, range(3, 8)), (2, range(8, 16))], [0, 4, np.nan]
    snapshot = snapshot_of([[9, 7, 8, 0], [], [10]], offers, ends)
    clicks = lkga.read_clicks(snapshot, "auto")
    assert clicks.opened.tolist() == [[0, 7], [0, 0], [1, 9], [1, 8], [2, 10]]
    assert clicks.in_order.all()
    running, over = (snapshot_of([[0, 1]], offers, [0, 0, last]) for last in (1e9, 100))
    assert lkga.read_clicks(running, "auto").in_order.all()
    assert not lkga.read_clicks(over, "auto").in_order.any()
    assert lkga.read_clicks(over, "next").in_order.all()
    assert not lkga.read_clicks(snapshot, "any").in_order.any()
    assert not lkga.read_clicks(snapshot_of([[0, 1]], timed=False), "next").in_order.any()


@settings(max_examples=30)
@given(st.lists(st.lists(st.integers(0, 15), unique=True), max_size=6), st.booleans(), st.integers(0, 99))
def test_positives_are_hidden_and_negatives_are_unopened_in_the_same_presentation(histories, timed, seed):
    snapshot = snapshot_of([range(14), *histories], [(0, range(14)), (1, [14, 15])], [np.nan] * 2, timed)
    clicks = lkga.read_clicks(snapshot, "auto")
    examples = Examples(clicks, torch.Generator().manual_seed(seed))
    shown, positive = examples.hide()
    assert not (shown & positive).any()
    pairs = examples.with_negatives(shown, positive).numpy()
    for who in range(clicks.learners):
        own = clicks.opened[:, 0] == who
        opened, negatives = clicks.opened[own, 1], pairs[(pairs[:, 0] == who) & (pairs[:, 2] == 0), 1]
        assert len(negatives) <= positive[own].sum()
        marked = clicks.opened[own & (shown | positive).numpy(), 1]
        assert all(each not in marked and (each < 14) == (opened[0] < 14) for each in negatives)
        if timed:
            cut = int(shown[own].sum())
            assert shown[own][: max(cut, 1)].all()
            assert positive[own].tolist() == [cut <= at < cut + NEXT_OPENS for at in range(own.sum())]


def test_validation_is_taken_out_of_training_and_stops_it():
    clicks = lkga.read_clicks(snapshot_of(two_tastes()), "any")
    kept, validation = hold_out(clicks, seed=0)
    hidden = set(map(tuple, validation[validation[:, 2] == 1, :2]))
    assert hidden == set(map(tuple, clicks.opened)) - set(map(tuple, kept.opened)) != set()

    # With every label turned round, each epoch is worse than the last.
    wrong = np.array([[who, what, (who + what) % 2] for who in range(9) for what in range(16)])
    once, stopped = (Trainer(kept, replace(SMALL, epochs=epochs), 0, CPU) for epochs in (1, 99))
    assert (once.fit(wrong), stopped.fit(wrong)) == (1, 1)
    assert stopped.steps < (PATIENCE + 2) * once.steps
    assert stopped.network.entities.equal(once.network.entities)


def batches_of(clicks, pairs, count, size, device):
    opened, generator = torch.from_numpy(clicks.opened).to(device), torch.Generator(device).manual_seed(0)
    sets = InitialSets(opened, clicks.learners, clicks.resources, collaborative=True)
    hops = Hops(both_ways(clicks.graph), clicks.resources, SMALL.hops, device)
    return list(lkga_batches.draw_batches(torch.from_numpy(pairs).to(device), count, sets, hops, size, generator))


@on_each_device
def test_drawn_batches_score_each_pair_once_and_tend_to_the_exact_scores(device, monkeypatch):
    monkeypatch.setattr(lkga_batches, "WALKS", 500)
    clicks, device = lkga.read_clicks(snapshot_of(two_tastes()[:12]), "any"), torch.device(device)
    trainer = Trainer(clicks, SMALL, 0, device)
    trainer.network.entities.mul_(5)
    # Each pair's number stands in for its label.
    pairs = np.array([[number // 16, number % 16, number] for number in range(12 * 16)])
    batches = batches_of(clicks, pairs, 20, 3000, device)
    numbers = torch.cat([batch.pairs[:, 2] for batch in batches]).cpu().numpy()
    assert sorted(numbers) == list(range(len(pairs)))
    assert sum(len(batch.learner_sets) for batch in batches) == 12
    assert all(len(batch.triples.unique(dim=0)) == len(batch.triples) for batch in batches)
    exact = trainer.represent(clicks.opened).logits(pairs[numbers])
    assert torch.cat(list(map(trainer.network, batches))).cpu().numpy() == pytest.approx(
        exact, abs=float(exact.std()) / 5
    )


@pytest.mark.parametrize("histories", [[[0, 1]], [range(16)]])
@pytest.mark.parametrize("timed", [False, True])
def test_one_learner_is_enough_even_with_nothing_left_unopened(histories, timed):
    assert np.isfinite(scores(snapshot_of(histories, timed=timed), epochs=1)).all()


@pytest.mark.parametrize("histories", [[], [[0], [1], []]])
def test_with_nothing_to_learn_from_it_says_so(histories):
    with pytest.raises(UnsupportedError, match="no learner has opened two resources"):
        scores(snapshot_of(histories))


@pytest.mark.parametrize(
    "bad", [{"hops": -1}, {"heads": 3}, {"heads": 0}, {"aggregator": "max"}, {"target": "last"}, {"dimension": 4096}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(InputError, match="lkga's"):
        LkgaSettings(**bad)
