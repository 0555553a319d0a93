"""Timing one way to retrieve."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

K = 10
"""The length of an answer, and how many nodes each round of embed_M keeps."""
FEWEST_STARTS = 10


class Passes(NamedTuple):
    cold: list[float]
    """The seconds for each start node, in a process that has just started."""
    warm: list[float]
    """The same start nodes again."""
    answers: list[list[int]]


def time_passes(retrieve: Callable[[int], list[int]], starts: Sequence[int], seconds: float) -> Passes:
    """The first pass ends early once it has used up its `seconds`."""

    def timed(start: int) -> tuple[float, list[int]]:
        began = time.perf_counter()
        answer = retrieve(start)
        return time.perf_counter() - began, answer

    cold: list[float] = []
    for start in starts:
        if len(cold) >= FEWEST_STARTS and sum(cold) > seconds:
            break
        cold.append(timed(start)[0])
    warm = [timed(start) for start in starts[: len(cold)]]
    return Passes(cold, [each for each, _ in warm], [answer for _, answer in warm])
