"""A parsed report, before its people and items have ids."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePath

import polars as pl


class ReportKind(StrEnum):
    GRADEBOOK = "Moodle gradebook"
    COMPLETION = "Moodle activity completion report"
    QUIZ = "Moodle quiz report"


@dataclass
class Report:
    path: PurePath
    kind: ReportKind
    is_required: bool
    """The user named the file, so failing to match it is an error."""
    people: pl.DataFrame
    """`row`, `names` (the spellings of the full name) and `email`. Never stored."""
    cells: pl.DataFrame
    """`row`, the column's `index` and `item` (a title or a number), `value` and `time`. `learner` replaces `row`."""
