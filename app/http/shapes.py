"""What goes in and comes out as JSON. The API's named tuples become objects, and describe themselves to OpenAPI."""

from datetime import date
from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, StrictInt, create_model
from starlette.responses import JSONResponse

from ...progress import printable

Id = str | StrictInt
TIME = "Now, if it is left out. With no zone, it is in UTC. A number counts from 1970."


class _Done(BaseModel):
    model_config = ConfigDict(extra="forbid")

    learner: Id
    time: Annotated[str | int | float | None, Field(description=TIME, examples=["2026-01-31T14:05:00Z"])] = None
    id: Annotated[Id | None, Field(description="Your own id for it. Sent again with that, it counts once.")] = None
    course: Id | None = None
    presentation: Id | None = None


class Event(_Done):
    resource: Id
    clicks: int | None = None
    progress: Annotated[float | str | None, Field(description="From 0 to 1, or as in `70%`.")] = None


class Answer(_Done):
    exercise: Id
    correct: bool


class Failure(BaseModel):
    detail: str


@cache
def shape(kind: Any) -> Any:
    if get_origin(kind) is list:
        return list[shape(get_args(kind)[0])]
    if not hasattr(kind, "_fields"):
        return kind
    fields: dict[str, Any] = {name: (shape(each), ...) for name, each in get_type_hints(kind).items()}
    return create_model(kind.__name__, **fields)


def listing(name: str, row: Any) -> type[BaseModel]:
    """The shape of some rows under a name, with notes."""
    fields: dict[str, Any] = {name: (list[row], ...), "notes": (list[str], ...)}
    return create_model(name.title(), **fields)


def respond(value: Any) -> JSONResponse:
    return JSONResponse(_plain(value))


def _plain(value: Any) -> Any:
    if isinstance(value, str):
        return printable(value)
    if type(value) in (int, float):
        return value
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {_plain(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.isoformat() if isinstance(value, date) else value
