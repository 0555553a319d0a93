"""The FastAPI application, and how its failures read."""

from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Security
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse, JSONResponse

from ...cypher.bookkeeping import read_state
from ...errors import DatabaseError, InputError, LearngraphError, NotFoundError, NotReadyError, UnsupportedError
from ...progress import printable
from ..api import Learngraph
from .activity import activity_routes, build_row_schemas
from .advice import advice_routes
from .guard import Guard
from .shapes import Failure

PAGE = Path(__file__).with_name("page")
STATUS = {InputError: 422, NotFoundError: 404, NotReadyError: 409, UnsupportedError: 409, DatabaseError: 503}
FAILURES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "The token or the request is wrong, or a model is not trained."},
    "5XX": {"model": Failure, "description": "Neo4j does not answer. Ask again."},
}
MAX_DETAIL_LENGTH = 2_000


def create_app(graph: Learngraph, token: str, profile_url: str | None = None) -> FastAPI:
    app = FastAPIOffline(
        title="learngraph",
        summary="What each learner should study next, and why.",
        version=version("learngraph"),
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        telemetry=dict.fromkeys(("tracing", "metrics", "logs", "operation_spans", "auto_configure"), False),
        exception_handlers={
            LearngraphError: _failure,
            HTTPException: _handle_http_error,
            RequestValidationError: _misfit,
        },
    )
    own = APIRouter()

    @own.get("/health")
    def health() -> dict[str, Any]:
        """Whether Neo4j answers, and the version of each model."""
        state = read_state(graph.database)
        return {"status": "ok", "loaded": state.loaded, "loading": bool(state.unfinished), "models": dict(state.models)}

    @own.get("/page", include_in_schema=False)
    async def page_settings() -> dict[str, str | None]:
        return {"profile_url": profile_url}

    def build_openapi() -> dict[str, Any]:
        document = FastAPI.openapi(app)
        document["components"]["schemas"] |= build_row_schemas()
        return document

    app.openapi = build_openapi
    declared = [Security(HTTPBearer(auto_error=False))]  # for the documentation: the guard does the checking
    for routes in advice_routes(graph), activity_routes(graph), own:
        app.include_router(routes, prefix="/api", dependencies=declared, responses=FAILURES)
    app.get("/", include_in_schema=False)(lambda: FileResponse(PAGE / "index.html"))
    app.mount("/page", StaticFiles(directory=PAGE))
    app.add_middleware(Guard, token=token)
    return app


async def _failure(_: Request, error: LearngraphError) -> JSONResponse:
    status = next((status for kind, status in STATUS.items() if isinstance(error, kind)), 500)
    return _respond_with_error(str(error), status, {"retry-after": "5"} if status == 503 else None)


async def _handle_http_error(_: Request, error: HTTPException) -> JSONResponse:
    return _respond_with_error(error.detail, error.status_code, error.headers)


async def _misfit(_: Request, error: RequestValidationError) -> JSONResponse:
    """One text, as every other failure has, and with no copy of what was sent."""
    faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
    return _respond_with_error("; ".join(faults), 422)


def _respond_with_error(detail: str, status: int, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": printable(detail[:MAX_DETAIL_LENGTH])}, status, headers)
