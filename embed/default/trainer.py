"""Training `default`: a network for each pace that the data has, kept only if it beats the simple rankers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from ...errors import UnsupportedError
from ...ontology.model import Trained
from ...ontology.schema import seconds
from ...ontology.snapshot import Needs, Snapshot
from ...ontology.timeline import Timeline
from ...progress import step
from ...workers import Workers, open_workers
from ..device import pick_device
from ..options import Training
from .examples import Examples, ndcg
from .model import BLEND, NETWORK, DefaultModel, Verdict
from .network import Network
from .outline import Outline
from .pace import Pace
from .sampling import draw_examples
from .selection import apply_clock
from .survey import Survey

FEWEST_TO_CHOOSE = 30
FEWEST_TO_TRAIN = 200
"""Lists."""
EPOCHS = {Pace.COHORT: 4, Pace.SELF_PACED: 1, Pace.CATCH_UP: 4}
"""A self-paced learner is asked about many times over, which counts as more than one."""


def needs(training: Training) -> Needs:
    return Needs({}, timelines=True)


def train(snapshot: Snapshot, training: Training) -> Trained:
    if not snapshot.timelines:
        raise UnsupportedError("there are no resources")
    verdicts, networks, as_of = {}, {}, seconds(training.default.as_of)
    # Training needs no learner's id, so none goes to a cluster.
    timelines = [
        replace(apply_clock(each.before(as_of)), learners=[""] * len(each.learners)) for each in snapshot.timelines
    ]
    with _workers(training) as workers, step("Surveying each class"):
        outlines, pulses = zip(*workers.map(partial(_survey, is_current=as_of is None), timelines), strict=True)
    for pace in Pace:
        if classes := [each for each in zip(timelines, outlines, strict=True) if pace in each[1].paces]:
            with _workers(training) as workers:
                examples = draw_examples(classes, pace, training.seed, workers)
            verdicts[pace], network = _contest(*examples, pace, training)
            del examples  # most of training's memory
            if network and verdicts[pace].ranker == NETWORK:
                networks[pace] = network
    return Trained(
        DefaultModel(verdicts, networks, max(each.seen_until for each in outlines)).stored(as_of),
        summary="; ".join(f"{pace}, {_told(verdict)}" for pace, verdict in verdicts.items()),
        pulses={each.syllabus.presentation: pulse for each, pulse in zip(timelines, pulses, strict=True) if pulse},
    )


@contextmanager
def _workers(training: Training) -> Iterator[Workers]:
    """The matrices are small, so whole jobs run side by side instead of their products."""
    with open_workers(training.scheduler) as workers, threadpool_limits(1, "blas"):
        yield workers


def _survey(timeline: Timeline, is_current: bool) -> tuple[Outline, bytes | None]:
    """And the pulse that serving will need."""
    survey = Survey(timeline)
    return Outline.of(survey), survey.current().to_bytes() if is_current else None


def _contest(
    teaching: list[Examples], validation: list[Examples], pace: Pace, training: Training
) -> tuple[Verdict, Network | None]:
    network = None
    if _count(teaching) >= FEWEST_TO_TRAIN and _count(validation) >= FEWEST_TO_CHOOSE:
        from .fitting import fit_network  # Here, because torch takes seconds to import.

        with step(f"Fitting the network, {pace}"):
            network = fit_network(
                teaching, EPOCHS[pace], training.default.without, training.seed, pick_device(training.device)
            )
    else:
        validation = teaching + validation  # the simple rankers have seen none of them
    if (lists := _count(validation)) < FEWEST_TO_CHOOSE:
        return Verdict(BLEND, lists, {}), None
    marks = {name: [each.simple[name] for each in validation] for name in validation[0].simple}
    if network:
        marks[NETWORK] = [ndcg(network.scores(each.lists, each.types), each.hits, each.wanted) for each in validation]
    means = {name: float(np.concatenate(own).mean()) for name, own in marks.items()}
    return Verdict(max(means, key=means.__getitem__), lists, means), network


def _count(examples: Sequence[Examples]) -> int:
    return sum(len(each.hits) for each in examples)


def _told(verdict: Verdict) -> str:
    if not verdict.ndcg:
        return f"{verdict.ranker} answers, as there is too little history to choose by"
    marks = ", ".join(f"{name} {mark:.3f}" for name, mark in sorted(verdict.ndcg.items(), key=lambda each: -each[1]))
    return f"{verdict.ranker} answers (nDCG@10 on {verdict.lists:,} hidden lists: {marks})"
