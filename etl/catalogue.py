"""The course side of the graph: courses, presentations, chapters, items and knowledge points."""

from collections import defaultdict

import polars as pl
import polars.selectors as cs

from ..ontology import ENTITIES, Label, Link, Relation, link
from ..ontology.compound_ids import assign_ids
from ..ontology.graph import ID, Graph, latest
from ..ontology.tables import CONCEPT_RELATIONS, ITEM_TABLES, Tables
from .runs import PLACE, Runs

TYPE_LABELS = {Label.RESOURCE: Label.ACTIVITY_TYPE, Label.ASSESSMENT: Label.ASSESSMENT_TYPE}
PLACEMENT = pl.Schema({"item": ID, "presentation": ID, "stated": pl.String, "chapter": ID})


def place_items(label: Label, tables: Tables, runs: Runs, stand_in: str, is_posted: bool) -> pl.DataFrame:
    """The presentations that each item belongs to, its chapter's code in each, and how much of that was `stated`.

    A description that names a course alone puts the item in all its presentations, later ones too. Activity places
    an item as well, unless it `is_posted` and the item has a place. What has no course at all goes to the `stand_in`.
    """
    column, described_in, used_in = ITEM_TABLES[label]
    described = tables[described_in].with_columns(
        pl.lit(None, ID).alias("chapter") if label is Label.ASSESSMENT else "chapter"
    )
    described = runs.identify(described.select(column, *PLACE, "chapter"))
    used = runs.identify(tables[used_in].select(column, *PLACE).unique()).sort(PLACE, nulls_last=True)
    chapters = tables["chapters"].select("chapter", "course").unique().filter(pl.len().over("chapter") == 1)
    course_of_chapter = dict(chapters.iter_rows())

    stated: dict[str, dict[str, str]] = defaultdict(dict)
    for item, course, run, chapter in described.iter_rows():
        course = course or (None if stated[item] else course_of_chapter.get(chapter))
        stated[item] |= {run: "presentation"} if run else dict.fromkeys(runs.of(course) if course else (), "course")
    fixed_items = {item for item, places in stated.items() if places and is_posted}
    for item, course, run in used.iter_rows():
        if run and item not in fixed_items:
            stated[item].setdefault(run, "presentation")
        elif not stated[item] and course:
            stated[item] = dict.fromkeys(runs.of(course), "course")
    places = {item: given or dict.fromkeys(runs.of(stand_in), "nothing") for item, given in stated.items()}

    chapter_in = {
        (item, run): chapter
        for item, _, named_run, chapter in described.drop_nulls("chapter").iter_rows()
        for run in ([named_run] if named_run else places[item])
    }
    rows = [(item, run, how, chapter_in.get((item, run))) for item in places for run, how in places[item].items()]
    return pl.DataFrame(rows, PLACEMENT, orient="row")


def add_items(graph: Graph, label: Label, tables: Tables, placements: pl.DataFrame, chapter_ids: pl.DataFrame) -> None:
    column, described_in, _ = ITEM_TABLES[label]
    items = latest(tables[described_in].drop("listed").rename({column: "id", "title": "name"}, strict=False), "id")
    graph.add_nodes(label, items.select("id", *(name for name in ENTITIES[label].properties if name in items.columns)))
    graph.add_edges(
        link(label, Relation.BELONGS_TO, Label.PRESENTATION),
        placements.select("stated", source="item", target="presentation"),
    )
    if label in TYPE_LABELS:
        add_categories(graph, link(label, Relation.HAS_TYPE, TYPE_LABELS[label]), items.select("id", "type"))
    if label is not Label.ASSESSMENT:
        graph.add_edges(
            link(label, Relation.BELONGS_TO, Label.CHAPTER),
            placements.join(chapter_ids, on=["presentation", "chapter"], maintain_order="left").select(
                source="item", target="id"
            ),
        )
        _add_contents(graph, label, items)


def mark_listed(graph: Graph, label: Label, tables: Tables) -> None:
    column, described_in, _ = ITEM_TABLES[label]
    has_place = pl.any_horizontal(cs.by_name(*PLACE, "chapter", require_all=False).is_not_null())
    graph.add_nodes(
        label, tables[described_in].filter(has_place, pl.col("listed").fill_null(True)).select(id=column, listed=True)
    )


def add_chapters(
    graph: Graph, tables: Tables, runs: Runs, placements: pl.DataFrame, stored_ids: pl.DataFrame
) -> pl.DataFrame:
    """Each presentation has chapters of its own, those that items name among them, chained by position.

    Returns the `id` for each `presentation` and `chapter` code.
    """
    described = runs.identify(tables["chapters"])
    each_run = [[run] if run else runs.of(course) for course, run in described.select(PLACE).iter_rows()]
    described = described.with_columns(
        stated=pl.when(pl.col("presentation").is_null()).then(pl.lit("course")).otherwise(pl.lit("presentation")),
        presentation=pl.Series(each_run, dtype=pl.List(pl.String)),
    ).explode("presentation")
    named = placements.select("presentation", "chapter", stated=pl.lit("nothing")).drop_nulls()
    chapters = pl.concat([named, described.cast({"presentation": ID})], how="diagonal")
    chapters = latest(assign_ids(chapters, "chapter", stored_ids), "id")

    code = pl.when(~pl.col("id").cast(pl.String).str.contains("/")).then("chapter")  # only an escaped id needs it
    graph.add_nodes(Label.CHAPTER, chapters.select("id", "position", "requires", "as_of", name="title", code=code))
    graph.add_edges(
        link(Label.CHAPTER, Relation.BELONGS_TO, Label.PRESENTATION),
        chapters.select("stated", source="id", target="presentation"),
    )
    in_order = chapters.drop_nulls("position").sort("position", "id")
    graph.add_edges(
        link(Label.CHAPTER, Relation.PRECEDES, Label.CHAPTER),
        in_order.select(source="id", target=pl.col("id").shift(-1).over("presentation")),
    )
    _add_contents(graph, Label.CHAPTER, chapters)
    return chapters.select("presentation", "chapter", "id")


def add_courses(graph: Graph, tables: Tables, runs: Runs) -> None:
    presentations, is_named = runs.frame(), pl.col("presentation").is_in(runs.named)
    graph.add_nodes(Label.COURSE, tables["courses"].select("description", id="course", name="title"))
    graph.add_nodes(Label.PRESENTATION, presentations.select(id="presentation", implied=~is_named))
    graph.add_nodes(Label.PRESENTATION, runs.dates.rename({"presentation": "id"}))
    graph.add_edges(
        link(Label.PRESENTATION, Relation.BELONGS_TO, Label.COURSE),
        presentations.select(source="presentation", target="course"),
    )


def add_concepts(graph: Graph, tables: Tables) -> None:
    concept = Label.KNOWLEDGE_POINT
    graph.add_nodes(concept, tables["concepts"].select("description", id="concept", name="title"))
    for name, relation in CONCEPT_RELATIONS.items():
        pairs = tables["concept_links"].filter(relation=name).select("source", "target").unique(maintain_order=True)
        graph.add_edges(link(concept, relation, concept), pairs)


def add_categories(graph: Graph, to_category: Link, rows: pl.DataFrame) -> None:
    """From rows of an id and a value, such as a region. Values that differ only in letter case are one node."""
    source, name = (pl.col(column) for column in rows.columns)
    rows = rows.drop_nulls().select(source=source, name=name, target=name.str.to_lowercase())
    graph.add_nodes(to_category.target, rows.select("name", id="target"))
    graph.add_edges(to_category, rows.drop("name"))


def _add_contents(graph: Graph, label: Label, items: pl.DataFrame) -> None:
    contents = items.select(source="id", target="concepts").explode("target").drop_nulls()
    graph.add_edges(link(label, Relation.CONTAINS, Label.KNOWLEDGE_POINT), contents)
