"""Decoding a posted body, within limits that are checked on its bytes before anything is expanded."""

import json
from typing import Any

from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException

MAX_ROWS = 50_000
MAX_CONTAINERS = 300_000
MAX_VALUES = 600_000
"""With MAX_CONTAINERS, this bounds the decoded size: a value takes up to 150 bytes of memory, and an object 250."""
MAX_FIELDS = 20
MAX_CELL_LENGTH = 2_000
MAX_REPORTED_ERRORS = 5
MAX_LOCATION_LENGTH = 60
ADVICE = "Send it in parts, or load a file with `learngraph etl`."
NOT_ROWS = "Send an object or a list of objects, as JSON."


def check_complexity(body: bytes | bytearray) -> None:
    """Raise HTTPException 422 if `body` could decode to too many objects. Characters inside strings count too."""
    if body.count(b"{") + body.count(b"[") > MAX_CONTAINERS or body.count(b",") > MAX_VALUES:
        limits = f"{MAX_CONTAINERS:,} objects and arrays, and {MAX_VALUES:,} commas"
        raise HTTPException(422, f"A body may have up to {limits}. {ADVICE}")


def parse_rows(body: bytes | bytearray, model: type[BaseModel] | None) -> list[dict[str, Any]]:
    """Decode one object or a list of them, each validated against `model` if there is one, or raise HTTPException."""
    try:
        document = json.loads(body)
    except json.JSONDecodeError as error:
        raise HTTPException(422, f"The body is not JSON: {error}.") from None
    except ValueError, RecursionError:
        raise HTTPException(422, "The body is not UTF-8, is nested too deeply, or has too long a number.") from None
    rows = document if isinstance(document, list) else [document]
    if len(rows) > MAX_ROWS:
        raise HTTPException(422, f"A body may have up to {MAX_ROWS:,} rows. {ADVICE}")
    if not all(isinstance(row, dict) for row in rows):
        raise HTTPException(422, NOT_ROWS)
    if model:
        for index, row in enumerate(rows):
            rows[index] = _validate_row(row, model, f"body.{index}" if rows is document else "body")
    return rows


def _validate_row(row: dict[str, Any], model: type[BaseModel], location: str) -> dict[str, Any]:
    if len(row) > MAX_FIELDS:
        raise HTTPException(422, f"{location}: the fields are {', '.join(model.model_fields)}")
    for field, value in row.items():
        if isinstance(value, str) and len(value) > MAX_CELL_LENGTH:
            field_location = f"{location}.{field[:MAX_LOCATION_LENGTH]}"
            raise HTTPException(422, f"{field_location}: a value may have up to {MAX_CELL_LENGTH:,} characters")
    try:
        return dict(model.model_validate(row))
    except ValidationError as error:
        errors = error.errors(include_url=False, include_input=False, include_context=False)
        # A union gives an error for each of its types, and the first is enough.
        messages = {str(next(iter(each["loc"]), ""))[:MAX_LOCATION_LENGTH]: each["msg"] for each in reversed(errors)}
        lines = [f"{location}.{field}: {message}" for field, message in reversed(messages.items())]
        raise HTTPException(422, "; ".join(lines[:MAX_REPORTED_ERRORS])) from None
