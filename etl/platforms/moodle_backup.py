"""A Moodle course backup: its outline, activities, restrictions, questions and, if included, its user data."""

import json
from collections import defaultdict
from functools import partial

from ...ontology.restrictions import Condition
from ..files import Package
from .backup_activities import Activity, read_activity
from .backup_availability import AvailabilityTranslator
from .backup_grades import add_grades, list_completions, read_grade_items
from .backup_outline import COVERAGE_KEY, Backup, Coverage, read_outline
from .backup_outline import MANIFEST as MANIFEST
from .backup_people import Groups, add_participants, read_identities
from .conditions import build_resource_columns, combine_all
from .export import Export
from .markup import plain_text, value, values, whole_number
from .moodle_quizzes import QuestionBank

FORMAT = "Moodle backup"
NON_RESOURCE_TYPES = "label", "subsection", "qbank"


def read(package: Package, export: Export) -> None:
    backup = Backup(package)
    export.as_of = export.dated = backup.get_timestamp("backup_date")
    _add_course(backup, export)
    read_identities(backup, export.found.identities)
    groups, bank = Groups(backup, export.found.identities), QuestionBank(backup, export)
    activities = {
        module.id: read_activity(backup, module, groups, partial(bank.add_attempt, chapter=module.chapter))
        for module in read_outline(backup, export)
    }
    grade_items = read_grade_items(backup, activities.values())
    translator = AvailabilityTranslator(activities, grade_items, groups, backup.is_partial)
    conditions = {id: translator.translate_module(activity.module) for id, activity in activities.items()}
    export.left_out["conditions that cannot be evaluated, and so never count as met"] += translator.unknown_count

    # Before the enrolments, which get a group for each override of one user's dates.
    schedules = {id: activity.build_schedule(groups, for_questions=False) for id, activity in activities.items()}
    participants = add_participants(backup, groups, export)
    students = [user for user, is_staff in participants.items() if not is_staff]
    for position, (id, activity) in enumerate(activities.items(), start=1):
        is_referenced = id in translator.referenced_modules
        completions = list(list_completions(backup, activity, participants, students if is_referenced else ()))
        if activity.module.type not in NON_RESOURCE_TYPES:
            _add_resource(backup, activity, position, combine_all([conditions[id], schedules[id]]), export)
            bank.add_quiz(activity, combine_all([conditions[id], activity.build_schedule(groups, for_questions=True)]))
        elif is_referenced and completions:  # a completion needs a node to refer to
            export.add("resources", resource=id, course=backup.course, type=activity.module.type, hidden=True)
        else:
            export.left_out["labels and other parts that nobody opens"] += 1
            continue
        for completion in completions:
            export.add("completions", resource=id, **completion)
    bank.add_exercises()
    # A total repeats its parts, so it is stored only for a restriction.
    items = (
        item for id, item in grade_items.items() if item.type != "total" or id in translator.referenced_grade_items
    )
    add_grades(items, backup.course, participants, export)
    if participants:
        _withdraw_former_participants(backup.course, participants, export)
    if not backup.is_partial:
        _record_coverage(backup, export)


def _add_course(backup: Backup, export: Export) -> None:
    description = plain_text(value(backup.load_xml("course/course.xml"), "summary"))
    export.add(
        "courses", course=backup.course, title=backup.get_text("original_course_fullname"), description=description
    )
    starts, ends = (backup.get_timestamp(f"original_course_{end}date") or None for end in ("start", "end"))
    export.add("presentations", course=backup.course, presentation=backup.course, starts=starts, ends=ends)


def _add_resource(backup: Backup, activity: Activity, position: int, availability: Condition, export: Export) -> None:
    module, site = activity.module, backup.get_text("original_wwwroot")
    # A lesson's dependency on another is a time, a grade or an end that a restriction cannot express.
    dependency = None if whole_number(activity.body, "dependency") else True
    condition = combine_all([availability, dependency])
    export.add(
        "resources",
        resource=module.id,
        course=backup.course,
        chapter=module.chapter,
        position=position,
        type=module.type,
        title=value(activity.body, "name") or module.title,
        text=activity.text,
        url=site and f"{site}/mod/{module.type}/view.php?id={module.id}",
        topics=values(module.settings, "tags/tag/rawname"),
        **build_resource_columns(condition, module.is_hidden),
    )


def _withdraw_former_participants(course: str, participants: dict[str, bool], export: Export) -> None:
    """Moodle keeps the attempts of someone who was unenrolled. They count as withdrawn at their last answer."""
    last_answers: dict[str, int] = defaultdict(int)
    for answer in export.rows["answers"]:
        if answer["learner"] not in participants:
            last_answers[answer["learner"]] = max(last_answers[answer["learner"]], answer.get("time", export.dated))
    for learner, time in last_answers.items():
        export.add("enrolments", learner=learner, course=course, withdrawn=time)


def _record_coverage(backup: Backup, export: Export) -> None:
    """Of several backups of a course in one load, the latest is recorded."""
    key, metadata = COVERAGE_KEY + export.found.reading.prefix + backup.course, export.found.metadata
    if key not in metadata or Coverage(*json.loads(metadata[key])).as_of <= export.dated:
        first_position = min((chapter["position"] for chapter in export.rows["chapters"]), default=0)
        metadata[key] = json.dumps(Coverage(export.dated, first_position, bool(export.rows["exercises"])))
