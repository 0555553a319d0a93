"""From the text of a cell to its value. Every parser gives null for what it cannot read."""

import polars as pl

from ..ontology.privacy import ADDRESS, pseudonym
from ..ontology.restrictions import normalize_restriction
from ..ontology.tables import CELL_DTYPES, CONCEPT_RELATIONS, Cell
from ..ontology.text import FORMULA
from .reading import Reading
from .times import AmbiguousError, parse_times

NOTHING = ["na", "n/a", "#n/a", "nan", "nat", "null", "none", "-", "?", "\\n"]
"""How people and programs write "no value". In a column of ids or text, these are values."""
ID_CELLS = Cell.ID, Cell.LEARNER, Cell.SOURCE, Cell.CODE
TEXT_CELLS = *ID_CELLS, Cell.IDS, Cell.NAMES, Cell.TEXT, Cell.LINK, Cell.RESTRICTION
MISREAD = rf"{FORMULA}|^'*(?:NULL|\\N)$"
"""Text that is written with an apostrophe in front, so that it is taken neither for a formula nor for nothing."""
LONGEST_ID = 500
CONTROL = (
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|(?:\x1b\]|\x9d)[^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)"
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e]"
)
"""A terminal's escape sequence, a control character other than tab and line feed, or a text direction override."""
FLAGS = dict.fromkeys(["1", "1.0", "1,0", "y", "yes", "t", "true", "correct", "right"], True) | dict.fromkeys(
    ["0", "0.0", "0,0", "n", "no", "f", "false", "incorrect", "wrong"], False
)
EXPECTED = {
    **dict.fromkeys(
        ID_CELLS,
        f"an id: one line of at most {LONGEST_ID} characters with its prefix and no control character, "
        "not rounded by a spreadsheet",
    ),
    Cell.IDS: f"a list of ids of at most {LONGEST_ID} characters each",
    Cell.COUNT: "a whole number, 0 or more",
    Cell.INTEGER: "a whole number",
    Cell.NUMBER: "a number",
    Cell.SHARE: "a share: write 0 to 1, or a percentage with its sign, such as 70%",
    Cell.SECONDS: "a number of seconds, or a length such as 12:30",
    Cell.FLAG: "yes or no (1 or 0, true or false)",
    **dict.fromkeys((Cell.TIME, Cell.DAY_FIRST_TIME), "a date or time, such as 2026-01-31 14:05"),
    Cell.RESTRICTION: "a restriction in JSON, as docs/availability.md describes it",
    Cell.RELATION: f"one of {', '.join(CONCEPT_RELATIONS)}",
}


def tidy(cells: pl.Series, kind: Cell, optional: bool = False, missing: str = "") -> pl.Series:
    """Trim the cells, and make null those that say nothing."""
    cells = cells.str.strip_chars()
    nothing = ["", missing]
    if optional:
        # As SQL and R export an empty cell. NA can also be a learner, a course or North America.
        nothing += ["NULL", "\\N", *(["NA"] if kind in (Cell.SOURCE, Cell.CODE) else [])]
    blank = cells.is_in(nothing)
    if kind not in (*TEXT_CELLS, Cell.VERBATIM):
        cells = cells.str.normalize("NFKC")  # full-width digits, from a Chinese keyboard
        blank |= cells.str.to_lowercase().is_in(NOTHING)
    elif kind in TEXT_CELLS:
        cells = cells.zip_with(~cells.str.contains(MISREAD).fill_null(False), cells.str.strip_prefix("'"))
    return cells.set(blank.fill_null(False), None)


def parse(cells: pl.Series, kind: Cell, reading: Reading) -> pl.Series:
    cell = pl.lit(cells)
    match kind:
        case Cell.VERBATIM:
            value = cell
        case Cell.TEXT:
            value = cell.str.normalize("NFC").str.replace_all("\r\n?", "\n").str.replace_all(CONTROL, "")
        case Cell.LINK:
            value = cell.str.replace_all(CONTROL, "")
        case Cell.NAMES:
            value = _parts(cell.str.replace_all(CONTROL, "")).list.unique(maintain_order=True)
        case Cell.CODE:
            value = _id(cell)
        case Cell.ID:
            value = _id(cell, reading.prefix)
        case Cell.LEARNER:
            value = _id(_without_addresses(cells), reading.prefix)
        case Cell.SOURCE:
            value = _id(_without_addresses(cells))
        case Cell.IDS:
            ids = _parts(cell).list.eval(_id(pl.element(), reading.prefix)).list.unique(maintain_order=True)
            value = pl.when(ids.list.len() == ids.list.drop_nulls().list.len()).then(ids)
        case Cell.COUNT | Cell.INTEGER:
            number = _number(cells, whole=True)
            in_range = number.is_between(0 if kind is Cell.COUNT else -1e9, 1e9)
            value = pl.when(in_range, number == number.round()).then(number)
        case Cell.NUMBER:
            value = _number(cells.str.strip_suffix("%"))
        case Cell.SHARE:
            value = _share(cells)
        case Cell.SECONDS:
            clock = cell.str.extract_groups(r"^(?:(\d+):)?(\d+):([0-5]\d)$").struct
            hours, minutes, seconds = (clock[at].cast(pl.Float64) for at in range(3))
            length = _number(cells).fill_null(hours.fill_null(0) * 3600 + minutes * 60 + seconds)
            value = pl.when(length >= 0).then(length)
        case Cell.FLAG:
            value = cell.str.to_lowercase().replace_strict(FLAGS, default=None)
        case Cell.TIME | Cell.DAY_FIRST_TIME:
            value = pl.lit(parse_times(cells, reading.dates, kind is Cell.DAY_FIRST_TIME, reading.timezone))
        case Cell.RESTRICTION:
            normalized = [text and normalize_restriction(text, reading.prefix) for text in cells]
            value = pl.lit(pl.Series(normalized, dtype=pl.String))
        case Cell.RELATION:
            name = cell.str.to_lowercase().str.replace_all("[ -]", "_").str.strip_suffix("_of")
            value = pl.when(name.is_in(list(CONCEPT_RELATIONS))).then(name)
    return pl.select(value.cast(CELL_DTYPES[kind])).to_series()


def _parts(cell: pl.Expr) -> pl.Expr:
    return cell.str.split("|").list.eval(pl.element().str.strip_chars()).list.filter(pl.element() != "")


def _id(cell: pl.Expr, prefix: str = "") -> pl.Expr:
    # Excel saves a long number as 1.23457E+11, which makes many ids one.
    damaged = cell.str.contains(rf"\n|{CONTROL}|^\d[.,]\d+E\+\d\d$")
    return pl.when(cell.str.len_chars() <= LONGEST_ID - len(prefix), ~damaged).then(prefix + cell.str.normalize("NFC"))


def _without_addresses(cells: pl.Series) -> pl.Expr:
    addresses = cells.filter(cells.str.contains(ADDRESS.pattern))
    return pl.lit(cells).replace(addresses, pl.Series(map(pseudonym, addresses), dtype=pl.String))


def _share(cells: pl.Series) -> pl.Expr:
    is_percentage = cells.str.ends_with("%")
    numbers = pl.select(_number(cells.str.strip_suffix("%"), grouped=False)).to_series()
    above_one = cells.filter(~is_percentage & (numbers > 1))
    if 2 * len(above_one) > numbers.count():  # so that 1 is not taken for 100% among 50 and 100
        raise AmbiguousError(above_one[0], f"is not {EXPECTED[Cell.SHARE]}")
    share = pl.when(is_percentage).then((numbers / 100).round(12)).otherwise(numbers)
    return pl.when(share.is_between(0, 1)).then(share)


def _number(cells: pl.Series, whole: bool = False, grouped: bool = True) -> pl.Expr:
    """Numbers with a decimal point or comma, and thousands grouped or not. The whole column decides which."""
    cells = cells.str.replace_all(r"[\s'’]", "").str.replace("−", "-")  # noqa: RUF001
    either_way = cells.str.contains(r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$").fill_null(False) & grouped
    telling = cells.filter(~either_way)
    comma = telling.str.contains(r"^[-+]?(?:\d*|\d{1,3}(?:\.\d{3})+),\d+$|^[-+]?\d{1,3}(?:\.\d{3}){2,}$").any()
    point = telling.str.contains(r"^[-+]?(?:\d*|\d{1,3}(?:,\d{3})+)\.\d+$|^[-+]?\d{1,3}(?:,\d{3}){2,}$").any()
    thousands = r"^[-+]?[1-9]\d{0,2}(?:[MARK]\d{3})+(?:[^\dMARK]\d+)?$"
    cell = pl.lit(cells)
    if comma == point:
        # Nothing settles it. 1,234 clicks are thousands and 1.234 points are not; 1.000 clicks and 1,234 points may be.
        doubtful = cells.filter(either_way & (cells.str.ends_with("000") if whole else cells.str.contains(",")))
        if len(doubtful := doubtful.filter(doubtful.str.contains(r"\.")) if whole else doubtful):
            raise AmbiguousError(doubtful[0], "could have decimals or thousands. Write it without a separator")
        marks = ",." if whole else ","
    else:
        marks = "." if comma else ","
    for mark in marks if grouped else "":
        cell = (
            pl.when(cell.str.contains(thousands.replace("MARK", mark)))
            .then(cell.str.replace_all(mark, "", literal=True))
            .otherwise(cell)
        )
    number = cell.str.replace(",", ".").cast(pl.Float64, strict=False)
    return pl.when(number.is_finite()).then(number)
