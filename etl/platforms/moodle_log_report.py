"""A Moodle log report, as classified log rows. The ids are in the Description, and the titles in the Event context."""

import html

import polars as pl

from ...errors import InputError
from ..times import YEAR_ADVICE, parse_times
from .export import Export
from .moodle_columns import CONTEXT
from .moodle_events import SUBJECT_RULE, Action, classify_events, match_rules
from .moodle_log_table import SITE_COURSE_ID
from .moodle_names import mark_impersonations

MIN_COURSE_VOTES = 3
"""In a log of several courses, this many users must have come to an activity from one course's page."""

SENTENCE = r"(?i)^(?:the )?user (?:with )?(?:the )?(?:id )*'?(?<user>-?\d+)'? (?:has )?(?<description>.*)"
USER = r"(?i)user with (?:the )?id '(-?\d+)'"
MODULE = r"(?i)(?:course ?module (?:with )?(?:the )?id|cmid) (?:of )?'?(\d+)"
COURSE = r"course (?:with )?(?:the )?id '(\d+)'"
INSTANCE = r"the (?<type>\w+) activity with (?:the )?id '(?<id>\d+)'"
"""As BigBlueButton names an activity: by its id in the plug-in's own table."""

module, context, action = pl.col("module"), pl.col("context"), pl.col("action")
is_course_view = (action == Action.COURSE_VIEW).fill_null(False)
is_course_event = action.is_in([Action.COURSE_VIEW, Action.ENROLMENT, Action.UNENROLMENT]).fill_null(False)


def parse_report_rows(rows: pl.DataFrame, export: Export) -> pl.DataFrame:
    """Return the columns that `moodle_log.read` needs, oldest row first."""
    if rows["time"].is_null().all():
        export.found.notes.append(f"{export.path} has no times, so a later export cannot be told from a repeat of it.")
    _check_date_order(rows, export)
    descriptions = rows["description"].unique()
    parsed = _parse_descriptions(descriptions).with_columns(description=descriptions)
    rows = rows.join(parsed, on="description", nulls_equal=True, maintain_order="left").drop("description")
    rows = rows.reverse().sort("time", maintain_order=True)  # a report has the newest first
    rows = _assign_courses(_parse_contexts(rows), export)
    return mark_impersonations(rows, export.found.identities)


def _check_date_order(rows: pl.DataFrame, export: Export) -> None:
    """`time_text` is given for the packs that write the year first, where the cells of one day do not show it."""
    reading, texts = export.found.reading, rows["time_text"].drop_nulls()
    if reading.dates or texts.str.head(8).n_unique() != 1:
        return
    year_first = parse_times(texts.head(1), "year-first", timezone=reading.timezone)[0]
    if year_first is not None and year_first not in rows["time"]:
        raise InputError(f"{export.path}: {texts[0]!r} could have the year or the day first. {YEAR_ADVICE}.")


def _parse_descriptions(descriptions: pl.Series) -> pl.DataFrame:
    texts = descriptions.str.replace_many(["&#039;", "&#39;", "’", "‘", "&nbsp;"], [*"''''", " "])  # noqa: RUF001
    rows = texts.str.replace_all(r"\s{2,}|[^\S ]", " ").str.extract_groups(SENTENCE).struct.unnest()
    # What follows these words was typed by the user, and may look like an id.
    text = pl.col("description").str.replace(r"(for forum posts containing|for the term|^\w+ the event ').*", "$1")
    rows = rows.with_columns(text).with_columns(related_user=pl.col("description").str.extract(USER))
    text = pl.col("description")
    instance = text.str.extract_groups(INSTANCE).struct
    return classify_events(rows, "description").with_columns(
        module=text.str.extract(MODULE),
        instance=pl.format("{}-{}", instance["type"], instance["id"]),
        type=pl.coalesce(text.str.extract(r"^\w+ the '(\w+)' activity"), instance["type"]),
        # Restoring and importing name a second course.
        course=pl.when(~text.str.contains("^(?:restored|imported|created a backup)")).then(text.str.extract(COURSE)),
        role=text.str.extract(r"^(?:un)?assigned the role with id '(\d+)'").cast(pl.Int64, strict=False),
        is_actor=~match_rules("description", SUBJECT_RULE),
    )


def _parse_contexts(rows: pl.DataFrame) -> pl.DataFrame:
    """Add `title` and `is_deleted`, and take the `module` of a row that names none from the others of its context."""
    # A deleted context is a bare "Other" or, in recent releases, "Deleted page (id '57')", in the interface's language.
    is_other = context.str.contains(r"^[\p{L}\p{M}]{2,12}(?:[- ][\p{L}\p{M}]{1,8})?$")
    quoted_id = context.str.extract(r"""[(（][^(（]*['"«„“]\s*(\d+)\s*['"»“”][^(（]*$""")  # noqa: RUF001
    rows = rows.with_columns(context.str.replace_all("&#0?39;", "'"))
    rows = rows.with_columns(is_deleted=(is_other | (quoted_id == module)).fill_null(False))
    contexts = rows.filter(context.str.contains(CONTEXT))["context"].unique()
    titles = [" ".join(html.unescape(title).split()) for title in contexts.str.replace(CONTEXT, "")]
    title = context.replace_strict(contexts, pl.Series(titles, dtype=pl.String), default=None)
    rows = rows.with_columns(title=pl.when(~pl.col("is_deleted")).then(title))

    is_course_context = is_course_event.any().over(context)
    modules = rows.filter(~is_other, ~is_course_context, action.ne_missing(Action.MODULE_DELETION))
    modules = modules.select(context, module).drop_nulls().unique().unique("context", keep="none")
    by_context = context.replace_strict(modules["context"], modules["module"], default=None)
    rows = rows.with_columns(module.fill_null(by_context))
    by_instance = pl.when(pl.col("instance").is_not_null()).then(module.first(ignore_nulls=True).over("instance"))
    return rows.with_columns(module.fill_null(by_instance))


def _assign_courses(rows: pl.DataFrame, export: Export) -> pl.DataFrame:
    """Fill `course`, which a row about an activity does not name, and add the `staff_course` of the row's actor."""
    course = pl.col("course")
    course_contexts = rows.filter(is_course_event).select(context, course).drop_nulls().unique()
    # A role that is assigned in an activity, such as a forum's moderator, is no role in the course.
    is_course_role = module.is_null() & (
        context.is_in(course_contexts["context"].implode()) | course_contexts.is_empty()
    )
    rows = rows.with_columns(role=pl.when(is_course_role).then("role"))

    courses = rows["course"].drop_nulls().unique()
    if len(courses) < 2:
        only = pl.lit(courses.first() or export.found.reading.course, pl.String)
        return rows.with_columns(course=only, staff_course=only)
    came_from = pl.when(is_course_view).then(course).forward_fill().over("user")
    votes = rows.select("module", "user", course=came_from).drop_nulls().unique().group_by("module", "course").len()
    votes = votes.filter(pl.col("len") >= MIN_COURSE_VOTES, pl.col("len") >= 2 / 3 * pl.col("len").sum().over("module"))
    voted = module.replace_strict(votes["module"], votes["course"], default=None)
    named = context.replace_strict(*course_contexts.unique("context", keep="none"), default=None)
    stated = (
        pl.when(module.is_null())
        .then(pl.coalesce(course, named))
        .otherwise(course.first(ignore_nulls=True).over(module))
    )
    rows = rows.with_columns(course=pl.coalesce(stated, voted), came_from=came_from)
    export.found.notes.append(
        f"{export.path} covers {len(courses):,} courses, so each activity went to the one that its users came from. "
        f"That left {rows.filter(course.is_null())['module'].drop_nulls().n_unique():,} with none. "
        "A backup, the log table or a report of one course says for certain."
    )
    is_in_course = course.ne_missing(str(SITE_COURSE_ID))
    rows = rows.with_columns(staff_course=pl.coalesce(course, "came_from").replace(str(SITE_COURSE_ID), None))
    return rows.with_columns(pl.when(is_in_course).then(pl.col("course", "module", "instance", "action")))
