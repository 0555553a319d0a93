"""What callers may pass, and how it is tidied."""

import unicodedata
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

AnyPath = str | PathLike[str]
Ids = str | int | Iterable[str | int]


def normalize_id(given: str | int) -> str:
    """Return an id as a load stores it: without surrounding space, and in Unicode form NFC."""
    return unicodedata.normalize("NFC", str(given).strip())


def as_id(given: str | int | None) -> str | None:
    return None if given is None else normalize_id(given)


def as_ids(given: Ids) -> tuple[str, ...]:
    return tuple(map(normalize_id, [given] if isinstance(given, str | int) else given))


def as_path(given: AnyPath) -> Path:
    return Path(given).expanduser()
