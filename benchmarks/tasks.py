"""A held-out task for each trainer, built from its snapshot alone."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from metrics import compute_link_auc
from sklearn.metrics import roc_auc_score
from snapshots import filter_edges

from learngraph.embed.default.model import NETWORK, DefaultModel
from learngraph.embed.gcn.model import MasteryModel
from learngraph.embed.gcn.trainer import read_attempts
from learngraph.ontology import ANSWERS, INTERACTIONS, OFFERS, Label, Link, Relation, link
from learngraph.ontology.model import Trained
from learngraph.ontology.snapshot import Snapshot

HELD_OUT_FRACTION = 0.1
NEXT_OPEN_COUNT = 10
CONTAINS = link(Label.RESOURCE, Relation.CONTAINS, Label.KNOWLEDGE_POINT)


class Task(NamedTuple):
    training_snapshot: Snapshot
    metric: str
    score: Callable[[Trained], float]


class LinkSplit(NamedTuple):
    training_snapshot: Snapshot
    pairs: np.ndarray
    """Rows of a source index, a target index and a label."""


def split_links(snapshot: Snapshot, of: Link, rng: np.random.Generator) -> LinkSplit:
    """Hold out edges of the link `of`, and pair each with a target that its source has no edge to.

    Where edges have a time, some sources lose their later half, and the next few are the positives. Otherwise the
    edges are random. A resource's negative is from the same presentation.
    """
    edges, target_count = snapshot.edges[of], len(snapshot.ids[of.target])
    sources, targets = edges.sources.astype(int), edges.targets.astype(int)
    is_held_out = is_positive = rng.random(len(edges)) < HELD_OUT_FRACTION
    if "first" in edges.properties:
        counts, ranks = np.bincount(sources), np.lexsort((edges.properties["first"], sources)).argsort()
        past_cut = ranks - (counts.cumsum() - counts // 2)[sources]
        is_held_out = (rng.random(len(counts)) < HELD_OUT_FRACTION)[sources] & (past_cut >= 0)
        is_positive = is_held_out & (past_cut < NEXT_OPEN_COUNT)

    groups = np.zeros(target_count, int)
    if of.target == Label.RESOURCE:
        groups[snapshot.edges[OFFERS].sources] = snapshot.edges[OFFERS].targets
    sizes, own_groups = np.bincount(groups), groups[targets[is_positive]]
    drawn = groups.argsort(kind="stable")[(sizes.cumsum() - sizes)[own_groups] + rng.integers(sizes[own_groups])]
    is_negative = ~np.isin(sources[is_positive] * target_count + drawn, sources * target_count + targets)
    positives = np.column_stack([sources, targets, np.ones_like(sources)])[is_positive]
    negatives = np.column_stack([sources[is_positive], drawn, np.zeros_like(drawn)])[is_negative]
    return LinkSplit(filter_edges(snapshot, of, ~is_held_out), np.vstack([positives, negatives]))


def build_task(model: str, snapshot: Snapshot) -> Task:
    rng = np.random.default_rng(0)
    if model == "default":
        return Task(snapshot, "nDCG@10", _get_validation_ndcg)
    if model == "gcn":
        return _build_answer_task(snapshot, rng)
    return _build_link_task(snapshot, CONTAINS if model == "transd" else INTERACTIONS, rng)


def count_examples(model: str, snapshot: Snapshot) -> int:
    """Return the size of what `build_task` holds out from."""
    if model == "default":
        return sum(len(timeline.activity.visits.time) for timeline in snapshot.timelines)
    return len(snapshot.edges[{"gcn": ANSWERS, "transd": CONTAINS}.get(model, INTERACTIONS)])


def _build_link_task(snapshot: Snapshot, of: Link, rng: np.random.Generator) -> Task:
    training_snapshot, pairs = split_links(snapshot, of, rng)

    def score(trained: Trained) -> float:
        ends = []
        for label, indices in zip((of.source, of.target), pairs.T[:2], strict=True):
            ids, rows = trained.vectors[label]
            row_of = {node: row for row, node in enumerate(ids.tolist())}
            padded = np.pad(rows, ((0, 1), (0, 0)))  # The last row stands for a node with no vector.
            ends.append(padded[[row_of.get(node, -1) for node in snapshot.ids[label][indices].tolist()]])
        return compute_link_auc(*ends, pairs[:, 2])

    return Task(training_snapshot, "link AUC", score)


def _build_answer_task(snapshot: Snapshot, rng: np.random.Generator) -> Task:
    is_held_out = rng.random(len(snapshot.edges[ANSWERS])) < HELD_OUT_FRACTION
    training_snapshot = filter_edges(snapshot, ANSWERS, ~is_held_out)
    held_out = read_attempts(filter_edges(snapshot, ANSWERS, is_held_out)).first()

    def score(trained: Trained) -> float:
        estimates = MasteryModel.from_arrays(trained.model.arrays).estimate(read_attempts(training_snapshot))
        return float(roc_auc_score(held_out.correct, np.array(list(estimates))[held_out.learner, held_out.exercise]))

    return Task(training_snapshot, "answer AUC", score)


def _get_validation_ndcg(trained: Trained) -> float:
    """The trainer's own validation of the network, in the pacing mode with the most lists."""
    verdicts = sorted(DefaultModel.of(trained.model).verdicts.values(), key=lambda verdict: -verdict.lists)
    return next((verdict.ndcg[NETWORK] for verdict in verdicts if NETWORK in verdict.ndcg), np.nan)
