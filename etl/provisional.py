"""What earlier loads had to imply for want of presentations or enrolments, and this one may put right."""

import polars as pl

from ..cypher.database import Database
from ..cypher.library import query
from ..ontology import SUBMISSIONS, Label
from ..ontology.graph import Graph, id_frame, pair_frame
from ..ontology.tables import ACTIVITY_TABLES, ITEM_TABLES, TABLES, Tables
from .runs import Runs
from .versions import WITHDRAWN_OR_LIFTED


def pull_provisional(
    database: Database, stored_runs: pl.DataFrame, runs: Runs, tables: Tables, touched: list[str]
) -> tuple[Tables, Graph]:
    """The rows to place again, and what goes from the graph unless they lead to it once more."""
    now, is_named = runs.frame(), pl.col("presentation").is_in(runs.named)
    courses = list(
        set(now.filter(is_named, pl.col("presentation") != pl.col("course"))["course"]).intersection(touched)
    )
    changed = now.join(stored_runs, on=now.columns, how="anti", nulls_equal=True)["course"].to_list()
    stating = [tables["enrolments"], *(tables[name].drop_nulls("presentation") for *_, name in ITEM_TABLES.values())]
    learners = dict.fromkeys(pl.concat(rows["learner"].unique() for rows in stating), True)
    records = (
        database.read(query("load/provisional"), courses=courses, changed=changed, learners=learners) if courses else []
    )
    implied = database.read(query("load/implied"), courses=courses) if courses else []

    again = Tables()
    for name in ACTIVITY_TABLES:
        rows = [row | {"learner": record["learner"]} for record in records for row in record[name]]
        frame = pl.DataFrame(rows, TABLES[name].schema)
        again.add(name, frame.with_columns(WITHDRAWN_OR_LIFTED) if name == "enrolments" else frame)
    registrations = id_frame(record["id"] for record in records)
    nodes = {
        Label.REGISTRATION: registrations,
        Label.TRANSCRIPT: registrations,
        Label.PRESENTATION: id_frame(run for run, _ in implied),
        Label.CHAPTER: id_frame(chapter for _, chapters in implied for chapter in chapters),
    }
    scores = pair_frame((record["id"], row["assessment"]) for record in records for row in record["submissions"])
    return again, Graph(nodes, {SUBMISSIONS: scores})
