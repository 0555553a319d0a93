"""The connection to Neo4j, the user's own or the embedded one."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cached_property
from typing import Any, LiteralString, Protocol, cast

import neo4j
import psutil
from neo4j import exceptions

from ..disk import require_room
from ..errors import DatabaseError
from ..settings import Settings
from . import vector_search
from .embedded.home import USERNAME
from .embedded.processes import killed_if_stuck
from .embedded.restarter import Restarter
from .embedded.server import Server
from .failures import Failure, explain, has_halted, is_disconnection

BOLT_OF_5_26 = 5, 8
FIRST_RETRY_DELAY, RETRY_TIMEOUT, SHORT_RETRY_TIMEOUT = 0.1, 30.0, 0.5
"""In seconds. The short timeout is for the embedded server, which has no leader to elect, and for a service."""

type Runner = neo4j.Session | neo4j.Transaction | neo4j.ManagedTransaction

logging.getLogger("neo4j").addHandler(logging.NullHandler())  # or each retry would be printed to standard error


class _Unprinted(list):
    """The driver spells out every parameter for its log, even with logging off: half the time of a bulk write."""

    def __repr__(self) -> str:
        return f"<{len(self)} values>"


def _run(runner: Runner, text: str, parameters: dict[str, Any]) -> neo4j.Result:
    unprinted = {name: _Unprinted(value) for name, value in parameters.items() if isinstance(value, list)}
    return runner.run(cast(LiteralString, text), parameters | unprinted)


class _DisconnectedError(DatabaseError):
    """The next use connects again, and may do better."""


class LockLostError(Exception):
    """The server has released the write lock."""


class WriteGuard(Protocol):
    def verify(self) -> None:
        """Raise `LockLostError` unless the write lock is still held."""

    def reacquire(self) -> None: ...


class Transaction:
    def __init__(self, transaction: Runner) -> None:
        self._transaction = transaction

    def write(self, text: str, /, **parameters: Any) -> None:
        _run(self._transaction, text, parameters).consume()


class Database:
    """Connects at first use, which starts the embedded server if that is the one in use."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.server = None if settings.uri else Server(settings.home)
        self._driver: neo4j.Driver | None = None
        self._connecting = threading.RLock()
        self.is_unattended = False
        self._restarter: Restarter | None = None
        self._process: psutil.Process | None = None
        self._thread_state = threading.local()

    @classmethod
    def on(cls, server: Server) -> Database:
        """It shares the locks that the server holds."""
        database = cls(Settings(home=server.home.path, uri=""))
        database.server = server
        return database

    @property
    def is_unmade(self) -> bool:
        """An embedded one in which nothing has run yet."""
        return self.server is not None and not self.server.home.has_store

    def read(self, text: str, /, **parameters: Any) -> list[neo4j.Record]:
        text = self.adapt_query(text, parameters)
        if self.server:  # a managed transaction would add two round trips, and here a read has nothing to retry
            return self.run(text, parameters, write=False).records
        return self._run_managed(lambda runner: list(_run(runner, text, parameters)), write=False)

    def write(self, text: str, /, **parameters: Any) -> list[neo4j.Record]:
        if "IN TRANSACTIONS" in text:  # it commits by itself
            return self.run(text, parameters, write=True).records
        return self._run_managed(lambda runner: list(_run(runner, text, parameters)), write=True)

    def adapt_query(self, text: str, parameters: dict[str, Any]) -> str:
        """Return one of learngraph's queries in the syntax that this server prefers."""
        if vector_search.PROCEDURE in text and self._has_search_clause:
            return vector_search.rewrite_as_search(text, parameters)
        return text

    def run(self, text: str, parameters: dict[str, Any], *, write: bool) -> neo4j.EagerResult:
        """Run a statement as it is, in an auto-commit transaction, which the driver does not retry."""
        # The server may have been restarted or reset since we last used it. A read can safely be tried again.
        if not write:
            with suppress(_DisconnectedError), self._session(write) as session:
                return _run(session, text, parameters).to_eager_result()
        with self._session(write) as session:
            return _run(session, text, parameters).to_eager_result()

    def run_transaction(self, work: Callable[[Transaction], None]) -> None:
        """Run `work` in one transaction. It may be called again after a transient failure, so it must be repeatable."""
        self._run_managed(lambda runner: work(Transaction(runner)), write=True, timeout=0)

    @property
    def write_guard(self) -> WriteGuard | None:
        """What this thread's writes consult before they commit."""
        return getattr(self._thread_state, "guard", None)

    @write_guard.setter
    def write_guard(self, guard: WriteGuard | None) -> None:
        self._thread_state.guard = guard

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Keep a transaction open, with no time limit and no retry. It commits if the block raises nothing."""
        with self._session(write=True) as session, session.begin_transaction(timeout=0) as transaction:
            yield Transaction(transaction)
            self._prepare_write()

    def start_unattended(self) -> None:
        """For a service. From now on, nobody waits for the embedded server to start again: they get an error."""
        self.is_unattended = True
        if self.server:
            self.server.start()
            self._restarter = Restarter(self.server)

    def close(self) -> None:
        """Drop the connection. The server stays up, and the next use connects again."""
        with self._connecting:
            if self._driver:
                self._driver.close()
                self._driver = None

    @cached_property
    def _has_search_clause(self) -> bool:
        return vector_search.has_search_clause(self.run("RETURN 1", {}, write=False).summary.server.agent)

    def _run_managed[Result](
        self, work: Callable[[Runner], Result], write: bool, timeout: float | None = None
    ) -> Result:
        """The driver calls `work` again after a deadlock or a leader switch. A `timeout` of 0 lifts the server's."""
        guard = self.write_guard if write else None

        @neo4j.unit_of_work(timeout=timeout)
        def run_and_verify(runner: neo4j.ManagedTransaction) -> Result:
            result = work(runner)
            if write:
                self._prepare_write()
            if guard:
                guard.verify()
            return result

        while True:
            try:
                with self._session(write) as session:
                    return (session.execute_write if write else session.execute_read)(run_and_verify)
            except LockLostError:
                assert guard
                guard.reacquire()  # after the rollback: the next writer may be waiting for this transaction's locks

    @contextmanager
    def _session(self, write: bool) -> Iterator[neo4j.Session]:
        driver = None
        try:
            driver = self._connected()
            with (
                self._writing() if write else nullcontext(),
                driver.session(
                    database=self.settings.database if self.settings.uri and self.settings.database else None,
                    default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                    # In a cluster, read what we wrote. After a restore, the embedded server would wait for it in vain.
                    bookmark_manager=None if self.server else driver.execute_query_bookmark_manager,
                    fetch_size=-1,
                    initial_retry_delay=FIRST_RETRY_DELAY,
                    max_transaction_retry_time=(
                        SHORT_RETRY_TIMEOUT if self.server or self.is_unattended else RETRY_TIMEOUT
                    ),
                ) as session,
            ):
                yield session
        except (exceptions.Neo4jError, exceptions.DriverError) as error:
            is_lost = driver is not None and (is_disconnection(error) or has_halted(error))
            if is_lost:
                self._disconnect(driver, error)
            if write and self.server:
                require_room(self.server.home.path)
            kind = _DisconnectedError if is_lost else DatabaseError
            raise kind(explain(error, self.settings, self.server)) from error

    def _writing(self) -> AbstractContextManager[None]:
        self._prepare_write()
        if self.server and self._process:
            return killed_if_stuck(self._process, self.server.home.path)
        return nullcontext()

    def _prepare_write(self) -> None:
        if self.server:
            self.server.home.prepare_write()

    def _disconnect(self, driver: neo4j.Driver | None, error: Failure) -> None:
        with self._connecting:
            if self._driver is driver:  # another thread may have connected again
                self.close()
                if self.server and self._process and has_halted(error):
                    self.server.kill(self._process)

    def _connected(self) -> neo4j.Driver:
        with self._connecting:
            self._driver = self._driver or self._connect()
            return self._driver

    def _connect(self) -> neo4j.Driver:
        if self.server:
            self._process = (self._restarter or self.server).start()
            uri, auth = self.server.uri, (USERNAME, self.server.password)
        elif "@" in self.settings.uri:
            raise DatabaseError("Take the login out of NEO4J_URI, and set NEO4J_USERNAME and NEO4J_PASSWORD instead.")
        elif not self.settings.uri.startswith(("bolt", "neo4j")):
            raise DatabaseError("NEO4J_URI must look like bolt://localhost:7687, with the Bolt port and not Browser's.")
        else:
            uri = self.settings.uri
            auth = (self.settings.username, self.settings.password) if self.settings.password else None
        driver = None
        try:
            driver = neo4j.GraphDatabase.driver(
                uri, auth=auth, telemetry_disabled=True, notifications_min_severity="OFF", connection_timeout=10
            )
            if not self.server and driver.get_server_info().protocol_version < BOLT_OF_5_26:
                raise DatabaseError(
                    f"The server at {self.settings.uri} is too old: learngraph needs Neo4j 5.26 or newer."
                )
        except BaseException as error:
            if driver:
                driver.close()
            if isinstance(error, ValueError):
                raise DatabaseError(f"NEO4J_URI is not a usable address: {error}") from error
            raise
        return driver
