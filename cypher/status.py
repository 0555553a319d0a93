"""What the graph holds, where that came from, and what was trained on it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from ..ontology import LINKS, Relation
from .bookkeeping import read_state
from .database import Database
from .library import query
from .schema import count_nodes


class CourseStatus(NamedTuple):
    id: str
    title: str | None
    presentations: int
    learners: int
    staff: int
    resources: int
    exercises: int


class LoadStatus(NamedTuple):
    started: datetime
    finished: bool
    command: str
    summary: str


class ModelStatus(NamedTuple):
    name: str
    trained: datetime
    stale: bool
    """The graph's facts have changed since the model read them."""
    loads_since: int
    vectors: str | None
    """The property that holds them."""


@dataclass(frozen=True)
class Status:
    nodes: dict[str, int] = field(default_factory=dict)
    edges: dict[str, int] = field(default_factory=dict)
    inferred: int = 0
    """Of the knowledge points."""
    courses: list[CourseStatus] = field(default_factory=list)
    loads: list[LoadStatus] = field(default_factory=list)
    models: list[ModelStatus] = field(default_factory=list)


def read_status(database: Database) -> Status:
    if database.is_unmade or not read_state(database).loaded:
        return Status()
    nodes = {label.value: count for label, count in count_nodes(database).items() if count}
    edges = dict.fromkeys((relation.value for relation in Relation), 0)
    for label, relation in {(link.source, link.relation) for link in LINKS if link.source in nodes}:
        edges[relation] += database.read(query("status/edges", label=label, relation=relation))[0]["edges"]
    return Status(
        nodes,
        {relation: count for relation, count in edges.items() if count},
        database.read(query("status/inferred"))[0]["points"],
        [CourseStatus(*each) for each in database.read(query("status/courses"))],
        [LoadStatus(_instant(started), *rest) for started, *rest in database.read(query("status/loads"))],
        read_models(database),
    )


def read_models(database: Database) -> list[ModelStatus]:
    return [
        ModelStatus(name, _instant(trained), *rest) for name, trained, *rest in database.read(query("status/models"))
    ]


def _instant(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
