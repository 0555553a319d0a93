"""An IMS Common Cartridge, with what Canvas adds to one."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import unquote

from ..archives import File, check_size
from ..encoding import as_utf8
from ..files import Package
from .cartridge_access import AccessRules, Settings, is_for_staff, read_page_settings, read_settings
from .cartridge_questions import QuestionCollector
from .conditions import build_resource_columns
from .export import Export
from .markup import Element, load_xml, optional_xml, plain_text, value, values

FORMAT = "Common Cartridge"
MANIFEST = "imsmanifest.xml"
LARGEST_PAGE = 20 << 20
TYPES = {"imsdt": "forum", "imswl": "url", "imsqti": "quiz", "basiclti": "lti", "assignment": "assign"}
"""By what the cartridge's own type holds. The names are Moodle's, which learning styles know."""
PAGES = ".html", ".htm"
VIDEOS = ".mp4", ".m4v", ".mov", ".webm"
DOCUMENTS = ".pdf", ".doc", ".docx", ".ppt", ".pptx", ".xls", ".xlsx", ".odt", ".odp", ".epub", ".ipynb", ".mp3"
CANVAS_QTI = "non_cc_assessments/{}.xml.qti"
"""By resource identifier: a question bank, or the full form of a quiz."""
CANVAS_SETTINGS_FILES = "assessment_meta.xml", "assignment_settings.xml"


class Listing(NamedTuple):
    """One appearance of a resource in the outline."""

    chapter: str | None = None
    item: str | None = None
    position: int | None = None
    title: str | None = None


class Content(NamedTuple):
    columns: dict[str, Any]
    settings: list[Settings]
    documents: list[Element]
    """Those that may hold questions."""


def read(package: Package, export: Export) -> None:
    manifest = load_xml(package.files[MANIFEST])
    if any("adlnet" in namespace for namespace in manifest.nsmap.values()):
        export.left_out["SCORM packages, which are one activity and no course"] += 1
        return
    settings, canvas = (
        optional_xml(package, f"course_settings/{name}.xml") for name in ("course_settings", "module_meta")
    )
    title = value(manifest, "{*}metadata//{*}general/{*}title/*") or value(settings, "{*}title")
    # A manifest's own identifier is new with each export, or else the same for every course.
    own_id = None if settings is None else settings.get("identifier")
    course = export.found.reading.course or own_id or title or package.path.stem
    export.add("courses", course=course, title=title)

    resources = {element.get("identifier", ""): element for element in manifest.iterfind("{*}resources/{*}resource")}
    listings = _read_outline(manifest, canvas, course, export)
    rules = AccessRules(package, {listing.item: f"{course}/{id}" for id in listings for listing in listings[id]})
    unlisted = [id for id, resource in resources.items() if _type(resource) and id not in listings]
    if listings:
        export.left_out["pages and files that are in no module"] += len(unlisted)
    else:
        listings, unlisted = {id: [Listing()] for id in unlisted}, []

    questions = QuestionCollector()
    _add_banks(package, resources, questions)
    for id, appearances in listings.items():
        resource = resources.get(id, manifest.makeelement("resource"))
        if _is_bank(resource):
            continue
        content = _read_content(package, resource, resources, export) if id in resources else Content({}, [], [])
        accesses = [
            (rules.build_access(listing.chapter, listing.item, resource, _path(resource), content.settings), listing)
            for listing in appearances
        ]
        access, listing = min(accesses, key=lambda pair: pair[0].is_hidden)
        questions.add_quiz(content.documents, id, listing.chapter, access.build_question_condition())
        columns = content.columns | build_resource_columns(access.build_resource_condition(), access.is_hidden)
        columns |= {
            "chapter": listing.chapter,
            "position": listing.position,
            "title": listing.title or columns.get("title"),
        }
        export.add("resources", resource=f"{course}/{id}", course=course, **columns)
    # A quiz outside the modules is not offered, so neither are the questions that only it draws from a bank.
    for id in unlisted:
        if _type(resources[id]) == "quiz":
            questions.add_quiz(_read_content(package, resources[id], resources, export).documents, id, None, False)
    questions.add_exercises(export, course)
    if settings is None and canvas is None:
        _remove_default_availability(export)


def _remove_default_availability(export: Export) -> None:
    """A cartridge that is not Canvas's cannot say that an item is open, so it must not lift what a table has set."""
    defaults = build_resource_columns(True, is_hidden=False)
    for row in (*export.rows["resources"], *export.rows["exercises"]):
        for column in [column for column, default in defaults.items() if row.get(column) == default]:
            del row[column]


def _read_outline(manifest: Element, canvas: Element | None, course: str, export: Export) -> dict[str, list[Listing]]:
    """Add the chapters to `export`, and return each resource's listings by its identifier."""
    details = {} if canvas is None else {module.get("identifier"): module for module in canvas.iter("{*}module")}
    listings: dict[str, list[Listing]] = {}
    for position, (module, items) in enumerate(_modules(manifest), start=1):
        if chapter := None if module is None else module.get("identifier"):
            requires = values(details.get(chapter), "{*}prerequisites/*/{*}identifierref")
            export.add(
                "chapters",
                chapter=chapter,
                course=course,
                title=value(module, "{*}title"),
                position=position,
                requires=requires,
            )
        for item in items:
            listing = Listing(chapter, item.get("identifier"), len(listings) + 1, value(item, "{*}title"))
            listings.setdefault(item.get("identifierref", ""), []).append(listing)
    return listings


def _add_banks(package: Package, resources: dict[str, Element], questions: QuestionCollector) -> None:
    for id, resource in resources.items():
        if _is_bank(resource) and (file := _find_file(package, _path(resource))):
            for bank in load_xml(file).iter("{*}objectbank"):
                questions.add_bank(bank, id, is_for_staff(resource))


def _is_bank(resource: Element) -> bool:
    type = resource.get("type", "")
    return "question-bank" in type or ("imsqti" not in type and _path(resource).name.endswith(".xml.qti"))


def _modules(manifest: Element) -> Iterator[tuple[Element | None, list[Element]]]:
    """Each with the items in it, however deep. An item may also stand outside any."""
    top = manifest.findall("{*}organizations/{*}organization[1]/{*}item")
    if len(top) == 1 and not top[0].get("identifierref") and (not value(top[0], "{*}title") or _has_folders(top[0])):
        top = top[0].findall("{*}item")
    for each in top:
        is_module = each.find("{*}item") is not None or not each.get("identifierref")
        yield each if is_module else None, [item for item in each.iter("{*}item") if item.get("identifierref")]


def _has_folders(item: Element) -> bool:
    return item.find("{*}item/{*}item") is not None


def _type(resource: Element) -> str | None:
    """None for a picture, a question bank, or what only serves another resource."""
    kind, path = resource.get("type", ""), _path(resource)
    if _is_bank(resource):
        return None
    if named := next((name for part, name in TYPES.items() if part in kind), None):
        return named
    if path.suffix.lower() in PAGES:
        return "page" if kind == "webcontent" else "assign" if path.parts[0] != "course_settings" else None
    return "video" if path.suffix.lower() in VIDEOS else "resource" if path.suffix.lower() in DOCUMENTS else None


def _path(resource: Element) -> PurePosixPath:
    files = (each.get("href") for each in resource.iterfind("{*}file"))
    base = resource.get("{http://www.w3.org/XML/1998/namespace}base", "")
    return PurePosixPath(base, resource.get("href") or next(files, None) or "")


def _find_file(package: Package, path: PurePosixPath) -> File | None:
    return package.files.get(str(path)) or package.files.get(unquote(str(path)))


def _read_content(package: Package, resource: Element, resources: dict[str, Element], export: Export) -> Content:
    path = _path(resource)
    content = Content({"type": _type(resource) or "resource", "title": unquote(path.stem)}, [], [])
    if not (file := _find_file(package, path)):
        export.left_out["the text of resources whose file is missing"] += 1
    elif path.suffix.lower() in PAGES:
        page = _page(file)
        title = re.search(r"(?is)<title>(.{1,500}?)</title>", page)
        content.columns.update({"text": plain_text(page)} | ({"title": plain_text(title[1])} if title else {}))
        content.settings.append(read_page_settings(page))
    elif path.suffix.lower() == ".xml":
        content.documents.append(root := load_xml(file))
        link, quiz = root.find("{*}url"), root.find("{*}assessment")
        content.columns.update(
            title=value(root, "{*}title") or (None if quiz is None else quiz.get("title")),
            text=plain_text(value(root, "{*}text"), value(root, "{*}description")),
            url=None if link is None else link.get("href"),
        )
    if (full_quiz := optional_xml(package, CANVAS_QTI.format(resource.get("identifier")))) is not None:
        content.documents.append(full_quiz)

    # Canvas keeps settings beside the content, in a dependency, or in an extension of the standard's assignment.
    dependencies = (resources.get(element.get("identifierref", "")) for element in resource.iterfind("{*}dependency"))
    paths = {path.parent / name for name in CANVAS_SETTINGS_FILES if path.parent.name}
    paths.update(_path(dependency) for dependency in dependencies if dependency is not None)
    files = (_find_file(package, settings_path) for settings_path in paths if settings_path.suffix == ".xml")
    for root in (*content.documents, *map(load_xml, filter(None, files))):
        content.settings.extend(map(read_settings, root.iter("{*}quiz", "{*}topicMeta", "{*}assignment")))
    return content


def _page(file: File) -> str:
    check_size(file.path, file.size, LARGEST_PAGE)
    return as_utf8(file.path, file.read(), None)[0].decode()
