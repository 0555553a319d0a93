"""What holds of a whole plain table, beyond its single rows."""

import re

import polars as pl

from ...errors import InputError
from ...ontology.graph import ID
from ...ontology.tables import Tables
from ..input import Input
from ..runs import PLACE
from .sheet import Sheet

LIST = r";|~~|^\[?\d+(?:, ?\d+)+\]?$|^\[\d+\]$"


def plain_rows(sheet: Sheet, rows: pl.DataFrame, found: Input) -> pl.DataFrame:
    header, table, reading = sheet.header, sheet.header.table, found.reading
    if table.name in ("events", "answers") and len(rows) == rows["time"].null_count() == rows["id"].null_count() > 0:
        lack = "times" if "time" in header.positions else "time column"
        found.notes.append(f"{sheet.path} has no {lack}, so a later export cannot be told from a repeat of this one.")
    is_in_doubt = table.name in ("enrolments", "learners") and header.ignored and not header.file_is_named_so
    if is_in_doubt and len(rows) > 1.5 * rows.n_unique([key for key in ("learner", *PLACE) if key in rows.columns]):
        raise InputError(
            f"{sheet.path} has several rows for each learner, as a log has, but no column named resource. "
            f"Name that column with --column resource=HEADING or, if it does list {table.name}, "
            f"name the file {table.name}.csv."
        )
    has_other_rows = table.name == "courses" and header.ignored and not header.file_is_named_so
    if has_other_rows and len(rows) > 1.5 * rows["course"].n_unique():
        raise InputError(
            f"{sheet.path} has several rows for each course, as a list of resources has, but no column named resource. "
            "Name that column with --column resource=HEADING or, if it does list courses, name the file courses.csv."
        )
    if reading.course and "course" in table.optional:
        rows = rows.with_columns(pl.col("course").fill_null(pl.lit(reading.prefix + reading.course, ID)))
    if "concepts" in table.columns and table.name != "answers":
        # A join in SQL gives a row for each of an item's concepts.
        item = [table.singular, *PLACE]
        concepts = pl.col("concepts").explode().drop_nulls().unique(maintain_order=True)
        united = rows.drop_nulls("concepts").group_by(item).agg(concepts)
        return rows.drop("concepts").join(united, on=item, how="left", nulls_equal=True, maintain_order="left")
    return rows


def split_concept_lists(tables: Tables, prefix: str) -> int:
    """Split `concepts` entries that are lists with another separator than `|`, and return how many there were.

    An id that the load's `concepts` or `concept_links` has is left whole.
    """
    links, replacements = tables["concept_links"], {}
    described = {*tables["concepts"]["concept"], *links["source"], *links["target"]}
    for name in ("chapters", "resources", "exercises"):
        for index, rows in enumerate(tables.files[name]):
            ids = rows["concepts"].explode().drop_nulls().unique()
            candidates = set(ids.filter(ids.str.strip_prefix(prefix).str.contains(LIST))) - described
            if lists := {id: _split_list(id.removeprefix(prefix), prefix) for id in candidates}:
                split = [
                    cell and list(dict.fromkeys(part for id in cell for part in lists.get(id, [id])))
                    for cell in rows["concepts"].to_list()
                ]
                tables.files[name][index] = rows.with_columns(pl.Series("concepts", split, pl.List(pl.String)))
                replacements |= lists
    return len(replacements)


def _split_list(text: str, prefix: str) -> list[str]:
    parts = re.split(";|~~", text) if re.search(";|~~", text) else re.findall(r"\d+", text)
    return [prefix + part.strip() for part in parts if part.strip()]
