"""Training `transd`: a vector for each part of the course graph. Learners have no part in it."""

from dataclasses import asdict

import numpy as np

from ...errors import UnsupportedError
from ...ontology import ENTITIES, Label
from ...ontology.model import Model, Trained, Vectors
from ...ontology.snapshot import Needs, Snapshot
from ..device import pick_device
from ..options import Training
from ..triples import COURSE_LINKS, course_triples, number_entities
from .settings import VECTORS

ITEMS = Label.RESOURCE, Label.EXERCISE
SUBJECTS = Label.CHAPTER, Label.KNOWLEDGE_POINT
"""What tells one item of a presentation from another."""


def needs(training: Training) -> Needs:
    return Needs(dict.fromkeys(COURSE_LINKS, ()), {Label.KNOWLEDGE_POINT: ("name",)})


def train(snapshot: Snapshot, training: Training) -> Trained:
    _require_course_graph(snapshot)
    from .fitting import train_transd  # Here, because torch takes seconds to import.

    settings = training.transd
    entity_of = number_entities(snapshot)
    triples = course_triples(snapshot, entity_of)
    rows, _ = train_transd(triples, settings, np.random.default_rng(training.seed), pick_device(training.device))

    linked = np.unique(triples.rows[:, [0, 2]])
    vectors = {}
    for label, entities in entity_of.items():
        if ENTITIES[label].searchable and (kept := np.isin(entities, linked)).any():
            vectors[label] = Vectors(snapshot.ids[label][kept], rows[entities[kept], : settings.dimension])
    aligned = sum(map(len, entity_of.values())) - triples.entities
    return Trained(
        Model("transd", asdict(settings) | {"seed": training.seed}, {}),
        vector_property=VECTORS,
        vectors=vectors,
        summary=f"TransD vectors on {sum(len(ids) for ids, _ in vectors.values()):,} nodes, from "
        f"{len(triples.rows):,} triples; knowledge points aligned with another: {aligned:,}",
    )


def _require_course_graph(snapshot: Snapshot) -> None:
    if not any(
        len(edges) for link, edges in snapshot.edges.items() if link.source in ITEMS and link.target in SUBJECTS
    ):
        raise UnsupportedError("there is no course graph, as no resource or exercise has a chapter or a concept")
