"""Role precedence, and exclusions that can be undone."""

import itertools

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cleared, contents, rows, write

from learngraph import NotFoundError
from learngraph.etl.build import build_graph
from learngraph.etl.input import Input
from learngraph.etl.known import Known
from learngraph.etl.reading import Reading
from learngraph.etl.runs import Runs
from learngraph.etl.staff import add_roles, list_roles, resolve_roles
from learngraph.ontology import ANSWERS, INTERACTIONS, Label
from learngraph.ontology.graph import Graph, conform
from learngraph.ontology.tables import TABLES

EXCLUDED = "MATCH (node:_Excluded) RETURN properties(node) ORDER BY node.id"
CLICKS = "MATCH (l)-[i:INTERACTED_WITH]->(r) RETURN l.id, r.id, i.clicks ORDER BY l.id, r.id"
CATALOGUE = {
    "presentations": "presentation,course,starts,ends old,C,2025-01-01,2025-06-30 new,C,2026-01-01,2026-06-30",
    "resources": "resource,course x,C y,C z,D",
    "exercises": "exercise,course q,C",
    "assessments": "assessment,course t,C",
}
ACTIVITY = {
    "learners": "learner,region,disability a,North,yes b,South,",
    "enrolments": "learner,course,presentation,time,result,groups a,C,old,2025-01-02,Fail,g1|g2 b,C,new,,,",
    "events": """learner,resource,time,id,clicks,progress,course,presentation a,x,2025-02-01,e1,2,0.5,, a,x,2025-02-02,,,,,
        b,x,2026-02-01,,,,, b,z,2026-02-01,,,,, c,y,2026-02-01,,,,C,old""",
    "answers": "learner,exercise,correct,time a,q,0,2025-02-01 a,q,1,2025-02-01 c,q,1,",
    "submissions": "learner,assessment,score,time a,t,4,2025-03-01 b,t,7,2026-03-01",
    "completions": "learner,resource,finished,state,time a,y,1,complete,2025-02-03 d,y,0,complete,2026-02-03",
}

statements = st.fixed_dictionaries(
    {"staff": st.booleans(), "exported": st.booleans(), "time": st.sampled_from([None, 100, 200])}
).map(lambda row: row | {"inferred": not row["exported"]})


def store_roles(stored, new_rows):
    frame = pl.DataFrame([row | {"learner": "a", "course": "C"} for row in new_rows])
    add_roles(graph := Graph(), resolve_roles(pl.concat([stored, conform(frame, stored.schema)]), ()))
    return list_roles(graph.nodes[Label.COURSE])


@settings(max_examples=25)
@given(st.lists(statements, min_size=1, max_size=3), st.none() | st.booleans())
def test_role_precedence_is_independent_of_load_order(roles, user_statement):
    expected = max((row["exported"], row["time"] or 0, row["staff"]) for row in roles)[2]
    if user_statement is not None:
        roles, expected = [*roles[:2], {"staff": user_statement}], user_statement
    for order in itertools.permutations(roles):
        stored = TABLES["staff"].schema.to_frame()
        for row in order:
            stored = store_roles(stored, [row])
        assert stored["staff"].to_list() == [expected]


learners = st.sampled_from("abc")
times = st.sampled_from([None, 600, 630])
entries = st.tuples(learners, st.sampled_from("xz"), times, st.sampled_from([None, "e1", "e2"]), st.booleans())


def build_from_rows(entries, roles, excluded_nodes=()):
    """Items x and z are in the courses C and D."""
    load_input = Input(Reading())
    activity = pl.DataFrame(entries, ["learner", "item", "time", "id", "correct"], orient="row")
    for item, rows_of_item in ("resource", activity.drop("correct")), ("exercise", activity):
        load_input.tables.add(f"{item}s", pl.DataFrame({item: ["x", "z"], "course": ["C", "D"]}))
        load_input.tables.add("events" if item == "resource" else "answers", rows_of_item.rename({"item": item}))
    load_input.tables.add("staff", pl.DataFrame(roles))
    return build_graph(load_input, Known(Runs(load_input.tables), excluded_nodes=list(excluded_nodes)))


def list_activity(*graphs):
    return [
        sorted((edge for graph in graphs for edge in graph.edges_of(link).rows()), key=lambda edge: edge[:2])
        for link in (INTERACTIONS, ANSWERS)
    ]


@settings(max_examples=5)
@given(st.lists(entries, min_size=1, max_size=8), st.sets(learners, min_size=1))
def test_excluded_and_kept_activity_add_up_to_all_of_it(entries, staff):
    roles = [{"learner": person, "course": "C"} for person in sorted(staff)]
    expected, _ = build_from_rows(entries, [])
    kept, exclusion = build_from_rows(entries, [role | {"staff": True, "inferred": True} for role in roles])
    assert not [edge for edges in list_activity(kept) for edge in edges if edge[0] in staff and edge[1] == "x"]
    restored, undoing = build_from_rows([], [role | {"staff": False} for role in roles], exclusion.nodes.values())
    assert list_activity(kept, restored) == list_activity(expected)
    assert undoing.nodes == dict.fromkeys(exclusion.nodes)


@settings(max_examples=2)
@given(st.permutations([*ACTIVITY, "staff"]), st.sets(st.sampled_from("abcd"), min_size=1), st.integers(1, 5))
def test_undoing_an_inference_restores_everything_in_any_order(graph, tmp_path_factory, order, people, split):
    directory = tmp_path_factory.mktemp("undo")
    inference = "learner,course,staff,inferred " + " ".join(f"{id},C,1,1" for id in sorted(people))
    catalogue, activity = write(directory / "catalogue", **CATALOGUE), write(directory / "activity", **ACTIVITY)
    cleared(graph).etl(catalogue, activity)
    graph.etl(learners=sorted(people), course="C")
    expected = contents(graph)

    write(activity, staff=inference)
    paths = [activity / f"{name}.csv" for name in order]
    cleared(graph).etl(catalogue, *paths[:split])
    graph.etl(paths[split])
    graph.etl(*paths[split:])
    in_course = "MATCH (l:Learner)-->(:Registration)-->(:Presentation)-->(:Course {id: 'C'}) RETURN DISTINCT l.id"
    assert {id for (id,) in rows(graph, in_course)} == set("abcd") - people
    assert {id for id, resource, _ in rows(graph, CLICKS) if resource != "z"} == set("abc") - people

    report = graph.etl(learners=sorted(people), course="C")
    assert f"restored: {', '.join(sorted(people))}." in report.notes[-1]
    assert (contents(graph), rows(graph, EXCLUDED)) == (expected, [])


def test_excluded_activity_is_reported_exported_and_removed_with_its_course(graph_on_each_version, tmp_path):
    graph = graph_on_each_version
    staff = "learner,course,staff,inferred,reason a,C,1,1,edited+the+course"
    directory = write(tmp_path / "in", **CATALOGUE, **ACTIVITY, staff=staff)
    report = graph.etl(directory)
    assert report.excluded == [("a", "C", "edited the course, inferred")]
    assert report.stored == report.new == {
        "learners": 3, "resources": 3, "exercises": 1, "assessments": 1, "clicks": 3, "answers": 1, "submissions": 1, "completions": 1,
    }  # fmt: skip
    assert not graph.etl(directory).changed
    with pytest.raises(NotFoundError, match=r"staff in course 'C' \(edited the course, inferred\).*--learner=a"):
        graph.profile("a")

    graph.add(events=[{"learner": "a", "resource": "y", "time": "2025-02-05", "id": "posted"}])
    graph.etl(write(tmp_path / "void", voided="voided e1"))
    graph.export_learner(tmp_path / "a", "a")
    events = pl.read_csv(tmp_path / "a/events.csv")
    assert events.select("resource", "id").rows() == [("x", None), ("y", "posted")]

    expected = contents(graph), rows(graph, EXCLUDED)
    graph.export(tmp_path / "out", "tables")
    assert not graph.etl(tmp_path / "out").changed
    cleared(graph).etl(tmp_path / "out")
    assert (contents(graph), rows(graph, EXCLUDED)) == expected

    graph.etl(write(tmp_path / "platform", staff="learner,course,staff,exported a,C,0,1"))
    assert rows(graph, CLICKS)[:2] == [("a", "x", 1), ("a", "y", 1)]
    graph.etl(staff="a")
    graph.remove("C")
    assert rows(graph, EXCLUDED) == rows(graph, "MATCH ()-[edge:SCORED_ON]->() RETURN edge") == []
    assert rows(graph, "MATCH (l:Learner) RETURN l.id") == [("b",)]
    with pytest.raises(NotFoundError, match="no stored course has a"):
        graph.etl(learners="a")


def test_exclusion_follows_activity_out_of_the_placeholder_course(graph, tmp_path):
    graph.etl(write(tmp_path / "1", events="learner,resource a,x b,x c,x"), staff="a")
    graph.etl(write(tmp_path / "2", resources="resource,course x,C", staff="learner,course,staff b,C,1"))
    assert rows(graph, "MATCH (l:Learner) RETURN l.id") == [("c",)]
    graph.etl(learners=["a", "b"])
    assert rows(graph, CLICKS) == [("a", "x", 1), ("b", "x", 1), ("c", "x", 1)]
