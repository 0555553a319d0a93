"""Matching the keys that are available to the key that a graph uses. The graph stores only that key's id."""

import re
import secrets
from functools import cached_property

from ..arguments import normalize_id
from ..errors import DatabaseError, InputError
from ..ontology.keys import PSEUDONYM, Key
from ..ontology.privacy import PSEUDONYM_PREFIX, is_address, pseudonymize_addresses, stored_ids
from ..settings import read_environment_keys
from .database import Database
from .metadata import read_metadata

KEY_ID, DROPPED_KEY_IDS = "secret_key_id", "secret_dropped_key_ids"
"""Names of metadata entries. Exports omit those that start with `secret`."""
MIN_KEY_LENGTH = 16


class KeyRing:
    """Reads the keys and the graph's metadata at first need, so ids without addresses cost nothing and need no key.

    If the graph has no key yet, the id of the one chosen goes into `new_metadata`, which the caller stores.
    With `is_empty`, the database is not read.
    """

    def __init__(self, database: Database, is_empty: bool = False, new_metadata: dict[str, str] | None = None) -> None:
        self._database, self._is_empty = database, is_empty
        self.new_metadata = {} if new_metadata is None else new_metadata

    @property
    def graph_key_id(self) -> str:
        """Empty if the graph has neither pseudonyms nor tombstones."""
        return self.new_metadata.get(KEY_ID) or self.stored_metadata.get(KEY_ID, "")

    @property
    def dropped_key_ids(self) -> list[str]:
        """Pseudonyms under these keys are treated as ordinary ids."""
        return self.stored_metadata.get(DROPPED_KEY_IDS, "").split()

    def has_key(self, key_id: str) -> bool:
        return key_id in self._keys

    def get_key(self, key_id: str) -> Key:
        if not self.has_key(key_id):
            server = self._database.server
            alternative = f", or add it as a line to {server.home.key_file}" if server else ""
            raise DatabaseError(
                f"Pseudonyms or tombstones need the key with id {key_id}, and the available keys are: "
                f"{', '.join(self._keys) or 'none'}. Nothing was changed. Set LEARNGRAPH_KEY to that key{alternative}. "
                f"If it is lost, run: learngraph db drop-key {key_id}"
            )
        return self._keys[key_id]

    def get_graph_key(self) -> Key:
        if not self.graph_key_id:
            if not self._keys:
                raise InputError(
                    "Addresses in ids and forgotten ids are stored as keyed hashes, so this graph needs a key. Nothing "
                    "was changed. Set LEARNGRAPH_KEY to a random secret, such as the output of `openssl rand -hex 32`, "
                    "and keep it as you keep NEO4J_PASSWORD."
                )
            self.new_metadata[KEY_ID] = next(iter(self._keys))
        return self.get_key(self.graph_key_id)

    def encrypt_pseudonyms(self, text: str) -> str:
        """Put every pseudonym in `text` under the graph's key. A graph with no key adopts a keyed pseudonym's."""

        def encrypt_match(match: re.Match[str]) -> str:
            key_id = match["key_id"]
            if key_id in self.dropped_key_ids or key_id == self.graph_key_id:
                return match[0]
            if key_id and not self.graph_key_id:
                self.new_metadata[KEY_ID] = key_id
                return match[0]
            key = self.get_graph_key()
            return f"{PSEUDONYM_PREFIX}{key.id}-{key.encrypt_hash(self._decrypt_match(match))}"

        return PSEUDONYM.sub(encrypt_match, text)

    def decrypt_pseudonyms(self, text: str) -> str:
        """Return `text` with unkeyed pseudonyms, which must not be stored."""

        def decrypt_match(match: re.Match[str]) -> str:
            return (
                match[0] if match["key_id"] in self.dropped_key_ids else PSEUDONYM_PREFIX + self._decrypt_match(match)
            )

        return PSEUDONYM.sub(decrypt_match, text)

    def to_stored_id(self, id: str) -> str:
        """Normalize an id that a user typed, as a load would."""
        return self.encrypt_for_lookup(pseudonymize_addresses(normalize_id(id)))

    def list_stored_ids(self, learner: str) -> list[str]:
        """Return the ids under which a learner that a user typed may be stored."""
        return [self.encrypt_for_lookup(id) for id in list_unkeyed_ids(learner)]

    def encrypt_for_lookup(self, id: str) -> str:
        """As `encrypt_pseudonyms`, but no key is required for a keyed id, or in a graph that has no pseudonyms."""
        is_unkeyed = any(not match["key_id"] for match in PSEUDONYM.finditer(id))
        return self.encrypt_pseudonyms(id) if is_unkeyed and self.graph_key_id else id

    def _decrypt_match(self, match: re.Match[str]) -> str:
        return self.get_key(match["key_id"]).decrypt_hash(match["hash"]) if match["key_id"] else match["hash"]

    @cached_property
    def stored_metadata(self) -> dict[str, str]:
        return {} if self._is_empty else read_metadata(self._database)

    @cached_property
    def _keys(self) -> dict[str, Key]:
        """By id, with the one for a new graph first."""
        key_secrets = read_environment_keys()
        if any(len(secret) < MIN_KEY_LENGTH for secret in key_secrets):
            raise InputError(f"LEARNGRAPH_KEY must have at least {MIN_KEY_LENGTH} characters, and no spaces.")
        if server := self._database.server:
            # Every writer creates the key file first, so only a dry run uses a temporary key.
            key_secrets += server.home.read_keys() or [secrets.token_hex(32)] * (not self.graph_key_id)
        return {key.id: key for key in map(Key, key_secrets)}


def list_unkeyed_ids(learner: str) -> list[str]:
    """Return the ids that readers may give for a learner that a user typed."""
    learner = normalize_id(learner)
    return stored_ids(learner) if is_address(learner) else [pseudonymize_addresses(learner)]
