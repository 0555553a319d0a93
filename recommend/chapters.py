"""A presentation's chapters as a cohort, so that they are ranked and listed as resources are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ..cypher.database import Database
from .cohort import Cohort, pull_cohort
from .outline import Outline, pull_outline
from .ranking import may_open
from .results import Access, Pick, Request, Resource
lazy from .methods import Served


@dataclass(frozen=True, eq=False)
class ChapterCohort(Cohort):
    """Its `resources` are the chapters that have a resource. One is opened, or available, if any of its own is."""

    parts: Cohort
    """The cohort of the resources themselves."""
    outline: Outline
    members: sparse.csr_array
    """A row for each of those, with a 1 in the column of its chapter."""

    def resolve_access(self, request: Request) -> Request:
        """A chapter is restricted if the learner may open none of its resources, and finished if one is."""
        chapter_of = dict(zip(self.parts.column_of, self.outline.chapters, strict=True))

        def convert_access(access: Access) -> Access:
            resources = (each for each in self.parts.resources if each.available and each.id not in access.restricted)
            return Access(
                frozenset(self.column_of.keys() - {chapter_of[each.id] for each in resources}),
                frozenset(filter(None, map(chapter_of.get, access.finished))),
            )

        return replace(request, access={learner: convert_access(each) for learner, each in request.access.items()})


class ChaptersByResource:
    """Ranks each chapter as `method` ranks the best of its resources."""

    def __init__(self, method: Served, cohort: ChapterCohort) -> None:
        self._method, self._cohort, self.notes = method, cohort, method.notes
        self._chapter_of = dict(zip(cohort.parts.column_of, cohort.outline.chapters, strict=True))

    def resources(self, request: Request) -> Sequence[Resource]:
        return self._cohort.resources

    def for_one(self, learner: str, request: Request) -> list[Pick]:
        return next(self.for_many([learner], request))

    def for_many(self, learners: Sequence[str], request: Request) -> Iterator[list[Pick]]:
        cohort, resources = self._cohort, self._method.resources(request)
        masks = may_open(cohort, learners, cohort.resolve_access(request))
        lists = self._method.for_many(learners, replace(request, k=len(resources) + 1, revisit=True))
        for allowed, picks in zip(masks, lists, strict=True):
            chapters: dict[int, Pick] = {}
            for index, score, reason in picks:
                resource = resources[index]
                column = cohort.column_of.get(self._chapter_of.get(resource.id) or "")
                if column is not None and allowed[column]:
                    chapters.setdefault(
                        column, Pick(column, score, reason and f"Includes “{resource.title}”. {reason}")
                    )
            yield list(chapters.values())[: request.k]


def pull_chapters(database: Database, presentation: str) -> ChapterCohort:
    parts = pull_cohort(database, presentation)
    outline = pull_outline(database, parts)
    titles = outline.chapter_titles
    belongs = np.array([[own == chapter for chapter in titles] for own in outline.chapters], dtype=float)
    members = sparse.csr_array(belongs.reshape(len(parts.resources), len(titles)))
    until = min((each.until for each in parts.resources), default=np.inf)
    visible = {chapter for chapter, each in zip(outline.chapters, parts.resources, strict=True) if not each.is_hidden}
    chapters = [
        Resource(chapter, title, available=bool(available), until=until, is_hidden=chapter not in visible)
        for (chapter, title), available in zip(titles.items(), parts.available @ members, strict=True)
    ]
    opened = sparse.csr_array(parts.opened @ members)
    return ChapterCohort(presentation, chapters, parts.learners, opened, parts, outline, members)
