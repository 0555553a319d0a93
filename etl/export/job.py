"""Writing a folder of files: an export, or empty tables to fill in."""

from collections.abc import Collection
from itertools import chain
from pathlib import Path
from typing import get_args

import polars as pl

from ...cypher.bookkeeping import settled
from ...cypher.database import Database
from ...cypher.library import query
from ...cypher.metadata import read_metadata
from ...cypher.pull import pull_graph
from ...errors import NotReadyError
from ...ontology.graph import Graph
from ...ontology.tables import TABLES
from ...progress import step
from ..exclusions import read_excluded_rows
from ..metadata import format_metadata
from .choices import Part, TableFormat, check_among
from .folder import new_folder
from .graphml import write_graphml
from .personal import write_personal
from .tables import plain_tables, write_tables
from .vectors import write_vectors

NOT_FOR_FILLING_IN = (
    "voided",
    "listed",
    "logged",
    "deleted",
    "inferred",
    "exported",
    "as_of",
    "fingerprints",
    "metadata",
)


def export(database: Database, folder: Path, parts: Collection[Part], format: TableFormat) -> dict[str, int]:
    """With no `parts`, all. Returns each file's path in the folder, with its number of rows, edges or vectors."""
    check_among(parts, Part)
    check_among([format], TableFormat)
    written, wanted = {}, parts or get_args(Part)
    with new_folder(folder) as draft:
        with settled(database):
            if "vectors" in wanted:
                written |= write_vectors(database, draft)
            graph = pull_graph(database) if set(wanted) != {"vectors"} else Graph()
            voided = pl.DataFrame({"voided": [id for [id] in database.read(query("load/voided"))]})
            metadata, excluded = format_metadata(read_metadata(database)), read_excluded_rows(database)
        if "tables" in wanted:
            with step("Writing tables"):
                tables = chain(plain_tables(graph, excluded), [("voided", voided), ("metadata", metadata)])
                written |= write_tables(draft, tables, format)
        if "graphml" in wanted:
            with step("Writing GraphML"):
                write_graphml(graph, draft / "graph.graphml")
            written["graph.graphml"] = sum(map(len, graph.edges.values()))
        if not written:
            raise NotReadyError("There are no vectors yet. Train some with `learngraph embed`.")
    return dict(sorted(written.items()))


def export_learner(database: Database, folder: Path, learner: str, format: TableFormat) -> dict[str, int]:
    check_among([format], TableFormat)
    with new_folder(folder) as draft, settled(database):
        return dict(sorted(write_personal(database, learner, draft, format).items()))


def write_template(folder: Path) -> list[str]:
    """Returns the files' names."""
    tables = [table for name, table in TABLES.items() if name not in NOT_FOR_FILLING_IN]
    with new_folder(folder) as draft:
        for table in tables:
            header = ",".join(column for column in table.columns if column not in NOT_FOR_FILLING_IN)
            (draft / f"{table.name}.csv").write_text(header + "\n", encoding="utf-8")
    return [f"{table.name}.csv" for table in tables]
