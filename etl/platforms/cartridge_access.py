"""Who may open a cartridge's resource, and when: the standard's intended role, and what Canvas adds."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import PurePosixPath
from typing import NamedTuple

from lxml import etree, html

from ...errors import InputError
from ...ontology.restrictions import Condition
from ...ontology.schema import NO_TIME, seconds
from ..files import Package
from .conditions import build_start, build_window, combine_all, combine_any
from .markup import Element, optional_xml, value, values

OPENING_FIELDS = "unlock_at", "delayed_post_at", "publish_at"
HIDDEN_STATES = {
    "workflow_state": ("unpublished", "deleted"),
    "available": ("false",),
    "hidden": ("true",),
    "hide_from_students": ("true",),
}
FILE_ROOT = "web_resources"
"""The directory to which the paths of Canvas's folders are relative."""

type Settings = Mapping[str, str | None]
"""The fields of one Canvas object, such as a module, a quiz or a file."""


class Access(NamedTuple):
    is_hidden: bool
    release: Condition
    """What must hold before a learner first sees it."""
    closes: int
    is_supervised: bool
    """A quiz that needs a code, a network or a special browser."""

    def build_resource_condition(self) -> Condition:
        return combine_all([self.release, build_window(closes=self.closes)])

    def build_question_condition(self) -> Condition:
        return combine_all([not self.is_hidden, self.release, None if self.is_supervised else True])


class AccessRules:
    def __init__(self, package: Package, resource_ids: Mapping[str | None, str]) -> None:
        """`resource_ids` has the stored id of each module item's resource, by the item's identifier."""
        self._package, self._resource_ids = package, resource_ids
        modules, files = (
            optional_xml(package, f"course_settings/{name}.xml") for name in ("module_meta", "files_meta")
        )
        self._settings = {
            element.get("identifier"): read_settings(element) for element in _iterate(modules, "{*}module", "{*}item")
        }
        self._files = {
            element.get("identifier"): _read_file_settings(element) for element in _iterate(files, "{*}file")
        }
        self._folders = {
            PurePosixPath(FILE_ROOT, element.get("path", "")): _read_file_settings(element)
            for element in _iterate(files, "{*}folder")
        }
        self._progress: dict[str | None, Condition] = {}
        self._read_progress(_iterate(modules, "{*}module"))

    def build_access(
        self, module: str | None, item: str | None, resource: Element, path: PurePosixPath, own_settings: list[Settings]
    ) -> Access:
        """Combine the rules of a `resource`, of the `item` and `module` that list it, and of the folders around it."""
        layers = [
            *(self._settings.get(identifier, {}) for identifier in (module, item)),
            self._files.get(resource.get("identifier"), {}),
            *(self._folders.get(directory, {}) for directory in path.parents),
            *own_settings,
        ]
        is_hidden = any(layer.get(name) in states for layer in layers for name, states in HIDDEN_STATES.items())
        # An export does not say to whom such an item is assigned.
        assignment = None if any(layer.get("only_visible_to_overrides") == "true" for layer in layers) else True
        opens = max(self._parse_time(layer, name) for layer in layers for name in OPENING_FIELDS)
        return Access(
            is_hidden=is_hidden or is_for_staff(resource),
            release=combine_all([build_start(opens), assignment, self._progress.get(item, True)]),
            closes=min(filter(None, (self._parse_time(layer, "lock_at") for layer in layers)), default=NO_TIME),
            is_supervised=any(
                layer.get("access_code") or layer.get("ip_filter") or layer.get("require_lockdown_browser") == "true"
                for layer in layers
            ),
        )

    def _read_progress(self, modules: Iterable[Element]) -> None:
        """Record what a learner must have done to reach each item. A prerequisite is always an earlier module."""
        completed: dict[str | None, Condition] = {}
        for module in modules:
            settings = self._settings[module.get("identifier")]
            prerequisites = values(module, "{*}prerequisites/*/{*}identifierref")
            reached = unlocked = combine_all(completed.get(identifier, True) for identifier in prerequisites)
            requirements = {
                value(requirement, "{*}identifierref"): requirement.get("type")
                for requirement in module.iter("{*}completionRequirement")
            }
            conditions = []
            for identifier in (item.get("identifier") for item in module.iter("{*}item")):
                self._progress[identifier] = reached
                if identifier in requirements and self._settings[identifier].get("workflow_state") != "unpublished":
                    conditions.append(self._build_requirement(identifier, requirements[identifier]))
                    if settings.get("require_sequential_progress") == "true":
                        reached = combine_all([reached, conditions[-1]])
            if settings.get("workflow_state") != "unpublished":
                combine = combine_any if conditions and settings.get("requirement_count") == "1" else combine_all
                start = build_start(self._parse_time(settings, "unlock_at"))
                completed[module.get("identifier")] = combine_all([unlocked, start, combine(conditions)])

    def _build_requirement(self, item: str | None, type: str | None) -> Condition:
        if not (resource := self._resource_ids.get(item)):
            return None
        return combine_any(
            [{"completion": resource, "states": ["complete", "pass"]}, type == "must_view" and {"opened": resource}]
        )

    def _parse_time(self, settings: Settings, name: str) -> int:
        if not (text := settings.get(name)):
            return NO_TIME
        try:
            return seconds(datetime.fromisoformat(re.sub(r" ?UTC$| (?=[-+]\d{4}$)", "", text))) or NO_TIME
        except ValueError:
            raise InputError(f"{self._package.path}: the {name} {text[:40]!r} is not an ISO 8601 time.") from None


def is_for_staff(resource: Element) -> bool:
    roles = {role.casefold() for role in values(resource, ".//{*}intendedEndUserRole/{*}value")}
    return bool(roles) and roles.isdisjoint({"learner", "student"})


def read_settings(element: Element) -> Settings:
    return {etree.QName(child).localname: value(child) for child in element.iterfind("*")}


def read_page_settings(page: str) -> Settings:
    """Canvas writes a page's settings as `meta` elements."""
    root = html.document_fromstring("<br>" + "".join(re.findall(r"(?i)<meta\s[^<>]*>", page)))
    return {meta.get("name", ""): meta.get("content") for meta in root.iter("meta")}


def _read_file_settings(element: Element) -> Settings:
    """A `locked` file or folder is unpublished, whereas a locked discussion can still be read."""
    settings = read_settings(element)
    return {**settings, "hidden": "true"} if settings.get("locked") == "true" else settings


def _iterate(root: Element | None, *tags: str) -> Iterator[Element]:
    return iter(()) if root is None else root.iter(*tags)
