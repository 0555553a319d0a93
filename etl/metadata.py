"""The `_Metadata` entries that a load stores, and their rows in an export."""

import json
from collections.abc import Mapping

import polars as pl

from ..cypher.metadata import PERSONAL_KEY_PREFIX, parse_personal_keys
from ..errors import InputError
from ..ontology.schema import PREFIX_KEY
from .input import Input

SECRET_KEY_PREFIX = "secret"
"""An entry whose key starts with this derives from the pseudonym key, and is neither exported nor imported."""


def format_metadata(metadata: Mapping[str, str]) -> pl.DataFrame:
    """Return the `metadata` table, each row of which is a JSON object with one entry."""
    rows = [json.dumps({key: metadata[key]}) for key in sorted(metadata) if not key.startswith(SECRET_KEY_PREFIX)]
    return pl.DataFrame({"metadata": rows}, {"metadata": pl.String})


def collect_new_metadata(load_input: Input, stored: Mapping[str, str]) -> dict[str, str]:
    """Return the entries that differ from `stored`. A row of the `metadata` table never replaces a stored entry."""
    prefix = load_input.reading.prefix
    entries = {PREFIX_KEY + prefix: ""} if prefix else {}
    for text in load_input.tables["metadata"]["metadata"]:
        for key, value in _parse_entries(text).items():
            if key.startswith(PREFIX_KEY):
                entries[PREFIX_KEY + prefix + key.removeprefix(PREFIX_KEY)] = value
            elif not key.startswith((SECRET_KEY_PREFIX, PERSONAL_KEY_PREFIX)):
                entries[key] = value
    entries = {**entries, **stored, **load_input.metadata}
    return {key: value for key, value in entries.items() if stored.get(key) != value}


def import_personal_entries(load_input: Input, stored: Mapping[str, str]) -> None:
    """Copy the new personal entries of the `metadata` table to `load_input.metadata`, under the load's prefix."""
    for text in load_input.tables["metadata"]["metadata"]:
        entries = _parse_entries(text)
        try:
            keys = {
                key: each.add_prefix(load_input.reading.prefix) for key, each in parse_personal_keys(entries).items()
            }
        except ValueError, TypeError:
            raise InputError("A personal key in the metadata table is malformed. Nothing was loaded.") from None
        load_input.metadata |= {new.encode(): entries[key] for key, new in keys.items() if new.encode() not in stored}


def _parse_entries(text: str) -> dict[str, str]:
    try:
        entries = json.loads(text)
    except ValueError, RecursionError:
        entries = None
    if not isinstance(entries, dict) or not all(isinstance(value, str) for value in entries.values()):
        raise InputError(
            "A row of the metadata table is not a JSON object of strings, as `learngraph export` writes it. "
            "Nothing was loaded."
        )
    return entries
