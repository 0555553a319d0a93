"""What each type of Moodle module stores: its text, its own dates, and the work that learners have finished."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...ontology.restrictions import Condition
from ...ontology.schema import NO_TIME
from .backup_outline import Backup, Module
from .backup_people import Groups, build_group_id
from .conditions import build_window, combine_all, combine_any, negate_condition
from .markup import Element, plain_text, stream_xml, value, whole_number

TEXT_PATHS = "intro", "content", "chapters/chapter[hidden='0']/*", "pages/page/*"
TEXT_TAGS = "intro", "title", "content", "contents"
"""What teachers write in an activity. Posts, entries and submissions are learners' own, and are not read."""
USER_DATA_TAGS = "attempt", "discussion", "submission", "entry", "record", "sco_track"
"""Most of a large activity, so these elements are streamed."""
OPENING_FIELDS = (
    "timeopen",
    "allowsubmissionsfromdate",
    "available",
    "submissionstart",
    "timeavailablefrom",
    "openingtime",
    "opendate",
)
CLOSING_FIELDS = "timeclose", "cutoffdate", "deadline", "timeavailableto", "closingtime", "closedate"
SCORM_STATUS_ELEMENTS = "cmi.core.lesson_status", "cmi.completion_status"


def is_finished_attempt(attempt: Element) -> bool:
    """A quiz attempt that is not a preview, in progress or abandoned. Before Moodle 2.3, attempts had no state."""
    state = value(attempt, "state")
    is_submitted = state in ("finished", "submitted") if state else whole_number(attempt, "timefinish") > 0
    return is_submitted and value(attempt, "preview") != "1"


class WorkRecord(NamedTuple):
    """An element in which a module type records a learner's work."""

    module_type: str
    tag: str
    is_finished: Callable[[Element], bool] = lambda _: True
    time_field: str = "timemodified"
    user_field: str = "userid"


WORK_RECORDS = (
    WorkRecord(
        "assign", "submission", lambda work: value(work, "status") == "submitted" and value(work, "latest") != "0"
    ),
    WorkRecord("choice", "answer"),
    WorkRecord("feedback", "completed"),
    WorkRecord("h5pactivity", "attempt", lambda work: value(work, "completion") == "1"),
    WorkRecord("lesson", "grade", time_field="completed"),
    WorkRecord("lesson", "timer", lambda work: value(work, "completed") == "1", "lessontime"),
    WorkRecord("questionnaire", "response", lambda work: value(work, "complete") == "y", "submitted"),
    WorkRecord("quiz", "attempt", is_finished_attempt),
    WorkRecord(
        "scorm",
        "sco_track",
        lambda work: (
            value(work, "element") in SCORM_STATUS_ELEMENTS and value(work, "value") in ("completed", "passed")
        ),
    ),
    WorkRecord("survey", "answer", time_field="time"),
    WorkRecord("workshop", "submission", user_field="authorid"),
)


class Work(NamedTuple):
    is_finished: bool
    time: int
    """Of the last change."""


@dataclass(frozen=True)
class Activity:
    module: Module
    body: Element | None
    """The type's own settings, without the streamed user data."""
    work: dict[str, Work]
    """By user id."""

    @property
    def text(self) -> str | None:
        elements = [] if self.body is None else [element for path in TEXT_PATHS for element in self.body.iterfind(path)]
        return plain_text(*(value(element) for element in elements if element.tag in TEXT_TAGS))

    @property
    def is_completed_by_view(self) -> bool:
        """Viewing is its only completion rule. A type's own rules are its settings named `completion...`."""
        settings = self.module.settings
        own_rules = [] if self.body is None else self.body.xpath("*[starts-with(name(), 'completion')]")
        return (
            (value(settings, "completion"), value(settings, "completionview")) == ("2", "1")
            and value(settings, "completiongradeitemnumber") is None
            and all(value(rule) in (None, "0") for rule in own_rules)
        )

    def build_schedule(self, groups: Groups, for_questions: bool) -> Condition:
        """Return the condition of its own dates. An override applies to its group or user where it narrows them.

        With `for_questions`, closing dates are ignored, and one user's later opening applies to everyone.
        """
        conditions = []
        elements = [] if self.body is None else [self.body, *self.body.iterfind("overrides/override")]
        for index, dates in enumerate(elements):
            window = build_window(_get_opening(dates), NO_TIME if for_questions else _get_closing(dates))
            if group := whole_number(dates, "groupid"):
                conditions.append(combine_any([window, negate_condition(groups.build_condition(str(group)))]))
            elif dates is self.body or for_questions:
                conditions.append(window)
            elif groups.has_memberships and (user := value(dates, "userid")):
                is_user = groups.add_override(self.module.id, index, user)
                conditions.append(combine_any([window, negate_condition(is_user)]))
        return combine_all(conditions)


def read_activity(backup: Backup, module: Module, groups: Groups, add_attempt: Callable[[Element], None]) -> Activity:
    """Read `module`'s own file. `add_attempt` gets each attempt at a quiz before it is discarded."""
    file = backup.package.files.get(f"{module.directory}/{module.type}.xml")
    records = {record.tag: record for record in WORK_RECORDS if record.module_type == module.type}
    body, work = None, {}
    for element in stream_xml(file, [*USER_DATA_TAGS, *records]) if file else ():
        if element.getparent() is None:
            body = element.find("*")
        elif record := records.get(str(element.tag)):
            current = Work(record.is_finished(element), whole_number(element, record.time_field))
            for user in _list_authors(element, record, groups):
                earlier = work.get(user, current)
                work[user] = Work(earlier.is_finished or current.is_finished, max(earlier.time, current.time))
            if module.type == "quiz":
                add_attempt(element)
    return Activity(module, body, work)


def _list_authors(element: Element, record: WorkRecord, groups: Groups) -> Iterator[str]:
    """A team's submission has the user id 0."""
    if (user := value(element, record.user_field)) and user != "0":
        yield user
    elif group := value(element, "groupid"):
        yield from groups.members.get(build_group_id(group), ())


def _get_opening(dates: Element) -> int:
    return max(whole_number(dates, name) for name in OPENING_FIELDS)


def _get_closing(dates: Element) -> int:
    ends = [whole_number(dates, name) for name in CLOSING_FIELDS]
    # A workshop closes with its last scheduled phase.
    if not whole_number(dates, "latesubmissions") and not whole_number(dates, "assessmentstart"):
        ends.append(max(whole_number(dates, "submissionend"), whole_number(dates, "assessmentend")))
    else:
        ends.append(whole_number(dates, "assessmentend"))
    return min(filter(None, ends), default=NO_TIME)
