"""Each fact counts once, the later statement holds, and ids neither collide nor depend on their spelling."""

import itertools

import pytest
from support import cleared, contents, rows, write

from learngraph import InputError
from learngraph.cypher.migrations import loads

CLICKS = "MATCH (l)-[i:INTERACTED_WITH]->(r) RETURN l.id, r.id, i.clicks ORDER BY l.id, r.id"
REGISTRATIONS = "MATCH (l:Learner)-->(r:Registration)-->(p:Presentation) RETURN l.id, p.id, r.id ORDER BY l.id, p.id"


def assert_export_reloads(graph, directory):
    expected = contents(graph)
    graph.export(directory, "tables")
    assert not graph.etl(directory).changed
    cleared(graph).etl(directory)
    assert contents(graph) == expected


def test_a_void_applies_to_its_own_prefix_only_and_survives_an_export(graph, tmp_path):
    events = write(tmp_path / "events", events="id,learner,resource,course 17,u,x,C 18,u,y,C")
    for prefix in ("", "a:", "a:b:"):
        graph.etl(events, prefix=prefix)
    graph.etl(write(tmp_path / "17", voided="voided 17"), prefix="a:")
    graph.etl(write(tmp_path / "18", voided="voided 18"))
    expected = [("a:b:u", "a:b:x", 1), ("a:b:u", "a:b:y", 1), ("a:u", "a:y", 1), ("u", "x", 1)]
    assert rows(graph, CLICKS) == expected
    assert_export_reloads(graph, tmp_path / "out")
    assert not any(graph.etl(events, prefix=prefix).changed for prefix in ("", "a:", "a:b:"))


def test_a_posted_event_is_not_counted_again_from_a_log_and_an_answer_is_regraded(graph, tmp_path):
    log = write(tmp_path, events="learner,resource,course,time a,x,C,2026-03-01T10:00:00Z")
    graph.etl(write(tmp_path / "catalogue", resources="resource,course x,C", exercises="exercise,course q,C"))
    graph.add(events=[{"id": "e1", "learner": "a", "resource": "x", "time": "2026-03-01T10:00:00Z"}])
    report = graph.etl(log / "events.csv")
    assert (rows(graph, CLICKS), report.stored["events"], report.new) == ([("a", "x", 1)], 1, {})
    for correct in (True, False, True):
        graph.add(answers=[{"id": "a1", "learner": "a", "exercise": "q", "correct": correct, "time": "2026-03-01"}])
        assert rows(graph, "MATCH ()-[a:ANSWERED]->() RETURN a.correct") == [([correct],)]


def test_the_latest_snapshot_holds_in_any_order(graph, tmp_path):
    def write_snapshot(day, flag, date):
        as_of = f"2026-02-0{day}"
        return write(
            tmp_path / str(day),
            presentations=f"course,presentation,ends,as_of C,1,2026-06-0{day},{as_of}",
            chapters=f"course,chapter,title,as_of C,1,Title{day},{as_of}",
            resources=f"resource,course,hidden,restriction,as_of x,C,{flag},{'true' if flag else 'false'},{as_of}",
            enrolments=f"learner,course,groups,result,as_of a,C,g{day},r{day},{as_of}",
            answers=f"id,learner,exercise,course,correct,time,as_of 1,a,q,C,{flag},2026-01-01,{as_of}",
            submissions=f"learner,assessment,course,score,time,as_of a,t,C,{day},{date},{as_of}",
            completions=f"learner,resource,finished,state,as_of a,x,{flag},{'pass' if flag else 'fail'},{as_of}",
        )

    snapshots = [
        write_snapshot(1, 0, "2026-01-09"),
        write_snapshot(2, 1, "2026-01-09"),
        write_snapshot(3, 0, "2026-01-02"),
    ]
    graph.etl(snapshots[2])
    expected = contents(graph)
    assert_export_reloads(graph, tmp_path / "out")
    for order in ([0, 2, 1], [1, 0, 2]):
        cleared(graph)
        for index in order:
            graph.etl(snapshots[index])
        assert contents(graph) == expected
    cleared(graph).etl(*snapshots[::-1])
    assert contents(graph) == expected


def test_a_click_count_above_the_cell_limit_is_exported_and_reloaded(graph, tmp_path):
    graph.etl(write(tmp_path / "in", events="learner,resource,time,clicks" + " a,x,2026-01-01,900000000" * 3))
    assert_export_reloads(graph, tmp_path / "out")
    assert rows(graph, CLICKS) == [("a", "x", 2_700_000_000)]


def test_compound_ids_do_not_collide_in_either_order(graph, tmp_path):
    first = write(
        tmp_path / "1",
        events="learner,resource,course,presentation b/c,x,K,a d/e,x,K,a",
        resources="resource,course,presentation,chapter x,K,a,b/c",
        presentations="course,presentation K,m/n",
    )
    second = write(
        tmp_path / "2",
        events="learner,resource,course,presentation c,y,K,a/b",
        resources="resource,course,presentation,chapter y,K,a/b,c",
        presentations="course,presentation K/m,n",
    )
    for order in itertools.permutations([first, second]):
        cleared(graph)
        for directory in order:
            graph.etl(directory)
        assert not graph.etl(first, second).changed
        learners, presentations, ids = zip(*rows(graph, REGISTRATIONS), strict=True)
        assert (learners, presentations, len(set(ids)), ids[2]) == (("b/c", "c", "d/e"), ("K/a", "K/a/b", "K/a"), 3, "K/a/d/e")  # fmt: skip
        chapters = "MATCH (r:Resource)-->(:Chapter)-->(p:Presentation) RETURN r.id, p.id ORDER BY r.id"
        assert rows(graph, chapters) == [("x", "K/a"), ("y", "K/a/b")]
        assert rows(graph, "MATCH (p:Presentation)-->(:Course) RETURN count(*), count(DISTINCT p)") == [(4, 4)]
    cleared(graph).etl(first, second)
    assert_export_reloads(graph, tmp_path / "out")


def test_ids_in_decomposed_unicode_are_found_as_typed(graph, tmp_path):
    name = "Jose\u0301"
    graph.etl(write(tmp_path / "in", events=f"learner,resource,course {name},x,{name}"), prefix=name)
    assert "events.csv" in graph.export_learner(tmp_path / "out", f" {name}{name} ")
    assert graph.remove(name * 2)["Learner"] == 1


def test_one_clashing_id_among_many_gets_an_id_of_its_own(graph, tmp_path):
    graph.etl(write(tmp_path / "A", events="learner,resource,course " + " ".join(f"a,{id},A" for id in range(30))))
    second = write(
        tmp_path / "B",
        events="learner,resource,course b,7,B",
        resources='resource,course,restriction 99,B,"{""opened"":""7""}"',
    )
    assert "'7' is in 'A', so that of 'B' is stored as 'B/7'" in "".join(graph.etl(second).notes)
    assert rows(graph, "MATCH (:Learner {id: 'b'})-->(r:Resource)-->(p:Presentation) RETURN r.id, p.id") == [
        ("B/7", "B")
    ]
    assert rows(graph, "MATCH (r:Resource {id: '99'}) RETURN r.restriction") == [('{"opened": "B/7"}',)]
    assert not graph.etl(second).changed
    graph.etl(write(tmp_path / "later", events="learner,resource,time a,7,2026-01-01 b,7,2026-01-01"))
    assert [row for row in rows(graph, CLICKS) if row[2] == 2] == [("a", "7", 2), ("b", "B/7", 2)]
    with pytest.raises(InputError, match="'1' is in two courses, 'A' and 'B', and so are 1 more"):
        graph.etl(write(tmp_path / "many", events="learner,resource,course b,1,B b,2,B"))
    graph.remove("A")
    assert not graph.etl(second).changed
    graph.remove("B")
    assert rows(graph, "MATCH (entry:_Metadata) WHERE entry.id STARTS WITH 'clash' RETURN entry.id") == []


def test_migration_ranks_roles_scopes_voids_and_splits_registrations(graph, tmp_path):
    events = write(tmp_path / "events", events="id,learner,resource,course 17,u,x,C 18,u,y,C")
    graph.etl(events, write(tmp_path / "void", voided="voided 17"), prefix="a:", staff="5")
    graph.database.write("""
        MATCH (course:Course), (voided:_Voided), (entry:_Metadata {id: 'prefix=a:'})
        SET voided.id = '17', course.people = ['a:3', 'a:4', 'a:5', 'a:t'], course.are_staff = [true, false, true, true]
        REMOVE course.role_origins, course.role_times, course.role_reasons
        DELETE entry
        CREATE (shared:Registration {id: 'K/a/b/c', _learngraph: true})-[:HAS_TRANSCRIPT]->(t:Transcript {id: 'K/a/b/c'}),
          (:Learner {id: 'b/c'})-[:HAS_REGISTRATION]->(shared)-[:REGISTERS_FOR]->(short:Presentation {id: 'K/a'}),
          (:Learner {id: 'c'})-[:HAS_REGISTRATION]->(shared)-[:REGISTERS_FOR]->(:Presentation {id: 'K/a/b'}),
          (t)-[:SCORED_ON {score: 3}]->(:Assessment {id: 't'})-[:BELONGS_TO]->(short)
    """)
    for _ in range(2):
        loads.migrate(graph.database)
    assert rows(graph, "MATCH (c:Course) RETURN c.role_origins") == [(["inferred", "user", "user", "user"],)]
    assert rows(graph, "MATCH (v:_Voided) RETURN v.id ORDER BY v.id") == [("17",), ("a:17",)]
    assert rows(graph, REGISTRATIONS)[1:] == [("b/c", "K/a", "K%2Fa:b%2Fc"), ("c", "K/a/b", "K/a/b/c")]
    assert rows(graph, "MATCH (t)-[s:SCORED_ON]->() RETURN t.id, s.score") == [("K%2Fa:b%2Fc", 3)]
    assert not graph.etl(events, prefix="a:").changed


def test_migration_keeps_the_precedence_of_a_staff_table(graph, tmp_path):
    graph.etl(
        *write(tmp_path / "1", staff="learner,course,staff 3,C,1", events="learner,resource,course 4,x,C").iterdir()
    )
    graph.database.write("MATCH (course:Course) REMOVE course.role_origins, course.role_times, course.role_reasons")
    loads.migrate(graph.database)
    graph.etl(write(tmp_path / "2", staff="learner,course,staff,exported 3,C,0,1", events="learner,resource 3,x"))
    assert rows(graph, "MATCH (l:Learner) RETURN l.id") == [("4",)]


def test_a_posted_presentation_registers_the_learner_and_moves_no_item(graph, tmp_path):
    graph.etl(write(tmp_path, resources="resource,course,presentation exam,C,old guide,C,"))
    for learner, resource in ("a", "guide"), ("b", "exam"):
        graph.add(events=[{"learner": learner, "resource": resource, "course": "C", "presentation": "new"}])
    assert rows(graph, REGISTRATIONS) == [("a", "C/new", "C/new/a"), ("b", "C/new", "C/new/b")]
    places = "MATCH (r:Resource)-[:BELONGS_TO]->(p:Presentation) RETURN r.id, p.id ORDER BY r.id, p.id"
    assert rows(graph, places) == [("exam", "C/old"), ("guide", "C/new"), ("guide", "C/old")]


def test_a_dated_enrolment_moves_to_a_nearer_presentation(graph, tmp_path):
    spring = write(
        tmp_path / "spring",
        presentations="course,presentation,starts,ends C,spring,2026-01-10,2026-05-30",
        resources="resource,course,presentation x,C, archive,C,spring",
        enrolments="""learner,course,presentation,time,result a,C,,2026-08-25,Pass b,C,,2026-01-05,
            c,C,spring,2026-08-25, d,C,,2026-08-25,Fail""",
        events="learner,resource,time a,x,2026-09-02 d,archive,2026-09-02",
    )
    fall = write(tmp_path / "fall", presentations="course,presentation,starts,ends C,fall,2026-09-01,2026-12-20")
    graph.etl(spring, fall)
    expected = contents(graph)
    cleared(graph).etl(spring)
    assert_export_reloads(graph, tmp_path / "export")
    graph.etl(fall)
    pairs = [("a", "C/fall"), ("b", "C/spring"), ("c", "C/spring"), ("d", "C/fall"), ("d", "C/spring")]
    assert [row[:2] for row in rows(graph, REGISTRATIONS)] == pairs
    assert contents(graph) == expected

    graph.etl(write(tmp_path / "result", enrolments="learner,course,result b,C,Pass"))
    assert rows(graph, "MATCH (t:Transcript {result: 'Pass'}) RETURN t.id ORDER BY t.id") == [("C/fall/a",), ("C/spring/b",)]  # fmt: skip


def test_a_forgotten_id_leaves_voids_and_the_record_of_clashes(graph, tmp_path):
    resources = " ".join(f"r{index},C" for index in range(30))
    directory = write(
        tmp_path,
        resources=f"resource,course {resources} by-user-0042,C by-user-0042,D",
        events="id,learner,resource user-0042-1,user-0042,r1 user-0042-2,user-0042,r2",
        voided="voided user-0042-1",
    )
    graph.etl(directory)
    graph.forget("user-0042")
    assert not graph.etl(directory).changed
    assert "user-0042" not in str(rows(graph, "MATCH (node) RETURN properties(node)"))
