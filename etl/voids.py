"""Withdrawn events and answers. A void is stored as its load's prefix and the id, and applies to that source only.

A voided entry moves from its edge to the metadata, and still takes part in merging that history. So it accounts for
a copy without its id, in any order of loading.
"""

import json
from collections.abc import Mapping, Set
from dataclasses import dataclass

import polars as pl

from ..cypher.metadata import PersonalKey, parse_personal_keys
from ..ontology import Link
from ..ontology.graph import ENDS


@dataclass(frozen=True)
class Voids:
    ids: Set[str] = frozenset()
    prefixes: Set[str] = frozenset()
    """Of all loads so far. A row's source is the longest that both its learner and its item start with."""

    def list_source_ids(self) -> list[str]:
        """Return every id, as a history stores it, that a void may refer to."""
        return sorted({id.removeprefix(prefix) for id in self.ids for prefix in ("", *self.prefixes)})

    def remove_from(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Return the `rows` of source, target and id that are not voided."""
        return rows.remove(self._is_voided()) if self.ids else rows

    def select_from(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Return the `rows` of source, target and id that are voided."""
        return rows.filter(self._is_voided()) if self.ids else rows.clear()

    def _is_voided(self) -> pl.Expr:
        source, target, source_id = (pl.col(name).cast(pl.String) for name in ("source", "target", "id"))
        matches = (
            pl.when(source.str.starts_with(prefix), target.str.starts_with(prefix)).then(prefix + source_id)
            for prefix in sorted(self.prefixes, key=len, reverse=True)
        )
        return pl.coalesce(*matches, source_id).is_in(sorted(self.ids))


NO_VOIDS = Voids()


def decode_voided_entries(link: Link, metadata: Mapping[str, str], schema: pl.Schema) -> pl.DataFrame:
    rows = [
        row | {"source": key.people[0], "target": key.item}
        for name, key in parse_personal_keys(metadata).items()
        if key.kind == _format_kind(link)
        for row in json.loads(metadata[name])
    ]
    return pl.DataFrame(rows, schema)


def encode_voided_entries(link: Link, rows: pl.DataFrame) -> dict[str, str]:
    """Return a metadata entry for each pair in `rows`. A row without a time matches no copy, and is left out."""
    return {
        PersonalKey(_format_kind(link), (source,), target).encode(): json.dumps(
            group.drop(ENDS).to_dicts(), ensure_ascii=False
        )
        for (source, target), group in rows.drop_nulls("time").group_by(ENDS)
    }


def _format_kind(link: Link) -> str:
    return f"voided {link.relation}"
