"""The methods by name, and how each is built. Only the default is imported before it is asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, Protocol

from ..cypher.database import Database
from ..cypher.models import fetch_model
from .reasons import NOTHING_TO_TELL, find_concealed
from .results import Pick, Request, Resource
lazy from .chapters import pull_chapters
lazy from .cohort import Cohort, pull_cohort


class Method(Protocol):
    """A model at work on one presentation."""

    def for_one(self, learner: str, request: Request) -> list[Pick]: ...
    def for_many(self, learners: Sequence[str], request: Request) -> Iterator[list[Pick]]: ...


class Served(Method, Protocol):
    """A method with all that the service needs of it. It is kept, with what it caches, until the graph changes."""

    def resources(self, request: Request) -> Sequence[Resource]:
        """What its picks point into: all of the presentation's, in course order."""
        ...

    def notes(self, request: Request) -> list[str]:
        """What a reader should know of its lists."""
        ...


class Recipe(NamedTuple):
    """Where a method's class is. It is built from the database, its model if it has one, and a `Cohort`."""

    module: str
    name: str
    needs_cohort: bool = True
    """If not, it gets the presentation's id in the cohort's place, and is itself `Served`."""


METHODS = {
    "plrec": Recipe(".plrec.method", "Plrec"),
    "transd": Recipe(".transd.method", "Transd"),
    "lkga": Recipe(".lkga.method", "Lkga"),
    "multiscale": Recipe(".multiscale.method", "Multiscale"),
    "gcn": Recipe(".gcn.method", "Gcn"),
    "default": Recipe(".default.method", "Default", needs_cohort=False),
}
"""Each has a model of the same name."""
BASELINES = {
    "popular": Recipe(".baselines", "Popular"),
    "trending": Recipe(".baselines", "Trending"),
    "usercf": Recipe(".baselines", "UserCf"),
    "itemcf": Recipe(".baselines", "ItemCf"),
    "ease": Recipe(".baselines", "Ease"),
}
DEFAULT_METHOD = "default"
CHAPTER_METHOD = "transd"


class Builder:
    """Builds methods on one database, for serving and for evaluation alike, and keeps the models that it fetches."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.model = cache(lambda name: fetch_model(database, name))

    def build(
        self, name: str, presentation: str, chapters: bool = False, cohort: Cohort | None = None, **settings: Any
    ) -> Served:
        """`cohort` is the presentation's, if it is at hand. `settings` replace those stored with the model."""
        recipe, parts = (METHODS | BASELINES)[name], []
        make = getattr(import_module(recipe.module, __package__), recipe.name)
        if name in METHODS:
            model = self.model(name)
            parts.append(replace(model, settings=model.settings | settings))
        if not recipe.needs_cohort:
            return make(self.database, *parts, presentation)
        cohort = cohort or self.pull_cohort(presentation, chapters)
        return _OnCohort(make(self.database, *parts, cohort), cohort)

    def pull_cohort(self, presentation: str, chapters: bool) -> Cohort:
        return (pull_chapters if chapters else pull_cohort)(self.database, presentation)


class _OnCohort:
    def __init__(self, method: Method, cohort: Cohort) -> None:
        self._method, self._cohort = method, cohort

    def for_one(self, learner: str, request: Request) -> list[Pick]:
        request = self._cohort.resolve_access(request)
        return self._redact(learner, self._method.for_one(learner, request), request)

    def for_many(self, learners: Sequence[str], request: Request) -> Iterator[list[Pick]]:
        request = self._cohort.resolve_access(request)
        lists = zip(learners, self._method.for_many(learners, request), strict=True)
        return (self._redact(learner, picks, request) for learner, picks in lists)

    def _redact(self, learner: str, picks: list[Pick], request: Request) -> list[Pick]:
        """Replace each reason that quotes the title of a hidden or restricted resource."""
        resources = self._cohort.resources
        concealed = find_concealed(resources, request.get_access(learner)) if request.reasons else ()
        quotes = [f"“{resources[index].title}”" for index in concealed]
        return [
            pick._replace(reason=NOTHING_TO_TELL) if any(quote in (pick.reason or "") for quote in quotes) else pick
            for pick in picks
        ]

    def resources(self, request: Request) -> Sequence[Resource]:
        return self._cohort.resources

    def notes(self, request: Request) -> list[str]:
        return []
