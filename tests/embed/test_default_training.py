"""Training `default`, seen from outside."""

import re

import numpy as np
import pytest
from devices import on_each_device
from schools import catalogue, events, quizzing, studying
from support import rows, write

from learngraph import DefaultSettings, InputError, TransdSettings, UnsupportedError
from learngraph.cypher.models import fetch_model
from learngraph.embed.default.settings import GROUPS

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def verdict(summary):
    """The ranker that answers, and each one's mark."""
    return re.search(r"(\w+) answers", summary)[1], {
        name: float(mark) for name, mark in re.findall(r"(\w+) (\d\.\d+)", summary)
    }


@on_each_device
def test_the_network_learns_what_no_simple_ranker_knows(graph, tmp_path, device):
    graph.etl(write(tmp_path, **quizzing()))
    ranker, marks = verdict(graph.embed("default", device=device)["default"])
    assert ranker == "network"
    assert marks.pop("network") > max(marks.values())
    assert sum(row.resource in ("r11", "r9", "r7", "r5") for row in graph.recommend_all(1)) > 40, "of 60"
    assert graph.recommend("l59").notes == []


def test_a_network_that_loses_in_validation_is_not_served(graph, tmp_path):
    """It gets nothing that tells one resource from another, so it loses whichever weeks validate."""
    graph.etl(write(tmp_path, resources=catalogue(30), events=events(studying(60, 42))))
    blind = DefaultSettings(without=tuple(GROUPS.keys() - {"learner"}))
    ranker, marks = verdict(graph.embed("default", device="cpu", default=blind)["default"])
    assert marks[ranker] == max(marks.values()) > marks["network"]
    answer = graph.recommend("l59")
    assert answer.notes == [
        f"`{ranker}` answered in C, as it beat the network in validation, {marks[ranker]:.3f} to {marks['network']:.3f}."
    ]
    assert graph.explain("l59", answer[0].resource).ranker == ranker


def test_a_self_paced_path_that_is_not_the_course_order_is_learnt(graph, tmp_path):
    path = [f"r{at}" for at in np.random.default_rng(0).permutation(12)]
    reached = {f"l{who}": 2 + who % 11 for who in range(44)}
    visits = [(who, path[at], 5 * n + 8 * at) for n, who in enumerate(reached) for at in range(reached[who])]
    graph.etl(write(tmp_path, events=events(visits)))
    summary = graph.embed("default", device="cpu")["default"]
    ranker, marks = verdict(summary)
    assert (summary.split(",")[0], marks[ranker]) == ("self-paced", max(marks.values()))
    expected = {who: path[count] for who, count in reached.items() if count < len(path)}
    assert {row.learner: row.resource for row in graph.recommend_all(1)} == expected


def test_the_model_and_the_lists_depend_on_the_seed_and_not_on_protected_facts(graph, tmp_path):
    def train(seed, *backgrounds):
        learners = (f"l{who},{backgrounds[who % len(backgrounds)]}" for who in range(60))
        graph.etl(write(tmp_path / "people", learners=f"learner,gender,disability,deprivation {' '.join(learners)}"))
        graph.embed("transd", "default", device="cpu", seed=seed, transd=TransdSettings(epochs=2))
        arrays = fetch_model(graph.database, "default").arrays
        return {name: each.tobytes() for name, each in arrays.items()}, list(graph.recommend_all(reasons=True))

    concepts = " ".join(f"r{at},k{at}|k{at + 1}" for at in range(12))
    graph.etl(
        write(tmp_path / "course", **quizzing()), write(tmp_path / "more", resources=f"resource,concepts {concepts}")
    )
    first = train(0, "F,yes,high", "M,no,low")
    assert first[0], "the network is not served"
    assert train(0, "M,no,low", "X,no,high", "F,yes,middle") == first
    assert rows(graph, "MATCH (l:Learner {id: 'l0'})-->(g:Gender) RETURN g.id, l.disability") == [("m", False)]
    assert train(1, "F,yes,high", "M,no,low")[0] != first[0]


def test_transd_is_trained_first_if_it_is_missing_and_only_then(graph, tmp_path):
    graph.etl(write(tmp_path, resources="resource,course,concepts x,C,k y,C,k", events="learner,resource a,x"))
    assert list(graph.embed("default", transd=TransdSettings(epochs=1))) == ["transd", "default"]
    assert list(graph.embed("default")) == ["default"]


def test_what_cannot_be_trained_is_explained(graph, tmp_path):
    graph.etl(write(tmp_path, courses="course C"))
    with pytest.raises(UnsupportedError, match="default cannot be trained: there are no resources"):
        graph.embed("default")
    with pytest.raises(InputError, match="no group of signals called 'gender'. Choose from: "):
        DefaultSettings(without=("gender",))
