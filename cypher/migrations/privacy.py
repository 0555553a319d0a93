"""Format 1 to 2: key the pseudonyms and tombstones, and replace the addresses that ids and links still hold."""

import json
import shlex
from dataclasses import replace
from functools import cache

import numpy as np

from ...ontology import Label
from ...ontology.graph import ENDS
from ...ontology.model import Trained, Vectors
from ...ontology.privacy import (
    map_json_strings,
    pseudonymize_addresses,
    remove_addresses,
    sanitize_link,
)
from ..database import Database, Transaction
from ..keys import KeyRing
from ..library import query
from ..metadata import write_metadata
from ..redaction import plan_redactions
from ..rewrite import Rewrite, list_string_properties
from ..tombstones import TombstoneMatcher, get_key_id, parse_prefixes, read_tombstones

TEXT_PROPERTIES = "text", "description", "stem", "analysis", "topics"
EVENT_ID_PATTERN = "(?s).*(anon-|%40).*"


def migrate(database: Database) -> None:
    """If a key is needed and none is available, it raises before writing."""
    keys, prefixes = KeyRing(database), _read_prefixes(database)

    def convert_id(id: str) -> str:
        return keys.encrypt_pseudonyms(pseudonymize_addresses(id, prefixes))

    def convert_tombstone(id: str) -> str:
        return id if "-" in id else keys.get_graph_key().build_tombstone(id)

    def convert_text(text: str) -> str:
        return keys.encrypt_pseudonyms(remove_addresses(text))

    def convert_link(link: str) -> str | None:
        return (sanitized := sanitize_link(link)) and keys.encrypt_pseudonyms(sanitized)

    def convert_command(command: str) -> str:
        return shlex.join(map(convert_text, shlex.split(command)))

    special_converters = dict.fromkeys(TEXT_PROPERTIES, convert_text) | {"url": convert_link}
    rewrite = Rewrite()
    for label in Label:
        names = list_string_properties(label)
        rewrite.add_nodes(database, label, {name: special_converters.get(name, convert_id) for name in names})
    rewrite.add_nodes(database, "_Voided", {"id": convert_id})
    rewrite.add_nodes(database, "_Forgotten", {"id": convert_tombstone})
    rewrite.add_nodes(database, "_Load", {"command": convert_command})
    rewrite.add_nodes(database, "_Model", {"settings": lambda text: map_json_strings(text, convert_id)})
    rewrite.add_edges(database, EVENT_ID_PATTERN, convert_id)

    def write_changes(transaction: Transaction) -> None:
        rewrite.write(transaction)
        write_metadata(transaction, keys.new_metadata)

    database.run_transaction(write_changes)
    if tombstones := read_tombstones(database):
        database.run_transaction(plan_redactions(database, TombstoneMatcher(database, keys, tombstones)).write)
    database.write(query("schema/delete_nodes", label="_Pulse"))  # they hold the old ids


def migrate_model_ids(database: Database, trained: Trained) -> Trained:
    """Return `trained` with its ids as they are stored now, as its snapshot may be of a graph in format 1."""
    keys, prefixes = KeyRing(database), _read_prefixes(database)

    @cache
    def convert_id(id: str) -> str:
        return keys.encrypt_for_lookup(pseudonymize_addresses(id, prefixes))

    vectors = {
        label: Vectors(np.array(list(map(convert_id, ids.tolist())), np.dtypes.StringDType()), rows)
        for label, (ids, rows) in trained.vectors.items()
    }
    edges = {
        link: columns | {end: list(map(convert_id, columns[end])) for end in ENDS}
        for link, columns in trained.edges.items()
    }
    settings = map_json_strings(json.dumps(trained.model.settings), convert_id)
    # A snapshot from before a `forget` may hold the id inside an exercise's. Publishing must not require the key.
    if (tombstones := read_tombstones(database)) and all(map(keys.has_key, set(map(get_key_id, tombstones)))):
        settings = map_json_strings(settings, TombstoneMatcher(database, keys, tombstones).redact_text)
    return replace(trained, model=replace(trained.model, settings=json.loads(settings)), vectors=vectors, edges=edges)


def _read_prefixes(database: Database) -> set[str]:
    return parse_prefixes(database.read(query("forget/context"))[0]["commands"])
