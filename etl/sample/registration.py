"""One learner's way through one run of the course: what they open, answer and hand in, and how it ends."""

from collections.abc import Callable, Iterator
from functools import partial
from math import floor
from statistics import fmean

import numpy as np

from .catalogue import Assessment, Course, Exercise, Presentation, Resource, Row, Rows
from .knowledge import Knowledge
from .learners import Learner

Step = tuple[float, Callable[[float], Rows]]  # a day of the run, and what the learner does then

TYPES_WITH_PROGRESS = {"video", "page", "book"}
NO_SHOW_RATE = 0.03
PASS_MARK = 45
DISTINCTION_MARK = 80


class Registration:
    def __init__(
        self, course: Course, run: Presentation, learner: Learner, rng: np.random.Generator, attempts: int = 0
    ) -> None:
        self.course, self.run, self.learner, self.rng, self.attempts = course, run, learner, rng, attempts
        self.knowledge = Knowledge(course, learner.ability + attempts, rng)  # it comes easier the second time
        self.shows_up = rng.random() > NO_SHOW_RATE
        gives_up = rng.random() < (0.2 if learner.ability < -0.5 else 0.04)
        self.last_day = min(rng.uniform(7, 42) if gives_up else run.days, run.days_elapsed)
        self.final_mark = 0.0

    @property
    def withdrew(self) -> bool:
        return self.last_day < self.run.days_elapsed

    @property
    def result(self) -> str | None:
        if not self.run.ended:
            return None
        if self.withdrew:
            return "Withdrawn"
        return (
            "Distinction" if self.final_mark >= DISTINCTION_MARK else "Pass" if self.final_mark >= PASS_MARK else "Fail"
        )

    def simulate(self) -> Rows:
        # Steps are played in time order, so that only earlier study can help an answer.
        for day, act in sorted(self._plan(), key=lambda step: step[0]):
            if self.shows_up and day < self.last_day:
                yield from act(day)
        enrolment = self._row(
            -self.rng.uniform(1, 40),
            withdrawn=self.run.time(self.last_day) if self.withdrew else None,
            attempts=self.attempts,
            credits=15,
            result=self.result,
        )
        yield "enrolments", enrolment

    def _plan(self) -> Iterator[Step]:
        """Chapter after chapter at the learner's pace: the resources roughly in order, then the exercises."""
        rng, pace = self.rng, self.learner.days_per_chapter
        begins = rng.exponential(1)
        for chapter in self.course.chapters:
            for position, resource in enumerate(chapter.resources):
                day = begins + pace * rng.normal(0.7 * position / len(chapter.resources), 0.08)
                for _ in range(self._visits(resource)):
                    yield self._sitting(day), partial(self._open, resource)
                    day += rng.exponential(2)
            for exercise in chapter.exercises:
                if rng.random() < 0.8 * self.learner.diligence:
                    yield self._sitting(begins + pace * rng.uniform(0.7, 1)), partial(self._answer, exercise)
            begins += pace
        for assessment in self.course.assessments:
            if rng.random() < 0.97:
                yield self._sitting(assessment.due_day - rng.uniform(0.6, 3)), partial(self._submit, assessment)

    def _sitting(self, day: float) -> float:
        """A moment of that day within the learner's usual three hours of study."""
        return max(floor(day), 0) + (self.learner.study_hour + 3 * self.rng.random()) / 24

    def _visits(self, resource: Resource) -> int:
        favourite = resource.type in self.learner.favourite_types
        if resource.topic is None:
            appeal = 1 if favourite else 0.4
        elif resource.topic == self.learner.interest:
            appeal = 1 if favourite else 0.75
        else:
            appeal = 0.25 if favourite else 0.05
        if self.rng.random() > appeal * self.learner.diligence:
            return 0
        return 1 + self.rng.poisson(1.2 if favourite else 0.2)

    def _open(self, resource: Resource, day: float) -> Rows:
        favourite = resource.type in self.learner.favourite_types
        progress = min(self.rng.uniform(0.6, 1.4) if favourite else self.rng.uniform(0.1, 1.1), 1)
        self.knowledge.study(resource.concepts, effort=0.7 * progress)
        event = self._row(
            day,
            resource=resource.id,
            clicks=1 + self.rng.poisson(3 if favourite else 1),
            progress=round(progress, 2) if resource.type in TYPES_WITH_PROGRESS else None,
        )
        yield "events", event

    def _answer(self, exercise: Exercise, day: float) -> Rows:
        for _ in range(3):
            correct = self.rng.random() < self.knowledge.chance_of_solving(exercise.concepts, exercise.difficulty)
            self.knowledge.study(exercise.concepts, effort=0.25)
            yield "answers", self._row(day, exercise=exercise.id, correct=int(correct))
            day += self.rng.uniform(1, 6) / (24 * 60)
            if correct or self.rng.random() > 0.65 or day >= self.last_day:
                return

    def _submit(self, assessment: Assessment, day: float) -> Rows:
        covered = [concept for chapter in self.course.chapters[: assessment.week] for concept in chapter.concepts]
        mastery = fmean([self.knowledge.mastery[concept] for concept in covered])
        score = min(max(round(self.rng.normal(10 + 90 * mastery, 5)), 0), 100)
        self.final_mark += score * assessment.weight / 100
        submission = {"assessment": assessment.id_in(self.run), "time": self.run.time(day), "score": score, "banked": 0}
        yield "submissions", {"learner": self.learner.id} | submission

    def _row(self, day: float, **details: object) -> Row:
        place = {"course": self.course.id, "presentation": self.run.id}
        return {"learner": self.learner.id} | place | {"time": self.run.time(day)} | details
