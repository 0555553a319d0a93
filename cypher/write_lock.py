"""The write lock on a user's own server: a node that an open transaction keeps locked."""

import uuid
from contextlib import ExitStack, suppress
from typing import Self

from neo4j import exceptions

from ..errors import DatabaseError
from ..progress import step
from .database import Database, LockLostError
from .library import query

LOST = DatabaseError, exceptions.Neo4jError, exceptions.DriverError


class ServerWriteLock:
    """While it is entered, each write of this thread verifies the lock before it commits.

    The server releases the lock if its connection drops or the cluster's leader changes. It is then acquired again, and
    the write is repeated, unless another writer held it in between.
    """

    def __init__(self, database: Database) -> None:
        self._database, self._token, self._resources = database, uuid.uuid4().hex, ExitStack()

    def __enter__(self) -> Self:
        self._database.write(query("schema/constraint", label="_Lock"))
        with step("Taking the writers' lock"):
            # Creating the node in the open transaction would block schema changes while the lock is held.
            self._database.write(query("bookkeeping/lock"))
        try:
            self._acquire()
            self._database.write(query("bookkeeping/set_lock_holder"), token=self._token)
        except BaseException:
            self._release()
            raise
        self._database.write_guard = self
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        self._database.write_guard = None
        try:
            if not error_type:
                self.verify()  # what was read under the lock is consistent only if no other writer came between
        except LockLostError:
            self.reacquire()
        finally:
            self._release()

    def verify(self) -> None:
        try:
            self._transaction.write(query("bookkeeping/lock"))
        except LOST as error:
            raise LockLostError from error

    def reacquire(self) -> None:
        self._release()
        self._acquire()
        if self._database.read(query("bookkeeping/lock_holder"))[0]["token"] != self._token:
            raise DatabaseError(
                "The connection that held the write lock was lost, and another writer has taken the lock since. "
                "This command stopped so as not to overwrite that writer's changes. Run it again."
            )

    def _acquire(self) -> None:
        self._transaction = self._resources.enter_context(self._database.transaction())
        self._transaction.write(query("bookkeeping/lock"))

    def _release(self) -> None:
        with suppress(*LOST):
            self._resources.close()
