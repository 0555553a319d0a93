"""What answer logs hold besides answers: the exercises' concepts, and responses that an answer key grades."""

import polars as pl

from ...errors import InputError
from ...ontology.graph import ID
from ...ontology.tables import TABLES, Tables

ANSWER_COLUMNS = list(TABLES["answers"].columns)
concepts = pl.col("concepts")


def extract_concepts(rows: pl.DataFrame) -> Tables:
    """Return the `exercises` and `concepts` rows that the skill columns of an answer log state."""
    tables, tagged = Tables(), rows.drop_nulls("concepts").rename({"concept_title": "title"})
    merged = concepts.explode().unique(maintain_order=True)
    tables.add("exercises", tagged.group_by("exercise", maintain_order=True).agg(merged))
    named = tagged.filter(concepts.list.len() == 1).select("title", concept=concepts.list.first().cast(ID))
    tables.add("concepts", named.drop_nulls().unique("concept", maintain_order=True))
    return tables


def merge_skill_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """Return one row for each answer, where a log repeats an answer for each of its exercise's concepts."""
    # Without an id, the nth row for one concept and the nth for another are one answer.
    occurrence = pl.int_range(pl.len()).over(*ANSWER_COLUMNS, concepts.list.join("|"))
    rows = rows.with_columns(occurrence=pl.when(pl.col("id").is_null()).then(occurrence))
    return rows.unique([*ANSWER_COLUMNS, "occurrence"], keep="first", maintain_order=True).drop("occurrence")


def grade_responses(responses: pl.DataFrame, answer_keys: list[pl.DataFrame]) -> pl.DataFrame:
    """Return `responses` as answers, without those to exercises that have no key. No response is a wrong answer."""
    if not answer_keys:
        raise InputError(
            "EdNet's KT1 files do not say which answers are correct. Load them together with contents/questions.csv."
        )
    keys = pl.concat(answer_keys).drop_nulls().unique("exercise", keep="last")
    graded = responses.join(keys, on="exercise", maintain_order="left")
    return graded.with_columns(correct=pl.col("response").eq_missing(pl.col("answer_key"))).select(
        column for column in ANSWER_COLUMNS if column in (*responses.columns, "correct")
    )
