"""Links between resources, from the order in which learners opened them and from what they opened together."""

import numpy as np
from scipy import sparse

from .links import Links, best
from .log import Log, changes
from .trails import DIARY_DAYS, days_back

STEPS_BACK = 8
FADE = 0.8
EASE_PENALTY = 50
EASE_RESOURCES = 2_000
LEARNERS_AT_ONCE = 4_000


def sequences(log: Log) -> dict[str, Links]:
    """`next` and `same_day` count learners, so that reasons can quote them."""
    opens, resources = log.dated_opens, len(log.syllabus.items)
    opens = opens.where(np.argsort(opens.step, kind="stable"))
    openers = np.bincount(opens.resource, minlength=resources)

    def grouped(starts: np.ndarray) -> sparse.csr_array:
        offsets = np.append(np.flatnonzero(starts), len(starts))
        return sparse.csr_array((np.ones(len(starts), np.float32), opens.resource, offsets), (starts.sum(), resources))

    steps = grouped(changes(opens.step))
    days = grouped(changes(opens.learner) | changes(opens.time // 1))
    owner = opens.learner[steps.indptr[:-1]]

    def leading(reach: int) -> sparse.csr_array:
        later, back = np.arange(len(owner))[:, None], np.arange(1, reach + 1)
        rows, lags = np.nonzero((later >= back) & (owner[(later - back).clip(min=0)] == owner[later]))
        weights = (FADE**lags).astype(np.float32)
        earlier = sparse.csr_array((weights, (rows, rows - lags - 1)), (len(owner), len(owner)))
        return sparse.csr_array((earlier @ steps).T @ steps)

    following, same_day = leading(STEPS_BACK), sparse.csr_array(days.T @ days)
    same_day = same_day - sparse.diags_array(same_day.diagonal())
    scale = sparse.diags_array(1 / np.sqrt(openers + 3))
    return {
        "next": Links.of(leading(1)),
        "following": Links.of(following),
        "same_day": Links.of(same_day),
        "leads_in": Links.of(_by_column(following.power(3))),
        "companions": Links.of(_by_column(sparse.csr_array(scale @ same_day @ scale).power(2))),
    }


def diary(log: Log, now: float) -> dict[str, Links]:
    """From each day, counted back from now, to how many learners first opened each resource on it."""
    opens = log.dated_opens
    back = days_back(opens.time, now)
    cells = np.ones(len(back), np.float32), (back, opens.resource)
    return {"diary": Links.of(sparse.csr_array(cells, (DIARY_DAYS, len(log.syllabus.items))))}


def peers(log: Log) -> dict[str, Links]:
    """EASE (Steck, WWW 2019) on what was opened, and how many learners opened both of two resources."""
    opens, resources = log.opens, len(log.syllabus.items)
    openers = np.bincount(opens.resource, minlength=resources)
    [kept] = best(openers[None], EASE_RESOURCES)
    kept = np.sort(kept[openers[kept] > 0])
    learners = opens.learner.max(initial=0) + 1
    cells = np.ones(len(opens.learner), np.float32), (opens.learner, opens.resource)
    opened = sparse.csr_array(cells, (learners, resources))[:, kept]
    gram = np.zeros((len(kept), len(kept)), np.float32)
    for start in range(0, learners, LEARNERS_AT_ONCE):
        block = opened[start : start + LEARNERS_AT_ONCE].toarray()
        gram += block.T @ block
    inverse = np.linalg.inv(gram + EASE_PENALTY * np.eye(len(kept), dtype=np.float32))

    def links(weights: np.ndarray) -> Links:
        np.fill_diagonal(weights, 0)
        found = Links.of(weights, kept)
        return found._replace(targets=kept[found.targets].astype(np.min_scalar_type(resources)))

    return {"ease": links(-inverse / inverse.diagonal()), "both": links(gram)}


def _by_column(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(matrix @ sparse.diags_array(1 / (matrix.sum(axis=0) + 1e-6)))
