"""A throwaway database, for work that must leave the user's own as it is."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ..ontology.graph import Graph
from .bookkeeping import Load
from .database import Database
from .embedded.importer import import_graph
from .embedded.java import SMALL_GRAPH
from .embedded.server import Server
from .schema import create_constraints

DIRECTORY_NAME, REBUILD_DIRECTORY_NAME = ".scratch", ".rebuild"


@contextmanager
def scratch_server(home: Path, directory_name: str = DIRECTORY_NAME) -> Iterator[Server]:
    """An empty one inside `home`, which is erased when the block ends. Its users take turns."""
    Server(home).home.claim()
    server = Server(home / directory_name)
    with server.writing():
        try:
            server.erase()
            server.home.claim()
            _share_memory_settings(Server(home), server)
            yield server
        finally:
            server.erase()
            server.home.key_file.unlink(missing_ok=True)


@contextmanager
def scratch_database(home: Path, graph: Graph, is_timed: bool = False) -> Iterator[Database]:
    """A scratch server that holds `graph`."""
    with scratch_server(home) as server, closing(Database.on(server)) as database:
        server.is_short_lived = len(graph) < SMALL_GRAPH and not is_timed
        load = Load([], "")
        import_graph(server, graph, load)
        create_constraints(database)
        database.run_transaction(load.finish)
        yield database


def clear_scratch(home: Path) -> None:
    """Stop and delete what a killed command has left. One that is in use stays."""
    for server in Server(home / DIRECTORY_NAME), Server(home / REBUILD_DIRECTORY_NAME):
        if server.home.neo4j.exists() and not server.has_writer():
            server.erase()


def _share_memory_settings(own: Server, scratch: Server) -> None:
    lines = own.home.overrides.read_text().splitlines() if own.home.overrides.exists() else []
    scratch.home.overrides.write_text("\n".join(line for line in lines if ".memory." in line))
