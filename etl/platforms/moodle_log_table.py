"""Moodle's `logstore_standard_log` table, as classified log rows."""

import polars as pl

from .moodle_events import SUBJECT_RULE, Action, Category, classify_events, match_rules, recategorize

COURSE_LEVEL, MODULE_LEVEL = 50, 70
SITE_COURSE_ID = 1
"""The front page. What is in no course has the id 0."""
SUBPLUGIN_TYPES = {"assignsubmission": "assign", "assignfeedback": "assign", "booktool": "book"}
MODULE_NAME = r"modulename\W+(?:s:\d+:\W+)?(\w+)"
"""In `other`, which is JSON or serialized PHP. A module's creation or deletion names its type only there."""


def parse_table_rows(rows: pl.DataFrame, default_course: str | None) -> pl.DataFrame:
    """Return the columns that `moodle_log.read` needs, oldest row first."""
    level, action = pl.col("contextlevel"), pl.col("action")
    is_in_course = (pl.col("courseid") > SITE_COURSE_ID).fill_null(True)
    names = pl.col("eventname").str.extract_groups(r"^\W*(?<component>\w+)\W+event\W+(?<name>\w+)$").struct
    rows = rows.with_columns(event_class=names["component"] + "/" + names["name"])
    actor = pl.when(match_rules("event_class", SUBJECT_RULE)).then("relateduserid").fill_null(pl.col("userid"))
    rows = rows.with_columns(
        user=actor.cast(pl.String), related_user=pl.col("relateduserid").replace(0, None).cast(pl.String)
    )
    keys = "event_class", "user", "related_user"
    rows = rows.join(
        classify_events(rows.select(keys).unique(), "event_class"), on=keys, nulls_equal=True, maintain_order="left"
    )

    event_class, is_anonymous = pl.col("event_class"), pl.col("anonymous").fill_null(0) != 0
    module_type = pl.coalesce(
        event_class.str.extract(r"^mod_(\w+)/"),
        event_class.str.extract(r"^([a-z]+)_").replace_strict(SUBPLUGIN_TYPES, default=None),
        pl.when(event_class.str.starts_with("core/course_module_")).then(pl.col("other").str.extract(MODULE_NAME)),
    )
    is_role_change = action.is_in([Action.ROLE_ASSIGNMENT, Action.ROLE_UNASSIGNMENT])
    is_plugin_instance = event_class.str.contains("^mod_bigbluebuttonbn/")
    rows = rows.sort("timecreated", maintain_order=True).select(
        "user",
        "related_user",
        recategorize(is_anonymous, Category.ANONYMOUS),
        time="timecreated",
        action=pl.when(is_in_course).then(action),
        staff_reason=pl.when(is_in_course & ~is_anonymous).then("staff_reason"),
        course=pl.when(is_in_course).then(
            pl.col("courseid").cast(pl.String).fill_null(pl.lit(default_course, pl.String))
        ),
        module=pl.when(is_in_course, level == MODULE_LEVEL).then(pl.col("contextinstanceid").cast(pl.String)),
        instance=pl.when(is_plugin_instance).then(pl.format("{}-{}", module_type, "objectid")),
        type=module_type,
        title=pl.lit(None, pl.String),
        is_deleted=pl.lit(False),
        role=pl.when(is_role_change, level == COURSE_LEVEL).then("objectid"),
        is_impersonated=pl.col("realuserid").fill_null(0) > 0,
    )
    return rows.with_columns(staff_course="course")
