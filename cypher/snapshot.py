"""Pulling a trainer's snapshot."""

import numpy as np
import polars as pl

from ..ontology.graph import ENDS
from ..ontology.snapshot import Edges, Needs, Snapshot
from ..progress import step
from .database import Database
from .library import query
from .pull import pull_edges, pull_nodes
from .timeline import pull_timeline


def pull_snapshot(database: Database, needs: Needs) -> Snapshot:
    if learned := [str(link) for link in needs.edges if link.learned]:
        raise ValueError(f"A model may train on loaded facts only, and not on {learned}")
    presentations = [run for [run] in database.read(query("timeline/presentations"))] if needs.timelines else []
    with step("Pulling a snapshot", len(needs.edges) + len(presentations)) as advance:
        timelines = []
        for presentation in presentations:
            timelines.append(pull_timeline(database, presentation))
            advance(1)
        wanted = {label: () for link in needs.edges for label in (link.source, link.target)} | needs.nodes
        nodes = {label: pull_nodes(database, label, properties).sort("id") for label, properties in wanted.items()}
        edges = {}
        for link, properties in needs.edges.items():
            sources = nodes[link.source].select(source="id")
            rows = pull_edges(database, link, sources if len(nodes[link.target]) else sources.clear(), properties)
            for end, label in zip(ENDS, (link.source, link.target), strict=True):
                positions = nodes[label].select("id", position=pl.int_range(pl.len(), dtype=pl.Int32))
                rows = rows.join(positions, left_on=end, right_on="id").drop(end).rename({"position": end})
            arrays = _arrays(rows.sort(ENDS))
            edges[link] = Edges(arrays.pop("source"), arrays.pop("target"), arrays)
            advance(1)
    properties = {label: _arrays(rows) for label, rows in nodes.items()}
    return Snapshot({label: arrays.pop("id") for label, arrays in properties.items()}, edges, properties, timelines)


def _arrays(rows: pl.DataFrame) -> dict[str, np.ndarray]:
    arrays = {}
    for column in rows:
        if isinstance(column.dtype, pl.List):
            arrays[f"{column.name}_lengths"] = column.list.len().fill_null(0).to_numpy()
            column = column.drop_nulls().explode()
        if isinstance(column.dtype, pl.String | pl.Categorical):
            arrays[column.name] = np.array(column.cast(pl.String).fill_null("").to_list(), np.dtypes.StringDType())
        else:
            arrays[column.name] = column.to_numpy()
    return arrays
