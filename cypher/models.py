"""Reading a published model, and searching its vectors."""

import io
import json
from collections.abc import Sequence, Set

import numpy as np

from ..errors import NotReadyError
from ..ontology import Label
from ..ontology.model import Model
from .database import Database
from .library import query
from .schema import vector_index

OVERFETCH = 4
"""The index knows nothing of presentations, so it is asked for this many times the nodes wanted."""
SPARE_NEIGHBOURS = 10
"""To retrieve beyond k, as Neo4j compares in 32 bits and may order near ties otherwise than scoring does."""


def fetch_model(database: Database, name: str) -> Model:
    for settings, arrays in database.read(query("model/fetch"), name=name):
        return Model(name, json.loads(settings), dict(np.load(io.BytesIO(arrays), allow_pickle=False)))
    raise NotReadyError(f"The {name} model is not trained yet. Train it with `learngraph embed {name}`.")


def fetch_vectors(database: Database, label: Label, name: str, ids: Sequence[str]) -> dict[str, np.ndarray]:
    """The vectors of those of `ids` that have one."""
    [[records]] = database.read(query("model/vectors", label=label, property=name), ids=ids)
    return {node: np.array(vector, dtype=np.float32) for node, vector in records}


def nearest(
    database: Database, label: Label, name: str, vector: np.ndarray, k: int, among: Set[str], passed_over: int = 0
) -> list[str]:
    """The `k` of `among` that are nearest by cosine, nearest first. `passed_over` others are expected to be nearer.

    The vector index takes no filter. If it finds too few of them, each is scored instead.
    """
    asked, target = OVERFETCH * k + passed_over, vector.tolist()
    [[found]] = database.read(query("model/nearest"), index=vector_index(label, name), k=asked, vector=target)
    if len(found := [node for node in found if node in among]) < k:
        text = query("model/nearest_among", label=label, property=name)
        [[found]] = database.read(text, ids=list(among), k=k, vector=target)
    return found[:k]
