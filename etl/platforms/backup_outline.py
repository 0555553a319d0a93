"""A Moodle backup's manifest, sections and modules, in course order."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...errors import InputError
from ..files import Package
from .export import Export
from .markup import Element, load_xml, optional_xml, value, values, whole_number

MANIFEST = "moodle_backup.xml"
MAX_SECTION_DEPTH = 8
COVERAGE_KEY = "backup-coverage/"


class Backup:
    def __init__(self, package: Package) -> None:
        self.package, self.manifest = package, load_xml(package.files[MANIFEST])
        if not (course := self.get_text("original_course_id")):
            raise InputError(f"{package.path / MANIFEST} names no course. Only backups from Moodle 2 onwards are read.")
        self.course = course
        self._settings = {
            value(setting, "name") or "": value(setting, "value") for setting in self.manifest.iter("setting")
        }
        self.has_users = self._settings.get("users", "1" if "users.xml" in package.files else "0") == "1"
        self.sections = {
            value(section, "sectionid") or "": section for section in self.manifest.iterfind(".//sections/section")
        }
        self.section_details = {
            id: self.load_xml(f"{value(section, 'directory')}/section.xml") for id, section in self.sections.items()
        }
        self.is_partial = self.get_text("details/detail/type") not in (None, "course") or self._has_gaps()
        """Some modules of the course were left out, so a module's absence proves nothing."""

    def get_text(self, path: str) -> str | None:
        return value(self.manifest, f"information/{path}")

    def get_timestamp(self, path: str) -> int:
        return whole_number(self.manifest, f"information/{path}")

    def is_enabled(self, setting: str) -> bool:
        """Older releases lack some settings, and always include that data."""
        return self._settings.get(setting) != "0"

    def load_xml(self, name: str) -> Element | None:
        return optional_xml(self.package, name)

    def _has_gaps(self) -> bool:
        """The manifest does not name what was left out, but the sections' numbers and sequences show it."""
        details = self.section_details.values()
        numbers = {whole_number(section, "number") for section in details}
        listed = {id for section in details for id in _get_sequence(section)}
        included = values(self.manifest, ".//activities/activity/moduleid")
        return not numbers or max(numbers) - min(numbers) >= len(numbers) or not listed.issubset(included)


class Coverage(NamedTuple):
    """What the latest complete backup of a course includes. It is stored under `COVERAGE_KEY` and the course's id."""

    as_of: int
    first_position: int
    """Of its first section. Moodle cannot delete section 0, so any earlier sections were left out of the backup."""
    has_questions: bool


class Scope(NamedTuple):
    """A module or a section. Its visibility and availability tree apply to everything in it."""

    element: Element | None
    """The root of `module.xml` or `section.xml`."""
    previous_module: str | None
    """The "previous activity with completion" to which its tree may refer."""


@dataclass(frozen=True)
class Module:
    id: str
    type: str
    title: str | None
    directory: str
    chapter: str
    scopes: tuple[Scope, ...]
    """From its outermost section to the module itself."""

    @property
    def settings(self) -> Element | None:
        return self.scopes[-1].element

    @property
    def is_hidden(self) -> bool:
        """It, or a section around it, is hidden, left off the course page or being deleted."""
        states = {"visible": "0", "visibleoncoursepage": "0", "deletioninprogress": "1"}
        return any(value(scope.element, name) == state for scope in self.scopes for name, state in states.items())


def read_outline(backup: Backup, export: Export) -> list[Module]:
    """Add the chapters to `export`, and return the modules. A subsection is part of its section's chapter."""
    sections, details = backup.sections, backup.section_details
    subsections = {module: id for id, section in sections.items() if (module := value(section, "parentcmid"))}
    members: dict[str, dict[str, Element]] = defaultdict(dict)
    for activity in backup.manifest.iterfind(".//activities/activity"):
        members[value(activity, "sectionid") or ""][value(activity, "moduleid") or ""] = activity

    def walk_sections(ids: list[str], parent: Module | None) -> Iterator[Module]:
        # As in Moodle, a subsection's modules are "previous" only to each other.
        previous, outer_scopes = (parent.scopes[-1].previous_module, parent.scopes) if parent else (None, ())
        for section in ids:
            scopes = *outer_scopes, Scope(details.get(section), previous)
            order = {id: index for index, id in enumerate(_get_sequence(details.get(section)))}
            activities = members.pop(section, {})
            for id in sorted(activities, key=lambda id: order.get(id, len(order))):
                type, title, directory = (value(activities[id], name) for name in ("modulename", "title", "directory"))
                settings = backup.load_xml(f"{directory}/module.xml")
                chapter = parent.chapter if parent else section
                yield (
                    module := Module(
                        id, type or "", title, directory or "", chapter, (*scopes, Scope(settings, previous))
                    )
                )
                if id in subsections and len(scopes) < 2 * MAX_SECTION_DEPTH:
                    yield from walk_sections([subsections[id]], module)
                if whole_number(settings, "completion") and not whole_number(settings, "deletioninprogress"):
                    previous = id

    numbers = {
        id: index if details[id] is None else whole_number(details[id], "number") for index, id in enumerate(sections)
    }
    chapters = sorted(sections.keys() - subsections.values(), key=lambda id: (numbers[id], id))
    for id in chapters:
        title = value(details[id], "name") or value(sections[id], "title") or str(numbers[id])
        title = "General" if title == "0" else f"Section {title}" if title.isdigit() else title
        export.add("chapters", chapter=id, course=backup.course, title=title, position=numbers[id])
    modules = list(walk_sections(chapters, None))
    # A backup of one activity lists no section.
    return modules + list(walk_sections(list(members), None))


def _get_sequence(section: Element | None) -> list[str]:
    return [id for id in (value(section, "sequence") or "").split(",") if id]
