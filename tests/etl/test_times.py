from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import seconds

from learngraph import InputError
from learngraph.etl.reading import Reading
from learngraph.etl.times import AmbiguousError, ElapsedTimeError, parse_times


def parse(*cells, order=None, is_log=False, timezone=None):
    return parse_times(pl.Series(cells, dtype=pl.String), order, is_log, timezone).to_list()


@pytest.mark.parametrize(
    "cell",
    [
        "14/03/26، 15:05", "14/03/26 às 15:05", "14/ 03/2026, 15:05", "14. März 2026, 15:05:00", "14 mars 26, 15:05",
        "14.03.26, 15:05", "2026/03/14  15:05", "26年 03月 14日 15:05", "2026年03月14日15:05", "2026年3月14日 下午3:05",
        "2026년 3월 14일 오후 3:05", "2026. 03. 14. 15:05", "2026. márc. 14., 15:05", "14.3.2026 klo 15.05",
        "14 Μαρτίου 2026, 15:05", "14 березня 2026 р., 15:05", "14/03/2026 - 15h05", "14.03.2026 15:05 Uhr",
        "١٤\u200f/٠٣\u200f/٢٠٢٦، ٣:٠٥ م", "14 de marzo de 2026, 3:05 p. m.", "2026年3月14日 15時05分",
    ],
)  # fmt: skip
def test_language_pack_formats(cell):
    assert parse(cell, is_log=True) == [seconds(2026, 3, 14, 15, 5)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["26/03/6", "26/03/2"], [(2026, 3, 6), (2026, 3, 2)]),
        (["26/03/24", "26/03/25"], [(2026, 3, 24), (2026, 3, 25)]),
        (["25/12/31", "26/01/01"], [(2025, 12, 31), (2026, 1, 1)]),
        (["24/03/26", "25/03/26"], [(2026, 3, 24), (2026, 3, 25)]),
        (["21/01/26"], [(2026, 1, 21)]),
        (["1/02/26", "7/02/26"], [(2026, 2, 1), (2026, 2, 7)]),
        (["1/11/26", "2/11/26", "4/11/26"], [(2026, 11, 1), (2026, 11, 2), (2026, 11, 4)]),
        (["03/12/26", "03/13/26"], [(2026, 3, 12), (2026, 3, 13)]),
        (["3/03/26"], [(2026, 3, 3)]),
    ],
)
def test_log_column_determines_date_order(cells, expected):
    assert parse(*(f"{cell}, 00:00" for cell in cells), is_log=True) == [seconds(*date) for date in expected]


@pytest.mark.parametrize(
    ("cells", "order", "expected"),
    [
        (["3/12/26, 00:00"], "month-first", (2026, 3, 12)),
        (["3/04/26, 00:00"], "day-first", (2026, 4, 3)),
        (["3/12/26, 00:00", "4/12/26, 00:00"], "day-first", (2026, 12, 3)),
        (["26/03/14, 00:00"], "year-first", (2026, 3, 14)),
        (["24/03/25 00:00"], "year-first", (2024, 3, 25)),
    ],
)
def test_ambiguous_order_raises_and_names_the_option_that_resolves_it(cells, order, expected):
    with pytest.raises(AmbiguousError, match=f"--dates {order}"):
        parse(*cells, is_log=True)
    assert parse(*cells, order=order, is_log=True)[0] == seconds(*expected)


@given(
    st.lists(st.datetimes(datetime(2026, 1, 1), datetime(2026, 12, 31)), min_size=1, max_size=6),
    st.sampled_from(["%-d/%m/%y, %H:%M", "%m/%-d/%y, %H:%M", "%y/%m/%-d %H:%M", "%y/%m/%d, %H:%M", "%d/%m/%y، %H:%M"]),
)
def test_log_dates_of_one_month_are_correct_or_ambiguous(times, pattern):
    times = [time.replace(day=min(time.day, 28), month=times[0].month, second=0, microsecond=0) for time in times]
    try:
        parsed = parse(*(time.strftime(pattern) for time in times), is_log=True)
    except AmbiguousError:
        return
    assert parsed == [time.replace(tzinfo=UTC).timestamp() for time in times]


@given(
    st.datetimes(datetime(2001, 1, 1), datetime(2035, 1, 1)),
    st.sampled_from(["America/New_York", "Asia/Kolkata", "Australia/Lord_Howe", "Europe/Paris", "UTC"]),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S", "%d %b %Y, %H:%M:%S"]),
)
def test_timezone_matches_zoneinfo(time, timezone, pattern):
    expected = time.replace(microsecond=0, fold=0, tzinfo=ZoneInfo(timezone)).timestamp()
    assert parse(time.strftime(pattern), timezone=timezone) == [expected]


def test_timezone_applies_only_to_times_without_a_zone():
    noon = seconds(2026, 7, 1, 12)
    with_zone = "2026-07-01T12:00:00Z", "2026-07-01 13:00+01:00", "1 Jul 2026 12:00 GMT", str(noon)
    assert parse(*with_zone, "2026-07-01 14:00:00", "46204.58333333", timezone="Europe/Paris") == [noon] * 6
    assert parse("20260701", "2026-07-01", timezone="Europe/Paris") == [seconds(2026, 6, 30, 22)] * 2


def test_skipped_and_repeated_clock_times():
    expected = [seconds(2026, 3, 29, 1, 30), seconds(2026, 10, 25, 0, 30)]
    assert parse("2026-03-29 02:30", "2026-10-25 02:30", timezone="Europe/Paris") == expected


@pytest.mark.parametrize("name", ["Paris", "", "+01:00", "Europe/Nowhere", "../etc/passwd"])
def test_unknown_timezone_is_refused(name):
    with pytest.raises(InputError, match="no time zone called"):
        Reading(timezone=name)


@pytest.mark.parametrize("cells", [["31000", "31020", "45000"], ["0", "12", "46000"], ["37000", "54000"]])
def test_elapsed_seconds_are_not_excel_dates(cells):
    with pytest.raises(ElapsedTimeError, match="seconds from a start"):
        parse(*cells)


def test_one_small_number_among_excel_dates_is_a_bad_cell():
    parsed = parse("12", *map(str, range(46053, 46073)))
    assert parsed[:2] == [None, seconds(2026, 1, 31)]


@pytest.mark.parametrize(
    "text",
    [
        "১৪/০৩/২৬, ১৫:০৫",
        "14/03/2026, 3:05 CH",
        "14/03/26, 3:05 μμ",
        "14/03/26, 03:05 ÖS",
        "14 Mac 2026, 3:05 PM",
        "2026年03月 14日(土) 15:05",
        "14/03/26, 15 h 05",
    ],
)
def test_digits_and_clocks_of_other_locales(text):
    assert parse_times(pl.Series([text]), None, is_log=True).to_list() == [1_773_500_700]
