"""Checks of what a user chooses. Each takes the words that name the setting in its message."""

import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real

from ..errors import InputError

WIDEST_INDEXED_VECTOR = 4096


def whole(setting: str, value: object, least: int = 1) -> None:
    if not (isinstance(value, Integral) and int(value) >= least):
        raise InputError(f"{setting} must be a whole number of at least {least}, not {value!r}.")


def positive(setting: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise InputError(f"{setting} must be a finite number above 0, not {value!r}.")


def one_of(setting: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{setting} must be one of {', '.join(choices)}, not {value!r}.")


def known(kind: str, names: Iterable[str], choices: Collection[str]) -> None:
    if unknown := [name for name in names if name not in choices]:
        raise InputError(f"There is no {kind} called {unknown[0]!r}. Choose from: {', '.join(choices)}.")


def indexable(model: str, width: int) -> None:
    if width > WIDEST_INDEXED_VECTOR:
        raise InputError(
            f"Neo4j indexes vectors of up to {WIDEST_INDEXED_VECTOR} dimensions, and {model}'s would have {width}."
        )
