"""The steps that bring a stored graph from each format to the next. Each can be repeated after a crash."""

from collections.abc import Callable

from ..database import Database
from ..rebuild import try_rebuild_store
from . import loads, privacy, xapi

STEPS: dict[int, list[Callable[[Database], None]]] = {
    1: [
        xapi.migrate,
        privacy.migrate,
        loads.migrate,
        try_rebuild_store,  # last, so that no file keeps what the steps above removed
    ]
}
"""By the format that they start from, in order."""
