"""A graph as it was known before some of it happened. Evaluation trains on nothing else."""

import polars as pl

from ..etl.history import HISTORIES
from ..ontology import (
    ANSWERS,
    HAS_REGISTRATION,
    INTERACTIONS,
    REGISTERS_FOR,
    SUBMISSIONS,
    Label,
    Link,
    Relation,
    link,
)
from ..ontology.graph import ENDS, Graph

USED_AT = {INTERACTIONS: "last", ANSWERS: "last", SUBMISSIONS: "submitted"}
NEVER = 2**62
cut = pl.col("cut")


def registrations(graph: Graph) -> pl.DataFrame:
    """`id`, `learner`, `presentation`, `registered`, and the presentation's `starts` and `ends`."""
    return (
        graph.nodes[Label.REGISTRATION]
        .select("id", "registered")
        .join(graph.edges[HAS_REGISTRATION].select(learner="source", id="target"), on="id")
        .join(graph.edges[REGISTERS_FOR].select(id="source", presentation="target"), on="id")
        .join(graph.nodes[Label.PRESENTATION].select("starts", "ends", presentation="id"), on="presentation")
    )


def placements(graph: Graph, label: Label = Label.RESOURCE) -> pl.DataFrame:
    """Each item, as `target`, with each `presentation` that it belongs to."""
    edges = graph.edges[link(label, Relation.BELONGS_TO, Label.PRESENTATION)]
    return edges.select(target="source", presentation="target")


def known_before(graph: Graph, cuts: pl.DataFrame) -> Graph:
    """Without what each `learner` did from their `cut` on, and without all that only that revealed.

    The catalogue counts as known in advance. Learners with no cut keep everything.
    """
    past = Graph(dict(graph.nodes), dict(graph.edges))
    for each, history in HISTORIES.items():
        past.edges[each] = history.before(graph.edges[each], cuts.select("cut", source="learner"))
    dated = registrations(graph).join(cuts, on="learner", how="left").with_columns(cut.fill_null(NEVER))
    _forget_outcomes(past, dated)
    _remove(past, Label.REGISTRATION, unknown := _unknown_registrations(past, dated))
    _remove(past, Label.TRANSCRIPT, unknown)
    for used in USED_AT:
        _forget_unused(past, used)
    _keep_linked(past, Label.LEARNER, [HAS_REGISTRATION, INTERACTIONS, ANSWERS])
    undated = past.nodes[Label.PRESENTATION].filter(pl.col("starts").is_null())
    _remove(
        past,
        Label.PRESENTATION,
        undated.join(registrations(past), left_on="id", right_on="presentation", how="anti")["id"],
    )
    for label in (Label.COURSE, Label.GENDER, Label.REGION, Label.EDUCATION, Label.AGE_BAND):
        _keep_linked(past, label, list(past.edges))
    return past


def opened_up(graph: Graph, week: tuple[int, int] | None) -> Graph:
    """Lifts the dates that would bar a resource that is available at some time of that `week`, or else all of them."""
    start, end = week or (-NEVER, NEVER)
    resources = graph.nodes[Label.RESOURCE].with_columns(
        pl.when(pl.col("opens") >= end).then("opens"),
        pl.when(pl.col("closes") < start).then("closes"),
        hidden=False,  # these two are of today
        deleted=False,
    )
    return Graph(graph.nodes | {Label.RESOURCE: resources}, graph.edges)


def _forget_outcomes(graph: Graph, dated: pl.DataFrame) -> None:
    """A transcript has its registration's id. Its result is known once the presentation has ended."""

    def with_cuts(rows: pl.DataFrame, key: str) -> pl.DataFrame:
        return rows.join(dated.select("cut", "ends", **{key: "id"}), on=key, maintain_order="left")

    scores = with_cuts(graph.edges[SUBMISSIONS], "source")
    graph.edges[SUBMISSIONS] = scores.filter(pl.col("submitted").fill_null(0) < cut).drop("cut", "ends")
    for label, name, is_known in (
        (Label.REGISTRATION, "withdrawn", pl.col("withdrawn") < cut),
        (Label.TRANSCRIPT, "result", pl.col("ends").fill_null(NEVER - 1) < cut),
    ):
        rows = with_cuts(graph.nodes[label], "id")
        graph.nodes[label] = rows.with_columns(pl.when(is_known).then(name)).drop("cut", "ends")


def _unknown_registrations(graph: Graph, dated: pl.DataFrame) -> pl.Series:
    """One is known by its date or by its activity. With neither, later activity may be all that implied it."""
    active = [graph.edges[SUBMISSIONS].select(id="source")]
    for each in HISTORIES:
        places = placements(graph, each.target).with_columns(shared=pl.len().over("target") > 1)
        uses = graph.edges[each].select("target", "last", learner="source").join(places, on="target")
        uses = uses.group_by("learner", "presentation", "shared").agg(pl.col("last").max())
        in_another_run = pl.col("shared") & (pl.col("last") < pl.col("starts")).fill_null(False)
        active.append(uses.join(dated, on=["learner", "presentation"]).filter(~in_another_run).select("id"))
    undated = dated.filter(pl.col("registered").fill_null(NEVER) >= cut)
    return undated.join(pl.concat(active), on="id", how="anti")["id"]


def _forget_unused(graph: Graph, used: Link) -> None:
    """An item that no catalogue has placed is known only where it had been used."""
    label = used.target
    placed, items = link(label, Relation.BELONGS_TO, Label.PRESENTATION), graph.nodes[label]
    in_no_course = graph.edges[placed].filter(stated="nothing")["source"].implode()
    facts = [each for each in graph.edges if each.source == label and each != placed]
    is_described = pl.any_horizontal(
        pl.col("name") != pl.col("id").cast(pl.String),
        pl.exclude("id", "name").is_not_null(),
        pl.col("id").is_in(_linked(graph, label, facts)["id"].implode()),
    )
    unlisted = items.filter(pl.col("listed").is_null(), ~(is_described & pl.col("id").is_in(in_no_course))).select("id")
    latest = graph.edges[used].group_by(id="target").agg(last=pl.col(USED_AT[used]).max())
    _remove(graph, label, unlisted.join(latest, on="id", how="anti")["id"])

    starts, runs = pl.col("starts"), graph.nodes[Label.PRESENTATION].select("starts", target="id")
    places = (
        graph.edges[placed]
        .join(latest.join(unlisted, on="id"), left_on="source", right_on="id")
        .join(runs, on="target")
    )
    later = places.filter(pl.col("last") < starts, starts > starts.min().over("source"), stated="presentation")
    graph.edges[placed] = graph.edges[placed].join(later, on=ENDS, how="anti", maintain_order="left")


def _keep_linked(graph: Graph, label: Label, links: list[Link]) -> None:
    _remove(graph, label, graph.nodes[label].join(_linked(graph, label, links), on="id", how="anti")["id"])


def _linked(graph: Graph, label: Label, links: list[Link]) -> pl.DataFrame:
    return pl.concat(graph.edges[each].select(id=end).unique() for each, end in _ends_at(label, links))


def _remove(graph: Graph, label: Label, ids: pl.Series) -> None:
    graph.nodes[label] = graph.nodes[label].filter(~pl.col("id").is_in(ids.implode()))
    for each, end in _ends_at(label, list(graph.edges)):
        graph.edges[each] = graph.edges[each].filter(~pl.col(end).is_in(ids.implode()))


def _ends_at(label: Label, links: list[Link]) -> list[tuple[Link, str]]:
    return [(each, end) for each in links for end in ENDS if getattr(each, end) == label]
