"""Fitting TransD. A step touches only the rows in its batch."""

import numpy as np
import torch

from ...progress import step
from ..device import fit_batch, generator_on
from ..table import Table, short_vectors
from ..triples import Triples
from .examples import Batch, Examples
from .settings import TransdSettings
from .translation import Loss, shrink

TRIPLES_A_BATCH = 4096
BYTES_A_DIMENSION = 160
LEARNING_RATE = 1.0


def train_transd(
    triples: Triples, settings: TransdSettings, rng: np.random.Generator, device: torch.device
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the entities and of the relations."""
    entities, relations = (
        Table(short_vectors(count, settings.dimension, rng, each=2).to(device))
        for count in (triples.entities, triples.relations)
    )
    examples = Examples(triples, generator_on(device, rng))
    size = fit_batch(device, TRIPLES_A_BATCH, BYTES_A_DIMENSION * settings.dimension)
    with step("Training TransD", settings.epochs) as advance:
        for epoch in range(settings.epochs):
            for batch in examples.draw(size):
                descend(entities, relations, batch, settings.margin, LEARNING_RATE * (1 - epoch / settings.epochs))
            advance(1)
    return entities.vectors.cpu().numpy(), relations.vectors.cpu().numpy()


def descend(entities: Table, relations: Table, batch: Batch, margin: float, rate: float) -> None:
    def loss(batch: Batch) -> Loss:
        return Loss(entities[batch.ends], relations[batch.relations], batch.signs, margin)

    if batch.ends.is_cpu:  # Most soon keep the margin and have no gradient. A GPU would have to stop to tell which.
        batch = batch.where(loss(batch).each > 0)
    gradients = loss(batch).gradients(batch.is_false)
    for table, at, gradient in zip((entities, relations), (batch.ends, batch.relations), gradients, strict=True):
        table.descend(at, gradient, rate)
        halves = table[at.flatten()].unflatten(1, (2, -1))
        table.vectors.index_copy_(0, at.flatten(), halves.mul_(shrink(halves)).flatten(1))
