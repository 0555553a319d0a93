"""What a row of a Moodle log means, from a report's Description or from the log table's event class.

A Description is English whatever the interface's language. Each rule gives both forms, so that the two formats agree.
"""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import polars as pl


class Category(StrEnum):
    """The values end the report's sentence "Skipped rows that ..."."""

    ACTIVITY = "are a person's own action on an activity"
    NO_USER = "name no user, or the system"
    ANONYMOUS = "Moodle marks as anonymous"
    IMPERSONATED = "were made while logged in as someone else"
    STAFF = "edit the course or grade someone else"
    BOOKKEEPING = "are Moodle's bookkeeping, such as completion and grades"
    RESTRICTED = "show that an activity is restricted"
    NOT_MATERIAL = "are about a label, a question bank or a subsection"
    NO_ACTIVITY = "are not about an activity, such as views of the course page"


class Action(StrEnum):
    """The events that say more than their category does."""

    COURSE_VIEW = "course view"
    MODULE_DELETION = "module deletion"
    ENROLMENT = "enrolment"
    UNENROLMENT = "unenrolment"
    ROLE_ASSIGNMENT = "role assignment"
    ROLE_UNASSIGNMENT = "role unassignment"
    LOGIN_AS = "log in as"
    SUBMISSION = "submission"
    """Only the student role may attempt a quiz or submit an assignment."""


class Rule(NamedTuple):
    description: str
    """Matched straight after the actor, as what learners type, such as a search, comes later in a description."""
    event_class: str
    """Matched with the whole of `component/class`, such as mod_quiz/attempt_started."""


# Each needs a capability that the student role lacks by default. Students do trigger the events of a grade (by rating
# a post), of a workshop's phase switch and of a section's creation (by opening a page), and of questions (in plug-ins).
STAFF_RULES = {
    "edited the course": [
        Rule(r"(?:created|updated|deleted) the '\w+' activity", r"core/course_module_(?:created|updated|deleted)"),
        Rule(r"(?:updated|deleted) section number", r"core/course_section_(?:updated|deleted)"),
        Rule(
            r"(?:created|updated|deleted|restored) (?:the|old) course with|started the reset of the course",
            r"core/course_(?:created|updated|deleted|restored|reset_started)",
        ),
        Rule(r"(?:created|updated|deleted) the instance of enrolment method", r"core/enrol_instance_\w+"),
        Rule(r"(?:un)?assigned the '[\w/:]+' capability", r"core/capability_(?:un)?assigned"),
        Rule(r"updated the folder activity", r"mod_folder/folder_updated"),
        Rule(
            r"(?:created|updated|deleted) the chapter with id '\d+' for the book",
            r"mod_book/chapter_(?:created|updated|deleted)",
        ),
        Rule(
            r"(?:created|updated|deleted|moved) (?:an?|the) [^']{1,30} page with the id '\d+' .{0,120}in the lesson",
            r"mod_lesson/page_(?:created|updated|deleted|moved)",
        ),
        Rule(r"(?:created|updated|deleted) the field with id '\d+' \w+ the data", r"mod_data/field_\w+"),
        Rule(
            r"viewed the edit page for the quiz|(?:created a new|deleted the|moved the|updated the|updated a) slot",
            r"mod_quiz/(?:edit_page_viewed|slot_\w+)",
        ),
        Rule(r"created a backup", r"core/course_backup_created"),
    ],
    "previewed a quiz": [Rule(r"had their attempt with id '\d+' previewed", r"mod_quiz/attempt_preview_started")],
    "graded others' work": [
        Rule(r"viewed the grading (?:table|form)", r"mod_assign/grading_(?:table|form)_viewed"),
        Rule(
            r"downloaded all the submissions|revealed identities|granted an extension",
            r"mod_assign/(?:all_submissions_downloaded|identities_revealed|extension_granted)",
        ),
        Rule(
            r"manually graded the question|marked the essay",
            r"mod_quiz/question_manually_graded|mod_lesson/essay_assessed",
        ),
        Rule(r"(?:created|updated|deleted) the override with", r"mod_\w+/(?:user|group)_override_\w+"),
    ],
    "opened a report on the class": [
        Rule(
            r"viewed the (?:report '\w+' for the quiz|report for the choice|scorm report)",
            r"mod_(?:quiz|choice|scorm)/report_viewed",
        ),
        Rule(
            r"viewed the (?:(?:live )?log|outline activity|course participation|completion|statistics) report for the",
            r"report_(?:log|loglive|participation|completion|stats)/report_viewed|report_outline/activity_report_viewed",
        ),
        Rule(
            r"viewed the (?:grader|singleview|history|outcomes) report|exported grades",
            r"gradereport_(?:grader|singleview|history|outcomes)/grade_report_viewed|gradeexport_\w+/grade_exported",
        ),
    ],
}
STAFF_RULES_FOR_ANOTHER_USER = {
    "graded others' work": [
        Rule(r"set the (?:marker|workflow state)", r"mod_assign/(?:marker|workflow_state)_updated"),
        Rule(r"graded the submission|(?:un)?locked the submission", r"mod_assign/submission_(?:graded|(?:un)?locked)"),
        Rule(
            r"(?:reviewed|regraded) quiz attempt|deleted the attempt", r"mod_quiz/attempt_(?:reviewed|regraded|deleted)"
        ),
    ],
    "enrolled others or assigned their roles": [
        Rule(r"(?:un)?enrolled the user|updated the enrolment", r"core/user_enrolment_\w+"),
        Rule(r"(?:un)?assigned the role", r"core/role_(?:un)?assigned"),
    ],
    "logged in as someone else": [Rule(r"logged in as", r"core/user_loggedinas")],
}
STAFF_REASONS = list(STAFF_RULES | STAFF_RULES_FOR_ANOTHER_USER)
BOOKKEEPING_RULES = [
    Rule(r"(?:updated|overrode) the completion state", r"core/course_module_completion_updated"),
    Rule(
        r"(?:created|updated|deleted) (?:the|a) grade|graded the submission|updated the status of the submission",
        r"core/(?:user_graded|grade_\w+)|mod_assign/submission_(?:graded|status_updated)",
    ),
    Rule(
        r"(?:un)?subscribed|(?:en|dis)abled read tracking",
        r"mod_forum/(?:(?:discussion_)?subscription_(?:created|deleted)|readtracking_\w+)",
    ),
    Rule(r"submitted (?:the element|SCORM)", r"mod_scorm/(?:cmielement|scoreraw|status)_submitted"),
    Rule(
        r"had their|is working on|switched the phase|(?:was|been) ",
        r"mod_quiz/attempt_(?:abandoned|autosaved|becameoverdue|graded|manual_grading_completed|reopened)"
        r"|mod_workshop/(?:phase_\w+|assessment_(?:re)?evaluated)|core/badge_awarded",
    ),
    Rule(
        r"(?:added|removed|tagged) the (?:tag|item)|\w+ the event '|(?:un)?assigned the role",
        r"core/(?:tag|calendar_event)_\w+|core/role_(?:un)?assigned",
    ),
    Rule(
        r"(?:created|updated|deleted|moved|viewed) (?:a|the) question |(?:ex|im)ported questions", r"core/question\w+"
    ),
]
RESTRICTED_RULE = Rule(
    r"viewed the restricted|been prevented from", r"core/\w*restricted\w+|quizaccess_\w+/access_prevented"
)
PEER_RULE = Rule(r"(?:re)?assessed the submission", r"mod_workshop/\w+|mod_forum/post_\w+")
"""A learner's own action, though it is on another's work."""
SUBJECT_RULE = Rule(
    r"had their attempt|(?:started|submitted) the attempt|been awarded|completed the course",
    r"mod_quiz/attempt_(?:started|submitted|abandoned|reopened)",
)
"""The description starts with the affected user, as the cron or a teacher may be the actor."""
ACTION_RULES = {
    Action.COURSE_VIEW: Rule(r"viewed the (?:course with|section number)", r"core/course_viewed"),
    Action.MODULE_DELETION: Rule(r"deleted the '\w+' activity", r"core/course_module_deleted"),
    Action.ENROLMENT: Rule(r"enrolled the user", r"core/user_enrolment_created"),
    Action.UNENROLMENT: Rule(r"unenrolled the user", r"core/user_enrolment_deleted"),
    Action.ROLE_ASSIGNMENT: Rule(r"assigned the role", r"core/role_assigned"),
    Action.ROLE_UNASSIGNMENT: Rule(r"unassigned the role", r"core/role_unassigned"),
    Action.LOGIN_AS: Rule(r"logged in as", r"core/user_loggedinas"),
    Action.SUBMISSION: Rule(
        r"started the attempt|submitted the submission", r"mod_quiz/attempt_started|mod_assign/assessable_submitted"
    ),
}


def match_rules(field: str, *rules: Rule) -> pl.Expr:
    """Whether the column `field`, which is `description` or `event_class`, matches any of `rules`."""
    end = "$" if field == "event_class" else ""
    return pl.col(field).str.contains(f"^(?:{'|'.join(getattr(rule, field) for rule in rules)}){end}").fill_null(False)


def classify_events(events: pl.DataFrame, field: str) -> pl.DataFrame:
    """Add `category`, `action` and `staff_reason` to rows of `field`, `user` and `related_user`.

    The category is ACTIVITY for whatever no rule covers, whether or not it has a module.
    """
    user = pl.col("user")
    is_for_another = (pl.col("related_user") != user).fill_null(False)
    has_user = user.str.contains("^[1-9]").fill_null(False)
    reasons = [(match_rules(field, *rules), reason) for reason, rules in STAFF_RULES.items()]
    reasons += [
        (match_rules(field, *rules) & is_for_another, reason) for reason, rules in STAFF_RULES_FOR_ANOTHER_USER.items()
    ]
    actions = [(match_rules(field, rule), action) for action, rule in ACTION_RULES.items()]
    categories = [
        (~has_user, Category.NO_USER),
        (pl.col("staff_reason").is_not_null(), Category.STAFF),
        (match_rules(field, RESTRICTED_RULE), Category.RESTRICTED),
        (match_rules(field, *BOOKKEEPING_RULES), Category.BOOKKEEPING),
        (is_for_another & ~match_rules(field, PEER_RULE), Category.BOOKKEEPING),
        (pl.lit(True), Category.ACTIVITY),
    ]
    events = events.with_columns(
        staff_reason=pl.when(has_user).then(select_first(reasons)).cast(pl.Enum(STAFF_REASONS)),
        action=select_first(actions).cast(pl.Enum(Action)),
    )
    return events.with_columns(category=select_first(categories).cast(pl.Enum(Category)))


def select_first(cases: Sequence[tuple[pl.Expr, str]]) -> pl.Expr:
    """The value of the first case whose condition holds, or null."""
    return pl.coalesce(pl.when(condition).then(pl.lit(str(value))) for condition, value in cases)


def recategorize(condition: pl.Expr, category: Category) -> pl.Expr:
    """The `category` column, with `category` for each ACTIVITY row that meets `condition`."""
    is_changed = (pl.col("category") == Category.ACTIVITY) & condition
    return pl.when(is_changed).then(pl.lit(category, pl.Enum(Category))).otherwise("category").alias("category")
