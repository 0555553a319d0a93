"""Estimates for a small class, where the trained difficulties would reveal what classmates answered."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from .standing import Exercise

History = tuple[str, list[int], list[bool]]
"""An exercise, and the time and the outcome of each attempt at it."""


def estimate_from_own_answers(
    exercises: Mapping[str, Exercise], answers: Sequence[History], exercise_ids: Iterable[str]
) -> dict[str, float]:
    """Return one learner's smoothed rate of right answers on each of `exercise_ids`.

    The prior of an exercise is the rate on its knowledge points, whose prior is the rate on all exercises.
    """
    by_exercise, by_point = {id: outcomes for id, _, outcomes in answers}, defaultdict(list)
    for id, outcomes in by_exercise.items():
        for point in exercises[id].points:
            by_point[point] += outcomes
    overall_rate = fmean([0, 1, *(outcome for outcomes in by_exercise.values() for outcome in outcomes)])

    def estimate_chance(id: str) -> float:
        priors = [fmean([overall_rate, *by_point[point]]) for point in exercises[id].points]
        return round(fmean([fmean(priors or [overall_rate]), *by_exercise.get(id, ())]), 4)

    return {id: estimate_chance(id) for id in exercise_ids}
