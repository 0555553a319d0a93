"""Compare learngraph's LKGA with RecBole's RippleNet, for the time of an epoch and for AUC on held-out clicks.

Both get the same positives and triples, the same hops, set size, width and batch, and draw their own negatives. An
epoch of either sees each positive once on average. Each is marked on the test part at the epoch that did best on the
validation part. RippleNet's sets are built off the clock.
"""

import argparse
from pathlib import Path

import numpy as np
import peers
from sklearn.metrics import roc_auc_score

import learngraph
from learngraph.cypher.snapshot import pull_snapshot
from learngraph.embed.lkga import trainer
from learngraph.embed.lkga.data import both_ways
from learngraph.embed.lkga.examples import ROUNDS_AN_EPOCH, hold_out
from learngraph.embed.lkga.fitting import MOST_STEPS_A_ROUND
from learngraph.embed.options import Training
from learngraph.evaluate.book_crossing import Parts, read_book_crossing


def loaded_parts(seed: int) -> Parts:
    with learngraph.connect() as graph:
        clicks = trainer.read_clicks(pull_snapshot(graph.database, trainer.needs(Training())), "any")
    clicks, test = hold_out(clicks, seed)
    clicks, validation = hold_out(clicks, seed + 1)
    return Parts(clicks, validation, test)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?", help="Book-Crossing's folder; default: the loaded graph")
    parser.add_argument("--dimension", type=int, default=64)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--rate", type=float, default=0.01, help="RippleNet's")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    data, seed = arguments.data, arguments.seed
    clicks, *marked = read_book_crossing(data).split(seed) if data else loaded_parts(seed)
    print(f"{len(clicks.opened):,} positives of {clicks.learners:,} learners, {len(clicks.graph.rows):,} triples\n")
    print(f"{'library':<12}{'s an epoch':>11}{'AUC':>7}{'at epoch':>10}{'ratio':>7}")
    usual, graph = learngraph.LkgaSettings(), clicks.graph
    given = {name: getattr(usual, name) for name in ("hops", "set_size", "batch")} | vars(clicks) | vars(graph)
    given |= vars(arguments) | {"pairs": np.vstack(marked), "walked": both_ways(graph).rows}
    given["batch"] = max(usual.batch, 2 * len(clicks.opened) // (ROUNDS_AN_EPOCH * MOST_STEPS_A_ROUND))  # LKGA's own
    del given["graph"], given["data"]
    ours = None
    for library in "learngraph", "ripplenet":
        result = peers.run("lkga", library, **given)
        on_validation, on_test = (
            [roc_auc_score(pairs[:, 2], epoch) for epoch in scores]
            for pairs, scores in zip(marked, np.hsplit(result["scores"], [len(marked[0])]), strict=True)
        )
        seconds, best = np.median(result["seconds"]), np.argmax(on_validation)
        ours = ours or seconds
        print(f"{library:<12}{seconds:>11.2f}{on_test[best]:>7.3f}{best + 1:>10}{seconds / ours:>7.1f}", flush=True)


if __name__ == "__main__":
    main()
