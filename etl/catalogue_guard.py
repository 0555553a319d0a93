"""Keeping activity from changing the catalogue: an unknown xAPI object is no resource, and a post rewrites nothing."""

from collections import Counter

import polars as pl

from ..cypher.database import Database
from ..cypher.library import query
from ..errors import InputError
from ..ontology import Label
from ..ontology.privacy import quoted
from ..ontology.tables import ITEM_TABLES, STAND_IN_COURSE, Cell, Tables
from .cells import parse
from .input import Input

MAX_REPORTED_TYPES = 5
MAX_POSTED_DESCRIPTIONS = 2_000
"""Per table. Knowledge points are proposed from their text, in memory that grows with it."""


def drop_unconfirmed_events(load_input: Input, database: Database | None) -> None:
    """Remove the events on `load_input.unconfirmed` objects that neither the load nor the graph has as resources."""
    if not load_input.unconfirmed:
        return
    tables, ids = load_input.tables, parse(pl.Series(list(load_input.unconfirmed)), Cell.ID, load_input.reading)
    types = dict(zip(ids, load_input.unconfirmed.values(), strict=True))
    confirmed = {*tables["resources"]["resource"], *_read_stored(database, Label.RESOURCE, list(types))}
    is_dropped = pl.col("resource").is_in([id for id in types if id not in confirmed])
    if counts := Counter(types[id] for id in tables["events"].filter(is_dropped)["resource"]):
        _remove_rows(tables, "events", is_dropped)
        names = ", ".join(quoted(name) for name, _ in counts.most_common(MAX_REPORTED_TYPES))
        load_input.skipped.append(
            f"statements whose type and verb do not show that their object is course material: {counts.total():,} "
            f"(types: {names}). To count them, list the objects' ids in a resources table, and load them again"
        )


def protect_catalogue(load_input: Input, database: Database | None) -> None:
    """Remove from a post whatever describes a stored course or item, or would move an item into a course."""
    if not (load_input.reading.is_posted and database):
        return
    _ignore_presentations_of_self_paced_courses(load_input, database)
    tables, placeholder = load_input.tables, load_input.reading.prefix + STAND_IN_COURSE
    for label in Label.RESOURCE, Label.EXERCISE:
        column, described_in, used_in = ITEM_TABLES[label]
        # Rows that name no course and describe nothing, as most posts do, need no query.
        rows = pl.concat([tables[described_in][column], tables[used_in].drop_nulls("course")[column]])
        stored = _read_stored(database, label, rows.unique().to_list())
        _remove_rows(tables, described_in, pl.col(column).is_in(list(stored)))
        if len(tables[described_in]) > MAX_POSTED_DESCRIPTIONS:
            raise InputError(
                f"A post may describe up to {MAX_POSTED_DESCRIPTIONS:,} new {described_in}. Nothing was loaded. "
                "Send it in parts, or load a file with `learngraph etl`."
            )
        is_unassigned = pl.col(column).is_in([id for id, courses in stored.items() if courses == [placeholder]])
        tables.files[used_in] = [
            frame.with_columns(pl.when(~is_unassigned).then(pl.col("course", "presentation")))
            for frame in tables.files[used_in]
        ]
    described = tables["courses"]["course"].unique().to_list()
    used = set(tables.distinct("course", ("events", "answers", "enrolments")))
    dropped_courses = {*_read_stored(database, Label.COURSE, described), *(set(described) - used)}
    _remove_rows(tables, "courses", pl.col("course").is_in(list(dropped_courses)))


def _ignore_presentations_of_self_paced_courses(load_input: Input, database: Database) -> None:
    """A course's first named presentation replaces its implied one, for the whole class, so only a load may name it."""
    tables, names = load_input.tables, ("events", "answers")
    if not (courses := {course for name in names for course in tables[name].drop_nulls("presentation")["course"]}):
        return
    records = database.read(query("load/presentations"))
    if self_paced := sorted(courses & {record["course"] for record in records if record["presentation"] is None}):
        presentation = pl.when(~pl.col("course").is_in(self_paced).fill_null(False)).then("presentation")
        for name in names:
            tables.files[name] = [frame.with_columns(presentation) for frame in tables.files[name]]
        load_input.notes.append(
            f"The rows of {', '.join(map(quoted, self_paced))} were stored without their presentation, as no load has "
            "named one for that course. They are placed by their time once a presentations table is loaded."
        )


def _read_stored(database: Database | None, label: Label, ids: list[str]) -> dict[str, list[str]]:
    """Return the courses of each of `ids` that is stored."""
    return dict(map(tuple, database.read(query("activity/stored", label=label), ids=ids))) if database and ids else {}


def _remove_rows(tables: Tables, table: str, condition: pl.Expr) -> None:
    tables.files[table] = [kept for frame in tables.files[table] if len(kept := frame.remove(condition))]
