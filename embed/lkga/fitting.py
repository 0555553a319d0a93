"""Training LKGA: cross-entropy on sigmoid(e_lᵀ e_s) with an L2 penalty, equations 22 and 23, by Adam."""

import math
from collections.abc import Iterable
from copy import deepcopy
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ...progress import step
from ..device import fit_batch, seeded_generator
from .batches import Batch, draw_batches
from .data import Clicks, both_ways
from .examples import ROUNDS_AN_EPOCH, Examples
from .network import Network, summarise
from .sets import Hops, InitialSets
from .settings import LkgaSettings

MOST_STEPS_A_ROUND = 20
"""Beyond this the batches grow instead, and a larger batch costs much less for each pair."""
FEWEST_STEPS_AN_EPOCH, MOST_ROUNDS_AN_EPOCH = 50, 25
"""A small data set takes more rounds, or training would stop before it had got beyond popularity."""
ENTITY_SPEED = 10
"""Times the learning rate. The weights gain from every pair, and an entity from few."""
BYTES_A_NUMBER = 16
"""Of the summaries in a pair's set, with their gradients, were no member shared with another pair."""
AVERAGED_STEPS = 20
PATIENCE = 2


class Representations(NamedTuple):
    learners: np.ndarray
    """NaN for those who have opened nothing."""
    resources: np.ndarray
    contributions: np.ndarray
    """For each resource, what opening it adds to the mean that `Prediction.learners` takes."""

    def logits(self, pairs: np.ndarray) -> np.ndarray:
        """Equation 22, for rows that begin with a learner and a resource."""
        return np.einsum("ij,ij->i", self.learners[pairs[:, 0]], self.resources[pairs[:, 1]])

    def loss(self, pairs: np.ndarray) -> float:
        """The sum of the cross-entropies of rows of a learner, a resource and a label."""
        return float(np.logaddexp(0, (1 - 2 * pairs[:, 2]) * self.logits(pairs)).sum())


class Trainer:
    def __init__(self, clicks: Clicks, settings: LkgaSettings, seed: int, device: torch.device) -> None:
        self._clicks, self._settings, self._generator = clicks, settings, seeded_generator(seed, device)
        graph = both_ways(clicks.graph)
        self._examples = Examples(clicks, self._generator)
        self._hops = Hops(graph, clicks.resources, settings.hops, device)
        self._moving = Network(graph.entities, graph.relations, settings, self._generator)
        self.network = deepcopy(self._moving).requires_grad_(False)
        """A running mean of the one that Adam moves, which every draw shakes."""
        self.steps = 0
        others = [each for each in self._moving.parameters() if each is not self._moving.entities]
        groups = [{"params": [self._moving.entities], "lr": ENTITY_SPEED * settings.learning_rate}, {"params": others}]
        self._adam = torch.optim.Adam(groups, settings.learning_rate, weight_decay=settings.l2, fused=True)

    def fit(self, validation: np.ndarray) -> int:
        """Keeps the epoch with the lowest loss on `validation`, or the last if that is empty, and gives its number."""
        best_epoch, best, kept = 0, math.inf, self.network
        with step("Training LKGA", self._settings.epochs) as advance:
            for epoch in range(1, self._settings.epochs + 1):
                self.run_epoch()
                if (loss := self.represent(self._clicks.opened).loss(validation)) <= best:
                    best_epoch, best, kept = epoch, loss, deepcopy(self.network)
                elif epoch - best_epoch >= PATIENCE:
                    break
                advance(1)
        self.network = kept
        return best_epoch

    def run_epoch(self) -> None:
        enough = self.steps + FEWEST_STEPS_AN_EPOCH
        for done in range(MOST_ROUNDS_AN_EPOCH):
            if done >= ROUNDS_AN_EPOCH and self.steps >= enough:
                break
            for batch in self.draw_round():
                self.descend(batch)

    def represent(self, opened: np.ndarray) -> Representations:
        """Everyone's vectors, given who has opened what. Nothing is drawn: these are the means over whole sets."""
        network, sets = self.network, self._sets(torch.from_numpy(opened).to(self._generator.device))
        origins = network.entities[: self._clicks.resources]
        summaries = summarise(origins, self._hops.mean(network.weighted_tails(network.entities, self._hops.triples)))
        of_resources, contributions = sets.means(summaries)
        learners = network.prediction.learners(sets.opened_by_learner.mean(contributions))
        learners[sets.opened_by_learner.degrees == 0] = math.nan
        resources = network.prediction.resources(origins, of_resources)
        return Representations(*(each.cpu().numpy() for each in (learners, resources, contributions)))

    def descend(self, batch: Batch) -> None:
        loss = binary_cross_entropy_with_logits(self._moving(batch), batch.pairs[:, 2].float(), reduction="sum")
        self._adam.zero_grad()
        # Not the mean: a batch that has grown holds more evidence against the same penalty.
        (loss / self._settings.batch).backward()
        self._adam.step()
        self.steps += 1
        for mean, moving in zip(self.network.parameters(), self._moving.parameters(), strict=True):
            mean.lerp_(moving.detach(), 1 / min(self.steps, AVERAGED_STEPS))

    def draw_round(self) -> Iterable[Batch]:
        examples, settings = self._examples, self._settings
        shown, positive = examples.hide()
        if not (shown.any() and positive.any()):
            return ()
        sets, pairs = self._sets(examples.opened[shown]), examples.with_negatives(shown, positive)
        steps = min(math.ceil(len(pairs) / settings.batch), MOST_STEPS_A_ROUND)
        bytes_a_pair = BYTES_A_NUMBER * settings.set_size * (settings.hops + 1) * settings.dimension
        steps = max(steps, math.ceil(len(pairs) / fit_batch(pairs.device, len(pairs), bytes_a_pair)))
        return draw_batches(pairs, steps, sets, self._hops, settings.set_size, self._generator)

    def _sets(self, opened: Tensor) -> InitialSets:
        return InitialSets(opened, self._clicks.learners, self._clicks.resources, self._settings.collaborative)
