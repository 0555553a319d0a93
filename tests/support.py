"""What several test files share."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

import learngraph

LTS = "5.26.30"
ROOT = Path(__file__).parent.parent
COMPOSE = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())
COMMAND = [sys.executable, "-m", "learngraph"]
QUICK = learngraph.PlrecSettings(learngraph.Node2VecSettings(dimension=16, length=10))
BRIEF = {
    "plrec": QUICK,
    "transd": learngraph.TransdSettings(epochs=5),
    "gcn": learngraph.GcnSettings(steps=5),
    "lkga": learngraph.LkgaSettings(epochs=1),
    "multiscale": learngraph.MultiscaleSettings(steps=5),
}
"""Every model's settings, for tests that need it trained but not good."""


def settings_of_compose():
    """As Neo4j's image reads them from its environment."""
    given = {name.removeprefix("NEO4J_"): value for name, value in COMPOSE["services"]["neo4j"]["environment"].items()}
    return {name.replace("_", ".").replace("..", "_"): value for name, value in given.items() if name != "AUTH"}


def cleared(graph):
    graph.database.write("MATCH (node) DETACH DELETE node")
    return graph


def empty(server):
    return cleared(learngraph.connect(uri=server.uri, password=server.password))


def write(folder, **tables):
    """Write each keyword as a CSV file, from lines set apart by spaces or line breaks. `+` stands for a space."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(lines.split()).replace("+", " ") + "\n", encoding="utf-8")
    return folder


def rows(graph, query, **parameters):
    return [tuple(row.values()) for row in graph.cypher(query, parameters)]


def nearly(recommendations):
    """To compare with others. The default sums in 32 bits, so who else is scored can change a score's last digit."""
    return [row._replace(score=pytest.approx(row.score, abs=1.5e-4)) for row in recommendations]


def contents(graph):
    """Every node and edge with its properties, but for the bookkeeping."""
    nodes = rows(graph, "MATCH (n) WHERE NOT labels(n)[0] STARTS WITH '_' RETURN labels(n)[0], n.id, properties(n)")
    edges = rows(graph, "MATCH (a)-[r]->(b) RETURN labels(a)[0], a.id, type(r), labels(b)[0], b.id, properties(r)")
    by_key = {tuple(key): properties for *key, properties in nodes + edges}
    assert len(by_key) == len(nodes + edges), "a node or an edge is there twice"
    return by_key


def utc(*parts):
    return datetime(*parts, tzinfo=UTC)


def seconds(*parts):
    return int(utc(*parts).timestamp())


def environment(graph):
    """The variables that point the command line at the same database as `graph`."""
    settings = graph.database.settings
    return os.environ | {
        "LEARNGRAPH_HOME": str(settings.home),
        "NEO4J_URI": settings.uri,
        "NEO4J_PASSWORD": settings.password,
    }


def run(graph, *arguments, stdin=""):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], env=environment(graph), input=stdin, capture_output=True, encoding="utf-8"
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


@contextmanager
def web_server(respond):
    """Serves on loopback what `respond(path)` gives: a status, a body, and the length to claim for it."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body, length = respond(self.path)
            self.send_response(status)
            self.send_header("Content-Length", str(length))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
