"""Batched writes: frames into a live database."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import polars as pl

from ..ontology import ENTITIES, Link, Properties, Type
from ..ontology.graph import ENDS, Graph
from .database import Database, Transaction
from .library import query

BATCH = 10_000


def push_graph(
    writer: Database | Transaction, graph: Graph, advance: Callable[[int], None] = lambda _: None, is_new: bool = False
) -> None:
    """Create or update the graph's nodes and edges. `advance` is told how many each batch held.

    With `is_new`, the caller knows that none of the edges is there, which spares looking for each.
    """
    batches = _batches(graph, "graph/create_edges" if is_new else "graph/merge_edges")
    with ThreadPoolExecutor(1) as pool:  # it makes the next batch while the server writes this one
        coming = pool.submit(next, batches, None)
        while batch := coming.result():
            coming = pool.submit(next, batches, None)
            text, rows, times, count = batch
            writer.write(text, rows=rows, times=times)
            advance(count)


def delete_graph(writer: Database | Transaction, graph: Graph) -> None:
    """Delete the graph's edges, and its nodes with whatever edges they have."""
    for link, edges in graph.edges.items():
        for batch in edges.select(ENDS).iter_slices(BATCH):
            writer.write(query("graph/delete_edges", link), rows=batch.rows())
    for label, nodes in graph.nodes.items():
        for batch in nodes.iter_slices(BATCH):
            writer.write(query("graph/delete_nodes", label=label), ids=batch["id"].to_list())


def _batches(graph: Graph, edge_query: str) -> Iterator[tuple[str, list[dict[str, Any]], list[str], int]]:
    for label, nodes in graph.nodes.items():
        for batch in nodes.iter_slices(BATCH):
            yield (
                query("graph/merge_nodes", label=label),
                batch.to_dicts(),
                _times(ENTITIES[label].properties),
                len(batch),
            )
    for link, edges in graph.edges.items():
        for batch in edges.sort(pl.col("source").to_physical()).iter_slices(BATCH):
            yield (
                query(edge_query, link),
                _by_source(link, batch),
                _times(link.properties),
                len(batch),
            )


def _by_source(link: Link, edges: pl.DataFrame) -> list[dict[str, Any]]:
    times = _times(link.properties)
    others = [name for name in link.properties if name not in times]
    edge = pl.struct("target", *times, *([pl.struct(others).alias("properties")] if others else []))
    return edges.group_by("source", maintain_order=True).agg(edges=edge).to_dicts()


def _times(properties: Properties) -> list[str]:
    return [name for name, kind in properties.items() if kind is Type.TIME]
