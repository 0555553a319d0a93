"""How long training and recommending take on the loaded graph, each beside what a script of one's own would need.

python benchmarks/recommend.py [METHOD]

Training stands beside gensim's skip-gram alone, on walks that are ready. One learner's list stands beside a three-hop
path count in Cypher, and the command line beside importing the driver. It trains the method again.
"""

import argparse
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable

import numpy as np
import peers
from commands import time_command

import learngraph

LEARNERS = 200
COMMANDS = 9
PATH_COUNT = """
MATCH (me:Learner {id: $learner})-[:INTERACTED_WITH]->()<-[:INTERACTED_WITH]-()-[:INTERACTED_WITH]->(resource)
WITH resource, count(*) AS paths ORDER BY paths DESC LIMIT 10
RETURN resource.id AS resource, paths
"""
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def timed(name: str, job: Callable[[str], object], learners: Iterable[str]) -> np.ndarray:
    """The median and the 99th percentile, in seconds."""
    seconds = []
    for learner in learners:
        started = time.perf_counter()
        job(learner)
        seconds.append(time.perf_counter() - started)
    median, tail = figures = np.percentile(seconds, [50, 99])
    print(f"{name:<34}{1000 * median:>10,.0f} ms{1000 * tail:>10,.0f} ms{len(seconds):>6}", flush=True)
    return figures


def python(*arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], check=True, **QUIET)


def time_gensim(graph: learngraph.Learngraph) -> float:
    """128 wide, from 4 walks of 80 with a window of 10 and q = 0.5, on all cores."""
    from learngraph.cypher.pull import pull_edges, pull_nodes
    from learngraph.embed.plrec.walks import adjacency, random_walks
    from learngraph.ontology import INTERACTIONS, Label

    learners = pull_nodes(graph.database, Label.LEARNER).rename({"id": "source"})
    edges = pull_edges(graph.database, INTERACTIONS, learners, ["clicks"])
    sources, targets = (edges[end].rank("dense").cast(int).to_numpy() - 1 for end in ("source", "target"))
    targets = targets + sources.max() + 1
    nodes, rng = targets.max() + 1, np.random.default_rng(0)
    links = adjacency(sources, targets, np.log1p(edges["clicks"].to_numpy()), nodes)
    walks = random_walks(links, rng.permutation(np.tile(np.arange(nodes), 4)), 80, 1.0, 0.5, rng)
    return float(peers.run("word2vec", "gensim", job="time_training", walks=walks)["seconds"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("method", nargs="?", default="default")
    method = parser.parse_args().method

    def command(*arguments: str) -> None:
        python("-m", "learngraph", "recommend", "--method", method, *arguments)

    with learngraph.connect() as graph:
        active = graph.cypher("MATCH (l:Learner) WHERE (l)-[:INTERACTED_WITH]->() RETURN l.id AS id ORDER BY id")
        [lists] = graph.cypher("MATCH (r:Registration) RETURN count(r) AS n")[0].values()
        (training, gigabytes, _), gensim = time_command("embed", method), time_gensim(graph)
        print(f"embed {method}: {training:.0f} s in {gigabytes:.1f} GB. gensim's training alone: {gensim:.0f} s\n")

        sample = random.Random(0).sample([row["id"] for row in active], min(2 * LEARNERS, len(active)))
        first, then = sample[::2], sample[1::2]
        print(f"{'':<34}{'median':>13}{'99th':>13}{'runs':>6}")
        timed("Python, filling its caches", lambda learner: graph.recommend(learner, method=method), first)
        warm = timed("Python, warm", lambda learner: graph.recommend(learner, method=method), then)
        paths = timed("three-hop path count", lambda learner: graph.cypher(PATH_COUNT, {"learner": learner}), then[:40])
        line = timed("command line", command, then[:COMMANDS])
        driver = timed("import neo4j", lambda _: python("-c", "import neo4j"), then[:COMMANDS])
        everyone = timed(f"--all -k 20: {lists:,} lists", lambda _: command("--all", "-k20", "--format=csv"), [""])

    print(f"\nTraining takes {training / gensim:.1f} times gensim's time.")
    print("Warm, one list is {:.0f} times as fast as the path count, and {:.0f} at the 99th.".format(*paths / warm))
    print(f"The command line takes {line[0] / driver[0]:.1f} times the import.")
    print(f"--all is {lists * paths[0] / everyone[0]:,.0f} times as fast as the median path count for each list.")


if __name__ == "__main__":
    main()
