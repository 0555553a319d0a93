"""Fitting the GCN with torch-geometric: it learns to foresee later answers from earlier ones."""

from itertools import cycle, islice

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ...progress import step
from ..device import fit_batch, pick_device, seeded
from ..options import Training
from .attempts import Attempts
from .convolution import Convolution, normalised_adjacency
from .evidence import HALF_LIVES, Evidence, gather_evidence
from .histories import Histories
from .model import MasteryModel, batch_size
from .network import log_odds
from .rasch import Rasch

HIDDEN = 16
BYTES_A_PAIR = 12 * 4 * HIDDEN
HORIZON = 40
"""The network learns to foresee this many attempts."""
LEARNING_RATE = 0.03
PRIOR_PRECISION = 12
"""Of a normal prior on each weight, which keeps the network near the Rasch model where answers are few."""


class Network(nn.Module):
    """The weights of `log_odds`. Those of its output start at 0, so it starts as the Rasch model."""

    vectors: Tensor
    adjacency: Tensor

    def __init__(self, vectors: np.ndarray, links: np.ndarray) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.tensor(vectors))
        self.register_buffer("adjacency", normalised_adjacency(links, len(vectors)))
        self.first, self.second = Convolution(3, HIDDEN), Convolution(HIDDEN, 1)
        nn.init.zeros_(self.second.lin.weight)
        self.learner, self.text, self.rasch = map(_input_layer, (2 + len(HALF_LIVES), vectors.shape[1], 1))
        self.skip, self.retry = nn.Parameter(torch.zeros(HIDDEN)), nn.Parameter(torch.zeros(2))
        self.discrimination = nn.Parameter(torch.zeros(len(vectors), 1))

    def forward(self, evidence: Evidence) -> Tensor:
        return log_odds(evidence, self._weights(), lambda layer, x: self.get_submodule(layer)(x, self.adjacency))

    def for_serving(self, rasch: Rasch) -> MasteryModel:
        adjacency = self.adjacency.cpu().to_sparse_coo()
        return MasteryModel(
            rasch,
            sparse.csr_array((adjacency.values().numpy(), tuple(adjacency.indices().numpy()))),
            {name: weight.detach().cpu().numpy() for name, weight in self._weights().items()},
        )

    def _weights(self) -> dict[str, Tensor]:
        """Text comes already through its layer, so that serving need not fetch the vectors."""
        weights: dict[str, Tensor] = dict(self.named_parameters())
        weights["exercise"] = self.vectors @ weights.pop("text")
        return weights


def fit(attempts: Attempts, rasch: Rasch, vectors: np.ndarray, links: np.ndarray, training: Training) -> MasteryModel:
    """Each step cuts every history of a batch at random, and foresees what follows from what came before."""
    device, steps = pick_device(training.device), training.gcn.steps
    with seeded(training.seed, torch.device("cpu")):
        network = Network(vectors, links).to(device)
    learners = np.random.default_rng(training.seed).permutation(np.flatnonzero(attempts.counts))
    size = fit_batch(device, batch_size(len(vectors)), BYTES_A_PAIR * len(vectors))
    groups = np.array_split(learners, -(-len(learners) // size))[:steps]
    batches = [on_device(Histories.of(attempts.of(each), rasch), device) for each in groups]
    decay = PRIOR_PRECISION / len(attempts)
    optimiser = torch.optim.Adam(network.parameters(), LEARNING_RATE, weight_decay=decay, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    with step("Training the GCN", steps) as advance, seeded(training.seed, device):
        for batch in islice(cycle(batches), steps):
            optimiser.zero_grad()
            loss(network, batch, 1 + torch.randint_like(batch.counts, 2**31) % batch.counts).backward()
            optimiser.step()
            schedule.step()
            advance(1)
    return network.for_serving(rasch)


def loss(network: Network, batch: Histories, hidden: Tensor) -> Tensor:
    foreseen = network(gather_evidence(batch, hidden)).flatten().index_select(0, batch.pair)
    counted = batch.upcoming(hidden, HORIZON).float()
    return binary_cross_entropy_with_logits(foreseen, batch.correct, counted, reduction="sum") / counted.sum()


def on_device(histories: Histories, device: torch.device) -> Histories:
    kinds = {"f": torch.float32, "i": torch.int64}
    return Histories(*(torch.tensor(each, dtype=kinds[each.dtype.kind], device=device) for each in histories))


def _input_layer(inputs: int) -> nn.Parameter:
    return nn.Parameter(torch.empty(inputs, HIDDEN).uniform_(-1, 1) / inputs**0.5)
