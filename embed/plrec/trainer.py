"""Training PLRec-KL: node2vec over all the loaded facts, and learning styles from clicks."""

from dataclasses import asdict

import numpy as np
from scipy import sparse

from ...ontology import (
    ANSWERS,
    COMPLETIONS,
    HAS_TYPE,
    INTERACTIONS,
    LINKS,
    Label,
    Relation,
    link,
)
from ...ontology.model import Model, Trained, Vectors
from ...ontology.snapshot import Needs, Snapshot
from ...progress import step
from ..options import Training
from .node2vec import node2vec
from .settings import VECTORS
from .style_features import click_shares, feature_of_types
from .styles import NO_STYLE, fit_styles
from .weights import UNIT_USES, edge_weights

USES = {INTERACTIONS: "clicks", ANSWERS: "attempts"}
HAS_STYLE = link(Label.LEARNER, Relation.HAS_STYLE, Label.LEARNING_STYLE)


def needs(training: Training) -> Needs:
    loaded = (
        each
        for each in LINKS
        if not each.learned and each != COMPLETIONS and (training.plrec.with_gender or each.target != Label.GENDER)
    )
    return Needs({each: (USES[each],) if each in USES else () for each in loaded})


def train(snapshot: Snapshot, training: Training) -> Trained:
    settings = training.plrec
    feature_of = feature_of_types(settings.activity_types)
    vectors = _node_vectors(snapshot, training)
    with step("Finding learning styles"):
        shares = learner_shares(snapshot, feature_of)
        styles = fit_styles(shares, settings.styles, training.seed)
        style_of = styles.classify(shares)

    styled = style_of != NO_STYLE
    nodes = {"id": styles.names.tolist(), "name": styles.names.tolist(), "centroid": styles.centroids.tolist()}
    edges = {"source": snapshot.ids[Label.LEARNER][styled].tolist(), "target": styles.names[style_of[styled]].tolist()}
    stored = asdict(settings) | {"activity_types": feature_of, "seed": training.seed}
    return Trained(
        Model("plrec", stored, styles.to_arrays()),
        vector_property=VECTORS,
        vectors=vectors,
        nodes={Label.LEARNING_STYLE: nodes},
        edges={HAS_STYLE: edges},
        summary=f"node2vec vectors on {sum(len(ids) for ids, _ in vectors.values()):,} nodes; "
        f"learning styles: {', '.join(styles.names) or 'none, as no clicks are on resources of a known type'}",
    )


def _node_vectors(snapshot: Snapshot, training: Training) -> dict[Label, Vectors]:
    """Number the nodes of all labels as one graph, embed it, and keep the vectors of the nodes that have an edge."""
    *starts, nodes = np.cumsum([0, *map(len, snapshot.ids.values())]).tolist()
    first = dict(zip(snapshot.ids, starts, strict=True))
    links = snapshot.edges.items()
    sources = np.concatenate([edges.sources + first[each.source] for each, edges in links])
    targets = np.concatenate([edges.targets + first[each.target] for each, edges in links])
    uses = np.concatenate(
        [edges.properties[USES[each]] if each in USES else np.full(len(edges), UNIT_USES) for each, edges in links]
    )
    rows = node2vec(
        sources, targets, edge_weights(uses), nodes, training.plrec.node2vec, training.seed, training.device
    )

    walked = np.zeros(nodes, dtype=bool)
    walked[sources] = walked[targets] = True
    kept = {label: np.flatnonzero(walked[first[label] :][: len(ids)]) for label, ids in snapshot.ids.items()}
    return {label: Vectors(snapshot.ids[label][at], rows[at + first[label]]) for label, at in kept.items() if len(at)}


def learner_shares(snapshot: Snapshot, feature_of: dict[str, str]) -> np.ndarray:
    opened, typed = snapshot.edges[INTERACTIONS], snapshot.edges[HAS_TYPE]
    shape = len(snapshot.ids[Label.LEARNER]), len(snapshot.ids[Label.RESOURCE])
    types = np.full(shape[1], None)
    types[typed.sources] = snapshot.ids[Label.ACTIVITY_TYPE][typed.targets]
    clicks = sparse.csr_array((opened.properties["clicks"], (opened.sources, opened.targets)), shape)
    return click_shares(clicks, types.tolist(), feature_of)
