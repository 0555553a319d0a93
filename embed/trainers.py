"""The models, and what holds for training any of them. Nothing here needs a database."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from ..errors import InputError, UnsupportedError
from ..ontology.model import Trained
from ..ontology.parcel import Parcel, check_writable, load_parcel, save_parcel
from ..ontology.snapshot import Needs, Snapshot
from ..progress import log, step
from ..workers import open_workers
from . import checks
from .default import trainer as default
from .device import pick_device, within_memory
from .gcn import trainer as gcn
from .lkga import trainer as lkga
from .multiscale import trainer as multiscale
from .options import Training
from .plrec import trainer as plrec
from .transd import trainer as transd


class Trainer(Protocol):
    def needs(self, training: Training) -> Needs: ...
    def train(self, snapshot: Snapshot, training: Training) -> Trained: ...


TRAINERS: dict[str, Trainer] = {
    "plrec": plrec,
    "transd": transd,
    "lkga": lkga,
    "multiscale": multiscale,
    "gcn": gcn,
    "default": default,
}


def check_request(models: Sequence[str], training: Training) -> None:
    checks.known("model", models, TRAINERS)
    if training.default.as_of and list(models) != ["default"]:
        raise InputError("Only default trains as of a past day. Name it alone: learngraph embed default --as-of DATE.")
    if training.scheduler and "default" not in (models or TRAINERS):
        raise InputError("Only default trains on a cluster. Leave out --scheduler.")
    # Fail now, and not after the snapshot.
    if training.device != "auto":
        pick_device(training.device)
    if training.scheduler:
        with open_workers(training.scheduler):
            pass


def train_model(name: str, snapshot: Snapshot, training: Training, is_required: bool) -> Trained | None:
    """None if the data cannot support it."""
    try:
        with within_memory(name):
            return TRAINERS[name].train(snapshot, training)
    except UnsupportedError as reason:
        if is_required:
            raise UnsupportedError(f"{name} cannot be trained: {reason}.") from None
        log.warning("Skipped %s: %s.", name, reason)
        return None


def train_from_file(source: Path, target: Path, models: Sequence[str], training: Training) -> dict[str, str]:
    """Train the named models, or all that a snapshot file is for. Returns a summary of each."""
    check_request(models, training)
    check_writable(target, "models")
    with step(f"Reading {source.name}"):
        parcel = load_parcel(source, "snapshot")
    names = [name for name in TRAINERS if name in (models or parcel.contents)]
    for name in names:
        if name not in parcel.contents:
            raise InputError(f"{source} has nothing for {name}. It is for: {', '.join(parcel.contents)}.")
        if parcel.contents[name][0] != TRAINERS[name].needs(training):
            raise InputError(
                f"{source} does not suit these settings of {name}. Give --with-gender to both commands or neither."
            )
    done: dict[str, Trained] = {}
    for name in names:
        if trained := train_model(name, parcel.contents[name][1], training, name in models):
            done[name] = trained
            save_parcel(target, Parcel("models", parcel.origin, done))  # each as it is ready
    if not done:
        raise UnsupportedError(f"The data in {source} supports none of its models.")
    return {name: trained.summary for name, trained in done.items()}
