"""`learngraph benchmark`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...cypher.database import Database
from ...disk import require_folder
from ...embed.device import pick_device
from ...embed.options import Training
from ...errors import InputError
from ...progress import log
from .growth import grow, pull_opens
from .plot import draw
from .ways import BEST, MEMORY, PLAIN, Measured, measure_ways

FEWEST_EDGES, MOST_EDGES = 100, 100_000_000
STARTS = 200


class Retrieval(NamedTuple):
    """One way to retrieve, at one size. Times are in milliseconds."""

    edges: int
    way: str
    starts: int
    cold_median: float
    cold_p95: float
    cold_p99: float
    median: float
    p95: float
    p99: float
    against_plain: float
    """How many times as fast, by the warm medians on the start nodes that both were timed on."""
    against_best: float
    resident_mb: float
    data_mb: float
    build_seconds: float
    agrees_with_graph: float
    """The share of graph_D's answer that its own has, on average."""
    agrees_with_exact: float
    """The same for embed_M by exact search."""


def benchmark(database: Database, sizes: Sequence[int], training: Training, output: Path | None) -> list[Retrieval]:
    """With an `output`, the figures so far are written beside it as JSON and SVG after each size."""
    if not sizes or not all(FEWEST_EDGES <= size <= MOST_EDGES for size in sizes):
        raise InputError(f"A size is from {FEWEST_EDGES:,} to {MOST_EDGES:,} edges.")
    if output:
        require_folder(output.parent)
    if output and output.is_dir():
        raise InputError(f"{output} is a folder. Give a name for the two files, such as {output / 'benchmark'}.")
    pick_device(training.device)
    real, results = pull_opens(database), []
    for size in sorted(set(sizes)):
        rng = np.random.default_rng(training.seed)
        opens = grow(real, size, rng)
        log.info("%s edges, between %s learners and %s resources", *(f"{each:,}" for each in (opens.nnz, *opens.shape)))
        starts = rng.permutation(opens.shape[0])[:STARTS].tolist()
        seconds = float(np.clip(size / 200_000, 2, 40))  # for a pass
        ways = {each.way: each for each in measure_ways(database.settings.home, opens, starts, seconds, training)}
        results += [_figures(size, each, ways) for each in ways.values()]
        if output:
            records = [each._asdict() for each in results]
            Path(f"{output}.json").write_text(json.dumps(records, indent=2) + "\n")
            draw(records, Path(f"{output}.svg"))
    return results


def _figures(edges: int, own: Measured, ways: dict[str, Measured]) -> Retrieval:
    cold, warm, answers = own.passes

    def against(way: str) -> float:
        both = min(len(warm), len(other := ways[way].passes.warm))
        return round(float(np.median(other[:both]) / np.median(warm[:both])), 2)

    def agreement(way: str) -> float:
        pairs = zip(answers, ways[way].passes.answers, strict=False)
        shares = [len(set(ours) & set(theirs)) / len(theirs) if theirs else float(not ours) for ours, theirs in pairs]
        return round(float(np.mean(shares)), 3)

    def milliseconds(seconds: list[float], percentile: int) -> float:
        return round(1000 * float(np.percentile(seconds, percentile)), 2)

    return Retrieval(
        edges=edges,
        way=own.way,
        starts=len(warm),
        cold_median=milliseconds(cold, 50),
        cold_p95=milliseconds(cold, 95),
        cold_p99=milliseconds(cold, 99),
        median=milliseconds(warm, 50),
        p95=milliseconds(warm, 95),
        p99=milliseconds(warm, 99),
        against_plain=against(PLAIN),
        against_best=against(BEST),
        resident_mb=round(own.resident / 1e6, 1),
        data_mb=round(own.data / 1e6, 1),
        build_seconds=round(own.build_seconds, 1),
        agrees_with_graph=agreement(BEST),
        agrees_with_exact=agreement(MEMORY),
    )
