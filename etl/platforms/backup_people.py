"""A Moodle backup's participants: their roles, enrolments and groups. Names and addresses stay in memory."""

from collections import defaultdict

from ...ontology.restrictions import NO_GROUP, Condition
from ...ontology.schema import NO_TIME
from .backup_outline import Backup
from .conditions import combine_any
from .export import Export
from .markup import Element, stream_xml, value, values, whole_number

STAFF_ROLES = "editingteacher", "teacher", "manager", "coursecreator"
STUDENT_ROLE = "student"


def build_group_id(moodle_id: str) -> str:
    """Enrolments hold this, because a group may be renamed, or be named after a person."""
    return f"group-{moodle_id}"


class Groups:
    def __init__(self, backup: Backup, identities: dict[str, set[str]]) -> None:
        root = backup.load_xml("groups.xml")
        groups, groupings = ([] if root is None else list(root.iter(tag)) for tag in ("group", "grouping"))
        self.has_memberships = root is not None and backup.has_users and backup.is_enabled("groups")
        self.members = {
            build_group_id(group.get("id", "")): values(group, "group_members/group_member/userid") for group in groups
        }
        self._names = {
            group.get("id"): name
            for group in groups
            if (name := value(group, "name")) and _is_storable(name, identities)
        }
        self.overrides: dict[str, set[str]] = defaultdict(set)
        """By user id, the one-member groups that stand for their overrides, so that no restriction has a user id."""
        self._groupings = {grouping.get("id"): values(grouping, ".//groupid") for grouping in groupings}

    def build_condition(self, group: str) -> Condition:
        """Membership is by id, or by name, which is what an enrolments table from another source has."""
        return combine_any({"group": name} for name in (build_group_id(group), self._names.get(group)) if name)

    def add_override(self, module: str, index: int, user: str) -> Condition:
        """Return the condition that the learner is `user`, who has the override at `index` in `module`."""
        self.overrides[user].add(name := f"override-{module}-{index}")
        return {"group": name}

    def build_grouping_condition(self, grouping: str | None) -> Condition:
        groups = self._groupings.get(grouping)
        return None if groups is None else combine_any(map(self.build_condition, groups))


def read_identities(backup: Backup, identities: dict[str, set[str]]) -> None:
    """Add each user's full name and e-mail address to `identities`, by which reports without ids are matched."""
    file = backup.package.files.get("users.xml")
    for user in stream_xml(file, ["user"]) if file else ():
        if user.tag == "user" and (id := user.get("id")):
            full_name = " ".join(values(user, "firstname") + values(user, "lastname"))
            for identity in filter(None, (full_name, value(user, "email"))):
                identities[" ".join(identity.split()).casefold()].add(id)


def add_participants(backup: Backup, groups: Groups, export: Export) -> dict[str, bool]:
    """Add roles and enrolments to `export`. Return, for each participant's id, whether they are staff."""
    roles, enrolments = _read_roles(backup), _read_enrolments(backup)
    memberships: dict[str, list[str]] = defaultdict(list)
    for group, members in groups.members.items():
        for user in members:
            memberships[user].append(group)

    participants = {}
    # Role assignments can be left out of a backup. The enrolments then tell who takes part, but not as what.
    for user in roles or enrolments:
        role = next((role for role in (*STAFF_ROLES, STUDENT_ROLE) if role in roles.get(user, ())), None)
        participants[user] = is_staff = role in STAFF_ROLES
        if role:
            statement = {"exported": True, "time": export.dated or None, "reason": f"has the role {role}"}
            export.add("staff", learner=user, course=backup.course, staff=is_staff, **statement)
        if STUDENT_ROLE in roles.get(user, ()):
            records = enrolments.get(user, [])
            names = [*(memberships.get(user) or [NO_GROUP]), *sorted(groups.overrides.get(user, ()))]
            withdrawals = [_get_withdrawal(record, backup) for record in records]
            export.add(
                "enrolments",
                learner=user,
                course=backup.course,
                time=min((whole_number(record, "timestart") for record in records), default=None) or None,
                withdrawn=max(withdrawals) if withdrawals and all(withdrawals) else NO_TIME,
                groups=names if groups.has_memberships else None,
            )
    return participants


def _is_storable(group_name: str, identities: dict[str, set[str]]) -> bool:
    folded = group_name.casefold()
    return group_name != NO_GROUP and "@" not in folded and not any(identity in folded for identity in identities)


def _read_roles(backup: Backup) -> dict[str, set[str | None]]:
    """Return the archetypes of each user's roles in the course."""
    definitions, assignments = backup.load_xml("roles.xml"), backup.load_xml("course/roles.xml")
    roles: dict[str, set[str | None]] = defaultdict(set)
    if definitions is not None and assignments is not None:
        archetypes = {
            role.get("id"): value(role, "archetype") or value(role, "shortname") for role in definitions.iter("role")
        }
        for assignment in assignments.iter("assignment"):
            if user := value(assignment, "userid"):
                roles[user].add(archetypes.get(value(assignment, "roleid")))
    return roles


def _read_enrolments(backup: Backup) -> dict[str, list[Element]]:
    """A user has one record for each enrolment method."""
    root, records = backup.load_xml("course/enrolments.xml"), defaultdict(list)
    for record in () if root is None else root.iter("enrolment"):
        if user := value(record, "userid"):
            records[user].append(record)
    return records


def _get_withdrawal(record: Element, backup: Backup) -> int:
    """Return when the enrolment was suspended or expired, or `NO_TIME`. Expiry at the course's end is no withdrawal."""
    if value(record, "status") == "1":
        return whole_number(record, "timemodified") or backup.get_timestamp("backup_date")
    limits = (backup.get_timestamp(name) for name in ("backup_date", "original_course_enddate"))
    expiry = whole_number(record, "timeend")
    return expiry if expiry < min(filter(None, limits), default=NO_TIME) else NO_TIME
