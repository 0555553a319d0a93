import hashlib
import socket
import stat
import subprocess
import time

import psutil
import pytest
import requests
from mishaps import small_disk
from support import COMMAND, environment, rows, run, web_server, write

import learngraph
from learngraph import DatabaseError, DownloadError
from learngraph.cypher.embedded import config, java
from learngraph.cypher.embedded.home import HEADROOM
from learngraph.disk import drafting


def test_the_server_is_private(trained):
    server = trained.database.server
    sockets = server.process().net_connections("inet")
    listening = {(it.laddr.ip.removeprefix("::ffff:"), it.laddr.port) for it in sockets if not it.raddr}
    assert listening == {("127.0.0.1", port) for port in server.ports}
    assert stat.S_IMODE(server.home.password_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(server.home.neo4j.stat().st_mode) == 0o700
    assert server.password not in " ".join(server.process().cmdline())
    for password in ("neo4j", ""):
        with (
            learngraph.connect(uri=server.uri, password=password) as graph,
            pytest.raises(DatabaseError, match="NEO4J_PASSWORD"),
        ):
            graph.cypher("RETURN 1")


def test_nothing_reports_home(trained):
    query = "SHOW SETTINGS YIELD name, value WHERE name =~ '.*(telemetry|usage_report|fleet_[a-z]+)(.enabled)?' RETURN value"
    assert rows(trained, query) == [("false",)] * 5


def test_status_leads_to_browser_and_the_password(trained):
    server = trained.database.server
    said = run(trained, "db", "status").stdout
    assert str(server.home.password_file) in said
    assert server.password not in said
    page = requests.get(next(word for word in said.split() if word.startswith("http")), timeout=10)
    assert "Neo4j Browser" in page.text
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_homes_run_side_by_side_with_passwords_of_their_own(trained, server):
    assert not set(server.ports) & set(trained.database.server.ports)
    assert server.password != trained.database.server.password


def test_a_server_through_its_life(embedded):
    server = embedded.database.server
    assert "not running" in run(embedded, "db", "status").stdout

    at_once = [subprocess.Popen([*COMMAND, "cypher", "RETURN 1"], env=environment(embedded)) for _ in range(2)]
    assert [command.wait() for command in at_once] == [0, 0]
    assert (
        sum(str(server.home.neo4j) in " ".join(it.info["cmdline"] or ()) for it in psutil.process_iter(["cmdline"]))
        == 1
    )

    embedded.cypher("CREATE (:Learner {note: 'kept'})", write=True)
    server.process().kill()
    server.home.password_file.unlink()
    assert run(embedded, "cypher", "MATCH (l:Learner) RETURN l.note", "--format", "csv").stdout == "l.note\nkept\n"

    assert rows(embedded, "MATCH (l:Learner) RETURN l.note") == [("kept",)]  # over the connection from before

    assert run(embedded, "db", "reset", stdin="n\n").returncode == 1
    assert "has stopped" in run(embedded, "db", "stop").stdout
    assert server.process() is None
    assert server.home.store.exists()
    assert run(embedded, "db", "reset", stdin="y\n").returncode == 0
    assert not server.home.neo4j.exists()


def test_a_full_disk_is_named_and_the_server_recovers_once_there_is_room(tmp_path, java):
    note, count = "CREATE (:Note)", "MATCH (n:Note) RETURN count(n)"
    too_large = "UNWIND range(1, 50) AS n CREATE (:Note {megabyte: [x IN range(1, 131072) | rand()]})"
    with small_disk(tmp_path / "disk") as disk, learngraph.connect(disk.path / "home") as graph:
        graph.cypher(note, write=True)
        disk.fill()
        with pytest.raises(DatabaseError, match=f"disk that holds {disk.path}/home is full"):
            graph.cypher(note, write=True)
        with pytest.raises(DatabaseError, match="is full"), drafting(disk.path / "file") as draft:
            draft.write_bytes(bytes(1 << 20))
        assert rows(graph, count) == [(1,)]

        disk.make_room()
        disk.fill(but_megabytes=HEADROOM + 2)
        with pytest.raises(DatabaseError, match="is full"):
            graph.database.write(too_large)  # it gets past the check, and halts Neo4j
        disk.make_room()
        graph.cypher(note, write=True)
        assert rows(graph, count) == [(2,)]
        assert [each.name for each in disk.path.iterdir()] == ["home"]
        assert not list(disk.path.rglob("corrupted*"))


def test_a_server_killed_at_each_stage_of_its_first_start_starts_again(embedded):
    server = embedded.database.server
    for database in ("system", "neo4j"):
        command = subprocess.Popen([*COMMAND, "db", "start"], env=environment(embedded))
        while not any(server.home.store.with_name(database).glob("neostore*")):
            assert command.poll() is None
            time.sleep(0.005)
        server.process().kill()
        assert command.wait() == 1
    assert rows(embedded, "MATCH (n) RETURN count(n)") == [(0,)]


def test_a_home_that_is_moved_while_its_server_runs_goes_on_and_gives_up_a_port_taken_at_the_last_moment(
    embedded, tmp_path, monkeypatch
):
    """Two mishaps at once, as a first start is slow."""
    embedded.cypher("CREATE (:Note)", write=True)
    embedded.database.server.home.path.rename(tmp_path / "möved home")
    free_ports = config.free_ports
    with socket.create_server(("127.0.0.1", 0)) as rival, learngraph.connect(tmp_path / "möved home") as moved:
        taken = rival.getsockname()[1]
        offers = [free_ports(config.ANY_PORTS)._replace(http=taken)]
        monkeypatch.setattr(config, "free_ports", lambda wanted: offers.pop() if offers else free_ports(wanted))
        try:
            assert rows(moved, "MATCH (n:Note) RETURN count(n)") == [(1,)]
            assert (offers, taken in moved.database.server.ports) == ([], False)
        finally:
            moved.database.server.stop()


def test_someone_elses_files_are_not_taken_over(embedded):
    theirs = write(embedded.database.server.home.neo4j, thesis="words") / "thesis.csv"
    for arguments in (["start"], ["reset", "--yes"]):
        assert "not made by learngraph" in run(embedded, "db", *arguments).stderr
    assert list(theirs.parent.iterdir()) == [theirs]


def test_the_heap_can_be_set(tmp_path):
    (tmp_path / "overrides.conf").write_text("server.memory.heap.max_size = 777m\n")
    assert config.heap_size(tmp_path / "overrides.conf") == "777m"


def test_a_server_that_cannot_start_says_why(embedded):
    home = embedded.database.server.home.path
    home.mkdir()
    (home / "overrides.conf").write_text("server.no_such_setting=1\n")
    with pytest.raises(DatabaseError, match=r"server\.no_such_setting"):
        embedded.cypher("RETURN 1")


def test_the_wanted_ports_are_taken_when_free():
    wanted = config.free_ports(config.ANY_PORTS)
    assert config.free_ports(wanted) == wanted
    with socket.create_server(("127.0.0.1", wanted.bolt)):
        ports = config.free_ports(wanted)
    assert ports.bolt != wanted.bolt


@pytest.mark.parametrize(
    ("machine", "expected"), [(1024, (512, 204)), (16_000, (4000, 3200)), (1_000_000, (31_000, 200_000))]
)
def test_memory_follows_the_machine(machine, expected):
    assert config.memory_for(machine) == expected


@pytest.mark.parametrize("fault", [(200, b"jam", 3), (200, b"ja", 3), (503, b"", 0)], ids=["damaged", "cut", "refused"])
def test_a_broken_download_is_not_kept_and_the_next_try_goes_on(tmp_path, monkeypatch, fault):
    (tmp_path / "1.0.txt").write_text(
        "".join(f"{hashlib.sha256(b'jar').hexdigest()}  org/{name}.jar\n" for name in "ab")
    )
    faults, asked = {"/org/b.jar": fault}, []

    def respond(path):
        asked.append(path)
        return faults.get(path, (200, b"jar", 3))

    monkeypatch.setattr(java, "PINS", tmp_path)
    monkeypatch.setenv("LEARNGRAPH_CACHE", str(tmp_path / "cache"))
    with web_server(respond) as url:
        monkeypatch.setenv("LEARNGRAPH_MAVEN_MIRROR", url)
        with pytest.raises(DownloadError, match=r"b\.jar.*Run the command again"):
            java.fetch_jars("1.0")
        assert [file.name for file in (tmp_path / "cache/neo4j-1.0").iterdir()] == ["a.jar"]
        faults.clear()
        assert [jar.read_bytes() for jar in java.fetch_jars("1.0")] == [b"jar", b"jar"]
    assert asked.count("/org/a.jar") == 1

    (tmp_path / "cache/neo4j-1.0/a.jar").write_bytes(b"")
    with pytest.raises(DatabaseError, match=r"a\.jar was damaged"):
        java.check_jars("1.0")
