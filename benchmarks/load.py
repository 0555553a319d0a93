"""Loading OULAD: `learngraph etl` against the usual LOAD CSV recipe.

    python benchmarks/load.py anonymisedData.zip

learngraph is timed as a whole command from an empty home: unzipping, checking, the whole ontology with each day's
history, and starting the server. The recipe gets a running server of the same size, its constraints and an unzipped
file for free, and loads click totals only. Neo4j's jars are downloaded before either clock starts.
"""

import argparse
import statistics
import sys
import time
import zipfile
from pathlib import Path

from commands import scratch_home, time_command

from learngraph.cypher.embedded.java import VERSION, fetch_jars

RUNS = 3
RECIPE = """
LOAD CSV WITH HEADERS FROM 'file:///studentVle.csv' AS row
CALL (row) {
  MERGE (learner:Learner {id: row.id_student})
  MERGE (resource:Resource {id: row.id_site})
  MERGE (learner)-[opened:INTERACTED_WITH]->(resource)
  SET opened.clicks = coalesce(opened.clicks, 0) + toInteger(row.sum_click)
} IN TRANSACTIONS OF 50000 ROWS
"""
TOTALS = "MATCH ()-[opened:INTERACTED_WITH]->() RETURN count(*) AS pairs, sum(opened.clicks) AS clicks"


def time_learngraph(oulad: Path) -> tuple[float, float, dict[str, int]]:
    with scratch_home() as (home, graph):
        return *time_command("etl", oulad, home=home)[:2], graph.cypher(TOTALS)[0]


def time_recipe(oulad: Path) -> tuple[float, dict[str, int]]:
    with scratch_home() as (home, graph):
        for label in ("Learner", "Resource"):
            graph.cypher(f"CREATE CONSTRAINT FOR (node:{label}) REQUIRE node.id IS UNIQUE", write=True)
        zipfile.ZipFile(oulad).extract("studentVle.csv", home / "neo4j/import")
        started = time.perf_counter()
        graph.cypher(RECIPE, write=True)
        return time.perf_counter() - started, graph.cypher(TOTALS)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("oulad", type=Path)
    oulad = parser.parse_args().oulad
    fetch_jars(VERSION)
    times, peaks, totals = zip(*(time_learngraph(oulad) for _ in range(RUNS)), strict=True)
    recipe, expected = time_recipe(oulad)
    if any(loaded != expected for loaded in totals):
        sys.exit(f"The two loads disagree: {totals} against {expected}")
    ours = statistics.median(times)
    print(f"Both hold {expected['pairs']:,} learner-resource pairs and {expected['clicks']:,} clicks.")
    print(f"LOAD CSV with MERGE  {recipe:6.1f} s")
    print(f"learngraph etl       {ours:6.1f} s  (median of {', '.join(f'{each:.1f}' for each in times)})")
    print(f"{recipe / ours:.1f} times as fast, in {max(peaks):.1f} GB beside the server")


if __name__ == "__main__":
    main()
