"""Training the exercise GCN: vectors from text, the exercise graph, the network, and each learner's personal graph."""

from collections.abc import Iterable
from dataclasses import asdict

import numpy as np
from scipy import sparse

from ...errors import UnsupportedError
from ...ontology import ANSWERS, HAS_REGISTRATION, REGISTERS_FOR, Label, Link, Relation, link
from ...ontology.model import Columns, Model, Trained, Vectors
from ...ontology.snapshot import Needs, Snapshot
from ...progress import step
from ..options import Training
from ..words import centred
from .attempts import Attempts
from .exercise_graph import link_exercises
from .exercise_text import exercise_vectors
from .model import MasteryModel
from .personal_graph import by_knowledge_point, edges_a_learner, extremes
from .rasch import Rasch
from .settings import VECTORS

BELONGS_TO = link(Label.EXERCISE, Relation.BELONGS_TO, Label.PRESENTATION)
CONTAINS = link(Label.EXERCISE, Relation.CONTAINS, Label.KNOWLEDGE_POINT)
ASSOCIATES_WITH = link(Label.EXERCISE, Relation.ASSOCIATES_WITH, Label.EXERCISE)
MASTERS = [link(Label.LEARNER, Relation.MASTERS, label) for label in (Label.EXERCISE, Label.KNOWLEDGE_POINT)]


def needs(training: Training) -> Needs:
    return Needs(
        {ANSWERS: ("times", "correct"), HAS_REGISTRATION: (), REGISTERS_FOR: (), BELONGS_TO: (), CONTAINS: ()},
        {Label.EXERCISE: ("name", "stem", "analysis", "difficulty")},
    )


def read_attempts(snapshot: Snapshot) -> Attempts:
    if not len(snapshot.ids[Label.EXERCISE]):
        raise UnsupportedError("there are no exercises")
    if not len(snapshot.edges[ANSWERS]):
        raise UnsupportedError("no learner has answered an exercise")
    return Attempts.from_edges(snapshot.edges[ANSWERS], len(snapshot.ids[Label.LEARNER]))


def read_texts(snapshot: Snapshot, seed: int, device: str = "cpu") -> np.ndarray:
    """Each exercise's vector, before centring. A title stands in for a missing stem."""
    ids, exercises = snapshot.ids[Label.EXERCISE], snapshot.nodes[Label.EXERCISE]
    titles = np.where(exercises["name"] == ids, "", exercises["name"])
    stems = np.where(exercises["stem"] == "", titles, exercises["stem"])
    return exercise_vectors(stems.tolist(), exercises["analysis"].tolist(), seed, device)


def fit_mastery(
    snapshot: Snapshot, attempts: Attempts, vectors: np.ndarray, training: Training
) -> tuple[MasteryModel, np.ndarray]:
    """The model, and the links of its exercise graph."""
    from .fitting import fit  # here, so that data with no answers does not wait for torch-geometric

    links = link_exercises(vectors, _matrix(snapshot, CONTAINS), training.gcn.threshold, training.gcn.neighbours)
    rasch = Rasch.fit(attempts.first(), snapshot.nodes[Label.EXERCISE]["difficulty"])
    return fit(attempts, rasch, vectors, links, training), links


def train(snapshot: Snapshot, training: Training) -> Trained:
    settings, ids, attempts = training.gcn, snapshot.ids[Label.EXERCISE], read_attempts(snapshot)
    with step("Reading the exercises"):
        vectors = centred(read_texts(snapshot, training.seed, training.device))
    model, links = fit_mastery(snapshot, attempts, vectors, training)

    active = np.flatnonzero(attempts.counts)
    similar = [(one, other, float(vectors[one] @ vectors[other])) for one, other in links]
    worded = vectors.any(axis=1)
    return Trained(
        Model("gcn", asdict(settings) | {"seed": training.seed, "exercises": ids.tolist()}, model.to_arrays()),
        vector_property=VECTORS,
        vectors={Label.EXERCISE: Vectors(ids[worded], vectors[worded])},
        edges={ASSOCIATES_WITH: _build_columns(snapshot, ASSOCIATES_WITH, similar)}
        | _personal_graphs(snapshot, active, model.estimate(attempts.of(active))),
        summary=f"{len(links):,} links among {len(ids):,} exercises; "
        f"the mastery of {len(active):,} learners, from {len(attempts):,} answers",
    )


def _personal_graphs(snapshot: Snapshot, learners: np.ndarray, estimates: Iterable[np.ndarray]) -> dict[Link, Columns]:
    """MASTERS edges, to the exercises that each learner has answered or is registered for, and to their points."""
    registered = _matrix(snapshot, HAS_REGISTRATION) @ _matrix(snapshot, REGISTERS_FOR)
    offered, answered = _matrix(snapshot, BELONGS_TO).T.tocsr(), _matrix(snapshot, ANSWERS)
    points, most = _matrix(snapshot, CONTAINS), edges_a_learner(len(learners))
    rows: dict[Link, list[tuple[int, int, float]]] = {each: [] for each in MASTERS}
    for learner, chances in zip(learners, estimates, strict=True):
        theirs = np.sort((registered[[learner]] @ offered + answered[[learner]]).indices)
        levels = (theirs, chances[theirs]), by_knowledge_point(chances[theirs], points[theirs])
        for each, (targets, mastery) in zip(MASTERS, levels, strict=True):
            rows[each] += [(learner, int(targets[at]), float(mastery[at])) for at in extremes(mastery, most)]
    return {each: _build_columns(snapshot, each, rows[each]) for each in MASTERS}


def _matrix(snapshot: Snapshot, of: Link) -> sparse.csr_array:
    edges, shape = snapshot.edges[of], (len(snapshot.ids[of.source]), len(snapshot.ids[of.target]))
    return sparse.csr_array((np.ones(len(edges)), (edges.sources, edges.targets)), shape)


def _build_columns(snapshot: Snapshot, of: Link, rows: list[tuple[int, int, float]]) -> Columns:
    """From two positions and the link's one property."""
    [name] = of.properties
    return {
        "source": snapshot.ids[of.source][[source for source, _, _ in rows]].tolist(),
        "target": snapshot.ids[of.target][[target for _, target, _ in rows]].tolist(),
        name: [round(float(value), 4) for _, _, value in rows],
    }
