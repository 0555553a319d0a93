"""Adding proposals to a load's graph, which holds the whole catalogue of each course that it has items of."""

from collections import defaultdict
from collections.abc import Mapping

import polars as pl

from ...ontology import PREREQUISITES, Label, Link, Relation, link
from ...ontology.compound_ids import escape_id
from ...ontology.graph import ID, Graph, pair_frame
from .parts import Part
from .points import propose

POINT = Label.KNOWLEDGE_POINT
CONTENTS = {label: link(label, Relation.CONTAINS, POINT) for label in (Label.CHAPTER, Label.RESOURCE, Label.EXERCISE)}
LAST = 1 << 62


def add_proposals(graph: Graph, course_of: Mapping[str, str], concepts: pl.DataFrame) -> None:
    """Marks all that was supplied as not inferred. `concepts` are the rows of that table, earlier loads' too."""
    titles: dict[str, str] = dict(concepts.select("concept", pl.col("title").fill_null("")).iter_rows())
    supplied = {*titles, *graph.nodes_of(POINT)["id"]}
    graph.add_nodes(POINT, graph.nodes_of(POINT).with_columns(inferred=False))
    names: dict[str, str] = {}
    edges: dict[Link, list[tuple[str, str | None]]] = defaultdict(list)
    for course, (parts, own) in _catalogues(graph, course_of).items():
        chapters = [part for part in parts if part.label is Label.CHAPTER]
        items = [part for part in parts if part.label is not Label.CHAPTER]
        if not items:
            continue
        proposal = propose(chapters, items, {id: titles.get(id) or id for id in own})
        ids = {term: f"{course}/{'-'.join(term)}" for term in proposal.names} | proposal.adopted
        names |= {ids[term]: name for term, name in proposal.names.items() if ids[term] not in supplied}
        for part in (part for part in parts if not part.is_supplied):
            # With no target, a row takes away what was proposed before.
            targets = [ids[term] for term in proposal.contents.get((part.label, part.id), ())] or [None]
            edges[CONTENTS[part.label]] += [(part.id, target) for target in targets]
        pairs = sorted((ids[before], ids[after]) for before, after in proposal.order)
        edges[PREREQUISITES] += [pair for pair in pairs if supplied.isdisjoint(pair)]

    rows = [(id, name, True) for id, name in names.items()]
    graph.add_nodes(POINT, pl.DataFrame(rows, {"id": ID, "name": pl.String, "inferred": pl.Boolean}, orient="row"))
    for each in (*CONTENTS.values(), PREREQUISITES):
        stated = graph.edges_of(each).with_columns(inferred=False)
        inferred = pair_frame(edges[each]).with_columns(inferred=True)
        graph.add_edges(each, pl.concat([stated, inferred]))


def _catalogues(graph: Graph, course_of: Mapping[str, str]) -> dict[str, tuple[list[Part], set[str]]]:
    """Each course's parts in course order, and the knowledge points that they were supplied with."""
    catalogues: dict[str, tuple[list[Part], set[str]]] = defaultdict(lambda: ([], set()))
    escaped_ids = {id: id for id in graph.nodes_of(Label.CHAPTER).drop_nulls("code")["id"]}
    rank: dict[str | None, int] = {}
    for label, contents in CONTENTS.items():
        runs = _targets(graph, link(label, Relation.BELONGS_TO, Label.PRESENTATION))
        chapters = {} if label is Label.CHAPTER else _targets(graph, link(label, Relation.BELONGS_TO, Label.CHAPTER))
        points, keyed = _targets(graph, contents), []
        for node in graph.nodes_of(label).iter_rows(named=True):
            id, position = node["id"], node.get("position")
            run, chapter = min(runs[id]), min(chapters.get(id, ()), default=None)
            part = Part(
                label,
                id,
                title="" if node["name"] in (None, id) else node["name"],
                text=node.get("text") or node.get("stem") or "",
                chapter=chapter,
                is_ordered=position is not None or (label is Label.EXERCISE and rank.get(chapter, LAST) < LAST),
                topics=node.get("topics") or (),
                requires=[
                    escaped_ids.get(escape_id(run, code), f"{run}/{code}") for code in node.get("requires") or ()
                ],
                is_supplied=id in points,
            )
            place = LAST if position is None else position
            if label is Label.CHAPTER:
                rank[id] = place
            keyed.append(((rank.get(chapter, LAST), place, id), course_of[run], part))
        for _, course, part in sorted(keyed):
            catalogues[course][0].append(part)
            catalogues[course][1].update(points.get(part.id, ()))
    return catalogues


def _targets(graph: Graph, of: Link) -> dict[str, list[str]]:
    edges = graph.edges_of(of)
    return dict(edges.drop_nulls("target").group_by("source").agg("target").iter_rows())
