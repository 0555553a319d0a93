"""Who takes which run of the course."""

import numpy as np

from .catalogue import AUTUMN, SPRING, Course, Rows
from .learners import invent_learner
from .registration import Registration

NEWCOMERS_PER_RUN = 120
RETAKE_RATE = 0.4


def simulate_cohorts(course: Course, rng: np.random.Generator) -> Rows:
    """Half of the learners start in autumn and half in spring, when some who did not pass try again."""
    for number in range(1, 2 * NEWCOMERS_PER_RUN + 1):
        learner = invent_learner(number, rng)
        yield "learners", {"learner": learner.id} | learner.background
        first_try = Registration(course, AUTUMN if number <= NEWCOMERS_PER_RUN else SPRING, learner, rng)
        yield from first_try.simulate()
        if first_try.result in ("Fail", "Withdrawn") and rng.random() < RETAKE_RATE:
            yield from Registration(course, SPRING, learner, rng, attempts=1).simulate()
