"""The calls that answer about learners and classes."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from typing import Any

from ...arguments import AnyPath, Ids, as_id, as_ids, as_path, normalize_id
from ...cypher.bookkeeping import read_state
from ...cypher.database import Database
from ...ontology.schema import seconds
from ...recommend.gcn.advice import Advice, By, ExerciseMastery, PathStep, PointMastery, Practice
from ...recommend.results import LearningStyle, Recommendation, Recommendations, Request
lazy from ...embed.plrec.style_plot import plot_styles
lazy from ...recommend.default.explanation import Explanation
lazy from ...recommend.gcn.tutor import Tutor
lazy from ...recommend.overview.results import Class, Overview, Profile
lazy from ...recommend.overview.service import Overviews
lazy from ...recommend.service import Recommender
lazy from ...recommend.similar import Kind, Similar, find_similar
lazy from ...recommend.styles import StyleModel


class AdviceCalls:
    database: Database

    def recommend(
        self,
        learner: str | int,
        k: int = 10,
        *,
        method: str | None = None,
        revisit: bool = False,
        chapters: bool = False,
        course: str | int | None = None,
        presentation: str | int | None = None,
        types: str | Iterable[str] = (),
        current: bool = False,
        as_of: date | None = None,
    ) -> Recommendations:
        """The `k` best resources for each of a learner's registrations that the filters leave."""
        request = Request(k, revisit, True, chapters, **_filters(course, presentation, types, current, as_of))
        return self._recommender.for_learner(normalize_id(learner), method, request)

    def recommend_many(
        self,
        learners: Ids,
        k: int = 10,
        *,
        method: str | None = None,
        revisit: bool = False,
        chapters: bool = False,
        course: str | int | None = None,
        presentation: str | int | None = None,
        types: str | Iterable[str] = (),
        current: bool = False,
        as_of: date | None = None,
    ) -> dict[str, Recommendations]:
        """The same for several learners, at less cost for each. Those who do not exist are left out."""
        request = Request(k, revisit, True, chapters, **_filters(course, presentation, types, current, as_of))
        return self._recommender.for_learners(as_ids(learners), method, request)

    def recommend_all(
        self,
        k: int = 10,
        *,
        method: str | None = None,
        revisit: bool = False,
        reasons: bool = False,
        chapters: bool = False,
        course: str | int | None = None,
        presentation: str | int | None = None,
        types: str | Iterable[str] = (),
        current: bool = False,
        as_of: date | None = None,
        scheduler: str | None = None,
    ) -> Iterator[Recommendation]:
        """The `k` best resources for every registration that the filters leave."""
        request = Request(k, revisit, reasons, chapters, **_filters(course, presentation, types, current, as_of))
        return self._recommender.for_everyone(method, request, scheduler)

    def explain(
        self,
        learner: str | int,
        resource: str | int,
        *,
        presentation: str | int | None = None,
        as_of: date | None = None,
    ) -> Explanation:
        """What puts a resource where it is on a learner's list from the default method."""
        request = Request(presentation=as_id(presentation), as_of=seconds(as_of))
        return self._recommender.explain(normalize_id(learner), str(resource), request)

    def similar(self, kind: Kind, id: str | int, k: int = 10, *, method: str | None = None) -> list[Similar]:
        """The `k` resources, exercises, learners, chapters or concepts that are most like the one with this id."""
        return find_similar(self.database, kind, str(id), k, method)

    def mastery(self, learner: str | int, *, by: By = "exercise") -> Advice[ExerciseMastery | PointMastery]:
        """The chance that a learner solves each exercise of their courses, or its mean on each knowledge point."""
        return self._tutor.mastery(normalize_id(learner), by)

    def mastery_all(self, *, by: By = "exercise") -> Iterator[ExerciseMastery | PointMastery]:
        """The same for every learner."""
        return self._tutor.mastery_of_everyone(by)

    def practice(self, learner: str | int, k: int = 10) -> Advice[Practice]:
        """Up to `k` exercises on a learner's weak knowledge points that they have a fair chance to solve."""
        return self._tutor.practice(normalize_id(learner), Request(k))

    def path(self, learner: str | int, goal: str | int) -> Advice[PathStep]:
        """What a learner has yet to master on the way to a knowledge point, given by id or title, in order."""
        return self._tutor.path(normalize_id(learner), str(goal))

    def learners(self, text: str = "", k: int = 10) -> list[str]:
        """Up to `k` ids that hold this text, the closest first."""
        return self._overviews.search(normalize_id(text), Request(k))

    def profile(self, learner: str | int) -> Profile:
        """A learner's activity against their classes, their learning style, and their mastery on the concept map."""
        return self._overviews.profile(normalize_id(learner))

    def classes(self) -> list[Class]:
        """Every presentation, the latest first."""
        return self._overviews.classes()

    def overview(self, presentation: str | int) -> Overview:
        """Who in a class has gone quiet or fallen behind, its weakest knowledge points, and its learning styles."""
        return self._overviews.overview(str(presentation))

    def styles(self, plot: AnyPath | None = None) -> list[LearningStyle]:
        """The learning styles that `plrec` found. With `plot`, also draw them to that PNG, SVG or PDF file."""
        read_state(self.database).require_data()
        listed = (model := StyleModel.fetch(self.database)).listed()
        if plot:
            plot_styles(model.styles, model.shares(), as_path(plot))
        return listed

    @cached_property
    def _recommender(self) -> Recommender:
        return Recommender(self.database)

    @cached_property
    def _tutor(self) -> Tutor:
        return Tutor(self.database)

    @cached_property
    def _overviews(self) -> Overviews:
        return Overviews(self.database, self._tutor)


def _types(given: str | Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str.lower, as_ids(given))))


def _filters(course: Any, presentation: Any, types: Any, current: bool, as_of: date | None) -> dict[str, Any]:
    place = {"course": as_id(course), "presentation": as_id(presentation)}
    return place | {"types": _types(types), "current": current, "as_of": seconds(as_of)}
