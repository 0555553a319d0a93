"""Counting an event once when several files identify it with different precision, such as with and without its id."""

from enum import IntEnum

import polars as pl

from ..ontology.graph import ENDS

GENERATED_ID_PATTERN = r"^[0-9a-f]{16}-\d+$"
"""Matches the id that a reader derives from the content of a row that has none."""
MINUTE = 60

time, clicks, progress, precision = map(pl.col, ("time", "clicks", "progress", "precision"))
source_id = pl.col("id").cast(pl.String)


class Precision(IntEnum):
    """What identifies a history entry, from the most precise to the least."""

    SOURCE_ID = 0
    GENERATED_ID = 1
    SECOND = 2
    MINUTE = 3


PRECISION = (
    pl.when(source_id.is_null())
    .then(Precision.SECOND.value)
    .when(source_id == (time // MINUTE).cast(pl.String))
    .then(Precision.MINUTE.value)
    .when(source_id.str.contains(GENERATED_ID_PATTERN))
    .then(Precision.GENERATED_ID.value)
    .otherwise(Precision.SOURCE_ID.value)
    .alias("precision")
)


def subtract_overlap(entries: pl.DataFrame, file_entries: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """Reduce the `clicks` of each entry by those that more precise entries in its second or minute account for.

    `entries` is the union by key of `file_entries`, which has a `file` column. Entries overlap only if they agree in
    `keys`. No interval ends up with fewer clicks than one file has in it, so the result is stable under reloading.
    """
    entries = entries.with_columns(PRECISION)
    levels = entries.drop_nulls("time")["precision"].unique().sort().to_list()
    if len(levels) > 1:
        entries, file_entries = entries.sort(source_id, maintain_order=True), file_entries.with_columns(PRECISION)
        for level in levels[1:]:
            entries = _subtract_at_level(entries, file_entries, level, [*ENDS, *keys, "interval"])
    return entries.drop("precision")


def _subtract_at_level(entries: pl.DataFrame, file_entries: pl.DataFrame, level: int, keys: list[str]) -> pl.DataFrame:
    interval = (time // (MINUTE if level == Precision.MINUTE else 1)).alias("interval")
    file_totals = (
        file_entries.filter(precision <= level).with_columns(interval).group_by("file", *keys).agg(clicks.sum())
    )
    minimums = file_totals.group_by(keys).agg(minimum=clicks.max())
    rows = entries.with_columns(interval).join(minimums, on=keys, how="left", maintain_order="left")

    is_coarse, is_fine = (precision == level) & time.is_not_null(), (precision < level) & time.is_not_null()
    coarse_total, fine_total = ((clicks * mask).sum().over(keys) for mask in (is_coarse, is_fine))
    surplus = coarse_total + fine_total - pl.max_horizontal("minimum", coarse_total, fine_total)
    remainder = ((clicks * is_coarse).cum_sum().over(keys) - surplus).clip(0, clicks)
    rows = rows.with_columns(overlaps=is_coarse & is_fine.any().over(keys))
    rows = rows.with_columns(pl.when("overlaps").then(remainder).otherwise(clicks).alias("clicks"))

    is_redundant = pl.col("overlaps") & (clicks == 0)
    if "progress" in rows.columns:  # an entry with no clicks left stays if it alone has the furthest progress
        is_known = pl.col("overlaps") & (progress <= pl.when(is_fine).then(progress).max().over(keys))
        rows = rows.with_columns(pl.when(~is_known.fill_null(False)).then(progress))
        is_redundant &= progress.is_null()
    return rows.remove(is_redundant).select(entries.columns)
