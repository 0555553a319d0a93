"""A Moodle backup's grade items and grades as assessments and submissions, and its completion states."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from ...ontology.restrictions import COMPLETION_STATES, Condition
from .backup_activities import Activity, Work
from .backup_outline import Backup, Module
from .export import Export
from .markup import Element, stream_xml, value, whole_number

NUMERIC_GRADE_TYPES = "1", "2"
"""A value or a scale. The other types are text and none."""
TOTAL_TYPES = "course", "category"
HIDDEN_FAIL_STATE = 4
"""Moodle's code for a fail whose grade is hidden. Codes 0 to 3 are `COMPLETION_STATES`."""


class Grade(NamedTuple):
    learner: str
    score: float | None
    time: int


class GradeItem(NamedTuple):
    assessment: str
    title: str | None
    type: str
    minimum: float
    maximum: float
    due: int
    grades: list[Grade] | None
    """None if the backup omits them."""

    def build_condition(self, percentages: Mapping[str, float]) -> Condition:
        """`percentages` has the optional bounds `min` and `max`, which are converted to scores."""
        span = self.maximum - self.minimum
        bounds = {name: round(self.minimum + span * percentage / 100, 8) for name, percentage in percentages.items()}
        return span > 0 and {"grade": self.assessment, **bounds}


def read_grade_items(backup: Backup, activities: Iterable[Activity]) -> dict[str, GradeItem]:
    """Return the numeric grade items by Moodle's id."""
    items = dict(_read_items(backup, "gradebook.xml", None))
    for activity in activities:
        items.update(_read_items(backup, f"{activity.module.directory}/grades.xml", activity))
    return items


def add_grades(items: Iterable[GradeItem], course: str, participants: Collection[str], export: Export) -> None:
    """An item whose grades are omitted is not added, so that conditions on it stay unknown."""
    for item in items:
        if item.grades is not None:
            export.add(
                "assessments", assessment=item.assessment, course=course, title=item.title, type=item.type, due=item.due
            )
            for learner, score, time in item.grades:
                if learner in participants:
                    export.add(
                        "submissions",
                        learner=learner,
                        assessment=item.assessment,
                        course=course,
                        score=score,
                        time=time or None,
                    )


def list_completions(
    backup: Backup, activity: Activity, participants: Collection[str], required_for: Iterable[str]
) -> Iterator[dict[str, object]]:
    """Yield rows of `completions`. Users in `required_for` get the state `incomplete` if Moodle has no record."""
    root = backup.load_xml(f"{activity.module.directory}/completion.xml")
    states: dict[str, tuple[str, int]] = {} if root is None else dict.fromkeys(required_for, ("incomplete", 0))
    for record in () if root is None else root.iterfind("completion"):
        code = min(whole_number(record, "completionstate"), HIDDEN_FAIL_STATE - 1)
        states[value(record, "userid") or ""] = COMPLETION_STATES[code], whole_number(record, "timemodified")
    for user in dict.fromkeys([*states, *activity.work]):
        (state, time), work = states.get(user, (None, 0)), activity.work.get(user, Work(False, 0))
        if user in participants:
            yield {"learner": user, "state": state, "finished": work.is_finished, "time": max(time, work.time) or None}


def _read_items(backup: Backup, name: str, activity: Activity | None) -> Iterator[tuple[str, GradeItem]]:
    module, body = (activity.module, activity.body) if activity else (None, None)
    has_grades = backup.has_users and (not module or backup.is_enabled(f"{module.type}_{module.id}_userinfo"))
    file, grades = backup.package.files.get(name), []
    for element in stream_xml(file, ["grade_grade", "grade_item"]) if file else ():
        is_total = value(next(element.iterancestors("grade_item"), element), "itemtype") in TOTAL_TYPES
        if element.tag == "grade_grade":
            grades.append(_read_grade(element, is_total))
        elif element.tag == "grade_item":
            if (value(element, "gradetype") or "1") in NUMERIC_GRADE_TYPES:
                minimum, maximum = (_get_number(element, name) for name in ("grademin", "grademax"))
                item = GradeItem(
                    assessment=f"{backup.course}/{_build_item_code(element, module)}",
                    title=_build_total_title(element)
                    if is_total
                    else value(element, "itemname") or value(body, "name"),
                    type="total" if is_total else module.type if module else "manual",
                    minimum=0 if is_total else minimum or 0,
                    maximum=100 if is_total or maximum is None else maximum,
                    due=whole_number(body, "duedate") or whole_number(body, "timeclose"),
                    grades=[grade for grade in grades if grade.score is not None or grade.time] if has_grades else None,
                )
                yield element.get("id", ""), item
            grades = []


def _read_grade(element: Element, is_total: bool) -> Grade:
    """The range of a total differs by learner, so its score is a percentage."""
    score, minimum, maximum = (_get_number(element, name) for name in ("finalgrade", "rawgrademin", "rawgrademax"))
    if is_total and score is not None:
        span = (maximum or 0) - (minimum or 0)
        score = (score - (minimum or 0)) * 100 / span if span else None
    return Grade(value(element, "userid") or "", score, whole_number(element, "timemodified"))


def _build_item_code(item: Element, module: Module | None) -> str:
    if module is None:
        return f"item-{item.get('id')}"
    number = whole_number(item, "itemnumber")
    return f"module-{module.id}-{number}" if number else f"module-{module.id}"


def _build_total_title(item: Element) -> str:
    return f"{value(item, 'itemname') or f'{value(item, "itemtype")} total'.capitalize()} (%)"


def _get_number(element: Element, path: str) -> float | None:
    try:
        number = float(value(element, path) or "")
    except ValueError:
        return None
    return number if math.isfinite(number) else None
