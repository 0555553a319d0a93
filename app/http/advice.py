"""The routes that read."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query, Response

from ...recommend.default.explanation import Explanation
from ...recommend.gcn.advice import By, ExerciseMastery, PathStep, PointMastery, Practice
from ...recommend.overview.results import Class, Overview, Profile
from ...recommend.results import Recommendation
from ...recommend.similar import Kind, Similar
from ..api import Learngraph
from .lists import Lists
from .shapes import listing, respond, shape

MOST_ROWS = 1_000
K = Annotated[int, Query(ge=1, le=MOST_ROWS)]
LEARNER = "/learners/{learner:path}"
"""An id may hold a slash."""


def advice_routes(graph: Learngraph) -> APIRouter:
    routes, lists = APIRouter(), Lists(graph)

    @routes.get(f"{LEARNER}/recommendations", response_model=listing("recommendations", shape(Recommendation)))
    async def recommendations(
        learner: str,
        k: K = 10,
        method: str | None = None,
        revisit: bool = False,
        chapters: bool = False,
        course: str | None = None,
        presentation: str | None = None,
        types: Annotated[tuple[str, ...], Query(alias="type")] = (),
        current: bool = False,
        as_of: date | None = None,
    ) -> Response:
        """What to study next, and why: `k` resources for each registration."""
        filters = {"course": course, "presentation": presentation, "types": types, "current": current, "as_of": as_of}
        found = await lists.ask(learner, k=k, method=method, revisit=revisit, chapters=chapters, **filters)
        return respond({"recommendations": found.rows, "notes": found.notes})

    @routes.get(f"{LEARNER}/explanation", response_model=shape(Explanation))
    def explanation(
        learner: str, resource: str, presentation: str | None = None, as_of: date | None = None
    ) -> Response:
        """What puts a resource where it is on their list."""
        return respond(graph.explain(learner, resource, presentation=presentation, as_of=as_of))

    @routes.get(f"{LEARNER}/mastery", response_model=listing("mastery", shape(ExerciseMastery) | shape(PointMastery)))
    def mastery(learner: str, by: By = "exercise") -> Response:
        """Their chance of solving each exercise, or its mean on each knowledge point."""
        return respond({"mastery": (rows := graph.mastery(learner, by=by)), "notes": rows.notes})

    @routes.get(f"{LEARNER}/practice", response_model=listing("exercises", shape(Practice)))
    def practice(learner: str, k: K = 10) -> Response:
        """Exercises on their weak knowledge points."""
        return respond({"exercises": (rows := graph.practice(learner, k)), "notes": rows.notes})

    @routes.get(f"{LEARNER}/path", response_model=listing("steps", shape(PathStep)))
    def path(learner: str, goal: str) -> Response:
        """What they have yet to master on the way to a knowledge point."""
        return respond({"steps": (rows := graph.path(learner, goal)), "notes": rows.notes})

    @routes.get(f"{LEARNER}/profile", response_model=shape(Profile))
    def profile(learner: str) -> Response:
        """Their activity against the class, their learning style, and their mastery on the concept map."""
        return respond(graph.profile(learner))

    @routes.get("/learners", response_model=list[str])
    def learners(text: str = "", k: K = 10) -> Response:
        """The ids that hold a text."""
        return respond(graph.learners(text, k))

    @routes.get("/similar/{kind}/{id:path}", response_model=shape(list[Similar]))
    def similar(kind: Kind, id: str, k: K = 10, method: str | None = None) -> Response:
        """What is most like a resource, an exercise, a learner, a chapter or a concept."""
        return respond(graph.similar(kind, id, k, method=method))

    @routes.get("/classes", response_model=shape(list[Class]))
    def classes() -> Response:
        """Every presentation, the latest first."""
        return respond(graph.classes())

    @routes.get("/classes/{presentation:path}", response_model=shape(Overview))
    def overview(presentation: str) -> Response:
        """Who has gone quiet or fallen behind, the weakest knowledge points, and the learning styles."""
        return respond(graph.overview(presentation))

    return routes
