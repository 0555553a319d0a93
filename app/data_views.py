"""How a load's report and the graph's status read in a terminal."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from .output import Format, format_json, one_line, say, show, wrapped
lazy from ..cypher.status import ModelStatus, Status
lazy from ..etl.report import LoadReport

MOST_LOADS = 20


def show_load(report: LoadReport, is_check: bool = False) -> None:
    for table, format in dict.fromkeys((file.table, file.format) for file in report.files):
        first, *others = files = [file for file in report.files if (file.table, file.format) == (table, format)]
        more = f" and {len(others):,} more" if others else ""
        row_count = sum(file.rows for file in files)
        say(f"{row_count:>12,}  rows of {table:<14} read from {Path(first.path).name}{more} ({format})")
    if report.stored:
        verb = "Would store" if is_check else "Stored"
        say(wrapped(f"{verb}: {_format_counts(report.stored)}. New: {_format_counts(report.new)}.", "", "  "))
    verbs = ("Would add", "Would update", "Would remove") if is_check else ("Added", "Updated", "Removed")
    for verb, counts in zip(verbs, (report.added, report.updated, report.removed), strict=True):
        for part, is_relation in (("nodes", False), ("edges", True)):
            if kinds := {kind: count for kind, count in counts.items() if kind.isupper() == is_relation}:
                say(wrapped(f"{verb} {part}: {counted(kinds)}.", "", "  "))
    if not report.changed:
        say("The graph already held all of it: nothing changed.")
    say(*report.notes, *(f"Skipped {each}" for each in report.skipped or ["nothing."]))
    if is_check:
        say("This was a check: nothing was written.")


def show_status(status: Status, as_json: bool) -> None:
    if as_json:
        listed = {name: [each._asdict() for each in getattr(status, name)] for name in ("courses", "loads", "models")}
        say(format_json(vars(status) | listed, indent=2))
        return
    if not status.loads:
        say("The database is empty. Load your data with `learngraph etl PATH`, or try `learngraph demo`.")
        return
    inferred = f" Of the knowledge points, {status.inferred:,} are inferred." if status.inferred else ""
    say(
        wrapped(f"Nodes: {counted(status.nodes)}.{inferred}", "", "  "),
        wrapped(f"Edges: {counted(status.edges)}.", "", "  "),
        "",
    )
    if status.courses:
        show(["course", *status.courses[0]._fields[1:]], status.courses, Format.TABLE)
    earlier = len(status.loads) - MOST_LOADS
    say("", f"Loads (--format json has {earlier:,} earlier ones):" if earlier > 0 else "Loads:")
    for load in status.loads[-MOST_LOADS:]:
        outcome = load.summary if load.finished else "NOT FINISHED: unless it is still running, repeat it"
        say(f"  {_when(load.started)}  {one_line(load.command)}", *[" " * 24 + outcome] * bool(outcome))
    say("", "Models:" if status.models else "No model is trained yet. Run: learngraph embed")
    for model in status.models:
        say(f"  {_when(model.trained)}  {model.name:<11} {_staleness(model)}")


def counted(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in counts.items()) or "none"


def _format_counts(counts: Mapping[str, int]) -> str:
    """As `counted`, for keys that are plural nouns."""
    return counted({noun.removesuffix("s") if count == 1 else noun: count for noun, count in counts.items()})


def _staleness(model: ModelStatus) -> str:
    if not model.stale:
        return "up to date"
    days, loads = (datetime.now(UTC) - model.trained).days, model.loads_since
    behind = f"{loads:,} load{'s' * (loads > 1)} behind" if loads else "the graph has changed since"
    return f"stale: {behind}" + f", and {days:,} day{'s' * (days > 1)} old" * (days > 0)


def _when(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"
