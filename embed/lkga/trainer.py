"""Training `lkga` from a snapshot. All that it knows of a learner is what they opened, and in which order."""

from dataclasses import asdict

import numpy as np
from scipy import sparse

from ...errors import UnsupportedError
from ...ontology import HAS_TYPE, INTERACTIONS, OFFERS, Label
from ...ontology.model import Model, Trained, Vectors
from ...ontology.schema import NO_TIME, WEEK
from ...ontology.snapshot import Needs, Snapshot
from ..device import pick_device
from ..options import Training
from ..triples import COURSE_LINKS, Triples, course_triples, number_entities
from .data import Clicks
from .prediction import Prediction
from .settings import VECTORS, Target

GRAPH_LINKS = [*COURSE_LINKS, HAS_TYPE]


def needs(training: Training) -> Needs:
    edges = dict.fromkeys(GRAPH_LINKS, ()) | {INTERACTIONS: ("first",)}
    return Needs(edges, {Label.KNOWLEDGE_POINT: ("name",), Label.PRESENTATION: ("ends",)})


def train(snapshot: Snapshot, training: Training) -> Trained:
    settings = training.lkga
    clicks = read_clicks(snapshot, settings.target)
    from .examples import hold_out  # Here, because torch takes seconds to import.
    from .fitting import Trainer

    kept, validation = hold_out(clicks, training.seed)
    trainer = Trainer(kept, settings, training.seed, pick_device(training.device))
    epoch = trainer.fit(validation)

    # A Learner node has one vector, so here a learner's courses count together.
    opens, found = snapshot.edges[INTERACTIONS], trainer.represent(clicks.opened)
    active, learner_of = np.unique(opens.sources, return_inverse=True)
    shares = 1 / np.bincount(learner_of).astype(np.float32)[learner_of]
    opened = sparse.csr_array((shares, (learner_of, opens.targets)), (len(active), clicks.resources))
    weight, bias = trainer.network.wa.cpu().numpy(), trainer.network.za.cpu().numpy()
    learners = Prediction(np, settings, weight, bias).learners(opened @ found.contributions)
    learners, resources = for_cosine(learners, found.resources)
    arrays = {
        "resources": np.array(snapshot.ids[Label.RESOURCE].tolist()),
        "contributions": found.contributions,
        "weight": weight,
        "bias": bias,
    }
    return Trained(
        Model("lkga", asdict(settings) | {"seed": training.seed}, arrays),
        vector_property=VECTORS,
        vectors={
            Label.LEARNER: Vectors(snapshot.ids[Label.LEARNER][active], learners),
            Label.RESOURCE: Vectors(snapshot.ids[Label.RESOURCE], resources),
        },
        summary=f"LKGA vectors on {len(learners):,} learners and {len(resources):,} resources, from "
        f"{len(opens):,} opens and {len(clicks.graph.rows):,} triples; kept epoch {epoch} of {settings.epochs}",
    )


def for_cosine(learners: np.ndarray, resources: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One more dimension makes all resources equally long, so that a learner's cosines rank as inner products do."""
    squares = np.square(resources).sum(axis=1)
    return np.pad(learners, ((0, 0), (0, 1))), np.column_stack([resources, np.sqrt(squares.max() - squares)])


def read_clicks(snapshot: Snapshot, target: Target) -> Clicks:
    """A learner is numbered once for each course, as a list is made from what they opened in its own."""
    opens, offers = snapshot.edges[INTERACTIONS], snapshot.edges[OFFERS]
    course_of = _courses(snapshot)
    keys = opens.sources.astype(int) * len(course_of) + course_of[opens.targets]
    distinct, learner_of = np.unique(keys, return_inverse=True)
    if len(distinct) == len(opens):
        raise UnsupportedError("no learner has opened two resources of a course")

    first = np.nan_to_num(opens.properties["first"].astype(float), nan=NO_TIME)
    # Once every presentation is over nothing comes next, and what is left to recommend is what a learner missed.
    over = (snapshot.nodes[Label.PRESENTATION]["ends"].astype(float) <= first.max() + WEEK).all()
    wanted = target == "next" or (target == "auto" and not over)
    in_order = np.bincount(learner_of, ~(wanted & (first != NO_TIME))) == 0
    return Clicks(
        len(distinct),
        len(course_of),
        np.column_stack([learner_of, opens.targets])[np.lexsort((first, learner_of))],
        in_order,
        np.column_stack([offers.targets, offers.sources]).astype(int),
        _knowledge_graph(snapshot),
    )


def _courses(snapshot: Snapshot) -> np.ndarray:
    """A number for each resource, the same throughout the presentations that share any."""
    from scipy.sparse.csgraph import connected_components  # Here, as recommending imports this module.

    offers, resources = snapshot.edges[OFFERS], len(snapshot.ids[Label.RESOURCE])
    nodes = resources + len(snapshot.ids[Label.PRESENTATION])
    ties = sparse.coo_array((np.ones(len(offers)), (offers.sources, resources + offers.targets)), (nodes, nodes))
    return connected_components(ties, directed=False)[1][:resources]


def _knowledge_graph(snapshot: Snapshot) -> Triples:
    """With a relation for each link, and the resources as its first entities."""
    ids = {Label.RESOURCE: snapshot.ids[Label.RESOURCE]} | snapshot.ids
    del ids[Label.LEARNER]
    course = Snapshot(ids, {each: snapshot.edges[each] for each in GRAPH_LINKS}, snapshot.nodes)
    return course_triples(course, number_entities(course), {each: at for at, each in enumerate(GRAPH_LINKS)})
