"""From scores to lists: what every method does alike. It needs numpy alone."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from .results import Pick, Request, Resource
lazy from .cohort import Cohort

CELLS_AT_ONCE = 4_000_000
DIGITS = 10
"""Scores are rounded to this, so that the order of a sum, which depends on who else is scored, never settles a tie."""

Explain = Callable[[int, np.ndarray], list[str]]
"""From a learner's place in the block and the resources picked for them, a reason for each."""


def blocks(learners: Sequence[str], cells_a_learner: int) -> Iterator[Sequence[str]]:
    """As many learners at a time as fit matrices of a modest size."""
    size = 1 + CELLS_AT_ONCE // max(cells_a_learner, 1)
    return (learners[start : start + size] for start in range(0, len(learners), size))


def build_availability_mask(
    resources: Sequence[Resource], learners: Sequence[str], opened: np.ndarray, request: Request
) -> np.ndarray:
    """Return a boolean array with the shape of `opened`: a row for each learner and a column for each resource.

    True means available, in `request.types`, not restricted for the learner, and neither opened nor finished unless
    `request.revisit` is set.
    """
    is_available = np.array([each.available and request.wants(each) for each in resources], dtype=bool)
    mask = is_available & ((opened == 0) | request.revisit)
    if request.access:
        column_of = {resource.id: column for column, resource in enumerate(resources)}
        for row, (restricted, finished) in enumerate(map(request.get_access, learners)):
            excluded = restricted if request.revisit else restricted | finished
            mask[row, [column_of[id] for id in excluded if id in column_of]] = False
    return mask


def may_open(cohort: Cohort, learners: Sequence[str], request: Request) -> np.ndarray:
    """For these learners, marks the resources that can be on their lists."""
    return build_availability_mask(cohort.resources, learners, cohort.opened[cohort.rows(learners)].toarray(), request)


def rank(
    cohort: Cohort,
    learners: Sequence[str],
    scores: np.ndarray,
    request: Request,
    explain: Explain,
    ties: Sequence[np.ndarray] = (),
    candidates: np.ndarray | bool = True,
) -> list[list[Pick]]:
    """For these learners, the best that they may open: by `scores`, each of `ties`, then course order."""
    return best_of(candidates & may_open(cohort, learners, request), scores, request, explain, ties)


def best_of(
    allowed: np.ndarray, scores: np.ndarray, request: Request, explain: Explain, ties: Sequence[np.ndarray] = ()
) -> list[list[Pick]]:
    """The same with no cohort: `allowed` marks, in a row for each learner, what can be on their list."""
    keys = [np.broadcast_to(-key.round(DIGITS), allowed.shape) for key in (scores, *ties)]
    order = np.lexsort((*reversed(keys), ~allowed))
    lists = []
    for at, count in enumerate(np.minimum(allowed.sum(axis=1), min(request.k, allowed.shape[1]))):
        best = order[at, :count]
        reasons = explain(at, best) if request.reasons and count else [None] * count
        lists.append(list(map(Pick, best.tolist(), scores[at, best].round(4).tolist(), reasons, strict=False)))
    return lists
