"""The network that ranks a shortlist: two layers on each candidate, of which the second also sees the whole list."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .shortlist import Shortlist

FURTHEST = 5
"""Standard deviations. A signal beyond all that training saw counts as this far."""


def forward(weights: Mapping[str, Any], inputs: Any, attention: Any) -> Any:
    """On numpy's arrays or torch's tensors."""
    hidden = (inputs @ weights["first"] + weights["first_bias"]).clip(min=0)
    context = (attention[:, None] @ hidden) @ weights["context"] + weights["second_bias"]
    return (hidden @ weights["second"] + context).clip(min=0) @ weights["last"] + inputs @ weights["direct"]


class Encoder(NamedTuple):
    """Signals are standardised on a scale that is linear near 0 and logarithmic beyond. One that is missing is 0."""

    names: np.ndarray
    scales: np.ndarray
    means: np.ndarray
    gains: np.ndarray
    """0 for a signal that never varied in training, of which nothing was learnt."""
    types: np.ndarray
    """The activity types that have an input of their own."""

    @classmethod
    def fit(cls, names: list[str], values: np.ndarray, types: list[str]) -> "Encoder":
        columns = [each[~np.isnan(each)] for each in values.T]
        scales = [np.quantile(np.abs(each[each != 0]), 0.5) if each.any() else 1 for each in columns]
        bent = [
            np.arcsinh(each / scale) if len(each) else np.zeros(1) for each, scale in zip(columns, scales, strict=True)
        ]
        gains = [1 / max(each.std(), 0.2) if np.ptp(each) else 0 for each in bent]
        scales, means, gains = np.array([scales, [each.mean() for each in bent], gains], np.float32)
        return cls(np.array(names), scales, means, gains, np.array(types, dtype=str))

    def encode(self, lists: Shortlist, types: np.ndarray) -> np.ndarray:
        """`types` has one for each of the presentation's resources."""
        signals = lists.values.take([lists.names.index(name) for name in self.names.tolist()], axis=-1)
        inputs = np.empty((*lists.real.shape, len(self.names) + len(self.types)), np.float32)
        standard = ((np.arcsinh(signals / self.scales) - self.means) * self.gains).clip(-FURTHEST, FURTHEST)
        inputs[..., : len(self.names)] = np.where(np.isnan(standard), 0, standard)
        inputs[..., len(self.names) :] = (types[:, None] == self.types)[lists.resources]
        return inputs


@dataclass(frozen=True, eq=False)
class Network:
    encoder: Encoder
    weights: dict[str, np.ndarray]

    def scores(self, lists: Shortlist, types: np.ndarray) -> np.ndarray:
        return np.where(lists.real, forward(self.weights, self.encoder.encode(lists, types), lists.attention), -np.inf)

    def contributions(self, lists: Shortlist, types: np.ndarray) -> dict[str, np.ndarray]:
        """By signal. They add up to how far each candidate scores above the mean candidate of its list.

        This is DeepLIFT's rescale rule (Shrikumar et al., ICML 2017): each unit is replaced by the straight line
        through its values at the two.
        """
        weights, inputs = self.weights, self.encoder.encode(lists, types)
        usual = (lists.real / lists.real.sum(axis=1, keepdims=True).clip(min=1)).astype(np.float32)[:, None] @ inputs
        first = [each @ weights["first"] + weights["first_bias"] for each in (inputs, usual)]
        context = (lists.attention[:, None] @ first[0].clip(min=0)) @ weights["context"] + weights["second_bias"]
        second = [each.clip(min=0) @ weights["second"] + context for each in first]
        slopes = ((_slope(*second) * weights["last"]) @ weights["second"].T * _slope(*first)) @ weights["first"].T
        parts, count = (slopes + weights["direct"]) * (inputs - usual), len(self.encoder.names)
        by_signal = dict(zip(self.encoder.names.tolist(), np.moveaxis(parts[..., :count], -1, 0), strict=True))
        return by_signal | {"type.itself": parts[..., count:].sum(axis=-1)}

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        return self.encoder._asdict() | self.weights

    @classmethod
    def of(cls, arrays: dict[str, np.ndarray]) -> "Network":
        weights = dict(arrays)
        return cls(Encoder(*map(weights.pop, Encoder._fields)), weights)


def _slope(at: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Of a rectifier, between two points."""
    return (at.clip(min=0) - reference.clip(min=0)) / np.where(at == reference, 1, at - reference)
