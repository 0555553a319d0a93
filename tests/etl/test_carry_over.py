"""Voided entries and "log in as" sessions apply to later loads, and are erased with their people."""

import itertools

import pytest
from exports import statement
from support import cleared, rows, write

CLICKS = "MATCH (l)-[i:INTERACTED_WITH]->() RETURN l.id, i.clicks ORDER BY l.id"
ACTIVITY = "MATCH ()-[edge:INTERACTED_WITH|ANSWERED]->(item) RETURN item.id, coalesce(edge.clicks, edge.attempts)"
AS_EXTENSION = "https://yetanalytics.com/profiles/prepositions/concepts/context-extensions/as"
TIME = "2026-03-01T10:00:00Z"


def dump_properties(graph):
    return str(rows(graph, "MATCH (node) RETURN properties(node)"))


@pytest.fixture
def files(tmp_path):
    """The copy has one more click than the voided event accounts for."""
    return {
        "original": write(
            tmp_path / "a",
            events=f"id,learner,resource,course,time e1,user-0042,x,C,{TIME}",
            answers=f"id,learner,exercise,course,time,correct a1,user-0042,q,C,{TIME},1",
        ),
        "copy": write(
            tmp_path / "b",
            events=f"learner,resource,course,time,clicks user-0042,x,C,{TIME},2",
            answers=f"learner,exercise,course,time,correct user-0042,q,C,{TIME},1",
        ),
        "void": write(tmp_path / "c", voided="voided e1 a1"),
    }


@pytest.mark.parametrize("order", list(itertools.permutations(["original", "copy", "void"])), ids="-".join)
def test_void_withdraws_a_copy_without_id_in_any_order(graph, files, order):
    for name in order:
        graph.etl(files[name])
    assert rows(graph, ACTIVITY) == [("x", 1)]
    assert not graph.etl(files["copy"]).changed


@pytest.mark.parametrize("prefix", ["", "p:"])
def test_voided_entry_survives_export_and_is_forgotten(graph, files, tmp_path, prefix):
    graph.etl(files["original"], files["void"])
    graph.export(tmp_path / "out", "tables")
    cleared(graph).etl(tmp_path / "out", prefix=prefix)
    graph.etl(files["copy"], prefix=prefix)
    assert rows(graph, ACTIVITY) == [(prefix + "x", 1)]
    graph.forget(prefix + "user-0042")
    assert "personal=" not in dump_properties(graph)
    graph.etl(tmp_path / "out", prefix=prefix)
    assert "personal=" not in dump_properties(graph)


@pytest.mark.parametrize(("learner", "logout_minute", "expected_clicks"), [("7", 7, 3), ("a@example.org", None, 2)])
def test_log_in_as_carries_over_to_later_posts(graph, tmp_path, learner, logout_minute, expected_clicks):
    def post_statement(minute, name=learner, verb="experienced", **fields):
        time = f"2026-01-13T{9 + minute // 60:02}:{minute % 60:02}:00Z"
        return graph.add(statements=[statement(f"s{minute}", name, verb, time=time, **fields)])

    graph.etl(write(tmp_path, resources="resource,course urn:video,urn:course"))
    site = {"id": "urn:site", "definition": {"type": "urn:types/lms"}}
    context = {"extensions": {AS_EXTENSION: statement(learner=learner)["actor"]}}
    post_statement(5, "admin", "login", object=site, context=context)
    assert post_statement(6).skipped == ['statements made under "log in as": 1']
    if logout_minute:
        post_statement(logout_minute, verb="logout", object=site)
    for minute in 0, 30, 6, 120:
        post_statement(minute)
    assert [clicks for _, clicks in rows(graph, CLICKS)] == [expected_clicks]
    assert "a@example.org" not in dump_properties(graph)
    graph.forget("admin")
    assert "admin" not in dump_properties(graph)
