"""A cache in the graph, of what the default ranker works out from a whole class. It can be deleted at any time."""

from .bookkeeping import State
from .database import Database
from .library import query
from .timeline import COURSE_VECTORS

LAYOUT = 2
"""Raise it whenever a pulse is to hold something else."""


def fetch_pulse(database: Database, state: State, presentation: str) -> bytes | None:
    records = database.read(query("pulse/fetch"), presentation=presentation, source=_source(state))
    return records[0]["content"] if records else None


def store_pulse(database: Database, state: State, presentation: str, content: bytes) -> None:
    """`state` is the graph's from before the pulse was taken."""
    if database.server and database.server.home.is_rebuild_pending:
        return  # a write would make the rebuild start again
    text = query("pulse/store")
    database.write(text, presentation=presentation, facts=state.facts, source=_source(state), content=content)


def _source(state: State) -> str:
    return f"{LAYOUT} {state.facts} {state.version_of(COURSE_VECTORS)}"
