"""JSON rows as a grid: an array of flat objects or of arrays, Moodle's array of sheets, or JSON Lines."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import polars as pl

from ...errors import InputError
from ..unsupported import UnsupportedFileError
from .frames import FrameGrid
from .sheet import MOST_COLUMNS

FORMAT = "JSON"
MAX_VALUE_COUNT = 20_000_000
FLAT_START = re.compile(r'\s*(?:\[\s*){2,3}["\dn-]|\s*(?:\[\s*){0,2}\{\s*(?:"(?:[^"\\]|\\.)*+"|[^{}"])++\}')
"""Matches if the first row is an array of scalars, or an object with no object in it."""
WHITESPACE = re.compile(r"\s*")
# Numbers stay text, as in CSV, so that a long id is not rounded.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)


def parse_json_grid(path: PurePath, data: bytes) -> FrameGrid | None:
    """Return the rows of `data` below a header row, or None if the document is not a list of rows."""
    if data.count(b",") > MAX_VALUE_COUNT:
        raise InputError(f"{path} has over {MAX_VALUE_COUNT:,} JSON values, which is past the limit. Save it as CSV.")
    try:
        rows, depth = list(_decode_documents(data.decode())), 0
    except json.JSONDecodeError as error:
        raise UnsupportedFileError(f"invalid JSON on line {error.lineno}: {error.msg}") from None
    except RecursionError:
        return None
    while rows and all(isinstance(row, list) and (not row or isinstance(row[0], list | dict)) for row in rows):
        rows, depth = [row for sheet in rows for row in sheet], depth + 1
    if rows and all(isinstance(row, dict) for row in rows):
        if rows[0].get("type") == "header":  # phpMyAdmin's envelope
            rows = [row for part in rows if isinstance(part.get("data"), list) for row in part["data"]]
        return _tabulate_objects(path, rows)
    if rows and all(isinstance(row, list) and len(row) == len(rows[0]) <= MOST_COLUMNS for row in rows):
        # Before version 4, Moodle wrote a sheet's rows as arrays, with no header.
        header = [[f"column {chr(ord('A') + index % 26)}" for index in range(len(rows[0]))]] if depth == 2 else []
        return _build_grid(path, [*header, *rows], first_row=1 - len(header))
    return None


def _decode_documents(text: str) -> Iterator[Any]:
    index = 0
    while (whitespace := WHITESPACE.match(text, index)) and whitespace.end() < len(text):
        document, index = DECODER.raw_decode(text, whitespace.end())
        yield document


def _tabulate_objects(path: PurePath, rows: list[Any]) -> FrameGrid | None:
    if not all(isinstance(row, dict) for row in rows):
        return None
    keys = list(dict.fromkeys(key for row in rows for key in row))
    if not 0 < len(keys) <= MOST_COLUMNS or len(keys) * len(rows) > 2 * MAX_VALUE_COUNT:
        return None
    return _build_grid(path, [keys, *([row.get(key) for key in keys] for row in rows)], first_row=0)


def _build_grid(path: PurePath, rows: list[list[Any]], first_row: int) -> FrameGrid:
    columns = {str(index): list(map(_format_cell, cells)) for index, cells in enumerate(zip(*rows, strict=True))}
    return FrameGrid(path, FORMAT, pl.DataFrame(columns, dict.fromkeys(columns, pl.String)), first_row)


def _format_cell(value: Any) -> str | None:
    match value:
        case str():
            return value if value.isascii() else value.encode(errors="replace").decode()  # lone surrogates
        case bool():
            return str(value).lower()
        case list() if all(isinstance(part, str) for part in value):
            return _format_cell("|".join(value))
    return None
