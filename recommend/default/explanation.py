"""Why a resource stands where it does for a learner: the contributions, and the paths in the graph behind them."""

from dataclasses import replace
from typing import NamedTuple

from neo4j.graph import Node, Path

from ...cypher.database import Database
from ...cypher.library import query, with_values
from ...embed.default.settings import GROUPS
from ...errors import InputError
from ..results import Request
from .class_facts import Fact
from .method import Default
from .telling import about, chosen, reason


class Contribution(NamedTuple):
    signal: str
    about: str
    value: float
    """How far it lifts the resource above the learner's mean candidate."""
    fact: str | None


class Explanation(NamedTuple):
    learner: str
    presentation: str
    resource: str
    title: str
    rank: int
    score: float
    ranker: str
    reason: str
    contributions: list[Contribution]
    paths: list[str]
    query: str
    """Shows the paths in Neo4j Browser."""
    notes: list[str]


def explain(database: Database, method: Default, learner: str, resource: str, request: Request) -> Explanation:
    """One that the learner has opened or finished is ranked as with `revisit`."""
    resources, notes = method.resources(request), list(method.notes(request))
    column = [each.id for each in resources].index(resource)
    if not resources[column].available:
        raise InputError(f"{resource} is closed, or not open yet, so it is not recommended to anyone.")
    if resource in request.get_access(learner).restricted:
        raise InputError(f"{resource} has a restriction that {learner} is not known to meet, so it is not recommended.")
    [ranking] = method.rankings([learner], request)
    if not ranking.allowed[0, column]:
        notes.append(f"{learner} has opened it, so it is ranked as with --revisit.")
        [ranking] = method.rankings([learner], replace(request, revisit=True))
    [picks] = ranking.lists(Request(len(resources), reasons=False))
    place = [pick.resource for pick in picks].index(column)

    facts, [parts] = ranking.build_facts(0), ranking.contributions(0, [column])
    told: dict[str, Fact] = {}
    for group in (group for group in parts if parts[group] > 0):
        if fact := next((each for each in about(facts, group, column) if each not in told.values()), None):
            told[group] = fact
    named = [*told.values(), *chosen(facts, column, parts)]
    ends = {"learner": learner, "presentation": ranking.pulse.syllabus.presentation, "resource": resource}
    values = ends | {
        "sources": sorted({resources[each.source].id for each in named if each.source is not None}),
        "points": sorted({each.point for each in named if each.point}),
        "before": request.as_of,
    }
    paths = [_spelt(record["path"]) for record in database.read(query("recommend/paths"), **values)]
    return Explanation(
        **ends,
        title=resources[column].title,
        rank=place + 1,
        score=picks[place].score,
        ranker=ranking.ranker_of(0, column),
        reason=reason(facts, column, parts),
        contributions=[
            Contribution(group, GROUPS[group], part, told[group].text if group in told else None)
            for group, part in parts.items()
        ],
        paths=sorted(paths, key=lambda path: (len(path), path)),
        query=with_values(query("recommend/paths"), values),
        notes=notes,
    )


def _spelt(path: Path) -> str:
    def node(each: Node) -> str:
        return f"({next(iter(each.labels))} {each['id']})"

    steps = (
        (f"-{edge.type}->" if edge.end_node == reached else f"<-{edge.type}-") + node(reached)
        for edge, reached in zip(path.relationships, path.nodes[1:], strict=True)
    )
    return node(path.start_node) + "".join(steps)
