"""Research data sets, each declared as a mapping from its headings to the columns of one table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

EXERCISE_PART, FILTER = "exercise part", "filter"
"""Auxiliary columns, which `transforms` and `row_filter` read and which are not stored."""


@dataclass(frozen=True)
class Dataset:
    """A pattern is a regular expression for a whole heading, in lower case and without punctuation."""

    name: str
    table: str
    signature: str
    """Patterns, separated by spaces, that a header must all match."""
    columns: Mapping[str, str]
    """For each column, patterns in order of preference. A column that matches none is found by its usual names."""
    transforms: Mapping[str, pl.Expr] = field(default_factory=dict)
    """Expressions that rewrite a column's text. Each applies if the file has every column that it reads."""
    row_filters: Mapping[str, pl.Expr] = field(default_factory=dict)
    """Masks of the rows to leave out, by a description of those rows."""

    def find_columns(self, names: Sequence[str]) -> dict[str, int]:
        indices = {column: _find_index(patterns, names) for column, patterns in self.columns.items()}
        return {column: index for column, index in indices.items() if index is not None}


def find_dataset(names: Sequence[str]) -> Dataset | None:
    return next((dataset for dataset in DATASETS if matches_signature(dataset.signature, names)), None)


def matches_signature(signature: str, names: Sequence[str]) -> bool:
    lines = "\n".join(names)
    return all(re.search(f"(?m)^(?:{pattern})$", lines) for pattern in signature.split())


def _find_index(patterns: str, names: Sequence[str]) -> int | None:
    matches = (index for pattern in patterns.split() for index, name in enumerate(names) if re.fullmatch(pattern, name))
    return next(matches, None)


def _split_concepts(separator: str, *missing: str) -> dict[str, pl.Expr]:
    concepts = pl.col("concepts")
    return {"concepts": pl.when(~concepts.is_in(["NA", *missing])).then(concepts.str.replace_all(separator, "|"))}


def _divide(column: str, divisor: int) -> dict[str, pl.Expr]:
    return {column: pl.coalesce((pl.col(column).cast(pl.Int64, strict=False) // divisor).cast(pl.String), column)}


_correct = pl.col("correct")
_PARTIAL_CREDIT = {"correct": _correct.str.replace(r"^0?[.,]\d+$", "0")}
_ASSISTMENTS = _PARTIAL_CREDIT | _split_concepts(r"[_,;]")

_DATASHOP_COLUMNS = {
    "learner": "anonstudentid",
    "exercise": "problemname",
    EXERCISE_PART: "stepname",
    "concepts": "kcdefault kc(?!category|singlekc|uniquestep).*",
}
_DATASHOP = _split_concepts("~~", ".") | {
    "exercise": pl.concat_str("exercise", EXERCISE_PART, separator="/", ignore_nulls=True),
    "correct": _correct.str.replace("(?i)^(?:.*hint.*|bug|error)$", "incorrect"),
}
_UNGRADED = {"rows with no outcome": _correct.is_null() | _correct.str.contains(r"(?i)^(?:study|unknown|ungraded|\.)$")}

DATASETS = (
    Dataset(
        "ASSISTments 2009",
        "answers",
        "orderid userid problemid correct",
        {"exercise": "problemid", "id": "id orderid", "concepts": "skillid listskillids"},
        _ASSISTMENTS,
    ),
    Dataset(
        "ASSISTments 2012",
        "answers",
        "problemlogid userid problemid correct",
        {"exercise": "problemid", "id": "problemlogid", "time": "starttime", "concept_title": "skill"},
        _ASSISTMENTS,
    ),
    Dataset(
        "ASSISTments 2015",
        "answers",
        "logid userid sequenceid correct",
        {"exercise": "problemid sequenceid", "id": "logid", "concepts": "sequenceid"},
        _PARTIAL_CREDIT,
    ),
    Dataset(
        "ASSISTments 2017",
        "answers",
        "studentid|itestid problemid skill starttime correct",
        {"learner": "studentid itestid", "exercise": "problemid", "time": "starttime"},
        _PARTIAL_CREDIT | _split_concepts(";", "noskill"),
    ),
    Dataset(
        "DataShop steps",
        "answers",
        "anonstudentid problemname (correct)?firstattempt",
        _DATASHOP_COLUMNS
        | {"correct": "firstattempt correctfirstattempt", "time": "firsttransactiontime stepstarttime"},
        _DATASHOP,
        _UNGRADED,
    ),
    Dataset(
        "DataShop transactions",
        "answers",
        "anonstudentid problemname outcome",
        _DATASHOP_COLUMNS | {"correct": "outcome", FILTER: "attemptatstep"},
        _DATASHOP,
        _UNGRADED | {"transactions after the first attempt at a step": pl.col(FILTER) != "1"},
    ),
    Dataset("EdNet", "answers", "solvingid questionid userid (is)?correct", {}, _split_concepts(";", "-1")),
    Dataset("EdNet", "responses", "solvingid questionid useranswer", {"response": "useranswer"}),
    Dataset(
        "EdNet",
        "exercises",
        "questionid bundleid correctanswer part",
        {"answer_key": "correctanswer"},
        _split_concepts("[; ]", "-1"),
    ),
    Dataset(
        "EdNet",
        "resources",
        "lectureid part tags videolength",
        {"resource": "lectureid", "duration": "videolength"},
        _split_concepts(";", "-1") | {"duration": _divide("duration", 1000)["duration"].replace("-1", None)},
    ),
    Dataset(
        "Riiid",
        "answers",
        "userid contentid contenttypeid answeredcorrectly",
        {"exercise": "contentid", "correct": "answeredcorrectly", "id": "rowid"},
        _divide("time", 1000),
        {"lecture views": _correct == "-1"},
    ),
    Dataset(
        "Junyi 2020",
        "answers",
        "uuid ucid iscorrect",
        {"learner": "uuid", "exercise": "upid ucid", "concepts": "ucid", "time": "timestamptw"},
    ),
    Dataset("Junyi 2020", "concepts", "ucid contentprettyname", {"concept": "ucid", "title": "contentprettyname"}),
    Dataset("Junyi 2020", "learners", "uuid usergrade usercity", {"learner": "uuid", "region": "usercity"}),
    Dataset("Junyi 2015", "answers", "userid exercise timedone correct", {"time": "timedone"}),
    Dataset(
        "Junyi 2015",
        "exercises",
        "name prettydisplayname topic",
        {"exercise": "name", "title": "prettydisplayname", "concepts": "topic"},
    ),
    Dataset("RecBole", "answers", "useridtoken itemidtoken (is)?correct(float|token)", {}, _split_concepts(" ")),
    Dataset(
        "RecBole",
        "events",
        "useridtoken itemidtoken",
        {FILTER: "labelfloat"},
        row_filters={"negative samples, whose label is 0": pl.col(FILTER).cast(pl.Float64, strict=False) <= 0},
    ),
    Dataset(
        "RecBole",
        "resources",
        "itemidtoken",
        {"title": ".*titletoken(seq)? (item)?nametoken(seq)?", "concepts": "(class|genres?|tags?|skills?)token(seq)?"},
        _split_concepts(" "),
    ),
)
