"""Check and time the trainers on a GPU, from snapshot files. It needs no database and no network.

    tests      the CUDA tests of tests/embed
    files      all trainers through `learngraph.train`, from a snapshot file into a models file
    profile    where each trainer's time goes: kernels on the device, and functions on the host
    trainers   each trainer on the device and on all CPU cores, with its quality on held-out data
    peers      torch-geometric's Node2Vec and PyKEEN's TransD on the same device

Each trainer takes the file that has the most data for it, and `files` the one with the least. The peers must be
installed beside this Python's torch: torch-geometric==2.6.1, torch-cluster==1.6.3 and pykeen==1.11.1.
"""

import argparse
import cProfile
import logging
import os
import pstats
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import NamedTuple

import learngraph.embed  # It configures torch's threads, so it comes first.

# isort: split
import numpy as np
import torch
from metrics import compute_hits_at_10, compute_link_auc, split_triples
from runners import node2vec as node2vec_runners
from runners import transd as transd_runners
from snapshots import replicate_snapshot
from tasks import build_task, count_examples, split_links
from torch.profiler import ProfilerActivity, profile

from learngraph.embed.options import Training
from learngraph.embed.trainers import TRAINERS
from learngraph.embed.triples import course_triples, number_entities
from learngraph.ontology import INTERACTIONS, Label
from learngraph.ontology.parcel import load_parcel
from learngraph.ontology.snapshot import Snapshot

SECTIONS = "tests", "files", "profile", "trainers", "peers"
TESTS = Path(__file__).parents[1] / "tests"
TEST_MODULES = "devices lkga lkga_formulas mastery_model multiscale_network node2vec transd word2vec"
"""Those that need no database."""
TOP_COUNT = 5
TRANSD_EPOCHS = 100
GEOMETRIC_BATCH_SIZES = 128, 1024
"""That of its own example, and one that suits a large GPU."""


class Source(NamedTuple):
    file: Path
    snapshot: Snapshot


def find_sources(files: list[Path], models: list[str]) -> dict[str, list[Source]]:
    """Return, for each model that any file has data for, its snapshots from the smallest to the largest."""
    sources: dict[str, list[Source]] = {}
    for file in files:
        for model, (_, snapshot) in load_parcel(file, "snapshot").contents.items():
            if model in models and count_examples(model, snapshot):
                sources.setdefault(model, []).append(Source(file, snapshot))
    return {
        model: sorted(sources[model], key=lambda source: count_examples(model, source.snapshot))
        for model in models
        if model in sources
    }


def run_tests(device: str) -> bool:
    files = [TESTS / "embed" / f"test_{name}.py" for name in TEST_MODULES.split()]
    return not subprocess.call([sys.executable, "-P", "-m", "pytest", "-q", "--noconftest", "-k", device, *files])


def train_from_file(model: str, source: Source, device: str) -> None:
    with tempfile.TemporaryDirectory() as directory:
        output_file = Path(directory, "models.zip")
        summaries = learngraph.train(source.file, output_file, model, device=device)
        assert load_parcel(output_file, "models").contents[model].summary == summaries[model]
    print(f"{model}, from {source.file.name}: {summaries[model]}")


def profile_trainer(model: str, snapshot: Snapshot, device: str) -> None:
    activity = ProfilerActivity.CUDA if device == "cuda" else ProfilerActivity.CPU
    with profile(activities=[activity]) as device_profile, cProfile.Profile() as host_profile:
        started = time.perf_counter()
        TRAINERS[model].train(snapshot, Training(device))
        seconds = time.perf_counter() - started
    kernels, kernel_count = Counter(), 0
    for event in device_profile.profiler.kineto_results.events():  # `key_averages` takes minutes for a million events
        if event.device_type() == torch.autograd.DeviceType.CUDA:
            kernels[event.name()] += event.duration_ns() / 1e9
            kernel_count += 1
    print(f"{model}: {seconds:.1f} s under the profilers, of which {kernels.total():.2f} s in {kernel_count:,} kernels")
    for name, own_seconds in kernels.most_common(TOP_COUNT):
        print(f"  device {own_seconds:>7.2f} s  {name.removeprefix('void ').replace('at::native::', '')[:80]}")
    functions = Counter({key: row[2] for key, row in pstats.Stats(host_profile).stats.items()})
    for (file, _, name), own_seconds in functions.most_common(TOP_COUNT):
        print(f"  host   {own_seconds:>7.2f} s  {Path(file).stem} {name[:70]}")


@contextmanager
def record_stages() -> Iterator[Counter[str]]:
    """Yield a counter that afterwards holds the seconds of each stage that a trainer logged."""
    stages, handler, log = Counter(), BufferingHandler(sys.maxsize), logging.getLogger("learngraph")
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    yield stages
    log.removeHandler(handler)
    for record in handler.buffer:
        match record.args:
            case str(description), float(seconds):
                stages[description.partition(",")[0]] += seconds


def time_trainer(model: str, source: Source, devices: list[str], copy_count: int) -> None:
    task = build_task(model, source.snapshot)
    snapshot, durations = replicate_snapshot(task.training_snapshot, copy_count), []
    print(f"{model}, on {copy_count} x {source.file.name}: {count_examples(model, snapshot):,} examples")
    for device in devices:
        with record_stages() as stages:
            started = time.perf_counter()
            trained = TRAINERS[model].train(snapshot, Training(device))
            durations.append(time.perf_counter() - started)
        result = (
            f"{durations[-1]:>7.2f} s {durations[-1] / durations[0]:>5.1f}x  {task.metric} {task.score(trained):.3f}"
        )
        print(f"  {device:<5}{result}  " + "; ".join(f"{name} {seconds:.2f} s" for name, seconds in stages.items()))


def compare_node2vec(snapshot: Snapshot, device: str) -> None:
    """On the interactions alone. The clock covers building the graph, walks and training."""
    training_snapshot, pairs = split_links(snapshot, INTERACTIONS, np.random.default_rng(0))
    edges, first_resource = training_snapshot.edges[INTERACTIONS], len(snapshot.ids[Label.LEARNER])
    ends, weights = np.array([edges.sources, first_resource + edges.targets], int), np.log1p(edges.properties["clicks"])
    nodes, ends = np.unique(ends, return_inverse=True)
    pairs = pairs + np.array([0, first_resource, 0])
    pairs = pairs[np.isin(pairs[:, :2], nodes).all(axis=1)]
    sources, targets = np.searchsorted(nodes, pairs[:, :2]).T
    libraries = {"learngraph": node2vec_runners.learngraph} | {
        f"torch-geometric, batch {size}": partial(
            node2vec_runners.geometric, batch_size=size, worker_count=min(node2vec_runners.CORES // 2, 8)
        )
        for size in GEOMETRIC_BATCH_SIZES
    }
    print(f"node2vec on {len(edges):,} edges")
    durations = []
    for name, library in libraries.items():
        embed = library(*ends, weights, len(nodes), 0, device)
        embed(1, 3)  # warm-up
        started = time.perf_counter()
        vectors = embed(node2vec_runners.WALKS, node2vec_runners.LENGTH)
        durations.append(time.perf_counter() - started)
        plain, centred = (
            compute_link_auc(rows[sources], rows[targets], pairs[:, 2]) for rows in (vectors, vectors - vectors.mean(0))
        )
        ratio = durations[-1] / durations[0]
        print(f"  {name:<28}{durations[-1]:>7.2f} s {ratio:>5.1f}x  link AUC {plain:.3f}, centred {centred:.3f}")


def compare_transd(snapshot: Snapshot, device: str) -> None:
    graph = course_triples(snapshot, number_entities(snapshot))
    train, test = split_triples(graph.rows, 0)
    given = {"train": train, "test": test, "entities": graph.entities, "relations": graph.relations}
    given |= {"rate": 0.01, "seed": 0}
    print(f"TransD on {len(train):,} triples, for {TRANSD_EPOCHS} epochs")
    durations = []
    for library in transd_runners.learngraph, transd_runners.pykeen:
        library(given | {"epochs": 1}, device)  # warm-up
        result = library(given | {"epochs": TRANSD_EPOCHS}, device)
        durations.append(result["seconds"])
        tables = (torch.as_tensor(result[name]) for name in ("entities", "relations"))
        hits, ratio = compute_hits_at_10(*tables, test, graph.rows), durations[-1] / durations[0]
        print(f"  {library.__name__:<28}{durations[-1]:>7.2f} s {ratio:>5.1f}x  filtered Hits@10 {hits:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("snapshots", type=Path, nargs="+", help="files from `learngraph snapshot`")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    parser.add_argument("--copies", type=int, default=1, help="replicate each snapshot this many times")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--models", nargs="+", choices=TRAINERS, default=list(TRAINERS))
    arguments = parser.parse_args()
    device, sections, copy_count = arguments.device, arguments.sections, arguments.copies

    sys.stdout.reconfigure(line_buffering=True)
    hardware = torch.cuda.get_device_name() if device == "cuda" else "no GPU"
    print(f"{hardware}, {os.cpu_count()} cores, Python {sys.version.split()[0]}, torch {torch.__version__}")
    has_passed = "tests" not in sections or run_tests(device)
    sources = find_sources(arguments.snapshots, arguments.models)
    if "files" in sections:  # This is also the warm-up for what follows.
        for model, own in sources.items():
            train_from_file(model, own[0], device)
    if "profile" in sections:
        for model, own in sources.items():
            profile_trainer(model, replicate_snapshot(own[-1].snapshot, copy_count), device)
    if "trainers" in sections:
        for model, own in sources.items():
            time_trainer(model, own[-1], list(dict.fromkeys([device, "cpu"])), copy_count)
    if "peers" in sections:
        for model, compare in ("plrec", compare_node2vec), ("transd", compare_transd):
            if model in sources:
                compare(replicate_snapshot(sources[model][-1].snapshot, copy_count), device)
    if not has_passed:
        sys.exit("Some tests failed.")


if __name__ == "__main__":
    main()
