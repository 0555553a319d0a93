"""Hiding part of the activity: by the calendar, by each learner's own days, or at random."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np
import polars as pl

from ..errors import UnsupportedError
from ..ontology import INTERACTIONS
from ..ontology.graph import ENDS, ID, Graph
from ..ontology.schema import DAY, NO_TIME, WEEK
from .past import known_before, opened_up, placements, registrations
from .protocol import Protocol

EPOCH = date(1970, 1, 1)
HIDDEN_SHARE = 0.2
CUT_LEARNERS = 0.4
COHORT_SPREAD = 4 * WEEK
"""A presentation with no dates is a cohort if the middle half of its learners began within this long."""
FEWEST_OF_A_COHORT = 10
NO_CUTS = pl.DataFrame(schema={"learner": ID, "cut": pl.Int64})
first = pl.col("first")


@dataclass(frozen=True)
class Split:
    past: Graph
    hidden: pl.DataFrame
    """`learner`, `presentation`, `resource`. A click split adds whether it was `opened`, and is for `validation`."""
    description: str


def split_graph(graph: Graph, protocol: Protocol) -> Split:
    if not len(graph.edges[INTERACTIONS]):
        raise UnsupportedError("There is nothing to evaluate, as no learner has opened a resource. Load some events.")
    rng = np.random.default_rng(protocol.seed)
    if protocol.split == "random":
        return _at_random(graph, rng)
    if protocol.split == "click":
        return _for_clicks(graph, rng)
    return _by_time(graph, protocol, rng)


def _by_time(graph: Graph, protocol: Protocol, rng: np.random.Generator) -> Split:
    opens = graph.edges[INTERACTIONS]
    dated = opens.filter(pl.col("times").list.first() != NO_TIME).select(*ENDS, "first")
    if not len(dated):
        raise UnsupportedError("The events have no times to split by. Use --split random.")
    runs = _runs(graph, dated)
    by_calendar = protocol.split == "calendar" or protocol.cut is not None
    by_calendar |= protocol.split == "time" and runs["is_cohort"].sum() > len(runs) / 2
    suited = runs.filter(is_cohort=by_calendar)
    suited = suited if len(suited) else runs
    asked = dated.join(suited, on=ENDS, how="semi")
    split = (
        _by_calendar(graph, asked, protocol.cut or _usual_cut(suited))
        if by_calendar
        else _by_own_days(graph, asked, rng)
    )

    notes = [split.description]
    if others := runs["presentation"].n_unique() - suited["presentation"].n_unique():
        kind, name = ("Self-paced", "selfpaced") if by_calendar else ("Cohort", "calendar")
        notes.append(f"{kind} presentations ({others:,}) are not asked about: use --split {name} for them.")
    if untimed := len(opens) - len(dated):
        notes.append(f"Opens with no time ({untimed:,} of {len(opens):,}) count as past.")
    return replace(split, description=" ".join(notes))


def _runs(graph: Graph, dated: pl.DataFrame) -> pl.DataFrame:
    """Each first open, with its presentation's number of `learners`, when that `began` and whether it `is_cohort`."""
    opens = _in_registrations(graph, dated)
    arrivals = opens.group_by("presentation", "starts", "source").agg(first.min())
    runs = arrivals.group_by("presentation", "starts").agg(
        learners=pl.len(), began=first.median(), spread=first.quantile(0.75) - first.quantile(0.25)
    )
    began_together = (pl.col("spread") <= COHORT_SPREAD) & (pl.col("learners") >= FEWEST_OF_A_COHORT)
    runs = runs.select(
        "presentation",
        "learners",
        began=pl.coalesce("starts", "began"),
        is_cohort=pl.col("starts").is_not_null() | began_together,
    )
    return opens.join(runs, on="presentation")


def _usual_cut(runs: pl.DataFrame) -> date:
    """The day by which the latest presentations had had most of their first opens, with a whole week still to come.

    One that has hardly begun, or has hardly any learners, does not count as the latest.
    """
    under_way = runs.filter(
        (first.max() - first.min()).over("presentation") >= 2 * WEEK,
        pl.col("learners") >= pl.min_horizontal(FEWEST_OF_A_COHORT, pl.col("learners").max()),
    )
    latest = (under_way if len(under_way) else runs).filter(pl.col("began") >= pl.col("began").max() - COHORT_SPREAD)
    time = pl.min_horizontal(first.quantile(1 - HIDDEN_SHARE), first.max() - WEEK + DAY)
    return _day_of(latest.select(time).item())


def _day_of(time: float) -> date:
    return EPOCH + timedelta(days=time // DAY)


def _by_calendar(graph: Graph, dated: pl.DataFrame, day: date) -> Split:
    cut = (day.toordinal() - EPOCH.toordinal()) * DAY
    cuts = graph.nodes[INTERACTIONS.source].select(learner="id", cut=pl.lit(cut, pl.Int64))
    earliest, latest = map(_day_of, dated.select(earliest=first.min(), latest=first.max()).row(0))
    return _split(
        opened_up(known_before(graph, cuts), (cut, cut + WEEK)),
        _next_week(dated, cuts),
        f"Trained on what happened before {day:%Y-%m-%d}, and asked what learners first opened in the next seven days.",
        f"There is no activity on both sides of {day:%Y-%m-%d} to evaluate. Resources were first opened from "
        f"{earliest} to {latest}: choose another --cut, or --split random.",
    )


def _by_own_days(graph: Graph, dated: pl.DataFrame, rng: np.random.Generator) -> Split:
    days = dated.select(learner="source", cut=first // DAY * DAY).unique().sort("learner", "cut")
    later = days.filter(pl.col("cut") > pl.col("cut").min().over("learner"))
    cuts = later[rng.permutation(len(later))].unique("learner", keep="first").sort("learner")
    cuts = cuts[rng.permutation(len(cuts))[: int(np.ceil(CUT_LEARNERS * len(cuts)))]]
    return _split(
        opened_up(known_before(graph, cuts), None),
        _next_week(dated, cuts),
        f"{len(cuts):,} learners, {CUT_LEARNERS:.0%} of those who opened something new on more than one day, were each "
        "cut off before one such day. Asked what they first opened in the next seven days.",
        "Too few learners opened something new in a course on more than one day. Use --split random.",
    )


def _next_week(dated: pl.DataFrame, cuts: pl.DataFrame) -> pl.DataFrame:
    opens = dated.join(cuts, left_on="source", right_on="learner")
    return opens.filter((first - pl.col("cut")).is_between(0, WEEK - 1)).drop("cut")


def _at_random(graph: Graph, rng: np.random.Generator) -> Split:
    opens = graph.edges[INTERACTIONS]
    hidden = pl.Series(rng.random(len(opens)) < HIDDEN_SHARE)
    description = "A random fifth of the learner-resource pairs was hidden, and asked for."
    return _split(_without(graph, hidden), opens.filter(hidden).select(*ENDS, first), description)


def _for_clicks(graph: Graph, rng: np.random.Generator) -> Split:
    opens = graph.edges[INTERACTIONS]
    draws = pl.Series(rng.random(len(opens)))
    hidden = draws < 2 * HIDDEN_SHARE
    split = _split(
        _without(graph, hidden),
        opens.select(*ENDS, first, validation=draws < HIDDEN_SHARE).filter(hidden),
        "The learner-resource pairs were split at random, 6:2:2, into training, validation and test. Each hidden pair "
        "is set against a resource of the same presentation that the learner never opened.",
    )
    pairs = _with_negatives(split.hidden, placements(split.past), opens, rng)
    if pairs["validation"].n_unique() < 2:
        raise UnsupportedError("Too few learners have left a resource unopened to predict clicks. Use --split random.")
    return replace(split, hidden=pairs)


def _with_negatives(
    hidden: pl.DataFrame, places: pl.DataFrame, opens: pl.DataFrame, rng: np.random.Generator
) -> pl.DataFrame:
    """Each pair and its negative, drawn evenly from what the learner never opened. With nothing to draw, neither."""
    parts = [hidden.clear().with_columns(opened=pl.lit(True))]
    for (presentation,), pairs in hidden.group_by("presentation", maintain_order=True):
        resources = places.filter(presentation=presentation).select("target")
        unopened = pairs.select(source="learner").unique().join(resources, how="cross")
        unopened = unopened.join(opens.select(ENDS), on=ENDS, how="anti").sort(ENDS)
        spans = unopened.with_row_index().group_by(learner="source").agg(start=pl.col("index").min(), size=pl.len())
        pairs = pairs.join(spans, on="learner", maintain_order="left")
        drawn = unopened["target"][pairs["start"].to_numpy() + rng.integers(pairs["size"].to_numpy())]
        pairs = pairs.drop("start", "size")
        parts += [pairs.with_columns(opened=True), pairs.with_columns(resource=drawn, opened=False)]
    return pl.concat(parts)


def _without(graph: Graph, hidden: pl.Series) -> Graph:
    kept = graph.edges | {INTERACTIONS: graph.edges[INTERACTIONS].filter(~hidden)}
    return opened_up(known_before(Graph(graph.nodes, kept), NO_CUTS), None)


def _split(
    past: Graph, opens: pl.DataFrame, description: str, if_empty: str = "There is too little to split."
) -> Split:
    """Hidden opens are asked for where both the registration and the resource were already known."""
    placed = _in_registrations(past, opens)
    hidden = placed.drop("first", "starts").rename({"source": "learner", "target": "resource"})
    if not len(hidden) or not len(past.edges[INTERACTIONS]):
        raise UnsupportedError(if_empty)
    if unasked := len(opens) - len(hidden):
        description += (
            f" Left out: {unasked:,} of the {len(opens):,} hidden opens, whose registration or resource was not known."
        )
    return Split(past, hidden.sort("presentation", "learner", "resource"), description)


def _in_registrations(graph: Graph, opens: pl.DataFrame) -> pl.DataFrame:
    """Each open with its `presentation`: of those that share the resource, the learner's latest that had begun."""
    theirs = registrations(graph).select("presentation", "starts", source="learner")
    placed = opens.join(placements(graph), on="target").join(theirs, on=["source", "presentation"])
    return placed.sort((pl.col("starts") <= first).fill_null(False), "starts", "presentation").unique(ENDS, keep="last")
