"""Forgetting a person, and giving them their data."""

import csv
import hashlib
import json

import pytest
from support import QUICK, contents, run, write

import learngraph
from learngraph import NotFoundError

SECRET = "zed-4711"


def school(folder, *learners):
    """Each is from a region of their own."""

    def table(header, *lines):
        return " ".join([header, *(line.format(each) for each in learners for line in lines)])

    return write(
        folder,
        resources="resource,course,type x,C,video y,C,quiz",
        exercises="exercise,course q,C",
        assessments="assessment,course essay,C",
        learners=table("learner,region", "{0},land-{0}"),
        enrolments=table("learner,course,result", "{},C,Pass"),
        events=table("learner,resource,time,clicks", "{},x,2026-01-05,2", "{},y,2026-01-06,1"),
        answers=table("learner,exercise,correct,time", "{},q,1,2026-01-06"),
        submissions=table("learner,assessment,score", "{},essay,70"),
    )


def everything(graph):
    return str(graph.cypher("MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN n, collect(r) AS edges"))


def test_the_graph_is_as_if_they_had_never_been_loaded_and_stays_so(graph_on_each_version, tmp_path):
    graph, old = graph_on_each_version, school(tmp_path / "old", "ann", SECRET)
    graph.etl(school(tmp_path / "without", "ann"))
    without = contents(graph)
    graph.etl(old, learners=[SECRET])
    assert SECRET in graph.status().loads[-1].command
    for _ in range(2):
        graph.forget(SECRET)
    assert contents(graph) == without
    own_page = {"actor": {"account": {"name": SECRET}}, "verb": {"id": "viewed"}, "object": {"id": f"of-{SECRET}"}}
    for report in (
        graph.etl(old, learners=[SECRET]),
        graph.add(events=[{"learner": SECRET, "resource": "x"}]),
        graph.add(statements=[own_page]),
    ):
        assert (report.changed, report.skipped[0]) == (False, "all rows of 1 forgotten person")
    assert SECRET not in everything(graph)
    graph.forget(SECRET, lift=True)
    assert graph.etl(old).added["Learner"] == 1


def test_no_model_keeps_them_and_one_from_before_does_not_bring_them_back(graph, tmp_path):
    classmates = {"bob", "cy", "di", "ed"}
    graph.etl(school(tmp_path / "in", "ann", *sorted(classmates), SECRET))
    graph.snapshot(tmp_path / "snapshot.zip", "plrec", "default")
    learngraph.train(tmp_path / "snapshot.zip", tmp_path / "models.zip", plrec=QUICK)
    graph.publish(tmp_path / "models.zip")
    assert {each.id for each in graph.similar("learner", "ann")} == {*classmates, SECRET}

    written = graph.export_learner(tmp_path / "own", SECRET)
    assert written == {"learned.json": 1, "events.csv": 2} | {
        f"{name}.csv": 1 for name in ("answers", "enrolments", "learners", "submissions")
    }
    with (tmp_path / "own/events.csv").open() as file:
        assert [(row["learner"], row["resource"], row["clicks"]) for row in csv.DictReader(file)] == [
            (SECRET, "x", "2"),
            (SECRET, "y", "1"),
        ]
    assert [each["name"] for each in json.loads((tmp_path / "own/learned.json").read_text())["vectors"]] == ["node2vec"]

    assert "Nothing was deleted" in run(graph, "forget", SECRET).stderr
    assert graph.recommend(SECRET, revisit=True)
    assert run(graph, "forget", SECRET, "--yes").returncode == 0
    graph.publish(tmp_path / "models.zip")
    assert graph.cypher("MATCH (p:_Pulse) RETURN p.id") == []
    assert SECRET not in everything(graph)
    assert {each.id for each in graph.similar("learner", "ann")} == classmates
    assert {row.learner for row in graph.recommend_all(revisit=True)} == {"ann", *classmates}
    for job in graph.recommend, lambda learner: graph.forget(f"{learner}0"), lambda _: graph.forget("ann", lift=True):
        with pytest.raises(NotFoundError):
            job(SECRET)


def test_an_address_is_forgotten_in_any_letter_case_and_behind_a_prefix(graph, tmp_path):
    graph.etl(write(tmp_path, events="learner,resource Zed@school.example,x ann,x"), prefix="p:")
    graph.forget("p:zed@SCHOOL.example")
    assert not graph.etl(tmp_path, prefix="p:").changed
    actor = {"mbox_sha1sum": hashlib.sha1(b"mailto:zed@school.example").hexdigest()}
    assert not graph.add(statements=[{"actor": actor, "verb": {"id": "v"}, "object": {"id": "x"}}], prefix="p:").changed
    graph.forget("p:bob", absent=True)
    graph.etl(write(tmp_path, events="learner,resource bob,x"), prefix="p:")
    assert graph.learners() == ["p:ann"]


def test_several_ids_are_forgotten_in_any_unicode_form(graph, tmp_path):
    decomposed = "rene\u0301"
    files = write(tmp_path, events=f"learner,resource {decomposed},x ann,x bob,x")
    graph.etl(files)
    with pytest.raises(NotFoundError):
        graph.forget(["ann", "nobody"])
    graph.forget([decomposed, "bob"], absent=True)
    assert (graph.etl(files).changed, graph.learners()) == (False, ["ann"])


def test_a_distinctive_id_is_redacted_elsewhere_and_a_number_is_not(graph, tmp_path):
    files = write(
        tmp_path / f"export-{SECRET}",
        resources=f"resource,course,title folio/{SECRET},C,Work+of+{SECRET} page/17,C,Lesson+17",
        events=f"learner,resource,course ann,folio/{SECRET},C ann,page/17,C 17,page/17,C 17,user/17,C {SECRET},page/17,C",
        staff=f"learner,course,staff {SECRET},C,1 tutor,C,1",
    )
    graph.etl(files)
    graph.forget([SECRET, 17])
    assert not {"Learner", "Resource", "INTERACTED_WITH"} & graph.etl(files).added.keys()
    graph.etl(write(files, events="learner,resource,course bob,page/17,C"))
    assert SECRET not in everything(graph)
    opened = graph.cypher("MATCH (:Learner {id: 'ann'})-[:INTERACTED_WITH]->(r) RETURN r.name AS name ORDER BY name")
    assert [row["name"][:18] for row in opened] == ["Lesson 17", "Work of forgotten-"]
    assert len(graph.cypher("MATCH (r:Resource) RETURN r.id")) == 2
    assert graph.cypher("MATCH (c:Course {id: 'C'}) RETURN c.people AS people") == [{"people": ["tutor"]}]
