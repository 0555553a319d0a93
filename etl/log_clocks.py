"""Counting each event of a Moodle log once, though its exports differ in their time zone or in what they show.

A report is in the zone of the account that downloaded it, and does not say which. So its events are compared with
those of the load's other logs and with the stored ones, and the side whose times are less certain is moved.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from ..cypher.database import Database
from ..cypher.library import query
from ..cypher.metadata import read_metadata
from ..ontology import Label
from ..ontology.graph import ID, id_frame
from ..ontology.tables import STAND_IN_COURSE
from .clock_offsets import ENTRY, HOUR, MINUTE, PAIR, Alignment, find_alignment
from .exclusions import decode_nodes, read_excluded_nodes
from .input import Input
from .platforms.log_source import ClockRank, LogSource

RANK_KEY, ALIAS_KEY = "log_clock/", "log_alias/"
"""In the graph's metadata: the best `ClockRank` of a course's logs, and the module id of a plug-in's instance."""
EVENT_SCHEMA = pl.Schema({"learner": ID, "resource": ID, "course": ID, "time": pl.Int64, "clicks": pl.Int64})
MEMBERSHIP_TIMES = ("enrolments", "time"), ("enrolments", "withdrawn"), ("enrolments", "as_of"), ("staff", "time")

time, resource = pl.col("time"), pl.col("resource")
minute_id = MINUTE.cast(pl.String).cast(ID).alias("id")


@dataclass
class Log:
    source: LogSource
    frame_index: int
    """In the `events` table."""
    events: pl.DataFrame
    impersonations: pl.DataFrame


def align_log_clocks(load_input: Input, database: Database | None) -> None:
    """Rewrite the logs' rows in `load_input`, and supersede the stored events that they correct."""
    if not (logs := list(_find_logs(load_input))):
        return
    metadata = read_metadata(database) if database else {}
    aliases = _resolve_aliases(load_input, logs, metadata)
    stand_in_course = load_input.reading.prefix + STAND_IN_COURSE
    original = _read_stored_events(database, logs, aliases, stand_in_course).with_row_index()
    stored = original.with_columns(_rename_resources(aliases))
    _replace_aliased_resources(load_input, original, aliases)

    for index, log in enumerate(logs):
        stored = _align_log(load_input, log, logs[:index], stored, metadata)
    # A report without its name column, like a graph in format 1, has "log in as" among the learner's own events.
    impersonated = pl.concat(
        log.impersonations.select(*PAIR, MINUTE).join(log.events.select(*PAIR, MINUTE), on=ENTRY, how="anti")
        for log in logs
    )

    def remove_impersonated(events: pl.DataFrame) -> pl.DataFrame:
        return (
            events.with_columns(MINUTE).join(impersonated, on=ENTRY, how="anti", maintain_order="left").drop("minute")
        )

    frames = load_input.tables.files["events"]
    for log in logs:
        frames[log.frame_index] = remove_impersonated(log.events).with_columns(minute_id)
    stored, keys = remove_impersonated(stored), ["index", "resource", "time"]
    load_input.tables.add(
        "events", stored.join(original, on=keys, how="anti").select(*PAIR, "time", "clicks", minute_id)
    )
    superseded = original.join(stored, on=keys, how="anti").select(*PAIR, "time")
    load_input.superseded = pl.concat([load_input.superseded, superseded])


def _find_logs(load_input: Input) -> Iterator[Log]:
    """Yield the most certain log first and, among equals, the shortest, which is the earliest download."""
    frames = dict(enumerate(load_input.tables.files["events"]))
    for source in sorted(load_input.logs, key=lambda log: (-log.rank, log.row_count, str(log.path))):
        if source.events.is_empty():
            continue
        index = next(index for index, rows in frames.items() if _is_frame_of(source, rows))
        yield Log(source, index, frames.pop(index), source.impersonations)


def _is_frame_of(source: LogSource, rows: pl.DataFrame) -> bool:
    columns = [*PAIR, "time"]
    return rows.select(*columns, "id").equals(source.events.select(*columns, minute_id))


def _resolve_aliases(load_input: Input, logs: list[Log], metadata: dict[str, str]) -> dict[str, str]:
    """Give the logs' events the module id that any log, of this load or an earlier one, has for an instance."""
    learned = {instance: module for source in load_input.logs for instance, module in source.aliases.items()}
    load_input.metadata |= {ALIAS_KEY + instance: module for instance, module in learned.items()}
    aliases = {key.removeprefix(ALIAS_KEY): module for key, module in metadata.items() if key.startswith(ALIAS_KEY)}
    aliases |= learned
    renamed = _rename_resources(aliases)
    for log in logs:
        log.events, log.impersonations = log.events.with_columns(renamed), log.impersonations.with_columns(renamed)
    files = load_input.tables.files
    files["resources"] = [rows.with_columns(renamed) for rows in files["resources"]]
    return aliases


def _rename_resources(aliases: dict[str, str]) -> pl.Expr:
    return resource.cast(pl.String).replace(aliases).cast(ID) if aliases else resource


def _replace_aliased_resources(load_input: Input, stored: pl.DataFrame, aliases: dict[str, str]) -> None:
    aliased = stored.filter(resource.cast(pl.String).is_in(list(aliases))).select("resource", "course").unique()
    if len(aliased):
        replacements = aliased.with_columns(_rename_resources(aliases), logged=True, listed=False)
        load_input.tables.add("resources", replacements)
        obsolete = [load_input.obsolete.nodes_of(Label.RESOURCE).select("id"), id_frame(aliased["resource"])]
        load_input.obsolete.nodes[Label.RESOURCE] = pl.concat(obsolete)


def _read_stored_events(
    database: Database | None, logs: list[Log], aliases: dict[str, str], stand_in_course: str
) -> pl.DataFrame:
    """Return those whose id is their minute, which only a log gives, including the excluded events of staff."""
    if not database:
        return EVENT_SCHEMA.to_frame()
    named = pl.concat(rows.select("resource", "course") for log in logs for rows in (log.events, log.impersonations))
    resources, courses = (column.drop_nulls().unique().to_list() for column in named)
    records = database.read(query("load/log_events"), resources=[*resources, *aliases], courses=courses)
    rows = [
        (learner, item, course, seconds, count)
        for learner, item, course, times, counts, sources in records
        for seconds, count, source in zip(times, counts, sources, strict=True)
        if source == str(seconds // 60)
    ]
    courses = [*courses, stand_in_course]
    excluded = decode_nodes(read_excluded_nodes(database, courses, [], courses))["events"]
    excluded = excluded.filter(pl.col("id") == minute_id).select(EVENT_SCHEMA.names())
    return pl.concat([pl.DataFrame(rows, EVENT_SCHEMA, orient="row"), excluded])


def _align_log(
    load_input: Input, log: Log, earlier_logs: list[Log], stored: pl.DataFrame, metadata: dict[str, str]
) -> pl.DataFrame:
    """Move `log` or `stored`, course by course, as each course may have come from another account. Return `stored`."""
    rank, path = log.source.rank, log.source.path
    # A zone that the user stated overrules a match of one or two events.
    accept_weak_evidence = rank is not ClockRank.STATED_ZONE
    stored_by_course = _partition_by_course(stored, log)
    earlier_by_course = _partition_by_course(
        pl.concat([EVENT_SCHEMA.to_frame(), *(other.events.select(EVENT_SCHEMA.names()) for other in earlier_logs)]),
        log,
    )
    own_by_course = log.events.partition_by("course", as_dict=True)
    log_offsets: list[int] = []
    stored_offsets: list[int] = []
    for key, events in own_by_course.items():
        course, stored_events = key[0], stored_by_course.get(key)
        rank_key = f"{RANK_KEY}{course}"
        stored_rank = ClockRank[metadata.get(rank_key, ClockRank.UNKNOWN_ZONE.name)]
        is_authoritative = rank >= max(stored_rank, ClockRank.STATED_ZONE)
        references = [earlier_by_course.get(key), None if is_authoritative else stored_events]
        references = [rows.select(*PAIR, "time") for rows in references if rows is not None]
        is_movable = bool(references) and rank < ClockRank.UNIX_TIME
        if is_movable and (alignment := find_alignment(events, pl.concat(references), accept_weak_evidence)):
            events = own_by_course[key] = events.with_columns(time + alignment.get_offsets(events))
            _shift_other_rows(load_input, log, course, alignment)
            log_offsets += alignment.offsets
        if not is_authoritative:
            continue
        load_input.metadata.setdefault(rank_key, rank.name)
        if stored_events is not None and (alignment := find_alignment(stored_events, events, accept_weak_evidence)):
            # Once a course has had certain times, a stored event that matches none may be right as it is.
            offsets = alignment.get_offsets(stored_events, extrapolate=stored_rank is ClockRank.UNKNOWN_ZONE)
            stored_by_course[key] = stored_events.with_columns(time + offsets)
            stored_offsets += alignment.offsets
    if log_offsets:
        log.events = pl.concat(own_by_course.values())
        advice = " If they are other events, load it alone with --timezone." * (rank is ClockRank.UNKNOWN_ZONE)
        load_input.notes.append(
            f"{path} repeats known events with times that are {_describe_offsets(log_offsets)}, as in another time "
            f"zone. Its times were moved to match, so each event counts once.{advice}"
        )
    if not stored_offsets:
        return stored
    load_input.notes.append(
        f"Stored events have times that are {_describe_offsets(stored_offsets)} than in {path}, as in another time "
        "zone. They were moved to its times, so each event counts once."
    )
    return pl.concat(stored_by_course.values())


def _partition_by_course(events: pl.DataFrame, log: Log) -> dict[tuple[str | None, ...], pl.DataFrame]:
    """A resource of `log` goes by the course that `log` gives it, if either side does not know its course."""
    courses = log.events.select("resource", log_course="course", is_in_log=True).unique("resource")
    is_unassigned = pl.col("course").cast(pl.String).str.ends_with(STAND_IN_COURSE).fill_null(True)
    course = pl.when("is_in_log", is_unassigned | pl.col("log_course").is_null()).then("log_course").otherwise("course")
    events = events.join(courses, on="resource", how="left").with_columns(course=course).drop("log_course", "is_in_log")
    return events.partition_by("course", as_dict=True)


def _shift_other_rows(load_input: Input, log: Log, course: str | None, alignment: Alignment) -> None:
    """Move the log's impersonations, enrolments and role assignments in `course` with its events."""
    is_in_course = pl.col("course").eq_missing(pl.lit(course, ID))
    offsets = alignment.get_offsets(log.impersonations)
    log.impersonations = log.impersonations.with_columns(time + offsets * is_in_course)
    memberships = log.source.memberships.filter(is_in_course).unique()
    memberships = memberships.with_columns(offset=alignment.get_offsets(memberships))
    files = load_input.tables.files
    for table, column in MEMBERSHIP_TIMES:
        keys = ["learner", "course", column]
        files[table] = [
            rows.join(memberships.rename({"time": column}), on=keys, how="left", maintain_order="left")
            .with_columns(pl.col(column) + pl.col("offset").fill_null(0))
            .drop("offset")
            for rows in files[table]
        ]


def _describe_offsets(offsets: list[int]) -> str:
    """Such as "5 hours earlier or 4 hours earlier", of the side to which `offsets` are added."""

    def describe(offset: int) -> str:
        hours, minutes = divmod(abs(offset) // 60, HOUR // 60)
        parts = [f"{hours} hour{'s' * (hours > 1)}"] * bool(hours) + [f"{minutes} minutes"] * bool(minutes)
        return f"{' '.join(parts)} {'earlier' if offset > 0 else 'later'}"

    return " or ".join(describe(offset) for offset in dict.fromkeys(offsets) if offset)
