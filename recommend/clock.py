"""A presentation's clock as read from the graph, and who belongs to its current term."""

import time
from typing import NamedTuple

from ..cypher.database import Database
from ..cypher.timeline import read_attendance
from ..ontology.clock import (
    COHORT_SPREAD,
    LIVE_TIMEOUT,
    MIN_STUDY_DAYS,
    ClassClock,
    StudyDays,
    get_reference_time,
    infer_clock,
)
from ..ontology.schema import DAY


class Term(NamedTuple):
    """The current term of a presentation."""

    clock: ClassClock
    as_of: int | None
    former_learners: frozenset[str]
    """Those of an earlier term under the same presentation id."""
    remaining_learners: frozenset[str]
    """Those who study on after the class: within LIVE_TIMEOUT they registered, began, or had MIN_STUDY_DAYS."""

    @property
    def reference_time(self) -> float:
        return self.as_of or get_reference_time(self.clock.latest, self.clock.starts, self.clock.ends)


def read_term(database: Database, presentation: str, as_of: int | None) -> Term:
    attendance, now = read_attendance(database, presentation, as_of), as_of or time.time()
    days = StudyDays.from_events(attendance.events.learner, attendance.events.time, now)
    clock = infer_clock(days, attendance.starts, attendance.ends)
    has_terms = len(clock.term_starts) > 1
    boundary = (clock.term_starts[-1] if has_terms else clock.starts or 0) - COHORT_SPREAD
    former_learners, remaining_learners = set(), set()
    for index, (learner, registered, times, has_other_run) in enumerate(attendance.learners):
        times = [each for each in times if each]
        if not (seen := [*times, *filter(None, [registered])]):
            continue
        is_outdated = max(seen) <= boundary and (has_terms or (times and clock.is_cohort and not has_other_run))
        if is_outdated or (index in clock.former_learners and (registered or 0) <= boundary):
            former_learners.add(learner)
        else:
            is_late = max(min(times, default=0), registered or 0) > clock.latest and max(seen) >= now - LIVE_TIMEOUT
            if is_late or sum(now - LIVE_TIMEOUT <= each < now + DAY for each in times) >= MIN_STUDY_DAYS:
                remaining_learners.add(learner)
    return Term(clock, as_of, frozenset(former_learners), frozenset(remaining_learners))
