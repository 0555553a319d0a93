"""Keeping the rows of staff out of the graph without losing them.

An `_Excluded` node holds one person's rows in one course, as JSON for each plain table. The background of a person
who studies no course is in a node with no course. A load splits these rows again, together with its own.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from ..cypher.database import Database, Transaction
from ..cypher.library import query
from ..cypher.pull import pull_edges
from ..ontology import ANSWERS, COMPLETIONS, INTERACTIONS, Label
from ..ontology.graph import ID, Graph, id_frame, latest, pair_frame
from ..ontology.schema import NO_TIME
from ..ontology.tables import ACTIVITY_TABLES, ITEM_TABLES, TABLES, Tables
from .history import HISTORIES, build_histories, list_history_rows
from .runs import PLACE, Runs
from .staff import PERSON
from .versions import WITHDRAWN_OR_LIFTED, order_versions

type ExcludedNode = dict[str, str]

PERSONAL_TABLES = "learners", *ACTIVITY_TABLES
ITEM_LABELS = {used_in: label for label, (*_, used_in) in ITEM_TABLES.items()} | {"completions": Label.RESOURCE}
EDGE_TABLES = {INTERACTIONS: "events", ANSWERS: "answers", COMPLETIONS: "completions"}
REGISTRATION_COLUMNS = "id", "learner", "course"


@dataclass
class StoredActivity:
    """All that the graph holds about some people, as rows of the plain tables."""

    tables: Tables = field(default_factory=Tables)
    registrations: pl.DataFrame = field(default_factory=lambda: pair_frame((), REGISTRATION_COLUMNS))


@dataclass
class Exclusion:
    """The outcome of splitting a load's rows by role."""

    staff: pl.DataFrame
    """The rows of the `staff` table that exclude somebody."""
    kept: Tables
    """The rows that go into the graph, including those that were excluded before."""
    nodes: dict[str, ExcludedNode | None]
    """The `_Excluded` nodes that change, by id. None deletes one."""
    obsolete: Graph
    """The stored nodes and edges whose facts move into `_Excluded` nodes."""
    restored_people: list[str]


def read_excluded_nodes(
    database: Database, courses: list[str], people: Iterable[str], whole_courses: list[str]
) -> list[ExcludedNode]:
    """Return the nodes, in `courses` or in none, of `people` and of everyone with a node in `whole_courses`."""
    parameters = {"courses": courses, "people": dict.fromkeys(people, True), "whole_courses": whole_courses}
    return [node for [node] in database.read(query("load/excluded"), **parameters)]


def read_excluded_rows(database: Database, learner: str | None = None) -> Tables:
    """Return all excluded rows, or those of one person."""
    return decode_nodes([node for [node] in database.read(query("export/excluded"), learner=learner)])


def write_excluded_nodes(transaction: Transaction, nodes: Mapping[str, ExcludedNode | None]) -> None:
    if nodes:
        transaction.write(query("load/exclude"), nodes=dict(nodes))


def decode_nodes(nodes: list[ExcludedNode]) -> Tables:
    tables = Tables()
    for name in PERSONAL_TABLES:
        rows = [
            row | {"learner": node["learner"], "course": node.get("course")}
            for node in nodes
            for row in json.loads(node.get(name, "[]"))
        ]
        tables.add(name, pl.DataFrame(rows, TABLES[name].schema))
    return tables


def read_stored_activity(database: Database, people: list[str]) -> StoredActivity:
    if not people or not (records := database.read(query("load/people"), people=people)):
        return StoredActivity()

    def collect_rows(name: str) -> list[dict[str, Any]]:
        return [row | {"learner": record["learner"]} for record in records for row in record[name]]

    tables = Tables()
    for name in ("learners", "enrolments", "submissions"):
        tables.add(name, pl.DataFrame(collect_rows(name), TABLES[name].schema))
    sources = tables["learners"].select(source="learner")
    for link, name in EDGE_TABLES.items():
        edges = pull_edges(database, link, sources, link.properties)
        is_history = link in HISTORIES
        tables.add(
            name,
            list_history_rows(link, edges) if is_history else edges.rename({"source": "learner", "target": "resource"}),
        )
    return StoredActivity(tables, pl.DataFrame(collect_rows("registrations"), dict.fromkeys(REGISTRATION_COLUMNS, ID)))


@dataclass
class RoleFilter:
    staff: pl.DataFrame
    """The rows of the `staff` table that exclude somebody."""
    item_courses: dict[Label, pl.DataFrame]
    """Each `item` with its `course`."""
    runs: Runs
    stand_in: str

    def split_activity(self, tables: Tables) -> tuple[Tables, Tables]:
        """Return all of `tables` but the activity of staff in their courses, and that activity."""
        kept, excluded = Tables(dict(tables.files)), Tables()
        for name in ACTIVITY_TABLES if len(self.staff) else ():
            pairs = self.staff.select(PERSON)
            if label := ITEM_LABELS.get(name):
                pairs = pairs.join(self._get_courses(label), on="course").drop("course")
            parts = [
                [rows.join(pairs, on=pairs.columns, how=how, maintain_order="left") for rows in tables.files[name]]
                for how in ("anti", "semi")
            ]
            kept.files[name], excluded.files[name] = ([rows for rows in part if len(rows)] for part in parts)
        return kept, excluded

    def apply(
        self, tables: Tables, stored_nodes: list[ExcludedNode], stored: StoredActivity, superseded: pl.DataFrame
    ) -> Exclusion:
        """Split the load's `tables` and the rows of `stored_nodes`, and exclude what `stored` has of staff.

        Stored rows are dropped if their item is no longer in the graph, or if they are `superseded` events.
        """
        restored, still_excluded = self.split_activity(self._drop_stale_rows(decode_nodes(stored_nodes), superseded))
        remaining, withdrawn = self.split_activity(stored.tables)
        kept, excluded = self.split_activity(tables)
        kept, excluded = restored + kept, still_excluded + self._drop_stale_rows(withdrawn, superseded) + excluded

        registrations = stored.registrations.join(self.staff, on=PERSON, how="anti").remove(course=self.stand_in)
        non_learners = set(self.staff["learner"]) - set(registrations["learner"])
        if non_learners:
            non_learners -= set((remaining + kept).distinct("learner", ACTIVITY_TABLES))
        is_non_learner = pl.col("learner").is_in(pl.Series(list(non_learners), dtype=ID).implode())
        excluded.add("learners", (stored.tables + kept)["learners"].filter(is_non_learner))
        kept.files["learners"] = [rows.remove(is_non_learner) for rows in kept.files["learners"]]

        old_nodes, new_nodes = {node["id"]: node for node in stored_nodes}, self._encode_nodes(excluded)
        changed = {id: new_nodes.get(id) for id in old_nodes | new_nodes if old_nodes.get(id) != new_nodes.get(id)}
        registration_ids = pl.concat(
            [stored.registrations.join(self.staff, on=PERSON, how="semi"), stored.registrations.filter(is_non_learner)]
        ).select(pl.col("id").unique())
        obsolete = Graph(
            dict.fromkeys((Label.REGISTRATION, Label.TRANSCRIPT), registration_ids)
            | {Label.LEARNER: id_frame(non_learners.intersection(stored.tables["learners"]["learner"]))},
            {
                link: withdrawn[name].select(source="learner", target=ITEM_TABLES[link.target].column).unique()
                for link, name in EDGE_TABLES.items()
            },
        )
        restored_people = sorted(restored.distinct("learner", ACTIVITY_TABLES))
        return Exclusion(self.staff, kept, changed, obsolete, restored_people)

    def _drop_stale_rows(self, tables: Tables, superseded: pl.DataFrame) -> Tables:
        files = dict(tables.files)
        for name, label in ITEM_LABELS.items():
            is_stored = pl.col(ITEM_TABLES[label].column).is_in(self.item_courses[label]["item"].implode())
            files[name] = [rows.filter(is_stored) for rows in files[name]]
        files["events"] = [rows.join(superseded, on=superseded.columns, how="anti") for rows in files["events"]]
        return Tables(files)

    def _get_courses(self, label: Label) -> pl.DataFrame:
        return self.item_courses[label].rename({"item": ITEM_TABLES[label].column})

    def _encode_nodes(self, excluded: Tables) -> dict[str, ExcludedNode]:
        nodes: dict[str, ExcludedNode] = defaultdict(dict)
        for name, rows in self._merge_rows(excluded).items() if any(excluded.files.values()) else ():
            for (course, learner), group in rows.group_by(PERSON):
                records = [
                    {column: value for column, value in sorted(row.items()) if value is not None}
                    for row in group.drop(PERSON).iter_rows(named=True)
                ]
                if any(records) or name != "learners":
                    id = json.dumps([course, learner], ensure_ascii=False)
                    nodes[id] |= {"id": id, "learner": learner, name: json.dumps(records, ensure_ascii=False)}
                    nodes[id] |= {"course": course} if course else {}
        return dict(nodes)

    def _merge_rows(self, excluded: Tables) -> dict[str, pl.DataFrame]:
        """Return the rows of each table with their course, without repeats, and in an order that a reload keeps."""
        merged = {"learners": latest(excluded["learners"], "learner").with_columns(course=pl.lit(None, ID))}
        registrations = []
        for link in HISTORIES:
            item, _, name = ITEM_TABLES[link.target]
            rows = list_history_rows(link, build_histories(link, excluded))
            merged[name] = rows.sort(item, maintain_order=True)
            # A history has no presentation, so an enrolment stands for the rows that named one.
            registrations.append(excluded[name].select("learner", *PLACE).drop_nulls("presentation").unique())
        enrolments = _apply_lifted_withdrawals(self.runs.identify(excluded["enrolments"]))
        named = self.runs.identify(pl.concat(registrations)).join(enrolments, on=["learner", *PLACE], how="anti")
        merged["enrolments"] = _drop_repeats(pl.concat([named.sort(PLACE), enrolments], how="diagonal"))
        merged["submissions"] = _drop_repeats(self.runs.identify(excluded["submissions"]).drop("course"))
        merged["completions"] = _drop_repeats(excluded["completions"].drop("course"))
        for name, label in ITEM_LABELS.items():
            item = ITEM_TABLES[label].column
            merged[name] = merged[name].join(self._get_courses(label), on=item, maintain_order="left")
        return merged


def _apply_lifted_withdrawals(enrolments: pl.DataFrame) -> pl.DataFrame:
    """Clear each withdrawal that a later row lifts, and the `NO_TIME` that lifts it, which a file cannot hold."""
    lift_count = (WITHDRAWN_OR_LIFTED == NO_TIME).fill_null(False).cum_sum(reverse=True).over("learner", *PLACE)
    return order_versions(enrolments, "learner").with_columns(pl.when(lift_count == 0).then("withdrawn"))


def _drop_repeats(rows: pl.DataFrame) -> pl.DataFrame:
    """Of rows that differ at most in `as_of`, keep the latest."""
    columns = [name for name in rows.columns if name != "as_of"]
    return order_versions(rows, "learner").unique(columns, keep="last", maintain_order=True)
