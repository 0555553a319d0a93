"""What commit a2f7395 stored opens whole, and gives the results that it gave then."""

import hashlib
import json

import pytest
from compatibility.observations import (
    ADDRESS,
    BASELINES,
    FIXTURES,
    FORGOTTEN_LEARNER,
    MODELS,
    collect_lists,
    collect_model_outputs,
    count_elements,
)
from support import BRIEF, rows, write

import learngraph
from learngraph import NotFoundError
from learngraph.cypher.bookkeeping import FORMAT_VERSION
from learngraph.cypher.library import query

EXPECTED = json.loads((FIXTURES / "expected.json").read_text())
PRIVATE_MESSAGE = (
    "Resource",
    "ActivityType",
    "KnowledgePoint",
    "BELONGS_TO",
    "HAS_TYPE",
    "CONTAINS",
    "INTERACTED_WITH",
    "clicks",
)
"""The migration removes the xAPI message, and with it one of each of these."""


def assert_same_scores(actual, expected):
    assert {name: list(scores) for name, scores in actual.items()} == {
        name: list(scores) for name, scores in expected.items()
    }
    for name, scores in expected.items():
        # The message was among some resources' 16 nearest neighbours, which are a feature of `default`.
        assert actual[name] == pytest.approx(scores, abs=3e-3 if name.startswith("default") else 2e-4), name


@pytest.fixture(scope="module")
def restored(tmp_path_factory, java):
    """The tests that use it run in order: those that only read come first."""
    with learngraph.connect(tmp_path_factory.mktemp("restored")) as graph:
        try:
            graph.restore(FIXTURES / "graph.dump")
            yield graph
        finally:
            graph.database.server.stop()


def test_the_backup_holds_every_node_edge_and_model(restored):
    assert count_elements(restored) == {
        name: count - (name in PRIVATE_MESSAGE) for name, count in EXPECTED["trained_counts"].items()
    }
    assert {model.name for model in restored.status().models} == set(MODELS)
    assert rows(restored, "MATCH (graph:_Graph) RETURN graph.format") == [(FORMAT_VERSION,)]


def test_the_backup_gives_the_recorded_results(restored):
    assert_same_scores(collect_model_outputs(restored), EXPECTED["backup"])
    assert_same_scores(collect_lists(restored, BASELINES), EXPECTED["baselines"])


def test_search_finds_the_neighbours_that_format_1_found_by_procedure(restored):
    text = query("timeline/alike", property="transd")
    parameters = {"presentation": "PY101/2026-spring", "index": "learngraph_Resource_transd", "k": 16}
    [[by_procedure]] = restored.database.run(text, parameters, write=False).records
    [[by_search]] = restored.database.read(text, **parameters)
    assert len(by_search) == 72
    assert {id: dict(neighbours) for id, neighbours in by_search} == {
        id: dict(neighbours) for id, neighbours in by_procedure
    }


def test_the_migration_leaves_no_private_text_or_unkeyed_pseudonym(restored):
    unkeyed_hash = hashlib.sha256(ADDRESS.encode()).hexdigest()[:16]
    contents = str(rows(restored, "MATCH (n) RETURN n {.*, arrays: null}")).lower()
    assert [text for text in ("reading 1", "confidentialtext", unkeyed_hash) if text in contents] == ["reading 1"]
    assert not restored.database.server.home.is_rebuild_pending
    assert [row.title for row in restored.recommend(ADDRESS)] == ["Reading 2"]


def test_loading_the_statements_again_doubles_nothing_and_keeps_the_role_and_the_void(restored):
    before = count_elements(restored)
    restored.etl(FIXTURES / "statements.json")
    assert count_elements(restored) == before
    with pytest.raises(NotFoundError, match="staff"):
        restored.recommend("x-tutor")


def test_the_forgotten_learner_stays_out_of_later_loads(restored, tmp_path):
    assert not restored.etl(write(tmp_path, events=f"learner,resource {FORGOTTEN_LEARNER},picturing-lists")).changed
    with pytest.raises(NotFoundError):
        restored.recommend(FORGOTTEN_LEARNER)


def test_the_models_file_publishes_and_gives_the_recorded_results(restored):
    assert restored.publish(FIXTURES / "models.zip") == EXPECTED["summaries"]
    assert_same_scores(collect_model_outputs(restored), EXPECTED["models"])


def test_the_snapshot_trains_every_model_on_the_recorded_data(restored, tmp_path):
    summaries = learngraph.train(FIXTURES / "snapshot.zip", tmp_path / "models.zip", device="cpu", **BRIEF)
    recorded_counts = {
        "plrec": "vectors on 364 nodes",
        "transd": "vectors on 171 nodes, from 860 triples",
        "lkga": "48 learners and 75 resources, from 1,019 opens and 935 triples",
        "multiscale": "75 resources and 48 learners",
        "gcn": "48 exercises; the mastery of 46 learners, from 1,436 answers",
        "default": "on 43 hidden lists",
    }
    for name, counts in recorded_counts.items():
        assert counts in EXPECTED["summaries"][name]
        assert counts in summaries[name]
    assert restored.publish(tmp_path / "models.zip") == summaries
    assert {len(scores) for scores in collect_lists(restored, MODELS).values()} == {5}


def test_the_exported_tables_load_to_the_recorded_graph(graph):
    graph.etl(FIXTURES / "tables")
    assert count_elements(graph) == EXPECTED["loaded_counts"]
    assert_same_scores(collect_lists(graph, BASELINES), EXPECTED["baselines"])
