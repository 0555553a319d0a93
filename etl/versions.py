"""Which of several statements about one thing holds: the one with the later `as_of`, or else the one loaded later."""

import polars as pl

from ..ontology import COMPLETIONS, SUBMISSIONS, Link
from ..ontology.graph import ENDS, latest
from ..ontology.schema import NO_TIME
from ..ontology.tables import Tables

as_of = pl.col("as_of")
IS_OUTDATED = (as_of < as_of.cum_max()).fill_null(False)
"""Whether an earlier row has a later `as_of`."""
WITHDRAWN_OR_LIFTED = pl.col("withdrawn").fill_null(pl.when(as_of.is_not_null()).then(NO_TIME))
"""A stored enrolment with an `as_of` and no withdrawal says that there was none, whatever an earlier snapshot says."""
CATALOGUE_KEYS = {"resources": ["resource"], "exercises": ["exercise"], "chapters": ["course", "chapter"]}
RESULT_TIMES = {SUBMISSIONS: "submitted", COMPLETIONS: "time"}


def order_versions(rows: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """Sort the rows of each key by `as_of`. A row with none stays behind all the rows that precede it."""
    if "as_of" not in rows.columns or rows["as_of"].null_count() == len(rows):
        return rows
    return rows.sort(as_of.fill_null(as_of.cum_max().forward_fill()).over(keys), maintain_order=True)


def order_catalogue(tables: Tables) -> Tables:
    """Apply `order_versions` to the tables that describe items and chapters."""
    return Tables(tables.files | {name: [order_versions(tables[name], *keys)] for name, keys in CATALOGUE_KEYS.items()})


def select_latest_results(link: Link, *edges: pl.DataFrame) -> pl.DataFrame:
    """Return the latest submission or completion of each pair, by `as_of` or else by its own time.

    A missing time or `state` is taken from an earlier row. A missing `score` is not: that work is not marked yet.
    """
    time = RESULT_TIMES[link]
    rows = latest(pl.concat(edges), *ENDS, time, "as_of").select(edges[0].columns)
    rows = rows.sort(pl.coalesce(as_of, time), time, maintain_order=True)
    inherited = pl.col(f"^({time}|state)$")
    rows = rows.group_by(ENDS, maintain_order=True).agg(
        pl.exclude(time, "state").last(), inherited.last(ignore_nulls=True)
    )
    return rows.select(edges[0].columns)
