"""What rests on what, among knowledge points."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import networkx as nx

from ...cypher.database import Database
from ...cypher.library import query
from ...embed.alignment import canonical


class Point(NamedTuple):
    """A knowledge point with its synonyms and other spellings, as one."""

    id: str
    title: str
    names: frozenset[str]
    """The ids of them all."""


class Prerequisites:
    """Some goals, and all that they rest on. An edge leads from a point to one that it precedes or is part of."""

    def __init__(self, database: Database, goals: Sequence[str]) -> None:
        records = _traverse(database, goals)
        titles = {record["id"]: record["title"] for record in records}
        linked = {id for record in records for id in (*record["earlier"], *record["parts"])}
        self.point_of: dict[str, Point] = {}
        spelt = {canonical(title): id for id, title in titles.items()}
        same = {record["id"]: [*record["synonyms"], spelt[canonical(record["title"])]] for record in records}
        for names in nx.connected_components(nx.Graph(same)):
            # Called as it was asked for, or else as the prerequisites call it.
            id = min(names.intersection(goals) or names & linked or names)
            self.point_of |= dict.fromkeys(names, Point(id, titles[id], frozenset(names)))
        self.points = sorted(set(self.point_of.values()))
        self._graph = nx.DiGraph()
        self._graph.add_nodes_from(self.points)
        self._before: dict[Point, set[Point]] = {}
        for record in records:
            for needed, is_part in (("parts", True), ("earlier", False)):
                edges = [(self.point_of[id], self.point_of[record["id"]]) for id in record[needed]]
                self._graph.add_edges_from((edge for edge in edges if edge[0] != edge[1]), is_part=is_part)

    def steps(self) -> list[list[Point]]:
        """Every point, after all that it rests on. The points of a cycle are one step."""
        condensed = nx.condensation(self._graph)
        members = {step: sorted(condensed.nodes[step]["members"]) for step in condensed}
        return [members[step] for step in nx.lexicographical_topological_sort(condensed, lambda at: members[at][0].id)]

    def before(self, point: Point) -> set[Point]:
        """All that it rests on, but for what is in a cycle with it."""
        if point not in self._before:
            self._before[point] = nx.ancestors(self._graph, point) - nx.descendants(self._graph, point)
        return self._before[point]

    def just_before(self, point: Point) -> list[Point]:
        return list(self._graph.predecessors(point))

    def wholes(self, part: Point) -> list[Point]:
        return [whole for whole in self._graph.successors(part) if self._is_part(part, whole)]

    def towards(self, goal: Point) -> dict[Point, Point]:
        """For each point that the goal rests on, the next on a shortest way there."""
        return {earlier: later for later, earlier in nx.bfs_edges(self._graph.reverse(), goal, sort_neighbors=sorted)}

    def link(self, point: Point, following: Point) -> str:
        """In words, with `point` as the subject."""
        return f"{'is part of' if self._is_part(point, following) else 'comes before'} “{following.title}”"

    def has_parts(self, whole: Point) -> bool:
        return any(self._is_part(point, whole) for point in self.just_before(whole))

    def _is_part(self, point: Point, whole: Point) -> bool:
        return self._graph.edges[point, whole]["is_part"]


def _traverse(database: Database, goals: Sequence[str]) -> list[dict[str, Any]]:
    """Parts and synonyms start further traversals: Neo4j 5.26 would walk every path of one that took all three."""
    found: dict[str, dict[str, Any]] = {}
    wanted = set(goals)
    while wanted:
        records = database.read(query("mastery/prerequisites"), goals=list(wanted))
        found |= {record["id"]: dict(record) for record in records}
        wanted = {id for record in records for id in (*record["parts"], *record["synonyms"])} - found.keys()
    return list(found.values())


def listed(points: Sequence[Point], most: int | None = None) -> str:
    names = [f"“{point.title}”" for point in points[:most]]
    *others, last = names if len(names) == len(points) else [*names, f"{len(points) - len(names)} more"]
    return f"{', '.join(others)} and {last}" if others else last
