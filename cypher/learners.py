"""Finding the learners that a user means."""

import shlex
from collections.abc import Iterable
from typing import NamedTuple

from ..arguments import normalize_id
from ..errors import NotFoundError
from ..ontology.privacy import is_address
from .database import Database
from .keys import KeyRing
from .library import query

ROLE_ORIGINS = {"user": "stated by you", "exported": "stated by the platform", "inferred": "inferred"}


class Found(NamedTuple):
    id: str
    """As it is stored."""
    presentations: list[str]
    """The latest first."""


def find_learners(database: Database, learners: Iterable[str]) -> dict[str, Found]:
    """Those that exist, under the names that they were asked for by."""
    options = _get_candidate_ids(database, learners)
    wanted = [id for ids in options.values() for id in ids]
    stored = dict(map(tuple, database.read(query("recommend/registrations"), learners=wanted)))
    return {learner: Found(id, stored[id]) for learner, ids in options.items() for id in ids[::-1] if id in stored}


def find_learner(database: Database, learner: str) -> Found:
    if found := find_learners(database, [learner]):
        return found[learner]
    raise no_such_learner(learner, database)


def find_person_id(database: Database, person: str) -> str:
    """Return the stored id of a learner, or of a member of staff."""
    if found := find_learners(database, [person]):
        return found[person].id
    if roles := _read_staff_roles(database, person):
        return roles[0][1]
    raise no_such_learner(person)


def no_such_learner(learner: str, database: Database | None = None) -> NotFoundError:
    """With a `database`, the error says so if `learner` is excluded as staff."""
    named = "with that address" if is_address(learner) else repr(normalize_id(learner))
    if database and (roles := _read_staff_roles(database, learner)):
        reasons = "; ".join(f"in course {course!r} ({describe_role(*role)})" for course, _, *role in roles)
        return NotFoundError(
            f"There is no learner {named}: that person is left out as staff {reasons}. "
            f"To restore their activity as a learner's: learngraph etl {shlex.quote(f'--learner={roles[0][1]}')}"
        )
    return NotFoundError(
        f"There is no learner {named}. Ids are as in your files, behind any --prefix. "
        "To see some: learngraph cypher 'MATCH (l:Learner) RETURN l.id LIMIT 10'"
    )


def describe_role(origin: str, reason: str | None) -> str:
    """Return why a person counts as staff, as a phrase."""
    return f"{reason}, {ROLE_ORIGINS[origin]}" if reason else ROLE_ORIGINS[origin]


def _read_staff_roles(database: Database, person: str) -> list[tuple[str, str, str, str]]:
    """Return the course, stored id, origin and reason of each role that excludes `person`."""
    return list(map(tuple, database.read(query("load/staff"), people=_get_candidate_ids(database, [person])[person])))


def _get_candidate_ids(database: Database, learners: Iterable[str]) -> dict[str, list[str]]:
    keys = KeyRing(database)
    return {learner: keys.list_stored_ids(learner) for learner in learners}
