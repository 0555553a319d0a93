"""Rewriting the strings that learngraph has stored. Nodes and properties that users added are left unchanged."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..ontology import ENTITIES, Label, Type
from .database import Database, Transaction
from .library import query

BATCH_SIZE = 10_000
type Converter = Callable[[str], str | None]


@dataclass
class Rewrite:
    """Pending updates, as pairs of an element id and its new properties. Read and write them under one write lock."""

    nodes: list[tuple[str, dict[str, Any]]] = field(default_factory=list)
    edges: list[tuple[str, dict[str, Any]]] = field(default_factory=list)

    def add_nodes(self, database: Database, label: str, converters: Mapping[str, Converter]) -> None:
        """Convert each property that `converters` names. An id that would collide with another gets a suffix."""
        [[records]] = database.read(query("rewrite/read_nodes", label=label), names=list(converters))
        nodes = {element: dict(pairs) for element, pairs in records}
        used_ids = {properties.get("id") for properties in nodes.values()}
        for element, properties in nodes.items():
            if changes := _convert_properties(properties, converters):
                if id := changes.get("id"):
                    candidates = itertools.chain([id], (f"{id}~{number}" for number in itertools.count(2)))
                    changes["id"] = next(candidate for candidate in candidates if candidate not in used_ids)
                    used_ids.add(changes["id"])
                self.nodes.append((element, changes))

    def add_edges(self, database: Database, source_pattern: str, convert: Converter) -> None:
        """Convert stated presentations, and the event ids of edges on which one matches `source_pattern`."""
        for element, stated, sources in database.read(query("rewrite/read_edges"), pattern=source_pattern):
            properties = {"stated": stated, "sources": sources}
            if changes := _convert_properties(properties, dict.fromkeys(properties, convert)):
                self.edges.append((element, changes))

    def write(self, transaction: Transaction) -> None:
        for path, rows in ("rewrite/write_nodes", self.nodes), ("rewrite/write_edges", self.edges):
            for batch in itertools.batched(rows, BATCH_SIZE, strict=False):
                transaction.write(query(path), rows=list(batch))


def list_string_properties(label: Label) -> Iterable[str]:
    return ["id", *(name for name, kind in ENTITIES[label].properties.items() if kind in (Type.TEXT, Type.TEXTS))]


def _convert_properties(properties: Mapping[str, Any], converters: Mapping[str, Converter]) -> dict[str, Any]:
    def convert_value(value: Any, convert: Converter) -> Any:
        if isinstance(value, list):
            return [convert_value(element, convert) for element in value]
        return convert(value) if isinstance(value, str) else value

    converted = {name: convert_value(value, converters[name]) for name, value in properties.items()}
    return {name: value for name, value in converted.items() if value != properties[name]}
