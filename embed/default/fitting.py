"""Fitting the network, by the cross-entropy of a softmax over each shortlist."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import torch

from ..device import fit_batch, seeded
from .examples import Examples
from .network import Encoder, Network, forward

WIDTH = 96
TYPES = 24
BATCH = 64
BYTES_A_ROW = 40 * WIDTH
FEWEST_STEPS = 200
"""With fewer lists, the batches are smaller."""
LEARNING_RATE = 0.004
WEIGHT_DECAY = 0.1
ENCODER_ROWS = 100_000


def fit_network(
    examples: Sequence[Examples], epochs: int, without: Collection[str], seed: int, device: torch.device
) -> Network:
    """`without` names groups of signals to leave out."""
    encoder = _fit_encoder(examples, without)
    inputs, attention, targets = (torch.from_numpy(each).to(device) for each in _tensors(examples, encoder))
    batch = fit_batch(device, max(1, min(BATCH, epochs * len(inputs) // FEWEST_STEPS)), BYTES_A_ROW * inputs.shape[1])
    with seeded(seed, device):
        weights = _initial(inputs.shape[-1], device)
        optimiser = torch.optim.AdamW(weights.values(), weight_decay=WEIGHT_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, epochs * -(-len(inputs) // batch))
        for _ in range(epochs):
            for rows in torch.randperm(len(inputs), device=device).split(batch):
                scores = forward(weights, inputs[rows].float(), attention[rows]).masked_fill(attention[rows] == 0, -1e4)
                optimiser.zero_grad()
                (-(scores.log_softmax(dim=1) * targets[rows]).sum(dim=1).mean()).backward()
                optimiser.step()
                schedule.step()
    return Network(encoder, {name: each.detach().cpu().numpy() for name, each in weights.items()})


def _fit_encoder(examples: Sequence[Examples], without: Collection[str]) -> Encoder:
    names = examples[0].lists.names
    kept = [at for at, name in enumerate(names) if name.partition(".")[0] not in without]
    stride = 1 + sum(each.lists.real.sum() for each in examples) // ENCODER_ROWS
    values = np.concatenate([each.lists.values[each.lists.real][::stride, kept] for each in examples])
    types = Counter(kind for each in examples for kind in each.types.tolist() if kind and "type" not in without)
    return Encoder.fit(
        [names[at] for at in kept], values.astype(np.float32), [kind for kind, _ in types.most_common(TYPES)]
    )


def _tensors(examples: Sequence[Examples], encoder: Encoder) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Lists are padded to one length. One with many hits counts for more, but not in proportion."""
    shape = sum(len(each.hits) for each in examples), max(each.hits.shape[1] for each in examples)
    inputs = np.zeros((*shape, len(encoder.names) + len(encoder.types)), np.float16)
    attention, targets = np.zeros((2, *shape), np.float32)
    start = 0
    for each in examples:
        own = np.s_[start : (start := start + len(each.hits)), : each.hits.shape[1]]
        inputs[own], attention[own] = encoder.encode(each.lists, each.types), each.lists.attention
        targets[own] = each.hits / each.wanted[:, None] ** 0.75
    return inputs, attention, targets


def _initial(inputs: int, device: torch.device) -> dict[str, torch.Tensor]:
    shapes = {"first": (inputs, WIDTH), "second": (WIDTH, WIDTH), "context": (WIDTH, WIDTH), "last": (WIDTH,)}
    weights = {name: torch.randn(shape) / (3 * shape[0]) ** 0.5 for name, shape in shapes.items()}
    weights |= {"first_bias": torch.zeros(WIDTH), "second_bias": torch.zeros(WIDTH), "direct": torch.zeros(inputs)}
    return {name: each.to(device).requires_grad_() for name, each in weights.items()}
