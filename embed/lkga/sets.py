"""LKGA's sets: the initial sets of equations 1 to 7, and the triples of each hop, equations 8 and 9.

In a real course the initial sets hold nearly every resource. So a member counts by the chance that a random walk
reaches it. Each set comes in two forms: drawn by such walks, for a training step, and as the exact mean that the
draws tend to, for the finished vectors.
"""

import torch
from torch import Generator, Tensor

from ..triples import Triples
from .adjacency import Adjacency


class InitialSets:
    def __init__(self, opened: Tensor, learners: int, resources: int, collaborative: bool) -> None:
        who, what = opened.T
        self.opened_by_learner, self._openers = Adjacency(who, what, learners), Adjacency(what, who, resources)
        self._all_opened, self._collaborative = what, collaborative

    def draw_for_resources(self, resources: Tensor, generator: Generator, count: int) -> Tensor:
        """Equation 6: what those who opened a resource have opened. If nobody has, the resource itself."""
        others = self.opened_by_learner.draw(self._openers.draw(resources, generator, count), generator)[..., 0]
        return others.where(self._openers.degrees[resources, None] > 0, resources[..., None])

    def draw_for_learners(self, learners: Tensor, generator: Generator, count: int) -> Tensor:
        """Equations 1 to 4: half what a learner opened, and half what those who opened the same have opened.

        A learner who has opened nothing stands for anyone.
        """
        own = self.opened_by_learner.draw(learners, generator, count)
        anyones = torch.randint(len(self._all_opened), own.shape, generator=generator, device=own.device)
        own = own.where(self.opened_by_learner.degrees[learners, None] > 0, self._all_opened[anyones])
        if not self._collaborative:
            return own
        return torch.cat([own, self.draw_for_resources(own, generator, 1)[..., 0]], dim=-1)

    def means(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        """From a row for each resource: their mean over each resource's set, and what opening each contributes.

        The mean over a learner's set is the mean of the contributions of what they opened.
        """
        others = self._openers.mean(self.opened_by_learner.mean(rows))
        others = others.where(self._openers.degrees[:, None] > 0, rows)
        return others, (rows + others) / 2 if self._collaborative else rows


class Hops:
    def __init__(self, graph: Triples, resources: int, hops: int, device: torch.device) -> None:
        self.triples = torch.from_numpy(graph.rows).to(device)
        self._leaving = Adjacency(self.triples[:, 0], torch.arange(len(graph.rows), device=device), graph.entities)
        self._resources, self._hops = resources, hops

    def draw(self, resources: Tensor, generator: Generator, walks: int) -> Tensor:
        """The numbers of the triples along some walks from each resource, by resource, hop and walk."""
        drawn = self.triples.new_empty(len(resources), self._hops, walks)
        at, count = resources, walks
        for hop in range(self._hops):
            drawn[:, hop] = self._leaving.draw(at, generator, count).flatten(1)
            at, count = self.triples[drawn[:, hop], 2], 1
        return drawn

    def mean(self, rows: Tensor) -> Tensor:
        """From a row for each triple, their mean at each hop from each resource."""
        means = rows.new_empty(self._resources, self._hops, rows.shape[1])
        for hop in range(self._hops):
            by_entity = self._leaving.mean(rows)
            means[:, hop], rows = by_entity[: self._resources], by_entity[self.triples[:, 2]]
        return means
