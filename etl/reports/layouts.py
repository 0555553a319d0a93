"""Parsing Moodle's reports. Headings are translated, so each report is detected by its layout."""

import re
from collections.abc import Sequence
from itertools import islice

import polars as pl

from ...errors import InputError
from ...ontology.tables import Cell, Table
from ..cells import parse
from ..input import Input
from ..sheets.headers import Header
from ..sheets.sheet import MOST_COLUMNS, SURPLUS, Grid
from ..times import AmbiguousError
from ..unsupported import UnsupportedFileError
from .model import Report, ReportKind

SAMPLE_SIZE = 200
EMAIL = r"^[^@\s]+@[^@\s]+$"
TIME = r"\d{4}.*\d[:.h]\d\d|\d[-/.]\d\d?[-/.]\d.* \d\d?:\d\d|^\d{5}[.,]\d+$"
QUESTION_HEADING = re.compile(r"[^\d/]{1,15}(\d+)\s*/\s*(\d+(?:[.,]\d+)?)")
"""Such as `Q. 1 /2.00`: the question's number and its maximum mark."""
QUIZ_GRADE_HEADING = re.compile(r"[^\d/]+/\s*\d+(?:[.,]\d+)?")
GRADE_HEADING = re.compile(r"(.+?)\s*[(（]([^()（）\d]+)[)）]")  # noqa: RUF001
"""Such as `Quiz: Mean (Real)`: the grade item and its display type."""
DOWNLOAD_TIME = r"^1\d{9}$"
NEGATION = r"(?i)\b(?:not?|non|nicht|niet|não|nie|ikke|inte|ei|не|لم)\b|\bn['’]|^ne(?:s|d)|未|没|沒|不"  # noqa: RUF001
PASS_GRADE = r"(?i)grade|\bnot[ea]\b|calif|qualifica|cijfer|bestehen|voto|réussite|оценк|балл|合格|及格|درجة"
ROUNDING = 0.005

cell, row = pl.col("cell"), pl.col("row")
number = cell.str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None)
_TABLE = Table("report", {}, {}, personal=True)


def parse_report(grids: Sequence[Grid], line_count: int, is_required: bool, load_input: Input) -> Report | None:
    """Return the report whose header is within the first `line_count` lines of one of `grids`, or None."""
    for grid in grids:
        lines = list(islice(grid.top(), SAMPLE_SIZE))
        for header_line, line in enumerate(lines[:line_count]):
            if not 3 <= len(line) <= MOST_COLUMNS:
                continue
            sample = [cells for cells in lines[header_line + 1 :] if any(cells)]
            if not sample or not (kind := _detect_kind(line, sample)):
                continue
            headings = line + [""] * (kind is ReportKind.COMPLETION and max(map(len, sample)) > len(line))
            parser = _Parser(grid, header_line, headings, load_input)
            parse_cells = {
                ReportKind.GRADEBOOK: parser.parse_grades,
                ReportKind.COMPLETION: parser.parse_completions,
                ReportKind.QUIZ: parser.parse_marks,
            }[kind]
            people = parser.parse_people(name_column_count=1 if kind is ReportKind.COMPLETION else 2)
            return Report(grid.path, kind, is_required, people, parse_cells())
    return None


def _detect_kind(headings: list[str], sample: list[list[str]]) -> ReportKind | None:
    if any(map(QUESTION_HEADING.fullmatch, headings)) and any(map(QUIZ_GRADE_HEADING.fullmatch, headings)):
        return ReportKind.QUIZ
    if display_types := [match[2] for heading in headings[2:] if (match := GRADE_HEADING.fullmatch(heading))]:
        last_cells = {next(filter(None, reversed(cells))) for cells in sample}
        is_stamped = len(last_cells) <= 3 and any(re.match(DOWNLOAD_TIME, text) for text in last_cells)
        has_items = len(display_types) > len(set(display_types))  # at least one item and the total, displayed alike
        if all(headings[:2]) and ((is_stamped and has_items) or "real" in map(str.lower, display_types)):
            return ReportKind.GRADEBOOK
    if not headings[0] and not any(re.fullmatch(r"[\d.,]*", cells[0]) for cells in sample[:3]):  # no data frame's index
        start = _find_first_activity(headings)
        states = [text for cells in sample if cells[0] for text in cells[start::2] if text]
        times = [text for cells in sample if cells[0] for text in cells[start + 1 :: 2] if text]
        if states and len(set(states)) <= 20 and not any(re.match(r"\d|\S+@", text) for text in states):
            is_dated = 2 * sum(bool(re.search(TIME, text)) for text in times) > len(times)
            if is_dated or (start + 1 < len(headings) and all(re.search(NEGATION, text) for text in states)):
                return ReportKind.COMPLETION
    return None


def _find_first_activity(headings: list[str]) -> int:
    """An activity has two columns: its title, and then an empty heading or the date by which it is expected."""
    is_date = [not heading or bool(re.search(r"^\W*\d.*\d{4}|\d{4}.*\d|\d/\d\d?/\d", heading)) for heading in headings]
    starts = (index for index in range(1, len(headings)) if headings[index] and all(is_date[index + 1 :: 2]))
    return next(starts, len(headings))


class _Parser:
    def __init__(self, grid: Grid, header_line: int, headings: list[str], load_input: Input) -> None:
        self._grid, self._header_line, self._headings, self._input = grid, header_line, headings, load_input
        header = Header(_TABLE, headings, {str(index): index for index in range(len(headings))}, False)
        texts = pl.all().cast(pl.String).str.replace_all(r"\s+", " ").str.strip_chars().replace(["", "-"], None)
        rows = grid.cells(header_line, header).select(texts).with_row_index("row")
        rows = rows.filter(
            pl.col("1").ne_missing(headings[1] or "-"), pl.any_horizontal(pl.col("0", "1").is_not_null())
        )
        self._rows = rows.filter(pl.col(SURPLUS).is_null())
        self._reject_rows(rows.filter(pl.col(SURPLUS).is_not_null())["row"], "more cells than the header has")

    def parse_people(self, name_column_count: int) -> pl.DataFrame:
        others = self._find_columns(f"{EMAIL}|{TIME}|{DOWNLOAD_TIME}|^\\d+[.,]\\d+$")
        indices = [index for index in self._find_columns(".") if index not in others][:name_column_count] or [0]
        names = [pl.col(str(index)).fill_null("") for index in indices]
        spellings = [pl.concat_str(order, separator=" ").str.strip_chars() for order in (names, names[::-1])]
        email = next((pl.col(str(index)) for index in self._find_columns(EMAIL)), pl.lit(None, pl.String))
        return self._rows.select("row", names=pl.concat_list(spellings), email=email)

    def parse_grades(self) -> pl.DataFrame:
        matches = {
            index: match for index, text in enumerate(self._headings) if (match := GRADE_HEADING.fullmatch(text))
        }
        cells = self._unpivot({index: match[1] for index, match in matches.items()}).drop_nulls("cell")
        display_type = pl.col("index").replace_strict({index: match[2].lower() for index, match in matches.items()})
        cells = cells.with_columns(display_type=display_type, value=number)
        numeric_types = cells.drop_nulls("value")["display_type"].unique(maintain_order=True).to_list()
        if len(cells) and not numeric_types:
            raise UnsupportedFileError(
                "a Moodle gradebook of percentages or letters: export it with the grade display type Real"
            )
        cells = cells.filter(display_type="real" if "real" in numeric_types else next(iter(numeric_types), ""))
        if scale_count := cells["value"].null_count():
            self._input.skipped.append(f"{self._grid.path}: grades that are not numbers: {scale_count:,}")
        # Every row has the time of the download, in the last column. An id number differs by row.
        stamps = (self._rows[str(index)].cast(pl.Int64, strict=False) for index in self._find_columns(DOWNLOAD_TIME))
        downloaded = [None, *(times.max() for times in stamps if times.n_unique() <= 3)][-1]
        return cells.drop_nulls("value").select("row", "index", "item", "value", time=pl.lit(downloaded, pl.Int64))

    def parse_completions(self) -> pl.DataFrame:
        indices = range(_find_first_activity(self._headings), len(self._headings), 2)
        titles = {index: self._headings[index] for index in indices if self._headings[index]}
        dates = self._unpivot({index + 1: "" for index in titles if index + 1 < len(self._headings)})
        dates = dates.select(
            "row", pl.col("index") - 1, time=self._parse_times(dates["cell"]), is_dated=cell.is_not_null()
        )
        cells = (
            self._unpivot(titles).drop_nulls("cell").join(dates, on=["row", "index"], how="left", maintain_order="left")
        )
        # A label is `Completed`, `Not completed`, or either with a remark in brackets. A completion always has a time.
        label, remark = cell.str.extract(r"^([^(（]*)"), cell.str.extract(r"[(（](.*)")  # noqa: RUF001
        is_usually_dated = pl.col("is_dated").fill_null(False).mean().over(label) > 0.5
        state = (
            pl.when(label.str.contains(NEGATION) | ~is_usually_dated)
            .then(pl.lit("incomplete"))
            .when(remark.str.contains(PASS_GRADE))
            .then(pl.when(remark.str.contains(NEGATION)).then(pl.lit("fail")).otherwise(pl.lit("pass")))
            .otherwise(pl.lit("complete"))
        )
        return cells.select("row", "index", "item", "time", value=state)

    def parse_marks(self) -> pl.DataFrame:
        time_columns = self._find_columns(TIME)
        if len(time_columns) < 2:
            raise UnsupportedFileError(
                "a Moodle quiz report without the times at which attempts were started and completed: "
                "download it again once an attempt is finished, and keep both columns"
            )
        times = self._unpivot(dict.fromkeys(time_columns[:2], "")).drop_nulls("cell")
        times = times.with_columns(time=self._parse_times(times["cell"])).filter(pl.len().over("row") == 2)
        latest = pl.when(pl.col("time").count() == 2).then(pl.col("time").max())
        finished = times.group_by("row", maintain_order=True).agg(time=latest)
        cause = "its start or completion is not a date and time"
        self._reject_rows(finished.filter(pl.col("time").is_null())["row"], cause)
        matches = {index: it for index, text in enumerate(self._headings) if (it := QUESTION_HEADING.fullmatch(text))}
        maximum = pl.col("index").replace_strict(
            {index: float(it[2].replace(",", ".")) for index, it in matches.items()}
        )
        cells = self._unpivot({index: it[1] for index, it in matches.items()})
        cells = cells.join(finished.drop_nulls(), on="row", maintain_order="left")
        is_correct = pl.when(maximum > 0).then(number >= maximum - ROUNDING)
        return cells.select("row", "index", "item", "time", value=is_correct)

    def _find_columns(self, pattern: str) -> list[int]:
        """Return the indices of the columns in which most cells with text match `pattern`."""
        shares = self._rows.drop("row", SURPLUS).select(pl.all().str.contains(pattern).mean()).row(0)
        return [index for index, share in enumerate(shares) if share and share > 0.5]

    def _unpivot(self, items: dict[int, str]) -> pl.DataFrame:
        cells = self._rows.select("row", *map(str, items)).unpivot(
            index="row", variable_name="index", value_name="cell"
        )
        index = pl.col("index").cast(pl.Int64)
        return cells.with_columns(index, cell.cast(pl.String), item=index.replace_strict(items, return_dtype=pl.String))

    def _parse_times(self, texts: pl.Series) -> pl.Series:
        try:
            return parse(texts, Cell.TIME, self._input.reading)
        except AmbiguousError as error:
            raise InputError(f"{self._grid.path}: the time {error.cell!r} {error}.") from None

    def _reject_rows(self, rows: pl.Series, cause: str) -> None:
        if len(rows):
            locations = self._grid.places(self._header_line, rows)
            self._input.set_aside(self._grid.path, len(rows), (f"{location}, {cause}" for location in locations))
