"""node2vec (Grover and Leskovec 2016): a vector for each node, from skip-gram over biased random walks."""

import math
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from ...progress import step
from ..device import fit_batch, pick_device
from .settings import Node2VecSettings

if TYPE_CHECKING:
    import torch

FEWEST_WALKS = 8192  # A small graph gets more walks a node than it asks for, or it would see too few updates.
WALKS_AT_ONCE = 16_384  # Walks are made and used a part at a time, so memory does not grow with their number.
STEP_COUNT = 256  # More segments make larger batches, within the next three bounds, and only then more steps.
MIN_BATCH_SIZE, MAX_CPU_BATCH_SIZE, MAX_BATCH_SIZE = 256, 1024, 8192


def node2vec(
    sources: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
    nodes: int,
    settings: Node2VecSettings,
    seed: int,
    device: str,
) -> np.ndarray:
    """Embed the undirected graph with these edges: one float32 row a node, to be compared by cosine.

    A node with no edges keeps its random start, so it resembles nothing, yet no row is zero.
    """
    # Numba and torch take seconds to import, and recommending imports this module.
    import torch

    from ..skipgram import BYTES_PER_NUMBER, NOISE_COUNT, SEGMENT_LENGTH, Loss, SkipGram
    from .walks import adjacency, random_walks

    processor = pick_device(device)
    rng = np.random.default_rng(seed)
    graph = adjacency(sources, targets, weights, nodes)
    linked = np.flatnonzero(np.diff(graph.offsets))
    rounds = max(settings.walks, math.ceil(FEWEST_WALKS / max(len(linked), 1)))
    starts = rng.permuted(np.tile(linked, (rounds, 1)), axis=1).ravel()
    chunks = np.array_split(starts, math.ceil(len(starts) / WALKS_AT_ONCE)) if len(starts) else []

    # A walk is cut into equal segments, and the few nodes left over are dropped.
    segments_per_walk = max(settings.length // max(SEGMENT_LENGTH, 2 * settings.window), 1)
    length = settings.length // segments_per_walk
    loss = Loss(length, settings.window, settings.negatives, processor)
    model = SkipGram(nodes, settings.dimension, loss, rng, processor)
    batch_size = _choose_batch_size(
        len(starts) * segments_per_walk, BYTES_PER_NUMBER * (length + NOISE_COUNT) * settings.dimension, processor
    )
    spans = pairwise(np.linspace(0, 1, len(chunks) + 1).tolist())
    with step("Training node2vec", len(starts)) as advance:
        for chunk, progress in zip(chunks, spans, strict=True):
            walks = torch.from_numpy(random_walks(graph, chunk, settings.length, settings.p, settings.q, rng))
            segments = walks.to(processor)[:, : segments_per_walk * length].long().reshape(-1, length)
            model.fit_chunk(segments, batch_size, progress)
            advance(len(chunk))
    return model.get_vectors()


def _choose_batch_size(segment_count: int, bytes_per_segment: int, device: "torch.device") -> int:
    """Return a round number, so that threads split a batch at SIMD boundaries, whatever the thread count."""
    size = min(max(segment_count // STEP_COUNT // MIN_BATCH_SIZE, 1) * MIN_BATCH_SIZE, MAX_BATCH_SIZE)
    return fit_batch(device, min(size, MAX_CPU_BATCH_SIZE), bytes_per_segment, size)
