"""From the values of attributes to arrays of numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .descriptions import Bags

MOST_VALUES = 32
"""Of one attribute, such as a resource's concepts."""


@dataclass(frozen=True)
class Vocabulary:
    """Numbers the values of some fields from 1. 0 is padding, and stands for any value that is not known."""

    values: dict[str, list[str]]

    @classmethod
    def of(cls, nodes: Sequence[Bags], fewest: int = 1) -> "Vocabulary":
        """The values that at least `fewest` nodes have. One that they all have tells nothing, and is left out."""
        values: dict[str, list[str]] = {}
        counts = Counter((field, value) for bags in nodes for field, bag in bags.items() for value in bag)
        for (field, value), count in counts.items():
            if fewest <= count < len(nodes):
                values.setdefault(field, []).append(value)
        return cls(values)

    def __len__(self) -> int:
        return 1 + len(self._number_of)

    def encode(self, nodes: Sequence[Bags]) -> np.ndarray:
        """Nodes by fields by values."""
        known = self._number_of
        bags = [
            [known[field, value] for value in node.get(field, ()) if (field, value) in known][:MOST_VALUES]
            for node in nodes
            for field in self.values
        ]
        width = max([1, *map(len, bags)])
        return padded(bags, width).reshape(len(nodes), len(self.values), width)

    @cached_property
    def _number_of(self) -> dict[tuple[str, str], int]:
        pairs = ((field, value) for field in self.values for value in self.values[field])
        return {pair: number for number, pair in enumerate(pairs, start=1)}


def padded(rows: Iterable[Sequence[int]], width: int) -> np.ndarray:
    """Each row cut, or filled up with 0, to the width."""
    return np.array([[*row[:width], *[0] * (width - len(row))] for row in rows], dtype=np.int64).reshape(-1, width)
