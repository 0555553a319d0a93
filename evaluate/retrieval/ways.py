"""The four ways to retrieve, each measured in a process that holds only what it needs."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...cypher.database import Database
from ...cypher.library import query
from ...cypher.publish import publish
from ...cypher.scratch import scratch_database
from ...embed.options import Training
from ...embed.plrec.node2vec import node2vec
from ...embed.plrec.settings import VECTORS
from ...ontology import Label
from ...ontology.model import Model, Trained, Vectors
from ...progress import step
from . import in_memory
from .growth import as_graph
from .timing import K, Passes, time_passes

PLAIN, BEST, INDEX, MEMORY = "graph_D, plain", "graph_D, best", "embed_M, index", "embed_M, in memory"


class Measured(NamedTuple):
    way: str
    passes: Passes
    resident: int
    """Bytes of its process, as the operating system counts them, after both passes."""
    data: int
    """Bytes of the store's files and indexes, or of the arrays."""
    build_seconds: float = 0


def measure_ways(
    home: Path, opens: sparse.csr_array, starts: Sequence[int], seconds: float, training: Training
) -> Iterator[Measured]:
    with scratch_database(home, as_graph(opens, with_edges=True), is_timed=True) as database:
        yield _served(PLAIN, database, "benchmark/paths", starts, seconds)
        _restart(database)
        yield _served(BEST, database, "benchmark/grouped", starts, seconds)

    began = time.perf_counter()
    vectors = _unit_vectors(opens, training)
    built = time.perf_counter() - began
    with scratch_database(home, as_graph(opens, with_edges=False), is_timed=True) as database:
        began = time.perf_counter()
        numbered = {label: Vectors(np.arange(len(rows)).astype(str), rows) for label, rows in vectors.items()}
        publish(database, Trained(Model(VECTORS, {}, {}), VECTORS, numbered), facts="")
        indexed = time.perf_counter() - began
        _restart(database)
        yield _served(INDEX, database, "benchmark/nearest", starts, seconds)._replace(build_seconds=built + indexed)
    yield _in_memory(vectors, starts, seconds)._replace(build_seconds=built)


def _unit_vectors(opens: sparse.csr_array, training: Training) -> dict[Label, np.ndarray]:
    (learners, resources), count = opens.nonzero(), opens.shape[0]
    rows = node2vec(
        learners,
        resources + count,
        np.ones(opens.nnz),
        sum(opens.shape),
        training.plrec.node2vec,
        training.seed,
        training.device,
    )
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return {Label.LEARNER: rows[:count], Label.RESOURCE: rows[count:]}


def _restart(database: Database) -> None:
    """So that the first pass is cold, and the memory is one way's alone."""
    assert database.server
    database.close()
    database.server.stop()
    database.read("RETURN 1")


def _served(way: str, database: Database, path: str, starts: Sequence[int], seconds: float) -> Measured:
    server, text = database.server, query(path)
    assert server
    with step(f"Timing {way}"):
        passes = time_passes(
            lambda start: [int(row["id"]) for row in database.read(text, learner=str(start), k=K, width=K)],
            starts,
            seconds,
        )
    process = server.process()
    assert process
    stored = sum(file.stat().st_size for file in server.home.store.rglob("*") if file.is_file())
    return Measured(way, passes, process.memory_info().rss, stored)


def _in_memory(vectors: dict[Label, np.ndarray], starts: Sequence[int], seconds: float) -> Measured:
    with tempfile.TemporaryDirectory() as folder, step(f"Timing {MEMORY}"):
        file = Path(folder, "vectors.npz")
        np.savez(
            file, learners=vectors[Label.LEARNER], resources=vectors[Label.RESOURCE], starts=starts, seconds=seconds
        )
        passes, resident = json.loads(subprocess.check_output([sys.executable, "-m", in_memory.__name__, file]))
    return Measured(MEMORY, Passes(*passes), resident, sum(rows.nbytes for rows in vectors.values()))
