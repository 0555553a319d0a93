"""The routes that write."""

import asyncio
import time
from typing import Any, NamedTuple

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ...arguments import as_id
from ...etl import posted
from ...etl.reading import Reading
from ...etl.report import LoadReport
from ..api import Learngraph
from .body import check_complexity, parse_rows
from .shapes import Answer, Event, respond, shape

MAX_QUEUED_BYTES = 50_000_000
ROW_MODELS: dict[str, type[BaseModel] | None] = {"events": Event, "answers": Answer, "statements": None}


class Receipt(NamedTuple):
    added: dict[str, int]
    updated: dict[str, int]
    removed: dict[str, int]
    skipped: list[str]
    notes: list[str]


def activity_routes(graph: Learngraph) -> APIRouter:
    routes, write_lock, queued_bytes = APIRouter(), asyncio.Lock(), 0

    def write_body(table: str, body: bytearray, reading: Reading, received_ns: int) -> LoadReport:
        rows = dict.fromkeys(ROW_MODELS, ()) | {table: parse_rows(body, ROW_MODELS[table])}
        return posted.add(graph.database, **rows, reading=reading, received_ns=received_ns)

    async def add(table: str, request: Request, prefix: str, course: str | None) -> Response:
        """Bodies queue as bytes, and hold no thread. Only the one that is being written is decoded."""
        nonlocal queued_bytes
        received_ns, body, reading = time.time_ns(), bytearray(), Reading(prefix, course=as_id(course), is_posted=True)
        try:
            async for chunk in request.stream():
                if queued_bytes + len(chunk) > MAX_QUEUED_BYTES:
                    message = f"{queued_bytes:,} bytes are waiting to be written already."
                    raise HTTPException(429, message, {"retry-after": "30"})
                body += chunk
                queued_bytes += len(chunk)
            check_complexity(body)
            async with write_lock:
                report = await run_in_threadpool(write_body, table, body, reading, received_ns)
        except ClientDisconnect:
            raise HTTPException(400, "The body is incomplete.") from None
        finally:
            queued_bytes -= len(body)
        return respond(Receipt(*(getattr(report, name) for name in Receipt._fields)))

    @routes.post("/events", **_describe_route(Event))
    async def events(request: Request, prefix: str = "", course: str | None = None) -> Response:
        """Visits to resources. All are stored or none, and they count in the next answer."""
        return await add("events", request, prefix, course)

    @routes.post("/answers", **_describe_route(Answer))
    async def answers(request: Request, prefix: str = "", course: str | None = None) -> Response:
        """Attempts at exercises."""
        return await add("answers", request, prefix, course)

    @routes.post("/statements", **_describe_route(None))
    async def statements(request: Request, prefix: str = "", course: str | None = None) -> Response:
        """xAPI statements."""
        return await add("statements", request, prefix, course)

    return routes


def build_row_schemas() -> dict[str, Any]:
    """Return the OpenAPI components that the routes' bodies refer to."""
    return {model.__name__: model.model_json_schema() for model in ROW_MODELS.values() if model}


def _describe_route(model: type[BaseModel] | None) -> dict[str, Any]:
    """Return a route's OpenAPI options. Its body is no parameter, as FastAPI would decode that without a limit."""
    row = (
        {"$ref": f"#/components/schemas/{model.__name__}"}
        if model
        else {"type": "object", "additionalProperties": True}
    )
    content = {"application/json": {"schema": {"anyOf": [{"type": "array", "items": row}, row]}}}
    return {"response_model": shape(Receipt), "openapi_extra": {"requestBody": {"required": True, "content": content}}}
