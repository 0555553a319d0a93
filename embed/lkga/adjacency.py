"""Each node's neighbours, on a device: to draw from, or to average over."""

import torch
from torch import Tensor
from torch.nn.functional import embedding_bag


class Adjacency:
    def __init__(self, sources: Tensor, targets: Tensor, nodes: int) -> None:
        self.degrees = torch.bincount(sources, minlength=nodes)
        self._starts = self.degrees.cumsum(0) - self.degrees
        self._targets = targets[sources.argsort(stable=True)]

    def draw(self, nodes: Tensor, generator: torch.Generator, count: int = 1) -> Tensor:
        """`count` neighbours of each node, on a new last axis. For a node that has none, they mean nothing.

        One comes from each equal stretch of its neighbours, so the draws cover them as evenly as they can.
        """
        within = torch.rand((*nodes.shape, count), generator=generator, device=nodes.device, dtype=torch.float64)
        shares = (torch.arange(count, device=nodes.device) + within) / count
        at = self._starts[nodes, None] + (shares * self.degrees[nodes, None]).long()
        return self._targets[at.clamp(max=len(self._targets) - 1)]

    def mean(self, rows: Tensor) -> Tensor:
        """For every node, the mean of its neighbours' rows, or zeros."""
        return embedding_bag(self._targets, rows, self._starts, mode="mean")
