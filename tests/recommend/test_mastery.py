import pytest
from support import rows, write

from learngraph import GcnSettings, InputError, NotFoundError, NotReadyError


def chances(graph, learner):
    return {row.exercise: row.probability for row in graph.mastery(learner)}


def test_one_learner_all_learners_and_the_personal_graph_agree(trained):
    everyone = list(trained.mastery_all())
    assert len(everyone) == 240 * 48
    served = chances(trained, "s122")
    assert {row.exercise: row.probability for row in everyone if row.learner == "s122"} == served
    edges = "MATCH (:Learner {id: 's122'})-[edge:MASTERS]->(target:%s) RETURN target.id, edge.probability"
    assert dict(rows(trained, edges % "Exercise")) == pytest.approx(served, abs=2e-4)
    points = {row.knowledge_point: row.probability for row in trained.mastery("s122", by="knowledge-point")}
    assert dict(rows(trained, edges % "KnowledgePoint")) == pytest.approx(points, abs=2e-4)


def test_what_is_loaded_after_training_counts(graph, tmp_path):
    graph.etl(
        write(
            tmp_path / "1",
            exercises="exercise,course x,C y,C far,D",
            enrolments="learner,course a,C idle,C away,E",
            answers="learner,exercise,correct a,x,1",
        )
    )
    for ask in (graph.mastery, graph.practice):
        with pytest.raises(NotReadyError, match="gcn model is not trained"):
            ask("a")
    graph.embed("gcn", gcn=GcnSettings(steps=5))
    assert [row[:2] for row in graph.mastery_all()] == [("a", "x"), ("a", "y"), ("idle", "x"), ("idle", "y")]
    assert "no course that has exercises" in graph.mastery("away").notes[0]
    assert "names a knowledge point" in graph.mastery("a", by="knowledge-point").notes[0]
    assert "those of any newcomer" in graph.mastery("idle").notes[0]
    before = chances(graph, "idle")

    answers = "learner,exercise,correct idle,x,0 new@example.org,fresh,1"
    graph.etl(write(tmp_path / "2", exercises="exercise,course fresh,C", answers=answers))
    failed, solved = chances(graph, "idle"), chances(graph, "new@example.org")
    assert failed["x"] < failed["y"] < before["y"] < solved["y"] < solved["fresh"]
    assert "came after training (1)" in graph.mastery("a").notes[0]


def test_mistakes_are_explained(trained):
    with pytest.raises(NotFoundError, match="no learner 'nobody'"):
        trained.mastery("nobody")
    with pytest.raises(InputError, match="not by 'chapter'"):
        trained.mastery_all(by="chapter")
    with pytest.raises(InputError, match="k must be"):
        trained.practice("s122", 0)
