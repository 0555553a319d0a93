"""Learners' answers, as the arrays that mastery is trained on and estimated from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...ontology.snapshot import Edges
from ..arrays import sum_by


@dataclass(frozen=True, eq=False)
class Attempts:
    """An entry for each attempt, by learner and then by time. Learners and exercises are positions."""

    learner: np.ndarray
    exercise: np.ndarray
    time: np.ndarray
    correct: np.ndarray
    learners: int
    """How many there are, with those who made no attempt."""

    @classmethod
    def from_edges(cls, answers: Edges, learners: int) -> Self:
        """From ANSWERED edges with `times` and `correct`."""
        lengths = answers.properties["correct_lengths"].astype(int)
        learner, exercise = answers.sources.repeat(lengths), answers.targets.repeat(lengths)
        time, correct = answers.properties["times"], answers.properties["correct"].astype(float)
        return cls(learner, exercise, time, correct, learners).in_order()

    def __len__(self) -> int:
        return len(self.learner)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many attempts each learner made."""
        return np.bincount(self.learner, minlength=self.learners)

    @cached_property
    def age(self) -> np.ndarray:
        """How many attempts its learner made after each."""
        return self.counts.cumsum()[self.learner] - 1 - np.arange(len(self))

    @cached_property
    def pair(self) -> np.ndarray:
        """Each attempt's place in a flattened table with a row an exercise and a column a learner."""
        return self.exercise.astype(np.int64) * self.learners + self.learner

    @property
    def is_first(self) -> np.ndarray:
        """Marks each learner's first attempt at each exercise."""
        marks = np.zeros(len(self), bool)
        marks[np.unique(self.pair, return_index=True)[1]] = True
        return marks

    def by_learner(self, values: np.ndarray) -> np.ndarray:
        """The sum of `values`, one an attempt, for each learner."""
        return sum_by(self.learner, values, self.learners)

    def where(self, kept: np.ndarray) -> Self:
        return type(self)(self.learner[kept], self.exercise[kept], self.time[kept], self.correct[kept], self.learners)

    def in_order(self) -> Self:
        """Attempts at one time go by exercise, and keep their order within it."""
        return self.where(np.lexsort((self.exercise, self.time, self.learner)))

    def first(self) -> Self:
        return self.where(self.is_first)

    def of(self, learners: np.ndarray) -> Self:
        """The attempts of some learners, who are numbered again in the order given."""
        counts = self.counts[learners]
        kept = np.arange(counts.sum()) + (self.counts.cumsum()[learners] - counts.cumsum()).repeat(counts)
        return replace(self.where(kept), learner=np.arange(len(learners)).repeat(counts), learners=len(learners))
