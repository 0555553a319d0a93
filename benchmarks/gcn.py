"""Compare learngraph's one batched GCN with a torch-geometric network for each learner, on the loaded answers.

The peer is the paper's: two layers over the same exercise vectors and links, and 200 steps of Adam on one learner's
first attempts. It is run for a sample of the learners whose latest answers are hidden, and its time is scaled to all
who answered. Both are marked on that sample. A lower threshold and more neighbours make the exercise graph denser.
"""

import argparse
import time

import numpy as np
import peers
from sklearn.metrics import roc_auc_score

import learngraph
from learngraph.cypher.snapshot import pull_snapshot
from learngraph.embed.gcn import trainer
from learngraph.embed.options import Training
from learngraph.embed.words import centred
from learngraph.evaluate.experiments.gcn import hide_the_latest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--threshold", type=float, default=learngraph.GcnSettings.threshold)
    parser.add_argument("--neighbours", type=int, default=learngraph.GcnSettings.neighbours)
    parser.add_argument("--sample", type=int, default=60)
    arguments, rng = parser.parse_args(), np.random.default_rng(0)
    training = Training("cpu", gcn=learngraph.GcnSettings(arguments.threshold, arguments.neighbours))
    with learngraph.connect() as graph:
        snapshot = pull_snapshot(graph.database, trainer.needs(training))
    past, hidden = hide_the_latest(trainer.read_attempts(snapshot), rng)
    vectors = centred(trainer.read_texts(snapshot, training.seed))
    sample = rng.permutation(np.flatnonzero(hidden.counts))[: arguments.sample]

    trainer.fit_mastery(snapshot, past, vectors, Training("cpu", gcn=learngraph.GcnSettings(steps=1)))  # imports
    started = time.perf_counter()
    model, links = trainer.fit_mastery(snapshot, past, vectors, training)
    chances = np.array(list(model.estimate(past)))[sample]
    ours = time.perf_counter() - started

    result = peers.run("gcn", "geometric", vectors=vectors, links=links, **vars(past.of(sample).first()))
    learners, asked = np.count_nonzero(past.counts), hidden.of(sample)
    theirs = result["seconds"] * learners / len(sample)
    print(f"{learners:,} learners, {len(vectors):,} exercises, {len(links):,} links; {len(asked):,} answers to mark\n")
    print(f"{'':<22}{'seconds':>9}{'AUC':>7}{'ratio':>7}")
    for name, seconds, scores in ("learngraph", ours, chances), ("a network a learner", theirs, result["scores"]):
        auc = roc_auc_score(asked.correct, scores[asked.learner, asked.exercise])
        print(f"{name:<22}{seconds:>9.1f}{auc:>7.3f}{seconds / ours:>7.0f}")


if __name__ == "__main__":
    main()
