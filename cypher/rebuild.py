"""Replacing the embedded store with a copy of its live contents, so that no file keeps deleted data.

A marker in the store's directory records that this is due. It leaves with the old store, in the one rename that
replaces it, so an interrupted rebuild loses nothing and is repeated.
"""

from contextlib import closing

from ..errors import DatabaseError
from ..progress import log, step
from .database import Database
from .library import query
lazy from .scratch import REBUILD_DIRECTORY_NAME, clear_scratch, scratch_server
lazy from .store_copy import copy_store

MAX_ATTEMPTS = 3


def schedule_rebuild(database: Database) -> None:
    """Call this under the write lock, before the deletion commits."""
    if database.server:
        database.server.home.mark_rebuild_pending()


def rebuild_store(database: Database) -> None:
    """Call this under the write lock. It restarts the embedded server, and does nothing on a user's own."""
    schedule_rebuild(database)
    if not (server := database.server) or server.defers_rebuild:
        return
    clear_scratch(server.home.path)
    server.home.require_space_for_copy()
    for _ in range(MAX_ATTEMPTS):
        with (
            step("Rebuilding the store"),
            scratch_server(server.home.path, REBUILD_DIRECTORY_NAME) as target_server,
            closing(Database.on(target_server)) as target,
        ):
            transaction_id = _read_last_transaction_id(database)
            copy_store(database, target, target_server)
            target.close()
            target_server.stop()
            with server.changing():
                if _read_last_transaction_id(database) != transaction_id:
                    continue  # Browser and other clients write without taking the lock
                database.close()
                server.stop()
                server.home.delete_logs()
                server.home.adopt_store(target_server.home.neo4j)
                server.start()
                return
    raise DatabaseError("Cannot rebuild the store while another client writes to it. Stop that client and try again.")


def try_rebuild_store(database: Database) -> None:
    """As `rebuild_store`, but a failure is only logged: the old store still answers, and the rebuild stays pending."""
    try:
        rebuild_store(database)
    except (DatabaseError, OSError) as error:
        if not (database.server and database.server.home.is_rebuild_pending):
            raise
        log.warning("Deleted data is still in Neo4j's files, as the store could not be rebuilt. %s", error)


def resume_rebuild(database: Database) -> None:
    """Finish an interrupted rebuild, unless a writer is at work."""
    if (server := database.server) and server.home.is_rebuild_pending and not server.has_writer():
        with server.writing():
            if server.home.is_rebuild_pending:
                try_rebuild_store(database)


def _read_last_transaction_id(database: Database) -> int:
    return database.read(query("rebuild/last_transaction"))[0]["id"]
