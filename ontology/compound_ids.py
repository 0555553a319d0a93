"""The ids of registrations, transcripts and chapters, which combine a presentation's id with a second id."""

from urllib.parse import quote

import polars as pl

from .graph import ID

COMPOUND_IDS = pl.Schema({"presentation": ID, "part": ID, "id": ID})
KEY = ["presentation", "part"]


def escape_id(presentation: str, part: str) -> str:
    """Return the id of a pair whose default id, `presentation/part`, is taken. Having no slash, it is never taken."""
    return f"{quote(presentation, safe='')}:{quote(part, safe='')}"


def assign_ids(rows: pl.DataFrame, part_column: str, stored_ids: pl.DataFrame) -> pl.DataFrame:
    """Return `rows` with an `id` for each distinct pair of `presentation` and `part_column`, or null if either is.

    A pair in `stored_ids` keeps its id. Of new pairs with the same default id, the longest presentation gets it.
    """
    pairs = rows.select("presentation", part=part_column).drop_nulls().unique()
    new_ids = pairs.join(stored_ids, on=KEY, how="anti").with_columns(id=pl.format("{}/{}", *KEY).cast(ID))
    length = pl.col("presentation").cast(pl.String).str.len_bytes()
    is_taken = pl.col("id").is_in(stored_ids["id"].implode()) | (length < length.max().over("id"))
    escaped = [(*pair, escape_id(*pair)) for pair in new_ids.filter(is_taken).select(KEY).iter_rows()]
    ids = pl.concat([stored_ids, new_ids.remove(is_taken), pl.DataFrame(escaped, COMPOUND_IDS, orient="row")])
    ids = ids.unique(KEY).rename({"part": part_column})
    return rows.join(ids, on=["presentation", part_column], how="left", maintain_order="left")
