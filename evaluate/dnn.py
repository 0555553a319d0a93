"""The baseline `dnn`: an MLP on learners' and resources' id embeddings, trained on one cohort."""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import embedding, softplus

from ..cypher.database import Database
from ..embed.device import pick_device, seeded
from ..embed.options import Training
from ..recommend.baselines import Baseline
from ..recommend.cohort import Cohort

WIDTH = 32
NEGATIVES = 4
EPOCHS = 10
STEPS_AN_EPOCH = 30
LEARNING_RATE = 0.01
DECAY = 0.3
PAIRS_AT_ONCE = 100_000


class Network(nn.Module):
    def __init__(self, learners: int, resources: int) -> None:
        super().__init__()
        # Small, so that a learner with no activity stays near the average one.
        self.learners = nn.Parameter(0.01 * torch.randn(learners, WIDTH))
        self.resources = nn.Parameter(0.1 * torch.randn(resources, WIDTH))
        self.layers = nn.Sequential(nn.Linear(3 * WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def forward(self, learners: torch.Tensor, resources: torch.Tensor) -> torch.Tensor:
        one, other = embedding(learners, self.learners), embedding(resources, self.resources)
        one = one.expand_as(other)
        return self.layers(torch.cat([one, other, one * other], dim=-1)).squeeze(-1)


class Dnn(Baseline):
    def __init__(self, database: Database, cohort: Cohort, training: Training) -> None:
        super().__init__(database, cohort)
        self._device = pick_device(training.device)
        with seeded(training.seed, self._device):
            self._network = Network(*cohort.opened.shape).to(self._device)
            if cohort.opened.nnz:
                self._fit()

    def _fit(self) -> None:
        opened = torch.as_tensor(self.cohort.opened.astype(bool).toarray(), device=self._device)
        pairs = opened.nonzero()
        optimiser = torch.optim.AdamW(self._network.parameters(), LEARNING_RATE, weight_decay=DECAY, fused=True)
        for _ in range(EPOCHS):
            for batch in pairs[torch.randperm(len(pairs), device=self._device)].chunk(STEPS_AN_EPOCH):
                learners, drawn = batch[:, :1], torch.randint_like(batch[:, :1].repeat(1, NEGATIVES), opened.shape[1])
                logits = self._network(learners, torch.cat([batch[:, 1:], drawn], dim=1))
                loss = softplus(-logits[:, 0]).mean() + (softplus(logits[:, 1:]) * ~opened[learners, drawn]).mean()
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()

    @torch.no_grad()
    def scores(self, rows: np.ndarray) -> np.ndarray:
        resources = torch.arange(len(self.cohort.resources), device=self._device)
        parts = torch.as_tensor(rows, device=self._device)[:, None].split(1 + PAIRS_AT_ONCE // len(resources))
        logits = torch.cat([self._network(part, resources.expand(len(part), -1)) for part in parts])
        return logits.double().sigmoid().cpu().numpy()
