"""The answers that one revision of the graph gives, with any method."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple, cast

from ..cypher.bookkeeping import State
from ..cypher.database import Database
from ..cypher.learners import find_learner, find_learners
from ..cypher.library import query
from ..errors import NotFoundError, NotReadyError
from ..ontology import Label
from .default.explanation import Explanation, explain
from .default.keeper import Keeper
from .default.method import Default
from .methods import DEFAULT_METHOD, METHODS, Builder, Served
from .notes import not_yet, why_empty, within
from .presentation_cache import PresentationCache
from .results import Pick, Recommendation, Recommendations, Request, Resource
from .scope import Scope
lazy from .chapters import ChaptersByResource, pull_chapters

CACHED_METHODS = 512
"""Each is at work on one presentation, and holds a few megabytes."""


class _Part(NamedTuple):
    """Of a learner's answer, about one presentation."""

    rows: Sequence[Recommendation] = ()
    notes: Sequence[str] = ()
    lapse: str | None = None
    """Why the registration is not current."""


class Revision:
    """It keeps what it has read. The default ranker outlasts it, with a keeper for each presentation."""

    def __init__(
        self,
        database: Database,
        state: State,
        hour: float,
        keeper_of: Callable[[str], Keeper],
        presentations: PresentationCache,
    ) -> None:
        self._database, self._builder = database, Builder(database)
        self.state, self.hour, self._keeper_of, self.presentations = state, hour, keeper_of, presentations
        self._scope = Scope(database, presentations)
        self._built = lru_cache(CACHED_METHODS)(self._builder.build)

    def for_learners(self, name: str, learners: Sequence[str], request: Request) -> dict[str, Recommendations]:
        self._scope.check(request)
        found, classes = find_learners(self._database, learners), defaultdict(set)
        for learner, registered in found.values():
            for presentation in self._scope.named(registered, request):
                classes[presentation].add(learner)
        parts = {each: self._parts(name, each, sorted(own), request) for each, own in classes.items()}
        return {asked: self._joined(*each, parts, request) for asked, each in found.items()}

    def _parts(self, name: str, presentation: str, learners: list[str], request: Request) -> dict[str, _Part]:
        parts = {
            learner: _Part(notes=[not_yet(learner, presentation)])
            for learner in self._scope.yet_to_register(presentation, request)
        }
        parts |= {
            learner: _Part(lapse=each)
            for learner, each in self._scope.find_lapses(presentation, learners, request).items()
        }
        if listed := [learner for learner in learners if learner not in parts]:
            method, request = self._kept(name, presentation, request), self._add_access(presentation, listed, request)
            resources, is_alike = method.resources(request), name == DEFAULT_METHOD  # the others retrieve in two ways
            lists = method.for_many(listed, request) if is_alike else (method.for_one(each, request) for each in listed)
            for learner, picks in zip(listed, lists, strict=True):
                notes = method.notes(request) if picks else [why_empty(learner, presentation, resources, request)]
                parts[learner] = _Part(_rows(learner, presentation, resources, picks), notes)
        return parts

    def _joined(
        self, learner: str, registered: list[str], parts: dict[str, dict[str, _Part]], request: Request
    ) -> Recommendations:
        own = [parts[presentation][learner] for presentation in self._scope.named(registered, request)]
        notes = [*self._warnings(), *(note for each in own for note in each.notes)]
        lapses = [each.lapse for each in own]
        if not registered:
            notes.append(f"{learner} has no registration or activity. Load an enrolment for them.")
        elif not own:
            notes.append(f"{learner} is not registered for {request.place}, only for {', '.join(registered)}.")
        elif all(lapses):
            notes.append(" ".join([f"{learner} has no current registration{within(request)}.", *filter(None, lapses)]))
        return Recommendations([row for each in own for row in each.rows], list(dict.fromkeys(notes)))

    def _add_access(self, presentation: str, learners: Sequence[str], request: Request) -> Request:
        access = self.presentations.read_access(presentation, Label.RESOURCE, learners, request.as_of)
        return replace(request, access=access) if access else request

    def _is_replaced(self, name: str, presentation: str) -> bool:
        """Whether the default answers instead: in a small class it alone uses no classmate's activity."""
        return name != DEFAULT_METHOD and self.presentations.is_small_class(presentation)

    def _kept(self, name: str, presentation: str, request: Request) -> Served:
        """It is built again once one of its resources has opened or closed."""
        if self._is_replaced(name, presentation):
            method = self._kept(DEFAULT_METHOD, presentation, request)
            return (
                ChaptersByResource(method, pull_chapters(self._database, presentation)) if request.chapters else method
            )
        if name == DEFAULT_METHOD:
            keeper = self._keeper_of(presentation)
            fetch, discard = partial(keeper.current, self.state, self.hour, self._builder), keeper.discard
        else:
            fetch, discard = partial(self._built, name, presentation, request.chapters), self._built.cache_clear
        method, now = fetch(), time.time()
        if all(now < each.until for each in method.resources(request)):
            return method
        discard()
        return fetch()

    def require_model(self, name: str) -> None:
        if name in METHODS and not self.state.version_of(name):
            if not self._database.read(query("graph/count_nodes", label=Label.RESOURCE))[0][0]:
                raise NotReadyError("There are no resources to recommend. For exercises, use `learngraph practice`.")
            self._builder.model(name)  # which says how to train it

    def registrations(self, request: Request) -> tuple[dict[str, list[str]], list[str]]:
        """The learners who get a list, by presentation, and notes."""
        self._scope.check(request)
        everywhere = [run for [run] in self._database.read(query("recommend/presentations"))]
        presentations, found, notes = self._scope.named(everywhere, request), {}, self._warnings()
        for presentation in presentations:
            [[registered]] = self._database.read(query("recommend/registered"), presentation=presentation)
            absent = self._scope.find_lapses(presentation, registered, request).keys()
            absent |= self._scope.yet_to_register(presentation, request)
            if learners := [each for each in registered if each not in absent]:
                found[presentation] = learners
        if not presentations:
            notes.append(f"There is no registration{within(request)}. Load enrolments or events.")
        elif not found:
            notes.append(f"No registration{within(request)} is current: each was withdrawn, has ended or came later.")
        return found, notes

    def for_class(self, name: str, presentation: str, learners: list[str], request: Request) -> Recommendations:
        if self._is_replaced(name, presentation):
            method = self._kept(name, presentation, request)
        else:
            method = self._builder.build(name, presentation, request.chapters)  # used once, so not kept
        request = self._add_access(presentation, learners, request)
        rows, resources = [], method.resources(request)
        for learner, picks in zip(learners, method.for_many(learners, request), strict=True):
            rows.extend(_rows(learner, presentation, resources, picks))
        notes = method.notes(request) if rows else [why_empty("Everyone", presentation, resources, request)]
        return Recommendations(rows, notes)

    def explain(self, learner: str, resource: str, request: Request) -> Explanation:
        """In the latest of the learner's presentations that has the resource."""
        self._scope.check(request)
        learner, registered = find_learner(self._database, learner)
        too_early = None
        for presentation in self._scope.named(registered, request):
            method = cast(Default, self._kept(DEFAULT_METHOD, presentation, request))
            if any(each.id == resource for each in method.resources(request)):
                if learner not in self._scope.yet_to_register(presentation, request):
                    request = self._add_access(presentation, [learner], request)
                    found = explain(self._database, method, learner, resource, request)
                    return found._replace(notes=[*self._warnings(), *found.notes])
                too_early = not_yet(learner, presentation)
        raise NotFoundError(
            too_early
            or f"There is no resource {resource!r} in what {learner} is registered for{within(request)}. "
            f"Ids are as `learngraph recommend {learner}` shows them."
        )

    def _warnings(self) -> list[str]:
        return [self.state.unfinished_warning] if self.state.unfinished else []


def _rows(learner: str, presentation: str, resources: Sequence[Resource], picks: list[Pick]) -> list[Recommendation]:
    return [
        Recommendation(learner, presentation, (each := resources[at]).id, rank, score, each.title, each.url, reason)
        for rank, (at, score, reason) in enumerate(picks, start=1)
    ]
