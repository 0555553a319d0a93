"""Latency and memory by size, beside the figures that the paper's text gives."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from ..plots import COLOURS, STYLE

PANELS = {"median": "warm median, ms", "resident_mb": "resident memory, MB", "data_mb": "data, MB"}
PAPER = {"median": (10_000_000, 14_785, 701), "resident_mb": (12_800_000, 18_357, 7_231)}
"""Edges, graph_D and embed_M."""


def draw(results: Sequence[Mapping[str, Any]], file: Path) -> None:
    with mpl.rc_context(STYLE), mpl.rc_context({"text.parse_math": True}):
        figure = Figure(figsize=(10, 3.9), layout="constrained")
        for axes, (figure_name, title) in zip(figure.subplots(1, len(PANELS)), PANELS.items(), strict=True):
            for way, colour in zip(dict.fromkeys(each["way"] for each in results), COLOURS, strict=False):
                points = [(each["edges"], each[figure_name]) for each in results if each["way"] == way]
                axes.loglog(*zip(*points, strict=True), "o-", markersize=4, color=colour, label=way)
            if figure_name in PAPER:
                edges, *values = PAPER[figure_name]
                for name, value, marker in zip(("graph_D", "embed_M"), values, "x+", strict=True):
                    axes.plot(edges, value, marker, color="black", label=f"the paper's {name}")
            axes.set(title=title, xlabel="edges")
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
        figure.savefig(file, metadata={"Date": None, "Creator": None})
