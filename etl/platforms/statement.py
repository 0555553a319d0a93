"""The parts of one xAPI statement."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote
from uuid import UUID

from ...ontology.activities import H5P_SUBCONTENT, ActivityKind, classify_activity
from ...ontology.privacy import IN_A_LINK, hashed_mailbox, is_address, pseudonym, quoted
from ...ontology.schema import seconds
from ..times import EARLIEST, LATEST
from .export import is_id
from .xapi_account import Account

_ADDRESS = re.compile(IN_A_LINK)
_PREPOSITIONS = "https://yetanalytics.com/profiles/prepositions/concepts/context-extensions/"
MAX_TITLE_LENGTH = 1_000
MAX_CONTEXT_ACTIVITIES = 1_000


class FaultError(ValueError):
    """Names a statement's field, and says what is wrong with it."""


class Activity(NamedTuple):
    id: str
    title: str | None = None
    description: str | None = None
    type: str | None = None
    duration: float | None = None

    @property
    def kind(self) -> ActivityKind:
        return classify_activity(self.id, self.type)


class Statement:
    def __init__(self, given: Any, usual_course: str | None) -> None:
        self._given, self._usual_course = given, usual_course
        self.verb = _last_part(_id(given, "verb", "id"))
        self.time = self._time()

    def id(self) -> str | None:
        return _id(self._given, "id").lower() if _at(self._given, "id") else None

    def voided(self) -> str:
        return _id(self._given, "object", "id").lower()

    def get_actor(self) -> Account | None:
        """Return None for a group."""
        return _parse_agent(self._given, "actor")

    def get_instructor(self) -> Account | None:
        return _parse_optional_agent(_at(self._given, "context", "instructor"))

    def get_related_agent(self, preposition: str) -> Account | None:
        """Return the agent that the actor acted `as` or `for`, which Moodle's plug-in gives in a context extension."""
        return _parse_optional_agent(_at(self._given, "context", "extensions", _PREPOSITIONS + preposition))

    def activity(self) -> Activity | None:
        object_type = _at(self._given, "object", "objectType") or "Activity"
        if not isinstance(object_type, str) or object_type.strip().lower() != "activity":
            return None
        return _activity(_id(self._given, "object", "id"), self._given["object"], self._length())

    def find_course(self, activity: Activity) -> Activity | None:
        """Return the context's course, else the default course, else the widest context activity that has no type."""
        if course := next((each for _, each in self._context if each.kind is ActivityKind.COURSE), None):
            return course
        if self._usual_course:
            return Activity(self._usual_course)
        # An untyped parent of a reply or of H5P sub-content is its thread or its content, not a course.
        is_part = activity.kind in (ActivityKind.NON_MATERIAL, ActivityKind.AMBIGUOUS)
        relations = ("grouping",) if is_part or H5P_SUBCONTENT.search(activity.id) else ("grouping", "parent")
        candidates = (each for relation, each in self._context if relation in relations and not each.type)
        return next((each for each in candidates if each.kind is ActivityKind.UNKNOWN), None)

    def find_material(self, activity: Activity) -> Activity | None:
        """Return the nearest material that `activity` is part of."""
        content_id = H5P_SUBCONTENT.split(activity.id)[0]
        for relation in "parent", "grouping":
            for parent in (each for name, each in self._context if name == relation and each.id != activity.id):
                if parent.kind is ActivityKind.MATERIAL or parent.id == content_id:
                    return parent
        return Activity(content_id) if content_id != activity.id else None

    def is_correct(self) -> bool | None:
        """Return `result.success`, else whether the score is the maximum. None means that the result says neither."""
        if (success := self.success()) is not None:
            return success
        score = _at(self._given, "result", "score")
        scaled, raw, minimum, maximum = (_parse_number(_at(score, key)) for key in ("scaled", "raw", "min", "max"))
        if raw is not None and maximum is not None:
            return raw >= maximum if maximum > (minimum or 0) else None
        if scaled is not None:
            return scaled >= 1
        return False if raw is not None and raw <= (minimum or 0) else None

    def success(self) -> bool | None:
        if isinstance(success := _at(self._given, "result", "success"), bool | None):
            return success
        raise FaultError("result.success: it is neither true nor false")

    @cached_property
    def _context(self) -> list[tuple[str, Activity]]:
        activities = []
        for relation in "grouping", "parent", "category", "other":
            listed = _at(self._given, "context", "contextActivities", relation)
            if len(listed := listed if isinstance(listed, list | tuple) else [listed]) > MAX_CONTEXT_ACTIVITIES:
                raise FaultError(f"context.contextActivities.{relation}: it has over {MAX_CONTEXT_ACTIVITIES:,} items")
            for each in listed:
                if is_id(id := _at(each, "id")):
                    activities.append((relation, _activity(id.strip(), each)))
        return activities

    def progress(self) -> float | None:
        extensions = _numbers(_at(self._given, "result", "extensions"))
        stated = _by_last_part(extensions)
        if "progress" in stated:
            is_percentage = stated["progress"] >= 2 or any("/cmi5/" in name for name in extensions)
            return min(stated["progress"] / (100 if is_percentage else 1), 1.0)
        if "time" in stated and (length := self._length()):
            return min(stated["time"] / length, 1.0)
        return 1.0 if _at(self._given, "result", "completion") is True else None

    def _length(self) -> float | None:
        return _by_last_part(_numbers(_at(self._given, "context", "extensions"))).get("length")

    def _time(self) -> int | None:
        field = "timestamp" if _at(self._given, "timestamp") else "stored"
        if not (written := _at(self._given, field)):
            return None
        if isinstance(written, dict | list | int | float):
            raise FaultError(f"{field}: it is not an ISO 8601 time")
        try:
            if EARLIEST <= (time := seconds(datetime.fromisoformat(str(written).upper())) or 0) <= LATEST:
                return time
        except ValueError, OverflowError:
            pass
        raise FaultError(f"{field}: {quoted(str(written))} is not an ISO 8601 time")


@lru_cache(maxsize=256)
def normalize_home_page(url: str) -> str:
    """Return the host, port and path of `url`, so that the spellings of one site are equal."""
    url = re.sub(r"(?i)^(?:[a-z][a-z0-9+.-]*:)?//(?:[^/@]*@)?|[?#].*", "", url.strip())
    host, _, path = url.partition("/")
    host = re.sub(r"^www\.|\.?(?::(?:80|443))?$", "", host.lower())
    path = re.sub(r"(?:^|/)index\.(?:php|html?)$", "", unquote(path))
    return "/".join([host, *filter(None, path.split("/"))])


def _parse_agent(parent: Any, key: str) -> Account | None:
    """An agent's `name` is a person's, and is never read."""
    agent = _at(parent, key)
    if _at(agent, "objectType") == "Group":
        return None
    if _at(agent, "account") is not None:
        name, home_page = _id(parent, key, "account", "name"), _at(agent, "account", "homePage")
        return Account(name, normalize_home_page(home_page) if is_id(home_page) and not is_address(name) else "")
    for field in ("mbox", "openid", "mbox_sha1sum"):
        if _at(agent, field):
            value = _id(parent, key, field)
            return Account(hashed_mailbox(value) if field == "mbox_sha1sum" else pseudonym(value))
    raise FaultError(f"{key}: it has no account, mbox or openid")


def _parse_optional_agent(agent: Any) -> Account | None:
    with suppress(FaultError):
        return _parse_agent({"agent": agent}, "agent") if agent else None
    return None


def _activity(id: str, given: Any, duration: float | None = None) -> Activity:
    kind = _at(given, "definition", "type")
    title, description = (_translation(_at(given, "definition", name)) for name in ("name", "description"))
    if "@" in id or "%40" in id:
        id = _ADDRESS.sub(lambda address: address[1] + pseudonym(address[0]), id)
    type_name = _last_part(kind) if is_id(kind) else None
    if (interaction := _at(given, "definition", "interactionType")) == "compound":  # an H5P set of questions
        type_name = "assessment"
    elif interaction:
        type_name = type_name or "cmi.interaction"
    return Activity(id, title and title[:MAX_TITLE_LENGTH], description, type_name, duration)


def _translation(texts: Any) -> str | None:
    """English if there is any."""
    languages = sorted(texts, key=lambda name: not name.startswith("en")) if isinstance(texts, dict) else []
    text = texts[languages[0]] if languages else texts
    return text.encode(errors="replace").decode() if isinstance(text, str) else None


def _numbers(extensions: Any) -> dict[str, float]:
    pairs = extensions.items() if isinstance(extensions, dict) else ()
    return {name: number for name, each in pairs if (number := _parse_number(each)) is not None and number >= 0}


def _parse_number(value: Any) -> float | None:
    if isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]{1,30})?", value):
        return float(value)
    return float(value) if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e9 else None


def _by_last_part(extensions: dict[str, float]) -> dict[str, float]:
    return {_last_part(name): number for name, number in extensions.items()}


def _last_part(iri: str) -> str:
    return iri.rstrip("/").rpartition("/")[2].rpartition("#")[2].lower()


def _id(given: Any, *path: str) -> str:
    found = _at(given, *path)
    if not is_id(found := str(found) if type(found) in (int, UUID) else found):
        raise FaultError(f"{'.'.join(path)}: it is {'missing' if found is None else 'not an id'}")
    return found.strip()


def _at(given: Any, *path: str) -> Any:
    for key in path:
        given = given.get(key) if isinstance(given, dict) else None
    return given
