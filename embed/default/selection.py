"""Which of a timeline's events the class's features are computed from."""

import time
from dataclasses import replace

import numpy as np

from ...ontology.clock import StudyDays, find_active_period, infer_clock
from ...ontology.timeline import Activity, Timeline


def apply_clock(timeline: Timeline) -> Timeline:
    """Drop visits after the latest activity of any run, and treat earlier terms' learners as another run's."""
    visits, syllabus = timeline.activity.visits, timeline.syllabus
    days = StudyDays.from_events(visits.learner, visits.time, time.time())
    is_enrolled = timeline.enrolled[days.learner]
    clock = infer_clock(days.select(is_enrolled), syllabus.starts, syllabus.ends)
    has_all_days = clock.latest and is_enrolled.all()
    cutoff = clock.latest if has_all_days or not len(days.time) else max(clock.latest, find_active_period(days)[1])
    enrolled, head_start = timeline.enrolled.copy(), timeline.head_start.copy()
    for learner, term_start in clock.former_learners.items():
        enrolled[learner], head_start[learner] = False, clock.term_starts[-1] - term_start
    is_retained = visits.time <= cutoff
    activity = timeline.activity if is_retained.all() else timeline.activity._replace(visits=visits.where(is_retained))
    return replace(timeline, enrolled=enrolled, head_start=head_start, activity=activity)


def remove_classmates(timeline: Timeline, min_group_size: int) -> Timeline:
    """Keep only the activity of other runs' learners, and only if at least `min_group_size` of them have visits."""
    is_retained = ~timeline.enrolled
    if is_retained[np.unique(timeline.activity.visits.learner)].sum() < min_group_size:
        is_retained[:] = False
    return replace(timeline, activity=Activity(*(each.where(is_retained[each.learner]) for each in timeline.activity)))
