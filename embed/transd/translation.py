"""TransD (Ji et al. 2015), as equations 1 to 5 of the TransD fusion paper give it.

Each entity and each relation has a vector, and a projection vector marked p. They are kept side by side in one row.

    h⊥ = (r_p h_pᵀ + I) h = h + (h_p · h) r_p          and t⊥ likewise
    d(h, r, t) = ‖h⊥ + r - t⊥‖²                        with h, r, t, h⊥ and t⊥ no longer than 1
    loss = Σ max(0, margin + d(true triple) - d(false triple))

The gradients are written out, as autograd would spend most of a step on copies.
"""

import torch
from torch import Tensor
from torch.linalg import vecdot


class Projection:
    """h⊥, by the second form above, which needs no matrix."""

    def __init__(self, entities: Tensor, relations: Tensor) -> None:
        (self._h, self._h_p), (_, self._r_p) = entities.chunk(2, dim=-1), relations.chunk(2, dim=-1)
        self._along = vecdot(self._h_p, self._h)[..., None]
        self.vectors = torch.addcmul(self._h, self._along, self._r_p)
        self._shrink = shrink(self.vectors)
        self.vectors *= self._shrink

    def gradients(self, by_vectors: Tensor) -> tuple[Tensor, Tensor]:
        """By the entities' rows, and by r_p."""
        outward = vecdot(by_vectors, self.vectors)[..., None] * (self._shrink < 1)
        unshrunk = torch.addcmul(by_vectors, outward, self.vectors, value=-1).mul_(self._shrink)
        by_along = vecdot(unshrunk, self._r_p)[..., None]
        by_rows = torch.cat([torch.addcmul(unshrunk, by_along, self._h_p), by_along * self._h], dim=-1)
        return by_rows, unshrunk.mul_(self._along)


class Loss:
    """Of a batch, from the rows of its three `ends`: the shared one is projected once, for both triples."""

    def __init__(self, ends: Tensor, relations: Tensor, signs: Tensor, margin: float) -> None:
        self._projection, self._signs = Projection(ends, relations), signs
        points, (r, _) = self._projection.vectors, relations.chunk(2, dim=-1)
        self._gaps = torch.addcmul(points[0], signs, r) - points[1:]
        true, false = self._gaps.norm(dim=-1).square()
        self.each = (margin + true - false).relu()

    def gradients(self, counted: Tensor) -> tuple[Tensor, Tensor]:
        """Of the sum over those that are `counted`: by the rows of the ends, and by those of the relations."""
        true, false = self._gaps * 2 * (counted & (self.each > 0))[:, None]
        by_shared = true - false
        by_ends, by_r_p = self._projection.gradients(torch.stack([by_shared, -true, false]))
        return by_ends, torch.hstack([by_shared * self._signs, by_r_p.sum(dim=0)])


def shrink(vectors: Tensor) -> Tensor:
    """The factor that brings each within the unit ball."""
    return vectors.norm(dim=-1, keepdim=True).clamp(min=1).reciprocal()
