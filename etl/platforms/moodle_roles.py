"""Who is who in a Moodle log: the roles and enrolments that it states, and the staff that its events imply."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import polars as pl

from ...ontology.schema import NO_TIME
from .export import Export
from .moodle_events import Action, Category

GUEST_ID = "1"
STUDENT_ROLE = 5
STAFF_ROLES = {3: "editingteacher", 4: "teacher", 1: "manager", 2: "coursecreator"}
"""The ids that an installation gives. Roles that a site adds have higher ids, and may mean anything."""
MIN_CLASS_SIZE = 3

action, user = pl.col("action"), pl.col("user")


@dataclass
class Member:
    """One person in one course, after the log's last row."""

    roles: set[int] = field(default_factory=set)
    last_roles: set[int] = field(default_factory=set)
    """`roles` or, if that is empty, those that were removed last."""
    role_time: int | None = None
    is_self_assigned: bool = False
    has_submitted: bool = False
    """Since `role_time`."""
    enrolment_count: int = 0
    """One for each enrolment method."""
    enrolled: int | None = None
    withdrawn: int | None = NO_TIME
    enrolment_time: int | None = None
    """Of the last enrolment or unenrolment."""
    has_enrolment: bool = False


def add_people(rows: pl.DataFrame, export: Export) -> None:
    """Add the `staff` and `enrolments` rows."""
    inferred = _infer_staff(rows)
    for (course, person), reason in inferred.items():
        export.add("staff", learner=person, course=course, staff=True, inferred=True, reason=reason)

    active = set(rows.filter(pl.col("category") == Category.ACTIVITY).select("course", "user").unique().rows())
    members = _replay_memberships(rows)
    unusual_roles = set(_find_unusual_roles(members, set(inferred), active))
    for role in sorted(unusual_roles):
        export.found.notes.append(
            f"{export.path}: role {role} is {STAFF_ROLES[role]} on most sites, but here its holders act as students. "
            "The log's role ids were not used."
        )
    for (course, person), member in members.items():
        roles = set() if unusual_roles else member.last_roles
        staff_role = next((name for role, name in STAFF_ROLES.items() if role in roles), None)
        # A teacher may also take the student role, to try the course.
        is_student = roles == {STUDENT_ROLE} and not (member.is_self_assigned and (course, person) in inferred)
        if staff_role or is_student:
            role = {"staff": not is_student, "reason": f"has the role {staff_role or 'student'}"}
            export.add("staff", learner=person, course=course, exported=True, time=member.role_time, **role)
        may_be_learner = not roles or STUDENT_ROLE in roles or (course, person) in active
        if member.has_enrolment and course and may_be_learner:
            times = {"time": member.enrolled, "withdrawn": member.withdrawn, "as_of": member.enrolment_time}
            export.add("enrolments", learner=person, course=course, **times)


def _infer_staff(rows: pl.DataFrame) -> dict[tuple[str | None, str], str]:
    """Return the reason for each course and person. The guest is among them, as its activity is no learner's."""
    is_own = ~pl.col("is_impersonated") | (action == Action.LOGIN_AS)  # that event is logged after the switch
    evidence = rows.filter(is_own, pl.col("staff_reason").is_not_null())
    staff = evidence.group_by("staff_course", "user").agg(pl.col("staff_reason").min().cast(pl.String))
    guests = rows.filter(user == GUEST_ID).select("staff_course", "user", staff_reason=pl.lit("the guest account"))
    staff = pl.concat([staff.sort(pl.all()), guests.unique().sort(pl.all())])
    # A row with no course would be about every course of the load.
    if rows["course"].is_not_null().any():
        staff = staff.drop_nulls("staff_course")
    return {(course, person): reason for course, person, reason in staff.rows()}


def _replay_memberships(rows: pl.DataFrame) -> dict[tuple[str | None, str], Member]:
    members: dict[tuple[str | None, str], Member] = defaultdict(Member)
    is_change = action.is_in([Action.ENROLMENT, Action.UNENROLMENT]) | pl.col("role").is_not_null()
    changes = rows.filter(is_change, action.is_not_null(), pl.col("related_user").is_not_null())
    if rows["course"].is_not_null().any():
        changes = changes.drop_nulls("course")
    for course, actor, person, kind, role, time in changes.select(
        "course", "user", "related_user", "action", "role", "time"
    ).iter_rows():
        member = members[course, person]
        match kind:
            case Action.ROLE_ASSIGNMENT:
                member.roles.add(role)
                member.last_roles, member.role_time, member.is_self_assigned = set(member.roles), time, actor == person
            case Action.ROLE_UNASSIGNMENT:
                member.roles.discard(role)
                if member.roles:
                    member.last_roles, member.role_time = set(member.roles), time
            case Action.ENROLMENT:
                member.enrolled = member.enrolled if member.enrolment_count else time
                member.withdrawn = NO_TIME
                member.enrolment_count += 1
                member.has_enrolment, member.enrolment_time = True, time
            case Action.UNENROLMENT:
                member.enrolment_count = max(member.enrolment_count - 1, 0)
                member.withdrawn = member.withdrawn if member.enrolment_count else time
                member.has_enrolment, member.enrolment_time = True, time
    submissions = rows.filter(action == Action.SUBMISSION).group_by("course", "user").agg(pl.col("time").max())
    for course, person, time in submissions.rows():
        if member := members.get((course, person)):
            member.has_submitted = (time or 0) >= (member.role_time or 0)
    return members


def _find_unusual_roles(
    members: dict[tuple[str | None, str], Member],
    staff: set[tuple[str | None, str]],
    active: set[tuple[str | None, str]],
) -> Iterator[int]:
    """Yield the ids of `STAFF_ROLES` that this site evidently uses for students."""
    for role in STAFF_ROLES:
        holders = [key for key, member in members.items() if member.last_roles == {role}]
        submitter_count = sum(members[key].has_submitted for key in holders)
        active_count = len(active.intersection(holders))
        is_most_of_class = active_count >= MIN_CLASS_SIZE and 2 * active_count > len(active)
        if (2 * submitter_count > len(holders) or is_most_of_class) and 2 * len(staff.intersection(holders)) < len(
            holders
        ):
            yield role
