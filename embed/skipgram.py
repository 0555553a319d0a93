"""Skip-gram with negative sampling (Mikolov et al. 2013), as batched matrix products. It trains node2vec and word2vec.

Each token, a node or a word, has a vector x and a context vector y. For a segment of the corpus, with K noise tokens
k, the loss is

    - sum over positions i and j of   w(i, j) * log sigmoid(x_i . y_j)
    - sum over positions i and k of   w(i) * negatives / K * log sigmoid(-x_i . y_k)

Here w(i, j) = max(0, 1 - (|i - j| - 1) / window) for i != j, the probability that word2vec's randomly shortened window
holds the pair, and w(i) is its sum over j. Because the whole segment shares its noise tokens (Ji et al. 2016,
"Parallelizing word2vec in shared and distributed memory"), one matrix product gives all of its scores. A segment may
pack several short sentences: w(i, j) is 0 for positions of different sentences.
"""

import numpy as np
import torch
from torch import Tensor

from .device import generator_on
from .table import Table, short_vectors

SEGMENT_LENGTH = 20
"""The product of a longer sequence would mostly score pairs that are too far apart to count."""
NOISE_COUNT = 8
"""Noise tokens per segment."""
LEARNING_RATE = 1.4
"""At the start; it falls to zero."""
BYTES_PER_NUMBER = 20
"""Peak memory of a step, per component of a vector in its batch."""


class Loss:
    """The loss above, for segments of one length."""

    def __init__(self, length: int, window: int, negatives: int, device: torch.device) -> None:
        positions = torch.arange(length, device=device)
        self._band = (1 - ((positions[:, None] - positions).abs() - 1) / window).clamp_(min=0).fill_diagonal_(0)
        self._negatives = negatives
        self._unmasked = self._compute_weights(self._band)

    def compute_gradients(self, x: Tensor, y: Tensor, sentence_ids: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Return the gradients by `x` and by `y`.

        `x` holds the vectors of a batch of segments, and `y` their context vectors followed by those of their noise
        tokens. `sentence_ids` has one entry per position; None means that each segment is one sequence.
        """
        weights, targets = self._unmasked
        if sentence_ids is not None:
            weights, targets = self._compute_weights(self._band * (sentence_ids[:, :, None] == sentence_ids[:, None]))
        errors = (x @ y.mT).sigmoid_().mul_(weights).sub_(targets)
        return errors @ y, errors.mT @ x

    def _compute_weights(self, pair_weights: Tensor) -> tuple[Tensor, Tensor]:
        """Return the weight of each score, and that weight times its label."""
        noise = pair_weights.sum(dim=-1, keepdim=True) * self._negatives / NOISE_COUNT
        noise = noise.expand(*noise.shape[:-1], NOISE_COUNT)
        return torch.cat([pair_weights, noise], dim=-1), torch.cat([pair_weights, torch.zeros_like(noise)], dim=-1)


class SkipGram:
    """The two embedding tables, trained one chunk of the corpus at a time."""

    def __init__(
        self, token_count: int, dimension: int, loss: Loss, rng: np.random.Generator, device: torch.device
    ) -> None:
        initial = short_vectors(token_count, dimension, rng).to(device)
        self._vectors, self._contexts = Table(initial), Table(torch.zeros_like(initial))
        self._loss, self._generator = loss, generator_on(device, rng)

    def fit_chunk(
        self, segments: Tensor, batch_size: int, progress: tuple[float, float], sentence_ids: Tensor | None = None
    ) -> None:
        """Make one pass over the rows of `segments`.

        `progress` holds the fraction of the whole training that is done before this chunk, and that after it.
        """
        rows = torch.hstack([segments, self._draw_noise(segments)])
        rates = LEARNING_RATE * (1 - torch.linspace(*progress, len(rows) + 1, device=rows.device))
        # The step is inline, so that its gradients live until the next one's exist. If a step freed all of its
        # tensors at once, malloc would return their pages to the system, and the next step would fault them in again.
        for start in range(0, len(rows), batch_size):
            batch = rows[start : start + batch_size]
            tokens = batch[:, :-NOISE_COUNT].contiguous()
            sentences = None if sentence_ids is None else sentence_ids[start : start + batch_size]
            gradients = self._loss.compute_gradients(self._vectors[tokens], self._contexts[batch], sentences)
            self._vectors.descend(tokens, gradients[0], rates[start])
            self._contexts.descend(batch, gradients[1], rates[start])

    def get_vectors(self) -> np.ndarray:
        return self._vectors.vectors.cpu().numpy()

    def _draw_noise(self, segments: Tensor) -> Tensor:
        """Draw noise tokens for each segment as word2vec does: by their frequency to the power of 3/4."""
        tokens = segments.flatten()
        counts = tokens.new_zeros(len(self._vectors.vectors)).scatter_add_(0, tokens, torch.ones_like(tokens))
        sums = (counts.double() ** 0.75).cumsum(0)
        uniform = torch.rand(
            len(segments), NOISE_COUNT, generator=self._generator, device=sums.device, dtype=sums.dtype
        )
        return torch.searchsorted(sums, (1 - uniform) * sums[-1])
