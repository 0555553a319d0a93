"""The jobs that join trainers to the database: pull a snapshot, train, publish. The middle step may run elsewhere."""

import time
from collections.abc import Sequence
from pathlib import Path

from ..cypher.bookkeeping import State, identity, read_state, settled, sole_writer
from ..cypher.database import Database
from ..cypher.publish import publish
from ..cypher.pulses import store_pulse
from ..cypher.snapshot import pull_snapshot
from ..cypher.timeline import COURSE_VECTORS
from ..errors import InputError, UnsupportedError
from ..ontology.model import Trained
from ..ontology.parcel import Origin, Parcel, check_writable, load_parcel, save_parcel
from ..progress import step
from .options import Training
from .trainers import TRAINERS, check_request, train_model

DRAWS_ON = {"default": COURSE_VECTORS}
"""A model that another is better for, and that is trained before it if it is missing."""


def embed(database: Database, models: Sequence[str], training: Training) -> dict[str, str]:
    """Train the named models, or all, and publish each as it is ready. Returns a summary of each."""
    check_request(models, training)
    wanted = [*(models or TRAINERS), *_missing(database, models)]
    return _train_and_publish(database, [name for name in TRAINERS if name in wanted], models, training)


def save_snapshot(database: Database, file: Path, models: Sequence[str], training: Training) -> list[str]:
    """Write what the named models, or all, train on. Returns their names."""
    check_request(models, training)
    check_writable(file, "snapshot")
    needs = {name: trainer.needs(training) for name, trainer in TRAINERS.items() if name in (models or TRAINERS)}
    _train_and_publish(database, _missing(database, list(needs)), (), training)
    with settled(database):
        origin = _origin(database)
        contents = {name: (own, pull_snapshot(database, own)) for name, own in needs.items()}
    with step(f"Writing {file.name}"):
        save_parcel(file, Parcel("snapshot", origin, contents))
    return list(contents)


def publish_file(database: Database, file: Path) -> dict[str, str]:
    """Publish the models that were trained from a snapshot file of this graph. Returns a summary of each."""
    parcel = load_parcel(file, "models")
    for trained in parcel.contents.values():
        _publish(database, trained, parcel.origin)
    return {name: trained.summary for name, trained in parcel.contents.items()}


def _train_and_publish(
    database: Database, names: Sequence[str], required: Sequence[str], training: Training
) -> dict[str, str]:
    summaries, refusals = {}, []
    for name in names:
        # Loads may go on during training, but not while the graph is read or written.
        with settled(database):
            origin, snapshot = _origin(database), pull_snapshot(database, TRAINERS[name].needs(training))
        try:
            if trained := train_model(name, snapshot, training, name in required):
                _publish(database, trained, origin)
                summaries[name] = trained.summary
        except UnsupportedError as refusal:
            refusals.append(str(refusal))
    if refusals:
        published = [f"Trained and published: {', '.join(summaries)}."] if summaries else []
        raise UnsupportedError("\n".join(refusals + published))
    return summaries


def _origin(database: Database) -> Origin:
    state = read_state(database)
    return Origin(identity(database), state.facts, list(state.models), round(1000 * time.time()))


def _publish(database: Database, trained: Trained, origin: Origin) -> None:
    with sole_writer(database):
        read_state(database).require_data()
        if origin.graph != identity(database):  # a restore or a reset may also come during training
            raise InputError(f"The {trained.model.name} model was trained on another graph. It was not published.")
        state = State(facts=origin.facts, models=tuple(origin.models))
        for presentation, pulse in trained.pulses.items():
            store_pulse(database, state, presentation, pulse)  # first, so that a service never has to take them
        publish(database, trained, origin.facts, origin.pulled)


def _missing(database: Database, models: Sequence[str]) -> list[str]:
    state = read_state(database)
    return [DRAWS_ON[name] for name in models if name in DRAWS_ON and not state.version_of(DRAWS_ON[name])]
