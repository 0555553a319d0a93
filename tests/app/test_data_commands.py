import json

from exports import edited, entered, log, save, viewed
from support import contents, rows, run, write

from learngraph import TransdSettings
from learngraph.cypher.bookkeeping import read_state


def test_a_check_and_a_status_make_no_database(embedded, tmp_path):
    assert run(embedded, "etl", "--template", tmp_path / "tables").returncode == 0
    with (tmp_path / "tables/events.csv").open("a") as file:
        file.write("a,x,2026-01-01,,,,,\n")
    assert "nothing in it is overwritten" in run(embedded, "etl", "--template", tmp_path / "tables").stderr
    assert "Would add nodes: 1 Learner" in run(embedded, "etl", "--check", tmp_path / "tables").stdout
    assert "is empty" in run(embedded, "status").stdout
    assert not embedded.database.server.home.path.exists()


def test_a_check_reports_what_the_load_then_does(graph, tmp_path):
    graph.etl(save(tmp_path, "1.csv", log([viewed(2, 11), viewed(5, 11), entered(5)])))
    week = save(tmp_path, "2.csv", log([viewed(5, 11, "14/01/26, 09:00", "Roots"), viewed(6, 11), edited(2)]))
    before = contents(graph), read_state(graph.database)
    report = graph.etl(week, check=True)
    assert (contents(graph), read_state(graph.database)) == before
    assert all((report.added, report.updated, report.removed))
    assert graph.etl(week) == report


def test_from_a_moodle_log_to_a_recommendation_and_out_again(graph, tmp_path):
    visits = [
        viewed(user, module, title=title) for user in (2, 4, 5) for module, title in ((11, "Roots"), (12, "Root hairs"))
    ]
    report = save(tmp_path, "log.csv", log([*visits, viewed(6, 11, title="Roots"), edited(2, 13), entered(5)]))
    assert "staff did in their courses: 2, 4." in run(graph, "etl", report, "--staff", "4").stdout
    graph.embed("transd", "default", transd=TransdSettings(epochs=1))
    assert [row.title for row in graph.recommend("6")] == ["Root hairs"]
    assert [model.stale for model in graph.status().models] == [False, False]

    other = write(tmp_path / "other", a="Who,What 6,x 7,x 7,y")
    assert (
        run(graph, "etl", other, "--column", "learner=Who", "--column", "resource=What", "--course", "C").returncode
        == 0
    )
    status = json.loads(run(graph, "status", "--format", "json").stdout)
    assert (status["nodes"]["Learner"], status["edges"]["INTERACTED_WITH"], status["inferred"]) == (3, 6, 1)
    assert [(each["id"], each["learners"], each["staff"]) for each in status["courses"]] == [("7", 2, 2), ("C", 2, 0)]
    assert status["loads"][1]["summary"] == "added 1 Course, 1 Learner, 2 Resource, 3 INTERACTED_WITH"
    assert "default     stale: 1 load behind" in run(graph, "status").stdout
    assert "events.parquet" in run(graph, "export", tmp_path / "out", "--only", "tables", "--format", "parquet").stdout

    assert "Nothing was deleted" in run(graph, "remove", "7").stderr
    assert run(graph, "remove", "7", "--yes").returncode == 0
    assert rows(graph, "MATCH (l:Learner) RETURN l.id ORDER BY l.id") == [("6",), ("7",)]
    assert [row.resource for row in graph.recommend("6")] == ["y"]
