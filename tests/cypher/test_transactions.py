"""Retries, the write lock and vector search on a user's own server."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import rows

import learngraph
from learngraph import DatabaseError
from learngraph.cypher.bookkeeping import sole_writer
from learngraph.cypher.library import QUERIES, query
from learngraph.cypher.schema import create_vector_index
from learngraph.cypher.vector_search import PROCEDURE, has_search_clause, rewrite_as_search
from learngraph.ontology import Label

NOTES = "MATCH (n:Note) RETURN n.id, n.count ORDER BY n.id"


@pytest.fixture
def other_client(graph, server):
    with learngraph.connect(uri=server.uri, password=server.password) as client:
        yield client.database


def terminate_idle_transactions(database):
    """The lock's transaction is the only one that is open with no query running."""
    [[ids]] = database.read(
        "SHOW TRANSACTIONS YIELD transactionId, currentQuery WHERE currentQuery = '' RETURN collect(transactionId)"
    )
    assert len(ids) == 1
    database.run("TERMINATE TRANSACTIONS $ids", {"ids": ids}, write=True)


def test_a_deadlocked_transaction_is_retried_and_applied_once(graph):
    graph.database.write("CREATE (:Note {id: 'a', count: 0}), (:Note {id: 'b', count: 0})")
    barrier, attempts = threading.Barrier(2, timeout=60), []

    def increment_both(order):
        def work(transaction):
            attempts.append(order)
            for id in order:
                transaction.write("MATCH (n:Note {id: $id}) SET n.count = n.count + 1", id=id)
                if id == order[0] and attempts.count(order) == 1:
                    barrier.wait()

        graph.database.run_transaction(work)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(increment_both, ["ab", "ba"]))
    assert len(attempts) >= 3
    assert rows(graph, NOTES) == [("a", 2), ("b", 2)]


def test_a_lost_lock_is_acquired_again_if_no_other_writer_came(graph, other_client):
    with sole_writer(graph.database):
        terminate_idle_transactions(other_client)
        graph.database.write("CREATE (:Note {id: 'a', count: 1})")
        terminate_idle_transactions(other_client)  # which asserts that the lock is held again
    assert rows(graph, NOTES) == [("a", 1)]


@pytest.mark.parametrize("statement", ["CREATE (:Note {id: 'stale'})", None])
def test_a_writer_stops_if_another_took_its_lost_lock(graph, other_client, statement):
    def lose_lock_and_continue():
        with sole_writer(graph.database):
            terminate_idle_transactions(other_client)
            with sole_writer(other_client):
                other_client.write("CREATE (:Note {id: 'other', count: 1})")
            if statement:
                graph.database.write(statement)

    with pytest.raises(DatabaseError, match="another writer has taken the lock"):
        lose_lock_and_continue()
    assert rows(graph, NOTES) == [("other", 1)]


def test_every_vector_query_is_rewritten():
    texts = [text for file in QUERIES.rglob("*.cypher") if PROCEDURE in (text := file.read_text())]
    assert len(texts) >= 7
    for text in texts:
        rewritten = rewrite_as_search(text, {"index": "an_index"})
        assert PROCEDURE not in rewritten
        assert rewritten.count(" SEARCH ") == text.count(PROCEDURE)
    assert list(map(has_search_clause, ["Neo4j/5.26.30", "Neo4j/2025.12.1", "Neo4j/2026.01.0"])) == [False, False, True]


def test_vector_search_finds_the_nearest_nodes_on_each_version(graph_on_each_version):
    database = graph_on_each_version.database
    database.write("UNWIND range(0, 9) AS n CREATE (:Learner {id: toString(n), probe: [cos(n / 5.0), sin(n / 5.0)]})")
    create_vector_index(database, Label.LEARNER, "probe")
    parameters = {"index": "learngraph_Learner_probe", "k": 3, "vector": [1.0, 0.0]}
    assert database.read(query("model/nearest"), **parameters)[0]["ids"] == ["0", "1", "2"]
    is_lts = database.run("RETURN 1", {}, write=False).summary.server.agent.startswith("Neo4j/5.")
    assert (PROCEDURE in database.adapt_query(query("model/nearest"), parameters)) == is_lts
    database.write(query("schema/drop_index"), name=parameters["index"])
