"""Compare learngraph's node2vec with four other libraries, for speed and for link prediction.

A tenth of the learner-resource edges is held out. The AUC says how often the cosine of such a pair is above that of a
learner and a resource of the same course that they never opened. It is also given with the mean vector taken away,
because a direction that all vectors share can hide what they have learned.

Every library runs in a process of its own, on all cores, after a warm-up. The clock covers walks and training, and for
learngraph alone also the building of the graph. torch-geometric cannot weigh edges.
"""

import argparse
import zipfile
from pathlib import Path

import numpy as np
import peers
import polars as pl
from metrics import compute_link_auc

PEERS = "fastnode2vec", "pecanpy", "geometric", "node2vec"
HELD_OUT = 0.1


def read_edges(path: Path) -> pl.DataFrame:
    """One row for each learner and resource, with its course and clicks. A plain CSV file counts as one course."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            events = pl.read_csv(archive.read("studentVle.csv")).select(
                learner="id_student",
                resource="id_site",
                course=pl.concat_str("code_module", "code_presentation"),
                clicks="sum_click",
            )
    else:
        events = pl.read_csv(path, infer_schema=False).select("learner", "resource", course=pl.lit(""), clicks=1)
    return events.group_by("learner", "resource", "course").agg(pl.sum("clicks")).sort("learner", "resource")


def split(edges: pl.DataFrame, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The training edges, and test pairs with a column `opened`. Both number their nodes as `source` and `target`."""
    rng = np.random.default_rng(seed)
    is_held = pl.Series(rng.random(len(edges)) < HELD_OUT)
    source = pl.col("learner").rank("dense").cast(pl.Int64) - 1
    train = edges.filter(~is_held).with_columns(
        source=source, target=source.max() + pl.col("resource").rank("dense").cast(pl.Int64)
    )
    learners = train.select("learner", "source").unique(maintain_order=True)
    resources = train.select("resource", "course", "target").unique(maintain_order=True)

    opened = edges.filter(is_held).select("learner", "resource", "course")
    choices = resources.partition_by("course", as_dict=True)
    drawn = pl.concat(
        pairs.with_columns(resource=rng.choice(choices[course]["resource"].to_numpy(), len(pairs))).cast(opened.schema)
        for course, pairs in opened.partition_by("course", as_dict=True).items()
    )
    unopened = drawn.join(edges, on=["learner", "resource"], how="anti")
    test = pl.concat([opened.with_columns(opened=True), unopened.with_columns(opened=False)])
    return train, test.join(learners, on="learner").join(resources, on=["resource", "course"])


def link_auc(vectors: np.ndarray, test: pl.DataFrame) -> float:
    """How well the cosine tells opened pairs from unopened ones."""
    return compute_link_auc(vectors[test["source"]], vectors[test["target"]], test["opened"].to_numpy())


def run(library: str, train: pl.DataFrame, seed: int) -> tuple[float, np.ndarray]:
    """The seconds that the library takes on these edges, and its vectors."""
    sources, targets, clicks = (train[column].to_numpy() for column in ("source", "target", "clicks"))
    result = peers.run("node2vec", library, sources=sources, targets=targets, weights=np.log1p(clicks), seed=seed)
    return float(result["seconds"]), result["vectors"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="OULAD's zip, or a CSV file with the columns learner and resource")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS), help="default: all")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    train, test = split(read_edges(arguments.data), arguments.seed)
    print(f"{len(train):,} training edges, {len(test):,} test pairs\n")
    print(f"{'library':<14}{'seconds':>9}{'AUC':>8}{'centred':>9}")
    seconds = {}
    for library in ("learngraph", *arguments.peers):
        seconds[library], vectors = run(library, train, arguments.seed)
        plain, centred = link_auc(vectors, test), link_auc(vectors - vectors.mean(axis=0), test)
        print(f"{library:<14}{seconds[library]:>9.2f}{plain:>8.3f}{centred:>9.3f}", flush=True)
    if arguments.peers:
        fastest = min(arguments.peers, key=seconds.__getitem__)
        print(f"\nlearngraph is {seconds[fastest] / seconds['learngraph']:.1f} times as fast as {fastest}")


if __name__ == "__main__":
    main()
