"""The offline bulk importer: the fast way into an empty embedded database."""

import uuid
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ...disk import blaming_a_full_disk
from ...ontology import ENTITIES, Label, Link, Properties, Type
from ...ontology.graph import Graph
from ...progress import step
from ..bookkeeping import OURS, Load
from . import config
from .java import FOR_SHORT_WORK, SMALL_GRAPH, fetch_jars, run_admin
from .server import Server


class ImportTable(NamedTuple):
    option: str
    """The importer's option up to its file name, such as `--nodes=Learner`."""
    rows: pl.DataFrame


def import_graph(server: Server, graph: Graph, load: Load) -> None:
    """Replace the server's database with `graph`."""
    _import_tables(server, _build_graph_tables(graph, load), is_small=len(graph) < SMALL_GRAPH)


def import_edges(server: Server, node_count: int, edges: Iterable[tuple[Link, pl.DataFrame]]) -> None:
    """Replace the server's database with `node_count` empty nodes, and `edges` between their internal ids."""

    def build_tables() -> Iterator[ImportTable]:
        yield ImportTable("--nodes", pl.select(pl.int_range(node_count).alias(":ID")))
        for link, rows in edges:
            ends = pl.col("source").alias(":START_ID"), pl.col("target").alias(":END_ID")
            yield ImportTable(f"--relationships={link.relation}", rows.select(*ends, *_typed(rows, link.properties)))

    _import_tables(server, build_tables(), server.is_short_lived)


def _import_tables(server: Server, tables: Iterable[ImportTable], is_small: bool) -> None:
    """The store is built aside, so it arrives whole or not at all."""
    fetch_jars(server.version)
    home = server.home
    with server.changing():
        server.stop()
        home.discard_staging()
        home.prepare_write()
        try:
            with step("Importing"), blaming_a_full_disk(home.path):
                server.configure(home.staging, config.USUAL_PORTS)
                run_admin(
                    server.version,
                    home.staging,
                    *("database", "import", "full", "neo4j", "--input-type=parquet", "--id-type=actual"),
                    *("--max-off-heap-memory=1G", *_write_files(tables, home.staging)),
                    options=["-Xmx1g", *([FOR_SHORT_WORK] if is_small else [])],
                )
            home.adopt_store(home.staging)
        finally:
            home.discard_staging()


def _write_files(tables: Iterable[ImportTable], directory: Path) -> list[str]:
    """Write a Parquet file for each table, and return the importer's arguments for them."""
    arguments = []
    for index, (option, rows) in enumerate(tables):
        file = f"{index}.parquet"
        rows.write_parquet(directory / file, compression="uncompressed", statistics=False, row_group_size=100_000)
        arguments.append(f"{option}=./{file}")
    return arguments


def _build_graph_tables(graph: Graph, load: Load) -> Iterator[ImportTable]:
    # Numbering the nodes here spares the importer its look-up of ids.
    numbers: dict[Label, pl.DataFrame] = {}
    for label, nodes in graph.nodes.items():
        nodes = nodes.with_columns(number=pl.int_range(pl.len()) + sum(map(len, numbers.values())))
        numbers[label] = nodes.select("id", "number")
        ours = pl.lit(True).alias(f"{OURS}:boolean")
        columns = _typed(nodes, ENTITIES[label].properties)
        ids = pl.col("number").alias(":ID"), pl.col("id").cast(pl.String)
        yield ImportTable(f"--nodes={label}", nodes.select(*ids, ours, *columns))
    # The store arrives with its load marked as unfinished, because it has no constraints yet.
    record = {":ID": sum(map(len, numbers.values())), "id": str(uuid.uuid4()), "started:datetime": datetime.now(UTC)}
    record |= {"files:string[]": load.files, "command": load.command, "summary": load.summary}
    yield ImportTable("--nodes=_Load", pl.DataFrame([record]))
    for link, edges in graph.edges.items():
        ends = [
            pl.col(end).replace_strict(*numbers[label].get_columns()).alias(header)
            for end, label, header in (("source", link.source, ":START_ID"), ("target", link.target, ":END_ID"))
        ]
        yield ImportTable(f"--relationships={link.relation}", edges.select(*ends, *_typed(edges, link.properties)))


def _typed(rows: pl.DataFrame, properties: Properties) -> list[pl.Expr]:
    """The columns that hold anything, under the importer's `name:type` headers."""
    return [
        (_instant(name) if kind is Type.TIME else pl.col(name)).alias(f"{name}:{kind.value}")
        for name, kind in properties.items()
        if rows[name].null_count() < len(rows)
    ]


def _instant(name: str) -> pl.Expr:
    return (pl.col(name) * 1000).cast(pl.Datetime("ms", "UTC"))
