"""Hiding the modules and questions that an earlier backup of a course has and a later one lacks.

Moodle omits what was deleted, and also what was left out of the backup. So the items are hidden, not deleted, and a
later backup that has them shows them again.
"""

import json
from operator import itemgetter

import polars as pl

from ..cypher.database import Database
from ..cypher.library import query
from ..cypher.metadata import read_metadata
from ..ontology import Label
from ..ontology.graph import ID
from ..ontology.tables import ITEM_TABLES, Tables
from .input import Input
from .platforms.backup_outline import COVERAGE_KEY, Coverage


def hide_missing_items(load_input: Input, database: Database | None) -> None:
    """Add a `hidden` row for each item that is older than the latest complete backup of its course."""
    tables = load_input.tables
    courses = tables["presentations"].drop_nulls("as_of")["course"].unique().sort()
    stored_metadata = read_metadata(database) if database and len(courses) else {}
    for course in courses:
        key = COVERAGE_KEY + course
        if not (records := [source[key] for source in (stored_metadata, load_input.metadata) if key in source]):
            continue
        coverage = max((Coverage(*json.loads(record)) for record in reversed(records)), key=lambda record: record.as_of)
        load_input.metadata[key] = json.dumps(coverage)
        for label in (Label.RESOURCE, Label.EXERCISE) if coverage.has_questions else (Label.RESOURCE,):
            column, table, _ = ITEM_TABLES[label]
            if missing := _list_missing_items(tables, database, label, course, coverage):
                rows = pl.DataFrame({column: missing}, {column: ID})
                tables.add(table, rows.with_columns(hidden=True, as_of=coverage.as_of))
                load_input.notes.append(
                    f"The latest backup of course {course} lacks some {table}, now hidden: {len(missing):,}. "
                    "If they were only left out of it, load a backup of the whole course."
                )


def _list_missing_items(
    tables: Tables, database: Database | None, label: Label, course: str, coverage: Coverage
) -> list[str]:
    column, table, _ = ITEM_TABLES[label]
    positions = dict(tables["chapters"].filter(course=course).select("chapter", "position").rows())
    rows = tables[table].filter(course=course).drop_nulls("as_of").select(column, "as_of", "chapter").rows()
    loaded = [(item, as_of, positions.get(chapter)) for item, as_of, chapter in rows]
    stored = database.read(query("load/backed_up_items", label=label), course=course) if database else []
    latest = {version[0]: version for version in sorted([*stored, *loaded], key=itemgetter(1))}
    return [
        item
        for item, as_of, position in latest.values()
        if as_of < coverage.as_of and (position is None or position >= coverage.first_position)
    ]
