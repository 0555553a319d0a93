"""From a sheet's raw cells to typed rows, with the place and the cause of whatever is wrong."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from ...errors import InputError
from ...ontology.graph import conform
from ...ontology.privacy import is_address, quoted
from ...ontology.tables import Cell
from .. import oulad
from ..cells import EXPECTED, parse, tidy
from ..input import EXAMPLES, Input
from ..times import AmbiguousError, ElapsedTimeError
from .datasets import Dataset
from .headers import DATE, simplify
from .sheet import SURPLUS, Sheet, categories

ORIGIN, MAX_OFFSET = 946_684_800, 500_000_000
"""Seconds from an unstated start are counted from 1 January 2000, and stay below 16 years."""


class Column(NamedTuple):
    """Each distinct cell is parsed once. `codes` says which of them a row has."""

    name: str
    codes: pl.Series
    texts: pl.Series
    values: pl.Series

    def where(self, condition: pl.Series) -> pl.Series:
        """For each row, whether its cell is one of the distinct cells that meet `condition`."""
        return condition.fill_null(False).gather(self.codes)


def checked_rows(sheet: Sheet, found: Input) -> pl.DataFrame:
    """The sheet's rows. A bad one stops the load or, if the user asked, is reported and left out."""
    header = sheet.header
    if header.repeated:
        raise InputError(f"{sheet.path}, {sheet.header_place}: two columns are named {header.repeated[0]}.")
    if sheet.header_line:
        found.skipped.append(f"{sheet.path}: what stands above the header, which is on {sheet.header_place}")
    if header.ignored and not header.table.personal:
        found.skipped.append(f"{sheet.path}: columns that are not stored: {', '.join(map(quoted, header.ignored))}")
    cells = _join_concepts(_with_whole_times(sheet.grid.cells(sheet.header_line, header)))
    if header.dataset:
        cells = _convert_dataset(sheet, header.dataset, cells, found)
    columns = [_parsed(sheet, column, found) for column in cells]
    known = [column for column in columns if column.name != SURPLUS]

    is_blank = _all(column.where(column.texts.is_null()) for column in columns)
    is_data = ~(is_blank | _repeated_headers(sheet, known))
    found.notes += _short_rows(sheet, known, is_data, int((~is_blank).sum()))
    if len(last := is_data.arg_true().tail(1)) and _is_total(known, last[0], bool(header.ignored)):
        found.skipped.append(f"{sheet.path}: its last row, which is a total")
        is_data = is_data.scatter(last, False)
    if faults := [(column, rows) for column in columns if len(rows := _faulty_rows(sheet, column, is_data))]:
        bad = pl.concat([rows for _, rows in faults]).unique().sort()
        found.set_aside(sheet.path, len(bad), _describe(sheet, faults, bad.head(EXAMPLES).to_list()))
        is_data = is_data.scatter(bad, False)
    rows = pl.DataFrame({column.name: column.values.gather(column.codes) for column in known})
    return conform(rows if is_data.all() else rows.filter(is_data), header.table.schema)


def _with_whole_times(cells: pl.DataFrame) -> pl.DataFrame:
    """Joins a time of day to the date in the column beside it."""
    if DATE not in cells.columns:
        return cells
    date, time = (pl.col(name).cast(pl.String).str.strip_chars().replace("", None) for name in (DATE, "time"))
    is_clock = time.str.contains(r"^\d\d?[:.]\d\d(?:\D|$)") & ~time.str.contains(r"^\d+\.\d+\.\d{4}")
    whole = pl.when(is_clock).then(date.str.strip_suffix(" 00:00:00").fill_null("") + " " + time)
    return cells.with_columns(time=pl.coalesce(whole, time, date).cast(categories())).drop(DATE)


def _join_concepts(cells: pl.DataFrame) -> pl.DataFrame:
    """Join columns that share the heading of `concepts` into one list."""
    if not (extra := [name for name in cells.columns if name.startswith("concepts ")]):
        return cells
    parts = pl.col("concepts", *extra).cast(pl.String).replace("", None)
    joined = pl.concat_str(parts, separator="|", ignore_nulls=True)
    return cells.with_columns(concepts=joined.cast(categories())).drop(extra)


def _convert_dataset(sheet: Sheet, dataset: Dataset, cells: pl.DataFrame, found: Input) -> pl.DataFrame:
    """Apply the data set's filters and transforms. A row that is left out becomes blank, so line numbers hold."""
    texts = cells.select(pl.all().cast(pl.String).str.strip_chars().replace("", None))

    def is_applicable(expression: pl.Expr) -> bool:
        return set(expression.meta.root_names()) <= set(texts.columns)

    is_header = pl.col(first := texts.columns[0]).eq_missing(sheet.heading(first))
    is_data = texts.select(pl.any_horizontal(pl.all().is_not_null()) & ~is_header).to_series()
    for description, mask in dataset.row_filters.items():
        if is_applicable(mask) and (is_dropped := texts.select(mask.fill_null(False)).to_series() & is_data).any():
            found.skipped.append(f"{sheet.path}: {description}: {is_dropped.sum():,}")
            is_data &= ~is_dropped
    texts = texts.with_columns(**{name: value for name, value in dataset.transforms.items() if is_applicable(value)})
    names = [name for name in (*sheet.header.table.columns, SURPLUS) if name in texts.columns]
    return texts.select(pl.when(is_data).then(name).cast(categories()).alias(name) for name in names)


def _parse_offsets(sheet: Sheet, texts: pl.Series, found: Input) -> pl.Series:
    """Return the times of a `time` column that counts seconds from a start."""
    heading = sheet.heading("time")
    if simplify(heading) != "timestamp":
        raise InputError(
            f"{sheet.path}, column {heading}: it holds small numbers, and no dates. If they are seconds from a start, "
            "name the column timestamp. To leave it out, add --column time="
        )
    found.notes.append(
        f"{sheet.path}: the column {heading} holds seconds from a start. Their order and spacing are kept, "
        "counted from 1 January 2000."
    )
    offsets = texts.str.replace(",", ".").cast(pl.Float64, strict=False)
    return pl.select(pl.when(offsets.is_between(0, MAX_OFFSET)).then(offsets + ORIGIN).cast(pl.Int64)).to_series()


def _parsed(sheet: Sheet, cells: pl.Series, found: Input) -> Column:
    table = sheet.header.table
    kind = table.columns.get(cells.name, Cell.VERBATIM)
    assert isinstance(cells.dtype, pl.Categorical)
    raw = cells.dtype.categories.to_series()
    codes = cells.to_physical().fill_null(len(raw))
    missing = oulad.MISSING if table.format == oulad.FORMAT else ""
    texts = tidy(raw.extend_constant(None, 1), kind, cells.name in table.optional, missing)
    is_optional_time = kind is Cell.TIME and cells.name in table.optional and not found.reading.is_posted
    # Databases write 0 for "no time".
    given = texts.set(texts.is_in(["0", "0.0"]).fill_null(False), None) if is_optional_time else texts
    try:
        return Column(cells.name, codes, given, parse(given, kind, found.reading))
    except AmbiguousError as error:
        if isinstance(error, ElapsedTimeError) and is_optional_time and cells.name == "time":
            return Column(cells.name, codes, texts, _parse_offsets(sheet, texts, found))
        place = sheet.place((texts == error.cell).gather(codes).arg_max() or 0)
        raise InputError(
            f"{sheet.path}, {place}, column {sheet.heading(cells.name)}: {quoted(error.cell)} {error}."
        ) from None


def _repeated_headers(sheet: Sheet, columns: list[Column]) -> pl.Series:
    """Which rows are the header again, as in files that were joined."""
    names = [name.lower() for name in sheet.header.names]
    lowered = [(column, column.texts.str.head(100).str.to_lowercase()) for column in columns]
    same = _all(column.where(texts == sheet.heading(column.name).lower()[:100]) for column, texts in lowered)
    are_names = _all(column.where(texts.is_in(names)) for column, texts in lowered)
    if len(columns) > 1 and len(other := (are_names & ~same).arg_true()):
        raise InputError(f"{sheet.path}, {sheet.place(other[0])}: another header starts here. Split the file.")
    return same


def _short_rows(sheet: Sheet, columns: list[Column], is_data: pl.Series, rows: int) -> Iterator[str]:
    header = sheet.header
    last = next((column for column in columns if header.positions[column.name] == len(header.names) - 1), None)
    if header.table.personal or (last is not None and not (last.where(last.texts.is_null()) & is_data).any()):
        return
    if short := sheet.grid.short_lines(sheet.header_line, header, rows):
        yield (
            f"{sheet.path}: rows with fewer cells than the header: {len(short):,}, the first on line {short[0]}. "
            "The missing cells were read as empty. Check that the file is whole."
        )


def _is_total(columns: list[Column], row: int, has_other_columns: bool) -> bool:
    """A row that starts with "Total" and goes on with nothing but numbers."""
    first, *rest = (column.texts[column.codes[row]] or "" for column in columns)
    has_sums = re.fullmatch(r"[\d.,%]+", "".join(rest)) or (has_other_columns and rest and not any(rest))
    return bool(re.fullmatch(r"(?i)(grand )?totals?:?", first) and has_sums)


def _faulty_rows(sheet: Sheet, column: Column, is_data: pl.Series) -> pl.Series:
    if column.name == SURPLUS:
        wrong = column.texts.is_not_null()
    else:
        wrong = column.values.is_null() & (column.texts.is_not_null() | (column.name in sheet.header.table.required))
    return (column.where(wrong) & is_data).arg_true()


def _describe(sheet: Sheet, faults: list[tuple[Column, pl.Series]], rows: list[int]) -> Iterator[str]:
    table = sheet.header.table
    for row, place in zip(rows, sheet.grid.places(sheet.header_line, rows), strict=False):
        column = next(column for column, faulty in reversed(faults) if row in faulty)
        if column.name == SURPLUS:
            yield f"{place}: more cells than the header has. Put a cell with the separator in it in quotes"
        elif text := column.texts[column.codes[row]]:
            has_words = len(re.findall(r"[^\W\d]{2,}", text)) > 1 and not is_address(text)
            may_be_a_name = (table.personal and (has_words or not text[0].isdigit())) or (
                "learner" in table.columns and not text[0].isdigit() and (has_words or text.istitle())
            )
            shown = "its text" if may_be_a_name else quoted(text)
            yield f"{place}, column {sheet.heading(column.name)}: {shown} is not {EXPECTED[table.columns[column.name]]}"
        else:
            yield f"{place}, column {sheet.heading(column.name)}: it is empty"


def _all(conditions: Iterator[pl.Series]) -> pl.Series:
    return pl.select(pl.all_horizontal(list(conditions))).to_series()
