"""The experiment of the exercise GCN, and the ablations of mastery."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.special import expit

from ...cypher.bookkeeping import settled
from ...cypher.snapshot import pull_snapshot
from ...embed.gcn import trainer as gcn
from ...embed.gcn.attempts import Attempts
from ...embed.gcn.rasch import steady_fit
from ...embed.options import Training
from ...embed.words import centred
from ...errors import InputError, UnsupportedError
from ...ontology import Label
from ...ontology.snapshot import Snapshot
from ...progress import step
from ..click_metrics import mark_clicks
from ..findings import Finding, Plot
from ..lab import Lab
from .gcn_as_published import as_published

KNOWN_PERCENT = 70
CUT_LEARNERS = 0.4
BINS = 10


def run(lab: Lab) -> Iterator[Finding]:
    if lab.split or lab.cut:
        raise InputError("The gcn experiment hides answers in its own way, and takes no --split or --cut.")
    with settled(lab.database):
        snapshot = pull_snapshot(lab.database, gcn.needs(lab.training))
    try:
        attempts = gcn.read_attempts(snapshot)
        past, hidden = hide_the_latest(attempts, np.random.default_rng(lab.training.seed))
    except UnsupportedError as reason:
        raise UnsupportedError(f"The gcn experiment cannot run: {reason}.") from None
    with step("Reading the exercises"):
        vectors = gcn.read_texts(snapshot, lab.training.seed, lab.training.device)
    yield from as_published(attempts.first(), vectors, lab.training)
    yield from _ablations(hidden, dict(_forecasts(snapshot, past, hidden, centred(vectors), lab.training)))


def hide_the_latest(attempts: Attempts, rng: np.random.Generator) -> tuple[Attempts, Attempts]:
    """Some learners are cut off after 70% of their first attempts. Gives all that is left, and the other 30%."""
    is_first = attempts.is_first
    tried = attempts.by_learner(is_first)
    tried_so_far = is_first.cumsum() - (tried.cumsum() - tried)[attempts.learner]
    known = np.where(rng.random(attempts.learners) < CUT_LEARNERS, np.ceil(tried * KNOWN_PERCENT / 100), tried)
    is_late = tried_so_far > known[attempts.learner]
    hidden = attempts.where(is_late & is_first)
    if len(np.unique(hidden.correct)) < 2:
        raise UnsupportedError("there are too few answers to hide both right and wrong ones")
    return attempts.where(~is_late), hidden


def _forecasts(
    snapshot: Snapshot, past: Attempts, hidden: Attempts, vectors: np.ndarray, training: Training
) -> Iterator[tuple[str, np.ndarray]]:
    """Each model's chance for each hidden answer. Each adds one thing to the one before."""
    first = past.first()
    right, tried = (np.bincount(first.exercise, weights, len(vectors)) for weights in (first.correct, None))
    yield "exercise mean", ((right + first.correct.mean()) / (tried + 1))[hidden.exercise]
    difficulty, ability = steady_fit(first, snapshot.nodes[Label.EXERCISE]["difficulty"])
    yield "Rasch", expit(ability[hidden.learner] - difficulty[hidden.exercise])
    for name, change in {"Rasch with drift": {"steps": 0}, "gcn with no links": {"neighbours": 0}, "gcn": {}}.items():
        model, _ = gcn.fit_mastery(snapshot, past, vectors, replace(training, gcn=replace(training.gcn, **change)))
        theirs = np.split(hidden.exercise, hidden.counts.cumsum()[:-1])
        yield name, np.concatenate([chances[at] for chances, at in zip(model.estimate(past), theirs, strict=True)])


def _ablations(hidden: Attempts, forecasts: dict[str, np.ndarray]) -> Iterator[Finding]:
    marks = []
    for name, chances in forecasts.items():
        pairs = pl.DataFrame({"learner": hidden.learner, "score": chances.round(4), "opened": hidden.correct > 0})
        ranking = mark_clicks(pairs, 0.5, ("auc", "accuracy"))
        marks.append({"model": name, **ranking, "brier": float(np.mean((chances - hidden.correct) ** 2))})
    yield Finding(
        "Foreseeing answers",
        pl.DataFrame(marks),
        f"For a random {CUT_LEARNERS:.0%} of the learners, all but {KNOWN_PERCENT}% of their first attempts were "
        f"hidden, the latest: {len(hidden):,} answers. The intervals are 95%, from resampling the learners.",
        Plot("bars", "model", ["auc", "brier", "accuracy"]),
    )
    compared = {name: forecasts[name] for name in ("exercise mean", "Rasch", "gcn")}
    yield Finding(
        "Calibration",
        calibration(compared, hidden.correct),
        f"The hidden answers in {BINS} groups of one size, by forecast. A calibrated model lies on the diagonal.",
        Plot("lines", "forecast", ["share_right"], series="model"),
        printed=False,
    )


def calibration(forecasts: dict[str, np.ndarray], correct: np.ndarray, bins: int = BINS) -> pl.DataFrame:
    rows = [
        (name, chances[group].mean(), correct[group].mean())
        for name, chances in forecasts.items()
        for group in np.array_split(np.argsort(chances, kind="stable"), min(bins, len(correct)))
    ]
    diagonal = [("calibrated", end, end) for end in (0.0, 1.0)]
    return pl.DataFrame(rows + diagonal, ["model", "forecast", "share_right"], orient="row")
