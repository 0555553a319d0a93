"""What a load did."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from ..cypher.learners import describe_role
from ..ontology import ANSWERS, COMPLETIONS, INTERACTIONS, SUBMISSIONS, Label, Relation
from ..ontology.graph import IS_SUPPLIED, Graph
from ..ontology.privacy import PSEUDONYM_PREFIX
from ..ontology.schema import DAY
from ..ontology.tables import ITEM_TABLES, Tables
from .changes import ENTRY_COUNTS, Changes
from .exclusions import Exclusion
from .input import FileRead, Input
from .staff import ROLE_ORIGIN

HEADLINE = "Course", "Learner", "Resource", "Exercise", "INTERACTED_WITH", "ANSWERED", "SCORED_ON"


class ExcludedPerson(NamedTuple):
    learner: str
    course: str
    reason: str


@dataclass(frozen=True)
class LoadReport:
    files: list[FileRead]
    """Each file's path and format, a table that it gave, and the number of rows that were read."""
    added: dict[str, int]
    """Nodes by entity type and edges by relation type, as are `updated` and `removed`."""
    updated: dict[str, int]
    removed: dict[str, int]
    skipped: list[str]
    """What was left out, and why."""
    notes: list[str]
    stored: dict[str, int] = field(default_factory=dict)
    """How many of the load's learners, resources, events and so on the graph holds, without repeats and staff."""
    new: dict[str, int] = field(default_factory=dict)
    """How many of those it did not hold before."""
    excluded: list[ExcludedPerson] = field(default_factory=list)
    """The load's people who are staff, for each of their courses."""
    has_bookkeeping_changes: bool = False
    """Whether it records a void, or changes what is kept aside for staff."""

    @property
    def changed(self) -> bool:
        return bool(self.added or self.updated or self.removed or self.has_bookkeeping_changes)

    @property
    def summary(self) -> str:
        """The learners, the material and the activity among its changes."""
        parts = [
            f"{verb} {kinds}"
            for verb, counts in (("added", self.added), ("updated", self.updated), ("removed", self.removed))
            if (kinds := ", ".join(f"{counts[kind]:,} {kind}" for kind in HEADLINE if kind in counts))
        ]
        return "; ".join(parts)


def report(given: Input, graph: Graph, exclusion: Exclusion, changes: Changes, was_unfinished: bool) -> LoadReport:
    notes = [*given.notes, *_notes(given, changes)]
    if exclusion.restored_people:
        notes.append(f"No longer staff, with their earlier activity restored: {', '.join(exclusion.restored_people)}.")
    if was_unfinished:
        notes.append("An earlier load had been cut short. If it was of these files, it is now complete.")
    excluded = _list_excluded(given.tables, exclusion)
    skipped = [*given.skipped, *_describe_excluded(excluded)]
    if (earlier := len(exclusion.kept["submissions"]) - len(graph.edges_of(SUBMISSIONS))) > 0:
        skipped.append(f"submissions that a later one to the same assessment replaces: {earlier:,}")
    added, updated, removed = map(_counts, (changes.added, changes.updated, changes.removed))
    has_bookkeeping_changes = bool(changes.voided or changes.excluded)
    stored, new = _count_facts(given.tables, graph, changes)
    return LoadReport(
        given.files, added, updated, removed, skipped, notes, stored, new, excluded, has_bookkeeping_changes
    )


def _notes(given: Input, changes: Changes) -> Iterator[str]:
    if inferred := changes.added.nodes_of(Label.KNOWLEDGE_POINT)["inferred"].sum():
        yield f"Knowledge points proposed from titles, categories and key terms, and marked as inferred: {inferred:,}."
    if changes.voided:
        yield f"Statements that are voided from now on: {len(changes.voided):,}."
    tomorrow = pl.col("time") > time.time() + DAY
    if ahead := sum(given.tables[name].select(tomorrow.sum()).item() for name in ("events", "answers")):
        yield f"Events and answers that are dated in the future: {ahead:,}. Check their year, and --dates."
    if counts := _undescribed(given.tables, changes.added):
        kinds = ", ".join(f"{count:,} {label}" for label, count in counts.items())
        yield f"Made from references alone, as no table describes them: {kinds}."
    if hidden := changes.added.nodes_of(Label.LEARNER)["id"].cast(pl.String).str.contains(PSEUDONYM_PREFIX).sum():
        yield f"{hidden:,} learner ids were addresses, and are stored as pseudonyms. You can still ask by address."


def _undescribed(tables: Tables, graph: Graph) -> dict[Label, int]:
    """How many of the graph's nodes are there only because something refers to them."""
    described = {label: tables[table][column] for label, (column, table, _) in ITEM_TABLES.items()} | {
        Label.KNOWLEDGE_POINT: tables["concepts"]["concept"],
        Label.LEARNER: tables["learners"]["learner"],
    }
    counts = {
        label: len(graph.nodes_of(label).filter(~pl.col("id").is_in(ids.implode()), IS_SUPPLIED))
        for label, ids in described.items()
    }
    return {label: count for label, count in counts.items() if count}


def _list_excluded(tables: Tables, exclusion: Exclusion) -> list[ExcludedPerson]:
    if not len(exclusion.staff):
        return []
    people = pl.concat([tables.distinct("learner"), exclusion.obsolete.nodes_of(Label.LEARNER)["id"]])
    roles = exclusion.staff.filter(pl.col("learner").is_in(people.implode()))
    columns = roles.select("learner", "course", ROLE_ORIGIN, "reason")
    return sorted(ExcludedPerson(learner, course, describe_role(*role)) for learner, course, *role in columns.rows())


def _describe_excluded(excluded: list[ExcludedPerson]) -> Iterator[str]:
    if excluded:
        people = ", ".join(dict.fromkeys(person.learner for person in excluded))
        reasons = "".join(f"\n  {learner} in course {course}: {reason}" for learner, course, reason in excluded)
        yield (
            f"what these staff did in their courses: {people}. "
            f"It is kept aside, and `learngraph etl --learner ID` restores it.{reasons}"
        )


def _count_facts(tables: Tables, graph: Graph, changes: Changes) -> tuple[dict[str, int], dict[str, int]]:
    """Return how many of each kind the load has in the graph, and how many of them are new."""
    counts = {"learners": (len(graph.nodes_of(Label.LEARNER)), len(changes.added.nodes_of(Label.LEARNER)))}
    for label, (column, name, _) in ITEM_TABLES.items():
        used = (edges["target"].unique() for link, edges in graph.edges.items() if link.target is label)
        counts[name] = pl.concat([tables[name][column], *used]).n_unique(), len(changes.added.nodes_of(label))
    has_clicks = tables["events"].select((pl.col("clicks") != 1).any()).item()
    for name, link in (("clicks" if has_clicks else "events", INTERACTIONS), ("answers", ANSWERS)):
        total, added = (part.edges_of(link).select(ENTRY_COUNTS[link]).item() for part in (graph, changes.added))
        counts[name] = total, added + changes.appended[link]
    for name, link in (("submissions", SUBMISSIONS), ("completions", COMPLETIONS)):
        counts[name] = len(graph.edges_of(link)), len(changes.added.edges_of(link))
    stored, new = ({name: pair[index] for name, pair in counts.items() if pair[index] > 0} for index in (0, 1))
    return stored, new


def _counts(graph: Graph) -> dict[str, int]:
    counts = Counter({label.value: len(nodes) for label, nodes in graph.nodes.items()})
    for link, edges in graph.edges.items():
        counts[link.relation.value] += len(edges)
    return {kind.value: counts[kind] for kind in (*Label, *Relation) if counts[kind]}
