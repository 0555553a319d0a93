"""What the graph records about itself: its format version, its revision, its loads, and who may write."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from neo4j import Record

from ..errors import DatabaseError, NotReadyError
from ..progress import step
from .database import Database, Transaction
from .library import query
from .write_lock import ServerWriteLock
lazy from .migrations import STEPS

FORMAT_VERSION = 2
LABELS = "_Model", "_Pulse", "_Voided", "_Forgotten", "_Excluded", "_Metadata", "_Load", "_Graph", "_Lock"
ACTIVITY_INTERVAL = 3_600_000
"""Milliseconds."""
OURS = "_learngraph"
"""The property that tells our nodes from anyone else's under the same label."""


@dataclass(frozen=True)
class State:
    revision: str = ""
    """Changes with every write."""
    loaded: bool = False
    unfinished: tuple[str, ...] = ()
    """The commands of the loads that have begun and not ended."""
    models: tuple[tuple[str, str], ...] = ()
    facts: str = ""
    """Changes with every write but a model's, and with posted activity once an hour."""

    def version_of(self, model: str) -> str | None:
        return dict(self.models).get(model)

    def require_data(self) -> None:
        if not self.loaded:
            raise NotReadyError(
                "The database is empty. Load your data with `learngraph etl PATH`, or try `learngraph demo`."
            )

    @property
    def unfinished_warning(self) -> str:
        commands = " and ".join(f"`{command}`" for command in self.unfinished)
        return f"A load has not finished, so the graph is incomplete. Unless it is still running, repeat {commands}."


def read_state(database: Database) -> State:
    """Every job starts here, so an older graph is migrated before its first use, and a newer one is never touched."""
    state = _read_record(database)
    if (state["format"] or FORMAT_VERSION) < FORMAT_VERSION:
        with sole_writer(database):
            _migrate_graph(database)
        state = _read_record(database)
    models = tuple(map(tuple, state["models"]))
    return State(state["revision"], state["loaded"], tuple(state["unfinished"]), models, state["facts"])


def _migrate_graph(database: Database) -> None:
    # Another command may have migrated the graph while this one waited for the lock.
    for version in range(_read_record(database)["format"] or FORMAT_VERSION, FORMAT_VERSION):
        with step(f"Migrating the graph from format {version} to {version + 1}"):
            for migrate in STEPS[version]:
                migrate(database)
            database.write(query("bookkeeping/set_format"), format=version + 1)


def _read_record(database: Database) -> Record:
    [state] = database.read(query("bookkeeping/state"))
    if (state["format"] or 0) > FORMAT_VERSION:
        raise DatabaseError(
            f"This graph is in format {state['format']}, and this learngraph knows formats up to {FORMAT_VERSION}. "
            "Upgrade learngraph to use it."
        )
    return state


def revise(writer: Database | Transaction, facts: bool = True) -> None:
    writer.write(query("bookkeeping/revise"), format=FORMAT_VERSION, facts=facts)


def revise_activity(transaction: Transaction) -> None:
    transaction.write(query("bookkeeping/revise_activity"), interval=ACTIVITY_INTERVAL)


@dataclass(frozen=True)
class Load:
    """From `begin` until `finish`, the graph counts as incomplete."""

    files: list[str]
    """A hash of each file that it reads."""
    command: str
    summary: str = ""
    """Of what it changes."""

    def begin(self, database: Database) -> None:
        def record_start(transaction: Transaction) -> None:
            transaction.write(
                query("bookkeeping/begin_load"), files=self.files, command=self.command, summary=self.summary
            )
            revise(transaction)

        database.run_transaction(record_start)

    def finish(self, transaction: Transaction) -> None:
        transaction.write(query("bookkeeping/finish_load"), files=self.files)
        revise(transaction)


@contextmanager
def sole_writer(database: Database) -> Iterator[None]:
    """Writers queue. Either kind of lock is released when its holder dies."""
    if database.server:
        with database.server.writing():
            yield
    elif database.write_guard:
        yield  # this thread holds the lock already
    else:
        _read_record(database)
        with ServerWriteLock(database):
            yield


@contextmanager
def settled(database: Database) -> Iterator[None]:
    """For reading a whole graph: no load is unfinished, and none begins."""
    with sole_writer(database):
        state = read_state(database)
        state.require_data()
        if state.unfinished:
            raise NotReadyError(state.unfinished_warning)
        yield


def identity(database: Database) -> str:
    """What tells this graph from any other, once something is loaded."""
    return next((record["id"] for record in database.read(query("bookkeeping/identity"))), "")
