"""What `multiscale` knows of resources and learners."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...ontology.text import words

MOST_WORDS = {"title": 16, "text": 48, "concepts": 24}
MOST_CHARACTERS = 20_000
"""Of a text. No more is read, even by word2vec."""
PERIODS = 3 * 2.0 ** np.arange(8)
NUMBERS = 3 * 2 * len(PERIODS)

Bags = Mapping[str, Sequence[str]]
"""Under each field's name, some values or words."""


class Description(NamedTuple):
    """The loaded facts about a resource. A missing text is empty, and a missing number None or NaN."""

    id: str
    title: str = ""
    text: str = ""
    position: float | None = None
    duration: float | None = None
    types: Sequence[str] = ()
    courses: Sequence[str] = ()
    chapters: Sequence[str] = ()
    chapter_position: float | None = None
    """The lowest, as each run of a course has chapters of its own."""
    concepts: Sequence[str] = ()
    """By name."""

    def attributes(self) -> Bags:
        """The id comes first, where training looks for it."""
        bags = {"type": self.types, "course": self.courses, "chapter": self.chapters, "concept": self.concepts}
        return {"id": [self.id]} | {field: sorted(set(values)) for field, values in bags.items()}

    def words(self) -> Bags:
        title = "" if self.title == self.id else self.title
        texts = title, self.text[:MOST_CHARACTERS], " ".join(sorted(set(self.concepts)))
        return dict(zip(MOST_WORDS, map(words, texts), strict=True))

    def numbers(self) -> np.ndarray:
        """Each as sines and cosines, in which "one further on" is the same turn everywhere. A missing one is zeros."""
        chapter, position, duration = np.array([self.chapter_position, self.position, self.duration], dtype=float)
        angles = 2 * np.pi * np.outer([chapter, position, np.log1p(abs(duration))], 1 / PERIODS)
        return np.nan_to_num([np.sin(angles), np.cos(angles)]).ravel()
