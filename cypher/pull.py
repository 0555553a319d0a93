"""Bulk reads: nodes and edges as frames."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

import polars as pl

from ..errors import InputError
from ..ontology import ENTITIES, LINKS, Label, Link, Properties, Type
from ..ontology.graph import ENDS, Graph, edge_schema, node_schema
from ..progress import step
from .database import Database
from .library import query

IDS_A_QUERY = 20_000
SOURCES_A_QUERY = 1_000
QUERIES_AT_ONCE = 3
"""A query runs on one core of the server, which is idle while Python decodes its answer."""


def pull_graph(database: Database, only: Mapping[Label, pl.Series] = {}) -> Graph:
    """Every loaded fact, sorted by id, or of some labels `only` some ids. What has no rows has an empty frame."""
    graph, links = Graph(), [link for link in LINKS if not link.learned]
    with step("Reading the graph", len(links)) as advance:
        for label, entity in ENTITIES.items():
            if not entity.learned:
                nodes = pull_nodes(database, label, entity.properties, only.get(label))
                graph.nodes[label] = nodes.select(list(node_schema(label)))
        for link in links:
            edges = pull_edges(database, link, graph.nodes[link.source].select(source="id"), link.properties)
            graph.edges[link] = edges.select(list(edge_schema(link))).sort(ENDS)
            advance(1)
    return Graph({label: nodes.sort("id") for label, nodes in graph.nodes.items()}, graph.edges)


def pull_nodes(
    database: Database, label: Label, properties: Iterable[str] = (), ids: pl.Series | None = None
) -> pl.DataFrame:
    """The nodes of a label: all of them, or those of `ids` that exist."""
    values, times = _by_kind(ENTITIES[label].properties, properties)
    values.insert(0, "id")
    schema = {name: node_schema(label)[name] for name in (*values, *times)}
    if ids is None:
        [[columns]] = database.read(query("graph/all_nodes", label=label), values=values, times=times)
        return pl.DataFrame(columns, schema, orient="col")
    parts = [pl.DataFrame(schema=schema)]
    for some in ids.to_frame().iter_slices(IDS_A_QUERY):
        text = query("graph/some_nodes", label=label)
        [[columns, foreign]] = database.read(text, ids=some.to_series().to_list(), values=values, times=times)
        if foreign:
            raise InputError(
                f"The database already has a {label} with the id {foreign[0]!r} that learngraph did not make. "
                "Nothing was loaded. Keep the two apart with --prefix."
            )
        parts.append(pl.DataFrame(columns, schema, orient="col"))
    return pl.concat(parts)


def pull_edges(database: Database, link: Link, wanted: pl.DataFrame, properties: Iterable[str] = ()) -> pl.DataFrame:
    """The edges that leave `wanted.source`; if `wanted` has a `target` column too, only those between its pairs."""
    values, times = _by_kind(link.properties, properties)
    schema = {name: edge_schema(link)[name] for name in (*ENDS, *values, *times)}
    targets = pl.col("target") if "target" in wanted.columns else pl.lit(None).alias("target")

    def pull(some: pl.DataFrame) -> pl.DataFrame:
        [[records]] = database.read(query("graph/edges", link), rows=some.rows(), values=values, times=times)
        columns = [[source for source, lists in records for _ in lists[0]]]
        columns += [list(chain.from_iterable(lists[at] for _, lists in records)) for at in range(len(schema) - 1)]
        return pl.DataFrame(dict(zip(schema, map(build_column, columns, schema.values(), strict=False), strict=True)))

    with ThreadPoolExecutor(QUERIES_AT_ONCE) as pool:
        parts = pool.map(pull, wanted.group_by("source").agg(targets).iter_slices(SOURCES_A_QUERY))
        return pl.concat([pl.DataFrame(schema=schema), *parts])


def build_column(values: list[Any], dtype: pl.DataType) -> pl.Series:
    if not isinstance(dtype, pl.List):
        return pl.Series(values, dtype=dtype)
    # From one flat list, because polars would build a series for each of millions of small ones.
    lengths = pl.lit(pl.Series([len(each) if each else None for each in values], dtype=pl.Int64))
    flat = pl.Series(list(chain.from_iterable(filter(None, values))), dtype=dtype.inner)
    if not len(flat):
        return pl.Series(dtype=dtype).clear(len(values))
    return pl.select(pl.lit(flat.implode()).list.slice(lengths.cum_sum() - lengths, lengths)).to_series()


def _by_kind(declared: Properties, names: Iterable[str]) -> tuple[list[str], list[str]]:
    """Times are set apart and travel as seconds, because the driver is slow to build date objects."""
    names = list(names)
    times = [name for name in names if declared[name] is Type.TIME]
    return [name for name in names if name not in times], times
