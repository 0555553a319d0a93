"""Ranking for some learners: a pure function of a ranker, a pulse and their trails."""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from operator import itemgetter

import numpy as np

from ...embed.default.model import BLEND, NETWORK
from ...embed.default.pulse import Pulse
from ...embed.default.shortlist import SIMPLE, shortlist, weigh
from ...embed.default.signals import gather_signals
from ...embed.default.trails import Trails, shares
from ..ranking import best_of
from ..results import Pick, Request
from .choice import Choice
from .facts import Facts
from .telling import reason


class Ranking:
    """The network orders a shortlist, and the blend all that comes after. Or one simple ranker orders everything."""

    def __init__(
        self, choice: Choice, pulse: Pulse, trails: Trails, allowed: np.ndarray, concealed: Sequence[Set[int]]
    ) -> None:
        """`concealed` has the resources that each learner's reasons may not name. It is needed only for reasons."""
        self.pulse, self.trails, self.allowed, self._concealed = pulse, trails, allowed, concealed
        self._network, self._simple_name = choice.network, BLEND if choice.network else choice.name
        self._signals, self._weights = gather_signals(pulse, trails), SIMPLE[pulse.pace][self._simple_name]
        self._simple = weigh(self._signals, self._weights, allowed)
        self._logits = np.full(allowed.shape, -np.inf)
        if self._network:
            self._lists = shortlist(self._signals, pulse.pace, allowed)
            logits = self._network.scores(self._lists, pulse.types.names)
            np.put_along_axis(self._logits, self._lists.resources, logits, axis=1)

    def lists(self, request: Request) -> list[list[Pick]]:
        """The network's score is a resource's share of what the learner is expected to open: 0 off the shortlist."""
        scores = self._simple
        if self._network:
            scores = shares(np.exp(self._logits - self._logits.max(axis=1, keepdims=True, initial=-1e4)))
        return best_of(self.allowed, scores, request, self._reasons, [self._logits, self._simple])

    def build_facts(self, row: int) -> Facts:
        return Facts(self.pulse, self.trails, row, self._concealed[row])

    def _reasons(self, row: int, picks: np.ndarray) -> list[str]:
        facts, resources = self.build_facts(row), picks.tolist()
        return [reason(facts, *each) for each in zip(resources, self.contributions(row, resources), strict=True)]

    def ranker_of(self, row: int, resource: int) -> str:
        return NETWORK if self._logits[row, resource] > -np.inf else self._simple_name

    def contributions(self, row: int, resources: list[int]) -> Iterator[dict[str, float]]:
        """What each group of signals adds to a resource's standing above the learner's mean candidate, most first."""
        listed = self._lists.resources[row].tolist() if self._network else []
        for resource in resources:
            is_listed = self.ranker_of(row, resource) == NETWORK
            groups, parts = self._of_network if is_listed else self._of_simple
            own = parts[row, listed.index(resource) if is_listed else resource].tolist()
            yield dict(sorted(zip(groups, own, strict=True), key=itemgetter(1), reverse=True))

    @cached_property
    def _of_network(self) -> tuple[list[str], np.ndarray]:
        assert self._network
        return _by_group(self._network.contributions(self._lists, self.pulse.types.names))

    @cached_property
    def _of_simple(self) -> tuple[list[str], np.ndarray]:
        terms = {name: weight * self._signals[name] for name, weight in self._weights.items()}
        usual = shares(self.allowed.astype(np.float32))
        return _by_group({name: term - (usual * term).sum(axis=1, keepdims=True) for name, term in terms.items()})


def _by_group(by_signal: dict[str, np.ndarray]) -> tuple[list[str], np.ndarray]:
    totals = {}
    for name, part in by_signal.items():
        group = name.partition(".")[0]
        totals[group] = totals.get(group, 0) + part
    return list(totals), np.stack(list(totals.values()), axis=-1).astype(float).round(4)
