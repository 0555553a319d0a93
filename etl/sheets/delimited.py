"""Delimited text, as people save it, into columns of raw cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath

import polars as pl

from ...errors import InputError
from .headers import Header
from .sheet import SURPLUS, categories

SEPARATORS = ",;\t|"
HEAD_BYTES = 1 << 16

csv.field_size_limit(1 << 30)


def text_grids(path: PurePath, text: bytes) -> list[TextGrid]:
    """The text as each separator would split it."""
    if b"\r" in text[:HEAD_BYTES].replace(b"\r\n", b"")[:-1]:
        text = re.sub(rb"\r+\n?", b"\n", text)
    return [TextGrid(path, text, separator) for separator in SEPARATORS]


@dataclass(frozen=True)
class TextGrid:
    path: PurePath
    data: bytes
    separator: str
    format = "CSV"

    def top(self) -> Iterator[list[str]]:
        for line in self.data[: 4 * HEAD_BYTES].decode(errors="ignore").split("\n"):
            reader = csv.reader([line.strip("\r").replace("\r", " ")], delimiter=self.separator, skipinitialspace=True)
            yield [cell.strip() for cell in next(reader, [])]

    def cells(self, header_line: int, header: Header) -> pl.DataFrame:
        try:
            if f'{self.separator} "'.encode() not in self.data[:HEAD_BYTES].replace(b'""', b""):
                return self._parse(self.data, header_line, header)
        except pl.exceptions.PolarsError:
            pass
        # Typed by hand, with spaces around quotes, an inch mark or spare cells: too loose for the fast parser.
        tidy, width = io.StringIO(), len(header.names)
        rows = ([*cells[:width], "".join(cells[width:])] for _, cells in self._records(header_line))
        csv.writer(tidy, delimiter=self.separator).writerows(rows)
        return self._parse(tidy.getvalue().encode(), 0, header)

    def places(self, header_line: int, rows: Iterable[int]) -> list[str]:
        """A row's line differs from its number once cells hold line breaks."""
        wanted = set(rows)
        records = islice(self._records(header_line), max(wanted) + 2)
        return [f"line {line}" for row, (line, _) in enumerate(records, start=-1) if row in wanted]

    def short_lines(self, header_line: int, header: Header, rows: int) -> list[int]:
        width = len(header.names)
        if self.data.count(self.separator.encode()) == (rows + 1) * (width - 1):
            return []
        fewest = width - (not header.names[-1])
        return [line for line, cells in self._records(header_line) if any(cells) and len(cells) < fewest]

    def _parse(self, data: bytes, skip_lines: int, header: Header) -> pl.DataFrame:
        width = len(header.names)
        columns = header.positions | {SURPLUS: width}
        rows = pl.scan_csv(
            data,
            has_header=False,
            separator=self.separator,
            skip_lines=skip_lines,
            schema={str(at): categories() if at in columns.values() else pl.String() for at in range(width + 1)},
            missing_columns="insert",
            truncate_ragged_lines=False,
        ).select(pl.col(str(at)).alias(name) for name, at in columns.items())
        # A parser that skips the unused columns does not notice a row with too many cells.
        return rows.collect(engine="streaming", optimizations=pl.QueryOptFlags(projection_pushdown=False))[1:]

    def _records(self, header_line: int) -> Iterator[tuple[int, list[str]]]:
        after_quote = re.compile(rf'(?<!")" +(?={re.escape(self.separator)}|\r?$)')
        lines = islice(io.BytesIO(self.data), header_line, None)
        tidied = (after_quote.sub('"', line.decode()) for line in lines)
        reader = csv.reader(tidied, delimiter=self.separator, skipinitialspace=True, strict=True)
        line = header_line + 1
        try:
            for cells in reader:
                yield line, cells
                line = header_line + reader.line_num + 1
        except csv.Error:
            raise InputError(
                f"{self.path}, line {line}: a quote opens a cell and does not close at the cell's end. "
                'Put the whole cell in quotes, and write a quote inside it as "".'
            ) from None
