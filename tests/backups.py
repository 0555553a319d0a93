"""Builders of Moodle backups of course 7, with any modules, questions and user data."""

import json
from xml.sax.saxutils import escape

from exports import read, tags, tarred

BACKUP_DATE, PAST, FUTURE = 1_770_000_000, 1_700_000_000, 4_000_000_000
STUDENTS, TEACHER = ("5", "6"), "2"


def build_element(name, /, *children, id=None, **fields):
    return f"<{name}{'' if id is None else f' id="{id}"'}>{tags(**fields)}{''.join(children)}</{name}>"


def build_tree(*children, op="&"):
    return {"op": op, "c": list(children)}


def build_date(direction, timestamp):
    return {"type": "date", "d": direction, "t": timestamp}


def build_module(id, type="page", body="", section=1, tree=None, files=None, **settings):
    """`settings` go into module.xml, and `files` into the module's directory."""
    if tree is not None:
        settings["availability"] = tree if isinstance(tree, str) else json.dumps(tree)
    contents = {
        "module.xml": build_element("module", **settings),
        f"{type}.xml": f"<activity><{type}>{body}</{type}></activity>",
    }
    return {"id": id, "type": type, "section": section, "files": contents | (files or {})}


def build_backup(modules, sections=None, categories=(), users=False, made=BACKUP_DATE, files=None):
    """`sections` has the fields of section.xml by section id. A subsection's include its `parentcmid`."""
    sections = {module["section"]: {} for module in modules} | (sections or {})
    members, listing = {}, []
    for module in modules:
        directory = f"activities/{module['type']}_{module['id']}"
        fields = {"moduleid": module["id"], "sectionid": module["section"], "modulename": module["type"]}
        listing.append(build_element("activity", **fields, title=f"Module {module['id']}", directory=directory))
        members |= {f"{directory}/{name}": content for name, content in module["files"].items()}
    section_listing = []
    for id, fields in sections.items():
        sequence = ",".join(str(module["id"]) for module in modules if module["section"] == id)
        members[f"s{id}/section.xml"] = build_element("section", **{"number": id - 1, "sequence": sequence} | fields)
        section_listing.append(
            build_element("section", sectionid=id, directory=f"s{id}", parentcmid=fields.get("parentcmid", ""))
        )
    contents = build_element(
        "contents", build_element("activities", *listing), build_element("sections", *section_listing)
    )
    settings = build_element("settings", build_element("setting", name="users", value=int(users)))
    information = build_element("information", contents, settings, backup_date=made, original_course_id=7)
    members["moodle_backup.xml"] = build_element("moodle_backup", information)
    members["questions.xml"] = build_element("question_categories", *categories)
    members["groups.xml"] = _build_groups(users)
    if users:
        roles = (
            build_element("role", id=3, archetype="editingteacher"),
            build_element("role", id=5, archetype="student"),
        )
        assignments = [build_element("assignment", userid=user, roleid=5) for user in STUDENTS]
        members["roles.xml"] = build_element("roles_definition", *roles)
        members["course/roles.xml"] = build_element(
            "roles", *assignments, build_element("assignment", userid=TEACHER, roleid=3)
        )
    return tarred(members | (files or {}))


def _build_groups(has_users):
    """Student 5 is in group 1, "Red". Group 2, "Blue", is empty. Grouping 9 has both."""
    members = build_element("group_members", *[build_element("group_member", userid=5)] * has_users)
    links = (build_element("grouping_group", groupid=group) for group in (1, 2))
    grouping = build_element("grouping", build_element("grouping_groups", *links), id=9)
    groups = build_element("group", members, id=1, name="Red"), build_element("group", id=2, name="Blue")
    return build_element("groups", *groups, build_element("groupings", grouping))


def build_grade_item(id, grades=None, maximum=20, **fields):
    """`grades` has each user's final grade, or the fields of the grade."""
    records = (
        build_element(
            "grade_grade", userid=user, timemodified=PAST, **grade if isinstance(grade, dict) else {"finalgrade": grade}
        )
        for user, grade in (grades or {}).items()
    )
    item = build_element(
        "grade_item", build_element("grade_grades", *records), id=id, grademin=0, grademax=maximum, **fields
    )
    return build_element("gradebook", build_element("grade_items", item))


def build_version(id, text="Why?", status="ready", number=1, tag_ids=(), answers=(), body="", **fields):
    tag_list = build_element("tags", *(build_element("tag", id=tag, rawname=f"Tag {tag}") for tag in tag_ids))
    answer_list = "".join(f"<answer><answertext>{escape(answer)}</answertext></answer>" for answer in answers)
    fields = {"name": f"Question {id}", "qtype": "multichoice", "questiontext": text} | fields
    question = build_element("question", answer_list, body, tag_list, id=id, **fields)
    return build_element("question_versions", build_element("questions", question), version=number, status=status)


def build_category(id, entries, parent=0):
    """`entries` has the versions by entry id."""
    elements = (
        build_element("question_bank_entry", build_element("question_version", versions), id=entry)
        for entry, versions in entries.items()
    )
    return build_element("question_category", build_element("question_bank_entries", *elements), id=id, parent=parent)


def build_slots(*contents):
    """A slot is an entry's id, a random slot's filter, or literal XML."""

    def build_slot(content):
        if isinstance(content, int):
            return build_element("question_reference", questionbankentryid=content)
        return (
            content
            if isinstance(content, str)
            else build_element("question_set_reference", filtercondition=json.dumps(content))
        )

    return build_element(
        "question_instances", *(build_element("question_instance", build_slot(content)) for content in contents)
    )


def read_backup(directory, modules, **options):
    return read(directory, build_backup(modules, **options), "course.mbz")


def get_restrictions(load_input, table="resources"):
    """Return each item's restriction by id. That of a hidden item is the text "hidden"."""
    rows = load_input.tables[table].select(table[:-1], "hidden", "restriction").rows()
    return {id: "hidden" if is_hidden else json.loads(restriction or "true") for id, is_hidden, restriction in rows}
