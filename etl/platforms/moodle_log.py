"""A Moodle log, as a report or as the database's table: its courses, activities, people and events."""

import polars as pl

from ...ontology.graph import ID
from .export import Export
from .log_source import ClockRank, LogSource
from .moodle_columns import FORMAT as FORMAT
from .moodle_events import Action, Category, recategorize
from .moodle_log_report import parse_report_rows
from .moodle_log_table import parse_table_rows
from .moodle_roles import add_people

NON_RESOURCE_TYPES = ["label", "qbank", "subsection"]

category, module, action = pl.col("category"), pl.col("module"), pl.col("action")
is_activity = category == Category.ACTIVITY
is_deletion = (action == Action.MODULE_DELETION).fill_null(False)


def read(rows: pl.DataFrame, export: Export) -> None:
    """`rows` has the columns of `LOG_REPORT` or `LOG_TABLE`."""
    if "eventname" in rows.columns:
        rows, rank = parse_table_rows(rows, export.found.reading.course), ClockRank.UNIX_TIME
    else:
        rows = parse_report_rows(rows, export)
        rank = ClockRank.STATED_ZONE if export.found.reading.timezone else ClockRank.UNKNOWN_ZONE
    rows = rows.with_columns(module.fill_null(pl.col("instance")))
    rows = rows.with_columns(pl.col("type").first(ignore_nulls=True).over(module))
    for condition, new_category in (
        (module.is_null(), Category.NO_ACTIVITY),
        (pl.col("type").is_in(NON_RESOURCE_TYPES), Category.NOT_MATERIAL),
        (pl.col("is_impersonated"), Category.IMPERSONATED),
    ):
        rows = rows.with_columns(recategorize(condition, new_category))
    export.dated = rows.select(pl.col("time").max()).item() or 0
    for cause, count in rows.filter(~is_activity)["category"].value_counts().sort("category").iter_rows():
        export.left_out[f"rows that {cause}"] += count

    views = rows.filter(action == Action.COURSE_VIEW).drop_nulls("course")
    for course, title in views.group_by("course", maintain_order=True).agg(pl.col("title").last()).iter_rows():
        export.add("courses", course=course, title=title)
    _add_resources(rows, export)
    add_people(rows, export)
    # The minute is the key, as one report has seconds and another, or the same one saved from Excel, has none.
    minute = (pl.col("time") // 60).cast(pl.String)
    export.events = rows.filter(is_activity).select("time", learner="user", resource=module, id=minute)
    export.found.logs.append(_describe_source(rows, export, rank))


def _add_resources(rows: pl.DataFrame, export: Export) -> None:
    rows = rows.filter(module.is_not_null(), ~pl.col("type").is_in(NON_RESOURCE_TYPES).fill_null(False))
    modules = rows.group_by("module", maintain_order=True).agg(
        pl.col("course", "type").last(ignore_nulls=True),
        pl.col("title").filter(~is_deletion).last(ignore_nulls=True),
        deleted=(is_deletion | pl.col("is_deleted")).any(),
        is_relevant=(is_activity | is_deletion).any(),
    )
    for resource, course, module_type, title, is_deleted, _ in modules.filter("is_relevant").iter_rows():
        values = {"type": module_type, "title": title, "deleted": is_deleted or None}
        export.add("resources", resource=resource, course=course, logged=True, listed=False, **values)


def _describe_source(rows: pl.DataFrame, export: Export, rank: ClockRank) -> LogSource:
    def add_prefix(column: str) -> pl.Expr:
        return (
            (export.found.reading.prefix + pl.col(column).str.strip_chars().str.normalize("NFC")).cast(ID).alias(column)
        )

    event_columns = (
        add_prefix("user").alias("learner"),
        add_prefix("module").alias("resource"),
        add_prefix("course"),
        "time",
    )
    memberships = rows.filter(action.is_not_null(), pl.col("related_user").is_not_null())
    impersonations = rows.filter(category == Category.IMPERSONATED)
    aliases = rows.filter(pl.col("instance") != module).select(add_prefix("instance"), add_prefix("module"))
    return LogSource(
        export.path,
        rank,
        len(rows),
        events=rows.filter(is_activity).select(event_columns),
        memberships=memberships.select("time", add_prefix("course"), learner=add_prefix("related_user")),
        impersonations=impersonations.select(event_columns),
        aliases=dict(aliases.unique().rows()),
    )
