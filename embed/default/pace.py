"""What kind of question "what next?" is in a presentation, and which moment is "now" there."""

import time
from enum import StrEnum

import numpy as np

from ...ontology.clock import COHORT_SPREAD, StudyDays, infer_clock
from ...ontology.schema import DAY
from ...ontology.timeline import Syllabus, Timeline
from .log import Log


class Pace(StrEnum):
    COHORT = "cohort"
    """What will they open in the coming week?"""
    SELF_PACED = "self-paced"
    """What will they open in the week from their next visit?"""
    CATCH_UP = "catch-up"
    """With no coming week, as the class is over or its events have no times: what have they missed?"""


def find_now(timeline: Timeline, log: Log) -> float:
    """The class's latest visit, for an old export as for a live one. With none yet, the presentation's start."""
    syllabus, visits = timeline.syllabus, log.visits
    latest = visits.time[timeline.enrolled[visits.learner]].max(initial=0)
    if syllabus.starts and latest <= (syllabus.starts - COHORT_SPREAD) / DAY:
        return syllabus.starts / DAY
    return min(latest, (syllabus.ends or np.inf) / DAY) or visits.time.max(initial=0)


def detect_pacing_mode(timeline: Timeline, log: Log, ignore_end: bool = False) -> Pace:
    """With `ignore_end`, as if the presentation were still running. One learner alone does not bring it to its end."""
    opens = log.opens.where(timeline.enrolled[log.opens.learner])
    if 2 * np.count_nonzero(opens.time) < len(opens.time):
        return Pace.CATCH_UP
    visits, syllabus = timeline.activity.visits, timeline.syllabus
    days = StudyDays.from_events(visits.learner, visits.time, time.time())
    clock = infer_clock(days.select(timeline.enrolled[days.learner]), syllabus.starts, syllabus.ends)
    if not clock.is_cohort:
        return Pace.SELF_PACED
    if ignore_end or not clock.ends:
        return Pace.COHORT
    final_visitors = np.unique(log.visits.learner[log.visits.time >= clock.ends / DAY - 1])
    is_over = timeline.enrolled[final_visitors].sum() >= np.clip(clock.learner_count, 1, 2)
    return Pace.CATCH_UP if is_over else Pace.COHORT


def is_at_end(syllabus: Syllabus, now: float) -> bool:
    return syllabus.ends is not None and now >= syllabus.ends / DAY - 1
