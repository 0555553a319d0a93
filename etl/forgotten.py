"""Keeping forgotten people out of a load, and out of the record of its command."""

import shlex

import polars as pl

from ..cypher.database import Database
from ..cypher.keys import KeyRing
from ..cypher.metadata import find_personal_keys
from ..cypher.tombstones import TombstoneMatcher, read_tombstones
from ..ontology.privacy import map_json_strings, remove_addresses
from ..ontology.tables import ITEM_TABLES, TABLES, Cell, Tables
from .addresses import Replacements, replace_strings
from .input import Input

REDACTED_KINDS = Cell.ID, Cell.IDS, Cell.TEXT, Cell.LINK


def leave_out_the_forgotten(load_input: Input, database: Database, keys: KeyRing) -> None:
    if not (tombstones := read_tombstones(database)):
        return
    tables, matcher = load_input.tables, TombstoneMatcher(database, keys, tombstones, load_input.reading.prefix)
    if people := [person for person in tables.distinct("learner") if matcher.find_tombstones(person)]:
        _remove_what_only_they_named(tables, people)
        for name in (name for name, table in TABLES.items() if "learner" in table.columns):
            _remove(tables, name, pl.col("learner").is_in(people))
        load_input.skipped.append(f"all rows of {len(people):,} forgotten {'people' if len(people) > 1 else 'person'}")
    for key in find_personal_keys(load_input.metadata, matcher.find_tombstones):
        del load_input.metadata[key]

    def build_replacements(kind: Cell, values: pl.Series) -> Replacements:
        if kind is Cell.RESTRICTION:
            return {text: map_json_strings(text, matcher.redact_text) for text in values}
        is_redacted = values.name in ("topics", "voided") or (kind in REDACTED_KINDS and values.name != "course")
        return {text: matcher.redact_text(text) for text in values} if is_redacted else {}

    replace_strings(tables, build_replacements)


def sanitize_command(command: str, load_input: Input, database: Database, is_empty: bool) -> str:
    """Return a load's `command` with keyed pseudonyms, and with no address and no forgotten id."""
    keys = KeyRing(database, is_empty, load_input.metadata)
    command = shlex.join(keys.encrypt_pseudonyms(remove_addresses(argument)) for argument in shlex.split(command))
    tombstones = set() if is_empty else read_tombstones(database)
    prefix = load_input.reading.prefix
    return TombstoneMatcher(database, keys, tombstones, prefix).redact_command(command) if tombstones else command


def _remove_what_only_they_named(tables: Tables, barred: list[str]) -> None:
    """A log also describes what was opened, which may be a page of their own."""
    for item, described_in, used_in in ITEM_TABLES.values():
        uses = tables[used_in].group_by(item).agg(pl.col("learner").is_in(barred).all())
        theirs = uses.filter("learner")[item].cast(pl.String).to_list()
        _remove(tables, described_in, pl.col(item).is_in(theirs) & ~pl.col("listed"))


def _remove(tables: Tables, name: str, unwanted: pl.Expr) -> None:
    tables.files[name] = [kept for rows in tables.files[name] if len(kept := rows.remove(unwanted))]
