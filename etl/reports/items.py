"""Matching a report's columns, by title, with the activities and grade items of the load and of the graph."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import polars as pl

from ...cypher.database import Database
from ...cypher.library import query
from ...ontology import Label
from ...ontology.graph import latest
from ...ontology.tables import ITEM_TABLES, STAND_IN_COURSE
from ..input import Input

ITEM_SCHEMA = pl.Schema(dict.fromkeys(("id", "course", "type", "title"), pl.String) | {"deleted": pl.Boolean})
GRADE_ITEM_SUFFIXES = {
    "forum": {"rating": "", "whole forum": "-1"},
    "workshop": {"(submission)": "", "(assessment)": "-1"},
}
"""For activities with two grade items: what each adds to the activity's title, and to the assessment's id."""
UNGRADED_TYPES = "page", "book", "resource", "url", "folder", "imscp", "label"


class Item(NamedTuple):
    id: str
    course: str | None
    type: str | None
    title: str
    resource: str | None = None
    """For a grade item, the activity that it grades."""


@dataclass
class Catalogue:
    resources: list[Item]
    assessments: list[Item]


def read_catalogue(load_input: Input, database: Database | None) -> Catalogue:
    """Return the titled items of the load and of its courses. An activity implies its grade items."""
    prefix = load_input.reading.prefix
    resources, assessments = (_read_items(label, load_input, database) for label in (Label.RESOURCE, Label.ASSESSMENT))
    grade_items = {item.id: item for item in assessments}
    for resource in (item for item in resources if item.type not in UNGRADED_TYPES):
        for suffix, id_suffix in GRADE_ITEM_SUFFIXES.get(resource.type or "", {"": ""}).items():
            id = f"{format_module_id(resource, prefix)}{id_suffix}"
            derived = resource._replace(id=id, title=f"{resource.title} {suffix}".strip())
            grade_items[id] = grade_items.get(id, derived)._replace(resource=resource.id)
    return Catalogue(resources, list(grade_items.values()))


def format_module_id(resource: Item, prefix: str) -> str:
    """Return the id that a backup gives to the first grade item of `resource`."""
    return f"{resource.course or prefix + STAND_IN_COURSE}/module-{resource.id.removeprefix(prefix)}"


def match_titles(headings: dict[int, str], items: list[Item], matches: Callable[[str, str], bool]) -> dict[int, Item]:
    """Return the item of each column, within the one course that matches most. An ambiguous title matches nothing."""
    candidates = {
        index: [item for item in items if matches(normalize_title(heading), normalize_title(item.title))]
        for index, heading in headings.items()
    }
    by_course = []
    for course in {item.course for matching in candidates.values() for item in matching}:
        in_course = {index: [it for it in matching if it.course == course] for index, matching in candidates.items()}
        chosen = {index: _select_item(headings[index], matching) for index, matching in in_course.items() if matching}
        ids = [item.id for item in chosen.values() if item]
        by_course.append({index: item for index, item in chosen.items() if item and ids.count(item.id) == 1})
    best, second, *_ = *sorted(by_course, key=len, reverse=True), {}, {}
    return best if len(best) > len(second) else {}


def is_activity_heading(heading: str, title: str) -> bool:
    """Moodle shortens a long title in some versions."""
    stem = heading.removesuffix("...").rstrip()
    return heading == title or (stem != heading and bool(stem) and title.startswith(stem))


def is_grade_heading(heading: str, title: str) -> bool:
    """The heading of an activity's grade starts with the translated name of its type."""
    return title in (heading, heading.partition(":")[2].strip())


@cache
def normalize_title(title: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", html.unescape(title)).casefold().split())


def _select_item(heading: str, items: list[Item]) -> Item | None:
    """Of several items with one title, an English heading's type selects one."""
    if len(items) > 1:
        items = [item for item in items if item.type and re.match(re.escape(item.type), heading, re.IGNORECASE)]
    return items[0] if len(items) == 1 else None


def _read_items(label: Label, load_input: Input, database: Database | None) -> list[Item]:
    column, table, _ = ITEM_TABLES[label]
    tables, reading = load_input.tables, load_input.reading
    rows = tables[table].rename({column: "id"})
    frames = [rows.select(pl.col(name).cast(dtype) for name, dtype in ITEM_SCHEMA.items() if name in rows.columns)]
    if database:
        courses = [*tables.distinct("course").drop_nulls(), reading.prefix + (reading.course or STAND_IN_COURSE)]
        stored = to_frame(database.read(query("load/item_titles", label=label), courses=courses), ITEM_SCHEMA)
        frames.insert(0, stored.with_columns(pl.col("course").replace(reading.prefix + STAND_IN_COURSE, None)))
    items = latest(pl.concat([ITEM_SCHEMA.to_frame(), *frames], how="diagonal"), "id")
    items = items.filter(pl.col("deleted").ne_missing(True)).drop("deleted").drop_nulls("title")
    if reading.course and (is_requested := items["course"] == reading.prefix + reading.course).any():
        items = items.filter(is_requested)
    return [Item(*values) for values in items.iter_rows()]


def to_frame(records: Iterable[Iterable[Any]], schema: pl.Schema) -> pl.DataFrame:
    return pl.DataFrame(list(map(tuple, records)), schema, orient="row")
