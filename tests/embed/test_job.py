from dataclasses import replace

import pytest
from mishaps import HELD, LAST_BEFORE_A_COMMIT, Command, holding
from support import QUICK, contents, rows, write

import learngraph
from learngraph import InputError, NotReadyError

LEARNERS = "learner,gender,region,disability,deprivation"
EVENTS = ["a,x,3", "a,y,1", "b,x,1", "b,z,9", "c,y,2"]


def small(folder, learners="a,F,North,yes,high b,M,North,no,low", events=EVENTS):
    return write(
        folder,
        learners=f"{LEARNERS} {learners}",
        resources="resource,type x,video y,quiz z,quiz",
        events=" ".join(["learner,resource,clicks", *events]),
        concepts="concept alone",
    )


def vectors(graph):
    return {key: properties["node2vec"] for key, properties in contents(graph).items() if "node2vec" in properties}


def test_every_walked_node_has_a_vector_and_the_indexes_find_them(trained):
    bare = "MATCH (n) WHERE n.node2vec IS NULL AND NOT labels(n)[0] STARTS WITH '_' RETURN DISTINCT labels(n)[0]"
    assert set(rows(trained, bare)) == {("Gender",), ("LearningStyle",)}
    for label in ("Learner", "Resource", "Exercise", "Chapter", "KnowledgePoint"):
        found = f"""MATCH (n:{label}) WITH n LIMIT 1
            CALL db.index.vector.queryNodes('learngraph_{label}_node2vec', 1, n.node2vec) YIELD node
            RETURN node = n, size(n.node2vec)"""
        assert rows(trained, found) == [(True, 128)]


def test_every_active_learner_has_one_style(trained):
    query = "MATCH (l:Learner) RETURN DISTINCT EXISTS { (l)-[:INTERACTED_WITH]->() }, COUNT { (l)-[:HAS_STYLE]->() }"
    assert set(rows(trained, query)) == {(True, 1), (False, 0)}


def test_the_model_depends_on_the_seed_and_not_on_row_order_earlier_models_or_protected_facts(graph, tmp_path):
    graph.etl(small(tmp_path / "1"))
    graph.embed("plrec", device="cpu", plrec=QUICK)
    first = vectors(graph)
    assert ("KnowledgePoint", "alone") not in first
    graph.embed("plrec", device="cpu", seed=1, plrec=QUICK)
    assert vectors(graph) != first
    graph.embed("plrec", device="cpu", plrec=QUICK)
    assert vectors(graph) == first

    graph.database.write("MATCH (node) DETACH DELETE node")
    graph.etl(small(tmp_path / "2", "b,F,North,yes,high a,X,North,no,low", EVENTS[::-1]))
    graph.embed("plrec", device="cpu", plrec=QUICK)
    assert vectors(graph) == first


def test_a_new_model_replaces_all_of_the_old_at_any_width(graph_on_each_version, small_sample):
    graph = graph_on_each_version
    graph.etl(small_sample)
    graph.embed("plrec", plrec=replace(QUICK, with_gender=True, styles=4))
    assert ("Gender", "f") in vectors(graph) or ("Gender", "female") in vectors(graph)
    assert graph.recommend("s122", method="plrec")
    graph.embed("plrec", plrec=learngraph.PlrecSettings(replace(QUICK.node2vec, dimension=8), styles=2))
    assert {(label == "Gender", len(vector)) for (label, _), vector in vectors(graph).items()} == {(False, 8)}
    assert rows(graph, "MATCH (s:LearningStyle) RETURN count(s)") == [(2,)]
    assert graph.recommend("s122", method="plrec")


def test_a_command_that_is_killed_at_the_end_of_publishing_leaves_the_old_model_whole(graph, server, tmp_path):
    def picture():
        return contents(graph), rows(graph, "MATCH (m:_Model) RETURN m.version"), graph.recommend("a", method="plrec")

    graph.etl(small(tmp_path / "in"))
    graph.embed("plrec", plrec=QUICK)
    before = picture()
    with holding(server, LAST_BEFORE_A_COMMIT):
        command = Command(graph, "embed", "plrec", "--dimension", 8, output=tmp_path / "said")
        command.reach(lambda _: rows(graph, HELD))
        command.process.kill()
        command.end()
    assert not graph.etl(tmp_path / "in").changed  # it needs the writers' lock
    assert picture() == before


def test_what_cannot_be_trained_is_explained(graph, tmp_path):
    with pytest.raises(NotReadyError, match="empty.*learngraph etl"):
        graph.embed()
    with pytest.raises(InputError, match="no model called 'word2vec'. Choose from: plrec"):
        graph.embed("word2vec")
    graph.etl(write(tmp_path, courses="course C"))
    assert "on 0 nodes" in graph.embed()["plrec"]
