"""Removing from a format-1 graph what its xAPI reader stored of messages, notes, attempts and other non-material."""

import json
import re
from itertools import batched

import neo4j

from ...ontology import Label
from ...ontology.activities import ActivityKind, classify_activity, extract_host
from ...ontology.tables import STAND_IN_COURSE
from ...ontology.text import words
from ..database import Database
from ..library import query
from ..metadata import read_metadata, write_metadata

LEGACY_HOSTS_KEY = "xapi_legacy_hosts"
"""Metadata: a JSON list of the hosts of the stored xAPI activities, which hints at the first home page."""
DELETE_BATCH_SIZE = 100
_STATEMENT_ID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16}-\d+"
_RESOURCE_KINDS = ActivityKind.MATERIAL, ActivityKind.UNKNOWN
_QUESTION_ID = re.compile(r"(?i)question|problem|subContentId|h5p|/mod/hvp/")


def migrate(database: Database) -> None:
    """Each step can be repeated, and what is derived from an item is deleted before the item."""
    items = {label: _find_xapi_items(database, label) for label in (Label.RESOURCE, Label.EXERCISE)}
    hosts = {host for item in items[Label.RESOURCE] if (host := extract_host(item["url"] or ""))}
    if hosts and LEGACY_HOSTS_KEY not in read_metadata(database):
        write_metadata(database, {LEGACY_HOSTS_KEY: json.dumps(sorted(hosts))})

    kinds = {item["id"]: classify_activity(item["id"], item["type"]) for item in items[Label.RESOURCE]}
    obsolete = {
        Label.RESOURCE: [item for item in items[Label.RESOURCE] if kinds[item["id"]] not in _RESOURCE_KINDS],
        Label.EXERCISE: [item for item in items[Label.EXERCISE] if not _is_question(item, kinds.get(item["id"]))],
    }
    private_ids = {id for id, kind in kinds.items() if kind is ActivityKind.NON_MATERIAL}
    courses = [course for (course,) in database.read(query("migrations/xapi/courses"))]
    if private_courses := [course for course in courses if course in private_ids or _is_record_url(course)]:
        database.write(query("migrations/xapi/clear_courses"), ids=private_courses)
    if any(obsolete.values()):
        database.write(query("migrations/xapi/delete_pulses"))
        _redact_vocabularies(database, {item["id"] for item in obsolete[Label.RESOURCE]})
    for label in Label.EXERCISE, Label.RESOURCE:  # exercises first, as the resources' types classify them
        for batch in batched((item["id"] for item in obsolete[label]), DELETE_BATCH_SIZE, strict=False):
            database.write(query("migrations/xapi/delete_items", label=label), ids=list(batch))

    for course in (course for course in courses if course.endswith(STAND_IN_COURSE)):
        database.write(query("load/clear_stand_in"), course=course)
    database.write(query("remove/leftovers"), presentations=[])
    database.write(query("migrations/xapi/clear_digests"))


def _find_xapi_items(database: Database, label: Label) -> list[neo4j.Record]:
    """Return the items that no catalogue lists, whose activity all has ids, and that bear a mark of the xAPI reader.

    That reader copied a resource's http id into `url`. Any other id must be an IRI, or have a type and statement ids.
    """
    items = database.read(query("migrations/xapi/unlisted_items", label=label), pattern=_STATEMENT_ID)
    iri = r"://|\burn:\w" if label is Label.EXERCISE else r"(?<!http)(?<!https)://|\burn:\w"
    return [
        item
        for item in items
        if (item["id"].endswith(item["url"]) if item["url"] else re.search(iri, item["id"]))
        or (not item["url"] and item["has_statement_ids"] and item["type"])
    ]


def _redact_vocabularies(database: Database, resource_ids: set[str]) -> None:
    """Overwrite the multiscale model's entries that only `resource_ids` account for. Every index keeps its vector."""
    for (stored,) in database.read(query("migrations/xapi/read_settings")):
        settings, removed, kept = json.loads(stored), set[str](), set[str]()
        for id, title, text, concepts in database.read(query("migrations/xapi/resource_texts")):
            entries = id, *concepts, *(word for part in (title, text, *concepts) if part for word in words(part))
            (removed if id in resource_ids else kept).update(entries)
        removed -= kept
        for vocabulary in settings["words"], *(settings["resources"].get(field, []) for field in ("id", "concept")):
            vocabulary[:] = [f"[{index}]" if entry in removed else entry for index, entry in enumerate(vocabulary)]
        database.write(query("migrations/xapi/write_settings"), settings=json.dumps(settings))


def _is_question(exercise: neo4j.Record, resource_kind: ActivityKind | None) -> bool:
    """An exercise was stored without its type, which is known only if it was also stored as a resource."""
    if _QUESTION_ID.search(exercise["id"]):
        return True
    if "+type@sequential+" in exercise["id"] or re.fullmatch(r"(?i)attempt \d+", exercise["name"]):
        return False
    return (resource_kind or classify_activity(exercise["id"], None)) in (ActivityKind.QUESTION, ActivityKind.UNKNOWN)


def _is_record_url(course: str) -> bool:
    return "://" in course and classify_activity(course, None) is ActivityKind.NON_MATERIAL
