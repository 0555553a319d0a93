import json

from exports import json_lines, save, statement
from support import contents, rows, write

from learngraph.cypher.migrations.xapi import migrate

SITE = "https://old.example"
DIGEST = "0123456789abcdef-1"


def load_format_1_graph(graph, tmp_path):
    """Load the rows that format 1's reader gave, beside a table's own resources of the same types."""
    resources = {
        "/mod/page/view.php?id=1": "page,Ferns",
        "/message?id=2": "chat-message,Secretword",
        "/x/3": "user-profile,Secretname",
    }
    attempt, question = f"{SITE}/mod/quiz/attempt.php?attempt=1", f"{SITE}/question/question.php?id=1"
    graph.etl(
        write(
            tmp_path,
            resources=" ".join(
                [
                    "resource,url,type,title,course,listed",
                    *(f"{SITE}{path},{SITE}{path},{cells},C,0" for path, cells in resources.items()),
                    f"{SITE}/listed,{SITE}/listed,note,Mosses,C,1 57,,label,Algae,C,0",
                ]
            ),
            exercises=f"exercise,course,listed {attempt},C,0 {question},C,0",
            events=" ".join(["learner,resource,id a,57,9", *(f"a,{SITE}{path},{DIGEST}" for path in resources)]),
            answers=f"learner,exercise,correct,id a,{attempt},1,{DIGEST} a,{question},0,{DIGEST}",
        )
    )
    settings = json.dumps({"words": ["secretword", "ferns"], "resources": {"id": [f"{SITE}/message?id=2", "57"]}})
    create = "CREATE (:_Pulse {id: 'C'}), (:_Model {id: 'multiscale', settings: $settings})"
    graph.cypher(create, {"settings": settings}, write=True)


def test_migration_removes_only_xapi_non_material_and_is_repeatable(graph, tmp_path):
    load_format_1_graph(graph, tmp_path)
    assert rows(graph, "MATCH (point:KnowledgePoint) WHERE point.name CONTAINS 'Secret' RETURN point")
    migrate(graph.database)
    assert rows(graph, "MATCH (item:Resource|Exercise) RETURN item.id ORDER BY item.id") == [
        ("57",),
        (f"{SITE}/listed",),
        (f"{SITE}/mod/page/view.php?id=1",),
        (f"{SITE}/question/question.php?id=1",),
    ]
    stored = json.dumps(graph.cypher("MATCH (n) RETURN n, [(n)-[edge]->() | edge.sources]"), default=str).lower()
    assert [word for word in ("secret", "message", DIGEST, "ferns") if word in stored] == ["ferns"]
    assert rows(graph, "MATCH (pulse:_Pulse) RETURN pulse") == []
    [(settings,)] = rows(graph, "MATCH (model:_Model) RETURN model.settings")
    assert json.loads(settings) == {"words": ["[0]", "ferns"], "resources": {"id": ["[0]", "57"]}}
    expected = contents(graph)
    migrate(graph.database)
    assert contents(graph) == expected


def test_another_site_does_not_take_the_ids_of_a_migrated_graph(graph, tmp_path):
    load_format_1_graph(graph, tmp_path / "old")
    migrate(graph.database)
    for site, expected in ("https://new.example", ["a", "a~new.example"]), (SITE, ["a", "a~new.example"]):
        viewed = statement(about=f"{site}/lesson", actor={"account": {"name": "a", "homePage": site}})
        graph.etl(save(tmp_path, "new.json", json_lines([viewed])))
        assert sorted(graph.learners()) == expected
