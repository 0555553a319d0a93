"""LKGA's parameters, and its attention on triples: equations 10 to 12.

π(h, r, t) = sigmoid(W₂ ReLU(W₁ ReLU(W₀ (h‖r‖t) + z₀) + z₁) + z₂)          with a row of W₂ for each head
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag

from .batches import Batch
from .prediction import Prediction
from .settings import LkgaSettings


class Network(nn.Module):
    def __init__(self, entities: int, relations: int, settings: LkgaSettings, generator: torch.Generator) -> None:
        super().__init__()
        self._settings, width, device = settings, settings.dimension, generator.device

        def xavier(*shape: int) -> nn.Parameter:
            return nn.Parameter(nn.init.xavier_uniform_(torch.empty(shape, device=device), generator=generator))

        def zeros(size: int) -> nn.Parameter:
            return nn.Parameter(torch.zeros(size, device=device))

        self.entities, self.relations = xavier(entities, width), xavier(relations, width)
        self.w0, self.z0 = xavier(3 * width, width), zeros(width)
        self.w1, self.z1 = xavier(width, width), zeros(width)
        self.w2, self.z2 = xavier(width, settings.heads), zeros(settings.heads)
        layers = settings.hops + 2 if settings.aggregator == "concat" else 1
        self.wa, self.za = xavier(layers * width, width), zeros(width)

    @property
    def prediction(self) -> Prediction:
        return Prediction(torch, self._settings, self.wa, self.za)

    def attention(self, entities: Tensor, triples: Tensor) -> Tensor:
        """π for each triple and head. W₀ is applied in three parts, to each entity and relation once."""
        tables = entities, self.relations, entities
        head, relation, tail = (
            embedding(ids, table @ part) for ids, table, part in zip(triples.T, tables, self.w0.chunk(3), strict=True)
        )
        hidden = head.add_(relation).add_(tail).add_(self.z0).relu_()
        return torch.addmm(self.z2, torch.addmm(self.z1, hidden, self.w1).relu_(), self.w2).sigmoid()

    def weighted_tails(self, entities: Tensor, triples: Tensor) -> Tensor:
        """For each triple and head, exp(π) times the head's share of the tail's vector, and then exp(π)."""
        tails = embedding(triples[:, 2], entities).unflatten(1, (self._settings.heads, -1))
        tails = nn.functional.pad(tails, (0, 1), value=1)
        if self._settings.attention:
            tails = tails * self.attention(entities, triples).exp()[..., None]
        return tails.flatten(1)

    def forward(self, batch: Batch) -> Tensor:
        """e_lᵀ e_s for each pair, equation 22. `embedding_bag` takes the mean of some rows without copying them."""
        entities = embedding(batch.entities, self.entities)
        tails = self.weighted_tails(entities, batch.triples)
        hops = embedding_bag(batch.walks.flatten(0, 1), tails).unflatten(0, batch.walks.shape[:2])
        summaries = summarise(embedding(batch.members, entities), hops)
        learners = self.prediction.learners(embedding_bag(batch.learner_sets, summaries))
        origins = embedding(batch.origins, entities)
        resources = self.prediction.resources(origins, embedding_bag(batch.resource_sets, summaries))
        return (embedding(batch.pairs[:, 0], learners) * embedding(batch.pairs[:, 1], resources)).sum(dim=1)


def summarise(resources: Tensor, hops: Tensor) -> Tensor:
    """Resources' summaries, from their vectors and the mean of `weighted_tails` at each hop from them."""
    return torch.cat([resources, hops.flatten(1)], dim=1)
