"""Workbooks and Parquet."""

import io
from datetime import UTC, date, datetime, timedelta

import polars as pl
import pytest
from exports import read, table, workbook
from support import seconds

from learngraph import InputError


def parquet(**columns):
    data = io.BytesIO()
    pl.DataFrame(columns).write_parquet(data)
    return data.getvalue()


def test_each_sheet_of_a_workbook_is_a_table_and_cells_keep_their_meaning(tmp_path):
    answers = [
        ["Spring term"],
        [],
        ["User", "Question", "Correct", "Time"],
        ["007", 12, True, datetime(2026, 1, 2, 9, 30)],
    ]
    answers += [[], [" NA ", "1e5", "no", date(2026, 2, 1)], [8, 1.5, 1, 1767225600123]]
    content = workbook(
        Tries=answers, Resources=[["id", "name", "duration"], ["r", "=1+1", 1.234]], Notes=[["Hello"]], Empty=[]
    )
    found = read(tmp_path, content, "book.xlsx")
    assert table(found, "answers", "learner exercise correct time") == [
        ("007", "12", True, seconds(2026, 1, 2, 9, 30)),
        ("NA", "1e5", False, seconds(2026, 2, 1)),
        ("8", "1.5", True, seconds(2026, 1, 1)),
    ]
    assert table(found, "resources", "resource duration") == [("r", 1.234)]
    assert "book.xlsx/Notes: no row names" in found.skipped[-1]


def test_a_workbook_of_one_sheet_is_known_by_its_files_name_whatever_its_suffix(tmp_path):
    found = read(tmp_path, workbook(Sheet1=[["id", "name"], ["C", "Cells"]]), "courses.csv")
    assert table(found, "courses", "course title") == [("C", "Cells")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (workbook(S={3: [None, "learner", "resource", "time"], 4: [None, "a", "x\ny", "soon"]}), "a.bin/S: 1 bad row\n  row 5, column"),
        (workbook(S=[["learner", "resource"], [12345678901234567890, "x"]]), "row 2, column learner: .* rounded by"),
        (parquet(learner=["a", "b"], resource=["x", None]), "row 2, column resource: it is empty"),
        (parquet(label=["Learner"] * 2, id=["1", "2"]), "no row names the columns"),
        (parquet(learner=["a"])[:-9], "a.bin cannot be read as Parquet"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "a.bin cannot be read as a workbook"),
    ],
    ids=range(6),
)  # fmt: skip
def test_a_fault_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, "a.bin")


def test_parquet_columns_of_any_type(tmp_path):
    time = pl.Series([datetime(2026, 1, 2, 9, tzinfo=UTC)]).dt.convert_time_zone("Asia/Tokyo")
    content = parquet(item_id=[7.0], opens=time, closes=[date(2026, 3, 1)], tags=[["k", "m"]], duration=[timedelta(minutes=2)], hidden=[True], extra=[{"a": 1}], raw=[b"\xff"])  # fmt: skip
    assert table(
        read(tmp_path, content, "a.parquet"), "resources", "resource opens closes concepts duration hidden"
    ) == [("7", seconds(2026, 1, 2, 9), seconds(2026, 3, 1), ["k", "m"], 120, True)]
