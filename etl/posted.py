"""Activity that comes as it happens, and not in files. It is read by the same rules, and written all at once."""

import io
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

import polars as pl

from ..cypher.bookkeeping import read_state, revise, revise_activity, sole_writer
from ..cypher.database import Database, Transaction
from ..cypher.push import push_graph
from ..errors import InputError
from ..ontology import Label
from ..ontology.graph import ID
from .archives import in_memory
from .changes import Changes
from .input import Input
from .intake import Intake
from .job import plan, settle
from .platforms import xapi
from .platforms.xapi_rows import format_answer_digest
from .read import read_file
from .reading import Reading
from .report import LoadReport

Rows = Sequence[Mapping[str, Any]]
TIMES = {"time", "timestamp", "stored"}
PERSONAL = {Label.LEARNER, Label.REGISTRATION, Label.TRANSCRIPT}


def add(
    database: Database, events: Rows, answers: Rows, statements: Rows, reading: Reading, received_ns: int | None = None
) -> LoadReport:
    """Store the rows, with no record of a load, as there may be thousands a day.

    Rows without a time are dated `received_ns`, in nanoseconds since the epoch. The default is now.
    """
    given = _read(events, answers, statements, reading, received_ns or time.time_ns())
    read_state(database).require_data()
    with sole_writer(database):
        changes, outcome = plan(given, database, is_empty=False, was_unfinished=False)

        def write_changes(transaction: Transaction) -> None:
            push_graph(transaction, changes.added, is_new=True)
            push_graph(transaction, changes.updated)
            settle(transaction, changes, reading)
            (revise_activity if _is_activity(changes) else revise)(transaction)

        if changes:
            database.run_transaction(write_changes)
    return outcome


def _read(events: Rows, answers: Rows, statements: Rows, reading: Reading, received_ns: int) -> Input:
    intake = Intake(reading)
    for name, item, rows in ("events", "resource", events), ("answers", "exercise", answers):
        if rows:
            read_file(
                in_memory(PurePath(name), _encode_rows(_add_times(rows, "time", received_ns)), named=True), intake
            )
            # In a file, rows with one id add up. In a post they are one row that was sent again.
            is_kept = pl.col("id").is_null() | pl.struct("id", "learner", item).is_last_distinct()
            intake.found.tables.files[name] = [frame.filter(is_kept) for frame in intake.found.tables.files[name]]
    intake.found.tables.files["answers"] = list(map(_add_answer_ids, intake.found.tables.files["answers"]))
    if statements:
        export = intake.new_export(PurePath("statements"), xapi.FORMAT)
        xapi.read_statements(_add_times(statements, "stored", received_ns), export)
    return intake.finished()


def _add_times(rows: Rows, time_field: str, received_ns: int) -> list[dict[str, Any]]:
    """A row without a time has just happened, and gets an id so that it is no repeat of another in that second."""
    received = datetime.fromtimestamp(received_ns // 10**9, UTC).isoformat()
    filled = ({name: cell for name, cell in row.items() if cell not in (None, "")} for row in rows)
    return [
        row if row.keys() & TIMES else {time_field: received, "id": str(received_ns + index)} | row
        for index, row in enumerate(filled)
    ]


def _encode_rows(rows: Rows) -> bytes:
    """Return a Parquet file of text cells, which is then read as any table is."""
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {_text(name): [_text(row[name]) if name in row else None for row in rows] for name in names}
    pl.DataFrame(columns).write_parquet(file := io.BytesIO())
    return file.getvalue()


def _add_answer_ids(answers: pl.DataFrame) -> pl.DataFrame:
    """Derive the missing ids, so that a repeated post counts once but another result in the same second counts too."""
    number = pl.int_range(1, pl.len() + 1).over("learner", "exercise", "time", "correct", "id")
    ids = [
        id or f"{format_answer_digest(timestamp or 0, correct)}-{count}"
        for id, timestamp, correct, count in answers.select("id", "time", "correct", number=number).iter_rows()
    ]
    return answers.with_columns(id=pl.Series(ids, dtype=ID))


def _text(cell: object) -> str:
    try:
        return str(cell).encode().decode()
    except UnicodeError:
        raise InputError("A text holds half of a Unicode character. Nothing was loaded.") from None


def _is_activity(changes: Changes) -> bool:
    """Whether it leaves the catalogue alone, and takes nothing back."""
    graphs = changes.added, changes.updated
    touched = {label for each in graphs for label in (*each.nodes, *(link.source for link in each.edges))}
    return touched <= PERSONAL and not changes.removed and not changes.voided
