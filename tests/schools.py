"""Made-up activity for the default ranker's tests, as lines for `support.write`."""

from datetime import date, timedelta

import numpy as np

MONDAY = date(2026, 1, 5)


def day(number):
    return MONDAY + timedelta(int(number))


def events(visits, place="C,"):
    """From (learner, resource, day). The day may be None."""
    lines = (f"{who},{what},{place},{'' if when is None else day(when)}" for who, what, when in visits)
    return " ".join(["learner,resource,course,presentation,time", *lines])


def catalogue(count):
    lines = (f"r{at},C,{at},{('page', 'quiz')[at % 2]}" for at in range(count))
    return " ".join(["resource,course,position,type", *lines])


def studying(learners, days, apart=0, start=0, name="l"):
    """Each opens most resources in turn, one every other day, and begins `apart` days after the one before."""
    rng = np.random.default_rng(0)
    return [
        (f"{name}{who}", f"r{at}", start + who * apart + 2 * at + rng.integers(2))
        for who in range(learners)
        for at in range(days // 2)
        if at == 0 or rng.random() < 0.8
    ]


def quizzing():
    """For six weeks, each of 60 learners opens three of the week's four new quizzes, from the last in the course back.

    Five pages have long been popular, which misleads.
    """
    rng = np.random.default_rng(0)
    pages, quizzes = [f"r{at}" for at in range(0, 10, 2)], np.arange(59, 11, -2).reshape(6, 4)
    visits = [(f"l{who}", page, None) for who in range(25) for page in pages]
    for who in range(60):
        for week, new in enumerate(quizzes):
            visits += [(f"l{who}", f"r{at}", 7 * week + rng.integers(7)) for at in rng.permutation(new)[:3]]
    return {"resources": catalogue(60), "events": events(visits)}
