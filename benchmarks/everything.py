"""Every command on one data set, from an empty home, beside the same call in a Python process that is warm.

    python benchmarks/everything.py [PATH] [--evaluate]

With no path, it takes the synthetic sample. A command that only reads has its best of three runs, and one that the data
cannot support says why. A make target is its command and the time that make itself adds.
"""

import argparse
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

from commands import CommandError, scratch_home, time_command

import learngraph
from learngraph.embed.trainers import TRAINERS
from learngraph.etl.sample import write_sample
from learngraph.recommend.methods import BASELINES

TYPICAL = """
MATCH (l:Learner) WITH l, COUNT { (l)-[:INTERACTED_WITH|ANSWERED]->() } AS done WHERE done > 0
WITH l ORDER BY done, l.id WITH collect(l.id) AS ids RETURN ids[size(ids) / 2] AS id
"""


def best(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=1, repeat=3))


def time_everything(home: Path, graph: learngraph.Learngraph, data: Path, folder: Path, evaluate: bool) -> None:
    def once(*arguments: object) -> None:
        name = " ".join(each for each in arguments if isinstance(each, str))
        try:
            print(f"{name:<42}" + "{:>8.2f} s{:>6.1f} GB".format(*time_command(*arguments, home=home)), flush=True)
        except CommandError as error:
            print(str(error).strip().splitlines()[-1], flush=True)

    def reading(name: str, call: Callable[[], object] | None, *arguments: str) -> None:
        seconds = min(time_command(*name.split(), *arguments, home=home).seconds for _ in range(3))
        print(f"{name:<42}{seconds:>8.2f} s", f"{1000 * best(call):>18.0f} ms in Python" if call else "", flush=True)

    once("etl", data)
    once("etl", "--check", data)
    for model in TRAINERS:
        once("embed", model)
    trained, learner = [model.name for model in graph.status().models], graph.cypher(TYPICAL)[0]["id"]
    reading("--help", None)
    reading("db status", None)
    reading("status", graph.status)
    reading("cypher", lambda: graph.cypher("RETURN 1"), "RETURN 1")
    reading("similar learner", lambda: graph.similar("learner", learner), learner)
    for method in *trained, *BASELINES:
        reading(f"recommend --method {method}", lambda method=method: graph.recommend(learner, method=method), learner)
    for method in trained:
        once("recommend", "--all", "--method", method, "--format=csv")
    if "default" in trained and (rows := graph.recommend(learner)):
        reading("explain", lambda: graph.explain(learner, rows[0].resource), learner, rows[0].resource)
    if "gcn" in trained:
        goal = graph.mastery(learner, by="knowledge-point")[-1].knowledge_point
        reading("mastery", lambda: graph.mastery(learner), learner)
        reading("practice", lambda: graph.practice(learner), learner)
        reading("path", lambda: graph.path(learner, goal), learner, goal)
        once("mastery", "--all", "--format=csv")
    once("styles")
    once("snapshot", folder / "snapshot.zip")
    once("export", folder / "export")
    if evaluate:
        once("evaluate", "--report", folder / "evaluation.html")
    once("db", "stop")
    once("db", "start")
    make = ["make", "--silent", "--directory", Path(__file__).parent.parent, "install"]
    print(f"make adds {1000 * best(lambda: subprocess.run(make, check=True)):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--evaluate", action="store_true", help="also time `evaluate`, which trains everything again")
    arguments = parser.parse_args()
    with scratch_home() as (home, graph), tempfile.TemporaryDirectory() as folder:
        data = arguments.data or Path(folder, "sample")
        if not arguments.data:
            write_sample(data)
        time_everything(home, graph, data, Path(folder), arguments.evaluate)


if __name__ == "__main__":
    main()
