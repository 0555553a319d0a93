"""Compare learngraph's TransD with PyKEEN's, for the time of an epoch and for filtered Hits@10.

Both are 100 wide, with a margin of 1, batches of 4,096 and one false triple for each true one. Some triples are held
out, and each of their ends is ranked among all entities but those that make a known triple. PyKEEN's rate is Adam's.
"""

import argparse
from pathlib import Path

import numpy as np
import peers
import torch
from metrics import compute_hits_at_10, split_triples

import learngraph
from learngraph.cypher.snapshot import pull_snapshot
from learngraph.embed.options import Training
from learngraph.embed.transd import trainer
from learngraph.embed.transd.translation import Projection
from learngraph.embed.triples import Triples, course_triples, number_entities
from learngraph.evaluate.book_crossing import read_book_crossing


def loaded_triples() -> Triples:
    with learngraph.connect() as graph:
        snapshot = pull_snapshot(graph.database, trainer.needs(Training()))
    return course_triples(snapshot, number_entities(snapshot))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?", help="Book-Crossing's folder; default: the loaded course graph")
    parser.add_argument("--epochs", type=int, default=30)
    parser.add_argument("--rates", type=float, nargs="*", default=[0.01], help="PyKEEN runs once with each")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    graph = read_book_crossing(arguments.data).graph if arguments.data else loaded_triples()
    train, test = split_triples(graph.rows, arguments.seed)
    print(f"{len(train):,} triples of {graph.entities:,} entities, and {len(test):,} to test\n")
    print(f"{'library':<16}{'s an epoch':>11}{'Hits@10':>9}{'ratio':>7}")
    given = {"train": train, "test": test, "entities": graph.entities, "relations": graph.relations}
    ours = None
    for library, rate in ("learngraph", 0), *(("pykeen", rate) for rate in arguments.rates):
        result = peers.run("transd", library, epochs=arguments.epochs, rate=rate, seed=arguments.seed, **given)
        entities, relations = (torch.from_numpy(result[name]) for name in ("entities", "relations"))
        if "distances" in result:  # one formula marks both, so it must be the peer's too
            heads, tails = Projection(entities[test[:, ::2].T], own := relations[test[:, 1]]).vectors
            found = (heads + own.chunk(2, dim=1)[0] - tails).square().sum(dim=1)
            np.testing.assert_allclose(found, result["distances"], atol=1e-3)
        seconds = result["seconds"] / arguments.epochs
        hits = compute_hits_at_10(entities, relations, test, graph.rows)
        ours = ours or seconds
        print(f"{library:<11}{rate or '':<5}{seconds:>11.3f}{hits:>9.3f}{seconds / ours:>7.1f}", flush=True)


if __name__ == "__main__":
    main()
