"""Writing to a disk that may be full, from a command that may be killed."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import DiskFullError, InputError

NO_SPACE = "No space left on device"
LAST_MEGABYTES = 2
"""With less than this, a disk is taken to be the cause of whatever went wrong on it."""


def require_folder(folder: Path) -> None:
    if not folder.is_dir():
        raise InputError(f"There is no folder {folder}.")


def has_room(folder: Path, megabytes: int = LAST_MEGABYTES) -> bool:
    total, _, free = shutil.disk_usage(folder)
    return free >= megabytes << 20 or not total  # some network disks give no size


def require_room(folder: Path, megabytes: int = LAST_MEGABYTES) -> None:
    if not has_room(folder, megabytes):
        raise DiskFullError(folder)


@contextmanager
def blaming_a_full_disk(folder: Path) -> Iterator[None]:
    """Each library has words of its own for a full disk. Use this inside any clean-up, which would make room."""
    try:
        yield
    except Exception as error:
        if NO_SPACE in str(error) or not has_room(folder):
            raise DiskFullError(folder) from error
        raise


@contextmanager
def drafting(file: Path, name: str = "draft") -> Iterator[Path]:
    """Where to write, so that `file` arrives whole or not at all, and only its owner may read it."""
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".draft-") as folder, blaming_a_full_disk(file.parent):
        yield (draft := Path(folder, name).resolve())
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.chmod(0o600)
        draft.replace(file)
