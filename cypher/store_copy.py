"""Copying a whole database, whoever wrote its contents. Neo4j Community has no `neo4j-admin database copy`.

The bulk importer creates empty nodes and the ontology's edges, which are nearly all of the data. Cypher then copies
the nodes' labels and properties, every other edge, and the indexes, so that values of any type are preserved.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import batched

import polars as pl

from ..errors import DatabaseError
from ..ontology import LINKS, Link, Type
from ..ontology.graph import DTYPES, ENDS
from .database import Database, Transaction
from .embedded.importer import import_edges
from .embedded.java import SMALL_GRAPH
from .embedded.server import Server
from .library import query
from .pull import build_column

BATCH_SIZE = 500
READER_COUNT = 3
EDGE_ID = "edge_id"


def copy_store(source: Database, target: Database, target_server: Server) -> None:
    """Fill the empty `target`. Raises DatabaseError unless both then have the same numbers of nodes and edges."""
    [[node_count, edge_count]] = counts = source.read(query("rebuild/counts"))
    target_server.is_short_lived = node_count + edge_count < SMALL_GRAPH
    [[node_ids]] = source.read(query("rebuild/node_ids"))
    new_node_ids = {node_id: index for index, node_id in enumerate(node_ids)}
    imported_edge_ids: list[pl.Series] = [pl.Series(dtype=pl.Int64)]

    def read_links() -> Iterator[tuple[Link, pl.DataFrame]]:
        for link in LINKS:
            if len(edges := _read_ontology_edges(source, link)):
                imported_edge_ids.append(edges[EDGE_ID])
                yield link, edges.with_columns(pl.col(ENDS).replace_strict(new_node_ids))

    import_edges(target_server, len(node_ids), read_links())
    [[vector_properties]] = source.read(query("rebuild/vector_properties"))
    for batch in batched(node_ids, BATCH_SIZE, strict=False):
        [[rows]] = source.read(query("rebuild/read_nodes"), ids=list(batch), vectors=vector_properties)
        target.write(query("rebuild/write_nodes"), rows=[row | {"id": new_node_ids[row["id"]]} for row in rows])
    if sum(map(len, imported_edge_ids)) < edge_count:
        edge_ids = pl.Series(source.read(query("rebuild/edge_ids"))[0]["ids"])
        remaining_ids = edge_ids.filter(~edge_ids.is_in(pl.concat(imported_edge_ids).implode()))
        _copy_edges(source, target, remaining_ids.to_list(), new_node_ids)
    _copy_indexes(source, target)
    if target.read(query("rebuild/counts")) != counts:
        raise DatabaseError(
            "Cannot rebuild the store while another client writes to it. Stop that client and try again."
        )


def _read_ontology_edges(source: Database, link: Link) -> pl.DataFrame:
    """Return the edges of `link` that have only declared properties, with Neo4j's internal ids."""
    times = [name for name, kind in link.properties.items() if kind is Type.TIME]
    values = [name for name in link.properties if name not in times]
    schema = dict.fromkeys((EDGE_ID, *ENDS), pl.Int64()) | {
        name: DTYPES[link.properties[name]] for name in (*values, *times)
    }

    def read_batch(node_ids: Sequence[int]) -> pl.DataFrame:
        text = query("rebuild/read_link", link)
        [[columns]] = source.read(text, ids=list(node_ids), values=values, times=times)
        return pl.DataFrame(dict(zip(schema, map(build_column, columns, schema.values(), strict=True), strict=True)))

    [[node_ids]] = source.read(query("rebuild/source_ids", link))
    with ThreadPoolExecutor(READER_COUNT) as pool:
        batches = pool.map(read_batch, batched(node_ids, BATCH_SIZE, strict=False))
        return pl.concat([pl.DataFrame(schema=schema), *batches])


def _copy_edges(source: Database, target: Database, edge_ids: list[int], new_node_ids: dict[int, int]) -> None:
    for batch in batched(edge_ids, BATCH_SIZE, strict=False):
        [[rows]] = source.read(query("rebuild/read_edges"), ids=list(batch))
        target.write(
            query("rebuild/write_edges"), rows=[row | {end: new_node_ids[row[end]] for end in ENDS} for row in rows]
        )


def _copy_indexes(source: Database, target: Database) -> None:
    statements = [*source.read(query("rebuild/constraints")), *source.read(query("rebuild/indexes"))]

    def create_indexes(transaction: Transaction) -> None:
        for [statement] in statements:
            transaction.write(statement)

    target.run_transaction(create_indexes)
    target.read(query("rebuild/await_indexes"))
