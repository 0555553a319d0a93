"""The experiments of LKGA."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, get_args

import numpy as np
import polars as pl

from ...embed.device import pick_device
from ...embed.lkga.settings import Aggregator, LkgaSettings
from ...embed.options import Training
from ...errors import InputError
from ..book_crossing import BookCrossing, Parts, read_folders
from ..click_metrics import best_threshold, mark_clicks
from ..findings import Finding, Plot
from ..lab import Lab
lazy from ...embed.lkga.fitting import Trainer

READS_FILES = True
SEEDS = 3
FIGURES = "auc", "f1"
IN_THE_PAPER = {"CKAN": (0.742, 0.667), "LKGA": (0.754, 0.673)}
ABLATIONS: dict[str, dict[str, Any]] = {
    "LKGA": {},
    "no collaborative signal": {"collaborative": False},
    "no residual": {"residual": False},
    "no attention": {"attention": False},
    "no knowledge graph": {"hops": 0},
}
SWEEPS = {
    "hops": ("Depth (table 3)", (1, 2, 3, 4)),
    "dimension": ("Dimension (figure 4)", (8, 16, 32, 64, 128)),
    "aggregator": ("Aggregator", get_args(Aggregator)),
    "heads": ("Heads", (1, 2, 4, 8)),
}

Figures = dict[str, float]


def run(lab: Lab) -> Iterator[Finding]:
    return _on_book_crossing(lab, read_folders(lab.data)) if lab.data else _on_the_graph(lab)


def _on_book_crossing(lab: Lab, folders: dict[str, BookCrossing]) -> Iterator[Finding]:
    if lab.split or lab.cut:
        raise InputError("Book-Crossing has its own protocol, so --data does not go with --split or --cut.")
    marked, training = cache(_lkga), lab.training
    runs = pl.DataFrame(
        {"method": f"{method}, {name}", "seed": seed} | mark(data, replace(training, seed=seed))
        for name, data in folders.items()
        for method, mark in (("popular", _popular), ("LKGA", marked))
        for seed in range(training.seed, training.seed + SEEDS)
    )
    papers = pl.DataFrame(
        {"method": f"{method}, in the paper", "auc": auc, "f1": f1} for method, (auc, f1) in IN_THE_PAPER.items()
    )
    yield Finding(
        f"Book-Crossing's test part, the mean of {SEEDS} seeds (table 2)",
        pl.concat([runs.group_by("method", maintain_order=True).agg(pl.col(FIGURES).mean()), papers]),
        "A seed sets the 6:2:2 split and the training. LKGA's F1 is at 0.5, and popular's at the number of readers "
        "that is right most often on the validation part.",
        Plot("bars", "method", FIGURES),
    )
    yield Finding("Each seed", runs)
    name, data = next(iter(folders.items()))
    note = f"On {name}, with seed {training.seed}."
    yield from _variants(training.lkga, lambda settings: marked(data, replace(training, lkga=settings)), FIGURES, note)


def _on_the_graph(lab: Lab) -> Iterator[Finding]:
    usual = replace(lab.training.lkga, target="any") if lab.split in ("random", "click") else lab.training.lkga
    with lab.trial("time") as trial:
        figures = FIGURES if trial.is_of_clicks else ("ndcg", "recall")
        mark = cache(lambda settings: trial.run("lkga", replace(lab.training, lkga=settings)))
        baselines = ({"method": name} | trial.run(name) for name in ("popular", "itemcf"))
        table = pl.DataFrame([*baselines, {"method": "LKGA"} | mark(usual)])
        yield Finding("Against baselines (table 2)", table, trial.description, Plot("bars", "method", figures))
        yield from _variants(usual, mark, figures, "")


def _variants(
    usual: LkgaSettings, mark: Callable[[LkgaSettings], Figures], figures: tuple[str, ...], note: str
) -> Iterator[Finding]:
    def changed(**changes: Any) -> Figures:
        heads = math.gcd(changes.get("heads", usual.heads), changes.get("dimension", usual.dimension))
        return mark(replace(usual, **changes | {"heads": heads}))

    table = pl.DataFrame({"variant": name} | changed(**changes) for name, changes in ABLATIONS.items())
    yield Finding("Ablations (figure 3)", table, note, Plot("bars", "variant", figures))
    for setting, (title, values) in SWEEPS.items():
        fitting = [value for value in values if setting != "heads" or usual.dimension % value == 0]
        table = pl.DataFrame({setting: value} | changed(**{setting: value}) for value in fitting)
        yield Finding(title, table, note, Plot("bars" if setting == "aggregator" else "lines", setting, figures))


def _lkga(data: BookCrossing, training: Training) -> Figures:
    parts, started = data.split(training.seed), time.perf_counter()
    trainer = Trainer(parts.clicks, training.lkga, training.seed, pick_device(training.device))
    epoch = trainer.fit(parts.validation)
    logits = trainer.represent(parts.clicks.opened).logits(parts.test)
    return _marks(parts, logits, threshold=0) | {"epoch": epoch, "training_seconds": time.perf_counter() - started}


def _popular(data: BookCrossing, training: Training) -> Figures:
    parts = data.split(training.seed)
    readers = np.bincount(parts.clicks.opened[:, 1], minlength=parts.clicks.resources)
    threshold = best_threshold(_pairs(parts.validation, readers[parts.validation[:, 1]]))
    return _marks(parts, readers[parts.test[:, 1]], threshold)


def _marks(parts: Parts, scores: np.ndarray, threshold: float) -> Figures:
    return mark_clicks(_pairs(parts.test, scores), threshold, FIGURES)


def _pairs(rows: np.ndarray, scores: np.ndarray) -> pl.DataFrame:
    return pl.DataFrame({"learner": rows[:, 0], "score": scores, "opened": rows[:, 2] == 1})
