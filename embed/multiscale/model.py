"""The multiscale network with its vocabularies: all that is stored. Nothing in it belongs to one learner."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
import torch
from torch import Tensor

from ...ontology.model import Model
from .data import Histories
from .descriptions import MOST_WORDS, NUMBERS, Bags, Description
from .examples import Run
from .network import Inputs, Network
from .settings import MultiscaleSettings
from .vocabulary import Vocabulary, padded

AT_ONCE = 1_024


@dataclass(frozen=True, eq=False)
class MultiscaleModel:
    settings: MultiscaleSettings
    learners: Vocabulary
    resources: Vocabulary
    texts: list[str]
    """Those of `MOST_WORDS` that any opened resource had."""
    words: list[str]
    word_vectors: np.ndarray

    @cached_property
    def network(self) -> Network:
        words = torch.tensor(np.pad(self.word_vectors, ((1, 0), (0, 0))), dtype=torch.float32)
        return Network(self.settings, self.learners, self.resources, len(self.texts), words)

    def stored(self, seed: int, losses: np.ndarray) -> Model:
        vocabularies = {"learners": self.learners.values, "resources": self.resources.values, "words": self.words}
        settings = asdict(self.settings) | vocabularies | {"texts": self.texts, "seed": seed}
        weights = {name: weight.cpu().numpy() for name, weight in self.network.state_dict().items()}
        return Model("multiscale", settings, weights | {"losses": losses})

    @classmethod
    def restored(cls, model: Model) -> Self:
        stored, arrays = model.settings, model.arrays
        settings = MultiscaleSettings(**{field.name: stored[field.name] for field in fields(MultiscaleSettings)})
        vocabularies = Vocabulary(stored["learners"]), Vocabulary(stored["resources"])
        self = cls(settings, *vocabularies, stored["texts"], stored["words"], arrays["word_vectors"][1:])
        with torch.device("meta"):  # so that it draws no random weights, which would disturb the caller's generator
            network = self.network.eval()
        network.load_state_dict({name: torch.tensor(arrays[name]) for name in network.state_dict()}, assign=True)
        return self

    def resource_inputs(self, resources: Sequence[Description]) -> Inputs:
        known, written = self._number_of_word, [each.words() for each in resources] if self.texts else []
        texts = (
            padded(([known[word] for word in bags[part] if word in known] for bags in written), MOST_WORDS[part])
            for part in self.texts
        )
        numbers = np.array([each.numbers() for each in resources]).reshape(-1, NUMBERS) * self.settings.attributes
        return Inputs(
            self._tensor(self.resources.encode([each.attributes() for each in resources])),
            self._tensor(numbers).to(self.network.word_vectors.dtype),
            list(map(self._tensor, texts)),
        )

    def learner_inputs(self, learners: Sequence[Bags]) -> Tensor:
        return self._tensor(self.learners.encode(learners))

    def run(self, histories: Histories, learners: Sequence[Bags], resources: Sequence[Description]) -> Run:
        return Run(
            self.resource_inputs([resources[at] for at in histories.resources]),
            self.learner_inputs([learners[at] for at in histories.learners]),
            self._tensor(histories.opens),
            self._tensor(histories.lengths),
            int(histories.lengths.max()),
        )

    @torch.no_grad()
    def resource_vectors(self, resources: Sequence[Description]) -> np.ndarray:
        blocks = (resources[start : start + AT_ONCE] for start in range(0, len(resources), AT_ONCE))
        return torch.cat([self.network.resources(self.resource_inputs(each)).vectors for each in blocks]).cpu().numpy()

    @torch.no_grad()
    def learner_vectors(self, run: Run) -> np.ndarray:
        """After all that they have opened."""
        resources = self.network.resources(run.resources)
        vectors = [
            self.network.learners(run.attributes[some], run.ages(some, run.lengths[some]), resources).vectors
            for some in self._tensor(np.arange(len(run.lengths))).split(AT_ONCE)
        ]
        return torch.cat(vectors).cpu().numpy()

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.network.word_vectors.device)

    @cached_property
    def _number_of_word(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words, start=1)}
