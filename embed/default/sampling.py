"""Which questions training asks, and which of them it keeps back to validate on. Their number is bounded."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from ...ontology.timeline import Timeline
from ...progress import step
from ...workers import Workers
from .examples import Examples, work_out
from .outline import Outline
from .pace import Pace
from .questions import Question, coming_week, missed, next_study_week
from .survey import Survey

MOST_QUESTIONS = {Pace.COHORT: 750, Pace.SELF_PACED: 400, Pace.CATCH_UP: 60}
"""Each costs one pulse."""
MOST_LISTS = {Pace.COHORT: 80_000, Pace.SELF_PACED: 40_000, Pace.CATCH_UP: 12_000}
RUNNING = 4
"""A week of a class that is still running gives this many times the lists of any other: it is the best guide."""
HELD_OUT = 6
"""One learner in so many validates, where weeks do not."""
QUESTIONS_A_JOB = 10
"""Few enough that one presentation keeps several workers busy, and enough to repay the survey that each job takes."""


class Task(NamedTuple):
    timeline: Timeline
    ask: Callable[..., Question]
    eve: float = 0
    share: int = 1
    """Of the lists."""


Job = list[tuple[Task, np.random.Generator]]
"""All of one presentation."""


def draw_examples(
    classes: Sequence[tuple[Timeline, Outline]], pace: Pace, seed: int, workers: Workers
) -> tuple[list[Examples], list[Examples]]:
    """Those to train on, and those to validate on."""
    rng = np.random.default_rng(seed)
    # Courses have a weekly rhythm, so the past is replayed at the point of the week that the latest class has reached.
    phase = max((outline for _, outline in classes), key=lambda each: each.now).phase
    tasks = [task for each in classes for task in _tasks(*each, pace, phase)]
    tasks = [tasks[at] for at in np.sort(rng.permutation(len(tasks))[: MOST_QUESTIONS[pace]])]
    replay = partial(_replay, pace=pace, shares=sum(task.share for task in tasks))

    teaching, validation, late_weeks = [], [], _late_weeks(tasks)
    with step(f"Replaying the past, {pace}", len(tasks)) as advance:
        for at, blocks in enumerate(chain.from_iterable(workers.map(replay, _jobs(tasks, rng)))):
            for examples in blocks:
                kept_back = examples.learners % HELD_OUT == 0
                if pace is Pace.COHORT:
                    kept_back[:] = at in late_weeks
                for part, rows in ((teaching, ~kept_back), (validation, kept_back)):
                    part += [examples.where(rows)] if rows.any() else []
            advance(1)
    return teaching, validation


def _tasks(timeline: Timeline, outline: Outline, pace: Pace, phase: float) -> list[Task]:
    if pace is Pace.COHORT:
        share = RUNNING if outline.current is pace else 1
        return [Task(timeline, partial(coming_week, eve=eve), eve, share) for eve in outline.weeks(phase)]
    return [Task(timeline, missed if pace is Pace.CATCH_UP else next_study_week)] * outline.rounds[pace]


def _jobs(tasks: list[Task], rng: np.random.Generator) -> Iterator[Job]:
    """Each task has random numbers of its own, so it does not matter who runs it, or how often."""
    for _, own in groupby(zip(tasks, rng.spawn(len(tasks)), strict=True), key=lambda each: each[0].timeline):
        own = list(own)
        yield from (own[start : start + QUESTIONS_A_JOB] for start in range(0, len(own), QUESTIONS_A_JOB))


def _replay(job: Job, pace: Pace, shares: int) -> list[list[Examples]]:
    survey = Survey(job[0][0].timeline)
    questions = (task.ask(survey, MOST_LISTS[pace] * task.share // shares, rng) for task, rng in job)
    return [work_out(survey, pace, question) for question in questions]


def _late_weeks(tasks: list[Task]) -> np.ndarray:
    """Every fifth of the later half of the weeks. The rest of them still teach."""
    return np.argsort([-task.eve for task in tasks], kind="stable")[1 : 2 + len(tasks) // 2 : 5]
