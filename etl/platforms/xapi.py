"""xAPI statements: one, a list, a statement result or another wrapper, or any of these on each line."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ...errors import InputError
from ..archives import check_size
from .export import Export
from .statement import FaultError
from .xapi_rows import StatementCollector, write_statements

FORMAT = "xAPI"
LARGEST = 2 << 30
MOST_VALUES = 20_000_000
"""In one JSON document, which is in memory as a whole. That is about 400,000 statements."""
WRAPPER_KEYS = (
    *("statement", "statements", "edges", "node", "hits", "_source"),
    *("data", "results", "result", "items", "records", "payload", "event", "xapi"),
)
_VOIDED = sentinel("_VOIDED")


def recognises(head: str) -> bool:
    return bool(re.match(r"\s*[\[{]", head) and re.search(r'"(actor|verb|statements?)"\s*:', head))


def read(text: bytes, export: Export) -> StatementCollector:
    check_size(export.path, len(text), LARGEST)
    faults: list[str] = []
    return _collect_statements(_split_documents(text, export, faults), export, faults)


def read_statements(statements: Sequence[Any], export: Export) -> None:
    """Read statements that are already decoded."""
    values = ((f"statement {number}", each) for number, each in enumerate(statements, start=1))
    write_statements([_collect_statements(values, export, [])], export.found)


def _collect_statements(values: Iterable[tuple[str, Any]], export: Export, faults: list[str]) -> StatementCollector:
    collector = StatementCollector(export)
    for location, value in values:
        try:
            if (statement := _unwrap(value)) is _VOIDED:
                export.left_out["statements that their record store marks as voided"] += 1
            else:
                collector.add_statement(statement)
        except FaultError as fault:
            faults.append(f"{location}, {fault}")
    export.reject(faults, "statement")
    return collector


def _split_documents(text: bytes, export: Export, faults: list[str]) -> Iterator[tuple[str, Any]]:
    """Yield each statement with its location in the file."""
    for line, document in _documents(text, export, faults):
        if isinstance(values := _unwrap(document), list):
            yield from ((f"line {line}, statement {number}", each) for number, each in enumerate(values, start=1))
        else:
            yield f"line {line}", values


def _unwrap(value: Any) -> Any:
    """Return the statement or the list inside the wrappers of a record store, a search index or a message queue."""
    while isinstance(value, dict) and "verb" not in value:
        if not (key := next((key for key in WRAPPER_KEYS if isinstance(value.get(key), dict | list)), None)):
            break
        if key == "statement" and value.get("voided") is True:
            return _VOIDED
        value = value[key]
    return value


def _documents(text: bytes, export: Export, faults: list[str]) -> Iterator[tuple[int, Any]]:
    """Each with the line on which it starts. In JSON Lines, one that is broken spoils no other."""
    is_lines = re.match(rb"\s*[^\n]*[^\s\[{,][ \t\r]*\n\s*[\[{]", text)
    line = 1
    for part in re.finditer(rb"[^\n]*\n?" if is_lines else rb"(?s).+", text):
        if len(data := part[0]) > MOST_VALUES and sum(map(data.count, (b",", b"[", b"{"))) > MOST_VALUES:
            raise InputError(
                f"{export.path} has a JSON document of over {MOST_VALUES:,} values. Save it as JSON Lines."
            )
        try:
            if data.strip():
                yield line, json.loads(data)
        except RecursionError:
            raise InputError(f"{export.path}, line {line}: the JSON is nested deeper than any statement is.") from None
        except ValueError as error:
            at, cause = getattr(error, "lineno", 1), getattr(error, "msg", "a number is too long")
            faults.append(f"line {line if is_lines else at}: this is not JSON: {cause.removesuffix(' at').lower()}")
        line += 1
