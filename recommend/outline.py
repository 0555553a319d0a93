"""A presentation beyond its cohort: where each resource stands, and how far learners got."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..cypher.database import Database
from ..cypher.library import query
from .cohort import Cohort


@dataclass(frozen=True, eq=False)
class Outline:
    """Each field has an entry, or a column, for each of the cohort's resources."""

    progress: sparse.csr_array
    """From 0 to 1, in the cohort's rows. An open with no progress recorded counts as complete."""
    is_video: np.ndarray
    """Whatever is not a video counts as text."""
    durations: np.ndarray
    """NaN where none is given."""
    chapters: list[str | None]
    points: list[list[str]]
    """The names of the knowledge points that each contains."""
    chapter_titles: dict[str, str]
    """By id, in course order."""


def pull_outline(database: Database, cohort: Cohort) -> Outline:
    count = len(cohort.resources)
    progress, durations = cohort.opened, np.full(count, np.nan)
    chapters: list[str | None] = [None] * count
    points: list[list[str]] = [[] for _ in range(count)]
    titles, unfinished = {}, []
    records = database.read(query("recommend/outline"), presentation=cohort.presentation)
    record_of = {record["id"]: record for record in records}
    for column, resource in enumerate(cohort.resources):
        if record := record_of.get(resource.id):  # not so if a load is moving it at this moment
            durations[column] = record["duration"] or np.nan
            chapters[column], points[column] = record["chapter"], sorted(record["points"])
            if record["chapter"]:
                titles[record["chapter"]] = record["chapter_title"]
            unfinished += [(learner, column, share) for learner, share in record["unfinished"]]
    if unfinished:
        learners, columns, shares = zip(*unfinished, strict=True)
        missed = sparse.csr_array((1 - np.array(shares), (cohort.rows(learners), columns)), progress.shape)
        progress = sparse.csr_array(progress - progress * missed)
    is_video = np.array(["video" in (resource.type or "") for resource in cohort.resources], dtype=bool)
    return Outline(progress, is_video, durations, chapters, points, titles)
