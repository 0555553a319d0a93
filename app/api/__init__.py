"""The Python API. Each job imports what it needs when called, so that a recommendation never waits for torch."""

from dataclasses import replace
from pathlib import Path
from typing import Self

from ...arguments import AnyPath
from ...cypher.database import Database
from ...cypher.rebuild import resume_rebuild
from ...settings import Settings
from .advice import AdviceCalls
from .data import DataCalls
from .training import TrainingCalls


class Learngraph(DataCalls, TrainingCalls, AdviceCalls):
    """One knowledge graph. Make it with `connect`, and keep it: it caches what it reads until the graph changes."""

    def __init__(self, settings: Settings) -> None:
        self.database = Database(settings)

    def close(self) -> None:
        """Disconnect. An embedded server stays up until `learngraph db stop`."""
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def connect(
    home: AnyPath | None = None,
    *,
    uri: str | None = None,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> Learngraph:
    """The embedded database in `home`, or your own server at `uri`. What is left out comes from the environment."""
    settings = Settings(home=Path(home), uri="") if home else Settings()
    given = {"uri": uri, "username": username, "password": password, "database": database}
    graph = Learngraph(replace(settings, **{name: value for name, value in given.items() if value}))
    resume_rebuild(graph.database)
    return graph
