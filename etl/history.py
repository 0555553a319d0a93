"""Events and answers as histories on edges, and how two accounts of one history become one.

An entry's key is its source id, or else its time. Rows with one key add up within a file, and across files the larger
count holds. So true repeats are kept, and overlapping exports count once, in any order. `overlap.py`
matches entries whose keys differ in kind. An answer whose id comes again with another result is regraded.
"""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from ..ontology import ANSWERS, INTERACTIONS, Link
from ..ontology.graph import ENDS, ID, conform, edge_schema
from ..ontology.schema import NO_PROGRESS, NO_SOURCE, NO_TIME
from ..ontology.tables import ITEM_TABLES, Tables
from .overlap import subtract_overlap
from .versions import IS_OUTDATED, as_of

ROWS_AT_ONCE = 3_000_000
"""Grouping takes several times the memory of its rows, so a large load is grouped some learners at a time."""

time, source_id = pl.col("time"), pl.col("id")


def interaction_edges(files: list[pl.DataFrame]) -> pl.DataFrame:
    """From frames of source, target, id, time, clicks and progress."""
    clicks, progress = pl.col("clicks"), pl.col("progress")
    totals = {"counts": clicks, "clicks": clicks.sum()}
    columns = [clicks.fill_null(1)]
    kept = []
    if _is_given(files, "progress"):
        totals |= {"progresses": progress.fill_null(NO_PROGRESS), "progress": progress.max()}
        columns, kept = [*columns, progress], [progress.max()]
    key, when = _key(files)
    entries = [rows.lazy().with_columns(columns).group_by(key).agg(clicks.sum(), *kept, *when) for rows in files]
    if (len(entries) > 1 or kept) and _is_given(files, "id"):  # within one file, only progress can overlap
        file_entries = _concat_files(entries)
        entries = [subtract_overlap(file_entries.group_by(key).agg(clicks.max(), *kept, *when), file_entries).lazy()]
    elif len(entries) > 1:
        entries = [pl.concat(entries).group_by(key).agg(clicks.max(), *kept)]
    edges = _edges(INTERACTIONS, entries[0], totals)
    return edges.with_columns(pl.when(progress.is_not_null()).then("progresses"))


def answer_edges(files: list[pl.DataFrame]) -> pl.DataFrame:
    """From frames of source, target, id, time, correct and as_of. Attempts under one key keep their file order."""
    correct = pl.col("correct")
    key, when = _key(files)
    totals, has_ids = {"correct": correct, "attempts": pl.len()}, _is_given(files, "id")
    if _is_given(files, "as_of"):
        totals["as_of_times"], when = as_of.fill_null(NO_TIME), [*when, as_of.max()]
    entries = _concat_files([rows.lazy().group_by(key).agg(correct, *when) for rows in files])
    if len(files) == 1:
        return _edges(ANSWERS, entries.lazy().explode("correct"), totals)

    # The longest list holds. Between equal lengths, the latest holds under an id, and the same in any order without.
    outcomes = correct.cast(pl.List(pl.String)).list.join("")
    entries = entries.with_columns(outcomes=pl.when(source_id.is_null() if has_ids else True).then(outcomes))
    is_current = [~IS_OUTDATED] if "as_of" in entries.columns else []
    preferred = correct.sort_by(correct.list.len(), "outcomes", *is_current, "file").last()
    attempts = entries.group_by(key).agg(preferred, *when).explode("correct")
    if has_ids:
        one_each = pl.lit(1, pl.Int64).alias("clicks")
        file_attempts = entries.explode("correct").with_columns(one_each)
        attempts = subtract_overlap(attempts.with_columns(one_each), file_attempts, "correct")
    return _edges(ANSWERS, attempts.lazy(), totals)


class History(NamedTuple):
    edges: Callable[[list[pl.DataFrame]], pl.DataFrame]
    lists: dict[str, str]
    """Each parallel list on an edge, and its column in the plain table. All else on the edge derives from them."""

    def gather(self, files: list[pl.DataFrame]) -> pl.DataFrame:
        """`edges`, for any number of rows."""
        parts = 1 + sum(map(len, files)) // ROWS_AT_ONCE
        numbers = [(rows["source"].to_physical() % parts).shrink_dtype() for rows in files]
        return pl.concat(
            self.edges([rows.filter(own == part) for rows, own in zip(files, numbers, strict=True)])
            for part in range(parts)
        )

    def before(self, edges: pl.DataFrame, cuts: pl.DataFrame) -> pl.DataFrame:
        """The edges as they were before each `source`'s `cut`. An entry with no time counts as earlier."""
        affected = edges.join(cuts, on="source").filter(pl.col("last") >= pl.col("cut"))
        rows = self.rows(affected).join(cuts, on="source", maintain_order="left")
        earlier = self.edges([rows.filter(time.is_null() | (time < pl.col("cut"))).drop("cut")])
        return pl.concat([edges.join(affected, on=ENDS, how="anti"), earlier]).sort(ENDS)

    def rows(self, edges: pl.DataFrame) -> pl.DataFrame:
        """One for each entry."""
        not_given = {"times": NO_TIME, "sources": NO_SOURCE, "progresses": NO_PROGRESS, "as_of_times": NO_TIME}
        length = pl.col("times").list.len()
        whole = [
            pl.col(name).fill_null(pl.lit(not_given[name]).repeat_by(length))
            for name in self.lists
            if name in not_given
        ]
        rows = edges.select(*ENDS, *self.lists).with_columns(whole).explode(*self.lists)
        rows = rows.with_columns(
            pl.col(name).replace(not_given[name], None) for name in self.lists if name in not_given
        )
        return rows.rename(self.lists).cast({"id": ID})


_EVERY_HISTORY = {"times": "time", "sources": "id"}
HISTORIES = {
    INTERACTIONS: History(interaction_edges, _EVERY_HISTORY | {"counts": "clicks", "progresses": "progress"}),
    ANSWERS: History(answer_edges, _EVERY_HISTORY | {"correct": "correct", "as_of_times": "as_of"}),
}


def build_histories(link: Link, tables: Tables) -> pl.DataFrame:
    """Return the edges of `link` that the rows of `tables` give, including voided ones."""
    item, _, used_in = ITEM_TABLES[link.target]
    files = [rows.rename({"learner": "source", item: "target"}) for rows in tables.files[used_in]]
    return HISTORIES[link].gather(files) if files else edge_schema(link).to_frame()


def list_history_rows(link: Link, edges: pl.DataFrame) -> pl.DataFrame:
    """Return the histories on `edges` as rows of their plain table."""
    return HISTORIES[link].rows(edges).rename({"source": "learner", "target": ITEM_TABLES[link.target].column})


def _concat_files(entries: list[pl.LazyFrame]) -> pl.DataFrame:
    return pl.concat(rows.with_columns(file=index) for index, rows in enumerate(entries)).collect()


def _is_given(files: list[pl.DataFrame], column: str) -> bool:
    """Leaving out a column that is all null makes grouping ten million rows several times as fast."""
    return any(rows[column].null_count() < len(rows) for rows in files)


def _key(files: list[pl.DataFrame]) -> tuple[list[pl.Expr], list[pl.Expr]]:
    """The columns to group by, and what keeps the time where it is not among them."""
    if not _is_given(files, "id"):
        return [*map(pl.col, ENDS), time], []
    return [*map(pl.col, ENDS), source_id, pl.when(source_id.is_null()).then(time).alias("keying_time")], [time.min()]


def _edges(link: Link, entries: pl.LazyFrame, totals: dict[str, pl.Expr]) -> pl.DataFrame:
    order = [time]
    totals = totals | {"times": time.fill_null(NO_TIME), "first": time.min(), "last": time.max()}
    if "id" in entries.collect_schema():
        text = source_id.cast(pl.String)
        order += [text.str.len_bytes(), text]  # so that 9 comes before 10
        totals["sources"] = text.fill_null(NO_SOURCE)
    edges = entries.sort(order, maintain_order=True).group_by(ENDS).agg(**totals).collect()
    edges = conform(edges, edge_schema(link))
    optional_lists = {"sources": NO_SOURCE, "as_of_times": NO_TIME}
    return edges.with_columns(
        pl.when(pl.col(name).list.max() != not_given).then(name)
        for name, not_given in optional_lists.items()
        if name in totals
    )
