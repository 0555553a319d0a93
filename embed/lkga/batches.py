"""A round's batches. Each holds a learner, a resource, a triple or an entity once, however often it is used.

All are drawn at once, before the round's first step, so that no step waits for the device to say how large it is.
"""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Generator, Tensor

from .sets import Hops, InitialSets

WALKS = 1
"""From each member of a set, so that a set has as many triples at each hop as it has members."""


class Batch(NamedTuple):
    entities: Tensor
    triples: Tensor
    """Their heads and tails are positions in `entities`, as are `members` and `origins`."""
    members: Tensor
    """The resources that were drawn into any initial set."""
    walks: Tensor
    """Positions in `triples`, by member, hop and walk."""
    learner_sets: Tensor
    resource_sets: Tensor
    """Positions in `members`, in a row for each learner and each resource."""
    origins: Tensor
    pairs: Tensor
    """A row of `learner_sets`, a row of `resource_sets`, and a label."""


class _Rows(NamedTuple):
    """The rows of all batches, one batch after another."""

    batch: Tensor
    values: Tensor

    def split(self, batches: int) -> tuple[Tensor, ...]:
        return self.values.split(torch.bincount(self.batch, minlength=batches).tolist())


def draw_batches(
    pairs: Tensor, count: int, sets: InitialSets, hops: Hops, size: int, generator: Generator
) -> Iterator[Batch]:
    """Up to `count`, from rows of a learner, a resource and a label. A learner's rows stay together."""
    batch_of = torch.randint(count, (len(sets.opened_by_learner.degrees),), generator=generator, device=pairs.device)
    batch, order = batch_of[pairs[:, 0]].sort(stable=True)
    who, what, labels = pairs[order].T
    learners, [who] = _distinct(count, _Rows(batch, who))
    resources, [what] = _distinct(count, _Rows(batch, what))
    members, [learner_sets, resource_sets] = _distinct(
        count,
        _Rows(learners.batch, sets.draw_for_learners(learners.values, generator, size)),
        _Rows(resources.batch, sets.draw_for_resources(resources.values, generator, size)),
    )
    drawn, [walks] = _distinct(count, _Rows(members.batch, hops.draw(members.values, generator, WALKS)))
    triples = _Rows(drawn.batch, hops.triples[drawn.values])
    entities, [ends, members, origins] = _distinct(
        count, _Rows(drawn.batch, triples.values[:, ::2]), members, resources
    )
    triples.values[:, ::2] = ends.values
    labelled = _Rows(batch, torch.stack([who.values, what.values, labels], dim=1))
    fields = entities, triples, members, walks, learner_sets, resource_sets, origins, labelled
    return (each for each in map(Batch, *(rows.split(count) for rows in fields)) if len(each.pairs))


def _distinct(batches: int, *ids: _Rows) -> tuple[_Rows, list[_Rows]]:
    """Each batch's distinct ids, and then `ids` again as positions among those."""
    bound = 1 + max((int(each.values.max()) for each in ids if each.values.numel()), default=0)
    cells = [each.batch.view(-1, *[1] * (each.values.ndim - 1)) * bound + each.values for each in ids]
    used = torch.zeros(batches, bound, dtype=torch.bool, device=cells[0].device)
    for each in cells:
        used.view(-1)[each] = True
    positions = used.cumsum(dim=1) - 1
    return _Rows(*used.nonzero().T), [
        _Rows(each.batch, positions.take(at)) for each, at in zip(ids, cells, strict=True)
    ]
