"""A folder of files that arrives whole, and never over anything."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import InputError


@contextmanager
def new_folder(folder: Path) -> Iterator[Path]:
    """Yields a draft to write in. Only its owner may read the result."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is there already, and nothing in it is overwritten. Name a new or empty folder.")
    is_new = not folder.exists()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as draft:
            yield Path(draft)
            for each in Path(draft).iterdir():
                each.chmod(each.stat().st_mode & 0o700)
                each.rename(folder / each.name)
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
