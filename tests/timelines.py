"""Small presentations with no database behind them."""

import numpy as np
from hypothesis import strategies as st

from learngraph.ontology.schema import DAY, NO_TIME
from learngraph.ontology.timeline import Activity, Events, Item, Syllabus, Timeline

START = 20_000
"""The day on which each begins."""
LEARNERS, RESOURCES = 6, 5


def events_of(triples):
    learner, target, time = np.array(sorted(triples), np.int64).reshape(-1, 3).T
    return Events(learner.astype(np.int32), target.astype(np.int32), time)


def timeline_of(visits, submissions=(), right=(), wrong=()):
    """Each is of (learner, target, time). The last two learners are of a run that began two weeks earlier."""
    items = [
        Item(f"r{at}", f"é“{at}”", type="ab"[at % 2], position=at, chapter=f"c{at // 3}", points=[f"p{at % 2}"])
        for at in range(RESOURCES)
    ]
    items[1] = items[1]._replace(builds_on=["p0"], alike=[("r0", 0.5)])
    deadlines = {"a0": (START + 10) * DAY, "a1": None}
    syllabus = Syllabus("P", START * DAY, None, items, {"p0": "P0", "p1": "P1"}, deadlines)
    enrolled = np.arange(LEARNERS) < LEARNERS - 2
    activity = Activity(*map(events_of, (visits, submissions, right, wrong)))
    return Timeline(syllabus, [f"l{n}" for n in range(LEARNERS)], enrolled, ~enrolled * 14.0 * DAY, activity)


times = st.integers(-14 * 2, 30 * 2).map(lambda half_days: START * DAY + half_days * DAY // 2)
"""Coarse, so that many coincide, with one another and with the edges of windows."""


def _triples(targets, most):
    triple = st.tuples(
        st.integers(0, LEARNERS - 1), st.integers(0, targets - 1), times.map(lambda at: at if at % 7 else NO_TIME)
    )
    return st.integers(0, most).flatmap(lambda size: st.lists(triple, min_size=size, max_size=size))


visits = _triples(RESOURCES, 40)
activities = st.tuples(visits, *[_triples(2, 4)] * 3)
