"""The little in which numpy and torch differ, so that one formula serves on the CPU and trains on any device."""

from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

Array = Any
"""Of whichever library is in use."""


def library(array: Array) -> ModuleType:
    return np if isinstance(array, np.ndarray) else import_module("torch")


def sum_by(group: Array, values: Array, groups: int) -> Array:
    if isinstance(values, np.ndarray):
        return np.bincount(group, values, groups)
    return values.new_zeros(groups).index_add_(0, group, values)  # its bincount would wait for the GPU


def sigmoid(x: Array) -> Array:
    return (1 + library(x).tanh(x / 2)) / 2
