"""Item ids that occur in two courses. An item has one course, so the second course's item needs an id of its own."""

import json
from collections.abc import Mapping

import polars as pl

from ..cypher.database import Database
from ..cypher.library import query
from ..errors import InputError
from ..ontology.graph import ID, pair_frame
from ..ontology.tables import ITEM_TABLES, TABLES, ItemTables, Tables
from .input import EXAMPLES, Input
from .runs import PLACE, Runs
from .staff import PERSON

CLASH_KEY = "clash/"
MAX_CLASH_FRACTION = 0.05
"""Of the items in the courses that a load touches. More suggest two platforms, whose learners' ids would clash too."""
RESTRICTION_KEYS = {"resource": ("opened", "completion"), "assessment": ("grade",), "exercise": ()}


def assign_courses_by_learner(load_input: Input, metadata: Mapping[str, str], database: Database) -> None:
    """Give a row about a renamed item and no course the course of the renamed item, if its learner is in that one."""
    tables = load_input.tables
    for column, _, used_in in ITEM_TABLES.values():
        renamed = _list_renamed_items(metadata, column)
        is_ambiguous = pl.col(column).is_in(renamed[column].implode()) & pl.col("course").is_null()
        for name in (used_in, *(["completions"] if column == "resource" else [])) if len(renamed) else ():
            if people := tables[name].filter(is_ambiguous)["learner"].unique().to_list():
                memberships = pair_frame(database.read(query("load/courses_of_people"), people=people), PERSON)
                memberships = pl.concat([memberships, tables["enrolments"].select(PERSON)])
                choices = (
                    memberships.join(renamed, on="course").sort("course").unique(["learner", column], keep="first")
                )
                tables.files[name] = [
                    rows.join(choices, on=["learner", column], how="left", maintain_order="left")
                    .with_columns(pl.coalesce("course", "course_right"))
                    .drop("course_right")
                    for rows in tables.files[name]
                ]


def resolve_clashes(load_input: Input, metadata: Mapping[str, str], catalogue: Tables, runs: Runs) -> None:
    """Rename an item to `COURSE/ID` in the rows of each course but the first that has it, stored courses first.

    Each renaming is recorded in `load_input.metadata`, and those in `metadata` apply from then on.
    """
    for item_tables in ITEM_TABLES.values():
        column = item_tables.column
        mentions = _list_mentions(item_tables, catalogue + load_input.tables, runs)
        renamed = _list_renamed_items(metadata, column)
        clashes = mentions.join(renamed, on=renamed.columns, how="anti", maintain_order="left")
        clashes = clashes.with_columns(first_course=pl.col("course").first().over(column))
        clashes = clashes.filter(pl.col("course") != pl.col("first_course"))
        if len(clashes) > (0 if load_input.reading.is_posted else MAX_CLASH_FRACTION * mentions[column].n_unique()):
            raise InputError(_describe_refusal(column, clashes))
        if len(clashes):
            load_input.notes.append(_describe_renaming(column, clashes))
            for item, course, _ in clashes.iter_rows():
                load_input.metadata[f"{CLASH_KEY}{column}/{item}/{course}"] = json.dumps([item, course])
        if len(renamed := pl.concat([renamed, clashes.drop("first_course")])):
            new_ids = renamed.with_columns(new_id=pl.format("{}/{}", "course", column).cast(ID))
            _rename_items(load_input.tables, column, new_ids, runs)


def _list_renamed_items(metadata: Mapping[str, str], column: str) -> pl.DataFrame:
    pairs = (json.loads(value) for key, value in metadata.items() if key.startswith(f"{CLASH_KEY}{column}/"))
    return pair_frame(pairs, (column, "course")).unique()


def _list_mentions(item_tables: ItemTables, tables: Tables, runs: Runs) -> pl.DataFrame:
    """Return each distinct pair of an item and a course, those of descriptions first."""
    column, described_in, used_in = item_tables
    used = tables[used_in].select(column, *PLACE).unique().sort(*PLACE, column)
    mentions = [
        runs.identify(rows).drop("presentation") for rows in (tables[described_in].select(column, *PLACE), used)
    ]
    if column == "resource":
        mentions.append(tables["completions"].select(column, "course"))
    return pl.concat(mentions).drop_nulls().unique(maintain_order=True)


def _rename_items(tables: Tables, column: str, new_ids: pl.DataFrame, runs: Runs) -> None:
    def rename_rows(rows: pl.DataFrame) -> pl.DataFrame:
        keys = runs.identify(rows.select(column, *PLACE)) if "presentation" in rows.columns else rows
        renamed = keys.join(new_ids, on=[column, "course"], how="left", maintain_order="left")["new_id"]
        return rows.with_columns(renamed.fill_null(rows[column]).alias(column))

    for name in (name for name, table in TABLES.items() if column in table.columns):
        tables.files[name] = list(map(rename_rows, tables.files[name]))
    restriction = pl.col("restriction")
    for (course,), pairs in new_ids.group_by("course") if RESTRICTION_KEYS[column] else ():
        replacements = {
            _format_reference(key, old_id): _format_reference(key, new_id)
            for old_id, new_id in pairs.select(column, "new_id").iter_rows()
            for key in RESTRICTION_KEYS[column]
        }
        rewritten = pl.when(course=course).then(restriction.str.replace_many(replacements)).otherwise(restriction)
        for name in ("resources", "exercises"):
            tables.files[name] = [rows.with_columns(rewritten) for rows in tables.files[name]]


def _format_reference(key: str, id: str) -> str:
    return json.dumps({key: id}, ensure_ascii=False)[1:-1]


def _describe_renaming(noun: str, clashes: pl.DataFrame) -> str:
    examples = [
        f"{item!r} is in {first_course!r}, so that of {course!r} is stored as {f'{course}/{item}'!r}"
        for item, course, first_course in clashes.head(EXAMPLES).iter_rows()
    ]
    more = [f"and {len(clashes) - EXAMPLES:,} more"] * (len(clashes) > EXAMPLES)
    listing = "; ".join(examples + more)
    return f"Two courses have the same {noun} id: {listing}. If they come from two platforms, use --prefix."


def _describe_refusal(noun: str, clashes: pl.DataFrame) -> str:
    item, course, first_course = clashes.row(0)
    more = f", and so are {len(clashes) - 1:,} more" if len(clashes) > 1 else ""
    return (
        f"The {noun} {item!r} is in two courses, {first_course!r} and {course!r}{more}. Nothing was loaded. "
        f"Give each {noun} an id of its own, or load the courses one by one, each with its own --prefix. "
        "If an earlier load had the course wrong, see `Correcting a place` in docs/upkeep.md."
    )
