"""The experiments of multiscale feature fusion."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from ...embed.options import Training
from ...ontology import INTERACTIONS, Label
from ...ontology.graph import Graph
from ...recommend.cohort import Cohort
from ...recommend.methods import Method
from ..bench import Bench
from ..entrants import ENTRANTS, Entrant, served
from ..findings import Finding, Plot
from ..lab import Lab
from ..splits import HIDDEN_SHARE, Split
from ..trial import Trial
from .comparisons import by_length, described, side_by_side

K = 10
LENGTHS = 1, 3, 5, 7, 9, 11, 15, 20
RIVALS = "usercf", "dnn", "popular"
PARTS = "text", "attributes", "attention", "gating"
OF_CLICKS = "accuracy", "precision", "recall", "f1"
OF_LISTS = "ndcg", "precision", "recall", "f1"
POINTS_OF_A_CURVE = 50
EVERYTHING = 10**9


def run(lab: Lab) -> Iterator[Finding]:
    """Click prediction, as in the paper, and then lists of what comes next. A split of the user's picks one."""
    if lab.split == "click" or not (lab.split or lab.cut):
        with lab.trial("click") as trial:
            yield from _of_clicks(trial)
    if lab.split != "click":
        with lab.trial("time") as trial:
            yield from _of_lists(trial)
        yield from _of_unopened(lab)


def _of_clicks(trial: Trial) -> Iterator[Finding]:
    """Pairs are hidden at random, so order plays no part, and the network scores every one."""
    ours = trial.ask(served("multiscale", shortlist=EVERYTHING), _with(trial, by_time=False))
    answers = {"multiscale": ours} | {name: trial.ask(name) for name in RIVALS}
    yield Finding(
        "Click prediction (figure 6)",
        side_by_side(trial, answers),
        trial.description,
        Plot("bars", "method", OF_CLICKS),
    )
    yield _losses(trial)


def _of_lists(trial: Trial) -> Iterator[Finding]:
    answers = {name: trial.ask(name, k=max(LENGTHS)) for name in ("multiscale", *RIVALS)}
    speeds = [len(trial.asked) / each.serving_seconds for each in answers.values()]
    yield Finding(
        f"Lists of {K}, and how many are served in a second (figure 8)",
        side_by_side(trial, answers, K).with_columns(lists_a_second=pl.Series(speeds)),
        described(trial),
        Plot("bars", "method", [*OF_LISTS, "lists_a_second"]),
    )
    yield by_length("By the length of the list (figure 7)", trial, answers, LENGTHS, OF_LISTS)
    ablations = {
        "multiscale": answers["multiscale"],
        "no shortlist": trial.ask(served("multiscale", shortlist=EVERYTHING), k=K),
        "vectors alone": trial.ask(served("multiscale", shortlist=1), k=K),
    } | {f"no {part}": trial.ask("multiscale", _with(trial, **{part: False}), K) for part in PARTS}
    yield Finding(f"Ablations, at k = {K}", side_by_side(trial, ablations, K), plot=Plot("bars", "method", OF_LISTS))


def _of_unopened(lab: Lab) -> Iterator[Finding]:
    ids = lab.graph.nodes[Label.RESOURCE]["id"].sort()
    held = ids.filter(np.random.default_rng(lab.training.seed).random(len(ids)) < HIDDEN_SHARE).to_list()

    with lab.trial("time", alter=lambda split: hold_out(split, held)) as trial:
        if not len(trial.hidden):
            return
        entrants = {
            "multiscale": ("multiscale", None),
            "no text": ("multiscale", _with(trial, text=False)),
            "no attributes": ("multiscale", _with(trial, attributes=False)),
            "popular": ("popular", None),
        }
        rows = [
            {"method": name, "among": among} | trial.run(entrant, training, K)
            for name, (method, training) in entrants.items()
            for among, entrant in (("those alone", _offering(set(held), ENTRANTS[method])), ("all resources", method))
        ]
    yield Finding(
        f"Resources that nobody has opened, at k = {K}",
        pl.DataFrame(rows),
        f"Every open of a random {HIDDEN_SHARE:.0%} of the resources was taken out of training, and only those "
        f"resources count as hits: {len(trial.asked):,} lists. popular gives them in course order.",
        Plot("bars", "method", OF_LISTS, series="among"),
    )


def hold_out(split: Split, resources: list[str]) -> Split:
    """With no open of these resources in the past, and no other resource asked for."""
    opens = split.past.edges[INTERACTIONS].filter(~pl.col("target").is_in(resources))
    past = Graph(split.past.nodes, split.past.edges | {INTERACTIONS: opens})
    return Split(past, split.hidden.filter(pl.col("resource").is_in(resources)), split.description)


def _offering(ids: set[str], entrant: Entrant) -> Entrant:
    def build(bench: Bench, cohort: Cohort) -> Method:
        resources = [each._replace(available=each.available and each.id in ids) for each in cohort.resources]
        return entrant.build(bench, replace(cohort, resources=resources))

    return Entrant(entrant.model, build)


def _losses(trial: Trial) -> Finding:
    losses = trial.bench.model("multiscale").arrays["losses"]
    spans = np.array_split(np.arange(len(losses)), min(POINTS_OF_A_CURVE, len(losses)))
    table = pl.DataFrame({"step": int(span[-1]) + 1, "loss": float(losses[span].mean())} for span in spans)
    return Finding("The loss in training (figure 5)", table, plot=Plot("lines", "step", ["loss"]), printed=False)


def _with(trial: Trial, **settings: Any) -> Training:
    training = trial.bench.training
    return replace(training, multiscale=replace(training.multiscale, **settings))
