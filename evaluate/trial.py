"""Putting a split's questions to a method, through the code that serves, and marking its answers."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from ..cypher.scratch import scratch_database
from ..embed.options import Training
from ..ontology.graph import ID
from ..progress import step
from ..recommend.cohort import Cohort
from ..recommend.methods import Method
from ..recommend.results import Pick, Request
from . import click_metrics, list_metrics
from .bench import Bench
from .entrants import ENTRANTS, Entrant
from .list_metrics import LIST
from .splits import Split

PAIR = [*LIST, "resource"]


@dataclass(frozen=True)
class Answers:
    rows: pl.DataFrame
    """`learner`, `presentation`, `resource`, `rank`, `score` and `novelty`."""
    training_seconds: float
    serving_seconds: float


@dataclass(frozen=True)
class Trial:
    bench: Bench
    hidden: pl.DataFrame
    description: str
    chapters: bool = False

    @property
    def is_of_clicks(self) -> bool:
        return "opened" in self.hidden.columns

    @property
    def asked(self) -> pl.DataFrame:
        """The learner and the presentation of each list that is marked."""
        marked = self.hidden.filter(validation=False) if self.is_of_clicks else self.hidden
        return marked.select(LIST).unique(maintain_order=True)

    def run(self, method: str | Entrant, training: Training | None = None, k: int = 10) -> dict[str, float]:
        """Train, ask and mark."""
        return self.mark(self.ask(method, training, k), k)

    def ask(self, method: str | Entrant, training: Training | None = None, k: int = 10) -> Answers:
        """Lists of `k`. A trial of clicks ranks every resource instead, and keeps the hidden pairs."""
        entrant = ENTRANTS[method] if isinstance(method, str) else method
        trained_in = self.bench.train(entrant.model, training or self.bench.training) if entrant.model else 0.0
        cohorts, parts, served_in = list(self.cohorts()), [], 0.0
        with step(f"Asking {method if isinstance(method, str) else entrant.model}", len(cohorts)) as advance:
            for cohort, hidden in cohorts:
                started = time.perf_counter()
                asked = entrant.build(self.bench, cohort)
                if not entrant.model:  # a baseline is fitted as it is built
                    trained_in, started = trained_in + time.perf_counter() - started, time.perf_counter()
                parts.append(self._answers(asked, cohort, hidden, k))
                served_in += time.perf_counter() - started
                advance(1)
        return Answers(pl.concat(parts), trained_in, served_in)

    def mark(self, answers: Answers, k: int = 10, among: pl.DataFrame | None = None) -> dict[str, float]:
        """Each figure with its interval, over every list, or those whose learner and presentation are `among` some."""
        lists = self.asked if among is None else among
        return self._mark_clicks(answers.rows, lists) if self.is_of_clicks else self._mark_lists(answers.rows, lists, k)

    def cohorts(self) -> Iterator[tuple[Cohort, pl.DataFrame]]:
        """Each with its part of `hidden`."""
        for (presentation,), hidden in self.hidden.group_by("presentation", maintain_order=True):
            yield self._cohort(presentation), hidden

    def _answers(self, method: Method, cohort: Cohort, hidden: pl.DataFrame, k: int) -> pl.DataFrame:
        learners, wanted = hidden.group_by("learner", maintain_order=True).agg("resource").get_columns()
        request = Request(len(cohort.resources) if self.is_of_clicks else k, reasons=False, chapters=self.chapters)
        lists = method.for_many(learners.to_list(), request)
        if self.is_of_clicks:
            columns = ({cohort.column_of[resource] for resource in own} for own in wanted.to_list())
            lists = (
                [pick for pick in picks if pick.resource in own] for picks, own in zip(lists, columns, strict=True)
            )
        return _as_rows(cohort, learners, lists)

    def _mark_clicks(self, rows: pl.DataFrame, lists: pl.DataFrame) -> dict[str, float]:
        pairs = self.hidden.join(rows, on=PAIR, how="left").with_columns(pl.col("score").fill_null(-np.inf))
        threshold = click_metrics.best_threshold(pairs.filter("validation"))
        return click_metrics.mark_clicks(pairs.filter(validation=False).join(lists, on=LIST, how="semi"), threshold)

    def _mark_lists(self, rows: pl.DataFrame, lists: pl.DataFrame, k: int) -> dict[str, float]:
        hidden, rows = (
            each.join(lists, on=LIST, how="semi") for each in (self.hidden, rows.filter(pl.col("rank") <= k))
        )
        figures = list_metrics.means(list_metrics.mark_each(hidden, rows, k))
        if len(rows):
            catalogue = sum(len(self._cohort(run).resources) for run in hidden["presentation"].unique())
            figures |= list_metrics.coverage(rows, catalogue) | list_metrics.means(rows, ["novelty"])
        return figures

    def _cohort(self, presentation: str) -> Cohort:
        return self.bench.cohort(presentation, self.chapters)


@contextmanager
def open_trial(home: Path, split: Split, training: Training) -> Iterator[Trial]:
    """The hidden part is in no database, so neither training nor serving can reach it."""
    with scratch_database(home, split.past) as database:
        yield Trial(Bench(database, training), split.hidden, split.description)


def _as_rows(cohort: Cohort, learners: pl.Series, lists: Iterator[list[Pick]]) -> pl.DataFrame:
    """Novelty is -log2 of the share of the cohort who had opened the resource, counting the learner in."""
    arrays = [np.array([pick[:2] for pick in picks]).reshape(-1, 2) for picks in lists]
    columns, scores = np.concatenate(arrays).T
    columns = columns.astype(int)
    return pl.DataFrame(
        {
            "learner": learners[np.repeat(np.arange(len(learners)), list(map(len, arrays)))],
            "presentation": pl.repeat(cohort.presentation, len(columns), dtype=ID, eager=True),
            "resource": pl.Series(list(cohort.column_of), dtype=ID)[columns],
            "rank": np.concatenate([1 + np.arange(len(each)) for each in arrays]),
            "score": scores,
            "novelty": np.log2((len(cohort.learners) + 1) / (cohort.openers[columns] + 1)),
        }
    )
