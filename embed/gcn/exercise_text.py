"""A vector for each exercise, from word2vec over the bank's own text (Sun, Liang and Niu 2021, section 3.1.2)."""

from collections.abc import Sequence

import numpy as np

from ...ontology.text import words
from ..words import WordVectors

DIMENSION = 512


def exercise_vectors(stems: Sequence[str], analyses: Sequence[str], seed: int, device: str) -> np.ndarray:
    """A row for each exercise, which is zero if it has no words."""
    from ..word2vec import train_word2vec  # Here, because torch takes seconds to import.

    exercises = [[part for part in map(words, texts) if part] for texts in zip(stems, analyses, strict=True)]
    sentences = list(dict.fromkeys(part for parts in exercises for part in parts))  # a duplicate is read once
    if not sentences:
        return np.zeros((len(exercises), DIMENSION), np.float32)
    vectors = train_word2vec(sentences, DIMENSION, seed, device)
    return np.array([mean_of_parts(parts, vectors) for parts in exercises], np.float32)


def mean_of_parts(parts: Sequence[Sequence[str]], vectors: WordVectors) -> np.ndarray:
    """ST = (SQ + SA) / 2, each the mean of its words' vectors (equations 1 and 2). A missing part is left out."""
    return np.mean([vectors.compute_mean(part) for part in parts] or [np.zeros(vectors.vectors.shape[1])], axis=0)
