"""Entity alignment (TransD fusion, section 3.1.1): one knowledge point under several spellings."""

import unicodedata
from collections.abc import Iterable

import numpy as np


def canonical(name: str) -> str:
    """A name without its letter case, character width and spacing."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def align(names: Iterable[str]) -> np.ndarray:
    """For each name, the position of the first that has the same canonical form. A blank name stands alone."""
    first: dict[str | int, int] = {}
    return np.array([first.setdefault(canonical(name) or at, at) for at, name in enumerate(names)], dtype=int)
