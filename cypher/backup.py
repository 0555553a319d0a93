"""Backups of the embedded database, as Neo4j's own dumps. Each side arrives whole or not at all."""

import shutil
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

from ..disk import blaming_a_full_disk, drafting, require_folder
from ..errors import DatabaseError, InputError
from ..progress import step
from .bookkeeping import read_state, revise
from .database import Database
from .embedded import config
from .embedded.home import Home
from .embedded.java import AdminError, run_admin
from .embedded.server import Server
from .forgetting import apply_tombstones
from .rebuild import rebuild_store
from .schema import is_blank
from .scratch import scratch_server
from .tombstones import read_tombstones

DUMP = "neo4j.dump"
"""The one name that neo4j-admin writes and reads."""


def back_up(database: Database, file: Path) -> None:
    """The server is stopped meanwhile, and other commands wait for it."""
    server = _embedded(database)
    if file.exists():
        raise InputError(f"{file} is there already, and a backup overwrites nothing. Name another file.")
    require_folder(file.parent)
    with server.writing():
        read_state(database).require_data()  # which also recovers a store that was not shut down
        if server.home.is_rebuild_pending:
            rebuild_store(database)
        with server.changing():
            database.close()
            server.stop()
            try:
                with step("Writing the backup"), drafting(file, DUMP) as dump:
                    shutil.copy(server.home.key_file, server.home.key_file_in_store)
                    _admin(server, "dump", f"--to-path={dump.parent}")
            finally:
                server.home.key_file_in_store.unlink(missing_ok=True)
                server.start()


def restore(database: Database, file: Path, may_overwrite: Callable[[], bool]) -> None:
    """It is unpacked and opened aside, and only then replaces the database. Whoever was forgotten stays so."""
    server = _embedded(database)
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    with scratch_server(server.home.path) as aside, closing(Database.on(aside)) as restored:
        aside.is_short_lived = aside.defers_rebuild = True
        is_agreed = _agreed(database, may_overwrite)
        _unpack(file, aside)
        with server.writing():
            if not is_agreed:  # it was empty, but a load may have come first
                _agreed(database, may_overwrite)
            backup_keys = _share_keys(server.home, aside.home)
            if not read_state(restored).loaded:
                raise InputError(f"{file} holds no graph of learngraph's. Nothing was changed.")
            server.home.add_keys(backup_keys)
            apply_tombstones(restored, _forgotten_here(database))
            revise(restored, facts=False)
            restored.close()
            aside.stop()
            with server.changing():
                database.close()
                server.stop()
                server.home.adopt_store(aside.home.neo4j)
                server.start()
            if server.home.is_rebuild_pending:
                rebuild_store(database)


def _share_keys(home: Home, scratch_home: Home) -> list[str]:
    """Give `scratch_home` the keys of `home`, then those of the unpacked backup, which are returned."""
    archived_file = scratch_home.key_file_in_store
    backup_keys = archived_file.read_text().split() if archived_file.exists() else []
    archived_file.unlink(missing_ok=True)
    scratch_home.key_file.unlink()
    scratch_home.add_keys([*home.read_keys(), *backup_keys])
    return backup_keys


def _agreed(database: Database, may_overwrite: Callable[[], bool]) -> bool:
    """Whether there was anything to ask about. A refusal is raised."""
    with suppress(DatabaseError):  # a damaged one may hold anything
        if database.is_unmade or is_blank(database):
            return False
    if not may_overwrite():
        raise InputError(f"{_embedded(database).home.path} holds a database already. Nothing was changed.")
    return True


def _unpack(file: Path, aside: Server) -> None:
    aside.home.prepare_write()
    aside.configure(aside.home.neo4j, config.USUAL_PORTS)
    try:
        with step("Reading the backup"), file.open("rb") as dump, blaming_a_full_disk(aside.home.path):
            _admin(aside, "load", "--from-stdin", stdin=dump)
    except AdminError as error:
        cause = str(error).splitlines()[-1]
        raise InputError(f"{file} cannot be restored, and nothing was changed. Is it a whole backup? {cause}") from None


def _forgotten_here(database: Database) -> set[str]:
    if database.is_unmade:
        return set()
    try:
        read_state(database)  # which migrates tombstones of an earlier format
        return read_tombstones(database)
    except DatabaseError as error:
        raise DatabaseError(
            f"The backup is whole, but the present database cannot say who was forgotten: {error}\n"
            "To restore all the same, run `learngraph db reset` first, and forget them again afterwards."
        ) from None


def _admin(server: Server, job: str, *options: str, stdin: BinaryIO | None = None) -> None:
    run_admin(server.version, server.home.neo4j, "database", job, "neo4j", *options, stdin=stdin)


def _embedded(database: Database) -> Server:
    if not database.server:
        raise InputError(
            "NEO4J_URI is set, and Neo4j backs up a server only from its own machine: stop it there, and use "
            "`neo4j-admin database dump` or `load`. A dump holds the models too."
        )
    return database.server
