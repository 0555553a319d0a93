"""What a trainer gives back."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .schema import Label, Link

Columns = dict[str, list[Any]]
"""A table by column name. It is not a data frame, so that training needs no polars."""


class Vectors(NamedTuple):
    ids: np.ndarray
    rows: np.ndarray


@dataclass(frozen=True)
class Model:
    """The part of a model that its `_Model` node holds: text and arrays, never a pickle."""

    name: str
    settings: dict[str, Any]
    arrays: dict[str, np.ndarray]


@dataclass(frozen=True)
class Trained:
    """A model, and what it writes on the graph in place of what its last version wrote."""

    model: Model
    vector_property: str = ""
    vectors: dict[Label, Vectors] = field(default_factory=dict)
    nodes: dict[Label, Columns] = field(default_factory=dict)
    edges: dict[Link, Columns] = field(default_factory=dict)
    summary: str = ""
    pulses: dict[str, bytes] = field(default_factory=dict)
    """By presentation: what serving would otherwise work out from the same facts at first use."""
