from math import log, log1p, nan

import numpy as np
import pytest
import torch
from devices import on_each_device
from scipy import sparse
from scipy.special import expit

from learngraph.embed.gcn.attempts import Attempts
from learngraph.embed.gcn.convolution import Convolution, normalised_adjacency
from learngraph.embed.gcn.evidence import Evidence, gather_evidence
from learngraph.embed.gcn.fitting import Network, fit, on_device
from learngraph.embed.gcn.histories import Histories
from learngraph.embed.gcn.model import MasteryModel
from learngraph.embed.gcn.network import log_odds
from learngraph.embed.gcn.personal_graph import by_knowledge_point, edges_a_learner, extremes
from learngraph.embed.gcn.rasch import MONTH, Rasch
from learngraph.embed.options import GcnSettings, Training

NO_LINKS = np.empty((0, 2), int)


def attempts(rows, learners):
    """From rows of learner, exercise, time and outcome."""
    learner, exercise, time, correct = np.array(rows, int).reshape(-1, 4).T
    return Attempts(learner, exercise, time, correct.astype(float), learners).in_order()


def steady(*difficulty):
    return Rasch(np.array([0]), np.array(difficulty, float)[:, None])


def evidence_of(made, rasch):
    return gather_evidence(Histories.of(made, rasch), np.zeros(made.learners))


def test_ability_balances_the_surprises_against_the_prior():
    # An ability of 0.5 makes an exercise of difficulty 0.5 an even bet, and 0.5 = 1 - 0.5.
    made = attempts([(0, 0, 0, 1), (2, 1, 0, 0)], 3)
    assert evidence_of(made, steady(0.5, -0.5)).learner[0, :, 0] == pytest.approx([0.5, 0, -0.5])


def test_an_untried_exercise_follows_its_stated_difficulty():
    made = attempts([(learner, exercise, 0, 1 - exercise) for learner in range(20) for exercise in (0, 1)], 20)
    easy, hard, like_easy, like_hard, unstated = Rasch.fit(made, np.array([1, 3, 1, 3, nan])).difficulty[:, 0]
    assert easy < like_easy < -1 < 1 < like_hard < hard
    assert unstated == pytest.approx(0, abs=0.01)


def test_difficulty_drifts_and_a_learner_meets_that_of_their_latest_month():
    # All solve one of two exercises, so every P is a half. A month's 8 learners move each by 8 * 0.5 / (8 * 0.25 + 8).
    rows = [(who, what, who // 8 * 9 * MONTH, what == who // 8) for who in range(16) for what in (0, 1)]
    rasch = Rasch.fit(attempts(rows, 16), np.full(2, nan))
    assert rasch.difficulty == pytest.approx(np.array([[-0.4, 0.4], [0.4, -0.4]]))
    later = attempts([(0, 0, 0, 1), (1, 0, 0, 1), (1, 0, 99 * MONTH, 1)], 3)
    evidence = evidence_of(later, rasch)
    assert evidence.learner[0, :, 0] - evidence.rasch[0] == pytest.approx([-0.4, 0.4, 0.4])


def test_a_convolution_on_a_chain_of_three_for_two_learners():
    layer = Convolution(1, 1)
    torch.nn.init.constant_(layer.lin.weight, 6)
    x = torch.tensor([[1.0, 0], [0, 1], [0, 0]])[..., None]
    # With self-loops the degrees are 2, 3 and 2, and an edge weighs 1 / √(the product of its ends').
    result = layer(x, normalised_adjacency(np.array([[0, 1], [1, 2]]), 3)).detach()[..., 0]
    assert result.numpy() == pytest.approx(np.array([[3, 6**0.5], [6**0.5, 2], [0, 6**0.5]]))


def test_the_gradient_of_a_convolution_is_that_of_the_dense_product():
    layer, adjacency = Convolution(2, 1), normalised_adjacency(np.array([[0, 1], [1, 2]]), 3)
    x = torch.arange(6.0).reshape(3, 1, 2).requires_grad_()
    found, expected = layer(x, adjacency)[:, 0], adjacency.to_dense() @ layer.lin(x)[:, 0]
    torch.testing.assert_close(*(torch.autograd.grad(each.square().sum(), x) for each in (found, expected)))


def test_the_evidence_of_a_failure_and_then_a_success():
    evidence = evidence_of(attempts([(0, 0, 2, 1), (0, 0, 1, 0)], 1), steady(0, 1))
    assert evidence.rasch[:, 0].tolist() == pytest.approx([0, -1])
    assert evidence.latest[:, 0].tolist() == [[1, 0], [0, 0]]
    older = [0.5 ** (1 / half_life) for half_life in (3, 10, 30)]  # the weights of the failure, whose surprise is -0.5
    assert evidence.answers.flatten().tolist() == pytest.approx([0, 0.5 - 0.5 * older[2], log(3), 0, 0, 0])
    form = [4 * (0.5 - 0.5 * weight) / (1 + weight + 3) for weight in older]
    assert evidence.learner.flatten().tolist() == pytest.approx([0, log1p(2) / 3, *form])


def test_an_untrained_network_is_the_rasch_model_and_the_latest_answer():
    model = Network(np.eye(2, dtype=np.float32), NO_LINKS).for_serving(steady(0.5, 1.5)).with_new_exercises(1)
    solver, newcomer = model.estimate(attempts([(0, 0, 0, 1)], 2))
    assert solver == pytest.approx(expit([1.5, -1, -0.5]))
    assert newcomer == pytest.approx(expit([-0.5, -1.5, -1]))


def test_the_log_odds_with_one_hidden_feature():
    evidence = Evidence(*map(np.array, ([[0.5], [-4]], [[[1.0]], [[0]]], [[[0, 1]], [[0, 0]]], [[[2.0]]])))
    given = {"learner": [[0.25]], "exercise": [[1], [0]], "rasch": [[2]], "skip": [0.1], "retry": [9, 0.3]}
    weights = {name: np.array(each) for name, each in (given | {"discrimination": [[0.2], [-0.1]]}).items()}
    # Each layer swaps the two exercises, so H = ReLU([0 + 0.5 + 1 + 1, 1 + 0.5 + 0 - 8]) = [2.5, 0].
    found = log_odds(evidence, weights, lambda _, x: x[::-1])
    assert found[:, 0] == pytest.approx([0.5 + 0 + 0.25 + 0.3 + 0.4 - 1.5, -4 + 2.5 - 0.2])


@on_each_device
def test_the_stored_arrays_answer_as_torch_geometric_does(device):
    network, rasch = Network(np.eye(4, dtype=np.float32), np.array([[0, 1], [1, 2]])), steady(0, 1, -1, 2)
    for weight in network.to(device).parameters():
        torch.nn.init.normal_(weight, std=0.3)
    made = attempts([(0, 0, 1, 1), (0, 2, 2, 0), (0, 2, 3, 1), (2, 3, 1, 0)], 3)
    served = MasteryModel.from_arrays(network.for_serving(rasch).to_arrays()).with_new_exercises(0).estimate(made)
    evidence = gather_evidence(on_device(Histories.of(made, rasch), device), torch.zeros(3, device=device))
    expected = network(evidence).sigmoid().detach().cpu().numpy()
    assert np.array(list(served)) == pytest.approx(expected.T, abs=1e-5)


def test_a_cut_hides_the_future_and_targets_only_the_next_attempt_at_each_exercise():
    made = attempts([(0, 5, 1, 1), (0, 4, 2, 0), (0, 5, 3, 0), (0, 5, 4, 1), (0, 3, 5, 1), (1, 4, 6, 1)], 2)
    histories, hidden = Histories.of(made, rasch := steady(*range(6))), np.array([3, 1])
    assert [made.time[histories.upcoming(hidden, horizon)].tolist() for horizon in (40, 2)] == [[3, 5, 6], [3, 6]]
    for part, expected in zip(
        gather_evidence(histories, hidden), evidence_of(made.where(made.time < 3), rasch), strict=True
    ):
        assert part == pytest.approx(expected)
    assert made.of(np.array([1, 0])).time.tolist() == [6, 1, 2, 3, 4, 5]


@on_each_device
def test_links_reveal_who_is_good_at_which_topic(device):
    random = np.random.default_rng(0)
    topic = np.arange(12) % 2
    rows = [
        (who, what, time, random.random() < (0.9 if topic[what] == who % 2 else 0.1))
        for who in range(200)
        for time, what in enumerate(random.permutation(12))
    ]
    made, links = attempts(rows, 200), np.argwhere(np.triu(topic[:, None] == topic, 1))
    newcomer = attempts([(0, what, what, topic[what] == 0) for what in range(8)], 1)

    def untried(links):
        rasch, training = Rasch.fit(made, np.full(12, nan)), Training(device, gcn=GcnSettings(steps=60))
        [chances] = fit(made, rasch, np.zeros((12, 2), np.float32), links, training).estimate(newcomer)
        return chances[8:]

    assert untried(links) == pytest.approx([0.9, 0.1, 0.9, 0.1], abs=0.12)
    assert untried(NO_LINKS) == pytest.approx([0.5] * 4, abs=0.12)


def test_a_knowledge_point_is_the_mean_of_its_exercises():
    points = sparse.csr_array(np.array([[1, 0, 1], [0, 0, 1]]))
    covered, mastery = by_knowledge_point(np.array([0.2, 0.6]), points)
    assert (covered.tolist(), mastery.tolist()) == ([0, 2], pytest.approx([0.2, 0.4]))


def test_with_many_learners_only_the_weakest_and_strongest_become_edges():
    assert [edges_a_learner(learners) for learners in (10, 1000, 10**6)] == [100, 50, 6]
    chances = np.array([0.5, 0.9, 0.1, 0.6, 0.2])
    assert extremes(chances, 3).tolist() == [2, 4, 1]
    assert sorted(extremes(chances, 6)) == [0, 1, 2, 3, 4]
