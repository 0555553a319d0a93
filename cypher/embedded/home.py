"""The files of one embedded database. Every change to them either completes or is undone by the next start."""

import hashlib
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path

from ...disk import drafting, has_room, require_room
from ...errors import InputError

USERNAME = "neo4j"
HASH_ROUNDS = 1024
STORE, TRANSACTIONS = "data/databases/neo4j", "data/transactions/neo4j"
ACCOUNTS = "data/databases/system", "data/transactions/system", "data/dbms"
TORN_WRITES = f"{STORE}/corrupted-neostore.transaction.db"
"""Recovery keeps a copy of a transaction that was cut off. It would go into backups, and outlast `forget`."""
HEADROOM = 32
"""Megabytes that writes leave free, because Neo4j stops answering reads too once a write has failed."""
RESERVE = 16
"""Megabytes kept in a file, which is given up so that the server can start and stop on a full disk."""


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.neo4j = self.path / "neo4j"
        self.store = self.neo4j / STORE
        self.password_file = self.path / "password"
        self.key_file = self.path / "key"
        self.overrides = self.path / "overrides.conf"
        self.console_log = self.neo4j / "console.log"
        self.debug_log = self.neo4j / "logs/debug.log"
        self.staging = self.neo4j / "import-draft"
        self.key_file_in_store = self.store / "learngraph-key"
        """Exists only while a backup is written or read, as neo4j-admin archives the store's directory."""
        self._rebuild_marker = self.store / "rebuild-pending"
        self._reserve = self.neo4j / "reserve"
        self._marker = self.path / ".learngraph"
        # These two stand for work that only a server's successful start completes.
        self._new_password = self.neo4j / "new-password"
        self._new_store = self.neo4j / "new-store"
        self._incoming = self.neo4j / "incoming"

    @property
    def has_store(self) -> bool:
        return self._incoming.exists() or (self.store.exists() and not self._new_store.exists())

    @property
    def is_claimed(self) -> bool:
        return self._marker.exists() and self.neo4j.exists()

    @property
    def is_rebuild_pending(self) -> bool:
        return self._rebuild_marker.exists()

    def mark_rebuild_pending(self) -> None:
        self.prepare_write()
        self._rebuild_marker.touch()

    def require_space_for_copy(self) -> None:
        """The importer's input and its output each take about as much as the store's records."""
        store_size = sum(file.stat().st_size for file in self.store.glob("neostore*"))
        require_room(self.path, (2 * store_size >> 20) + RESERVE + HEADROOM)

    def delete_logs(self) -> None:
        """A logged error may quote an id."""
        self._discard("logs")
        self.console_log.unlink(missing_ok=True)

    def claim(self) -> None:
        """Make the folder a home, unless that would take over someone's files."""
        taken = [path for path in (self.neo4j, self.password_file, self.key_file) if path.exists()]
        if taken and not self._marker.exists():
            raise InputError(f"{taken[0]} was not made by learngraph. Point LEARNGRAPH_HOME at a folder of its own.")
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._marker.touch()
        self.neo4j.mkdir(mode=0o700, exist_ok=True)

    def read_keys(self) -> list[str]:
        return self.key_file.read_text().split() if self.key_file.exists() else []

    def add_keys(self, keys: Iterable[str]) -> None:
        """No key is ever removed, by `erase` either: exported tables and backups may need it."""
        stored_keys = self.read_keys()
        if new_keys := [key for key in keys if key not in stored_keys]:
            with drafting(self.key_file) as draft:
                draft.write_text("\n".join([*stored_keys, *new_keys, ""]))

    def ensure_key(self) -> None:
        if not self.read_keys():
            self.add_keys([secrets.token_hex(32)])

    def prepare_write(self) -> None:
        require_room(self.path, HEADROOM)
        if not self._reserve.exists():
            self._reserve.write_bytes(bytes(RESERVE << 20))

    def make_room(self) -> None:
        if not has_room(self.path, RESERVE):
            self._reserve.unlink(missing_ok=True)

    def discard_staging(self) -> None:
        self._discard(self.staging.name)

    def prepare_start(self) -> None:
        """Clear what an interrupted start or import left, and set a new password where there is none."""
        self.debug_log.unlink(missing_ok=True)
        self.discard_staging()
        self._finish_adopting()
        if not self.has_store:
            self._new_store.touch()
            self._discard(STORE, TRANSACTIONS)
        if self.password_file.exists() and (self.neo4j / ACCOUNTS[0]).exists():
            return
        self.password_file.unlink(missing_ok=True)
        self._discard(*ACCOUNTS)  # the graph does not depend on them
        self._new_password.touch(mode=0o600)
        self._new_password.write_text(password := secrets.token_hex(16))
        (first_account := self.neo4j / "data/dbms/auth.ini").parent.mkdir(parents=True)
        first_account.write_text(_account(password))

    def confirm_start(self) -> None:
        self._discard(TORN_WRITES)
        self._new_store.unlink(missing_ok=True)
        if self._new_password.exists():
            self._new_password.replace(self.password_file)

    def adopt_store(self, other_neo4j: Path) -> None:
        """Replace the database with the one in another Neo4j folder. One rename decides which of the two holds."""
        self._finish_adopting()
        (other_neo4j / "data").rename(self._incoming)
        self._finish_adopting()

    def erase(self) -> None:
        self._finish_adopting()
        self._new_store.touch()
        self.password_file.unlink(missing_ok=True)
        self._discard("data", ".")

    def _finish_adopting(self) -> None:
        if not self._incoming.exists():
            return
        for part in (STORE, TRANSACTIONS):
            if (arrived := self._incoming / part.removeprefix("data/")).exists():
                self._discard(part)
                (self.neo4j / part).parent.mkdir(parents=True, exist_ok=True)
                arrived.rename(self.neo4j / part)
        self._new_store.unlink(missing_ok=True)
        shutil.rmtree(self._incoming)

    def _discard(self, *parts: str) -> None:
        for folder in (self.neo4j / part for part in parts):
            if folder.exists():
                shutil.rmtree(folder)


def _account(password: str) -> str:
    """The line that `neo4j-admin dbms set-initial-password` writes, without the seconds that it takes to start."""
    hashed = (salt := secrets.token_bytes(32)) + password.encode()
    for _ in range(HASH_ROUNDS):
        hashed = hashlib.sha256(hashed).digest()
    return f"{USERNAME}:SHA-256,{hashed.hex()},{salt.hex()},{HASH_ROUNDS}:\n"
