"""Users' own queries."""

from contextlib import nullcontext
from typing import Any

from neo4j import exceptions, graph, time, vector

from ..errors import DatabaseError
from ..progress import log
from .bookkeeping import read_state, revise
from .database import Database


def run_query(
    database: Database, text: str, parameters: dict[str, Any], write: bool
) -> tuple[list[str], list[list[Any]]]:
    """Column names and rows of plain Python values. Unless `write`, the server itself refuses any change."""
    # On a user's server the writers' lock is a node, for which a query over all nodes would wait for ever.
    with database.server.writing() if write and database.server else nullcontext():
        read_state(database)
        try:
            records, summary, columns = database.run(text, parameters, write=write)
        finally:
            if write and read_state(database).loaded:
                revise(database)
    if write:
        counts = [
            f"{name.replace('_', ' ')}: {count:,}" for name, count in vars(summary.counters).items() if name[0] != "_"
        ]
        log.info(", ".join(counts).capitalize() or "Nothing changed")
    try:
        return columns, [[_plain(value) for value in record] for record in records]
    except (exceptions.BrokenRecordError, ValueError) as error:
        raise DatabaseError(f"Python cannot hold a value that the query returned: {error.__cause__ or error}") from None


def _plain(value: Any) -> Any:
    match value:
        case graph.Node():
            return {"_labels": sorted(value.labels)} | _plain(dict(value))
        case graph.Relationship():
            return {"_type": value.type} | _plain(dict(value))
        case graph.Path():
            steps = (part for pair in zip(value.relationships, value.nodes[1:], strict=True) for part in pair)
            return _plain([value.start_node, *steps])
        case time.DateTime() | time.Date() | time.Time():
            return value.to_native()
        case vector.Vector():
            return value.to_native()
        case time.Duration():
            return value.iso_format()
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list():
            return [_plain(item) for item in value]
        case _:
            return value
