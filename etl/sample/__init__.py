"""A synthetic sample for the demo: an invented programming course, taken by simulated learners."""

from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl

from ..times import ISO_UTC
from .catalogue import Row, read_course
from .cohorts import simulate_cohorts

# With seed 0: a learner of 2026-spring who keeps pace with the class and clearly prefers videos.
FEATURED_LEARNER = "s122"

ID_PREFIXES = {"events": "event", "answers": "answer"}


def write_sample(folder: Path, seed: int = 0) -> None:
    """Write the sample into `folder` as the 13 plain tables, one CSV file each. A seed always gives the same files."""
    course = read_course()
    tables: dict[str, list[Row]] = defaultdict(list)
    for table, row in (*course.describe(), *simulate_cohorts(course, np.random.default_rng(seed))):
        tables[table].append(row)

    folder.mkdir(parents=True, exist_ok=True)
    for table, rows in tables.items():
        frame = pl.DataFrame(rows, infer_schema_length=None)
        if "time" in frame.columns:
            frame = frame.sort("time", maintain_order=True)
        if prefix := ID_PREFIXES.get(table):
            frame = frame.with_columns(id=pl.format("{}-{}", pl.lit(prefix), pl.int_range(1, pl.len() + 1)))
        frame.write_csv(folder / f"{table}.csv", datetime_format=ISO_UTC)
