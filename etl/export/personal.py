"""All that the graph holds about one learner."""

import json
from pathlib import Path

import polars as pl

from ...cypher.database import Database
from ...cypher.learners import find_person_id
from ...cypher.library import query
from ...cypher.metadata import list_prefixes, read_metadata
from ...cypher.pull import pull_graph
from ...cypher.status import read_models
from ...ontology import Label
from ...ontology.graph import ID
from ...ontology.tables import Tables
from ..exclusions import read_excluded_rows
from ..voids import Voids
from .choices import TableFormat
from .tables import plain_tables, write_tables

LEARNED = "learned.json"


def write_personal(database: Database, learner: str, folder: Path, format: TableFormat) -> dict[str, int]:
    """Their rows of the plain tables, and what the models make of them. Returns each file's number of rows."""
    learner = find_person_id(database, learner)
    [[registrations]] = database.read(query("export/registrations"), learner=learner)
    only = dict.fromkeys((Label.REGISTRATION, Label.TRANSCRIPT), registrations) | {Label.LEARNER: [learner]}
    graph = pull_graph(database, {label: pl.Series("id", ids, ID) for label, ids in only.items()})
    tables = plain_tables(graph, _remove_voided_rows(database, read_excluded_rows(database, learner)))
    own = ((name, rows.filter(learner=learner)) for name, rows in tables if "learner" in rows.columns)
    written = write_tables(folder, own, format)
    vectors = [model.vectors for model in read_models(database) if model.vectors]
    records = database.read(query("export/learned"), learner=learner, vectors=vectors)
    learned = records[0] if records else {"style": None, "mastery": [], "vectors": []}
    (folder / LEARNED).write_text(json.dumps(dict(learned), ensure_ascii=False) + "\n", encoding="utf-8")
    return written | {LEARNED: 1}


def _remove_voided_rows(database: Database, excluded: Tables) -> Tables:
    """`_Excluded` nodes keep voided rows, so that those account for their copies if the rows are restored."""
    voids = Voids({id for [id] in database.read(query("load/voided"))}, list_prefixes(read_metadata(database)))
    for name, item in ("events", "resource"), ("answers", "exercise"):
        excluded.files[name] = [
            voids.remove_from(rows.with_columns(source="learner", target=item)).select(rows.columns)
            for rows in excluded.files[name]
        ]
    return excluded
