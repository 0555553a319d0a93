"""How time and memory grow: OULAD, and many times OULAD, from the files to everyone's list.

    python benchmarks/scale.py anonymisedData.zip [COPIES...] [--classes]

Each copy has learners of its own. It has courses of its own too, unless --classes makes the classes larger instead.
"""

import argparse
import random
import tempfile
import timeit
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from commands import scratch_home, time_command

import learngraph

APART = 10_000_000
"""More than any id."""
LEARNERS = 500
JOBS = ["embed", "default"], ["recommend", "--all", "-k20", "--format=csv"]


def write_copies(oulad: Path, folder: Path, copies: int, classes: bool) -> None:
    ids = ["id_student"] if classes else ["id_student", "id_site", "id_assessment"]
    with zipfile.ZipFile(oulad) as archive:
        for name in archive.namelist():
            rows = pl.read_csv(archive.read(name), infer_schema=False)
            with (folder / name).open("wb") as file:
                for copy in range(copies if "id_student" in rows or not classes else 1):
                    changes = [pl.col(each).cast(int) + copy * APART for each in ids if each in rows]
                    if "code_module" in rows and not classes:
                        changes.append(pl.col("code_module") + str(copy))
                    rows.with_columns(changes).write_csv(file, include_header=not copy)


def latencies(graph: learngraph.Learngraph) -> np.ndarray:
    """Milliseconds for random learners, once every presentation has been asked about."""
    for run in graph.cypher("MATCH (p:Presentation)<--(:Registration)<--(l:Learner) RETURN p.id, min(l.id) AS id"):
        graph.recommend(run["id"])
    found = graph.cypher("MATCH (l:Learner) RETURN l.id AS id ORDER BY id")
    calls = [partial(graph.recommend, learner["id"]) for learner in random.Random(0).sample(found, 2 * LEARNERS)]
    return 1000 * np.array([timeit.timeit(call, number=1) for call in calls])[LEARNERS:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("oulad", type=Path)
    parser.add_argument("copies", type=int, nargs="*", default=[1, 10])
    parser.add_argument("--classes", action="store_true")
    arguments = parser.parse_args()
    for copies in arguments.copies:
        with tempfile.TemporaryDirectory() as folder, scratch_home() as (home, graph):
            write_copies(arguments.oulad, Path(folder), copies, arguments.classes)
            print(f"{copies} times OULAD", flush=True)
            for job in ["etl", folder], *JOBS:
                seconds, own, machine = time_command(*job, home=home)
                print(f"  {job[0]:<12}{seconds:>7.0f} s{own:>6.1f} GB, and {machine:.1f} on the machine", flush=True)
            print("  one learner: median {:.1f} ms, 99th {:.1f} ms".format(*np.percentile(latencies(graph), [50, 99])))
            print(f"  {sum(file.stat().st_size for file in home.rglob('*')) / 1e9:.1f} GB on disk", flush=True)


if __name__ == "__main__":
    main()
