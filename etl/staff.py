"""Who is staff in which course. The user's word beats the platform's, which beats an inference from behaviour."""

from collections.abc import Iterable

import polars as pl

from ..cypher.database import Database
from ..cypher.library import query
from ..errors import NotFoundError
from ..ontology import Label
from ..ontology.graph import ID, Graph, pair_frame
from ..ontology.schema import NO_TIME
from ..ontology.tables import TABLES, Cell, Tables
from .cells import parse
from .input import Input
from .reading import Reading

PERSON = ["course", "learner"]
ROLE_ORIGIN = (
    pl.when("inferred").then(pl.lit("inferred")).when("exported").then(pl.lit("exported")).otherwise(pl.lit("user"))
).cast(pl.Enum(["inferred", "exported", "user"]))
"""Who states a role, in ascending precedence."""
ROLE_LISTS = {
    "people": "learner",
    "are_staff": "staff",
    "role_origins": "origin",
    "role_times": "time",
    "role_reasons": "reason",
}
"""Each parallel list on a `Course`, and its column."""


def stated_roles(reading: Reading) -> pl.DataFrame:
    """The options, as rows of the `staff` table."""
    ids = pl.Series([*reading.staff, *reading.learners], dtype=pl.String).str.strip_chars()
    is_staff = pl.int_range(len(ids), eager=True) < len(reading.staff)
    return pl.DataFrame({"learner": parse(ids, Cell.LEARNER, reading), "staff": is_staff}).drop_nulls()


def assign_stored_courses(load_input: Input, database: Database | None) -> None:
    """In a load of nothing but people, apply each role without a course to the stored courses of its person."""
    tables, reading = load_input.tables, load_input.reading
    roles = tables["staff"]
    if not roles["course"].has_nulls() or any(tables.files[name] for name in TABLES.keys() - {"staff", "learners"}):
        return
    people = roles.filter(pl.col("course").is_null())["learner"].unique().sort().to_list()
    records = database.read(query("load/courses_of_people"), people=people) if database else []
    courses = pair_frame(records, PERSON).select("learner", stored_course="course")
    if reading.course:
        courses = courses.filter(stored_course=reading.prefix + reading.course)
    if unknown_people := sorted(set(people) - set(courses["learner"])):
        message = f"no stored course has {', '.join(unknown_people)}"
        if not load_input.files:
            raise NotFoundError(f"No role was changed: {message}. To state a role for new data, name its files too.")
        load_input.skipped.append(f"roles that name no course: {message}")
    roles = roles.join(courses, on="learner", how="left", maintain_order="left")
    roles = roles.with_columns(pl.coalesce("course", "stored_course")).drop("stored_course")
    load_input.tables = Tables(tables.files | {"staff": [roles.drop_nulls("course")]})


def resolve_roles(rows: pl.DataFrame, courses: Iterable[str]) -> pl.DataFrame:
    """Return the role that holds for each person and course. A row with no course applies to each of `courses`.

    Of the user's statements, the last row holds. Of the platform's, the later `time` does, and then staff.
    """
    everywhere = pl.lit(sorted(courses), pl.List(pl.String))
    course = (
        pl.when(pl.col("course").is_null()).then(everywhere).otherwise(pl.concat_list(pl.col("course").cast(pl.String)))
    )
    rows = rows.with_columns(course=course, origin=ROLE_ORIGIN)
    rows = rows.explode("course").drop_nulls("course").cast({"course": ID})
    tie_breakers = (pl.when(pl.col("origin") != "user").then(name) for name in ("time", "staff", "reason"))
    rows = rows.sort("origin", *tie_breakers, maintain_order=True)
    return rows.unique(PERSON, keep="last").sort(PERSON).select("course", *ROLE_LISTS.values())


def add_roles(graph: Graph, roles: pl.DataFrame) -> None:
    roles = roles.with_columns(
        pl.col("learner", "origin").cast(pl.String), pl.col("time").fill_null(NO_TIME), pl.col("reason").fill_null("")
    )
    graph.add_nodes(Label.COURSE, roles.group_by(id="course").agg(**ROLE_LISTS))


def list_roles(courses: pl.DataFrame) -> pl.DataFrame:
    """Return the roles on `Course` nodes as rows of the `staff` table."""
    courses = courses.drop_nulls("people").select(*ROLE_LISTS, course="id")
    roles = courses.explode(*ROLE_LISTS).rename(ROLE_LISTS)
    return roles.select(
        pl.col("learner").cast(ID),
        "staff",
        "course",
        *(pl.when(origin=name).then(True).alias(name) for name in ("inferred", "exported")),
        pl.col("time").replace(NO_TIME, None),
        pl.col("reason").replace("", None),
    )
