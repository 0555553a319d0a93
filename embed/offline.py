"""The part of the Python API that needs no database."""

from typing import Any

from ..arguments import AnyPath, as_path
from .device import DeviceName


def train(
    snapshot: AnyPath,
    file: AnyPath,
    *models: str,
    device: DeviceName = "auto",
    seed: int = 0,
    **settings: Any,
) -> dict[str, str]:
    """Train from a snapshot file into a file for `publish`. The rest is as in `Learngraph.embed`."""
    from .options import Training
    from .trainers import train_from_file

    return train_from_file(as_path(snapshot), as_path(file), models, Training(device, seed, **settings))
