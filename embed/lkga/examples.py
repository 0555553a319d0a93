"""LKGA's examples: hidden opens as positives, and as many negatives.

A pair's own open is hidden from every set. Left in, it would be all that the network learned to look for.
"""

from dataclasses import replace

import numpy as np
import torch
from torch import Generator, Tensor

from ..device import seeded_generator
from .adjacency import Adjacency
from .data import Clicks

ROUNDS_AN_EPOCH = 5
"""A round hides one in this many of a learner's opens, unless they count in order."""
NEXT_OPENS = 10
TRIES_FOR_A_NEGATIVE = 4
VALIDATED_SHARE, MOST_VALIDATED = 0.1, 2000
"""Of the learners."""


class Examples:
    def __init__(self, clicks: Clicks, generator: Generator) -> None:
        self._clicks, self._generator, device = clicks, generator, generator.device
        self.opened, self._in_order = (torch.from_numpy(each).to(device) for each in (clicks.opened, clicks.in_order))
        self._sorted_keys, self._by_key = self._keys(self.opened).sort()
        runs, resources = torch.from_numpy(clicks.offered).to(device).T
        self._offered_in = Adjacency(resources, runs, clicks.resources)
        self._offer = Adjacency(runs, resources, int(runs.max()) + 1)

    def hide(self) -> tuple[Tensor, Tensor]:
        """Marks the opens that stay in the sets for one round, and those that are its positives.

        A learner whose opens count in order is cut off at a random point, and the next few are the positives.
        """
        who = self.opened[:, 0]
        counts = torch.bincount(who, minlength=self._clicks.learners)
        cuts = counts.cumsum(0) - counts + 1 + (self._uniform(len(counts)) * (counts - 1)).long()
        past_cut = torch.arange(len(who), device=who.device) - cuts[who]
        hidden = (past_cut >= 0).where(self._in_order[who], self._uniform(len(who)) < 1 / ROUNDS_AN_EPOCH)
        return ~hidden, hidden & ((past_cut < NEXT_OPENS) | ~self._in_order[who])

    def with_negatives(self, shown: Tensor, positive: Tensor) -> Tensor:
        """Rows of a learner, a resource and a label. A negative is offered with its positive, and has neither mark.

        So what was opened only much later counts as a negative: a learner who finished the course has no others.
        """
        positives, is_marked = self.opened[positive], (shown | positive)[self._by_key]
        parts, wanting = [torch.nn.functional.pad(positives, (0, 1), value=1)], positives
        for _ in range(TRIES_FOR_A_NEGATIVE):
            who, what = wanting.T
            other = self._offer.draw(self._offered_in.draw(what, self._generator), self._generator).flatten()
            drawn = torch.stack([who, other, torch.zeros_like(who)], dim=1)
            keys = self._keys(drawn)
            at = torch.searchsorted(self._sorted_keys[:-1], keys)
            opened = (self._sorted_keys[at] == keys) & is_marked[at]
            parts.append(drawn[~opened])
            wanting = wanting[opened]
        return torch.cat(parts)

    def _keys(self, pairs: Tensor) -> Tensor:
        return pairs[:, 0] * self._clicks.resources + pairs[:, 1]

    def _uniform(self, count: int) -> Tensor:
        return torch.rand(count, generator=self._generator, device=self._generator.device, dtype=torch.float64)


def hold_out(clicks: Clicks, seed: int) -> tuple[Clicks, np.ndarray]:
    """The clicks to train on, and labelled pairs to validate on: one round's, for some of the learners."""
    examples = Examples(clicks, seeded_generator(seed, "cpu"))
    shown, positive = (marks.numpy() for marks in examples.hide())
    who = clicks.opened[:, 0]
    able = np.intersect1d(who[shown], who[positive])
    count = min(int(len(able) * VALIDATED_SHARE), MOST_VALIDATED)
    chosen = np.isin(who, np.random.default_rng(seed).choice(able, count, replace=False))
    validation = examples.with_negatives(torch.from_numpy(shown), torch.from_numpy(chosen & positive))
    return replace(clicks, opened=clicks.opened[shown | ~chosen]), validation.numpy()
