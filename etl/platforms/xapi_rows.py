"""From the xAPI statements of a load or a post to rows of the plain tables."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...ontology.activities import MOODLE_COURSE, MOODLE_MODULE, ActivityKind
from ...ontology.schema import NO_TIME
from ..accounts import format_account_id
from ..input import Input
from .export import Export
from .statement import Activity, FaultError, Statement
from .xapi_account import Account
from .xapi_actions import VIEW_VERBS, Action, Meaning, infer_staff, interpret_statement
from .xapi_sessions import IMPERSONATED_CAUSE, SESSION_VERBS, Impersonation, Session

NO_COURSE = "Some statements do not say which activity is their course, so their parent was taken. See --course."
MAX_POSTED_DESCRIPTION_LENGTH = 1_000
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_EDX_PROBLEM = re.compile(r"\+type@problem\+block@[^_/]+")


class StatementCollector:
    """Collects statements, because what one means can depend on others, and then writes their rows to `export`."""

    def __init__(self, export: Export) -> None:
        self._export = export
        self.actions: list[Action] = []
        self._activities: dict[Activity, Activity] = {}
        """Interned, as a file repeats each description thousands of times."""
        self._staff: dict[tuple[Account, str | None], str] = {}
        self._impersonations: set[Impersonation] = set()
        self._descriptions: dict[tuple[str, str | None, Activity], int] = {}

    def add_statement(self, value: Any) -> None:
        """Raise FaultError, and keep nothing of it, if `value` is not a valid statement."""
        export, reading = self._export, self._export.found.reading
        statement = Statement(value, reading.course)
        if statement.verb == "voided":
            if reading.is_posted and not _UUID.fullmatch(statement.voided()):
                raise FaultError("object.id: a post can void only a statement whose id is a UUID")
            export.add("voided", voided=statement.voided())
            return
        if not (account := statement.get_actor()) or not (activity := statement.activity()):
            export.left_out["statements by a group, or about something other than an activity"] += 1
            return
        action = interpret_statement(statement, account, activity)
        for member, reason in infer_staff(statement, action):
            self._staff.setdefault((member, action.course and action.course.id), reason)
        if impersonated := statement.get_related_agent("as"):
            self._impersonations.add(Impersonation(impersonated, account, action.time or 0))
        activity, course, item = (
            each and self._activities.setdefault(each, each) for each in (activity, action.course, action.item)
        )
        self.actions.append(action._replace(activity=activity, course=course, item=item))

    def list_private_ids(self) -> set[str]:
        """A sender may give an activity's type in one statement and leave it out of the next."""
        return {each.id for each in self._activities if each.type and each.kind is ActivityKind.NON_MATERIAL}

    def write_timelines(self) -> None:
        found = self._export.found
        found.impersonations |= self._impersonations
        for action in self.actions:
            found.timelines[action.account].append((action.time or 0, action.verb in SESSION_VERBS))

    def write_rows(self, sessions: Mapping[Account, list[Session]], private_ids: set[str]) -> None:
        export = self._export
        self._infer_guests()
        excluded = {
            IMPERSONATED_CAUSE: {
                index
                for index, action in enumerate(self.actions)
                if action.account in sessions and any(each.includes(action.time) for each in sessions[action.account])
            },
            "statements that repeat the result of an Open edX problem": set(self._find_repeated_results()),
        }
        repeat_counts = Counter[tuple[Account, str]]()
        for index, action in enumerate(self.actions):
            if cause := next((cause for cause, indices in excluded.items() if index in indices), None):
                export.left_out[cause] += 1
            elif action.item and action.item.id in private_ids and not action.item.type:
                export.left_out[Meaning.NON_MATERIAL] += 1
            elif action.course and action.course.id in private_ids and not action.course.type:
                self._write_action(action._replace(course=None), repeat_counts)
            else:
                self._write_action(action, repeat_counts)
        export.rows["enrolments"].sort(key=lambda row: row.get("time") or row.get("withdrawn") or 0)
        self._write_staff()
        self._write_descriptions()
        for impersonation in sorted(self._impersonations, key=lambda each: each.start):
            for account in impersonation.account, impersonation.real_user:
                self._register_account(account, None)

    def _write_action(self, action: Action, repeat_counts: Counter[tuple[Account, str]]) -> None:
        export, item, time = self._export, action.item, action.time
        course = action.course and action.course.id
        if action.meaning in (Meaning.ENROLMENT, Meaning.WITHDRAWAL):
            is_enrolment = action.meaning is Meaning.ENROLMENT
            times = {"time": time, "withdrawn": NO_TIME} if is_enrolment else {"withdrawn": time}
            learner = self._register_account(action.account, course)
            export.add("enrolments", learner=learner, course=course, as_of=time, **times)
        elif item:
            if not (id := action.statement_id):
                digest = _compute_digest(action)
                repeat_counts[action.account, digest] += 1
                id = f"{digest}-{repeat_counts[action.account, digest]}"
            row = {"id": id, "learner": self._register_account(action.account, course), "course": course, "time": time}
            if action.meaning is Meaning.ANSWER:
                export.add("answers", exercise=item.id, correct=action.correct, **row)
                self._describe("exercises", course, item, time)
            else:
                export.add("events", resource=item.id, progress=action.progress, **row)
                if action.meaning is Meaning.VISIT:
                    self._describe("resources", course, item, time)
                else:
                    export.found.unconfirmed[item.id] = item.type or "none"
        else:
            export.left_out[action.meaning] += 1
        if action.course and (action.course.type or action.meaning in (Meaning.VISIT, Meaning.ANSWER)):
            self._describe("courses", None, action.course, time)

    def _describe(self, table: str, course: str | None, activity: Activity, time: int | None) -> None:
        key = table, course, activity
        self._descriptions[key] = max(time or 0, self._descriptions.get(key, 0))

    def _write_descriptions(self) -> None:
        """The latest description of each activity comes last, and so holds."""
        export, reading = self._export, self._export.found.reading
        export.dated = max(self._descriptions.values(), default=0)
        used_courses = {row.get("course") for rows in export.rows.values() for row in rows}
        for table, course, activity in sorted(self._descriptions, key=self._descriptions.__getitem__):
            id, title, description, type_name, duration = activity
            if description and reading.is_posted:
                description = description[:MAX_POSTED_DESCRIPTION_LENGTH]
            if table == "exercises":
                export.add(table, exercise=id, course=course, title=title, stem=description, listed=False)
            elif table == "resources":
                url = id if re.match("https?://", id) else None
                columns = {"title": title, "text": description, "type": type_name, "url": url, "duration": duration}
                export.add(table, resource=id, course=course, listed=False, **columns)
            elif id in used_courses or not _is_moodle_site(id):
                export.add(table, course=id, title=title, description=description)
                if not type_name and id != reading.course and NO_COURSE not in export.found.notes:
                    export.found.notes.append(NO_COURSE)

    def _write_staff(self) -> None:
        """Evidence outside any course, such as "log in as", holds for each course of the file."""
        export = self._export
        courses = {activity.id for table, _, activity in self._descriptions if table == "courses"}
        courses = sorted(course for course in courses if not _is_moodle_site(course))
        for (account, course), reason in self._staff.items():
            for each in [course] if course in courses else [] if course else courses:
                learner = self._register_account(account, each)
                export.add("staff", learner=learner, course=each, staff=True, inferred=True, reason=reason)

    def _register_account(self, account: Account, course: str | None) -> str:
        """Return the learner id, taking the load's first home page for the graph's. `accounts.py` corrects that."""
        if not account.home_page:
            return account.name
        accounts = self._export.found.accounts
        accounts[account.home_page].add((account.name, course))
        return format_account_id(account.name, account.home_page, next(iter(accounts)))

    def _infer_guests(self) -> None:
        """Mark Moodle's shared accounts: `anonymous`, and the guest, which is `guest` or user 1 and can only view."""
        candidates = [action for action in self.actions if action.account.name in ("guest", "anonymous", "1")]
        members = {action.account for action in candidates if action.verb not in VIEW_VERBS | SESSION_VERBS}
        for action in candidates:
            is_moodle = MOODLE_MODULE.search(action.activity.id) or MOODLE_COURSE.search(action.activity.id)
            if action.account.name != "1" or (is_moodle and action.account not in members):
                self._staff[action.account, action.course and action.course.id] = "the guest account"

    def _find_repeated_results(self) -> Iterator[int]:
        """Yield the indices of Open edX's `attempted` results, where the same submission is also `evaluated`."""
        answers = [
            (index, action.verb, (action.account, problem[0]), action.time or 0)
            for index, action in enumerate(self.actions)
            if action.meaning is Meaning.ANSWER and (problem := _EDX_PROBLEM.search(action.activity.id))
        ]
        evaluated = {(key, time) for _, verb, key, time in answers if verb == "evaluated"}
        for index, verb, key, time in answers:
            if verb == "attempted" and any((key, time + offset) in evaluated for offset in range(-2, 3)):
                yield index


def write_statements(collectors: Sequence[StatementCollector], load_input: Input) -> None:
    """Write the rows of all of a load's files, as a session or an activity's type may be stated in another file."""
    for collector in collectors:
        collector.write_timelines()
    sessions, timelines = defaultdict(list), load_input.timelines
    for account, real_user, start in load_input.impersonations:
        sessions[account].append(Session(start, start).extend(timelines[account], timelines[real_user]))
    private_ids = {id for collector in collectors for id in collector.list_private_ids()}
    for collector in collectors:
        collector.write_rows(sessions, private_ids)


def _compute_digest(action: Action) -> str:
    """Stands in for a statement id. It omits the learner, whose id could be tested against the stored hash."""
    if action.correct is not None:
        return format_answer_digest(action.time or 0, action.correct)
    return hashlib.sha256(json.dumps([action.verb, action.activity.id, action.time]).encode()).hexdigest()[:16]


def format_answer_digest(time: int, correct: bool) -> str:
    """Stands in for an answer's id. Within one second a wrong and a right answer differ, and sort in that order."""
    return f"{time % (1 << 60):015x}{correct:d}"


def _is_moodle_site(course_id: str) -> bool:
    """Moodle's front page is its course 1."""
    return (match := MOODLE_COURSE.search(course_id)) is not None and match[1] == "1"
