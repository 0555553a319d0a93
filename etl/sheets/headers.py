"""Telling which table a row of column names belongs to."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache, lru_cache

from ...ontology.privacy import quoted
from ...ontology.tables import TABLES, Cell, Table
from .. import oulad
from .datasets import EXERCISE_PART, Dataset, find_dataset


def _extend_table(name: str, **columns: Cell) -> Table:
    return replace(TABLES[name], optional=TABLES[name].optional | columns)


INPUT_TABLES = TABLES | {
    "answers": _extend_table("answers", concepts=Cell.IDS, concept_title=Cell.TEXT),
    "resources": _extend_table("resources", visible=Cell.VERBATIM),
    "exercises": _extend_table("exercises", visible=Cell.VERBATIM),
    "enrolments": _extend_table("enrolments", role=Cell.VERBATIM),
}
"""The plain tables as files may give them. See `answers.py` and `states.py` for the extra columns."""
KNOWN_TABLES = (*INPUT_TABLES.values(), *oulad.TABLES.values())
DATASET_TABLES = INPUT_TABLES | {
    "exercises": _extend_table("exercises", answer_key=Cell.VERBATIM),
    "responses": Table(
        "responses",
        {"exercise": Cell.ID},
        {"learner": Cell.LEARNER, "response": Cell.VERBATIM, "time": Cell.TIME, "course": Cell.ID},
    ),
}
ITEM_COLUMNS = "resource", "exercise", "assessment"
DATE = "date of the time"
"""Among a header's positions, where the date and the time of day have a column each."""


def _ids(*nouns: str) -> list[str]:
    return [*(name for noun in nouns for name in (f"{noun}_id", f"id_{noun}")), *nouns]


# In order of preference, after the column's own name. `student_id` comes before `student`, which may be a name.
OTHER_NAMES = {
    "learner": _ids("learner", "student", "user"),
    "resource": _ids("resource", "item", "content", "material", "video", "activity", "lesson", "page", "module_item"),
    "exercise": _ids("exercise", "question", "problem", "item"),
    "assessment": _ids("assessment", "assignment"),
    "course": [*_ids("course"), "course_code"],
    "presentation": _ids("presentation"),
    "chapter": _ids("chapter", "section"),
    "concept": _ids("concept", "knowledge_point", "skill"),
    "concepts": ["concept_ids", "knowledge_points", "skills", "tags", *_ids("concept", "skill", "kc"), "skill_ids"],
    "concept_title": ["concept_name", "skill_name", "kc_name"],
    "time": [
        "timestamp",
        "event_time",
        "datetime",
        "time_created",
        "created_at",
        "date",
        "submitted",
        "registered",
        "enrolled",
    ],
    "type": ["activity_type", "resource_type", "assessment_type", "module_item_type"],
    "visible": ["is_visible", "published", "is_published", "workflow_state"],
    "role": ["role_name"],
    "position": ["order"],
    "url": ["link"],
    "starts": ["start", "start_date"],
    "ends": ["end", "end_date"],
    "due": ["due_date", "deadline"],
    "clicks": ["click_count", "count", "views"],
    "correct": ["is_correct", "success"],
    "score": ["grade", "mark"],
    "id": ["event_id", "answer_id"],
}
TELLING_COLUMNS = "learner", "resource", "exercise", "assessment", "time", "correct"
"""A header with one of these is hardly that of a table without it."""
ACTIVITY_NAMES = "cmid", "coursemoduleid", "action", "event", "eventname", "eventtype", "verb", "message"
"""A header with one of these is about what people do, and so not that of a list of them."""
PERSONAL_NAMES = "email", "username", "login", "progress", "score", "grade"
"""A header with one of these is about people, and so not that of a table without a learner."""


@lru_cache(10_000)
def simplify(name: str) -> str:
    """`User ID`, `userId`, `user_id` and RecBole's `user_id:token` are one name."""
    return strip_punctuation(re.sub(r"(?i):(?:token|float)(?:_seq)?$", "", name))


@lru_cache(10_000)
def strip_punctuation(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


_TELLING_NAMES = {simplify(name) for column in TELLING_COLUMNS for name in (column, *OTHER_NAMES[column])}


@dataclass(frozen=True)
class Header:
    """A row of names, read as the header of one table."""

    table: Table
    names: Sequence[str]
    positions: dict[str, int]
    file_is_named_so: bool
    dataset: Dataset | None = None
    is_selected: bool = False
    """`--column` names the table's item column, which settles the table as the file's name does."""

    @property
    def missing(self) -> list[str]:
        return [column for column in self.table.required if column not in self.positions]

    @property
    def ignored(self) -> list[str]:
        return [name for at, name in enumerate(self.names) if name and at not in self.positions.values()]

    @property
    def repeated(self) -> list[str]:
        simple = [simplify(name) for name in self.names]
        single = [index for column, index in self.positions.items() if not column.startswith("concepts")]
        return [self.names[index] for index in single if simple.count(simple[index]) > 1]

    @property
    def foreign(self) -> list[str]:
        """Its names that point to another table. Nothing outweighs an answer's three columns."""
        if self.is_selected or (self.table.name == "answers" and not self.missing):
            return []
        own = {name for column in self.table.columns for name in _names(self.table, column)}
        telling = _TELLING_NAMES - own | set(() if "learner" in self.table.columns else PERSONAL_NAMES)
        if self.table.name in ("learners", "enrolments"):
            telling.update(ACTIVITY_NAMES)
        return [name for name in self.ignored if simplify(name) in telling]

    @property
    def fits(self) -> bool:
        return not self.missing and (self.file_is_named_so or not self.foreign)

    @property
    def is_sure(self) -> bool:
        """One word alone may be a title."""
        return self.fits and len(self.positions) > 1

    @property
    def complaint(self) -> str:
        name = self.table.name
        if not self.missing:
            return (
                f"this looks like the {name} table, but its column {quoted(self.foreign[0])} belongs to another. "
                f"If it is the {name} table, name the file {name}.csv."
            )
        # Only near misses are quoted: the row may well be data, which stays out of messages.
        near = [name for column in self.missing for name in get_close_matches(column, self.ignored, n=1, cutoff=0.7)]
        others = f" Not recognised: {', '.join(map(quoted, near))}." if near else ""
        if self.table.format == oulad.FORMAT:
            name, advice = f"OULAD's {name}", oulad.describe_remedy(name)
        else:
            name, advice = f"the {name}", "To name one: " + " ".join(f"--column {it}=HEADING" for it in self.missing)
        return f"this looks like {name} table, but has no column named {' or '.join(self.missing)}.{others} {advice}"


def recognise(names: Sequence[str], file_stem: str, headings: Mapping[str, str]) -> Header:
    """The best reading of a header, or else the nearest miss. `headings` are the user's own names for columns.

    An empty heading leaves its column out.
    """
    simple = [simplify(name) for name in names]
    chosen = {
        column: simple.index(simplify(name)) if name else None
        for column, name in headings.items()
        if not name or (simplify(name) and simplify(name) in simple)
    }
    simple = ["" if at in chosen.values() else name for at, name in enumerate(simple)]
    if dataset := find_dataset(list(map(strip_punctuation, names))):
        header = _as_header_of(DATASET_TABLES[dataset.table], names, simple, chosen, file_stem, dataset)
        if header.fits and chosen.keys() <= header.table.columns.keys():
            return header
    headers = [_as_header_of(table, names, simple, chosen, file_stem) for table in KNOWN_TABLES]
    best = max(
        headers, key=lambda it: (it.fits, -len(it.foreign), len(it.positions), it.file_is_named_so, -len(it.missing))
    )
    namesakes = [it for it in headers if it.file_is_named_so and (it.table.format == "plain" or not best.is_selected)]
    # An events.csv with a misspelt column must not pass for a list of learners.
    if namesakes and (best.ignored or not best.fits) and not best.file_is_named_so:
        return max(namesakes, key=lambda it: (it.fits, len(it.positions)))
    return best


def _as_header_of(
    table: Table,
    names: Sequence[str],
    simple: list[str],
    chosen: dict[str, int | None],
    file_stem: str,
    dataset: Dataset | None = None,
) -> Header:
    named_so = simplify(table.name) == simplify(file_stem).replace("enrollments", "enrolments")
    positions = dataset.find_columns(list(map(strip_punctuation, names))) if dataset else {}
    if "exercise" in chosen:
        positions.pop(EXERCISE_PART, None)
    for column in table.columns:
        # A bare `id` or `name` could be anybody's, unless the file says whose.
        bare = {table.singular: ["id"], "title": ["name"]}.get(column, []) if named_so else []
        if column in chosen and table.format == "plain":
            positions.pop(column, None)
            positions |= {} if (index := chosen[column]) is None else {column: index}
        elif column not in positions and (found := [it for it in (*_names(table, column), *bare) if it in simple]):
            positions[column] = simple.index(found[0])
    if "time" in positions and simple[positions["time"]] == "time" and "date" in simple:
        positions[DATE] = simple.index("date")
    if "concepts" in positions:  # DataShop repeats the heading for each further concept
        twins = [index for index, name in enumerate(names) if name == names[positions["concepts"]]]
        positions |= {f"concepts {index}": index for index in twins[1:]}
    elif "concept_title" in positions and "concepts" not in chosen:
        positions["concepts"] = positions["concept_title"]
    is_selected = "learner" in table.required and any(it in chosen and it in table.required for it in ITEM_COLUMNS)
    return Header(table, names, positions, named_so or bool(dataset), dataset, is_selected and table.format == "plain")


@cache
def _names(table: Table, column: str) -> list[str]:
    others = OTHER_NAMES.get(column, []) if table.format == "plain" else []
    if column == "title":
        nouns = [table.singular, *{"resources": ["item", "module_item"], "concepts": ["skill"]}.get(table.name, [])]
        others = [f"{noun}_{word}" for noun in nouns for word in ("title", "name")]
    return [simplify(name) for name in ((*others, column) if column in others else (column, *others))]
