"""What each part of the default ranker adds, and what the other methods would add to it.

It splits the loaded graph as `learngraph evaluate` does. The network is trained again without each group of signals.
Then each method's score is offered to it: a softmax regression on the two is fitted to half of the hidden lists and
marked on the other half, both ways round. That spares the methods from being trained for every past week, which they
would need to be signals, and if anything flatters them, as the weights are fitted on the very week that is marked.
"""

import argparse
import sys
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
import polars as pl
from scipy.optimize import minimize

import learngraph
from learngraph.embed.default import trainer
from learngraph.embed.default.shortlist import LENGTH
from learngraph.embed.options import Training
from learngraph.evaluate.lab import Lab
from learngraph.evaluate.list_metrics import LIST, mark_each
from learngraph.evaluate.trial import PAIR, Trial
from learngraph.recommend.methods import DEFAULT_METHOD, METHODS

PARTS = ["forecast", "trend", "sequence,peers,season", "order,type", "calendar,precedent", "knowledge", "transd"]
K = 10
EVERYTHING = 100_000


def ndcg(trial: Trial, rows: pl.DataFrame) -> np.ndarray:
    return mark_each(trial.hidden, rows, K)["ndcg"].to_numpy()


def show(name: str, marks: np.ndarray, whole: np.ndarray, seconds: float = 0) -> None:
    """The interval is of the difference, list by list. It leaves out the luck of training."""
    change = marks - whole
    margin = 1.96 * change.std() / np.sqrt(len(change))
    print(
        f"{name:<30}{marks.mean():>8.3f}{change.mean():>+9.3f} ±{margin:.3f}{f'{seconds:>9.0f}' if seconds else ''}",
        flush=True,
    )


def stacked(trial: Trial, ours: pl.DataFrame, theirs: pl.DataFrame) -> pl.DataFrame:
    """Our shortlists, ranked again with another method's score and rank."""
    score = pl.col("score")
    theirs = theirs.select(
        *PAIR, place=pl.col("rank").log(), standard=((score - score.mean()) / score.std()).over(LIST)
    )
    rows = ours.join(theirs, on=PAIR).join(trial.hidden.select(*PAIR, hit=1.0), on=PAIR, how="left")
    rows = rows.with_columns(list=pl.struct(LIST).rank("dense"), half=pl.col("learner").cast(pl.String).hash() % 2)
    inputs = rows.select((score + 1e-4).log(), "place", "standard").fill_nan(0).fill_null(0).to_numpy()
    lists, halves = rows["list"].to_numpy(), rows["half"].to_numpy()
    hits = rows["hit"].fill_null(0).to_numpy()
    hits = hits / np.bincount(lists, hits)[lists].clip(min=1) ** 0.75

    def loss(weights: np.ndarray, half: int) -> float:
        logits = inputs @ weights
        return -((logits - np.log(np.bincount(lists, np.exp(logits))[lists])) * hits)[halves == half].mean()

    fitted = np.array([minimize(loss, [1, 0, 0], args=(half,)).x for half in (1, 0)])
    rows = rows.with_columns(score=(inputs * fitted[halves]).sum(axis=1))
    return rows.with_columns(rank=score.rank("ordinal", descending=True).over(LIST))


def replay_once() -> None:
    """The examples do not depend on what the network leaves out, and drawing them is half of the training."""
    draw, drawn = trainer.draw_examples, {}

    def remembered(classes: list, pace: str, *rest: Any) -> Any:
        if pace not in drawn:
            drawn[pace] = draw(classes, pace, *rest)
        return drawn[pace]

    trainer.draw_examples = remembered


def main() -> None:
    replay_once()
    others = [name for name in METHODS if name != DEFAULT_METHOD]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--cut", type=date.fromisoformat, metavar="YYYY-MM-DD", help="the first hidden day")
    parser.add_argument("--without", nargs="*", default=PARTS, metavar="GROUP[,GROUP]")
    parser.add_argument("--with", dest="methods", nargs="*", default=others, choices=others)
    arguments, training = parser.parse_args(), Training()
    with learngraph.connect() as graph, Lab(graph.database, training, cut=arguments.cut).trial("time") as trial:
        print(f"{trial.description}\n{'':<30}{f'nDCG@{K}':>8}{'change':>16}{'seconds':>9}")
        ours = trial.ask(DEFAULT_METHOD, k=LENGTH)
        whole = ndcg(trial, ours.rows)
        show(DEFAULT_METHOD, whole, whole, ours.training_seconds)
        for groups in arguments.without:
            settings = learngraph.DefaultSettings(without=tuple(groups.split(",")))
            answers = trial.ask(DEFAULT_METHOD, replace(training, default=settings))
            show(f"without {groups}", ndcg(trial, answers.rows), whole)
        for name in arguments.methods:
            try:
                theirs = trial.ask(name, k=EVERYTHING)
            except learngraph.UnsupportedError as reason:
                print(reason, file=sys.stderr)
            else:
                show(
                    f"with {name}", ndcg(trial, stacked(trial, ours.rows, theirs.rows)), whole, theirs.training_seconds
                )


if __name__ == "__main__":
    main()
