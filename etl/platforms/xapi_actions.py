"""What an xAPI statement means: a visit, an answer, an enrolment or nothing, and whom it shows to be staff."""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from ...ontology.activities import H5P_SUBCONTENT, MOODLE_COURSE, MOODLE_MODULE, ActivityKind
from .statement import Activity, Statement
from .xapi_account import Account

ENROLMENT_VERBS = {"registered", "enrolled", "join", "joined", "resumed"}
WITHDRAWAL_VERBS = {"unregistered", "unenrolled", "leave", "left", "withdrew", "withdrawn", "dropped", "suspended"}
STUDY_VERBS = {
    *("experienced", "launched", "initialized", "attempted", "started", "start", "interacted", "progressed"),
    *("played", "play", "paused", "seeked", "watched", "watch", "listened", "listen", "attended", "studied"),
    *("consumed", "consume", "resumed", "suspended", "answered", "completed", "complete", "passed", "failed"),
    *("mastered", "terminated", "exited"),
}
"""Evidence that an object of an unknown type is material."""
VIEW_VERBS = {"viewed", "view", "read", "opened", "open", "accessed", "access", "visited", "downloaded"}
"""Evidence only for an object without a type, as messages and profiles are viewed too."""
AUTHORING_VERBS = {"create", "created", "edit", "edited", "update", "updated", "delete", "deleted", "published"}
_SHARING_VERBS = {"send", "sent", "share", "shared", "upload", "uploaded", "attach", "attached", "authored"}
_WRITING_VERBS = {"post", "posted", "write", "wrote", "submit", "submitted", "save", "saved", "added", "recorded"}
_WRITABLE_TYPES = "article", "page", "document", "file", "image", "video", "audio"
"""Under one of `_WRITING_VERBS` such an object is the learner's own work, whereas an assignment or a forum is not."""
_GRADING_VERBS = {"scored", "graded", "assessed", "receive", "locked", "unlocked"}
_OUTCOME_VERBS = {"completed", "complete", "passed", "failed", "mastered", "terminated", "satisfied", "earned"}
"""Their `success` is about a whole activity."""
_BOOKKEEPING_VERBS = {
    *("earned", "satisfied", "waived", "abandoned", "exceeded", "uncompleted", "assign", "assigned"),
    *("subscribed", "unsubscribed", "locked", "unlocked", "unregistered", "adjourned"),
}
_STAFF_AUTHORED_TYPES = {"page", "book", "chapter", "lesson", "module", "section", "assessment", "quiz", "assignment"}
_MOODLE_STAFF_PAGE = re.compile(r"/(?:notes/view|group/index|course/completion)\.php")


class Meaning(StrEnum):
    """The values of those that store nothing are the causes in the load report."""

    VISIT = "visit"
    UNCONFIRMED_VISIT = "unconfirmed visit"
    ANSWER = "answer"
    ENROLMENT = "enrolment"
    WITHDRAWAL = "withdrawal"
    COURSE = "statements about a whole course"
    NON_MATERIAL = "statements about messages, notes, profiles, the site or anything else that is not course material"
    ADMINISTRATION = "statements that edit, grade or administer"
    UNGRADED = "statements about a question that give neither success nor a score with its maximum"


class Action(NamedTuple):
    account: Account
    verb: str
    time: int | None
    statement_id: str | None
    activity: Activity
    """The statement's object."""
    course: Activity | None
    meaning: Meaning
    item: Activity | None = None
    """The resource or exercise that it counts for."""
    progress: float | None = None
    correct: bool | None = None


def interpret_statement(statement: Statement, account: Account, activity: Activity) -> Action:
    verb, kind, correct = statement.verb, activity.kind, statement.is_correct()
    course = activity if kind is ActivityKind.COURSE else statement.find_course(activity)
    action = Action(account, verb, statement.time, statement.id(), activity, course, Meaning.ADMINISTRATION)
    if course and course.id == activity.id and (kind is ActivityKind.COURSE or not activity.type):
        return action._replace(meaning=_interpret_course_verb(verb, activity))
    if statement.get_related_agent("for") not in (None, account):
        return action
    if correct is not None and _is_question(statement, activity):
        return action._replace(meaning=Meaning.ANSWER, item=activity, correct=correct)
    if verb in _BOOKKEEPING_VERBS or (verb in _GRADING_VERBS and statement.get_instructor() not in (None, account)):
        return action

    is_part = kind in (ActivityKind.NON_MATERIAL, ActivityKind.QUESTION) or H5P_SUBCONTENT.search(activity.id)
    if (is_part or kind is ActivityKind.AMBIGUOUS) and (material := statement.find_material(activity)):
        # Finishing an attempt finishes its quiz, but finishing one question does not.
        is_whole = kind is not ActivityKind.QUESTION and not H5P_SUBCONTENT.search(activity.id)
        return action._replace(
            meaning=Meaning.VISIT, item=material, progress=statement.progress() if is_whole else None
        )
    if is_part:
        return action._replace(meaning=Meaning.UNGRADED if kind is ActivityKind.QUESTION else Meaning.NON_MATERIAL)
    if verb in AUTHORING_VERBS and not (activity.type or "").endswith(("wiki", "glossary", "database", "meeting")):
        return action
    if _is_material(verb, activity):
        return action._replace(meaning=Meaning.VISIT, item=activity, progress=statement.progress())
    return action._replace(meaning=Meaning.UNCONFIRMED_VISIT, item=activity, progress=statement.progress())


def infer_staff(statement: Statement, action: Action) -> Iterator[tuple[Account, str]]:
    """Yield each account that the statement shows to be staff, with the reason."""
    activity, verb = action.activity, action.verb
    if verb in AUTHORING_VERBS and _is_staff_authored(verb, activity):
        yield action.account, "edited the course"
    if statement.get_related_agent("as"):
        yield action.account, "logged in as another user"
    if verb in _GRADING_VERBS and statement.get_related_agent("for") not in (None, action.account):
        yield action.account, "graded another user"
    instructor = statement.get_instructor()
    # Moodle names whoever caused the event, and learners can fill a group or award a badge.
    if instructor and instructor != action.account and activity.type not in ("group", "badge"):
        yield instructor, "is the instructor of a statement"


def _interpret_course_verb(verb: str, course: Activity) -> Meaning:
    # Outside Moodle, a learner suspends and resumes a session of a packaged course.
    if verb in ("suspended", "resumed") and not MOODLE_COURSE.search(course.id):
        return Meaning.COURSE
    if verb in ENROLMENT_VERBS:
        return Meaning.ENROLMENT
    return Meaning.WITHDRAWAL if verb in WITHDRAWAL_VERBS else Meaning.COURSE


def _is_question(statement: Statement, activity: Activity) -> bool:
    if activity.kind is ActivityKind.QUESTION:
        return True
    if activity.kind is not ActivityKind.UNKNOWN and activity.type != "exercise":
        return False
    return statement.verb == "answered" or (
        statement.success() is not None
        and statement.verb not in _OUTCOME_VERBS | _GRADING_VERBS
        and activity.type in (None, "exercise")
    )


def _is_material(verb: str, activity: Activity) -> bool:
    if activity.kind is ActivityKind.MATERIAL:
        # A learner shares a file of their own, and Open edX reports a click on any link, such as one to a profile.
        is_own_work = verb in _WRITING_VERBS and (activity.type or "").endswith(_WRITABLE_TYPES)
        return verb not in _SHARING_VERBS and not is_own_work and (verb, activity.type) != ("navigated", "link")
    return activity.kind is ActivityKind.UNKNOWN and (verb in STUDY_VERBS or (verb in VIEW_VERBS and not activity.type))


def _is_staff_authored(verb: str, activity: Activity) -> bool:
    if module := MOODLE_MODULE.search(activity.id):
        # The first to join a live class creates its meeting, and learners edit what a wiki or a glossary holds.
        return module[1] != "bigbluebuttonbn" and (verb == "create" or activity.type in _STAFF_AUTHORED_TYPES)
    return (
        activity.kind is ActivityKind.COURSE
        or activity.type in _STAFF_AUTHORED_TYPES
        or _MOODLE_STAFF_PAGE.search(activity.id) is not None
    )
