"""Workbooks and Parquet. Their cells become text, so that one set of rules reads every kind of file."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice
from pathlib import PurePath

import polars as pl
lazy from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from ...errors import InputError
from ..archives import ZIP, zip_members
from .headers import Header
from .sheet import SURPLUS, categories

PARQUET, OLD_EXCEL = b"PAR1", b"\xd0\xcf\x11\xe0"
MOST_CELLS = 50_000_000
"""Of a worksheet, from A1 to its last cell."""
MOST_PARQUET_ROWS = 200_000_000
ROWS_AT_ONCE = 50_000


@dataclass(frozen=True)
class FrameGrid:
    path: PurePath
    format: str
    texts: pl.DataFrame
    first_row: int = 1
    """The number that people give it."""

    def top(self) -> Iterator[list[str]]:
        for row in self.texts.head(1_000).iter_rows():
            yield [(cell or "").strip() for cell in row]

    def cells(self, header_line: int, header: Header) -> pl.DataFrame:
        columns = {name: pl.nth(at).cast(categories()) for name, at in header.positions.items()}
        return self.texts[header_line + 1 :].select(**columns, **{SURPLUS: pl.lit(None, categories())})

    def places(self, header_line: int, rows: Iterable[int]) -> list[str]:
        return [f"row {self.first_row + header_line + 1 + row}" for row in sorted(rows)]

    def short_lines(self, header_line: int, header: Header, rows: int) -> list[int]:
        return []


def parquet_grid(path: PurePath, data: bytes) -> FrameGrid:
    try:
        table = pl.scan_parquet(io.BytesIO(data))
        if table.select(pl.len()).collect().item() > MOST_PARQUET_ROWS:
            raise InputError(f"{path} is over the limit of {MOST_PARQUET_ROWS:,} rows. Export it in parts.")
        rows = table.collect()
        texts = pl.DataFrame([_as_texts(column) for column in rows])
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{path} cannot be read as Parquet: {str(error).splitlines()[0]}.") from None
    return FrameGrid(path, "Parquet", pl.concat([pl.DataFrame({name: [name] for name in rows.columns}), texts]), 0)


def workbook_grids(path: PurePath, data: bytes) -> Iterator[FrameGrid]:
    """A grid for each worksheet that has anything in it. A zip that is some other document has none."""
    if data.startswith(ZIP) and not _is_workbook(path, data):
        return
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for name in (sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet):
            if (sheet := book.get_sheet_by_name(name, load_merged_cells=False)).start:
                rows, blocks = sheet.iter_rows(), []
                while block := [list(map(_as_text, row)) for row in islice(rows, ROWS_AT_ONCE)]:
                    blocks.append(pl.DataFrame(block, orient="row"))
                yield FrameGrid(path / name, "Excel", pl.concat(blocks))
    except CalamineError as error:
        cause = "it has a password" if isinstance(error, PasswordError) else error
        raise InputError(f"{path} cannot be read as a workbook: {cause}.") from None


def _is_workbook(path: PurePath, data: bytes) -> bool:
    """Also refuses a worksheet that is too large: the reader sets memory aside for every cell up to the last."""
    members = zip_members(path, io.BytesIO(data), len(data))
    for member in members:
        if member.path.parent.name == "worksheets" and re.search(rb' r="[A-Z](?:[A-Z]|\d{7})', xml := member.read()):
            width = max(map(_column_number, set(re.findall(rb' r="([A-Z]+)\d', xml))))
            if width * max(int(row[1]) for row in re.finditer(rb' r="[A-Z]+(\d{1,12})', xml)) > MOST_CELLS:
                raise InputError(
                    f"{path} has a sheet that spans over {MOST_CELLS:,} cells, which is past the limit. "
                    "Clear any stray cell far from the table, or save it as CSV."
                )
    kinds = [member.head(100) for member in members if member.path.name == "mimetype"]
    return any(member.path.parent.name == "xl" for member in members) or any(b"spreadsheet" in each for each in kinds)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters[:8])))


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        # Past 15 digits Excel has rounded it, and this is how the check on ids knows such a number.
        return f"{cell:.0f}" if abs(cell) < 1e15 else f"{cell:E}"
    return str(cell.total_seconds() if isinstance(cell, timedelta) else cell)


def _as_texts(column: pl.Series) -> pl.Series:
    match column.dtype:
        case pl.List(inner=inner) if not inner.is_nested():
            return column.cast(pl.List(pl.String)).list.join("|")
        case pl.Duration():
            return column.dt.total_seconds().cast(pl.String)
        case pl.Datetime(time_zone=str()):  # so that --timezone leaves it alone
            return column.dt.convert_time_zone("UTC").dt.replace_time_zone(None).cast(pl.String) + "Z"
        case dtype if dtype.is_float():  # as pandas holds whole numbers that have gaps
            return column.cast(pl.String).str.strip_suffix(".0")
        case dtype if dtype.is_nested() or dtype == pl.Binary:
            return pl.Series(column.name, dtype=pl.String).clear(len(column))
    return column.cast(pl.String)
