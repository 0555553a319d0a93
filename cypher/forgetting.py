"""Erasing a person. The graph keeps a tombstone, a keyed hash of their id, by which loads know to leave them out."""

import re
from collections.abc import Iterable, Set

from ..errors import NotFoundError
from ..ontology.compound_ids import escape_id
from ..ontology.privacy import HASH_DIGITS, PSEUDONYM_PREFIX, is_address
from .bookkeeping import read_state, revise, sole_writer
from .database import Database, Transaction
from .keys import DROPPED_KEY_IDS, KEY_ID, KeyRing, list_unkeyed_ids
from .learners import no_such_learner
from .library import query
from .metadata import find_personal_keys, parse_personal_keys, read_metadata, write_metadata
from .rebuild import rebuild_store, schedule_rebuild
from .redaction import plan_redactions
from .schema import create_constraints
from .tombstones import TombstoneMatcher, build_word_pattern, compute_digest, get_key_id, read_tombstones


def find_people(database: Database, learners: Iterable[str], may_be_absent: bool = False) -> set[str]:
    """Return the unkeyed ids of the learners or staff that a user means, who may be forgotten already."""
    read_state(database).require_data()
    keys = KeyRing(database)
    people = set(map(keys.decrypt_pseudonyms, _read_people(database)))
    matcher = TombstoneMatcher(database, keys, read_tombstones(database))
    found: set[str] = set()
    for learner in learners:
        candidates = list(map(keys.decrypt_pseudonyms, list_unkeyed_ids(learner)))
        known = [id for id in candidates if id in people or matcher.find_tombstones(id)]
        if not (known or may_be_absent):
            raise no_such_learner(learner)
        if known and is_address(learner):  # an address has two hashes under each prefix
            prefixes = {id[:-HASH_DIGITS] for id in known}
            candidates = [id for id in candidates if id[:-HASH_DIGITS] in prefixes]
        found.update(candidates)
    return found


def forget(database: Database, unkeyed_ids: Set[str]) -> None:
    with sole_writer(database):
        keys = KeyRing(database)
        key = keys.get_graph_key()
        _erase(database, keys, {key.build_tombstone(compute_digest(id)) for id in unkeyed_ids})
        rebuild_store(database)


def apply_tombstones(restored: Database, tombstones: Set[str]) -> None:
    """Erase from a restored backup those who were forgotten after it was made. The caller rebuilds the store."""
    if missing_tombstones := tombstones - read_tombstones(restored):
        _erase(restored, KeyRing(restored), missing_tombstones)


def lift(database: Database, learners: Iterable[str]) -> None:
    with sole_writer(database):
        read_state(database).require_data()
        matcher = TombstoneMatcher(database, KeyRing(database), read_tombstones(database))
        tombstones = [
            [tombstone for id in list_unkeyed_ids(learner) for tombstone in matcher.find_tombstones(id)]
            for learner in learners
        ]
        if not all(tombstones):
            raise NotFoundError("Nobody with that id has been forgotten.")
        database.write(query("forget/lift"), digests=[tombstone for group in tombstones for tombstone in group])


def drop_key(database: Database, key_id: str) -> int:
    """Stop requiring a lost key: its pseudonyms become ordinary ids. Returns the number of tombstones deleted."""
    with sole_writer(database):
        read_state(database)
        keys = KeyRing(database)
        if not re.fullmatch("[0-9a-f]{8}", key_id):
            raise NotFoundError("A key id is the 8 hexadecimal digits that the error about the missing key gives.")
        if keys.has_key(key_id):
            raise NotFoundError(f"The key with id {key_id} is available, so it was not dropped.")
        tombstones = [tombstone for tombstone in read_tombstones(database) if get_key_id(tombstone) == key_id]
        metadata = {DROPPED_KEY_IDS: " ".join({*keys.dropped_key_ids, key_id})}
        metadata |= {KEY_ID: ""} if keys.graph_key_id == key_id else {}

        def write_changes(transaction: Transaction) -> None:
            transaction.write(query("forget/lift"), digests=tombstones)
            write_metadata(transaction, metadata)

        database.run_transaction(write_changes)
    return len(tombstones)


def _erase(database: Database, keys: KeyRing, new_tombstones: Set[str]) -> None:
    create_constraints(database)
    matcher = TombstoneMatcher(database, keys, read_tombstones(database) | new_tombstones)
    people = [person for person in _read_people(database) if matcher.find_tombstones(person)]
    registrations = [escape_id(presentation, person) for presentation in matcher.presentations for person in people]
    personal_items = _find_personal_items(database, people, matcher.prefixes)
    personal_keys = find_personal_keys(keys.stored_metadata, matcher.find_tombstones)
    redactions = plan_redactions(database, matcher)

    def erase_people(transaction: Transaction) -> None:
        transaction.write(query("forget/erase"), learners=people, escaped=registrations)
        transaction.write(query("forget/delete_items"), elements=personal_items)
        transaction.write(query("metadata/delete"), names=personal_keys)
        redactions.write(transaction)
        transaction.write(query("remove/leftovers"), presentations=[])
        transaction.write(query("forget/remember"), digests=list(new_tombstones))
        write_metadata(transaction, keys.new_metadata)
        revise(transaction)

    schedule_rebuild(database)
    database.run_transaction(erase_people)


def _find_personal_items(database: Database, people: list[str], prefixes: Set[str]) -> list[str]:
    """Return the element ids of items that only `people` used, and whose id holds one of theirs or a pseudonym."""
    bare_ids = {person.removeprefix(prefix) for person in people for prefix in prefixes}
    pattern = re.compile("|".join([PSEUDONYM_PREFIX, *map(build_word_pattern, bare_ids)]))
    return [element for element, id in database.read(query("forget/sole_use"), learners=people) if pattern.search(id)]


def _read_people(database: Database) -> set[str]:
    in_metadata = (person for key in parse_personal_keys(read_metadata(database)).values() for person in key.people)
    return {*database.read(query("forget/people"))[0]["people"], *in_metadata}
