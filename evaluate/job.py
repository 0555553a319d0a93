"""One protocol for every method: split, train on the past, ask, and mark."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from ..embed import checks
from ..errors import InputError, UnsupportedError
from ..progress import log, step
from . import list_metrics
from .bootstrap import FEWEST_LEARNERS, INTERVAL_ENDS
from .entrants import ENTRANTS
from .findings import Finding, Plot, Report
from .groups import FEWEST_OF_AN_ACTIVE_LEARNER, group_lists
from .lab import Lab
from .trial import PAIR, Answers, Trial

EVERYONE = "all"
FEWEST_TO_COMPARE = 30
LONGEST_LIST = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Evaluation(Report):
    results: pl.DataFrame
    """A row for each method and group, with each figure and its interval."""
    answers: pl.DataFrame
    """Each method's lists, or its scores of the hidden pairs."""
    hidden: pl.DataFrame


def evaluate(lab: Lab, methods: Sequence[str], k: int) -> Evaluation:
    checks.whole("k", k)
    if k > LONGEST_LIST:
        raise InputError(f"k must be {LONGEST_LIST:,} at most, not {k}.")
    checks.known("method", methods, ENTRANTS)
    with lab.trial("time") as trial:
        notes, answers = [trial.description], {}
        for name in dict.fromkeys(methods or ENTRANTS):
            try:
                answers[name] = trial.ask(name, k=k)
            except UnsupportedError as reason:
                if methods:
                    raise
                notes.append(f"Skipped: {reason}")
                log.warning(notes[-1])
        with step("Marking"):
            results = _results(trial, lab, answers, k)
    findings = [_overall(trial, results, answers, k), *_by_group(results)]
    rows = pl.concat(
        each.rows.select(pl.lit(name).alias("method"), *PAIR, "rank", "score") for name, each in answers.items()
    )
    return Evaluation("Evaluation", findings, notes, results=results, answers=rows, hidden=trial.hidden)


def _results(trial: Trial, lab: Lab, answers: dict[str, Answers], k: int) -> pl.DataFrame:
    """The best method comes first."""
    groups = [(EVERYONE, EVERYONE, trial.asked), *group_lists(trial, lab.graph)]
    rows = pl.DataFrame(
        {"method": name, "grouping": grouping, "group": group, "lists": len(lists)} | trial.mark(each, k, lists)
        for name, each in answers.items()
        for grouping, group, lists in groups
    )
    return rows.sort(pl.col(_headline(rows)).first().over("method"), descending=True, maintain_order=True)


def _overall(trial: Trial, results: pl.DataFrame, answers: dict[str, Answers], k: int) -> Finding:
    rows = results.filter(grouping=EVERYONE)
    times = pl.DataFrame(
        {"training_seconds": answers[name].training_seconds, "serving_seconds": answers[name].serving_seconds}
        for name in rows["method"]
    )
    figures = [name for name in rows.columns if name + INTERVAL_ENDS[0] in rows.columns]
    learners = trial.asked["learner"].n_unique()
    note = f"Registrations: {rows['lists'][0]:,}. " + (
        "Each figure has its 95% interval, from resampling the learners."
        if learners >= FEWEST_LEARNERS
        else "That is too few for intervals, and the order of the methods may well be chance."
    )
    if not trial.is_of_clicks and len(rows) > 1 and learners >= FEWEST_TO_COMPARE:
        note += _lead(trial, answers, *rows["method"][:2], k=k)
    title = "Click prediction" if trial.is_of_clicks else f"Lists of {k}"
    return Finding(title, rows.drop("grouping", "group", "lists").hstack(times), note, Plot("bars", "method", figures))


def _lead(trial: Trial, answers: dict[str, Answers], best: str, second: str, k: int) -> str:
    """Two methods' intervals can overlap although one is better list by list."""
    one, other = (list_metrics.mark_each(trial.hidden, answers[name].rows, k) for name in (best, second))
    lead, low, high = list_metrics.means(one.with_columns(pl.col("ndcg") - other["ndcg"]), ["ndcg"]).values()
    if not lead:
        return f" {best} and {second} are level."
    verdict = "" if low > 0 else ", which may be chance"
    return f" List by list, {best} leads {second} in nDCG by {lead:.3f} [{low:.3f}, {high:.3f}]{verdict}."


def _by_group(results: pl.DataFrame) -> list[Finding]:
    notes = {"activity": f"A new learner had opened under {FEWEST_OF_AN_ACTIVE_LEARNER} of the course's resources. "}
    return [
        Finding(
            f"By {grouping}",
            rows.drop("grouping", "^coverage.*$", strict=False),  # it grows with the size of a group
            f"{notes.get(grouping, '')}Groups of under {FEWEST_LEARNERS} learners are left out.",
            Plot("bars", "method", [_headline(rows)], series="group"),
            printed=False,
        )
        for (grouping,), rows in results.group_by("grouping", maintain_order=True)
        if grouping != EVERYONE
    ]


def _headline(results: pl.DataFrame) -> str:
    return "auc" if "auc" in results.columns else "ndcg"
