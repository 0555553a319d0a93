"""`multiscale`'s scores, from arrays alone. One learner and all learners both come this way."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch

from ...embed.multiscale.descriptions import Description
from ...embed.multiscale.model import MultiscaleModel
from ...embed.multiscale.network import Learners
from ...ontology.model import Model
from ..ranking import DIGITS
from .profiles import Profiles


class MultiscaleScorer:
    def __init__(self, model: Model, resources: Sequence[Description], indexed: Mapping[str, np.ndarray]) -> None:
        """A resource keeps the vector that is `indexed` for it, if any, so that the index and the arrays agree."""
        self._model = MultiscaleModel.restored(model)
        # In 32 bits a score would depend, in its last digits, on who else is in the block.
        self._network = self._model.network.double().requires_grad_(False)
        self._resources = self._network.resources(self._model.resource_inputs(resources))
        for column, resource in enumerate(resources):
            if resource.id in indexed:
                self._resources.vectors[column] = torch.from_numpy(indexed[resource.id])
        self.shortlist = min(self._model.settings.shortlist, len(resources))
        self.cells_a_learner = self.shortlist * self._network.fused_width + len(resources)

    def vectors(self, profiles: Profiles) -> np.ndarray:
        return self._learners(profiles).vectors.numpy()

    def scores(self, profiles: Profiles, allowed: np.ndarray) -> np.ndarray:
        """The network's probability for the allowed resources nearest to each learner, and cosine - 1 for the rest."""
        learners = self._learners(profiles)
        scores = (learners.vectors @ self._resources.vectors.T).numpy() - 1
        shortlists = np.lexsort((-scores.round(DIGITS), ~allowed))[:, : self.shortlist]
        logits = self._network(learners, self._resources, torch.tensor(shortlists))
        np.put_along_axis(scores, shortlists, logits.sigmoid().numpy(), axis=1)
        return scores

    def sources(self, ages: np.ndarray, picks: np.ndarray) -> list[int | None]:
        """For each pick, the other opened resource that draws one learner's vector most towards it, if any does."""
        pulls = self._network.pulls(torch.from_numpy(ages), self._resources) @ self._resources.vectors[picks].T
        pulls = pulls.numpy().round(DIGITS)
        pulls[picks, np.arange(len(picks))] = 0
        return [int(column.argmax()) if column.max() > 0 else None for column in pulls.T]

    def _learners(self, profiles: Profiles) -> Learners:
        attributes = self._model.learner_inputs(profiles.attributes)
        return self._network.learners(attributes, torch.from_numpy(profiles.ages), self._resources)
