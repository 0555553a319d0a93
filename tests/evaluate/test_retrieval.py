"""graph_D against embed_M."""

import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from support import contents, environment, rows, write
from typer.testing import CliRunner

from learngraph import InputError
from learngraph.app.cli import app
from learngraph.cypher.library import query
from learngraph.embed.plrec import node2vec
from learngraph.evaluate.retrieval import ways
from learngraph.evaluate.retrieval.growth import grow
from learngraph.evaluate.retrieval.in_memory import retrieve

OPENS = np.random.default_rng(0).random((30, 25)) < 0.3
EVENTS = "learner,resource " + " ".join(f"{learner},{resource}" for learner, resource in np.argwhere(OPENS))


@settings(max_examples=20)
@given(st.integers(1, 3000))
def test_a_graph_grows_by_whole_learners_to_just_past_its_size(edges):
    grown = grow(sparse.csr_array(OPENS), edges, np.random.default_rng(0)).toarray()
    assert grown[:-1].sum() < edges <= grown.sum()
    assert grown.any(axis=0).all()
    assert grown.any(axis=1).all()
    if edges >= OPENS.sum():
        assert sorted(map(tuple, grown[:30])) == sorted(map(tuple, OPENS))
        assert all((copy <= OPENS).all(axis=1).any() for copy in grown[30:])


def test_both_traversals_count_the_paths_that_there_are(graph, tmp_path):
    graph.etl(write(tmp_path, events=EVENTS))
    opened = [set(np.flatnonzero(row)) for row in OPENS]
    paths = Counter(str(end) for peer in opened[1:] for shared in opened[0] & peer for end in peer - {shared})
    for name in ("paths", "grouped"):
        assert dict(rows(graph, query(f"benchmark/{name}"), learner="0", k=99)) == paths


def test_three_rounds_of_search_move_away_from_the_start():
    def at(degrees):
        return np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])

    # From 0, the nearest resources are about 40, the learners nearest those about 70, and the resources there about 80.
    learners, resources = at([0, *[70] * 10]), at([*[40] * 10, *[80] * 10, *[200] * 10])
    assert sorted(retrieve(learners, resources, 0)) == list(range(10, 20))


def test_the_benchmark_measures_each_way_and_leaves_nothing_behind(graph, tmp_path, monkeypatch):
    monkeypatch.setattr(node2vec, "FEWEST_WALKS", 500)
    restarts = [ways._restart, lambda _: None]  # each is slow, so only the one that the index must survive is done
    monkeypatch.setattr(ways, "_restart", lambda database: restarts.pop()(database))
    graph.etl(write(tmp_path, events=EVENTS))
    before = contents(graph)
    with pytest.raises(InputError, match="from 100 to"):
        graph.benchmark(0)
    done = CliRunner(env=environment(graph)).invoke(
        app, ["benchmark", "0.0002", "--output", str(tmp_path / "result")], catch_exceptions=False
    )
    assert "embed_M, in memory" in done.stdout
    assert not restarts
    plain, best, index, memory = json.loads((tmp_path / "result.json").read_text())
    assert (plain["agrees_with_graph"], plain["against_plain"], best["against_best"]) == (1, 1, 1)
    assert index["agrees_with_exact"] > 0.9
    assert 0 < memory["data_mb"] + memory["resident_mb"] < index["resident_mb"]
    assert "warm median" in (tmp_path / "result.svg").read_text()
    assert contents(graph) == before
    assert not (graph.database.settings.home / ".scratch/neo4j").exists()
