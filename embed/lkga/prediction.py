"""LKGA's prediction layer, equations 13 to 21. It takes numpy's arrays or torch's, so that serving needs no torch.

Its input is the mean of the *summaries* of the resources in a set. A resource's summary is its own vector, and then,
for each hop and head, the means of exp(π) · tail and of exp(π) over its triples. A triple's π does not depend on the
set that it is in, so the softmax of equation 13 is the ratio of the two, taken after the mean.
"""

from dataclasses import dataclass
from functools import reduce
from types import ModuleType

from ..arrays import Array
from .settings import LkgaSettings


@dataclass(frozen=True, eq=False)
class Prediction:
    library: ModuleType
    settings: LkgaSettings
    weight: Array
    bias: Array

    def learners(self, summaries: Array) -> Array:
        """Equation 17."""
        initial, *hops = self.layers(summaries)
        return self._aggregate([initial, *(hop + initial if self.settings.residual else hop for hop in hops)])

    def resources(self, origins: Array, summaries: Array) -> Array:
        """Equation 18."""
        return self._aggregate([origins, *self.layers(summaries)])

    def layers(self, summaries: Array) -> list[Array]:
        """e⁽⁰⁾ of equation 15, and e⁽ᵈ⁾ of equation 14 for each hop."""
        count, hops, heads, width = len(summaries), self.settings.hops, self.settings.heads, self.settings.dimension
        sums = summaries[:, width:].reshape(count, hops, heads, width // heads + 1)
        attended = (sums[..., :-1] / sums[..., -1:]).reshape(count, hops, width)
        return [summaries[:, :width], *attended.swapaxes(0, 1)]

    def _aggregate(self, layers: list[Array]) -> Array:
        """Equations 19 to 21, with the sigmoid centred on 0: uncentred, no inner product could be negative."""
        join = {"sum": sum, "pool": lambda layers: reduce(self.library.maximum, layers), "concat": self.library.hstack}
        joined = join[self.settings.aggregator](layers)
        # Both sides share the weights. A learner has no origin, and so leaves out the rows that concat has for it.
        return self.library.tanh(joined @ self.weight[-joined.shape[1] :] + self.bias)
