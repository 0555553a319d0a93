"""Training examples, drawn on the device: a history cut at random, and what was opened next."""

from typing import NamedTuple

import torch
from torch import Tensor

from .network import Inputs

HORIZON = 10
"""So many first opens after a cut count as next."""
DISCOUNT = 0.85
"""Each of them counts this much of the one before."""
ANONYMOUS = 0.2
"""The share of resources that lose their id for a step, so that the network learns to rank one that has none."""


class Batch(NamedTuple):
    """All but `resources` have a row for each learner, and the last three a column for each resource."""

    resources: Inputs
    attributes: Tensor
    ages: Tensor
    positives: Tensor
    """How much each counts as opened next. A row adds up to 1."""
    negatives: Tensor
    """Marks what was opened neither before the cut nor next."""


class Run(NamedTuple):
    """A presentation's opened resources and active learners."""

    resources: Inputs
    attributes: Tensor
    opens: Tensor
    """Each learner's resources in the order of first opening, one learner after another."""
    lengths: Tensor
    longest: int
    """Known to the host, which would otherwise wait for the device to tell it."""

    @property
    def chances(self) -> Tensor:
        """Of each learner to be drawn. The root keeps a few long histories from drowning the many short ones."""
        return self.lengths.sqrt()

    def ages(self, learners: Tensor, cuts: Tensor) -> Tensor:
        """Learners by resources: how many others they opened between it and their cut.

        The first after the cut has -1, the next -2, and one that they never opened less than -`HORIZON`.
        """
        count, places = len(self.resources.numbers), torch.arange(self.longest, device=cuts.device)
        at = (self.lengths.cumsum(0) - self.lengths)[learners, None] + places
        opened = self.opens[at.clamp(max=len(self.opens) - 1)].masked_fill(
            places >= self.lengths[learners, None], count
        )
        ages = cuts.new_full((len(cuts), count + 1), -HORIZON - 1)  # the last column takes the padding
        return ages.scatter(1, opened, cuts[:, None] - 1 - places)[:, :count]

    def sample(self, size: int) -> Batch:
        device, learners = self.opens.device, draw(self.chances[None], size)[0]
        ages = self.ages(learners, torch.randint(2**31, (size,), device=device) % self.lengths[learners])
        negatives = ages < -HORIZON
        positives = DISCOUNT ** (-ages).clamp(0, HORIZON) * ((ages < 0) & ~negatives)
        attributes = self.resources.attributes.clone()
        attributes[:, 0] *= torch.rand(len(attributes), 1, device=device) >= ANONYMOUS  # the id is the first field
        resources = self.resources._replace(attributes=attributes)
        return Batch(resources, self.attributes[learners], ages, positives / positives.sum(1, keepdim=True), negatives)


def draw(weights: Tensor, count: int) -> Tensor:
    """For each row, columns in proportion to their weights. A row of zeros gives its first."""
    sums = weights.cumsum(dim=1)
    return torch.searchsorted(sums, (1 - torch.rand(len(sums), count, device=sums.device)) * sums[:, -1:])
