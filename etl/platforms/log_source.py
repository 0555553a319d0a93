"""What a load remembers of each Moodle log, to align its clock with other logs and with stored events."""

from enum import IntEnum
from pathlib import PurePath
from typing import NamedTuple

import polars as pl

from ...ontology.graph import ID

SUPERSEDED_SCHEMA = pl.Schema({"learner": ID, "resource": ID, "time": pl.Int64})


class ClockRank(IntEnum):
    """How certain a log's times are. Where two logs disagree, the higher rank holds."""

    UNKNOWN_ZONE = 0
    STATED_ZONE = 1
    UNIX_TIME = 2


class LogSource(NamedTuple):
    """All ids have the load's prefix."""

    path: PurePath
    rank: ClockRank
    row_count: int
    events: pl.DataFrame
    """The `learner`, `resource`, `course` and `time` of each row of the log's frame in the `events` table."""
    memberships: pl.DataFrame
    """The `learner`, `course` and `time` of its enrolments, withdrawals and role assignments."""
    impersonations: pl.DataFrame
    """The same columns, of the events that were made under "log in as"."""
    aliases: dict[str, str]
    """The course module id of each activity that a plug-in names by its own id, such as bigbluebuttonbn-4."""
