"""What `multiscale` reads from a snapshot: descriptions, and who opened what in which order."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...ontology import HAS_REGISTRATION, HAS_TYPE, INTERACTIONS, OFFERS, REGISTERS_FOR, Label, Link, Relation, link
from ...ontology.snapshot import Needs, Snapshot
from .descriptions import Bags, Description

BACKGROUND = (
    link(Label.LEARNER, Relation.LIVES_IN, Label.REGION),
    link(Label.LEARNER, Relation.HAS_EDUCATION, Label.EDUCATION),
    link(Label.LEARNER, Relation.IN_AGE_BAND, Label.AGE_BAND),
)
OF_COURSE = link(Label.PRESENTATION, Relation.BELONGS_TO, Label.COURSE)
IN_CHAPTER = link(Label.RESOURCE, Relation.BELONGS_TO, Label.CHAPTER)
CONTAINS = link(Label.RESOURCE, Relation.CONTAINS, Label.KNOWLEDGE_POINT)

NEEDS = Needs(
    {INTERACTIONS: ("first",)}
    | dict.fromkeys(
        (*BACKGROUND, HAS_REGISTRATION, REGISTERS_FOR, OF_COURSE, OFFERS, IN_CHAPTER, HAS_TYPE, CONTAINS), ()
    ),
    {
        Label.RESOURCE: ("name", "text", "position", "duration"),
        Label.CHAPTER: ("position",),
        Label.KNOWLEDGE_POINT: ("name",),
    },
)


class Histories(NamedTuple):
    """The activity in one presentation. `learners` and `resources` are positions in the snapshot."""

    learners: np.ndarray
    resources: np.ndarray
    opens: np.ndarray
    """Positions in `resources`: each learner's in the order of first opening, one learner after another."""
    lengths: np.ndarray


def describe_learners(snapshot: Snapshot) -> list[Bags]:
    values = {each.relation.value: _targets(snapshot, each, snapshot.ids[each.target]) for each in BACKGROUND}
    return [dict(zip(values, own, strict=True)) for own in zip(*values.values(), strict=True)]


def describe_resources(snapshot: Snapshot) -> list[Description]:
    ids, nodes = snapshot.ids, snapshot.nodes
    course_of = _targets(snapshot, OF_COURSE, ids[Label.COURSE])
    runs = _targets(snapshot, OFFERS, np.arange(len(course_of)))
    places = _targets(snapshot, IN_CHAPTER, nodes[Label.CHAPTER]["position"])
    return list(
        map(
            Description,
            ids[Label.RESOURCE].tolist(),
            *(nodes[Label.RESOURCE][name].tolist() for name in NEEDS.nodes[Label.RESOURCE]),
            _targets(snapshot, HAS_TYPE, ids[Label.ACTIVITY_TYPE]),
            ([course for run in own for course in course_of[run]] for own in runs),
            _targets(snapshot, IN_CHAPTER, ids[Label.CHAPTER]),
            (np.fmin.reduce([np.nan, *own]) for own in places),
            _targets(snapshot, CONTAINS, nodes[Label.KNOWLEDGE_POINT]["name"]),
        )
    )


def histories(snapshot: Snapshot, by_time: bool, rng: np.random.Generator) -> Iterator[Histories]:
    """Of each presentation with a choice to learn from. Opens with no time come first, and ties in a random order."""
    opens, placed = snapshot.edges[INTERACTIONS], snapshot.edges[OFFERS]
    has, registers = snapshot.edges[HAS_REGISTRATION], snapshot.edges[REGISTERS_FOR]
    times, tiebreaks = np.nan_to_num(opens.properties["first"]) * by_time, rng.random(len(opens))
    shape = len(snapshot.ids[Label.LEARNER]), len(snapshot.ids[Label.RESOURCE])
    # Each presentation reads only its own learners' rows, so the cost does not grow with presentations times edges.
    edge_indices = sparse.csr_array((np.arange(len(opens)), (opens.sources, opens.targets)), shape)
    for run in np.unique(placed.targets):
        registered = np.unique(has.sources[np.isin(has.targets, registers.sources[registers.targets == run])])
        own = edge_indices[registered].data
        own = own[np.isin(opens.targets[own], placed.sources[placed.targets == run])]
        own = own[np.lexsort((tiebreaks[own], times[own], opens.sources[own]))]
        resources, columns = np.unique(opens.targets[own], return_inverse=True)
        if len(resources) > 1:
            learners, lengths = np.unique(opens.sources[own], return_counts=True)
            yield Histories(learners, resources, columns, lengths)


def _targets(snapshot: Snapshot, of: Link, values: np.ndarray) -> list[list]:
    """For each source node, the values of its targets."""
    edges, lists = snapshot.edges[of], [[] for _ in snapshot.ids[of.source]]
    for source, value in zip(edges.sources.tolist(), values[edges.targets].tolist(), strict=True):
        lists[source].append(value)
    return lists
