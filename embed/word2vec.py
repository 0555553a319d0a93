"""word2vec (Mikolov et al. 2013): skip-gram over sentences, which are subsampled, shuffled and packed into segments."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
import torch

from .device import fit_batch, pick_device
from .skipgram import BYTES_PER_NUMBER, NOISE_COUNT, SEGMENT_LENGTH, Loss, SkipGram
from .words import WordVectors

WINDOW = 5
NEGATIVES = 5
SUBSAMPLING_THRESHOLD = 1e-3
"""Occurrences of a word with a higher relative frequency are dropped at random."""
MIN_THRESHOLD_COUNT = 10
"""The threshold is at least this many occurrences: in a small corpus, every word has a high relative frequency."""
MIN_TOKEN_COUNT = 400_000
"""A small corpus takes more epochs, within the next two bounds, until training has read this many tokens."""
MIN_EPOCHS, MAX_EPOCHS = 5, 100
CHUNK_TOKEN_COUNT = 1_000_000
"""Epochs of a small corpus are packed together, up to this many tokens."""
MIN_STEP_COUNT = 128
"""A small corpus takes smaller batches, so that training has at least this many steps."""
MAX_BATCH_SIZE = 256


def train_word2vec(sentences: Sequence[Sequence[str]], dimension: int, seed: int, device: str) -> WordVectors:
    """Return a vector for every word, most frequent first. `sentences` must hold at least one word in all."""
    counts = dict(Counter(chain.from_iterable(sentences)).most_common())
    index_of = {word: index for index, word in enumerate(counts)}
    tokens = np.array([index_of[word] for sentence in sentences for word in sentence])
    lengths = np.array([len(sentence) for sentence in sentences])
    keep_probabilities = compute_keep_probabilities(np.array(list(counts.values())))[tokens]

    epoch_count = count_epochs(len(tokens))
    chunk_count = min(math.ceil(epoch_count * len(tokens) / CHUNK_TOKEN_COUNT), epoch_count)
    rng, processor = np.random.default_rng(seed), pick_device(device)
    model = SkipGram(len(counts), dimension, Loss(SEGMENT_LENGTH, WINDOW, NEGATIVES, processor), rng, processor)
    batch_size = _choose_batch_size(epoch_count * keep_probabilities.sum() / SEGMENT_LENGTH, dimension, processor)
    spans = pairwise(np.linspace(0, 1, chunk_count + 1).tolist())
    for epochs, progress in zip(np.array_split(range(epoch_count), chunk_count), spans, strict=True):
        order = np.concatenate([rng.permutation(len(lengths)) for _ in epochs])
        packed = pack_sentences(tokens, lengths, order, keep_probabilities, rng)
        segments, sentence_ids = (torch.from_numpy(array).to(processor) for array in packed)
        model.fit_chunk(segments, batch_size, progress, sentence_ids)
    return WordVectors(index_of, model.get_vectors())


def count_epochs(token_count: int) -> int:
    return int(np.clip(MIN_TOKEN_COUNT // token_count, MIN_EPOCHS, MAX_EPOCHS))


def compute_keep_probabilities(counts: np.ndarray) -> np.ndarray:
    """Return the probability that subsampling keeps an occurrence of each word: √r + r, r = threshold / frequency."""
    ratios = max(SUBSAMPLING_THRESHOLD * counts.sum(), MIN_THRESHOLD_COUNT) / counts
    return np.minimum(np.sqrt(ratios) + ratios, 1)


def pack_sentences(
    tokens: np.ndarray, lengths: np.ndarray, order: np.ndarray, keep_probabilities: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Concatenate the subsampled sentences listed in `order`, and cut the result into rows of `SEGMENT_LENGTH`.

    `tokens` holds all sentences end to end, with these `lengths`. Returns the rows and each position's sentence id.
    A padding position has an id of its own, so it is in no pair.
    """
    sentence_ids = np.repeat(np.arange(len(order)), lengths[order])
    shifts = lengths.cumsum()[order] - lengths[order].cumsum()
    indices = np.arange(len(sentence_ids)) + shifts[sentence_ids]
    is_kept = rng.random(len(indices)) < keep_probabilities[indices]
    padding = np.arange(-is_kept.sum() % SEGMENT_LENGTH)
    return (
        np.concatenate([tokens[indices[is_kept]], np.zeros_like(padding)]).reshape(-1, SEGMENT_LENGTH),
        np.concatenate([sentence_ids[is_kept], -1 - padding]).reshape(-1, SEGMENT_LENGTH),
    )


def _choose_batch_size(segment_count: float, dimension: int, device: torch.device) -> int:
    """Return a power of two, so that threads split a batch at SIMD boundaries, whatever the thread count."""
    size = min(2 ** int(math.log2(max(segment_count / MIN_STEP_COUNT, 1))), MAX_BATCH_SIZE)
    return fit_batch(device, size, BYTES_PER_NUMBER * (SEGMENT_LENGTH + NOISE_COUNT) * dimension)
