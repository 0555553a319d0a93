"""A graph as a cluster's worker finds it. Each worker reads its own presentations, and no password is sent to it."""

from dataclasses import replace
from typing import NamedTuple

from ..cypher.bookkeeping import identity
from ..cypher.database import Database
from ..errors import ClusterError
from ..settings import Settings


class Whereabouts(NamedTuple):
    settings: Settings
    graph: str

    @classmethod
    def of(cls, database: Database) -> Whereabouts:
        settings = database.settings
        return cls(replace(settings, home=settings.home.expanduser().resolve(), password=""), identity(database))

    def open(self) -> Database:
        """On another machine the same folder or `localhost` may hold nothing, or another graph."""
        database = Database(replace(self.settings, password=Settings().password))
        if database.is_unmade or identity(database) != self.graph:
            database.close()
            raise ClusterError(
                f"A worker does not find this graph at {self.settings.uri or self.settings.home}. "
                "Workers on other machines need a server that all can reach, named in NEO4J_URI."
            )
        return database
