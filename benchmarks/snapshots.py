"""Operations on a trainer's snapshot, for benchmarks that have no database."""

from dataclasses import replace

import numpy as np

from learngraph.ontology import Label, Link
from learngraph.ontology.snapshot import Edges, Snapshot

SHARED_LABELS = Label.GENDER, Label.REGION, Label.EDUCATION, Label.AGE_BAND, Label.ACTIVITY_TYPE, Label.ASSESSMENT_TYPE


def replicate_snapshot(snapshot: Snapshot, copy_count: int) -> Snapshot:
    """Return `copy_count` copies that share only their `SHARED_LABELS`. The first keeps its ids and indices."""
    prefixes = ["", *(f"{copy}/" for copy in range(1, copy_count))]
    ids, nodes, edges = dict(snapshot.ids), dict(snapshot.nodes), {}
    strides = {label: 0 if label in SHARED_LABELS else len(own) for label, own in ids.items()}
    for label, own in snapshot.ids.items():
        if label not in SHARED_LABELS:
            ids[label] = np.concatenate([prefix + own for prefix in prefixes])
            nodes[label] = {name: np.tile(values, copy_count) for name, values in nodes[label].items()}
            if (names := snapshot.nodes[label].get("name")) is not None:
                # A name that is the id means "no title", and knowledge points of one name would be aligned.
                is_key = (names == own) | (label == Label.KNOWLEDGE_POINT)
                nodes[label]["name"] = np.concatenate([np.where(is_key, prefix + names, names) for prefix in prefixes])
    for link, own in snapshot.edges.items():
        edges[link] = Edges(
            np.concatenate([own.sources + copy * strides[link.source] for copy in range(copy_count)]),
            np.concatenate([own.targets + copy * strides[link.target] for copy in range(copy_count)]),
            {name: np.tile(values, copy_count) for name, values in own.properties.items()},
        )
    return Snapshot(ids, edges, nodes, snapshot.timelines * copy_count)


def filter_edges(snapshot: Snapshot, link: Link, mask: np.ndarray) -> Snapshot:
    """Return the snapshot with only those edges of `link` for which `mask` is True."""
    edges = snapshot.edges[link]
    properties = {
        name: values[mask.repeat(np.asarray(edges.properties.get(f"{name}_lengths", 1), int))]
        for name, values in edges.properties.items()
    }
    return replace(snapshot, edges=snapshot.edges | {link: Edges(edges.sources[mask], edges.targets[mask], properties)})
