"""A grid of cells, whatever kind of file it came from, and the search for its header."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import PurePath
from typing import Protocol

import polars as pl

from .headers import Header, recognise

TITLE_LINES = 30
MOST_COLUMNS = 1_000
SURPLUS = "surplus"


class Grid(Protocol):
    @property
    def path(self) -> PurePath: ...
    @property
    def format(self) -> str: ...

    def top(self) -> Iterator[list[str]]:
        """Its first lines, trimmed."""
        ...

    def cells(self, header_line: int, header: Header) -> pl.DataFrame:
        """The header's columns as categories, and `SURPLUS` for a cell past its last. Blank lines keep their rows."""
        ...

    def places(self, header_line: int, rows: Iterable[int]) -> list[str]:
        """Where a person finds each of some rows, such as "line 7". The header is row -1."""
        ...

    def short_lines(self, header_line: int, header: Header, rows: int) -> list[int]:
        """The lines with fewer cells than the header. `rows` is how many are not blank, the header apart."""
        ...


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    header_line: int
    """Counted from 0."""
    header: Header

    @property
    def path(self) -> PurePath:
        return self.grid.path

    @property
    def header_place(self) -> str:
        return self.place(-1)

    def place(self, row: int) -> str:
        return self.grid.places(self.header_line, [row])[0]

    def heading(self, column: str) -> str:
        return self.header.names[self.header.positions[column]]


def categories() -> pl.Categorical:
    """A column's own, so that each distinct cell is stored, and later parsed, once."""
    return pl.Categorical(pl.Categories.random())


def find_sheet(grids: Sequence[Grid], stem: str, headings: Mapping[str, str]) -> Sheet | None:
    """Find the header, below any title, in the best of some ways to read one file. None if there is nothing in it."""
    best, reach = None, 1 if grids[0].format == "Parquet" else TITLE_LINES
    for number, lines in enumerate(islice(zip_longest(*(grid.top() for grid in grids), fillvalue=[]), reach)):
        sheets = [
            Sheet(grid, number, recognise(names, stem, headings))
            for grid, names in zip(grids, lines, strict=True)
            if any(names) and len(names) <= MOST_COLUMNS
        ]
        best = max(
            filter(None, [best, *sheets]), key=lambda it: (len(it.header.positions), it.header.fits), default=None
        )
        if best and best.header.is_sure:
            break
    return best
