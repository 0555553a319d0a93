"""Availability and question banks in Common Cartridge."""

import pytest
from backups import build_element, get_restrictions
from exports import read, table, tags, zipped
from support import seconds

from learngraph import InputError

QUIZ, BANK = (f"imsqti_xmlv1p2/imscc_xmlv1p1/{name}" for name in ("assessment", "question-bank"))
ASSOCIATED = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
UNLOCK_TEXT, UNLOCK_TIME = "2099-01-01T00:00:00", seconds(2099, 1, 1)


def build_resource(id, path, type="webcontent", body=""):
    return f'<resource identifier="{id}" type="{type}"><file href="{path}"/>{body}</resource>'


def build_fields(**fields):
    return build_element(
        "qtimetadata",
        *(build_element("qtimetadatafield", fieldlabel=label, fieldentry=entry) for label, entry in fields.items()),
    )


def build_item(ident, stem, **fields):
    presentation = build_element("presentation", build_element("material", mattext=stem))
    return f'<item ident="{ident}">{build_element("itemmetadata", build_fields(**fields))}{presentation}</item>'


def build_quiz(*items):
    return build_element("questestinterop", build_element("assessment", build_element("section", *items)))


def build_bank(ident, *items):
    return f'<questestinterop><objectbank ident="{ident}">{build_fields(bank_title="Tides")}{"".join(items)}</objectbank></questestinterop>'


def read_cartridge(directory, modules, resources, files, canvas="<modules/>"):
    """`modules` has the identifiers of each module's resources. An item's identifier is MODULE-RESOURCE."""
    outline = "".join(
        f'<item identifier="{module}">'
        + "".join(f'<item identifier="{module}-{id}" identifierref="{id}"/>' for id in ids)
        + "</item>"
        for module, ids in modules.items()
    )
    organizations = f"<organizations><organization><item>{outline}</item></organization></organizations>"
    files = files | {
        "imsmanifest.xml": build_element("manifest", organizations, build_element("resources", *resources))
    }
    return read(
        directory,
        zipped(files | ({"course_settings/module_meta.xml": canvas} if canvas else {})),
        "c.imscc",
        course="C",
    )


def test_plain_cartridge_hides_instructor_resources_and_lifts_nothing(tmp_path):
    def build_roles(*roles):
        return build_element("metadata", *(build_element("intendedEndUserRole", value=role) for role in roles))

    resources = [
        build_resource("key", "key.pdf", body=build_roles("Instructor")),
        build_resource("both", "both.pdf", body=build_roles("Instructor", "Learner")),
        build_resource("bank", "bank.xml", BANK),
        build_resource("secret", "secret.xml", BANK, build_roles("Instructor")),
    ]
    files = {
        "bank.xml": build_bank("b", build_item("1", "Open?")),
        "secret.xml": build_bank("s", build_item("1", "Secret?")),
    }
    load_input = read_cartridge(tmp_path, {"m": ["key", "both"]}, resources, files, canvas=None)
    assert table(load_input, "resources", "resource hidden opens restriction") == [
        ("C/key", True, None, None),
        ("C/both", None, None, None),
    ]
    assert table(load_input, "exercises", "exercise stem topics hidden") == [
        ("C/1", "Open?", ["Tides"], None),
        ("C/secret-1", "Secret?", ["Tides"], True),
    ]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"available": "true", "lock_at": "2001-01-01T00:00:00"}, True),
        ({"available": "false"}, "hidden"),
        ({"unlock_at": UNLOCK_TEXT}, {"from": UNLOCK_TIME}),
        ({"access_code": "secret"}, None),
        ({"only_visible_to_overrides": "true"}, None),
    ],
)
def test_canvas_quiz_restricts_its_questions_and_bank(tmp_path, settings, expected):
    resources = [
        build_resource("quiz", "quiz/assessment_qti.xml", QUIZ),
        *(build_resource(id, f"non_cc_assessments/{id}.xml.qti", ASSOCIATED) for id in ("pool", "other")),
    ]
    files = {
        "quiz/assessment_qti.xml": build_quiz(build_item("a", "Standard?")),
        "quiz/assessment_meta.xml": build_element("quiz", **settings),
        "non_cc_assessments/quiz.xml.qti": build_quiz(
            build_item("copy-a", "Standard?", assessment_question_identifierref="a"),
            build_item("copy-b", "Matching?", assessment_question_identifierref="b"),
            build_item("note", "Read on.", question_type="text_only_question"),
            build_element("section", build_element("selection", sourcebank_ref="pool")),
        ),
        "non_cc_assessments/pool.xml.qti": build_bank("pool", build_item("c", "Drawn?")),
        "non_cc_assessments/other.xml.qti": build_bank(
            "other", build_item("d", "Matching?"), build_item("e", "Unused?")
        ),
    }
    load_input = read_cartridge(tmp_path, {"m": ["quiz"]}, resources, files)
    assert get_restrictions(load_input, "exercises") == {f"C/{id}": expected for id in "abcd"} | {"C/e": True}
    assert table(load_input, "resources", "resource") == [("C/quiz",)]


def test_quiz_outside_modules_hides_its_bank(tmp_path):
    resources = [
        build_resource("page", "p.html"),
        build_resource("quiz", "q.xml", QUIZ),
        build_resource("bank", "b.xml", BANK),
    ]
    files = {"q.xml": build_quiz(tags(sourcebank_ref="b")), "b.xml": build_bank("b", build_item("1", "Drawn?"))}
    assert get_restrictions(read_cartridge(tmp_path, {"m": ["page"]}, resources, files), "exercises") == {
        "C/1": "hidden"
    }


def test_canvas_pages_files_discussions_and_assignments(tmp_path):
    resources = [
        build_resource("page", "page.html"),
        build_resource("locked", "web_resources/a.pdf"),
        build_resource("nested", "web_resources/Keys/2026/b.pdf"),
        build_resource("topic", "topic.xml", "imsdt_xmlv1p1", '<dependency identifierref="meta"/>'),
        build_resource("meta", "meta.xml", ASSOCIATED),
        build_resource("essay", "essay/essay.html", ASSOCIATED),
    ]
    files = {
        "page.html": "<meta content='unpublished' name='workflow_state'><p>Soon</p>",
        "course_settings/files_meta.xml": f'<fileMeta><folder path="Keys">{tags(hidden="true")}</folder><file identifier="locked">{tags(locked="true")}</file></fileMeta>',
        "topic.xml": "<topic/>",
        "meta.xml": build_element("topicMeta", delayed_post_at=UNLOCK_TEXT, locked="true"),
        "essay/assignment_settings.xml": build_element("assignment", lock_at="2099-01-01 00:00:00 UTC"),
    }
    modules = {"m": ["page", "locked", "nested", "topic", "essay"]}
    assert table(read_cartridge(tmp_path, modules, resources, files), "resources", "hidden opens closes") == [
        *[(True, 0, 0)] * 3, (False, UNLOCK_TIME, 0), (False, 0, UNLOCK_TIME),
    ]  # fmt: skip
    with pytest.raises(InputError, match=r"c\.imscc: the unlock_at 'soon' is not"):
        read_cartridge(tmp_path, modules, resources, files | {"meta.xml": build_element("topicMeta", unlock_at="soon")})


def test_canvas_requirements_restrict_later_items(tmp_path):
    requirements = "".join(
        f'<completionRequirement type="{type}">{tags(identifierref=f"m-{id}")}</completionRequirement>'
        for id, type in (("a", "must_view"), ("b", "must_submit"))
    )
    first = f'<module identifier="m">{tags(require_sequential_progress="true")}<item identifier="m-a"/><item identifier="m-b"/>{requirements}</module>'
    second = f'<module identifier="n"><prerequisites><prerequisite>{tags(identifierref="m")}</prerequisite></prerequisites><item identifier="n-c"/></module>'
    load_input = read_cartridge(
        tmp_path,
        {"m": "ab", "n": "c"},
        [build_resource(id, f"{id}.pdf") for id in "abc"],
        {},
        build_element("modules", first, second),
    )
    first_done, second_done = ({"completion": f"C/{id}", "states": ["complete", "pass"]} for id in "ab")
    viewed = {"any": [first_done, {"opened": "C/a"}]}
    assert get_restrictions(load_input) == {"C/a": True, "C/b": viewed, "C/c": {"all": [viewed, second_done]}}
