"""Keeps a presentation's default ranker for as long as what it read holds true."""

import math
import threading
import time
from contextlib import suppress
from typing import NamedTuple

from ...cypher.bookkeeping import State
from ...cypher.database import Database
from ...cypher.timeline import COURSE_VECTORS
from ...errors import DatabaseError
from ..methods import DEFAULT_METHOD, Builder
from ..results import Request
from .method import Default

BUSY = 10
"""Seconds. A class is busy if it was asked about this lately."""
_ONE_AT_A_TIME = threading.Lock()


class _Basis(NamedTuple):
    """A learner's activity is read afresh each time, so posted events and other models are no part of it."""

    models: list[tuple[str, str]]
    facts: str = ""
    course_vectors: str | None = None
    hour: float = 0


class Keeper:
    """A service would stall if it took every pulse anew at once, so there a busy class's is taken in the background."""

    def __init__(self, database: Database, presentation: str) -> None:
        self._database, self._presentation, self._changing = database, presentation, threading.Lock()
        self._basis, self._asked = _Basis([]), -math.inf
        self._method: Default | None = None
        self._waiting: Default | None = None

    def current(self, state: State, hour: float, builder: Builder) -> Default:
        models = [each for each in sorted(state.models) if each[0].startswith(DEFAULT_METHOD)]
        basis = _Basis(models, state.facts, state.version_of(COURSE_VECTORS), hour)
        with self._changing:
            if not self._method or basis != self._basis:
                model = builder.model(DEFAULT_METHOD) if state.version_of(DEFAULT_METHOD) else None
                successor = Default(self._database, model, self._presentation)
                if self._method and self._may_lag(basis) and self._method.has_todays_syllabus():
                    if not self._waiting:
                        threading.Thread(target=self._hand_over, daemon=True).start()
                    self._waiting = successor
                else:
                    self._method, self._waiting = successor, None
            self._basis, self._asked = basis, time.monotonic()
            return self._method

    def discard(self) -> None:
        with self._changing:
            self._method = None

    def _may_lag(self, basis: _Basis) -> bool:
        is_busy = time.monotonic() - self._asked < BUSY
        return self._database.is_unattended and is_busy and basis.models == self._basis.models

    def _hand_over(self) -> None:
        with _ONE_AT_A_TIME:
            with self._changing:
                outdated, successor, self._waiting = self._method, self._waiting, None
            try:
                with suppress(DatabaseError):  # the next request meets it too, and tells of it
                    if successor:
                        successor.resources(Request())
            finally:
                with self._changing:
                    if successor and self._method is outdated:
                        self._method = successor
