"""embed_M by exact search over arrays. It runs as a process of its own, so that its memory can be told apart."""

import json
import sys

import numpy as np
import psutil

from .timing import K, time_passes


def retrieve(learners: np.ndarray, resources: np.ndarray, start: int) -> list[int]:
    """The rounds of `benchmark/nearest.cypher`, over unit vectors."""
    centre, found = learners[start], np.empty(0, int)
    for vectors in (resources, learners, resources):
        found = np.argpartition(vectors @ -centre, min(K, len(vectors)) - 1)[:K]
        centre = vectors[found].sum(axis=0)
    return found.tolist()


if __name__ == "__main__":
    given = np.load(sys.argv[1])
    vectors = given["learners"], given["resources"]
    passes = time_passes(lambda start: retrieve(*vectors, start), given["starts"].tolist(), float(given["seconds"]))
    json.dump([passes, psutil.Process().memory_info().rss], sys.stdout)
