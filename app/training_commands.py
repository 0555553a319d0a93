"""`learngraph embed`, and the two commands that let it run on another machine."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from ..embed.gcn.settings import GcnSettings
from ..embed.lkga.settings import Aggregator, LkgaSettings, Target
from ..embed.transd.settings import Medium, TransdSettings
from ..errors import InputError
from .common import Device, connect
from .output import say
from .views import show_training
lazy from ..embed.default.settings import DefaultSettings
lazy from ..embed.offline import train
lazy from ..embed.plrec.settings import Node2VecSettings, PlrecSettings

app = typer.Typer()

Models = Annotated[list[str] | None, Argument(help="default, plrec, transd, lkga, multiscale or gcn. With none, all.")]
WithGender = Annotated[bool, Option("--with-gender", help="Train on gender too, as PLRec-KL does.")]


@app.command()
def embed(
    models: Models = None,
    device: Device = "auto",
    seed: Annotated[int, Option(min=0, help="On CPU, the same seed gives the same model.")] = 0,
    dimension: Annotated[int | None, Option(help="node2vec: the width of a vector.", show_default="128")] = None,
    p: Annotated[float | None, Option("-p", help="node2vec: the return parameter.", show_default="1")] = None,
    q: Annotated[float | None, Option("-q", help="node2vec: the in-out parameter.", show_default="0.5")] = None,
    styles: Annotated[int | None, Option(help="How many learning styles.", show_default="the best of 2 to 10")] = None,
    activity_types: Annotated[Path | None, Option(help="A TOML file that maps your activity types to styles.")] = None,
    with_gender: WithGender = False,
    alpha: Annotated[
        float, Option(help="transd: item CF's share of a similarity, from 0 to 1.")
    ] = TransdSettings.alpha,
    dominant: Annotated[Medium, Option(help="transd: the medium that counts in full.")] = TransdSettings.dominant,
    threshold: Annotated[
        float, Option(help="gcn: the cosine above which exercises are linked.")
    ] = GcnSettings.threshold,
    hops: Annotated[int, Option(help="lkga: how far it follows the course graph.")] = LkgaSettings.hops,
    aggregator: Annotated[Aggregator, Option(help="lkga: how hops are joined.")] = LkgaSettings.aggregator,
    heads: Annotated[int, Option(help="lkga: how many heads of attention. It must divide 64.")] = LkgaSettings.heads,
    target: Annotated[
        Target,
        Option(help="lkga: learn what is opened next, or at any time. auto is next until every run is over."),
    ] = LkgaSettings.target,
    as_of: Annotated[
        datetime | None,
        Option(formats=["%Y-%m-%d"], help="default: train on what came before this day, for `recommend --as-of`."),
    ] = None,
    source: Annotated[Path | None, Option("--from", help="Train from this snapshot file, with no database.")] = None,
    into: Annotated[Path | None, Option("--to", help="With --from, the file for the models.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="default: work on this Dask cluster.")] = None,
) -> None:
    """Train models and write their vectors onto the graph."""
    if bool(source) != bool(into):
        raise InputError("--from and --to go together: learngraph embed --from snapshot.zip --to models.zip")
    given: dict[str, Any] = {"dimension": dimension, "p": p, "q": q}
    node2vec = Node2VecSettings(**{name: value for name, value in given.items() if value is not None})
    plrec = PlrecSettings(node2vec, styles=styles, with_gender=with_gender, activity_types=activity_types)
    settings: dict[str, Any] = {
        "plrec": plrec,
        "transd": TransdSettings(alpha, dominant),
        "gcn": GcnSettings(threshold),
        "lkga": LkgaSettings(hops, aggregator, heads, target),
        "default": DefaultSettings(as_of),
        "scheduler": scheduler,
    }
    if source and into:
        show_training(train(source, into, *models or (), device=device, seed=seed, **settings))
        say(f"Where the database is, run: learngraph publish {into.name}")
        return
    with connect() as graph:
        show_training(graph.embed(*models or (), device=device, seed=seed, **settings))


@app.command()
def snapshot(
    file: Annotated[Path, Argument(help="The file to write.")], models: Models = None, with_gender: WithGender = False
) -> None:
    """Save what models train on, for `embed --from` on a machine with no database."""
    with connect() as graph:
        names = graph.snapshot(file, *models or (), with_gender=with_gender)
    say(
        f"{file} holds learners' activity, for {', '.join(names)}.",
        f"Train with: learngraph embed --from {file.name} --to models.zip",
    )


@app.command()
def publish(file: Annotated[Path, Argument(help="What `embed --from` wrote.")]) -> None:
    """Write models that were trained from a snapshot onto the graph."""
    with connect() as graph:
        show_training(graph.publish(file), "Published")
