"""Zips, gzip files and tars. Their members are read into memory, so none can write anywhere."""

import gzip
import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import IO

from ..errors import InputError

LARGEST_FILE = 8 << 30
"""Nearly twice the click log of ten times OULAD."""
MOST_FILES = 100_000
HIGHEST_COMPRESSION = 200
"""Logs compress 5 to 60 times."""
ANY_COMPRESSION = 100 << 20
"""Up to this size."""
ZIP, GZIP = b"PK", b"\x1f\x8b"
UPLOAD = re.compile(r"(^|/)files/\w\w/\w{40}$")
"""Most of a Moodle backup, and never read."""
DAMAGE = zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError, OSError, ValueError


@dataclass(frozen=True)
class File:
    path: PurePath
    """An archive counts as a folder."""
    size: int
    opener: Callable[[], IO[bytes]]
    named: bool = False
    """The user named this very file, so it may not be passed over."""

    def read(self) -> bytes:
        check_size(self.path, self.size, LARGEST_FILE)
        return self.head(self.size)

    def head(self, size: int) -> bytes:
        try:
            with self.opener() as stream:
                return stream.read(size)
        except DAMAGE as error:
            cause = "it is encrypted" if "encrypted" in str(error) else getattr(error, "strerror", None) or error
            raise InputError(f"{self.path} cannot be read: {cause}.") from None


def in_memory(path: PurePath, data: bytes, named: bool = False) -> File:
    return File(path, len(data), partial(io.BytesIO, data), named)


def zip_members(path: PurePath, stream: IO[bytes], size: int) -> list[File]:
    try:
        archive = zipfile.ZipFile(stream)
    except DAMAGE as error:
        raise InputError(f"{path} cannot be opened as a zip: {error}. Was it copied whole?") from None
    members = [member for member in archive.infolist() if not member.is_dir()]
    check_count(path, len(members))
    _check_ratio(path, sum(member.file_size for member in members), size)
    for member in members:
        _check_ratio(_inner(path, member.filename), member.file_size, member.compress_size)
    return [File(_inner(path, each.filename), each.file_size, partial(archive.open, each)) for each in members]


def is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar" and b"\0" in head[:257]


def stream_members(file: File, stream: IO[bytes]) -> list[File]:
    """Those of a tar, gzipped or not, or else the one gzipped file."""
    try:
        if is_tar(file.head(512)):
            return list(_tar_members(file.path, stream))
        unpacked = io.BufferedReader(_Unpacking(file.path, stream), 1 << 20)
        if is_tar(unpacked.peek()):
            return list(_tar_members(file.path, unpacked))
        data = io.BytesIO()
        while chunk := unpacked.read1():
            data.write(chunk)
            check_size(file.path, data.tell(), LARGEST_FILE)
        return [in_memory(file.path / file.path.stem, data.getvalue(), file.named)]
    except DAMAGE as error:
        raise InputError(f"{file.path} cannot be unpacked: {error}. Was it copied whole?") from None


def check_size(path: PurePath, size: int, limit: int) -> None:
    if size > limit:
        stated = f"{limit >> 30} GB" if limit >> 30 else f"{limit >> 20} MB"
        raise InputError(f"{path} is over the limit of {stated} for a file of its kind. Export it in parts.")


def check_count(path: PurePath, count: int) -> None:
    if count > MOST_FILES:
        raise InputError(f"{path} is over the limit of {MOST_FILES:,} files.")


def _tar_members(path: PurePath, stream: IO[bytes]) -> Iterator[File]:
    kept = 0
    with tarfile.open(fileobj=stream, mode="r|", bufsize=1 << 20) as archive:
        for count, member in enumerate(archive, start=1):
            check_count(path, count)
            if member.isfile() and not member.issparse() and not UPLOAD.search(member.name):
                check_size(path, kept := kept + member.size, LARGEST_FILE)
                if content := archive.extractfile(member):
                    yield in_memory(_inner(path, member.name), content.read())
    while stream.read(1 << 20):  # gzip's checksum is at the very end
        pass


class _Unpacking(io.RawIOBase):
    """gzip does not say beforehand how much it holds, so the ratio is watched as it goes."""

    def __init__(self, path: PurePath, packed: IO[bytes]) -> None:
        self._path, self._packed, self._unpacked = path, packed, gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # pyright: ignore[reportIncompatibleMethodOverride]
        count = self._unpacked.readinto(buffer[: 1 << 20])
        _check_ratio(self._path, self._unpacked.tell(), self._packed.tell())
        return count


def _check_ratio(path: PurePath, unpacked: int, packed: int) -> None:
    if unpacked > max(ANY_COMPRESSION, HIGHEST_COMPRESSION * packed):
        raise InputError(f"{path} unpacks to over {HIGHEST_COMPRESSION} times its size, which is past the limit.")


def _inner(archive: PurePath, name: str) -> PurePath:
    return archive / name.replace("\\", "/").lstrip("/")
