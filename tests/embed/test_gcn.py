import pytest
from support import QUICK, contents, rows, write

from learngraph import GcnSettings, InputError
from learngraph.errors import UnsupportedError

EXERCISES = (
    "exercise,course,stem,concepts x,C,add+two+numbers,sums y,C,add+three+numbers,sums z,C,, far,D,name+a+river,"
)


def test_the_sample_gets_indexed_vectors_links_and_personal_graphs(trained):
    found = """MATCH (e:Exercise {id: 'reassignment'})
        CALL db.index.vector.queryNodes('learngraph_Exercise_word2vec', 1, e.word2vec) YIELD node
        RETURN node.id, size(node.word2vec)"""
    assert rows(trained, found) == [("reassignment", 512)]
    links = """MATCH (a:Exercise)-[link:ASSOCIATES_WITH]->(b)
        RETURN DISTINCT link.similarity > 0.8 OR EXISTS { (a)-[:CONTAINS]->()<-[:CONTAINS]-(b) },
            abs(link.similarity - (2 * vector.similarity.cosine(a.word2vec, b.word2vec) - 1)) < 0.001"""
    assert rows(trained, links) == [(True, True)]
    masters = "MATCH (l:Learner) RETURN DISTINCT EXISTS { (l)-[:ANSWERED]->() }, COUNT { (l)-[:MASTERS]->() }"
    assert set(rows(trained, masters)) == {(True, 48 + 27), (False, 0)}


def test_the_model_depends_on_the_seed_alone_and_replaces_the_old(graph, tmp_path):
    graph.etl(write(tmp_path, exercises=EXERCISES, answers="learner,exercise,correct a,x,1 a,y,0 b,x,0 b,x,1"))

    def train(seed, neighbours=10):
        graph.embed("gcn", device="cpu", seed=seed, gcn=GcnSettings(neighbours=neighbours, steps=5))
        return contents(graph)

    first = train(0)
    assert {key[1] for key, properties in first.items() if "word2vec" in properties} == {"x", "y", "far"}
    assert {key[4] for key in first if key[:3] == ("Learner", "a", "MASTERS")} == {"x", "y", "z", "sums"}
    assert ("Exercise", "x", "ASSOCIATES_WITH", "Exercise", "y") in first
    assert not [key for key in train(0, neighbours=0) if "ASSOCIATES_WITH" in key]
    assert train(1) != first
    assert train(0) == first


def test_without_exercises_or_answers_it_is_skipped_with_the_reason(graph, tmp_path, caplog):
    graph.etl(write(tmp_path / "1", courses="course C"))
    assert "gcn" not in graph.embed(plrec=QUICK)
    assert "Skipped gcn: there are no exercises." in caplog.messages
    graph.etl(write(tmp_path / "2", exercises=EXERCISES))
    with pytest.raises(UnsupportedError, match="no learner has answered"):
        graph.embed("gcn")


@pytest.mark.parametrize("wrong", [{"threshold": 80}, {"threshold": float("nan")}, {"neighbours": -1}, {"steps": 0.5}])
def test_impossible_settings_are_refused(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        GcnSettings(**wrong)
