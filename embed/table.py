"""Vectors of which a training step touches only a few."""

import numpy as np
import torch
from torch import Tensor


class Table:
    """A vector for each node, trained by AdaGrad (Duchi et al. 2011) with one accumulator a row.

    The n gradients other than zero that a batch holds for a node are summed and divided by the root of n. No step is
    then longer than the rate, so a hub cannot diverge, and one rate suits a graph of any size.
    """

    def __init__(self, vectors: Tensor) -> None:
        self.vectors = vectors
        self._squares = vectors.new_full((len(vectors),), 1e-8)
        self._counts = vectors.new_zeros(len(vectors))

    def __getitem__(self, nodes: Tensor) -> Tensor:
        return self.vectors.index_select(0, nodes.flatten()).unflatten(0, nodes.shape)

    def descend(self, nodes: Tensor, gradients: Tensor, rate: float | Tensor) -> None:
        """Step against the gradients, one for each entry of `nodes`, and use them up."""
        nodes, gradients = nodes.flatten(), gradients.flatten(0, -2)
        squares = gradients.norm(dim=1).square_()
        self._squares.scatter_add_(0, nodes, squares)
        self._counts.scatter_(0, nodes, 0).scatter_add_(0, nodes, squares.sign())
        scale = (self._squares.gather(0, nodes) * self._counts.gather(0, nodes).clamp_(min=1)).rsqrt_().mul_(-rate)
        self.vectors.index_add_(0, nodes, gradients.mul_(scale[:, None]))


def short_vectors(rows: int, dimension: int, rng: np.random.Generator, each: int = 1) -> Tensor:
    """A random start, with `each` vectors side by side in a row. They are short, so that a cosine soon forgets it."""
    return torch.from_numpy(rng.random((rows, each * dimension), dtype=np.float32)).sub_(0.5).div_(dimension)
