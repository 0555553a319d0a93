"""A graph in memory: a frame for each entity type and each link. Times are seconds since 1970, UTC."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import polars as pl

from .schema import ENTITIES, Label, Link, Type

ID = pl.Categorical()
DTYPES: dict[Type, pl.DataType] = {
    Type.TEXT: pl.String(),
    Type.INTEGER: pl.Int64(),
    Type.NUMBER: pl.Float64(),
    Type.FLAG: pl.Boolean(),
    Type.TIME: pl.Int64(),
    Type.TEXTS: pl.List(pl.String),
    Type.INTEGERS: pl.List(pl.Int64),
    Type.NUMBERS: pl.List(pl.Float64),
    Type.FLAGS: pl.List(pl.Boolean),
}
ENDS = ["source", "target"]
IS_SUPPLIED = ~pl.any_horizontal(False, pl.col("^inferred$")).fill_null(False)
"""Not a proposal. It holds for every row of a frame that has no such column."""


def node_schema(label: Label) -> pl.Schema:
    return pl.Schema({"id": ID} | {name: DTYPES[kind] for name, kind in ENTITIES[label].properties.items()})


def edge_schema(link: Link) -> pl.Schema:
    return pl.Schema(dict.fromkeys(ENDS, ID) | {name: DTYPES[kind] for name, kind in link.properties.items()})


def id_frame(ids: Iterable[str]) -> pl.DataFrame:
    return pl.DataFrame({"id": list(ids)}, {"id": ID})


def pair_frame(pairs: Iterable[Sequence[str | None]], names: Sequence[str] = ENDS) -> pl.DataFrame:
    """Of two columns of ids."""
    return pl.DataFrame(list(map(tuple, pairs)), dict.fromkeys(names, ID), orient="row")


def conform(rows: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """`rows` with the schema's columns, null where it had none. An undeclared column is a bug."""
    if undeclared := set(rows.columns) - set(schema):
        raise ValueError(f"{sorted(undeclared)} are not among {schema.names()}")
    absent = [pl.lit(None, dtype).alias(name) for name, dtype in schema.items() if name not in rows.columns]
    return rows.with_columns(absent).select(pl.col(name).cast(dtype) for name, dtype in schema.items())


def latest(rows: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """One row for each key, with the last value that was given in each column."""
    return rows.group_by(keys, maintain_order=True).agg(pl.all().last(ignore_nulls=True))


@dataclass
class Graph:
    nodes: dict[Label, pl.DataFrame] = field(default_factory=dict)
    edges: dict[Link, pl.DataFrame] = field(default_factory=dict)

    def __len__(self) -> int:
        return sum(map(len, (*self.nodes.values(), *self.edges.values())))

    def nodes_of(self, label: Label) -> pl.DataFrame:
        """An empty frame if it has none."""
        return self.nodes[label] if label in self.nodes else node_schema(label).to_frame()

    def edges_of(self, link: Link) -> pl.DataFrame:
        """An empty frame if it has none."""
        return self.edges[link] if link in self.edges else edge_schema(link).to_frame()

    def add_nodes(self, label: Label, rows: pl.DataFrame) -> None:
        """Add nodes, or say more about those that are here."""
        if len(rows := conform(rows, node_schema(label)).drop_nulls("id")):
            self.nodes[label] = latest(pl.concat([self.nodes_of(label), rows]), "id")

    def add_edges(self, link: Link, rows: pl.DataFrame) -> None:
        """Set a link's edges, one for each pair, and add the nodes at their ends.

        A null target says that the source has no such edge, which matters to a link that `replaces`.
        """
        if len(rows := conform(rows, edge_schema(link))):
            self.edges[link] = rows
            for end, label in zip(ENDS, (link.source, link.target), strict=True):
                self.add_nodes(label, rows.select(id=pl.col(end).unique(maintain_order=True)))
