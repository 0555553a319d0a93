from datetime import datetime, timedelta

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import seconds

from learngraph.etl.cells import parse, tidy
from learngraph.etl.reading import Reading
from learngraph.etl.times import AmbiguousError
from learngraph.ontology.tables import Cell

AFTERNOON = seconds(2026, 1, 31, 14, 5)


def values(kind, *cells, **reading):
    return parse(tidy(pl.Series(cells, dtype=pl.String), kind), kind, Reading(**reading)).to_list()


@pytest.mark.parametrize(
    "cell",
    [
        "2026-01-31 14:05:00", "2026-01-31T14:05:00Z", "2026-01-31T14:05:00.250Z", "2026-01-31T15:05:00+01:00",
        "2026-01-31 08:35-0530", "2026/1/31 14:05", "31/01/2026 14:05", "1/31/2026 2:05 PM", "31.01.2026 14:05",
        "31/01/26, 14:05", "31-Jan-26 14:05", "January 31, 2026 2:05 pm", "Sat, 31 Jan 2026 14:05:00 GMT",
        "31st January 2026, 14:05", "2026年1月31日 14:05", "2026-01-31 14:05:00 UTC",
        str(AFTERNOON), f"{AFTERNOON}.0", f"{AFTERNOON}000", "46053.58680556",
    ],
)  # fmt: skip
def test_one_time_in_many_spellings(cell):
    assert values(Cell.TIME, cell) == [AFTERNOON]


@pytest.mark.parametrize("cell", ["2026-01-31", "20260131", "46053", "31 Jan 2026", "1/31/2026 12:00 AM"])
def test_a_date_alone_is_its_midnight(cell):
    assert values(Cell.TIME, cell) == [seconds(2026, 1, 31)]


@pytest.mark.parametrize(
    "cell", ["2026-02-30", "2026-01-31 25:00", "14:05", "12", "0", "2026", "soon", "1.77E+12", "9999-12-31"]
)
def test_what_is_no_time(cell):
    assert values(Cell.TIME, cell) == [None]


def test_the_whole_column_decides_between_day_and_month():
    assert values(Cell.TIME, "01/02/2026", "13/02/2026")[0] == seconds(2026, 2, 1)
    assert values(Cell.TIME, "01/02/2026", "02/13/2026")[0] == seconds(2026, 1, 2)
    assert values(Cell.TIME, "01/02/2026", dates="month-first") == [seconds(2026, 1, 2)]
    with pytest.raises(AmbiguousError, match="--dates"):
        values(Cell.TIME, "01/02/2026", "03/03/2026")
    with pytest.raises(AmbiguousError, match="one way"):
        values(Cell.TIME, "13/02/2026", "02/13/2026")


@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %H:%M:%S", "%d.%m.%y %H:%M:%S", "%b %d, %Y %I:%M:%S %p"]),
)
def test_times_read_back_as_python_writes_them(time, pattern):
    expected = (time - datetime(1970, 1, 1)) // timedelta(seconds=1)
    assert values(Cell.TIME, time.strftime(pattern), dates="day-first") == [expected]


@pytest.mark.parametrize(
    ("kind", "cells", "expected"),
    [
        (Cell.NUMBER, ["1.5", "-2", "1.234", "1e3", "78%", "inf", "x"], [1.5, -2, 1.234, 1000, 78, None, None]),
        (Cell.NUMBER, ["1,5", "1,234", "1.234,5", "1.234"], [1.5, 1.234, 1234.5, 1234]),
        (Cell.NUMBER, ["1,234", "2.5", "1 234"], [1234, 2.5, 1234]),
        (Cell.COUNT, ["3", "3.0", "1,234", "-1", "2.5"], [3, 3, 1234, None, None]),
        (Cell.COUNT, ["1,000", "1.234", "7"], [1000, 1234, 7]),
        (Cell.SHARE, ["0.7", "70%", "70 %", "1.000", "70", "-0.1"], [0.7, 0.7, 0.7, 1, None, None]),
        (Cell.SHARE, ["0,7", "12,5%"], [0.7, 0.125]),
        (Cell.SECONDS, ["90", "1:30", "1:00:05", "1:75"], [90, 90, 3605, None]),
        (Cell.FLAG, ["yes", "TRUE", "1", "N", "0.0", "maybe"], [True, True, True, False, False, None]),
        (Cell.ID, ["007", "NA", "1e5", " a b ", "x" * 501], ["007", "NA", "1e5", "a b", None]),
        (Cell.IDS, ["a | b||a", "c"], [["a", "b"], ["c"]]),
        (
            Cell.RELATION,
            ["Precedes", "associates with", "SYNONYM_OF", "likes"],
            ["precedes", "associates_with", "synonym", None],
        ),
    ],
)
def test_cells(kind, cells, expected):
    assert values(kind, *cells) == expected


@pytest.mark.parametrize(("kind", "cell"), [(Cell.NUMBER, "1,234"), (Cell.COUNT, "1.000")])
def test_a_number_that_reads_two_ways_is_not_guessed(kind, cell):
    with pytest.raises(AmbiguousError, match="decimals or thousands"):
        values(kind, cell, "7")


def test_the_prefix_goes_on_ids_and_not_on_codes():
    assert values(Cell.IDS, "a|b", prefix="p:") == [["p:a", "p:b"]]
    assert values(Cell.LEARNER, "7", None, prefix="p:") == ["p:7", None]
    assert values(Cell.CODE, "week-1", prefix="p:") == ["week-1"]


def test_id_limit_includes_the_prefix():
    ids = parse(pl.Series(["x" * 498, "x" * 499]), Cell.ID, Reading(prefix="a:"))
    assert ids.to_list() == ["a:" + "x" * 498, None]
