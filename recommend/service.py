"""Answers requests for lists from the latest revision of the graph."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache, partial

from ..cypher.bookkeeping import State, read_state
from ..cypher.database import Database
from ..cypher.keys import KeyRing
from ..cypher.learners import no_such_learner
from ..embed import checks
from ..errors import InputError
from ..progress import log, step
from .default.explanation import Explanation
from .default.keeper import Keeper
from .methods import BASELINES, CHAPTER_METHOD, DEFAULT_METHOD, METHODS
from .presentation_cache import PresentationCache
from .remote import Whereabouts
from .results import Recommendation, Recommendations, Request
from .revision import CACHED_METHODS, Revision
lazy from ..workers import open_workers

Class = tuple[str, list[str]]
"""A presentation, and some of its learners."""


class Recommender:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._keeper_of = lru_cache(CACHED_METHODS)(partial(Keeper, database))
        self._revision = Revision(database, State(), 0, self._keeper_of, PresentationCache(database))

    def for_learner(self, learner: str, method: str | None, request: Request) -> Recommendations:
        """A list for each of the learner's registrations, the latest first."""
        if found := self.for_learners([learner], method, request):
            return found[learner]
        raise no_such_learner(learner, self._database)

    def for_learners(self, learners: Sequence[str], method: str | None, request: Request) -> dict[str, Recommendations]:
        """For those of them that exist."""
        name, request = _known(method, request), self._normalize_filters(request)
        return self._consistently(name, lambda revision: revision.for_learners(name, learners, request))

    def for_everyone(self, method: str | None, request: Request, scheduler: str | None) -> Iterator[Recommendation]:
        """A list for every registration, a presentation at a time. Notes are logged, each once."""
        name, request = _known(method, request), self._normalize_filters(request)
        classes, notes = self._consistently(name, lambda revision: revision.registrations(request))
        for note in notes:
            log.warning(note)
        for_class = partial(_on_a_worker, Whereabouts.of(self._database)) if scheduler else self.for_class
        return _every_list(partial(for_class, name, request), classes, scheduler)

    def for_class(self, name: str, request: Request, own: Class) -> Recommendations:
        return self._consistently(name, lambda revision: revision.for_class(name, *own, request))

    def explain(self, learner: str, resource: str, request: Request) -> Explanation:
        resource, request = KeyRing(self._database).to_stored_id(resource), self._normalize_filters(request)
        return self._consistently(DEFAULT_METHOD, lambda revision: revision.explain(learner, resource, request))

    def _normalize_filters(self, request: Request) -> Request:
        """Return `request` with `course` and `presentation` as stored. Only an id with an address costs a query."""
        keys = KeyRing(self._database)
        course, presentation = (id and keys.to_stored_id(id) for id in (request.course, request.presentation))
        return replace(request, course=course, presentation=presentation)

    def _consistently[Answer](self, name: str, answer: Callable[[Revision], Answer]) -> Answer:
        """Ask again if the model is replaced on the way: parts of two versions may give nonsense, or an error."""
        revision = self._latest()
        while True:
            version = revision.state.version_of(name)
            try:
                revision.require_model(name)
                outcome = answer(revision)
            except Exception as error:
                outcome = error
            if (revision := self._latest()).state.version_of(name) == version:
                if isinstance(outcome, Exception):
                    raise outcome
                return outcome

    def _latest(self) -> Revision:
        state, revision = read_state(self._database), self._revision
        hour = time.time() // 3600  # whether a class is going on depends on the clock
        state.require_data()
        if (revision.state, revision.hour) != (state, hour):
            is_valid = (revision.state.facts, revision.hour) == (state.facts, hour)
            presentations = revision.presentations if is_valid else PresentationCache(self._database)
            revision = self._revision = Revision(self._database, state, hour, self._keeper_of, presentations)
        return revision


def _every_list(
    for_class: Callable[[Class], Recommendations], classes: dict[str, list[str]], scheduler: str | None
) -> Iterator[Recommendation]:
    warn_once = lru_cache(None)(log.warning)
    with open_workers(scheduler) as workers, step("Recommending", len(classes)) as advance:
        for answer in workers.map(for_class, classes.items()):
            for note in answer.notes:
                warn_once(note)
            yield from answer.rows
            advance(1)


def _on_a_worker(graph: Whereabouts, name: str, request: Request, own: Class) -> Recommendations:
    def answer() -> Recommendations:
        with closing(graph.open()) as database:
            return Recommender(database).for_class(name, request, own)

    # Dask's profiler now and then holds a frame of the driver's, which then cannot grow its buffer.
    for _ in range(2):
        with suppress(BufferError):
            return answer()
    return answer()


def _known(method: str | None, request: Request) -> str:
    checks.known("method", [method] if method else [], [*METHODS, *BASELINES])
    if request.chapters and method not in (None, CHAPTER_METHOD):
        raise InputError(f"Only {CHAPTER_METHOD} recommends chapters.")
    name = method or (CHAPTER_METHOD if request.chapters else DEFAULT_METHOD)
    if request.as_of is not None and name != DEFAULT_METHOD:
        raise InputError(
            f"Only {DEFAULT_METHOD} answers as of a past day. To replay {name}, use `learngraph evaluate --cut`."
        )
    return name
