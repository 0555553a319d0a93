"""Dates and times, however they are spelt, into seconds since 1970. A time with no zone is in `timezone`, or UTC."""

# ruff: noqa: RUF001

from datetime import UTC, datetime
from typing import Literal

import polars as pl

from ..ontology.schema import DAY

DateOrder = Literal["day-first", "month-first", "year-first"]

EARLIEST, LATEST = 365 * DAY, 230 * 365 * DAY
EXCEL_EPOCH = 25_569
EXCEL_RANGE = 36_526, 54_789
"""The years 2000 to 2049. A number outside it is not read as an Excel date."""
MAX_EXCEL_SPAN_DAYS = 20 * 365
FIRST_LOG_YEAR = 14
"""Moodle 2.7 introduced its present log format in 2014."""
ISO_UTC = "%Y-%m-%dT%H:%M:%SZ"
"""How times are written out."""
_SPELLINGS = (
    "jan ene gen xan jän sty oca ian янв січ ιαν, feb fév fev lut şub фев лют φεβ, "
    "mar mac mär mrz mrt maa már мар бер μαρ, apr abr avr ápr kwi nis апр кві απρ, "
    "may mai mag mei maj máj мая май тра μαι, jun juin giu xuñ jún cze haz iun июн чер ιουν, "
    "jul juil lug xul júl lip tem iul июл лип ιουλ, aug ago ogo aoû agu sie ağu авг сер αυγ, "
    "sep set sze wrz eyl сен вер σεπ, oct okt out ott paź eki окт жов οκτ, "
    "nov lis kas noi ноя лис νοε, dec déc dis dez dic des gru ara дек гру δεκ"
)
MONTHS = {name: number for number, names in enumerate(_SPELLINGS.split(","), 1) for name in names.split()}
"""The first letters of their names in English, other European languages, Indonesian and Malay."""

_ZEROS = 0x660, 0x6F0, 0x966, 0x9E6, 0xAE6, 0xBE6, 0xE50, 0xED0, 0x1040, 0x17E0
"""Arabic, Persian, Devanagari, Bengali, Gujarati, Tamil, Thai, Lao, Myanmar and Khmer."""
_NATIVE_DIGITS = {chr(zero + digit): str(digit) for zero in _ZEROS for digit in range(10)}
_REPLACEMENTS = (
    _NATIVE_DIGITS
    | dict.fromkeys("\u200e\u200f\u061c\u202a\u202b\u202c", "")  # direction marks
    | dict.fromkeys("،、，", ",")
    | dict.fromkeys(("上午", "午前", "오전"), " am ")
    | dict.fromkeys(("下午", "午後", "오후"), " pm ")
    | dict.fromkeys((" πμ", " π.μ.", " öö"), " am")
    | dict.fromkeys((" μμ", " μ.μ.", " ös"), " pm")
    | {"ص": "am", "م": "pm", "ά": "α", "ύ": "υ", "ΐ": "ι", "ϊ": "ι", "έ": "ε"}
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_PART = r"(?:\d{1,4}|[\p{Latin}\p{Cyrillic}\p{Greek}]{3,12})"
_GAP = r"(?:st|nd|rd|th)?[-/., 年月년월]+(?:de )?"
_DATE = rf"(?<a>{_PART})(?<gap>{_GAP})(?<b>{_PART}){_GAP}(?<c>\d{{1,4}})(?:[日일.]| ?[гр]\.)?(?: ?\(\w{{1,3}}\))?"
_AT = r"(?:-|at|às|à|a las|a les|alle|um|om|kl\.?|klo|ora|godz\.|pukul|[ovв])"
_SEPARATOR = rf"(?<separator>t|[, ]+(?:{_AT} )?)(?:(?<leading_half>[ap])m )?"
_CLOCK = (
    r"(?<hour>\d{1,2})(?:[:.時时시]| ?h) ?(?<minute>\d\d)(?:[:.分분] ?(?<second>\d\d)(?:[.,]\d+)?)?[分분秒초]?"
    r" ?(?<half>[ap]|sa|ch)?(?:\.? ?m\.?| ?(?:h|uhr|น\.))?"
)
_ZONE = r" ?(?<utc>z|utc|gmt)? ?(?:(?<sign>[-+])(?<hours>\d{1,2}):?(?<minutes>\d\d)?)?"
PATTERN = rf"^{_WEEKDAY}{_DATE}(?:{_SEPARATOR}{_CLOCK}{_ZONE})?$"
YEAR_ADVICE = "Say which with --dates year-first, --dates day-first or --dates month-first"


class AmbiguousError(ValueError):
    """A whole column can be read in two ways. `cell` is an example."""

    def __init__(self, cell: str, cause: str) -> None:
        super().__init__(cause)
        self.cell = cell


class ElapsedTimeError(AmbiguousError):
    """A column of times holds small numbers, such as the seconds since a learner's first answer."""


def parse_times(
    cells: pl.Series, order: DateOrder | None, is_log: bool = False, timezone: str | None = None
) -> pl.Series:
    """Return Unix seconds, or null where a cell is not a time.

    `is_log` says that the column is of a Moodle log, whose consecutive days are evidence of the date order.
    """
    # Millions of times come from machines, in ISO form: only the rest go through the slow, general pattern.
    iso = cells.str.replace("T", " ", literal=True).str.strip_suffix("Z")
    seconds = iso.str.to_datetime("%Y-%m-%d %H:%M:%S%.f", strict=False, cache=False).dt.epoch("s")
    if timezone:
        seconds = seconds.zip_with(cells.str.ends_with("Z").fill_null(True), _convert_to_utc(seconds, timezone))
    parsers = (lambda rest: _from_number(rest, timezone), lambda rest: _from_text(rest, order, is_log, timezone))
    for parse in parsers:
        rest = ((seconds.is_null() | (seconds < EARLIEST)) & cells.is_not_null()).arg_true()
        if len(rest):
            seconds = seconds.scatter(rest, parse(cells.gather(rest)))
    return seconds.set(~seconds.is_between(EARLIEST, LATEST).fill_null(False), None)


def is_timezone(name: str) -> bool:
    if not name[:1].isalpha():  # polars takes "" for no zone, and +01:00 for a zone without daylight saving
        return False
    try:
        _convert_to_utc(pl.Series([EARLIEST]), name)
    except pl.exceptions.ComputeError:
        return False
    return True


def _convert_to_utc(local_seconds: pl.Series, timezone: str | None) -> pl.Series:
    """A clock time that daylight saving repeats is the earlier one. One that it skips keeps the earlier offset."""
    if not timezone:
        return local_seconds

    def localize(seconds: pl.Series) -> pl.Series:
        times = (seconds * 1000).cast(pl.Datetime("ms"))
        return times.dt.replace_time_zone(timezone, ambiguous="earliest", non_existent="null").dt.epoch("s")

    return localize(local_seconds).fill_null(localize(local_seconds - DAY) + DAY)


def _from_number(cells: pl.Series, timezone: str | None) -> pl.Series:
    """By size: an Excel date, a date such as 20260131, or Unix seconds, milliseconds or microseconds."""
    number = cells.str.replace(",", ".").cast(pl.Float64, strict=False)
    local_seconds = pl.select(
        pl.when(number.is_between(*EXCEL_RANGE))
        .then(((number - EXCEL_EPOCH) * DAY).round())
        .when(number.is_between(1e7, 1e8))
        .then(cells.str.to_date("%Y%m%d", strict=False).dt.epoch("s"))
        .cast(pl.Int64)
    ).to_series()
    _reject_elapsed_times(cells, number, local_seconds)
    seconds = pl.when(local_seconds.is_not_null()).then(_convert_to_utc(local_seconds, timezone))
    for unit in (1, 1e3, 1e6):
        # Excel shows a long number as 1.7E+12, and saves it so: the time is lost.
        whole = (number / unit).is_between(1e8, LATEST) & ~cells.str.contains("[eE]")
        seconds = seconds.when(whole).then(number // unit)
    return pl.select(seconds.cast(pl.Int64)).to_series()


def _reject_elapsed_times(cells: pl.Series, numbers: pl.Series, dates: pl.Series) -> None:
    """Some counts of seconds are in `EXCEL_RANGE` by chance, so the whole column decides if its numbers are dates."""
    is_small = ((numbers > 0) & (numbers < 1e8)).fill_null(False)
    small, no_dates = cells.filter(is_small), cells.filter(is_small & dates.is_null())
    if len(small) < 2 or 2 * len(small) <= len(cells):
        return
    span = pl.select(pl.lit(dates).max() - pl.lit(dates).min()).item() or 0
    if 10 * len(no_dates) > len(small) or span > MAX_EXCEL_SPAN_DAYS * DAY:
        cause = "is not a date: the column seems to hold seconds from a start. Add the start's Unix time to each"
        raise ElapsedTimeError((no_dates if len(no_dates) else small)[0], cause)


def _from_text(cells: pl.Series, order: DateOrder | None, is_log: bool, timezone: str | None) -> pl.Series:
    texts = cells.str.to_lowercase().str.replace_many(_REPLACEMENTS).str.replace_all(r"日(\d)", "日 $1")
    parts = texts.str.replace_all(r"\s+", " ").str.extract_groups(PATTERN).struct.unnest()
    a, b, c, hour = (_number(name) for name in ("a", "b", "c", "hour"))
    year_first = pl.col("a").str.contains(r"^\d{4}$") | pl.col("gap").str.contains("^[年년]")
    numeric = ~year_first & a.is_not_null() & b.is_not_null()
    order = order or _infer_date_order(parts.with_columns(cell=cells).filter(numeric), is_log)
    year_first |= a.is_not_null() & (order == "year-first")
    month_first = a.is_null() | (numeric & (order == "month-first"))

    year = pl.when(year_first).then(a).when(_length("c") > 1).then(c)
    year = pl.when(year < 70).then(year + 2000).when(year < 100).then(year + 1900).otherwise(year)
    month = pl.when(month_first).then(_month("a")).otherwise(_month("b"))
    day = pl.when(year_first).then(c).when(month_first).then(b).otherwise(a)
    date = pl.format("{}-{}-{}", year, month, day).str.to_date("%Y-%m-%d", strict=False).dt.epoch("s")

    half = pl.coalesce("half", "leading_half")
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * half.is_in(["p", "ch"]))  # Vietnamese
    hour, minute, second, hours, minutes = (
        part.fill_null(0) for part in (hour, *map(_number, ("minute", "second", "hours", "minutes")))
    )
    offset = (hours * 3600 + minutes * 60) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    possible = (hour < 24) & (minute < 60) & (second <= 60) & (hours <= 14)
    seconds = parts.select(pl.when(possible).then(date + hour * 3600 + minute * 60 + second - offset)).to_series()
    return seconds.zip_with(
        parts["utc"].is_not_null() | parts["sign"].is_not_null(), _convert_to_utc(seconds, timezone)
    )


def _infer_date_order(dates: pl.DataFrame, is_log: bool) -> DateOrder:
    """Decide once for the whole column. `dates` are those of three numbers that do not start with a four-digit year."""
    if _is_year_first(dates, is_log):
        return "year-first"
    a, b = _number("a"), _number("b")
    if len(short := dates.filter(pl.col("gap") == "-", _number("c") < 32, _length("a") == 2)):
        raise AmbiguousError(short["cell"][0], f"could start with the year. {YEAR_ADVICE}")
    day_first, month_first = dates.filter(a > 12), dates.filter(b > 12)
    if len(day_first) and len(month_first):
        cause = f"has the month first, but {day_first['cell'][0]!r} has the day first. Write them one way"
        raise AmbiguousError(month_first["cell"][0], cause)
    if len(month_first):
        return "month-first"
    ambiguous = dates.filter(a != b, ~pl.col("gap").str.starts_with("."))
    if len(ambiguous) and not len(day_first) and not (is_log and _has_consecutive_days_first(dates)):
        cause = "could have the day or the month first. Say which with --dates day-first or --dates month-first"
        raise AmbiguousError(ambiguous["cell"][0], cause)
    return "day-first"


def _has_consecutive_days_first(dates: pl.DataFrame) -> bool:
    """Whether 1/02, 2/02 and 3/02 are days of one month, as no class is active only on the 2nd of each month.

    Two dates are enough if only the first number lacks its leading zero, which is how Moodle writes a day.
    """
    first_count, second_count = dates.select(_number("a").n_unique(), _number("b").n_unique()).row(0)
    has_unpadded_day = len(dates.filter(_length("a") == 1, pl.col("b").str.starts_with("0"))) > 0
    return first_count >= second_count + (1 if has_unpadded_day else 2)


def _is_year_first(dates: pl.DataFrame, is_log: bool) -> bool:
    """Whether dates such as 26/03/14 start with the year. Raise `AmbiguousError` if they well may."""
    a, b, c = (_number(name) for name in "abc")
    is_valid = (_length("a") == 2) & (_length("c") <= 2) & (b <= 12) & c.is_between(1, 31)
    if not len(dates) or not dates.select(is_valid.all()).item():
        return False
    if len(dates.filter(_length("c") == 1)):
        return True
    today = datetime.now(UTC)
    log_years = FIRST_LOG_YEAR, today.year % 100
    first_count, last_count, first_is_year, last_is_year = dates.select(
        a.n_unique(), c.n_unique(), x=a.is_between(*log_years).all(), y=c.is_between(*log_years).all()
    ).row(0)
    if not first_is_year or first_count > last_count:  # the year is the part that changes least
        return False
    if is_log and (last_count > first_count or not last_is_year):
        return True
    # The year-first reading is a candidate if it is the more recent one, and is not in the future.
    is_recent = (a.max() > c.max()) & ((a * 10_000 + b * 100 + c).max() <= int(f"{today:%y%m%d}"))
    # Moodle's Japanese pack writes a two-digit year first, and no comma before the time.
    is_japanese = pl.lit(is_log) & ((pl.col("separator") == " ") & (pl.col("gap") == "/") & (a != c)).all()
    if last_count > first_count or dates.select(is_recent | is_japanese).item():
        raise AmbiguousError(dates["cell"][0], f"could have the year or the day first. {YEAR_ADVICE}")
    return False


def _length(part: str) -> pl.Expr:
    return pl.col(part).str.len_bytes()


def _number(part: str) -> pl.Expr:
    return pl.col(part).cast(pl.Int64, strict=False)


def _month(part: str) -> pl.Expr:
    by_name = (pl.col(part).str.head(letters).replace_strict(MONTHS, default=None) for letters in (3, 4))
    return pl.coalesce(_number(part), *by_name)
