"""The calls that load, inspect, export and remove data."""

from collections.abc import Mapping
from typing import Any, Literal

from ...arguments import AnyPath, Ids, as_id, as_ids, as_path
from ...cypher.console import run_query
from ...cypher.database import Database
from ...etl.export.choices import Part, TableFormat
lazy from ...cypher import forgetting
lazy from ...cypher.backup import back_up, restore
lazy from ...cypher.status import Status, read_status
lazy from ...etl import job
lazy from ...etl.export.job import export, export_learner
lazy from ...etl.posted import Rows, add
lazy from ...etl.reading import Reading
lazy from ...etl.removal import find_parts, remove_course
lazy from ...etl.report import LoadReport


class DataCalls:
    database: Database

    def etl(
        self,
        *paths: AnyPath,
        prefix: str = "",
        dates: Literal["day-first", "month-first", "year-first"] | None = None,
        timezone: str | None = None,
        encoding: str | None = None,
        skip_bad_rows: bool = False,
        columns: Mapping[str, str] | None = None,
        course: str | int | None = None,
        staff: Ids = (),
        learners: Ids = (),
        check: bool = False,
    ) -> LoadReport:
        """Load files, folders and zips, or with `check` only report on them. With no path, download and load OULAD."""
        reading = Reading(
            prefix,
            dates,
            encoding,
            skip_bad_rows,
            columns or {},
            as_id(course),
            as_ids(staff),
            as_ids(learners),
            timezone,
        )
        return (job.check if check else job.load)(self.database, [as_path(path) for path in paths], reading)

    def add(
        self,
        *,
        events: Rows = (),
        answers: Rows = (),
        statements: Rows = (),
        prefix: str = "",
        course: str | int | None = None,
    ) -> LoadReport:
        """Store activity as it happens, all or none: rows of those two tables, or xAPI statements, as dictionaries."""
        return add(self.database, events, answers, statements, Reading(prefix, course=as_id(course), is_posted=True))

    def status(self) -> Status:
        """What the graph holds, which loads it came from, and how stale each model is."""
        return read_status(self.database)

    def remove(self, course: str | int, *, check: bool = False) -> dict[str, int]:
        """Take a course out of the graph. Returns how many nodes of each type went or, with `check`, would go."""
        if check:
            return {label: len(ids) for label, ids in find_parts(self.database, str(course)).items()}
        return remove_course(self.database, str(course))

    def export(self, folder: AnyPath, *parts: Part, format: TableFormat = "csv") -> dict[str, int]:
        """Write `tables`, `graphml`, `vectors` or all three into a new folder. Returns each file's count of rows."""
        return export(self.database, as_path(folder), parts, format)

    def export_learner(self, folder: AnyPath, learner: str | int, *, format: TableFormat = "csv") -> dict[str, int]:
        """Write all that the graph holds about one learner into a new folder."""
        return export_learner(self.database, as_path(folder), str(learner), format)

    def forget(self, learner: Ids, *, absent: bool = False, lift: bool = False) -> None:
        """Erase one person or a list of them, unasked, even if `absent` so far. `lift` lets loads take them again."""
        if lift:
            forgetting.lift(self.database, as_ids(learner))
        else:
            forgetting.forget(self.database, forgetting.find_people(self.database, as_ids(learner), absent))

    def backup(self, file: AnyPath) -> None:
        """Write the embedded database, with its models, to a new file."""
        back_up(self.database, as_path(file))

    def restore(self, file: AnyPath, *, overwrite: bool = False) -> None:
        """Fill the embedded database from a backup. One that holds anything is replaced only with `overwrite`."""
        restore(self.database, as_path(file), lambda: overwrite)

    def cypher(
        self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> list[dict[str, Any]]:
        """Run a query, read-only unless `write`, and return a dictionary for each row."""
        columns, rows = run_query(self.database, query, dict(parameters or {}), write)
        return [dict(zip(columns, row, strict=True)) for row in rows]
