"""Snapshots and trained models as a file: a zip of JSON and NumPy arrays, with no pickle in it."""

import json
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ..disk import drafting, require_folder
from ..errors import InputError
from .model import Model, Trained, Vectors
from .schema import Label, Link, Relation, link
from .snapshot import Edges, Needs, Snapshot
from .timeline import Activity, Events, Item, Syllabus, Timeline

FORMAT = 2
"""Records are stored by their types' and fields' names, so renaming either raises it."""
Kind = Literal["snapshot", "models"]
MADE_BY = {"snapshot": "learngraph snapshot FILE", "models": "learngraph embed --from SNAPSHOT --to FILE"}


@dataclass(frozen=True)
class Origin:
    """The graph that a snapshot is of, as it was then."""

    graph: str
    facts: str
    models: list[tuple[str, str]]
    pulled: int
    """In milliseconds since 1970."""


@dataclass(frozen=True)
class Parcel:
    kind: Kind
    origin: Origin
    contents: dict[str, Any]
    """By model: its `Needs` with its `Snapshot`, or else its `Trained`."""


RECORDS = Origin, Needs, Snapshot, Edges, Timeline, Syllabus, Item, Activity, Events, Trained, Model, Vectors
DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, RuntimeError


def check_writable(file: Path, kind: Kind) -> None:
    """Before long work: only an earlier file of the same kind is overwritten."""
    require_folder(file.parent)
    with suppress(OSError, *DAMAGE), zipfile.ZipFile(file) as archive:
        if f"{kind}.json" in archive.namelist():
            return
    if file.exists():
        raise InputError(f"{file} is there already, and is not a whole {kind} file. Delete it, or name another.")


def save_parcel(file: Path, parcel: Parcel) -> None:
    arrays: list[np.ndarray] = []
    tree = {"format": FORMAT, "origin": _encode(parcel.origin, arrays), "contents": _encode(parcel.contents, arrays)}
    with drafting(file) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(f"{parcel.kind}.json", json.dumps(tree))
        for number, array in enumerate(arrays):
            with archive.open(f"{number}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load_parcel(file: Path, kind: Kind) -> Parcel:
    try:
        with zipfile.ZipFile(file) as archive:
            tree = json.loads(archive.read(f"{kind}.json"))
            if tree["format"] > FORMAT:
                raise InputError(f"{file} is from a later learngraph. Upgrade this one to use it.")
            return Parcel(kind, _decode(tree["origin"], archive), _decode(tree["contents"], archive))
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from None
    except DAMAGE:
        raise InputError(f"{file} is not a whole {kind} file. Make one with: {MADE_BY[kind]}") from None


def _encode(value: Any, arrays: list[np.ndarray]) -> Any:
    """As JSON, in which each object has one key, which names a type."""

    def each(values: Any) -> list[Any]:
        return [_encode(value, arrays) for value in values]

    match value:
        case Label():
            return {"Label": value.value}
        case Link():
            return {"Link": [value.source.value, value.relation.value, value.target.value]}
        case _ if type(value) in RECORDS:
            names = [field.name for field in fields(value)] if is_dataclass(value) else value._fields
            return {type(value).__name__: [[name, _encode(getattr(value, name), arrays)] for name in names]}
        case np.ndarray() if value.dtype.kind in "TO":
            return {"texts": value.tolist()}
        case np.ndarray() | bytes():
            arrays.append(np.frombuffer(value, np.uint8) if isinstance(value, bytes) else value)
            return {"bytes" if isinstance(value, bytes) else "array": len(arrays) - 1}
        case dict():
            return {"dict": [each(pair) for pair in value.items()]}
        case tuple():
            return {"tuple": each(value)}
        case list():
            return each(value)
    return value.item() if isinstance(value, np.generic) else value


def _decode(tree: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(tree, list):
        return [_decode(each, archive) for each in tree]
    if not isinstance(tree, dict):
        return tree
    [(kind, given)] = tree.items()
    match kind:
        case "Label":
            return Label(given)
        case "Link":
            return link(Label(given[0]), Relation(given[1]), Label(given[2]))
        case "texts":
            return np.array(given, np.dtypes.StringDType())
        case "array" | "bytes":
            with archive.open(f"{given}.npy") as member:
                array = np.lib.format.read_array(member, allow_pickle=False)
            return array.tobytes() if kind == "bytes" else array
        case "frame":  # how models files of format 1 store `Columns`
            import polars as pl

            return pl.read_ipc_stream(_decode(given, archive)).to_dict(as_series=False)
        case "dict" | "tuple":
            return {"dict": dict, "tuple": tuple}[kind](_decode(given, archive))
    return {record.__name__: record for record in RECORDS}[kind](**dict(_decode(given, archive)))
