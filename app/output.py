"""Results on standard output, as a table, JSON or CSV. Users' text stays text in each."""

import csv
import json
import math
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from datetime import date, time
from enum import StrEnum
from typing import Annotated, Any

from typer import Option
lazy from rich.cells import cell_len

from ..ontology.text import FORMULA
from ..progress import printable

_FORMULA = re.compile(FORMULA)
LONGEST_LIST = 12
"""A table shows this much of a list, such as a vector."""


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


FormatOption = Annotated[Format, Option("--format", case_sensitive=False, help="How to print the result.")]


def say(*lines: str) -> None:
    """Unwrapped, so that a path or a command can be copied."""
    print(printable("\n".join(lines)), flush=True)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def wrapped(text: str, first: str, rest: str) -> str:
    if not sys.stdout.isatty():
        return first + text
    return textwrap.fill(
        text, min(shutil.get_terminal_size().columns, 120), initial_indent=first, subsequent_indent=rest
    )


def show(columns: Sequence[str], rows: Iterable[Sequence[Any]], format: Format) -> None:
    {Format.TABLE: _table, Format.JSON: _json, Format.CSV: _csv}[format](columns, rows)


def _table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Laid out here, because rich takes a second for every few thousand cells, and drops columns that do not fit."""
    padded = []
    for heading, *values in zip(columns, *rows, strict=True):
        cells = [one_line(_text(_shortened(value))) for value in (heading, *values)]
        width = max(map(cell_len, cells))
        justify = str.rjust if any(type(value) in (int, float) for value in values) else str.ljust
        cells.insert(1, "-" * min(width, 60))
        padded.append([justify(cell, width - cell_len(cell) + len(cell)) for cell in cells])
    say(*("  ".join(line).rstrip() for line in zip(*padded, strict=True)))


def _json(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    separator = "["
    for row in rows:
        sys.stdout.write(f"{separator}\n  {format_json(dict(zip(columns, row, strict=True)))}")
        separator = ","
    sys.stdout.write("[]\n" if separator == "[" else "\n]\n")


def _csv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_csv_cell, columns))
    writer.writerows(map(_csv_cell, row) for row in rows)


def _csv_cell(value: Any) -> Any:
    if type(value) is str:
        # A spreadsheet would run a cell that starts like a formula, and start a new row at a bare carriage return.
        return printable(re.sub(r"\r\n?", "\n", "'" + value if _FORMULA.match(value) else value))
    return value if type(value) in (int, float) else printable(_text(value))


def _text(value: Any) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes | bytearray):
        return value.hex()
    if isinstance(value, dict | list | tuple | bool):
        return format_json(value)
    return "" if value is None else str(value)


def format_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(_normalize_json(value), ensure_ascii=False, indent=indent)


def _normalize_json(value: Any) -> Any:
    """Return `value` in JSON's types, which have neither NaN nor infinity, and with printable strings."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {_normalize_json(key): _normalize_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_normalize_json, value))
    return value if value is None or isinstance(value, int) else printable(_text(value))


def _shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shortened(item) for key, item in value.items()}
    if isinstance(value, list):
        more = [f"and {len(value) - LONGEST_LIST} more"] if len(value) > LONGEST_LIST else []
        return [*map(_shortened, value[:LONGEST_LIST]), *more]
    return f"{len(value):,} bytes" if isinstance(value, bytes | bytearray) else value
