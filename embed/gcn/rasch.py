"""The Rasch model, P(correct) = sigmoid(ability - difficulty), with difficulties that drift over time."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...ontology.schema import DAY
from ..arrays import Array, sigmoid, sum_by
from .attempts import Attempts

NEWTON_STEPS = 6
ROUNDS = 10
MONTH = 30 * DAY
DRIFT_PRECISION = 8
"""The drift's prior has this many times the precision of the others, which are standard normal."""


@dataclass(frozen=True, eq=False)
class Rasch:
    months: np.ndarray
    """The months that hold an answer, counted from 1970."""
    difficulty: np.ndarray
    """A row for each exercise, and a column for each of `months`."""

    @classmethod
    def fit(cls, attempts: Attempts, stated: np.ndarray) -> Self:
        """`stated` is the difficulty that each exercise's author gave it, on any scale, or NaN.

        An exercise may be reworded or taught differently, so each month moves its difficulty by
        Σ w (P - correct) / (Σ w P (1 - P) + DRIFT_PRECISION), where w = exp(-months apart²).
        """
        difficulty, ability = steady_fit(attempts, stated)
        chance = sigmoid(ability[attempts.learner] - difficulty[attempts.exercise])
        months, month = np.unique(attempts.time // MONTH, return_inverse=True)
        sums = np.zeros((len(stated), len(months), 2))
        np.add.at(sums, (attempts.exercise, month), np.column_stack([chance - attempts.correct, chance * (1 - chance)]))
        slope, curvature = sums.transpose(2, 0, 1) @ np.exp(-((months[:, None] - months) ** 2.0))
        return cls(months, (difficulty[:, None] + slope / (curvature + DRIFT_PRECISION)).astype(np.float32))

    def column(self, time: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.months[:-1], time // MONTH)


def steady_fit(attempts: Attempts, stated: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Difficulties and abilities, fitted in turn. A difficulty's prior is a ridge regression on the stated one."""
    given = np.ma.masked_invalid(stated)
    design = np.column_stack([np.ones(len(stated)), ((given - given.mean()) / given.std()).filled(0)])
    tried = np.unique(attempts.exercise)
    to_line = np.linalg.solve(design[tried].T @ design[tried] + np.eye(2), design[tried].T)
    difficulty, ability = np.zeros(len(stated)), np.zeros(attempts.learners)
    for _ in range(ROUNDS):
        expected = design @ (to_line @ difficulty[tried])
        offset = ability[attempts.learner] - expected[attempts.exercise]
        difficulty = expected - likeliest(attempts.exercise, len(stated), offset, attempts.correct)
        ability = likeliest(attempts.learner, attempts.learners, -difficulty[attempts.exercise], attempts.correct)
    return difficulty, ability


def likeliest(group: Array, groups: int, offset: Array, correct: Array, counted: Array = 1) -> Array:
    """For each group, the likeliest x under P = sigmoid(x + offset), where x = Σ (correct - P). By Newton's method."""
    x = sum_by(group, 0 * correct, groups)
    for _ in range(NEWTON_STEPS):
        chance = sigmoid(x[group] + offset)
        slope = sum_by(group, counted * (correct - chance), groups) - x
        curvature = sum_by(group, counted * chance * (1 - chance), groups) + 1
        x = x + (slope / curvature).clip(-1, 1)  # a full step can overshoot where the curve is flat
    return x
