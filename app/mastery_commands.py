"""`learngraph mastery`, `practice` and `path`."""

from typing import Annotated

import typer
from typer import Argument, Option

from ..recommend.gcn.advice import By, ExerciseMastery, PathStep, PointMastery, Practice
from .common import Learner, connect, require_one_or_all, warn
from .output import Format, FormatOption, one_line, show, wrapped

app = typer.Typer()

INDENT = " " * 5


@app.command()
def mastery(
    learner: Annotated[str | None, Argument(help="A learner's id.")] = None,
    everyone: Annotated[bool, Option("--all", help="Every learner, on every exercise of their courses.")] = False,
    by: Annotated[By, Option(help="A row for each exercise, or for each knowledge point.")] = "exercise",
    format: FormatOption = Format.TABLE,
) -> None:
    """Estimate a learner's chance of solving each exercise, tried or not."""
    require_one_or_all(learner, everyone)
    columns = ExerciseMastery._fields if by == "exercise" else PointMastery._fields
    with connect() as graph:
        if learner is None:
            show(columns, graph.mastery_all(by=by), format)
        else:
            advice = graph.mastery(learner, by=by)
            show(columns, advice, format)
            warn(advice.notes)


@app.command()
def practice(
    learner: Learner,
    k: Annotated[int, Option("-k", min=1, help="How many exercises, at most.")] = 10,
    format: FormatOption = Format.TABLE,
) -> None:
    """Choose exercises on a learner's weak knowledge points that they have a fair chance to solve."""
    with connect() as graph:
        advice = graph.practice(learner, k)
    if format is Format.TABLE:
        for row in advice:
            _entry(row.rank, _named(row.title, row.exercise), row.reason)
    else:
        show(Practice._fields, advice, format)
    warn(advice.notes)


@app.command()
def path(
    learner: Learner,
    goal: Annotated[str, Argument(help="A knowledge point's id or title.")],
    format: FormatOption = Format.TABLE,
) -> None:
    """List what a learner has yet to master on the way to a goal, in order."""
    with connect() as graph:
        advice = graph.path(learner, goal)
    if format is Format.TABLE:
        for row in advice:
            tasks = ("Study", row.resource_title, row.resource), ("Solve", row.exercise_title, row.exercise)
            lines = (f"{verb}: {_named(title, id)}" for verb, title, id in tasks if title and id)
            _entry(row.step, _named(row.title, row.knowledge_point), row.reason, *lines)
    else:
        show(PathStep._fields, advice, format)
    warn(advice.notes)


def _entry(number: int, heading: str, *lines: str) -> None:
    typer.echo(f"{number:3}  {typer.style(one_line(heading), bold=True)}")
    for line in lines:
        typer.echo(wrapped(one_line(line), INDENT, INDENT))


def _named(title: str, id: str) -> str:
    return title if title == id else f"{title} ({id})"
