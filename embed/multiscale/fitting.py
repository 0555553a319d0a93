"""Fitting the multiscale network by cross-entropy."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import softplus

from ...progress import step
from ..device import fit_batch
from .examples import Batch, Run, draw
from .network import Network

LEARNERS_A_STEP = 128
BYTES_A_RESOURCE = 120
"""For each learner of a step."""
POSITIVES, NEGATIVES = 2, 14
SHARPNESS = 10
"""Turns the cosine of two vectors into a logit."""
IMPOSSIBLE = -1e4
LEARNING_RATE = 0.007
WEIGHT_DECAY = 0.4


def cross_entropy(positives: Tensor, negatives: Tensor, counted: Tensor) -> Tensor:
    """From each learner's logits. Only the `counted` negatives take part.

    The binary term, in which the classes weigh the same, makes a score a probability. The softmax term, of each
    positive against its learner's negatives, sharpens the top of a list.
    """
    binary = softplus(-positives).mean() + (softplus(negatives) * counted).sum() / counted.sum().clamp(min=1)
    rivals = negatives.masked_fill(~counted, IMPOSSIBLE).logsumexp(dim=1, keepdim=True)
    return binary / 2 + softplus(rivals - positives).mean()


def retrieval_loss(cosines: Tensor, positives: Tensor, opened: Tensor) -> Tensor:
    """The cross-entropy of a softmax over all that each learner had not opened."""
    return -((SHARPNESS * cosines).masked_fill(opened, IMPOSSIBLE).log_softmax(dim=1) * positives).sum(dim=1).mean()


def loss(network: Network, batch: Batch) -> Tensor:
    resources = network.resources(batch.resources)
    learners = network.learners(batch.attributes, batch.ages, resources)
    negatives = draw(batch.negatives.float(), NEGATIVES)
    logits = network(learners, resources, torch.cat([draw(batch.positives, POSITIVES), negatives], dim=1))
    of_network = cross_entropy(logits[:, :POSITIVES], logits[:, POSITIVES:], batch.negatives.gather(1, negatives))
    return of_network + retrieval_loss(learners.vectors @ resources.vectors.T, batch.positives, batch.ages >= 0)


def fit(network: Network, runs: Sequence[Run], steps: int) -> Tensor:
    """Returns each step's loss. A step is on one presentation, and reads no other resources."""
    sizes = torch.stack([run.chances.sum() for run in runs]).cpu()
    shares = sizes / sizes.sum() + 1 / len(runs)  # by size alone, a class beside a large course would get no step
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    widest = max(len(run.resources.numbers) for run in runs)
    losses, size = [], fit_batch(runs[0].opens.device, LEARNERS_A_STEP, BYTES_A_RESOURCE * widest)
    network.train()
    with step("Training the multiscale network", steps) as advance:
        for at in draw(shares[None], steps)[0].tolist():
            optimiser.zero_grad()
            error = loss(network, runs[at].sample(size))
            error.backward()
            optimiser.step()
            schedule.step()
            losses.append(error.detach())
            advance(1)
    network.eval()
    return torch.stack(losses).cpu()
