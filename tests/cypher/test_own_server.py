import re
import socket

import pytest
from support import BRIEF, contents, nearly, rows, run, write

import learngraph
from learngraph import DatabaseError, InputError
from learngraph.cypher.library import QUERIES
from learngraph.cypher.schema import erase
from learngraph.recommend.methods import METHODS

THEIRS = "CREATE (:Person {id: 'p'})-[:TEACHES]->(:Course {id: 'theirs'})<-[:BELONGS_TO]-(:Resource {id: 'r', node2vec: [1.0]}), (:LearningStyle {id: 'z'})"
SCHEMA = "SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP' RETURN name"


def test_the_whole_job_runs_and_leaves_the_rest_of_the_database_alone(graph_on_each_version, small_sample):
    graph = graph_on_each_version
    graph.cypher(THEIRS, write=True)
    graph.cypher("CREATE INDEX their_index IF NOT EXISTS FOR (p:Person) ON p.id", write=True)
    theirs = contents(graph)

    graph.etl(small_sample)
    graph.embed(**BRIEF)
    assert [len(graph.recommend("s122", 7, method=method)) for method in METHODS] == [7] * 6
    everyone = graph.recommend_all(7, reasons=True)
    assert [row for row in everyone if row.learner == "s122"] == nearly(graph.recommend("s122", 7))
    assert graph.explain("s122", graph.recommend("s122")[0].resource).paths
    assert theirs.items() <= contents(graph).items()
    assert "holds a graph" in run(graph, "db", "status").stdout
    assert "does not stop" in run(graph, "db", "stop").stdout

    assert run(graph, "db", "reset", "--yes").returncode == 0
    assert contents(graph) == theirs
    assert rows(graph, "MATCH (n) RETURN count(n)") == [(4,)]
    assert rows(graph, SCHEMA) == [("their_index",)]


def test_someone_elses_node_is_never_taken_over(graph, tmp_path):
    graph.cypher(THEIRS, write=True)
    theirs = contents(graph)
    with pytest.raises(InputError, match="Course with the id 'theirs' that learngraph did not make"):
        graph.etl(write(tmp_path, courses="course,title theirs,Mine"))
    assert contents(graph) == theirs


def test_a_newer_format_is_refused(graph, tmp_path):
    folder = write(tmp_path, events="learner,resource a,x")
    graph.etl(folder)
    assert rows(graph, "MATCH (g:_Graph) RETURN g.format") == [(2,)]
    graph.database.write("MATCH (g:_Graph) SET g.format = 3")
    for job in (
        lambda: graph.etl(folder),
        graph.embed,
        lambda: graph.recommend("a"),
        lambda: graph.cypher("RETURN 1"),
        lambda: erase(graph.database),
    ):
        with pytest.raises(DatabaseError, match="format 3.*Upgrade learngraph"):
            job()


def test_every_query_file_can_be_pasted(graph_on_each_version):
    """The server plans each file as it stands, with the example parameters that it gives."""
    database = graph_on_each_version.database
    [[version]] = database.read(
        "CALL dbms.components() YIELD name, versions WHERE name = 'Neo4j Kernel' RETURN versions[0]"
    )
    files = sorted(QUERIES.rglob("*.cypher"))
    assert len(files) > 30
    for file in files:
        text = file.read_text()
        assert text.startswith("// "), file
        example = re.search(r"// :param (.*)", text)
        parameters = database.read(f"RETURN {example[1]}")[0][0] if example else {}
        assert set(re.findall(r"\$(\w+)", text)) == set(parameters), file
        for language in [""] if version.startswith("5.") else ["CYPHER 5", "CYPHER 25"]:
            database.run(f"{language} EXPLAIN\n{text}", parameters, write=True)


def test_a_server_that_cannot_be_reached_is_explained(server):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
        for settings, message in (
            ({"uri": f"bolt://127.0.0.1:{port}"}, f"does not answer at bolt://127.0.0.1:{port}"),
            ({"uri": f"http://127.0.0.1:{port}"}, "must look like bolt://"),
            ({"uri": f"bolt://neo4j:secret@127.0.0.1:{port}"}, "^Take the login out of NEO4J_URI[^:]*$"),
            ({"uri": "bolt://127.0.0.1:port"}, "not a usable address"),
            ({"uri": server.uri, "password": server.password, "database": "nowhere"}, "nowhere"),
        ):
            with learngraph.connect(**settings) as graph, pytest.raises(DatabaseError, match=message):
                graph.cypher("RETURN 1")


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:Note)",
        "CALL () { CREATE (:Note) } IN TRANSACTIONS",
        "CREATE INDEX FOR (n:Note) ON n.id",
        "CREATE USER eve SET PASSWORD 'long enough'",
    ],
)
def test_queries_are_read_only_unless_asked(graph_on_each_version, query):
    with pytest.raises(DatabaseError, match="--write"):
        graph_on_each_version.cypher(query)
    assert rows(graph_on_each_version, "MATCH (n:Note) RETURN count(n)") == [(0,)]


def test_a_write_over_all_nodes_does_not_wait_for_itself(graph, tmp_path):
    graph.etl(write(tmp_path, events="learner,resource a,x"))
    assert "odes deleted: " in run(graph, "cypher", "--write", "MATCH (n) DETACH DELETE n").stderr
