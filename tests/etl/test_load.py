import random
import subprocess
import time

import pytest
from support import COMMAND, QUICK, cleared, contents, environment, rows, utc, write

import learngraph
from learngraph import InputError, NotReadyError
from learngraph.cypher.bookkeeping import read_state
from learngraph.etl import job

REGISTRATIONS = "MATCH (l:Learner)-->(:Registration)-->(p:Presentation) RETURN l.id, p.id ORDER BY l.id, p.id"
RUNS = "presentation,course,starts,ends  old,C,2025-01-01,2025-06-30  new,C,2026-01-01,2026-06-30"
AWKWARD = {
    "presentations": RUNS,
    "resources": """resource,course,title,text,duration,opens  007,C,"a;b,+""c""\\n",数据'})+DETACH+DELETE+n//,1.5,2026-01-02  NA,C,,,,""",
    "events": """learner,resource,time,progress,id,clicks
        a,007,2026-01-05T10:00:00,0.25,x;y,  a,007,,,,0  a,NA,,,,  b,NA,2025-02-01,,,300000""",
    "answers": "learner,exercise,correct,time  a,q,0,  a,q,1,  b,q,1,2026-01-01",
    "submissions": "learner,assessment,score,course  a,t,,C  b,t,3,C",
    "learners": "learner,disability,region  a,yes,North  b,,",
    "staff": "learner,course,staff  tutor,C,1",
    "completions": "learner,resource,finished,as_of  a,NA,1,2026-02-01  tutor,NA,1,",
}  # fmt: skip


@pytest.fixture(scope="module")
def imported(small_sample, tmp_path_factory):
    """The files, the report of their bulk import, and the graph."""
    paths = small_sample, write(tmp_path_factory.mktemp("awkward"), **AWKWARD)
    with learngraph.connect(tmp_path_factory.mktemp("imported")) as embedded, pytest.MonkeyPatch.context() as patch:
        patch.setattr(job, "push_graph", lambda *_: pytest.fail("it was written in batches"))
        try:
            report = embedded.etl(*paths)
            assert not embedded.etl(*paths).changed
            return paths, report, contents(embedded)
        finally:
            embedded.database.server.stop()


def test_the_bulk_importer_and_batched_writes_give_the_same_graph(imported, graph_on_each_version):
    paths, *expected = imported
    assert [graph_on_each_version.etl(*paths), contents(graph_on_each_version)] == expected


def test_loading_again_writes_nothing(graph, small_sample):
    graph.etl(small_sample)
    before = contents(graph), read_state(graph.database)
    assert not graph.etl(small_sample).changed
    assert (contents(graph), read_state(graph.database)) == before


def test_an_overlapping_export_adds_only_what_is_new(graph, tmp_path):
    header = "learner,resource,time "
    graph.etl(write(tmp_path / "1", events=header + "a,x,2026-01-01 a,x,2026-01-02 a,x,2026-01-02 a,y,2026-01-02"))
    report = graph.etl(
        write(tmp_path / "2", events=header + "a,x,2026-01-02 a,y,2026-01-02 a,x,2026-01-09 a,z,2026-01-09")
    )
    assert (report.added["INTERACTED_WITH"], report.updated) == (1, {"INTERACTED_WITH": 1})
    assert rows(graph, "MATCH ()-[i:INTERACTED_WITH]->(r) RETURN r.id, i.counts, i.clicks, i.last ORDER BY r.id") == [
        ("x", [1, 2, 1], 4, utc(2026, 1, 9)), ("y", [1], 1, utc(2026, 1, 2)), ("z", [1], 1, utc(2026, 1, 9)),
    ]  # fmt: skip


@pytest.mark.parametrize("seed", range(3))
def test_tables_loaded_one_by_one_in_any_order_give_the_graph_of_one_load(graph, tmp_path, seed):
    folder = write(
        tmp_path,
        courses="course,title C,Course",
        chapters="chapter,course,title,position,concepts 1,C,One,1,k 2,C,Two,2,",
        concepts="concept,title k,Known",
        concept_links="source,relation,target k,precedes,m",
        resources="resource,course,chapter,title,type,concepts x,C,1,X,Video,k|m y,C,2,Y,page,",
        exercises="exercise,course,chapter q,C,2",
        assessments="assessment,course,type t,C,exam",
        learners="learner,region a,North",
        enrolments="learner,course,credits c,C,30",
        events="learner,resource,time a,x,2026-01-01 b,y,2026-01-02 b,unlisted,2026-01-02",
        answers="learner,exercise,correct d,q,1",
        submissions="learner,assessment,score b,t,7 e,t,9",
    )  # fmt: skip
    graph.etl(folder)
    at_once = contents(graph)
    cleared(graph)
    for file in random.Random(seed).sample(sorted(folder.iterdir()), 12):
        graph.etl(file)
    assert contents(graph) == at_once


def test_events_alone_load_and_a_later_catalogue_takes_them_out_of_the_stand_in_course(graph, tmp_path):
    report = graph.etl(write(tmp_path / "1", events="user_id,item_id a,x b,x"))
    assert "1 Resource, 2 Learner" in report.notes[-1]
    assert rows(graph, REGISTRATIONS) == [("a", "default-course"), ("b", "default-course")]
    graph.etl(write(tmp_path / "2", resources="resource,course x,C"))
    assert rows(graph, REGISTRATIONS) == [("a", "C"), ("b", "C")]
    assert rows(graph, "MATCH (c:Course) RETURN c.id") == [("C",)]


def test_an_event_that_names_no_presentation_goes_to_the_registration_active_then(graph, tmp_path):
    events = "learner,resource,time early,x,2025-03-01 late,x,2026-03-01 both,x,2025-03-01 both,x,2026-03-01 alumnus,x,2026-03-01"
    graph.etl(
        write(
            tmp_path,
            presentations=RUNS,
            resources="resource,course x,C",
            events=events,
            enrolments="learner,course,presentation alumnus,C,old",
        )
    )
    assert rows(graph, REGISTRATIONS) == [
        ("alumnus", "C/old"),
        ("both", "C/new"),
        ("both", "C/old"),
        ("early", "C/old"),
        ("late", "C/new"),
    ]


def test_a_retake_in_a_later_export_leaves_the_first_attempt_alone(graph, tmp_path):
    for year, result, score in ((2025, "Fail", 20), (2026, "Pass", 80)):
        enrolments, submissions = (
            f"learner,course,time,result a,C,{year}-01-01,{result}",
            f"learner,assessment,course,time,score a,t,C,{year}-03-01,{score}",
        )
        graph.etl(write(tmp_path / result, presentations=RUNS, enrolments=enrolments, submissions=submissions))
    assert rows(graph, "MATCH (t:Transcript)-[s:SCORED_ON]->() RETURN t.id, t.result, s.score ORDER BY s.score") == [
        ("C/old/a", "Fail", 20),
        ("C/new/a", "Pass", 80),
    ]


def test_the_latest_submission_holds_even_if_it_is_not_marked_yet(graph, tmp_path):
    report = graph.etl(write(tmp_path, submissions="learner,assessment,time,score a,t,2026-02-01, a,t,2026-01-01,20"))
    assert rows(graph, "MATCH ()-[s:SCORED_ON]->() RETURN s.submitted, s.score") == [(utc(2026, 2, 1), None)]
    assert report.skipped[0].endswith("replaces: 1")


@pytest.mark.parametrize("seed", range(6))
def test_with_two_presentations_a_reload_changes_nothing_and_activity_may_come_in_parts(graph, tmp_path, seed):
    pick = random.Random(seed).choice
    dates = ["2025-03-01", "2025-12-01", "2026-03-01"]
    catalogue = write(
        tmp_path / "catalogue",
        presentations=RUNS,
        resources="resource,course,presentation x,C, y,C,old",
        assessments="assessment,course,presentation t,C, u,C,old",
        enrolments=f"learner,course,presentation,time a,C,{pick(['old', 'new', ''])},{pick(dates)}",
    )

    def activity(name, dates):
        def lines(items):
            return " ".join(f"{pick('abc')},{pick(items)},{pick(dates)}" for _ in range(4))

        return write(
            tmp_path / name,
            events="learner,resource,time " + lines("xy"),
            submissions="learner,assessment,time " + lines("tu"),
        )

    parts = activity("1", dates), activity("2", dates)
    graph.etl(catalogue, *parts)
    at_once = contents(graph)
    cleared(graph)
    for folder in (catalogue, *parts[::-1]):
        graph.etl(folder)
    assert contents(graph) == at_once
    undated = activity("3", [*dates, "", ""])
    graph.etl(undated)
    assert not graph.etl(catalogue, *parts, undated).changed


def test_a_new_presentation_gets_the_material_of_its_course(graph, tmp_path):
    first = write(
        tmp_path / "1",
        presentations="presentation,course old,C",
        chapters="chapter,course,title,position 1,C,One,1",
        resources="resource,course,presentation,chapter always,C,,1 once,C,old,1",
    )
    graph.etl(first)
    graph.etl(write(tmp_path / "2", enrolments="learner,course,presentation a,C,new"))
    inherited = "MATCH (r:Resource)-->(:Presentation {id: 'C/new'})<--(c:Chapter), (r)-->(c) RETURN r.id, c.id, c.name"
    assert rows(graph, inherited) == [("always", "C/new/1", "One")]


def test_a_later_description_replaces_an_earlier_one_and_a_blank_does_not(graph, tmp_path):
    header = "resource,course,chapter,title,url,type "
    graph.etl(
        write(
            tmp_path / "1",
            resources=header + "x,C,1,Old,https://example.org,page",
            chapters="chapter,course,position 1,C,1 2,C,2",
            submissions="learner,assessment,time,score a,t,2026-02-01,9",
        )
    )
    graph.etl(
        write(
            tmp_path / "2",
            resources=header + "x,C,2,New,,Video",
            chapters="chapter,course,position 1,C,3",
            submissions="learner,assessment,time,score a,t,2026-01-01,4",
        )
    )
    assert rows(graph, "MATCH (c:Chapter)<--(r:Resource)-->(t:ActivityType) RETURN r.name, r.url, c.id, t.id") == [
        ("New", "https://example.org", "C/2", "video")
    ]
    assert rows(graph, "MATCH (a)-[:PRECEDES]->(b) RETURN a.id, b.id") == [("C/2", "C/1")]
    assert rows(graph, "MATCH ()-[s:SCORED_ON]->() RETURN s.score") == [(9,)]


def test_a_prefix_keeps_platforms_apart(graph, tmp_path):
    graph.etl(write(tmp_path / "1", events="learner,resource,course 1,x,C"))
    other = write(tmp_path / "2", events="learner,resource,course 1,x,D")
    with pytest.raises(InputError, match="'x' is in two courses, 'C' and 'D'.*--prefix"):
        graph.etl(other)
    graph.etl(other, prefix="p:")
    assert rows(graph, REGISTRATIONS) == [("1", "C"), ("p:1", "p:D")]


def test_bad_input_stops_the_load_before_a_server_is_even_started(embedded, tmp_path):
    with pytest.raises(InputError, match="z.csv"):
        embedded.etl(write(tmp_path / "in", a="learner,resource a,x", z="learner,resource,time a,x,never"))
    assert not embedded.database.server.home.path.exists()


def many_events(folder):
    return write(folder, events="learner,resource " + " ".join(f"l{n % 900},r{n // 900}" for n in range(90_000)))


def kill_when(condition, graph, *arguments):
    command = subprocess.Popen([*COMMAND, *map(str, arguments)], env=environment(graph))
    while not condition():
        assert command.poll() is None, "it ended before it could be killed"
        time.sleep(0.01)
    command.kill()
    command.wait()


def test_a_killed_load_never_passes_for_a_whole_one_and_a_second_run_completes_it(graph, tmp_path):
    small, large = write(tmp_path / "small", events="learner,resource a,x b,x b,y"), many_events(tmp_path / "large")
    count = "MATCH ()-[i:INTERACTED_WITH]->() RETURN count(i)"
    graph.etl(small)
    graph.embed("plrec", "default", plrec=QUICK)
    kill_when(lambda: rows(graph, count) > [(3,)], graph, "etl", large)

    graph.etl(small)  # another load does not make up for it
    assert rows(graph, count) < [(90_003,)]
    with pytest.raises(NotReadyError, match=f"learngraph etl {large}"):
        graph.embed()
    answer = graph.recommend("a", 1, method="plrec")
    assert answer[0].resource == "y"
    assert "has not finished" in answer.notes[0]
    assert "has not finished" in graph.explain("a", "y").notes[0]

    graph.etl(large)
    assert rows(graph, "MATCH ()-[i:INTERACTED_WITH]->() RETURN count(i), sum(i.clicks)") == [(90_003, 90_003)]
    assert graph.recommend("a", method="plrec").notes == []


def test_a_killed_import_leaves_an_empty_database_and_one_cut_short_later_is_completed(embedded, tmp_path, monkeypatch):
    large, server = many_events(tmp_path / "large"), embedded.database.server
    kill_when(lambda: any(server.home.neo4j.glob("import-*/data/databases/neo4j/neostore*")), embedded, "etl", large)
    with pytest.raises(NotReadyError, match="empty"):
        embedded.recommend("l1")

    def interrupt(_):
        raise KeyboardInterrupt

    small = write(tmp_path / "small", events="learner,resource a,x b,x")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(job.schema, "create_constraints", interrupt)
        embedded.etl(small)
    assert read_state(embedded.database).unfinished
    assert "now complete" in embedded.etl(small).notes[-1]
    assert not read_state(embedded.database).unfinished
    assert rows(embedded, "MATCH ()-[i:INTERACTED_WITH]->() RETURN count(i)") == [(2,)]


def test_two_loads_at_once_queue(graph, tmp_path):
    folders = [
        write(tmp_path / day, events="learner,resource,time " + " ".join(f"l{n},x,2026-01-{day}" for n in range(3000)))
        for day in ("01", "02")
    ]
    commands = [subprocess.Popen([*COMMAND, "etl", folder], env=environment(graph)) for folder in folders]
    assert [command.wait() for command in commands] == [0, 0]
    assert rows(graph, "MATCH ()-[i:INTERACTED_WITH]->() RETURN i.clicks, count(*)") == [(2, 3000)]
