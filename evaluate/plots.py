"""A finding's plot, as SVG."""

import io
import warnings
from typing import Any

import matplotlib as mpl
import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from .bootstrap import INTERVAL_ENDS
from .findings import Plot, heading

PANELS_A_ROW = 3
COLOURS = [
    *("#0b6bb5", "#e07b00", "#178a5a", "#c8322f", "#7d54b3", "#8a5a44", "#d4559f"),
    *("#667080", "#9a9a12", "#14a3b8", "#20242b", "#8fb8e8", "#f0b878"),
]
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "svg.hashsalt": "learngraph",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e8ec",
}


def draw(table: pl.DataFrame, plot: Plot) -> str:
    series = table.partition_by(plot.series, as_dict=True) if plot.series else {("",): table}
    columns = min(len(plot.ys), PANELS_A_ROW)
    rows = -(-len(plot.ys) // columns)
    height = max(3, 0.8 + 0.11 * len(table), 0.8 + 0.22 * table[plot.x].n_unique()) if plot.kind == "bars" else 3.2
    svg = io.StringIO()
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(10 if columns > 1 else 7.5, height * rows), layout="constrained")
        for place, y in enumerate(plot.ys, start=1):
            axes = figure.add_subplot(rows, columns, place)
            for at, part in enumerate(series.values()):
                if plot.kind == "bars":
                    _bars(axes, part, table[plot.x].unique(maintain_order=True), y, at, len(series))
                else:
                    _marks(axes, part, plot, y, COLOURS[at % len(COLOURS)])
        if plot.series:
            keys = [Patch(color=COLOURS[at % len(COLOURS)]) for at in range(len(series))]
            names = [str(name) for (name,) in series]
            figure.legend(keys, names, title=heading(plot.series), loc="outside right upper", frameon=False)
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return svg.getvalue()


def _bars(axes: Axes, part: pl.DataFrame, names: pl.Series, y: str, at: int, count: int) -> None:
    part, thickness = part.drop_nulls(y), 0.8 / count
    places = np.array([names.index_of(name) for name in part[names.name]]) + (at - (count - 1) / 2) * thickness
    axes.barh(places, part[y], thickness, color=COLOURS[at % len(COLOURS)])
    if ends := _interval(part, y):
        axes.hlines(places, *ends, color="#20242b", linewidth=0.9)
    axes.set(yticks=range(len(names)), yticklabels=names.to_list(), ylim=(len(names) - 0.5, -0.5), title=heading(y))
    axes.grid(False, axis="y")


def _marks(axes: Axes, part: pl.DataFrame, plot: Plot, y: str, colour: str) -> None:
    if plot.kind == "points":
        axes.scatter(part[plot.x], part[y], s=9, alpha=0.6, linewidths=0, color=colour)
    else:
        axes.plot(part[plot.x], part[y], "o-", markersize=3, color=colour)
        if ends := _interval(part, y):
            axes.fill_between(part[plot.x], *ends, color=colour, alpha=0.12, linewidth=0)
    axes.set(xlabel=heading(plot.x), title=heading(y))


def _interval(part: pl.DataFrame, y: str) -> tuple[np.ndarray, np.ndarray] | None:
    low, high = (y + end for end in INTERVAL_ENDS)
    return (part[low].to_numpy(), part[high].to_numpy()) if low in part.columns else None
