"""The course graph as triples (head, relation, tail) of numbered entities."""

from dataclasses import dataclass

import numpy as np

from ..ontology import LINKS, Label, Link, Relation
from ..ontology.snapshot import Snapshot
from .alignment import align

RELATIONS = Relation.BELONGS_TO, Relation.CONTAINS, Relation.PRECEDES, Relation.ASSOCIATES_WITH, Relation.SYNONYM_OF
COURSE_LINKS = [
    each for each in LINKS if each.relation in RELATIONS and not each.learned and each.source != Label.ASSESSMENT
]
RELATION_OF = {each: RELATIONS.index(each.relation) for each in COURSE_LINKS}


@dataclass(frozen=True, eq=False)
class Triples:
    rows: np.ndarray
    """A head, a relation and a tail in each; no two alike."""
    entities: int
    relations: int


def number_entities(snapshot: Snapshot) -> dict[Label, np.ndarray]:
    """Each node's entity, by label. Aligned knowledge points share one."""
    entity_of, count = {}, 0
    for label, ids in snapshot.ids.items():
        aligned = align(snapshot.nodes[label]["name"]) if label == Label.KNOWLEDGE_POINT else np.arange(len(ids))
        distinct, numbers = np.unique(aligned, return_inverse=True)
        entity_of[label] = count + numbers
        count += len(distinct)
    return entity_of


def course_triples(
    snapshot: Snapshot, entity_of: dict[Label, np.ndarray], relation_of: dict[Link, int] = RELATION_OF
) -> Triples:
    parts = []
    for link, edges in snapshot.edges.items():
        heads, tails = entity_of[link.source][edges.sources], entity_of[link.target][edges.targets]
        parts.append(np.column_stack([heads, np.full(len(edges), relation_of[link]), tails]))
    rows = np.unique(np.vstack(parts), axis=0)
    entities = 1 + max(int(numbers.max(initial=0)) for numbers in entity_of.values())
    # A link between two spellings of one knowledge point says nothing once they are aligned.
    return Triples(rows[rows[:, 0] != rows[:, 2]], entities, 1 + max(relation_of.values()))
