"""What one export says, as rows of the plain tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import PurePath
from typing import Any

import polars as pl

from ...errors import InputError
from ...ontology.tables import CELL_DTYPES, TABLES, Cell, Tables
from ..cells import EXPECTED, ID_CELLS, LONGEST_ID, TEXT_CELLS, parse
from ..input import FileRead, Input
from ..overlap import GENERATED_ID_PATTERN
from ..reading import Reading

Row = dict[str, Any]


@dataclass
class Export:
    """Ids are as the platform gives them, and times are seconds. Prefixes and pseudonyms come afterwards."""

    path: PurePath
    format: str
    found: Input
    dated: int = 0
    """When it was made, if that can be told. Of two descriptions in one load, the later holds."""
    as_of: int | None = None
    """Set if the export is a snapshot of the platform at this time. A later snapshot holds in any order of loading."""
    rows: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))
    events: pl.DataFrame | None = None
    """Where there are too many for `add`, and several may share an id."""
    left_out: Counter[str] = field(default_factory=Counter)
    """How many things were not read, by cause."""

    def add(self, table: str, **values: Any) -> None:
        self.rows[table].append({column: value for column, value in values.items() if value not in (None, "", [])})

    def reject(self, faults: Sequence[str], noun: str) -> None:
        if faults:
            self.found.set_aside(self.path, len(faults), faults, noun)

    def counts(self) -> Iterator[FileRead]:
        counts = {table: len(rows) for table, rows in self.rows.items()}
        counts |= {} if self.events is None else {"events": len(self.events)}
        return (FileRead(str(self.path), self.format, name, counts[name]) for name in TABLES if counts.get(name))

    def omissions(self) -> Iterator[str]:
        return (f"{self.path}: {cause}: {count:,}" for cause, count in self.left_out.items() if count)


def is_id(text: object) -> bool:
    return isinstance(text, str) and 0 < len(text.strip()) <= LONGEST_ID and text.isprintable()


def as_tables(exports: Iterable[Export], reading: Reading) -> Tables:
    """All exports at once, as there may be thousands of small ones. A row with an id is there once."""
    exports, tables = sorted(exports, key=lambda export: export.dated), Tables()
    for name, table in TABLES.items():
        parts = [_complete_rows(export, name) for export in exports if export.rows.get(name)]
        for rows in filter(None, _group_by_id_kind(parts) if "id" in table.columns else [list(chain(*parts))]):
            columns = [_column(rows, column, kind) for column, kind in table.columns.items()]
            tables.add(name, _typed(name, pl.DataFrame(columns), reading))
    for export in exports:
        if export.events is not None:
            events = export.events
            if "course" not in events.columns:
                courses = pl.col("resource").replace_strict(_get_courses(export), default=None, return_dtype=pl.String)
                events = events.with_columns(course=courses)
            tables.add("events", _typed("events", events, reading))
    return tables


def _get_courses(export: Export) -> dict[str, str]:
    """Return the course of each resource, by which rows are told apart if another course has the same id."""
    return {row["resource"]: row["course"] for row in export.rows.get("resources", ()) if "course" in row}


def _complete_rows(export: Export, name: str) -> list[Row]:
    """Return the export's rows of a table, with the values that follow from the export as a whole."""
    rows = export.rows[name]
    if name == "completions":
        courses = _get_courses(export)
        rows = [{"course": courses.get(row["resource"])} | row for row in rows]
    if export.as_of and name == "staff":
        return [row | {"time": export.as_of} if row.get("exported") else row for row in rows]
    if export.as_of and "as_of" in TABLES[name].columns:
        return [{"as_of": export.as_of} | row for row in rows]
    return rows


def _group_by_id_kind(parts: list[list[Row]]) -> list[list[Row]]:
    """Return groups of rows that cannot repeat one another: by source id, by generated id, and by export with no id."""
    by_source_id, by_generated_id = {}, {}
    for row in (row for rows in parts for row in rows if "id" in row):
        group = by_generated_id if re.match(GENERATED_ID_PATTERN, row["id"]) else by_source_id
        group[row["id"], row["learner"], row.get("course")] = row
    without_id = ([row for row in rows if "id" not in row] for rows in parts)
    return [list(by_source_id.values()), list(by_generated_id.values()), *without_id]


def _column(rows: list[Row], column: str, kind: Cell) -> pl.Series:
    values = [row.get(column) for row in rows]
    if kind is Cell.NAMES:
        values = [names and "|".join(name.replace("|", "/") for name in names) for names in values]
    return pl.Series(column, values, pl.String if kind in TEXT_CELLS else CELL_DTYPES[kind])


def _typed(table: str, rows: pl.DataFrame, reading: Reading) -> pl.DataFrame:
    for cells in rows:
        if (kind := TABLES[table].columns[cells.name]) in TEXT_CELLS and len(texts := cells.drop_nulls().unique()):
            values = parse(texts.str.strip_chars(), kind, reading)
            if kind in ID_CELLS and values.has_nulls():
                raise InputError(f"An export has a {cells.name} that is not {EXPECTED[kind]}. Nothing was loaded.")
            at = cells.replace_strict(texts, pl.int_range(len(texts), eager=True), default=None)
            rows = rows.with_columns(values.gather(at).alias(cells.name))
        elif kind in TEXT_CELLS:
            rows = rows.drop(cells.name)
    return rows
