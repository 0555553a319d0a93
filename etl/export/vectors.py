"""Each model's vectors with their ids, as Parquet and in word2vec's text format."""

import re
from pathlib import Path
from urllib.parse import quote

import numpy as np
import polars as pl

from ...cypher.database import Database
from ...cypher.models import fetch_vectors
from ...cypher.pull import pull_nodes
from ...cypher.status import read_models
from ...ontology import Label
from ...progress import step

IDS_A_QUERY = 5_000


def write_vectors(database: Database, folder: Path) -> dict[str, int]:
    """Returns each file's number of vectors."""
    nodes, written = {label: pull_nodes(database, label).sort("id") for label in Label}, {}
    for model in read_models(database):
        if model.vectors:
            with step(f"Writing the vectors of {model.name}"):
                if count := _write(database, nodes, model.vectors, folder / "vectors" / model.name):
                    written |= {f"vectors/{model.name}.{suffix}": count for suffix in ("parquet", "vec")}
    return written


def _write(database: Database, nodes: dict[Label, pl.DataFrame], name: str, stem: Path) -> int:
    """Those in the property `name`. Returns how many there are."""
    found = [
        (label.value, id, vector)
        for label, rows in nodes.items()
        for some in rows.iter_slices(IDS_A_QUERY)
        for id, vector in sorted(fetch_vectors(database, label, name, some["id"].to_list()).items())
    ]
    if not found:
        return 0
    labels, ids, vectors = zip(*found, strict=True)
    matrix = np.stack(vectors)
    stem.parent.mkdir(exist_ok=True)
    pl.DataFrame({"label": labels, "id": ids, "vector": matrix}).write_parquet(stem.with_suffix(".parquet"))
    # The format ends a key at the first space.
    keys = [re.sub(r"[\s%]", lambda sign: quote(sign[0]), f"{label}:{id}") for label, id, _ in found]
    with stem.with_suffix(".vec").open("wb") as file:
        file.write("{} {}\n".format(*matrix.shape).encode())
        pl.DataFrame({"key": keys}).hstack(pl.from_numpy(matrix, orient="row")).write_csv(
            file, include_header=False, separator=" ", quote_style="never"
        )
    return len(found)
