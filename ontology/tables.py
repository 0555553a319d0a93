"""The plain tables. Every reader yields these, and one piece of code turns them into the graph."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import polars as pl

from .graph import ID, conform
from .schema import Label, Relation


class Cell(Enum):
    """What a column holds."""

    ID = auto()
    """Unique across the platform, so it takes the load's prefix."""
    LEARNER = auto()
    """An id that must not give away who it is."""
    SOURCE = auto()
    """The id that a source gave to one of its rows."""
    CODE = auto()
    """Unique only within something else, such as a chapter's in its course."""
    IDS = auto()
    NAMES = auto()
    """A list that takes no prefix."""
    TEXT = auto()
    LINK = auto()
    VERBATIM = auto()
    """Text that is looked at and not stored."""
    COUNT = auto()
    INTEGER = auto()
    NUMBER = auto()
    SHARE = auto()
    SECONDS = auto()
    FLAG = auto()
    TIME = auto()
    DAY_FIRST_TIME = auto()
    """Unless its column shows otherwise."""
    RELATION = auto()
    RESTRICTION = auto()
    """JSON, as `restrictions.py` defines it."""


CELL_DTYPES: dict[Cell, pl.DataType] = {
    **dict.fromkeys((Cell.ID, Cell.LEARNER, Cell.SOURCE, Cell.CODE), ID),
    **dict.fromkeys((Cell.TEXT, Cell.LINK, Cell.VERBATIM, Cell.RELATION, Cell.RESTRICTION), pl.String()),
    **dict.fromkeys((Cell.COUNT, Cell.INTEGER, Cell.TIME, Cell.DAY_FIRST_TIME), pl.Int64()),
    **dict.fromkeys((Cell.NUMBER, Cell.SHARE, Cell.SECONDS), pl.Float64()),
    Cell.FLAG: pl.Boolean(),
    **dict.fromkeys((Cell.IDS, Cell.NAMES), pl.List(pl.String)),
}

CONCEPT_RELATIONS = {
    "precedes": Relation.PRECEDES,
    "contains": Relation.CONTAINS,
    "associates_with": Relation.ASSOCIATES_WITH,
    "synonym": Relation.SYNONYM_OF,
}


@dataclass(frozen=True)
class Table:
    name: str
    required: dict[str, Cell] = field(compare=False)
    optional: dict[str, Cell] = field(compare=False)
    format: str = "plain"
    personal: bool = False
    """Its other columns hold names, so no message quotes what could be one."""

    @property
    def singular(self) -> str:
        return self.name.removesuffix("s")

    @property
    def columns(self) -> dict[str, Cell]:
        return self.required | self.optional

    @property
    def schema(self) -> pl.Schema:
        return pl.Schema({name: CELL_DTYPES[cell] for name, cell in self.columns.items()})


C = Cell
_PLACE = {"course": C.ID, "presentation": C.CODE}
_SUBJECTS = {"concepts": C.IDS, "topics": C.NAMES}
_LISTED = {"listed": C.FLAG}
_AS_OF = {"as_of": C.TIME}

TABLES = {
    table.name: table
    for table in (
        Table("courses", {"course": C.ID}, {"title": C.TEXT, "description": C.TEXT}),
        Table("presentations", _PLACE, {"starts": C.TIME, "ends": C.TIME} | _AS_OF),
        Table(
            "chapters",
            {"chapter": C.CODE, "course": C.ID},
            {"presentation": C.CODE, "title": C.TEXT, "position": C.INTEGER, "concepts": C.IDS, "requires": C.NAMES}
            | _AS_OF,
        ),
        Table("concepts", {"concept": C.ID}, {"title": C.TEXT, "description": C.TEXT}),
        Table("concept_links", {"source": C.ID, "relation": C.RELATION, "target": C.ID}, {}),
        Table(
            "resources",
            {"resource": C.ID},
            _PLACE
            | {"chapter": C.CODE, "position": C.INTEGER, "type": C.TEXT, "title": C.TEXT, "text": C.TEXT}
            | {"url": C.LINK, "duration": C.SECONDS, "opens": C.TIME, "closes": C.TIME}
            | dict.fromkeys(("hidden", "deleted", "logged"), C.FLAG)
            | {"restriction": C.RESTRICTION}
            | _SUBJECTS
            | _LISTED
            | _AS_OF,
        ),
        Table(
            "exercises",
            {"exercise": C.ID},
            _PLACE
            | {"chapter": C.CODE, "title": C.TEXT, "stem": C.TEXT, "analysis": C.TEXT}
            | {"difficulty": C.NUMBER, "hidden": C.FLAG, "restriction": C.RESTRICTION}
            | {"fingerprints": C.NAMES}
            | _SUBJECTS
            | _LISTED
            | _AS_OF,
        ),
        Table(
            "learners",
            {"learner": C.LEARNER},
            dict.fromkeys(("gender", "region", "education", "age_band"), C.TEXT)
            | {"disability": C.FLAG, "deprivation": C.TEXT},
        ),
        Table(
            "enrolments",
            {"learner": C.LEARNER, "course": C.ID},
            {"presentation": C.CODE, "time": C.TIME, "withdrawn": C.TIME}
            | {"attempts": C.COUNT, "credits": C.NUMBER, "result": C.TEXT, "groups": C.NAMES}
            | _AS_OF,
        ),
        Table(
            "assessments",
            {"assessment": C.ID},
            _PLACE | {"title": C.TEXT, "type": C.TEXT, "due": C.TIME, "weight": C.NUMBER} | _LISTED,
        ),
        Table(
            "submissions",
            {"learner": C.LEARNER, "assessment": C.ID},
            {"time": C.TIME, "score": C.NUMBER, "banked": C.FLAG} | _PLACE | _AS_OF,
        ),
        Table(
            "events",
            {"learner": C.LEARNER, "resource": C.ID},
            {"time": C.TIME, "clicks": C.COUNT, "progress": C.SHARE, "id": C.SOURCE} | _PLACE,
        ),
        Table(
            "answers",
            {"learner": C.LEARNER, "exercise": C.ID, "correct": C.FLAG},
            {"time": C.TIME, "id": C.SOURCE} | _PLACE | _AS_OF,
        ),
        Table(
            "completions",
            {"learner": C.LEARNER, "resource": C.ID, "finished": C.FLAG},
            {"state": C.TEXT, "time": C.TIME, "course": C.ID} | _AS_OF,
        ),
        Table(
            "staff",
            {"learner": C.LEARNER, "staff": C.FLAG},
            {"course": C.ID, "inferred": C.FLAG, "exported": C.FLAG, "time": C.TIME, "reason": C.TEXT},
        ),
        Table("voided", {"voided": C.SOURCE}, {}),
        Table("metadata", {"metadata": C.VERBATIM}, {}),
    )
}

ACTIVITY_TABLES = "enrolments", "submissions", "completions", "events", "answers"
"""The tables whose rows register a learner for a course."""

MAX_COUNT = 10**9
"""The largest value of a `COUNT` cell."""

STAND_IN_COURSE = "default-course"
"""Holds whatever names no course."""


class ItemTables(NamedTuple):
    column: str
    described_in: str
    used_in: str


ITEM_TABLES = {
    Label.RESOURCE: ItemTables("resource", "resources", "events"),
    Label.EXERCISE: ItemTables("exercise", "exercises", "answers"),
    Label.ASSESSMENT: ItemTables("assessment", "assessments", "submissions"),
}


@cache
def _build_empty_frame(name: str) -> pl.DataFrame:
    """Cached, as a post of one row reads empty tables over a hundred times."""
    return TABLES[name].schema.to_frame()


@dataclass
class Tables:
    """The rows of a load. Each table keeps a frame for each file, because repeats within a file count differently."""

    files: dict[str, list[pl.DataFrame]] = field(default_factory=lambda: {name: [] for name in TABLES})

    def __getitem__(self, name: str) -> pl.DataFrame:
        return pl.concat(self.files[name] or [_build_empty_frame(name)], rechunk=False)

    def __add__(self, later: "Tables") -> "Tables":
        return Tables({name: self.files[name] + later.files[name] for name in TABLES})

    def distinct(self, column: str, names: Iterable[str] = TABLES) -> pl.Series:
        """A column's values, over those of the named tables that have it."""
        return pl.concat(self[name][column].unique() for name in names if column in TABLES[name].columns).unique()

    def add(self, name: str, rows: pl.DataFrame) -> None:
        if len(rows):
            self.files[name].append(conform(rows, TABLES[name].schema))
