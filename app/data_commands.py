"""The commands that put data into the graph, tell what it holds, and take data out."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from ..errors import InputError
from ..etl.export.choices import Part, TableFormat
from .common import Yes, confirm, connect
from .data_views import counted, show_load, show_status
from .output import say
lazy from ..cypher.forgetting import find_people
lazy from ..etl.export.job import write_template

app = typer.Typer()


@app.command()
def etl(
    paths: Annotated[
        list[Path] | None,
        Argument(help="Tables and platforms' exports, as files, folders or zips. With none, OULAD is downloaded."),
    ] = None,
    check: Annotated[bool, Option("--check", help="Report what would be loaded, and write nothing.")] = False,
    course: Annotated[str | None, Option(metavar="ID", help="The course of whatever names none.")] = None,
    column: Annotated[
        list[str] | None, Option(metavar="NAME=HEADING", help="Name a column: learner=Matricula. May be repeated.")
    ] = None,
    staff: Annotated[
        list[str] | None, Option(metavar="ID", help="Leave this person out; needs no files. May be repeated.")
    ] = None,
    learner: Annotated[
        list[str] | None, Option(metavar="ID", help="This person is not staff; needs no files. May be repeated.")
    ] = None,
    prefix: Annotated[str, Option(help="Text to put before every id, to keep platforms apart: mars:")] = "",
    dates: Annotated[
        Literal["day-first", "month-first", "year-first"] | None, Option(help="How to read 01/02/2026.")
    ] = None,
    timezone: Annotated[
        str | None, Option(metavar="ZONE", help="The zone of times that state none: Europe/Paris")
    ] = None,
    encoding: Annotated[str | None, Option(help="The files' encoding, if it is not UTF-8: cp1251")] = None,
    skip_bad_rows: Annotated[bool, Option("--skip-bad-rows", help="Report bad rows and load the rest.")] = False,
    template: Annotated[Path | None, Option(metavar="FOLDER", help="Write empty tables there to fill in.")] = None,
) -> None:
    """Load a platform's data into the graph."""
    if template:
        if paths or check:
            raise InputError("--template only writes empty tables. Load them, once filled in, without it.")
        say(
            f"Wrote {', '.join(write_template(template))}.",
            f"Fill in those that you have data for, then run: learngraph etl {template}",
        )
        return
    options: dict[str, Any] = {"prefix": prefix, "dates": dates, "encoding": encoding, "skip_bad_rows": skip_bad_rows}
    options |= {"columns": dict(map(_column, column or ())), "staff": _ids(staff), "learners": _ids(learner)}
    with connect() as graph:
        show_load(graph.etl(*paths or (), check=check, course=course, timezone=timezone, **options), check)


@app.command()
def status(format: Annotated[Literal["table", "json"], Option(help="How to print it.")] = "table") -> None:
    """Say what the graph holds, which loads it came from, and how stale each model is."""
    with connect() as graph:
        show_status(graph.status(), as_json=format == "json")


@app.command()
def remove(course: Annotated[str, Argument(help="A course's id.")], yes: Yes = False) -> None:
    """Take a course out of the graph, with its material and activity, after asking."""
    with connect() as graph:
        if not yes:
            confirm(f"Delete {counted(graph.remove(course, check=True))}, with all their activity?")
        say(
            f"Deleted {counted(graph.remove(course))}.",
            "The models have learnt from it until you run: learngraph embed",
        )


@app.command()
def export(
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    only: Annotated[list[Part] | None, Option(help="Write this part alone. May be repeated.")] = None,
    learner: Annotated[str | None, Option(metavar="ID", help="Write only what is held about this learner.")] = None,
    format: Annotated[TableFormat, Option(help="Of the tables.")] = "csv",
) -> None:
    """Write the graph as the plain tables and as GraphML, and each model's vectors."""
    if learner is not None and only:
        raise InputError("--learner writes all that is held about them. Leave out --only.")
    with connect() as graph:
        if learner is None:
            written = graph.export(folder, *only or (), format=format)
        else:
            written = graph.export_learner(folder, learner, format=format)
    say(*(f"{count:>12,}  {folder / name}" for name, count in written.items()))


@app.command()
def forget(
    learners: Annotated[list[str], Argument(metavar="LEARNER...", help="The ids of learners or staff.")],
    yes: Yes = False,
    absent: Annotated[bool, Option("--absent", help="Take an id that the graph does not hold, too.")] = False,
    lift: Annotated[bool, Option("--lift", help="Instead, let loads take a forgotten id again.")] = False,
) -> None:
    """Remove people from the graph for good, after asking. Later loads leave them out."""
    with connect() as graph:
        if not (yes or lift):
            find_people(graph.database, learners, absent)
            confirm(f"Delete all that is held about {', '.join(learners)}?")
        graph.forget(learners, absent=absent, lift=lift)
    if lift:
        say("Loads will take that id again.")
    else:
        say("They are forgotten.", "Trained weights keep a trace of their activity until you run: learngraph embed")
        if graph.database.settings.uri:
            say("Your server keeps deleted records in its files and logs: see docs/running.md.")


def _column(given: str) -> tuple[str, str]:
    name, equals, heading = given.partition("=")
    if not equals:
        raise InputError(f"--column {given} needs the file's heading too, as in --column learner=Matricula.")
    return name.strip().lower(), heading


def _ids(given: list[str] | None) -> list[str]:
    return [id for each in given or () for id in each.split(",")]
