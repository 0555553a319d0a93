"""`learngraph recommend`, `explain`, `similar` and `styles`."""

import atexit
import gc
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from typer import Argument, Option

from ..errors import InputError
from .common import Learner, connect, require_one_or_all, warn
from .output import Format, FormatOption, show
from .views import show_explanation, show_recommendations
lazy from ..recommend.similar import Similar

AsOf = Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="Answer from what came before this day.")]

app = typer.Typer()


@app.command()
def recommend(
    learner: Annotated[str | None, Argument(help="A learner's id.")] = None,
    everyone: Annotated[bool, Option("--all", help="A list for every registration.")] = False,
    k: Annotated[int, Option("-k", min=1, help="How many resources for each registration.")] = 10,
    method: Annotated[str | None, Option(help="The method to use.", show_default="default")] = None,
    revisit: Annotated[bool, Option("--revisit", help="Include what the learner has opened.")] = False,
    reasons: Annotated[bool, Option("--reasons", help="With --all, give reasons too.")] = False,
    chapters: Annotated[bool, Option("--chapters", help="Rank chapters instead of resources, with transd.")] = False,
    course: Annotated[str | None, Option(metavar="ID", help="Only registrations in this course.")] = None,
    presentation: Annotated[str | None, Option(metavar="ID", help="Only registrations in this presentation.")] = None,
    types: Annotated[
        list[str] | None,
        Option("--type", metavar="TYPE", help="Only this activity type. May be repeated."),
    ] = None,
    current: Annotated[
        bool, Option("--current", help="Only registrations that are not withdrawn and have not ended.")
    ] = False,
    as_of: AsOf = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="With --all, use this Dask cluster.")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Say what a learner should study next, and why."""
    require_one_or_all(learner, everyone)
    if scheduler and not everyone:
        raise InputError("--scheduler goes with --all.")
    # Imports and rows are many objects that last. Searching them for cycles, and again at exit, only costs time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    options: dict[str, Any] = {"method": method, "revisit": revisit, "chapters": chapters, "as_of": as_of}
    options |= {"course": course, "presentation": presentation, "types": types or (), "current": current}
    with connect() as graph:
        if learner is None:
            show_recommendations(
                graph.recommend_all(k, reasons=reasons, scheduler=scheduler, **options), format, reasons
            )
        else:
            result = graph.recommend(learner, k, **options)
            show_recommendations(result, format, reasons=True)
            warn(result.notes)


@app.command()
def explain(
    learner: Learner,
    resource: Annotated[str, Argument(help="A resource's id.")],
    presentation: Annotated[
        str | None, Option(metavar="ID", help="Which registration.", show_default="the latest")
    ] = None,
    as_of: AsOf = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show what puts a resource where it is on a learner's list, and the paths in the graph behind that."""
    with connect() as graph:
        explanation = graph.explain(learner, resource, presentation=presentation, as_of=as_of)
    show_explanation(explanation, format)
    warn(explanation.notes)


@app.command()
def similar(
    kind: Annotated[Literal["resource", "exercise", "learner", "chapter", "concept"], Argument(help="What to find.")],
    id: Annotated[str, Argument(help="The id of the one that they should be like.")],
    k: Annotated[int, Option("-k", min=1, help="How many.")] = 10,
    method: Annotated[str | None, Option(help="Whose vectors to compare.", show_default="plrec, else transd")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Find what is most like a resource, an exercise, a learner, a chapter or a concept."""
    with connect() as graph:
        show(Similar._fields, graph.similar(kind, id, k, method=method), format)


@app.command()
def styles(
    plot: Annotated[Path | None, Option(help="Also draw them, to a PNG, SVG or PDF file.")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """List the learning styles, with the share of clicks that each gives to each feature."""
    with connect() as graph:
        found = graph.styles(plot)
    rows = [(name, learners, *(round(share, 2) for share in shares.values())) for name, learners, shares in found]
    show(["style", "learners", *found[0].shares], rows, format)
