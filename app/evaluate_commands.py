"""`learngraph evaluate`, `experiment` and `benchmark`."""

from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..evaluate.protocol import SplitName
from ..progress import log
from .common import Device, connect
from .output import Format, FormatOption, say, show, wrapped
lazy from ..evaluate.findings import Report

app = typer.Typer()

Cut = Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="The first hidden day of a split by the calendar.")]
Seed = Annotated[int, Option(min=0, help="For the split and for training.")]


@app.command()
def evaluate(
    method: Annotated[
        list[str] | None, Option(help="A method or a baseline. May be repeated.", show_default="all")
    ] = None,
    split: Annotated[
        SplitName, Option(help="What to hide. time picks calendar or selfpaced to suit the data.")
    ] = "time",
    cut: Cut = None,
    k: Annotated[int, Option("-k", min=1, help="The length of a list.")] = 10,
    report: Annotated[Path, Option(help="The web page to write.")] = Path("evaluation.html"),
    seed: Seed = 0,
    device: Device = "auto",
    format: FormatOption = Format.TABLE,
) -> None:
    """Hide part of the activity, train on the rest, and mark each method. Published models stay as they are."""
    with connect() as graph:
        found = graph.evaluate(
            *method or (), split=split, cut=cut and cut.date(), k=k, report=report, seed=seed, device=device
        )
    if format is Format.TABLE:
        _print(found, report)
    else:
        log.info(found.notes[0])
        show(found.results.columns, found.results.iter_rows(), format)


@app.command()
def experiment(
    name: Annotated[str, Argument(help="The method whose paper it is.")],
    data: Annotated[Path | None, Option(help="lkga: Book-Crossing's folder, to use instead of the graph.")] = None,
    split: Annotated[SplitName | None, Option(help="What to hide.", show_default="the experiment's own")] = None,
    cut: Cut = None,
    report: Annotated[Path | None, Option(help="The web page to write.", show_default="NAME.html")] = None,
    seed: Seed = 0,
    device: Device = "auto",
) -> None:
    """Run a paper's comparisons, ablations and sweeps again. Published models stay as they are."""
    report = report or Path(f"{name}.html")
    with connect() as graph:
        found = graph.experiment(
            name, data=data, split=split, cut=cut and cut.date(), report=report, seed=seed, device=device
        )
    _print(found, report)


@app.command()
def benchmark(
    millions: Annotated[
        list[float] | None,
        Argument(help="Sizes, in millions of edges: 0.1 1 10 20.", show_default="0.1, for a minute or so"),
    ] = None,
    output: Annotated[Path, Option(help="The name of the JSON file and of the plot.")] = Path("benchmark"),
    seed: Annotated[int, Option(min=0, help="For the graphs, the start nodes and the vectors.")] = 0,
    device: Device = "auto",
) -> None:
    """Time three-level retrieval by traversal (graph_D) and by vectors (embed_M), in a scratch database."""
    sizes = [round(min(each, 1e6) * 1e6) if each > 0 else 0 for each in millions or ()]
    with connect() as graph:
        results = graph.benchmark(*sizes, output=output, seed=seed, device=device)
    for edges, group in groupby(results, key=lambda each: each.edges):
        ways = list(group)
        figures = [(name.replace("_", " "), *(getattr(each, name) for each in ways)) for name in ways[0]._fields[2:]]
        show([f"{edges:,} edges", *(each.way for each in ways)], figures, Format.TABLE)
        say()
    say(f"Times are in ms. See {output}.json and {output}.svg.")


def _print(found: Report, report: Path) -> None:
    for note in found.notes:
        say(wrapped(note, "", ""), "")
    for finding in found.findings:
        if finding.printed:
            say(finding.title, *([wrapped(finding.note, "", "")] if finding.note else []), "")
            show(*finding.as_text(), Format.TABLE)
            say()
    say(f"The report, with plots and further tables, is in {report}.")
