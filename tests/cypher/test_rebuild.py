"""After `forget`, no file of the embedded home and no later backup holds the id."""

import pytest
from mishaps import Command
from support import QUICK, contents, rows, run, write

import learngraph
from learngraph.cypher.embedded import config
from learngraph.cypher.embedded.java import run_admin

SECRET, ADDRESS = "zed-4711", "ann@school.example"
USER_DATA = """
    MATCH (learner:Learner {id: 'bob'})-[visit:INTERACTED_WITH]->(:Resource {id: 'x'})
    SET learner.nickname = 'b', visit.checked = true
    CREATE (note:Note:`A;B` {id: 'note', bytes: $bytes, point: point({x: 1, y: 2}), empty: [], text: '',
                             time: datetime('2026-01-01T10:00:00.123456789Z'), days: [date('2026-01-01')]})
    CREATE (note)-[:ABOUT {duration: duration('P1M2D'), time: datetime('2026-01-01T10:00[Europe/Paris]')}]->(learner)
    CREATE ({id: 'unlabelled'})
"""


def find_files(directory, text):
    return [file for file in directory.rglob("*") if file.is_file() and text.encode() in file.read_bytes()]


def unpack_backup(server, file, directory):
    server.configure(directory, config.USUAL_PORTS)
    with file.open("rb") as dump:
        run_admin(server.version, directory, "database", "load", "neo4j", "--from-stdin", stdin=dump)
    return directory


def read_everything(graph):
    return (
        rows(graph, "MATCH (n) RETURN labels(n), properties(n) ORDER BY n.id, labels(n)"),
        rows(graph, "MATCH (a)-[r]->(b) RETURN a.id, type(r), b.id, properties(r) ORDER BY a.id, type(r), b.id"),
        rows(graph, "SHOW INDEXES YIELD name, type, state, options WHERE type <> 'LOOKUP' RETURN * ORDER BY name"),
        rows(graph, "MATCH (n:Note) RETURN toString(n.time)"),
    )


@pytest.fixture
def files(tmp_path):
    events = " ".join(f"{learner},{page},2026-01-05" for learner in (SECRET, ADDRESS, "bob") for page in "xy")
    return write(tmp_path / "in", events=f"learner,resource,time {events} {SECRET},user/{SECRET},2026-01-05")


def test_a_killed_forget_is_finished_by_the_next_command_and_keeps_all_else(embedded, files, tmp_path):
    graph, home = embedded, embedded.database.server.home
    graph.etl(files, learners=[SECRET])
    graph.etl(write(tmp_path / "classmates", events="learner,resource cy,x di,x ed,y"))
    graph.embed("plrec", plrec=QUICK)
    graph.cypher(USER_DATA, {"bytes": b"\x00\xff"}, write=True)
    graph.cypher("CREATE FULLTEXT INDEX notes FOR (n:Note) ON EACH [n.text]", write=True)

    command = Command(graph, "forget", SECRET, "--yes", output=tmp_path / "output")
    command.reach(lambda _: (home.path / ".rebuild/neo4j/import-draft/data").exists())
    command.process.kill()
    command.process.wait()
    expected, similar = read_everything(graph), graph.similar("learner", "bob")
    assert SECRET not in str(expected)
    assert find_files(home.path, SECRET)

    assert run(graph, "status").returncode == 0
    assert find_files(home.path, SECRET) == []
    assert (read_everything(graph), graph.similar("learner", "bob")) == (expected, similar)
    assert not graph.etl(files).changed


@pytest.mark.drill
def test_backups_keep_the_key_and_never_bring_the_id_back(embedded, files, tmp_path, monkeypatch):
    monkeypatch.delenv("LEARNGRAPH_KEY")
    graph, server = embedded, embedded.database.server
    graph.etl(files)
    assert server.home.key_file.stat().st_mode & 0o777 == 0o600
    graph.backup(tmp_path / "before.dump")
    graph.forget(SECRET)
    expected = contents(graph)
    graph.restore(tmp_path / "before.dump", overwrite=True)
    assert (contents(graph), find_files(server.home.path, SECRET)) == (expected, [])
    graph.backup(tmp_path / "after.dump")
    server.stop()
    assert find_files(unpack_backup(server, tmp_path / "after.dump", tmp_path / "unpacked"), SECRET) == []

    with learngraph.connect(tmp_path / "new-home") as restored:
        try:
            restored.restore(tmp_path / "after.dump")
            assert not restored.etl(files).changed
            assert contents(restored) == expected
        finally:
            restored.database.server.stop()
