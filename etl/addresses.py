"""The pass over a load's tables that keys pseudonyms, and removes addresses from ids, text and links."""

from collections import Counter
from collections.abc import Callable

import polars as pl

from ..cypher.keys import KeyRing
from ..ontology.privacy import (
    MAY_HOLD_ADDRESS,
    PSEUDONYM_PREFIX,
    REMOVED,
    map_json_strings,
    pseudonymize_addresses,
    remove_addresses,
    sanitize_link,
)
from ..ontology.tables import TABLES, Cell, Tables
from .input import Input

type Replacements = dict[str, str | None]


def protect_addresses(load_input: Input, keys: KeyRing) -> None:
    removal_counts: Counter[str] = Counter()

    def protect_id(id: str) -> str:
        return keys.encrypt_pseudonyms(pseudonymize_addresses(id, [load_input.reading.prefix]))

    def protect_text(text: str, sanitize: Callable[[str], str | None]) -> str | None:
        if (sanitized := sanitize(text)) is None:
            removal_counts["Links that were dropped, as they are neither http nor https"] += 1
            return None
        added_count = sanitized.count(REMOVED) - text.count(REMOVED)
        removal_counts[f"Addresses in titles, text and links that were replaced with {REMOVED}"] += added_count
        return keys.encrypt_pseudonyms(sanitized)

    def build_replacements(kind: Cell, values: pl.Series) -> Replacements:
        if kind is Cell.LINK:
            return {link: protect_text(link, sanitize_link) for link in values}
        values = values.filter(values.str.contains(f"{MAY_HOLD_ADDRESS}|{PSEUDONYM_PREFIX}")).sort()
        if kind is Cell.TEXT or values.name == "topics":
            return {text: protect_text(text, remove_addresses) for text in values}
        if kind is Cell.RESTRICTION:
            return {text: map_json_strings(text, protect_id) for text in values}
        return {id: protect_id(id) for id in values}

    replace_strings(load_input.tables, build_replacements)
    load_input.notes += [f"{description}: {count:,}." for description, count in removal_counts.items() if count]


def replace_strings(tables: Tables, build_replacements: Callable[[Cell, pl.Series], Replacements]) -> None:
    """Call `build_replacements` with the distinct strings of each column, and apply its result in place."""
    for name, table in TABLES.items():
        if not tables.files[name]:
            continue
        rows = tables[name]
        for column, kind in table.columns.items():
            dtype = rows.schema[column]
            if dtype.is_numeric() or dtype == pl.Boolean or rows[column].null_count() == len(rows):
                continue
            is_list = dtype == pl.List
            values = (rows[column].explode() if is_list else rows[column]).unique().drop_nulls().cast(pl.String)
            if changes := {old: new for old, new in build_replacements(kind, values).items() if old != new}:
                replaced = (
                    pl.col(column).list.eval(pl.element().replace(changes)).list.unique(maintain_order=True)
                    if is_list
                    else pl.col(column).cast(pl.String).replace(changes).cast(dtype)
                )
                tables.files[name] = [file_rows.with_columns(replaced) for file_rows in tables.files[name]]
