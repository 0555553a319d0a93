"""From the paths that a user names to the files and packages in them: folders are walked and archives are opened."""

import io
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import NoReturn

from ..errors import InputError
from .archives import GZIP, ZIP, File, check_count, is_tar, stream_members, zip_members

DEEPEST_ARCHIVE = 2
OFFICE_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "META-INF/manifest.xml", "META-INF/MANIFEST.MF"}
"""A zip with one of these is a document, and not a folder."""


@dataclass(frozen=True)
class Package:
    """Files that make one export together, packed or not. It is known by the manifest at its root."""

    path: PurePath
    manifest: str
    files: dict[str, File]
    """By their paths from the root."""


def find_files(path: Path, manifests: Collection[str]) -> Iterator[File | Package]:
    """Read each before asking for the next, which may close its archive."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.is_dir() or path.name in manifests:
        yield from _sorted_out(_walk(path if path.is_dir() else path.parent), manifests, depth=0)
    else:
        yield from _unpacked(_on_disk(path, named=True), manifests, depth=0)


def _walk(path: Path) -> list[File]:
    found, visited = [], set()
    for folder, folders, names in os.walk(path, onerror=_refuse, followlinks=True):
        visited.add(Path(folder).resolve())
        folders[:] = [name for name in folders if not _is_hidden(name) and Path(folder, name).resolve() not in visited]
        found += [_on_disk(Path(folder, name)) for name in names if not _is_hidden(name)]
        check_count(path, len(found))
    return found


def _sorted_out(files: list[File], manifests: Collection[str], depth: int) -> Iterator[File | Package]:
    packages = {
        file.path.parent: Package(file.path.parent, file.path.name, {}) for file in files if file.path.name in manifests
    }
    loose = []
    for file in sorted(files, key=lambda file: file.path):
        root = next((folder for folder in reversed(file.path.parents) if folder in packages), None)
        if root is not None:
            packages[root].files[file.path.relative_to(root).as_posix()] = file
        # An export may well have been unpacked into the folder that holds the others.
        if root is None or (depth == 0 and file.path.parent == root and file.path.suffix not in (".xml", ".log")):
            loose.append(file)
    yield from (package for package in packages.values() if package.files)
    for file in loose:
        yield from _unpacked(file, manifests, depth)


def _unpacked(file: File, manifests: Collection[str], depth: int) -> Iterator[File | Package]:
    head = file.head(512)
    is_zip = head.startswith(ZIP) and head[2:3] < b"\t"
    if not (is_zip or head.startswith(GZIP) or is_tar(head)):
        yield file
        return
    with io.BytesIO(file.read()) if depth else file.opener() as stream:
        members = zip_members(file.path, stream, file.size) if is_zip else stream_members(file, stream)
        names = {member.path.relative_to(file.path): member for member in members}
        if OFFICE_PARTS.intersection(name.as_posix() for name in names):
            yield file
        elif depth == DEEPEST_ARCHIVE:
            raise InputError(f"{file.path} is within {depth} other archives, which is past the limit. Unpack it first.")
        else:
            shown = [member for name, member in names.items() if not any(map(_is_hidden, name.parts))]
            yield from _sorted_out(shown, manifests, depth + 1)


def _on_disk(path: Path, named: bool = False) -> File:
    try:
        size = path.stat().st_size
    except OSError as error:
        _refuse(error)
    # A pipe or a device would be waited on for ever.
    return File(path, size, partial(path.open, "rb") if path.is_file() else io.BytesIO, named)


def _refuse(error: OSError) -> NoReturn:
    raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from None


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX", "~$")) and name != ".."
