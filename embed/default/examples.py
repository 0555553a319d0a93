"""A question, worked out: the signals are made from what it leaves of the log, by the code that serves."""

from typing import NamedTuple

import numpy as np

from ...ontology.schema import DAY
from .forecast import HORIZON
from .pace import Pace
from .pulse import Pulse
from .questions import Question
from .shortlist import SIMPLE, Shortlist, shortlist, weigh
from .signals import blocks, gather_signals
from .survey import Survey
from .trails import Trails

TOP = 10
LARGEST = 60_000
"""Examples are most of training's memory, so they are kept in 16 bits, which hold little more."""


class Examples(NamedTuple):
    """A row for each learner who was asked about."""

    lists: Shortlist
    types: np.ndarray
    hits: np.ndarray
    wanted: np.ndarray
    """How many resources they opened, on the shortlist or off it."""
    learners: np.ndarray
    simple: dict[str, np.ndarray]
    """Each simple ranker's nDCG."""

    def where(self, rows: np.ndarray) -> "Examples":
        if rows.all():
            return self
        resources, attention, values, names = self.lists
        lists = Shortlist(resources[rows], attention[rows], values[rows], names)
        simple = {name: each[rows] for name, each in self.simple.items()}
        return Examples(lists, self.types, self.hits[rows], self.wanted[rows], self.learners[rows], simple)


def work_out(survey: Survey, pace: Pace, question: Question) -> list[Examples]:
    past, now, learners, moments, answers = question
    if not len(learners):
        return []
    pulse, moments = survey.pulse(past, pace, now), np.broadcast_to(moments, len(learners))
    return [
        _examples(pulse, Trails(past, learners[some], moments[some]), learners[some], answers[some])
        for some in blocks(pulse, len(learners))
    ]


def _examples(pulse: Pulse, trails: Trails, learners: np.ndarray, answers: np.ndarray) -> Examples:
    pace, signals, allowed = pulse.pace, gather_signals(pulse, trails), (trails.opened == 0) & _on_offer(pulse)
    answers = answers & allowed
    lists, wanted = shortlist(signals, pace, allowed), answers.sum(axis=1)
    simple = {name: ndcg(weigh(signals, weights, allowed), answers, wanted) for name, weights in SIMPLE[pace].items()}
    hits = np.take_along_axis(answers, lists.resources, axis=1)
    lists = lists._replace(values=lists.values.clip(-LARGEST, LARGEST).astype(np.float16, order="C"))
    return Examples(lists, pulse.types.names, hits, wanted, learners, simple).where(wanted > 0)


def _on_offer(pulse: Pulse) -> np.ndarray:
    """As in serving: not what only later activity tells of, nor what a cohort cannot open in the week."""
    items = pulse.syllabus.items
    known = np.array([item.listed for item in items]) | (pulse.signals["popularity.openers"] > 0)
    if pulse.pace is not Pace.COHORT:
        return known
    opens, closes = np.array([(item.opens, item.closes) for item in items], dtype=float).T / DAY - pulse.now
    return known & ~(opens > HORIZON) & ~(closes < 0)


def ndcg(scores: np.ndarray, hits: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    top = np.argsort(-scores, axis=1, kind="stable")[:, :TOP]
    gains = 1 / np.log2(np.arange(TOP) + 2)
    return np.take_along_axis(hits, top, axis=1) @ gains[: top.shape[1]] / gains.cumsum()[wanted.clip(1, TOP) - 1]
