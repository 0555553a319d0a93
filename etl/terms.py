"""Reporting a course whose activity spans several terms under one id."""

import time
from datetime import UTC, datetime

import polars as pl

from ..cypher.database import Database
from ..cypher.timeline import read_attendance
from ..ontology.clock import MIN_TERM_SIZE, StudyDays, infer_clock
from ..ontology.tables import STAND_IN_COURSE
from .input import Input

ACTIVITY_SCHEMA = pl.Schema({"learner": pl.String, "time": pl.Int64})


def note_terms(load_input: Input, database: Database | None) -> None:
    """Add a note for each course with no named presentation whose loaded and stored events span several terms."""
    tables = load_input.tables
    if load_input.reading.is_posted:
        return
    is_named = pl.col("presentation") != pl.col("course")
    presentations = tables["presentations"]
    dated_courses = presentations.filter(is_named | pl.col("ends").is_not_null())["course"].cast(pl.String)
    places = tables["resources"].select("resource", place="course").drop_nulls().unique("resource")
    events = tables["events"].filter(pl.col("time").is_not_null(), ~is_named.fill_null(False))
    course = pl.coalesce(pl.col("course", "place").cast(pl.String), pl.lit(load_input.reading.prefix + STAND_IN_COURSE))
    events = events.join(places, on="resource", how="left").select("learner", "time", course=course)
    events = events.filter(~pl.col("course").is_in(dated_courses.implode()))
    events = events.filter(pl.col("learner").n_unique().over("course") >= MIN_TERM_SIZE)
    for (course_id,), rows in events.group_by("course", maintain_order=True):
        rows, ends = rows.select(ACTIVITY_SCHEMA.names()).cast(ACTIVITY_SCHEMA), None
        if database:
            _, ends, records, _ = read_attendance(database, course_id)
            stored = [(record["learner"], each) for record in records for each in record["times"]]
            rows = pl.concat([rows, pl.DataFrame(stored, ACTIVITY_SCHEMA, orient="row")])
        days = StudyDays.from_events(rows["learner"].rank("dense").to_numpy(), rows["time"].to_numpy(), time.time())
        clock = infer_clock(days, None, ends)
        if len(clock.term_starts) > 1:
            dates = ", ".join(f"{datetime.fromtimestamp(each, UTC):%Y-%m-%d}" for each in clock.term_starts)
            load_input.notes.append(
                f"{course_id} holds {len(clock.term_starts)} terms under one id, which began on {dates}. The "
                f"{len(clock.former_learners):,} learners of the earlier ones count as those of earlier runs, and are "
                "not current. To name the terms, load a presentations table with their dates."
            )
