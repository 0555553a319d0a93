"""What can be checked of docker/ with no engine. The 5.26 server of the other tests runs on its Neo4j settings."""

from support import COMPOSE, LTS, ROOT, empty, settings_of_compose


def test_ports_are_on_loopback_and_no_secret_has_a_default():
    for service in COMPOSE["services"].values():
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", ()))
        assert ("healthcheck" in service) == ("ports" in service)
        secrets = [value for name, value in service["environment"].items() if name.endswith(("AUTH", "WORD", "TOKEN"))]
        assert secrets
        assert all(":?" in each for each in secrets)
    assert "\nUSER learngraph\n" in (ROOT / "docker/Dockerfile").read_text()


def test_neo4j_takes_its_settings(running):
    with empty(running(LTS)) as graph:
        found = dict(map(tuple, graph.database.read("SHOW SETTINGS YIELD name, value")))
    expected = settings_of_compose() | {
        "server.memory.heap.max_size": "2.00GiB",
        "server.memory.pagecache.size": "1.00GiB",
    }
    assert {name: found[name] for name in expected} == expected
