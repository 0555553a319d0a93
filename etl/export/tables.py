"""The graph as the plain tables that would build it again. What follows from them, such as a proposal, is left out."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import polars as pl

from ...ontology import COMPLETIONS, HAS_REGISTRATION, REGISTERS_FOR, SUBMISSIONS, Label, Link, Relation, link
from ...ontology.graph import IS_SUPPLIED, Graph, conform
from ...ontology.tables import CONCEPT_RELATIONS, ITEM_TABLES, MAX_COUNT, STAND_IN_COURSE, TABLES, Cell, Table, Tables
from ..catalogue import TYPE_LABELS
from ..cells import MISREAD, TEXT_CELLS
from ..history import HISTORIES, list_history_rows
from ..learners import BACKGROUND
from ..registrations import REGISTRATION
from ..staff import list_roles
from ..times import ISO_UTC
from .choices import TableFormat

title = pl.when(pl.col("name") != pl.col("id").cast(pl.String)).then("name").alias("title")
is_stand_in = pl.col("course") == STAND_IN_COURSE


def plain_tables(graph: Graph, excluded: Tables) -> Iterator[tuple[str, pl.DataFrame]]:
    """The `excluded` rows follow the others, and the `staff` table excludes them again in a load."""
    for name, rows in _convert_graph(graph):
        rows = pl.concat([conform(rows, TABLES[name].schema), excluded[name]], rechunk=False)
        yield name, _split_large_counts(rows) if name == "events" else rows


def _split_large_counts(events: pl.DataFrame) -> pl.DataFrame:
    """Return `events` with several rows, which a load adds up, for each with more than `MAX_COUNT` clicks."""
    clicks = pl.col("clicks")
    if not events.select((clicks > MAX_COUNT).any()).item():
        return events
    events = events.with_columns(offset=pl.int_ranges(0, clicks.clip(1), MAX_COUNT)).explode("offset")
    return events.with_columns((clicks - pl.col("offset")).clip(0, MAX_COUNT)).drop("offset")


def _convert_graph(graph: Graph) -> Iterator[tuple[str, pl.DataFrame]]:
    runs = _edges(graph, Label.PRESENTATION, Relation.BELONGS_TO, Label.COURSE, "presentation", "course")
    named = graph.nodes[Label.PRESENTATION].remove("implied").select("starts", "ends", "as_of", presentation="id")
    courses = graph.nodes[Label.COURSE].with_columns(course="id")
    yield "courses", courses.remove(is_stand_in).select("course", title, "description")
    yield "presentations", runs.join(named, on="presentation", maintain_order="left")
    yield "staff", list_roles(graph.nodes[Label.COURSE])
    yield from _concepts(graph)
    yield "chapters", _chapters(graph, runs)
    for label, (item, described_in, _) in ITEM_TABLES.items():
        yield described_in, _items(graph, label, runs).rename({"id": item})
    yield "learners", _learners(graph)
    yield from _activity(graph, runs)


def write_tables(folder: Path, tables: Iterable[tuple[str, pl.DataFrame]], format: TableFormat) -> dict[str, int]:
    """Those that have rows. Returns each file's number of them."""
    written = {}
    for name, rows in tables:
        if len(rows):
            _write(folder / f"{name}.{format}", TABLES[name], rows, format)
            written[f"{name}.{format}"] = len(rows)
    return written


def _write(file: Path, table: Table, rows: pl.DataFrame, format: TableFormat) -> None:
    rows = conform(rows, table.schema).select(_as_written(name, kind) for name, kind in table.columns.items())
    if format == "csv":
        rows.write_csv(file, datetime_format=ISO_UTC)
    else:
        rows.write_parquet(file)


def _as_written(name: str, kind: Cell) -> pl.Expr:
    cell = pl.col(name)
    if kind is Cell.TIME:
        return (cell * 1000).cast(pl.Datetime("ms", "UTC"))
    if kind not in TEXT_CELLS:
        return cell
    cell = cell.list.join("|") if kind in (Cell.IDS, Cell.NAMES) else cell.cast(pl.String)
    return pl.when(cell.str.contains(MISREAD)).then("'" + cell).otherwise(cell).alias(name)


def _concepts(graph: Graph) -> Iterator[tuple[str, pl.DataFrame]]:
    point = Label.KNOWLEDGE_POINT
    yield "concepts", graph.nodes[point].filter(IS_SUPPLIED).select(title, "description", concept="id")
    links = (
        graph.edges[link(point, relation, point)].filter(IS_SUPPLIED).select("source", "target", relation=pl.lit(name))
        for name, relation in CONCEPT_RELATIONS.items()
    )
    yield "concept_links", pl.concat(links)


def _chapters(graph: Graph, runs: pl.DataFrame) -> pl.DataFrame:
    chapters = _placed(graph, Label.CHAPTER, runs).filter(pl.col("stated") != "nothing")
    columns = "course", "presentation", "title", "position", "requires", "concepts", "as_of"
    return chapters.select(*columns, chapter=_code_in_run("id")).unique(maintain_order=True)


def _items(graph: Graph, label: Label, runs: pl.DataFrame) -> pl.DataFrame:
    items = _placed(graph, label, runs).with_columns(listed=pl.col("listed").fill_null(False))
    if label in TYPE_LABELS:
        items = _with_value(graph, items, link(label, Relation.HAS_TYPE, TYPE_LABELS[label]), "type")
    if label is not Label.ASSESSMENT:
        chapters = _edges(graph, label, Relation.BELONGS_TO, Label.CHAPTER, "id", "chapter")
        chapters = chapters.join(
            _edges(graph, Label.CHAPTER, Relation.BELONGS_TO, Label.PRESENTATION, "chapter", "run"), on="chapter"
        )
        chapters = chapters.join(graph.nodes[Label.CHAPTER].select("code", chapter="id"), on="chapter")
        codes = chapters.select("id", "run", chapter=_code_in_run("chapter"))
        items = items.join(codes, on=["id", "run"], how="left", maintain_order="left")
    columns = TABLES[ITEM_TABLES[label].described_in].optional
    return items.select("id", *columns).unique(maintain_order=True)


def _code_in_run(chapter: str) -> pl.Expr:
    return pl.coalesce("code", pl.col(chapter).cast(pl.String).str.strip_prefix(pl.col("run").cast(pl.String) + "/"))


def _placed(graph: Graph, label: Label, runs: pl.DataFrame) -> pl.DataFrame:
    """A row for each node and `run` that it is in, with as much of that place as was stated. Course-wide rows lead."""
    places = graph.edges[link(label, Relation.BELONGS_TO, Label.PRESENTATION)].rename({"source": "id", "target": "run"})
    places = places.join(runs.rename({"presentation": "run"}), on="run").with_columns(
        presentation=pl.when(stated="presentation").then("run"),
        course=pl.when((pl.col("stated") != "nothing") | ~is_stand_in).then("course"),
    )
    nodes = graph.nodes[label].with_columns(title).join(places, on="id")
    if label is not Label.ASSESSMENT:
        contents = graph.edges[link(label, Relation.CONTAINS, Label.KNOWLEDGE_POINT)].filter(IS_SUPPLIED)
        nodes = nodes.join(
            contents.group_by(id="source").agg(concepts=pl.col("target").cast(pl.String)), on="id", how="left"
        )
    return nodes.sort("presentation", "id", "run")


def _learners(graph: Graph) -> pl.DataFrame:
    learners = graph.nodes[Label.LEARNER].drop("name")
    for column, to_value in BACKGROUND.items():
        learners = _with_value(graph, learners, to_value, column)
    return learners.rename({"id": "learner"})


def _activity(graph: Graph, runs: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    """A row names its presentation only where that adds nothing, as naming it makes a registration a stated one."""
    registrations = (
        graph.nodes[Label.REGISTRATION]
        .join(graph.edges[HAS_REGISTRATION].select(learner="source", id="target"), on="id")
        .join(graph.edges[REGISTERS_FOR].select(id="source", presentation="target"), on="id")
        .join(graph.nodes[Label.TRANSCRIPT].select("id", "result"), on="id")
        .join(runs, on="presentation")
        .sort("id")
    )
    implied = graph.nodes[Label.PRESENTATION].filter("implied")["id"]
    registrations = registrations.with_columns(
        pl.when(~pl.col("presentation").is_in(implied.implode()), pl.col("provisional").is_null()).then("presentation")
    )
    stated = registrations.filter("stated").rename({"registered": "time"})
    yield "enrolments", stated.select(list(TABLES["enrolments"].columns))

    place = [pl.when(pl.col("stated") & ~is_stand_in).then(name) for name in ("course", "presentation")]
    scores = graph.edges[SUBMISSIONS].join(
        registrations.drop("as_of"), left_on="source", right_on="id", maintain_order="left"
    )
    yield (
        "submissions",
        scores.select("learner", "score", "banked", "as_of", *place, assessment="target", time="submitted"),
    )
    yield "completions", graph.edges[COMPLETIONS].rename({"source": "learner", "target": "resource"})

    for used in HISTORIES:
        item, _, used_in = ITEM_TABLES[used.target]
        places = _edges(graph, used.target, Relation.BELONGS_TO, Label.PRESENTATION, item, "presentation")
        places = places.join(runs, on="presentation").remove(is_stand_in)
        places = places.with_columns(pl.when(pl.len().over(item) == 1).then("presentation")).unique(item)
        rows = list_history_rows(used, graph.edges[used])
        rows = rows.join(places, on=item, how="left", maintain_order="left")
        naming = stated.select(*REGISTRATION, "stated")
        rows = rows.join(naming, on=REGISTRATION, how="left", maintain_order="left")
        yield used_in, rows.with_columns(pl.when("stated").then("presentation")).drop("stated")


def _with_value(graph: Graph, rows: pl.DataFrame, to_value: Link, column: str) -> pl.DataFrame:
    names = graph.edges[to_value].join(graph.nodes[to_value.target], left_on="target", right_on="id")
    return rows.join(
        names.select(pl.col("name").alias(column), id="source"), on="id", how="left", maintain_order="left"
    )


def _edges(graph: Graph, source: Label, relation: Relation, target: Label, *names: str) -> pl.DataFrame:
    return graph.edges[link(source, relation, target)].select(
        pl.col("source").alias(names[0]), pl.col("target").alias(names[1])
    )
