"""How loading grows with its input: made-up Moodle logs, and a week of OULAD added to graphs of two sizes.

python benchmarks/weekly.py moodle [ROWS...]
python benchmarks/weekly.py oulad anonymisedData.zip
"""

import argparse
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
from commands import scratch_home, time_command

from learngraph.ontology.schema import DAY

RUN, WEEK = "2014J", range(84, 91)
MODULES, ROWS_A_USER, DAYS = 400, 500, 120
DEEDS = {
    "viewed the 'page' activity with course module id '{module}'": 0.45,
    "viewed the course with id '7'": 0.25,
    "has viewed the attempt with id '{object}' belonging to the user with id '{user}' for the quiz with course module id '{module}'": 0.2,  # noqa: E501
    "updated the completion state for the course module with id '{module}' for the user with id '{user}'": 0.1,
}


def write_log(file: Path, rows: int) -> None:
    """With seconds, and an id in a fifth of the descriptions, so that few cells repeat."""
    rng = np.random.default_rng(0)
    seconds = np.sort(rng.integers(DAYS * DAY, size=rows))[::-1]
    drawn = pl.DataFrame(
        {
            "time": pl.from_epoch(pl.Series(1_767_225_600 + seconds)),
            "user": rng.integers(1, rows // ROWS_A_USER + 2, size=rows),
            "module": (seconds / (DAYS * DAY) * MODULES + rng.normal(0, 20, rows)).astype(int) % MODULES,
            "object": rng.integers(rows, size=rows),
            "deed": rng.choice(len(DEEDS), size=rows, p=list(DEEDS.values())),
        }
    )
    descriptions = (
        pl.when(deed=at).then(pl.format("The user with id '{user}' " + deed + ".")) for at, deed in enumerate(DEEDS)
    )
    columns = {
        "Time": pl.col("time").dt.to_string("%-d/%m/%y, %H:%M:%S"),
        "User full name": pl.format("User {user}"),
        "Affected user": pl.lit("-"),
        "Event context": pl.when(deed=1).then(pl.lit("Course: Trial")).otherwise(pl.format("Page: Reading {module}")),
        "Component": pl.lit("Page"),
        "Event name": pl.lit("Course module viewed"),
        "Description": pl.coalesce(descriptions),
        "Origin": pl.lit("web"),
        "IP address": pl.lit("192.0.2.1"),
    }
    drawn.select(**columns).write_csv(file)


def etl(home: Path, path: Path) -> str:
    return "{:.1f} s, {:.1f} GB".format(*time_command("etl", path, home=home))


def moodle(folder: Path, sizes: list[int]) -> None:
    for rows in sizes:
        write_log(log := folder / "log.csv", rows)
        with scratch_home() as (home, _):
            print(f"{rows:>10,} rows, {log.stat().st_size >> 20} MB: {etl(home, log)}", flush=True)
        with scratch_home() as (home, graph):
            (other := folder / "other.csv").write_text("learner,resource,course\na,b,c\n")
            graph.etl(other)
            print(f"  beside another course: {etl(home, log)}", flush=True)


def oulad(folder: Path, archive: Path) -> None:
    """The weeks of the last presentations are added one by one. The first of them warms the server up."""
    source = zipfile.ZipFile(archive)
    tables = {name: pl.read_csv(source.read(name), infer_schema=False) for name in source.namelist()}
    clicks, day = tables.pop("studentVle.csv"), pl.col("date").cast(int)
    is_live = pl.col("code_presentation") == RUN
    pasts = {
        "the four weeks before": is_live & day.is_between(WEEK[0] - 28, WEEK[0] - 1),
        "all before": ~is_live | (day < WEEK[0]),
    }
    for name, is_past in pasts.items():
        for table, rows in (tables | {"studentVle.csv": clicks.filter(is_past)}).items():
            rows.write_csv(folder / table)
        with scratch_home() as (home, _):
            print(f"{name}, {len(clicks.filter(is_past)):,} rows: {etl(home, folder)}")
            for later in (0, 7, 14):
                week = clicks.filter(is_live, (day - later).is_in(WEEK))
                week.write_csv(folder / "studentVle.csv")
                print(f"  a week of {len(week):,} rows: {etl(home, folder / 'studentVle.csv')}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parts = parser.add_subparsers(dest="part", required=True)
    parts.add_parser("moodle").add_argument("rows", type=int, nargs="*", default=[200_000, 2_000_000])
    parts.add_parser("oulad").add_argument("archive", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.part == "moodle":
            moodle(Path(folder), arguments.rows)
        else:
            oulad(Path(folder), arguments.archive)


if __name__ == "__main__":
    main()
