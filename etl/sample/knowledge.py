"""What a simulated learner knows, and how study changes it."""

from collections.abc import Sequence
from math import exp
from statistics import fmean

import numpy as np

from .catalogue import Course


class Knowledge:
    """Mastery of each concept, from 0 to 1. It grows with study, but slowly while the prerequisites are weak."""

    def __init__(self, course: Course, ability: float, rng: np.random.Generator) -> None:
        self.mastery = {concept: 0.1 for chapter in course.chapters for concept in chapter.concepts}
        # Everyone finds some concepts harder than their ability suggests: the gaps that a mastery model should see.
        self.learning_rate = {concept: rng.lognormal(0.15 + 0.55 * ability, 1.2) for concept in self.mastery}
        self.prerequisites: dict[str, list[str]] = {concept: [] for concept in self.mastery}
        for source, relation, target in course.links:
            if relation == "precedes":
                self.prerequisites[target].append(source)

    def study(self, concepts: Sequence[str], effort: float) -> None:
        for concept in concepts:
            weakest = min((self.mastery[before] for before in self.prerequisites[concept]), default=1)
            gain = effort * self.learning_rate[concept] * (0.15 + 0.85 * weakest)
            self.mastery[concept] = 1 - (1 - self.mastery[concept]) * exp(-gain)

    def chance_of_solving(self, concepts: Sequence[str], difficulty: int) -> float:
        mastery = fmean([self.mastery[concept] for concept in concepts])
        return 1 / (1 + exp(0.9 * difficulty + 1.2 - 7 * mastery))
