"""Questions with known answers: each hides a part of a presentation's log, and asks about up to `count` learners."""

from typing import NamedTuple

import numpy as np

from .forecast import HORIZON, opened_between, study_days
from .log import Log, changes
from .pace import find_now
from .survey import Survey

MOMENT = 1e-6
"""Of a day: less than a second, and more than rounding."""


class Question(NamedTuple):
    past: Log
    now: float
    learners: np.ndarray
    moments: np.ndarray | float
    answers: np.ndarray
    """Marks what each of the learners went on to open."""


def coming_week(survey: Survey, count: int, rng: np.random.Generator, eve: float) -> Question:
    log, start = survey.log, eve + MOMENT
    opens = log.opens.where((log.opens.time >= start) & (log.opens.time < start + HORIZON))
    learners = rng.permutation(np.unique(opens.learner[survey.timeline.enrolled[opens.learner]]))[:count]
    answers = opened_between(log, learners, np.full(len(learners), start), HORIZON)
    return Question(log.keeping(log.visits.time < start), eve, learners, start, answers)


def next_study_week(survey: Survey, count: int, rng: np.random.Generator) -> Question:
    """Up to a fifth of the learners lose all from one of their own study days on. That is seldom their first."""
    log, (learners, days) = survey.log, study_days(survey.log)
    is_first = changes(learners)
    shuffled = rng.permutation(
        np.flatnonzero(survey.timeline.enrolled[learners] & (~is_first | (rng.random(len(days)) < 0.03)))
    )
    one_each = shuffled[np.unique(learners[shuffled], return_index=True)[1]]
    chosen = rng.permutation(one_each)[: min(count, 1 + len(one_each) // 5)]
    learners, days = learners[chosen], days[chosen]
    cuts = np.full(len(survey.timeline.learners), np.inf)
    cuts[learners] = days
    past = log.keeping(log.visits.time < cuts[log.visits.learner])
    return Question(past, find_now(survey.timeline, past), learners, days, opened_between(log, learners, days, HORIZON))


def missed(survey: Survey, count: int, rng: np.random.Generator) -> Question:
    """Up to a third of the learners lose a fifth of what they opened."""
    log, opens = survey.log, survey.log.opens
    active = np.unique(opens.learner[survey.timeline.enrolled[opens.learner]])
    chosen = rng.permutation(active)[: min(count, 1 + len(active) // 3)]
    hidden = np.isin(opens.learner, chosen) & (rng.random(len(opens.learner)) < 0.2)
    learners, rows = np.unique(opens.learner[hidden], return_inverse=True)
    answers = np.zeros((len(learners), len(log.syllabus.items)), bool)
    answers[rows, opens.resource[hidden]] = True
    # A new log, as gaps in the old one's steps would tell where something is hidden.
    visits = log.activity.visits.where(~hidden[np.cumsum(log.visits.earlier == 0) - 1])
    past = Log.of(log.syllabus, log.activity._replace(visits=visits))
    return Question(past, find_now(survey.timeline, past), learners, np.inf, answers)
