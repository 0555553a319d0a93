"""TransD's examples, drawn on the device: each true triple beside a copy with a random entity for its head or tail."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from ..triples import Triples


class Batch(NamedTuple):
    ends: Tensor
    """Three rows: the end that both triples share, the true one's other end, and the copy's."""
    relations: Tensor
    signs: Tensor
    """A column: 1 where the shared end is the head, and -1 where it is the tail."""
    is_false: Tensor
    """A copy may happen to be true as well, and then it does not count."""

    def where(self, kept: Tensor) -> "Batch":
        [at] = kept.nonzero(as_tuple=True)
        return Batch(self.ends[:, at], self.relations[at], self.signs[at], self.is_false[at])


class Examples:
    def __init__(self, triples: Triples, generator: torch.Generator) -> None:
        self._triples, self._generator = triples, generator
        self._rows = torch.from_numpy(triples.rows).to(generator.device).long()
        self._true_keys = self._keys(*self._rows.T).sort().values

    def draw(self, size: int) -> Iterator[Batch]:
        """One epoch, in a new order."""
        count, generator, device = len(self._rows), self._generator, self._generator.device
        heads, relations, tails = self._rows[torch.randperm(count, generator=generator, device=device)].T
        keeps_head = torch.rand(count, generator=generator, device=device) < 0.5
        others = torch.randint(self._triples.entities, (count,), generator=generator, device=device)
        keys = self._keys(heads.where(keeps_head, others), relations, others.where(keeps_head, tails))
        is_false = self._true_keys[torch.searchsorted(self._true_keys[:-1], keys)] != keys
        ends = torch.stack([heads.where(keeps_head, tails), tails.where(keeps_head, heads), others])
        signs = 2.0 * keeps_head[:, None] - 1
        return map(Batch, ends.split(size, dim=1), *(each.split(size) for each in (relations, signs, is_false)))

    def _keys(self, heads: Tensor, relations: Tensor, tails: Tensor) -> Tensor:
        return (heads * self._triples.relations + relations) * self._triples.entities + tails
