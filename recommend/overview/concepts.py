"""A presentation's concept map."""

import networkx as nx

from ...cypher.database import Database
from ...cypher.library import query
from .results import Concept


def concept_map(database: Database, presentation: str) -> list[Concept]:
    """By level, with no mastery yet. The points of a cycle share a level."""
    records = database.read(query("overview/concepts"), presentation=presentation)
    titles = {id: title for id, title, _ in records}
    rests_on = {id: sorted((titles.keys() & earlier) - {id}) for id, _, earlier in records}
    condensed = nx.condensation(nx.DiGraph(rests_on).reverse())
    return [
        Concept(id, titles[id], level, rests_on[id], None)
        for level, cycles in enumerate(nx.topological_generations(condensed))
        for id in sorted(id for each in cycles for id in condensed.nodes[each]["members"])
    ]
