"""What `transd` ranks, be it a presentation's resources or its chapters."""

from dataclasses import dataclass

from scipy import sparse

from ...cypher.database import Database
from ...embed.transd.settings import Medium
from ...ontology import Label
from ..chapters import ChapterCohort
from ..cohort import Cohort
from ..outline import pull_outline
from ..traits import Traits, covering, traits_of
from .preferences import chapter_preferences, resource_preferences


@dataclass(frozen=True, eq=False)
class Material:
    label: Label
    preferences: sparse.csr_array
    """In the cohort's rows and columns."""
    traits: list[Traits]
    item_of: dict[str, int]
    """For each resource, its own column or its chapter's."""


def pull_material(database: Database, cohort: Cohort, dominant: Medium) -> Material:
    if isinstance(cohort, ChapterCohort):
        return _chapters(cohort, dominant)
    outline = pull_outline(database, cohort)
    return Material(Label.RESOURCE, resource_preferences(outline, dominant), traits_of(outline), cohort.column_of)


def _chapters(cohort: ChapterCohort, dominant: Medium) -> Material:
    outline, item_of = cohort.outline, {}
    traits: list[Traits] = [{} for _ in cohort.resources]
    for resource, chapter, points in zip(cohort.parts.resources, outline.chapters, outline.points, strict=True):
        if chapter:
            item_of[resource.id] = cohort.column_of[chapter]
            traits[cohort.column_of[chapter]] |= covering(points)
    return Material(Label.CHAPTER, chapter_preferences(outline, cohort.members, dominant), traits, item_of)
