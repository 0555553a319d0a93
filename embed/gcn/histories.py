"""Some learners' attempts, laid out so that hiding the latest of them changes the shape of no array."""

from typing import NamedTuple

import numpy as np

from ..arrays import Array
from .attempts import Attempts
from .rasch import Rasch


class Histories(NamedTuple):
    """All but the last two have an entry for each attempt. `hidden` says how many of each learner's latest are."""

    learner: Array
    pair: Array
    correct: Array
    age: Array
    age_of_previous: Array
    age_of_next: Array
    """Of the learner's neighbouring attempts at the same exercise: infinity, and -1, where there is none."""
    faced: Array
    month: Array
    """The column of `difficulty` that `faced` is from."""
    counts: Array
    difficulty: Array

    @classmethod
    def of(cls, attempts: Attempts, rasch: Rasch) -> "Histories":
        order = np.argsort(attempts.pair, kind="stable")
        [repeats] = np.nonzero(np.diff(attempts.pair[order]) == 0)
        earlier, later, age = order[repeats], order[repeats + 1], attempts.age.astype(float)
        previous, following = np.full(len(age), np.inf), np.full(len(age), -1.0)
        previous[later], following[earlier] = age[earlier], age[later]
        month = rasch.column(attempts.time)
        faced = rasch.difficulty[attempts.exercise, month]
        learner, pair, correct, counts = attempts.learner, attempts.pair, attempts.correct, attempts.counts
        return cls(learner, pair, correct, age, previous, following, faced, month, counts, rasch.difficulty)

    def upcoming(self, hidden: Array, horizon: int) -> Array:
        """Marks the next attempt at each exercise, among so many hidden ones.

        Later attempts at an exercise are no fair target, as there mostly is one only when the one before it failed.
        """
        cut = hidden[self.learner]
        return (self.age < cut) & (self.age >= cut - horizon) & (self.age_of_previous >= cut)
