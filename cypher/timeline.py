"""Pulling a presentation's timeline, or a few learners' part in it."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
from neo4j import Record

from ..ontology import Label
from ..ontology.timeline import Activity, Events, Item, Syllabus, Timeline
from .bookkeeping import read_state
from .database import Database
from .library import query
from .schema import vector_index

COURSE_VECTORS = "transd"
"""Learnt from the catalogue alone, so they tell nothing of any learner, or of a later day."""
NEIGHBOURS = 16
LEARNERS_A_QUERY = 250
QUERIES_AT_ONCE = 3


class Attendance(NamedTuple):
    """A presentation's stated dates, and when its learners studied."""

    starts: int | None
    ends: int | None
    learners: list[Record]
    """The rows of `timeline/study_days`."""
    events: Events
    """One for each learner and day, with no meaningful target."""


def read_attendance(database: Database, presentation: str, before: int | None = None) -> Attendance:
    [[starts, ends]] = database.read(query("timeline/dates"), presentation=presentation)
    records = database.read(query("timeline/study_days"), presentation=presentation, before=before)
    learners = np.repeat(np.arange(len(records)), [len(record["times"]) for record in records])
    times = np.fromiter(chain.from_iterable(record["times"] for record in records), np.int64)
    return Attendance(starts, ends, records, Events(learners, np.zeros_like(learners), times))


def pull_timeline(database: Database, presentation: str) -> Timeline:
    syllabus, alike = pull_syllabus(database, presentation), _alike(database, presentation)
    syllabus = replace(syllabus, items=[item._replace(alike=alike.get(item.id, [])) for item in syllabus.items])
    [[roster]] = database.read(query("timeline/roster"), presentation=presentation)
    learners = [learner for learner, _, _ in roster]
    enrolled = np.array([enrolled for _, enrolled, _ in roster], dtype=bool)
    head_start = (syllabus.starts or np.nan) - np.array([starts for _, _, starts in roster], dtype=float)
    activity = pull_activity(database, syllabus, learners)
    return Timeline(syllabus, learners, enrolled, np.where(enrolled, 0, head_start), activity)


def pull_activity(database: Database, syllabus: Syllabus, learners: Sequence[str]) -> Activity:
    numbers = {
        "resources": syllabus.column_of,
        "assessments": {assessment: number for number, assessment in enumerate(syllabus.deadlines)},
        "points": syllabus.point_number,
    }

    def pull(start: int) -> Activity:
        some = list(learners[start : start + LEARNERS_A_QUERY])
        records = database.read(query("timeline/activity"), learners=some, **numbers)
        return Activity(*(_events(records, kind, start) for kind in Activity._fields))

    if len(learners) <= LEARNERS_A_QUERY:
        return pull(0)
    with ThreadPoolExecutor(QUERIES_AT_ONCE) as pool:
        parts = list(pool.map(pull, range(0, len(learners), LEARNERS_A_QUERY)))
    return Activity(*(Events(*map(np.concatenate, zip(*kind, strict=True))) for kind in zip(*parts, strict=True)))


def _events(records: list[Record], kind: str, first_row: int) -> Events:
    learners, targets, times = [], [], []
    for record in records:
        own_targets, own_times = record[kind]
        learners += [first_row + record["row"]] * len(own_targets)
        targets += own_targets
        times += own_times
    lengths = np.fromiter(map(len, times), np.int64)
    learner, target = (np.repeat(np.array(each, np.int32), lengths) for each in (learners, targets))
    order = np.argsort(learner.astype(np.int64) << 32 | target, kind="stable")
    return Events(learner, target, np.fromiter(chain.from_iterable(times), np.int64)).where(order)


def pull_syllabus(database: Database, presentation: str) -> Syllabus:
    """As it was loaded, so no item is `alike` any other."""
    [[starts, ends, items, points, deadlines]] = database.read(query("timeline/syllabus"), presentation=presentation)
    return Syllabus(presentation, starts, ends, [Item(*item) for item in items], dict(points), dict(deadlines))


def _alike(database: Database, presentation: str) -> dict[str, list[tuple[str, float]]]:
    if not read_state(database).version_of(COURSE_VECTORS):
        return {}
    text, index = query("timeline/alike", property=COURSE_VECTORS), vector_index(Label.RESOURCE, COURSE_VECTORS)
    return dict(database.read(text, presentation=presentation, index=index, k=NEIGHBOURS)[0]["resources"])
