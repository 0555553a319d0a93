"""The experiments of TransD fused with item CF."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

import polars as pl

from ...embed.transd.settings import Medium
from ...ontology.graph import ID
from ...recommend.chapters import ChapterCohort
from ..entrants import served
from ..findings import Finding, Plot
from ..lab import Lab
from ..trial import PAIR, Trial
from .comparisons import by_length, described, side_by_side

K = 16
K_OF_CHAPTERS = 3
"""The paper's 16 would list every chapter of most courses."""
LENGTHS = 1, 2, 3, 4, 6, 8, 10, 12, 14, 16, 20
ALPHAS = [tenths / 10 for tenths in range(11)]
FIGURES = "precision", "recall", "f1"


def run(lab: Lab) -> Iterator[Finding]:
    with lab.trial("time", of_lists=True) as trial:
        yield from _findings(trial, "Resources", K)
        if len((chapters := _of_chapters(trial)).hidden):
            yield from _findings(chapters, "Chapters", K_OF_CHAPTERS)


def _findings(trial: Trial, items: str, k: int) -> Iterator[Finding]:
    answers = {
        (dominant, alpha): trial.ask(served("transd", alpha=alpha, dominant=dominant), k=max(LENGTHS))
        for dominant in get_args(Medium)
        for alpha in ALPHAS
    }
    parts = {"TransD alone": 0, "fusion": 0.6, "item CF alone": 1}
    entrants = {
        f"{part}, {medium}": answers[medium, alpha] for part, alpha in parts.items() for medium in get_args(Medium)
    }
    entrants["popular"] = trial.ask("popular", k=max(LENGTHS))
    yield Finding(
        f"{items}: each part alone and the fusion, at k = {k} (table 4)",
        side_by_side(trial, entrants, k),
        f"{described(trial)} After a comma comes the dominant medium.",
        Plot("bars", "method", FIGURES),
    )
    yield Finding(
        f"{items}: the share of item CF, at k = {k} (table 3)",
        pl.DataFrame({"dominant": key[0], "alpha": key[1]} | trial.mark(each, k) for key, each in answers.items()),
        plot=Plot("lines", "alpha", FIGURES, series="dominant"),
    )
    yield by_length(f"{items}: by the length of the list (table 5 and figure 5)", trial, entrants, LENGTHS, FIGURES)


def _of_chapters(trial: Trial) -> Trial:
    """Asks instead for the chapters that the hidden resources took a learner into for the first time."""
    trial, rows = replace(trial, chapters=True), set()
    for cohort, hidden in trial.cohorts():
        assert isinstance(cohort, ChapterCohort)
        entered = cohort.opened.toarray()
        for learner, run, resource in hidden.select(PAIR).rows():
            chapter = cohort.outline.chapters[cohort.parts.column_of[resource]]
            if chapter and not entered[cohort.rows([learner]), cohort.column_of[chapter]]:
                rows.add((learner, run, chapter))
    return replace(trial, hidden=pl.DataFrame(sorted(rows), dict.fromkeys(PAIR, ID), orient="row"))
