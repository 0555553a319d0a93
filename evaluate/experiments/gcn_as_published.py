"""The exercise GCN as its paper has it: a network for each learner, which sees only text."""

from collections.abc import Iterator

import numpy as np
import polars as pl
import torch
from scipy import sparse
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from ...embed.device import pick_device, seeded_generator
from ...embed.gcn.attempts import Attempts
from ...embed.gcn.convolution import normalised_adjacency
from ...embed.gcn.exercise_graph import link_exercises
from ...embed.options import Training
from ...progress import step
from ..findings import Finding, Plot

THRESHOLDS = 0.5, 0.6, 0.7, 0.8, 0.9
ITERATIONS = 1, 10, 25, 50, 100, 150, 200, 250, 295
LEARNERS, HIDDEN, LEARNING_RATE = 20, 16, 0.01
ACCURACIES = "training_accuracy", "test_accuracy"
TRAINING_PERCENT = 70


def as_published(first: Attempts, vectors: np.ndarray, training: Training) -> Iterator[Finding]:
    first = first.of(np.argsort(-first.counts, kind="stable")[:LEARNERS])
    known = np.random.default_rng(training.seed).permutation(len(first)) < len(first) * TRAINING_PERCENT // 100
    train, test = first.where(known), first.where(~known)
    units, no_points = normalize(torch.tensor(vectors)).numpy(), sparse.csr_array((len(vectors), 1))
    rows = []
    with step("Training as published", len(THRESHOLDS)) as advance:
        for threshold in THRESHOLDS:
            links = link_exercises(units, no_points, threshold, neighbours=len(units))
            rows += [(str(threshold), len(links), *row) for row in _accuracies(vectors, links, train, test, training)]
            advance(1)
    table = pl.DataFrame(rows, ["threshold", "links", "iterations", *ACCURACIES], orient="row")
    yield Finding(
        f"As published: by threshold, after {max(ITERATIONS)} iterations (table 2)",
        table.filter(iterations=max(ITERATIONS)).drop("iterations"),
        f"The {first.learners} learners who tried the most exercises each have a network that sees only text. It "
        f"learns from a random {TRAINING_PERCENT}% of their first attempts, and labels the other {len(test):,}. "
        f"Calling every exercise mastered scores {test.correct.mean():.3f} on those.",
        Plot("bars", "threshold", ACCURACIES),
    )
    plot = Plot("lines", "iterations", ACCURACIES, series="threshold")
    yield Finding("As published: by iteration", table.drop("links"), plot=plot, printed=False)


def _accuracies(
    vectors: np.ndarray, links: np.ndarray, train: Attempts, test: Attempts, training: Training
) -> Iterator[tuple[float, ...]]:
    """Z = softmax(Â ReLU(Â X W₀) W₁), equation 8. With two classes, that is the sigmoid of one output."""
    device, generator = pick_device(training.device), seeded_generator(training.seed, "cpu")
    adjacency = normalised_adjacency(links, len(vectors)).to_dense().to(device)  # a low threshold links most pairs
    smoothed = adjacency @ torch.tensor(vectors, device=device)
    first, second = (
        (torch.randn(train.learners, inputs, outputs, generator=generator) / inputs**0.5).to(device).requires_grad_()
        for inputs, outputs in ((vectors.shape[1], HIDDEN), (HIDDEN, 1))
    )
    optimiser = torch.optim.Adam([first, second], LEARNING_RATE)
    for iteration in range(max(ITERATIONS) + 1):
        log_odds = (adjacency @ ((smoothed @ first).relu() @ second).squeeze(-1).T).flatten()
        if iteration in ITERATIONS:
            mastered = (log_odds > 0).cpu().numpy()
            yield iteration, *(float(np.mean(mastered[part.pair] == part.correct)) for part in (train, test))
        optimiser.zero_grad()
        binary_cross_entropy_with_logits(log_odds[train.pair], torch.tensor(train.correct).to(log_odds)).backward()
        optimiser.step()
