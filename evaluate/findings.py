"""What an evaluation or an experiment has found, apart from how it is shown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import polars as pl

from .bootstrap import INTERVAL_ENDS

HEADINGS = {"ndcg": "nDCG", "f1": "F1", "auc": "AUC", "training_seconds": "train s", "serving_seconds": "serve s"}


class Plot(NamedTuple):
    """A panel for each column in `ys`, against the column `x`. `series` names a column that tells lines apart."""

    kind: Literal["lines", "bars", "points"]
    x: str
    ys: Sequence[str]
    series: str | None = None


@dataclass(frozen=True)
class Finding:
    title: str
    table: pl.DataFrame
    """A column with `NAME_low` and `NAME_high` beside it is shown with that interval."""
    note: str = ""
    plot: Plot | None = None
    printed: bool = True
    """Whether the table is printed too. If not, the report folds it away under the plot."""

    def as_text(self, interval: str = "±{half:.3f}") -> tuple[list[str], list[list[str]]]:
        """Headings and rows. `interval` may name an interval's `low` and `high` ends, and `half` its width."""
        names = [name for name in self.table.columns if not name.endswith(INTERVAL_ENDS)]
        rows = [[_cell(row, name, interval) for name in names] for row in self.table.to_dicts()]
        return list(map(heading, names)), rows


@dataclass(frozen=True)
class Report:
    title: str
    findings: list[Finding]
    notes: list[str] = field(default_factory=list)


def heading(column: str) -> str:
    return HEADINGS.get(column, column.replace("_", " "))


def _cell(row: dict[str, Any], name: str, interval: str) -> str:
    value, low, high = (row.get(name + end) for end in ("", *INTERVAL_ENDS))
    if low is not None and high is not None and not math.isnan(low):
        return f"{value:.3f} " + interval.format(low=low, high=high, half=(high - low) / 2)
    if isinstance(value, float):
        return f"{value:,.1f}" if name.endswith("seconds") else f"{value:,.{3 if abs(value) < 100 else 0}f}"
    return "" if value is None else f"{value:,}" if isinstance(value, int) else str(value)
