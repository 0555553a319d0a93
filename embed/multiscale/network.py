"""The network of the multiscale fusion paper, sections 3.1 to 3.4.

A learner is a matrix U, and a resource two: A of its attributes and T of its text. Each has a row for each feature.

    F(X, Y) = softmax(X Yᵀ / √d) Y ⊙ X
    logit = MLP(F(U, A) ‖ F(U, T) ‖ F(T, A))

Each also has a unit vector, by which the resources worth scoring are found.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_max_pool2d, embedding, normalize

from .descriptions import NUMBERS
from .settings import MultiscaleSettings
from .vocabulary import Vocabulary

WINDOWS = 2, 3
FILTERS = 16
DECAYS = 0.0, 0.7, 1.0
"""A learner's history is seen at three scales: the latest resource, the recent ones, and all."""
OLDEST = 60
"""Older opens weigh no less than this one, as the processor is slow with the tiniest numbers."""
HIDDEN = 64
DROPOUT = 0.5


class Inputs(NamedTuple):
    """Some resources, as the network reads them."""

    attributes: Tensor
    numbers: Tensor
    texts: list[Tensor]


class Resources(NamedTuple):
    attributes: Tensor
    texts: Tensor
    vectors: Tensor
    traces: Tensor
    """Scales by resources by width: what having opened each adds to a learner."""


class Learners(NamedTuple):
    features: Tensor
    vectors: Tensor


def fuse(own: Tensor, other: Tensor, attention: bool = True, gating: bool = True) -> Tensor:
    """F(own, other), with its rows end to end."""
    if attention:
        matching = torch.einsum("...yd,...xd->...yx", other, own) / own.shape[-1] ** 0.5
        attended = torch.einsum("...yx,...yd->...xd", matching.softmax(dim=-2), other)
    else:
        attended = other.mean(dim=-2, keepdim=True)
    return (attended * own if gating else attended + own).flatten(-2)


def history_weights(ages: Tensor) -> Tensor:
    """Unit rows of decay^age, for each scale. An age counts the opens since, and is negative for what is unopened."""
    return normalize(torch.stack([decay ** ages.clamp(0, OLDEST) * (ages >= 0) for decay in DECAYS]), dim=-1)


class Attributes(nn.Module):
    """tanh(W x + b) for each field, where x is the unit vector that marks its values."""

    def __init__(self, vocabulary: Vocabulary, width: int) -> None:
        super().__init__()
        self.values = nn.Parameter(torch.normal(0, 0.1, (len(vocabulary), width)))
        self.bias = nn.Parameter(torch.zeros(len(vocabulary.values), width))

    def forward(self, values: Tensor) -> Tensor:
        marks = normalize((values > 0).to(self.bias.dtype), dim=-1)
        return ((marks[..., None] * embedding(values, self.values)).sum(dim=-2) + self.bias).tanh()


class TextCnn(nn.Module):
    """Convolutions over each window of words, the maximum of each feature map, and a dense layer."""

    def __init__(self, word_width: int, width: int) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(nn.Conv2d(word_width, FILTERS, (1, window)) for window in WINDOWS)
        self.dense = nn.Linear(len(WINDOWS) * FILTERS, width)

    def forward(self, words: Tensor) -> Tensor:
        """From texts by words by the width of a word's vector."""
        image = words[:, None].permute(0, 3, 1, 2)  # one pixel high, channels last: four times as fast as Conv1d
        pooled = [adaptive_max_pool2d(convolve(image), (1, 1)).flatten(1).relu() for convolve in self.convolutions]
        return self.dense(torch.cat(pooled, dim=-1)).relu()


class Network(nn.Module):
    word_vectors: Tensor

    def __init__(
        self, settings: MultiscaleSettings, learners: Vocabulary, resources: Vocabulary, texts: int, words: Tensor
    ) -> None:
        super().__init__()
        self.settings, width = settings, settings.dimension
        self.register_buffer("word_vectors", words)
        self.learner_attributes, self.resource_attributes = Attributes(learners, width), Attributes(resources, width)
        self.numbers = nn.Linear(NUMBERS, width)
        self.cnns = nn.ModuleList(TextCnn(words.shape[1], width) for _ in range(texts))
        of_learner, of_resource = len(learners.values) + len(DECAYS), len(resources.values) + 1 + texts
        self.trace = nn.Linear(of_resource * width, len(DECAYS) * width)
        self.resource_vector = nn.Linear(of_resource * width, width)
        self.learner_vector = nn.Linear(of_learner * width, width)
        self.fused_width = (2 * of_learner + texts if texts else of_learner) * width
        self.mlp = nn.Sequential(
            nn.Linear(self.fused_width, HIDDEN), nn.ReLU(), nn.Dropout(DROPOUT), nn.Linear(HIDDEN, 1)
        )

    def resources(self, inputs: Inputs) -> Resources:
        rows = [self.resource_attributes(inputs.attributes), self.numbers(inputs.numbers).tanh()[:, None]]
        for cnn, text in zip(self.cnns, inputs.texts, strict=True):
            rows.append(cnn(embedding(text, self.word_vectors))[:, None])
        features = torch.cat(rows, dim=1)
        attributes, texts = features.tensor_split([features.shape[1] - len(self.cnns)], dim=1)
        traces = self.trace(features.flatten(1)).unflatten(1, (len(DECAYS), -1)).transpose(0, 1)
        return Resources(attributes, texts, normalize(self.resource_vector(features.flatten(1))), traces)

    def learners(self, attributes: Tensor, ages: Tensor, resources: Resources) -> Learners:
        history = history_weights(ages.to(resources.traces.dtype)) @ resources.traces
        features = torch.cat([self.learner_attributes(attributes), history.transpose(0, 1).tanh()], dim=1)
        return Learners(features, normalize(self.learner_vector(features.flatten(1))))

    def forward(self, learners: Learners, resources: Resources, candidates: Tensor) -> Tensor:
        """The logit of each learner's opening each of their candidates next."""

        def of_candidates(rows: Tensor) -> Tensor:
            return rows.index_select(0, candidates.flatten()).unflatten(0, candidates.shape)

        switches, learner = (self.settings.attention, self.settings.gating), learners.features[:, None]
        fused = [fuse(learner, of_candidates(resources.attributes), *switches)]
        if self.cnns:
            fused.append(fuse(learner, of_candidates(resources.texts), *switches))
            fused.append(of_candidates(fuse(resources.texts, resources.attributes, *switches)))
        return self.mlp(torch.cat(fused, dim=-1)).squeeze(-1)

    def pulls(self, ages: Tensor, resources: Resources) -> Tensor:
        """What each resource adds to one learner's vector, taking tanh as a straight line."""
        added = history_weights(ages.to(resources.traces.dtype))[..., None] * resources.traces
        by_scale = added.transpose(0, 1).flatten(1)
        return by_scale @ self.learner_vector.weight[:, -by_scale.shape[1] :].T
