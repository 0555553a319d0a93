"""Registrations, their transcripts and their scores. Enrolments state registrations, and any activity implies one."""

import polars as pl

from ..ontology import HAS_REGISTRATION, REGISTERS_FOR, SUBMISSIONS, Label, Relation, link
from ..ontology.compound_ids import assign_ids
from ..ontology.graph import ID, Graph, pair_frame
from ..ontology.schema import DAY
from ..ontology.tables import ITEM_TABLES, Tables
from .runs import PLACE, Runs
from .versions import order_versions, select_latest_results

HAS_TRANSCRIPT = link(Label.REGISTRATION, Relation.HAS_TRANSCRIPT, Label.TRANSCRIPT)
REGISTRATION = ["learner", "presentation"]
DAY_OF_ROW = (pl.col("time") // DAY * DAY + DAY // 2).alias("day")
UNPLACED = pl.col("presentation").is_null()


def count_completions_as_events(tables: Tables) -> Tables:
    """Return `tables` with an event for each completion, as both place a resource and imply a registration."""
    events = Tables()
    events.add("events", tables["completions"].select("learner", "resource", "time", "course"))
    return tables + events


def add_registrations(
    graph: Graph,
    tables: Tables,
    runs: Runs,
    placements: dict[Label, pl.DataFrame],
    earlier: pl.DataFrame,
    stored_ids: pl.DataFrame,
) -> None:
    """`earlier` are the registrations already in the graph, and whether each was `stated`.

    A dated row that names no presentation is placed by its time and by stated registrations alone. So where it goes
    does not depend on what other rows have implied, in this load or before.
    """
    enrolments = runs.identify(tables["enrolments"])
    named = [runs.identify(tables[name].select("learner", *PLACE).unique()) for *_, name in ITEM_TABLES.values()]
    stated = _registrations(earlier.filter("stated"), enrolments, *named)
    is_placed_by_time = UNPLACED & pl.col("time").is_not_null()
    enrolments = _place_enrolments(enrolments.with_columns(provisional=is_placed_by_time), runs, stated)
    provisional = _registrations(enrolments.filter("provisional", pl.col("presentation") != pl.col("course"))).join(
        stated, on=REGISTRATION, how="anti"
    )
    stated = _registrations(stated, enrolments)

    cases = {label: _cases(places) for label, places in placements.items()}
    options = _with_dates(pl.concat(cases.values()).select("case", "presentation").unique(), runs)

    def with_case(rows: pl.DataFrame, label: Label) -> pl.DataFrame:
        case_of = cases[label].select("case", pl.col("item").alias(ITEM_TABLES[label].column)).unique()
        return rows.join(case_of, on=ITEM_TABLES[label].column, maintain_order="left").with_columns(DAY_OF_ROW)

    def place(rows: pl.DataFrame, *preferred: pl.DataFrame) -> pl.DataFrame:
        for registrations in preferred:
            rows = _nearest(rows, ["learner", "case"], registrations.join(options, on="presentation"))
        return _nearest(rows, ["case"], options)

    submissions = with_case(runs.identify(tables["submissions"]), Label.ASSESSMENT)
    activity = [with_case(tables[used_in].filter(UNPLACED), label) for label, (*_, used_in) in ITEM_TABLES.items()]
    activity = pl.concat(rows.select(*REGISTRATION, "case", "day").unique() for rows in activity)
    certain = pl.col("day").is_not_null() | pl.col("case").is_in(
        options.filter(pl.len().over("case") == 1)["case"].implode()
    )
    implied = _registrations(place(activity.filter(certain), stated))
    # With no time to go by, any registration is better than a new one.
    known = _registrations(earlier, implied)
    undated = place(activity.filter(~certain), stated, known)
    submissions = pl.concat(
        [place(submissions.filter(certain), stated), place(submissions.filter(~certain), stated, known)]
    )

    touched = _registrations(enrolments, *named, implied, undated, submissions).sort(REGISTRATION)
    touched = assign_ids(touched, "learner", stored_ids)
    enrolments, submissions = (
        rows.join(touched, on=REGISTRATION, maintain_order="left") for rows in (enrolments, submissions)
    )
    _add_nodes_and_links(
        graph,
        touched.join(stated.with_columns(stated=True), on=REGISTRATION, how="left", maintain_order="left"),
        enrolments,
    )
    graph.add_nodes(Label.REGISTRATION, touched.join(provisional, on=REGISTRATION).select("id", provisional=True))
    scores = submissions.select("score", "banked", "as_of", source="id", target="assessment", submitted="time")
    graph.add_edges(SUBMISSIONS, select_latest_results(SUBMISSIONS, scores))


def _add_nodes_and_links(graph: Graph, registrations: pl.DataFrame, enrolments: pl.DataFrame) -> None:
    enrolments = order_versions(enrolments, "id")
    graph.add_edges(HAS_REGISTRATION, registrations.select(source="learner", target="id"))
    graph.add_edges(REGISTERS_FOR, registrations.select(source="id", target="presentation"))
    graph.add_edges(HAS_TRANSCRIPT, registrations.select(source="id", target="id"))
    graph.add_nodes(Label.REGISTRATION, registrations.select("id", "stated"))
    graph.add_nodes(
        Label.REGISTRATION,
        enrolments.select("id", "withdrawn", "attempts", "credits", "groups", "as_of", registered="time"),
    )
    graph.add_nodes(Label.TRANSCRIPT, enrolments.select("id", "result", "as_of"))


def _place_enrolments(enrolments: pl.DataFrame, runs: Runs, stated: pl.DataFrame) -> pl.DataFrame:
    """In a stated registration, unless that had ended by then: enrolling again is a retake.

    A row with no time may also go to a registration that a dated row of this load gives.
    """
    courses = enrolments.filter(UNPLACED)["course"].unique()
    pairs = [(course, run) for course in courses for run in runs.of(course)]
    options = _with_dates(pair_frame(pairs, PLACE), runs)
    not_over = (pl.col("day") < pl.col("ends")).fill_null(True)
    enrolments = enrolments.with_columns(DAY_OF_ROW)
    enrolments = _nearest(enrolments, ["learner", "course"], stated.join(options, on="presentation"), not_over)
    enrolments = _nearest(enrolments, ["course"], options, pl.col("day").is_not_null())
    enrolments = _nearest(
        enrolments, ["learner", "course"], _registrations(enrolments).join(options, on="presentation")
    )
    return _nearest(enrolments, ["course"], options)


def _nearest(rows: pl.DataFrame, by: list[str], options: pl.DataFrame, *conditions: pl.Expr) -> pl.DataFrame:
    """Give each row with no presentation the one of its `options` that ran nearest to its day, or else the latest."""
    keys, day = [*by, "day"], pl.col("day")
    distance = pl.max_horizontal(pl.col("starts") - day, day - pl.col("ends") - DAY, 0)
    choices = rows.filter(UNPLACED).select(keys).unique().join(options, on=by).filter(True, *conditions)
    choices = choices.sort(
        distance, -pl.col("starts"), "presentation", descending=[False, False, True], nulls_last=True
    )
    choices = choices.unique(keys, keep="first").select(*keys, chosen="presentation")
    rows = rows.join(choices, on=keys, how="left", nulls_equal=True, maintain_order="left")
    return rows.with_columns(pl.col("presentation").fill_null(pl.col("chosen"))).drop("chosen")


def _cases(placements: pl.DataFrame) -> pl.DataFrame:
    """Items that share their presentations are one case, which spares placing each item's rows apart."""
    presentations = pl.col("presentation").cast(pl.String).sort().str.join("\n")
    return placements.join(placements.group_by("item").agg(case=presentations).cast({"case": ID}), on="item")


def _with_dates(options: pl.DataFrame, runs: Runs) -> pl.DataFrame:
    return options.join(runs.frame().drop("course"), on="presentation")


def _registrations(*rows: pl.DataFrame) -> pl.DataFrame:
    return pl.concat(each.select(REGISTRATION) for each in rows).drop_nulls().unique()
