"""Moodle backups, cartridges and question banks."""

import gzip

import pytest
from exports import GIFT, MAIL, MOODLE_XML, attempt, backup, cartridge, read, save, table, tags, tarred, zipped
from support import seconds

from learngraph import InputError
from learngraph.etl.read import read_input
from learngraph.etl.reading import Reading

ATTEMPTS = [
    attempt(1, 5, (41, "gradedright"), (43, "gradedpartial")),
    attempt(2, 9, (42, "mangrright"), (43, "gaveup"), (43, "needsgrading")),
]


def unpacked(folder, files):
    for name, content in files.items():
        save((folder / name).parent, name.rpartition("/")[2], content)
    return folder


@pytest.mark.parametrize(
    "pack",
    [
        tarred,
        zipped,
        lambda files: gzip.decompress(tarred(files)),
        lambda files: zipped({"term/b.mbz": tarred(files)}),
        None,
    ],
)
def test_a_backup_gives_the_course_its_questions_and_their_answers(tmp_path, pack):
    files = backup(ATTEMPTS, closes=1770000000)
    found = read(tmp_path, pack(files), "b.mbz") if pack else read_input([unpacked(tmp_path, files)], Reading())
    assert table(found, "courses", "course title description") == [("7", "Plant biology", "Green things")]
    assert table(found, "presentations", "presentation starts ends") == [("7", seconds(2026, 1, 1), None)]
    assert table(found, "chapters", "chapter title position") == [
        ("21", "Week 1: Photosynthesis", 1),
        ("22", "Transport", 2),
    ]
    assert table(found, "resources", "resource chapter type title text opens closes hidden") == [
        ("11", "21", "page", "Leaves", f"Light Ask {MAIL}.", 0, 0, False),
        ("14", "22", "book", "Stems", "Up Xylem", seconds(2026, 1, 2), 0, True),
        ("12", "22", "quiz", "Check", None, seconds(2026, 1, 2), 1770000000, False),
    ]
    assert found.tables["resources"]["position"].is_sorted()
    assert found.tables["resources"]["url"][0] == "https://example.org/moodle/mod/page/view.php?id=11"
    assert table(found, "exercises", "exercise chapter stem analysis topics") == [
        ("7/31", "22", "What lets gas in?", "See the page.", ["Gas exchange", "Stomata"]),
        ("7/32", "22", "Why?", "See the page.", ["Gas exchange", "Stomata"]),
    ]
    assert table(found, "answers", "learner exercise correct time") == [
        ("5", "7/31", True, 1768300000), ("5", "7/32", False, 1768300000), ("9", "7/31", True, 1768300000),
    ]  # fmt: skip
    assert table(found, "staff", "learner staff exported") == [
        ("2", True, True),
        ("5", False, True),
        ("9", False, True),
    ]
    assert table(found, "enrolments", "learner withdrawn") == [("2", 0), ("5", 0), ("9", 1768000000)]
    assert not len(found.tables["events"])
    assert [line.split()[-1] for line in found.skipped] == ["2", "2"], "the label and subsection; two with no mark"


def test_a_backup_from_moodle_3_has_no_versions(tmp_path):
    files = backup([attempt(1, 5, (41, "gradedwrong"))])
    questions = "".join(f'<question id="{id}">{tags(parent=parent, name="Q", questiontext="A {#1} b", qtype="multianswer")}</question>' for id, parent in ((41, 0), (45, 41)))  # fmt: skip
    files["questions.xml"] = f"<c><question_category>{tags(name='Default for Plants')}<questions>{questions}</questions></question_category></c>"  # fmt: skip
    found = read(tmp_path, tarred(files), "b.mbz")
    assert table(found, "exercises", "exercise stem topics") == [("7/41", "A _____ b", None)]
    assert table(found, "answers", "exercise correct") == [("7/41", False)]


def test_of_two_backups_in_one_load_the_later_holds_and_shared_answers_count_once(tmp_path):
    save(tmp_path, "a.mbz", tarred(backup(ATTEMPTS, title="New", made=1769000000)))
    save(tmp_path, "b.mbz", tarred(backup(ATTEMPTS[:1])))
    found = read_input([tmp_path], Reading())
    assert [title for id, title in table(found, "resources", "resource title") if id == "11"] == ["Leaves", "New"]
    assert len(found.tables["answers"]) == 3


def test_a_canvas_cartridge(tmp_path):
    found = read(tmp_path, zipped(cartridge()), "c.imscc")
    assert table(found, "courses", "course title") == [("sea", "Oceans")]
    assert table(found, "chapters", "chapter position requires") == [
        ("m1", 1, None),
        ("m2", 2, None),
        ("m3", 3, ["m1"]),
    ]
    assert table(found, "resources", "resource chapter type title text url hidden opens") == [
        ("sea/page", "m1", "page", "The moon", "It pulls the sea. Twice.", None, False, 0),
        ("sea/link", "m2", "url", "Tables", None, "https://example.org/tides", True, 0),
        ("sea/quiz", "m3", "quiz", "Self-test", None, None, False, seconds(2026, 2, 1, 8)),
    ]
    assert table(found, "exercises", "exercise chapter title stem") == [("sea/q1", "m3", "Drift", "Which way?")]
    assert found.skipped[0].endswith("in no module: 1")


def test_a_cartridge_of_another_version_with_no_modules(tmp_path):
    content = zipped(cartridge("imsccv1p1", modules=False, canvas=False))
    assert table(read(tmp_path, content, "c.zip"), "resources", "resource title chapter") == [
        ("Oceans/page", "Moon", None), ("Oceans/link", "Tide tables", None), ("Oceans/quiz", "Test", None), ("Oceans/notes", "Field notes", None),
    ]  # fmt: skip
    assert table(read(tmp_path, content, "c.zip", course="O", prefix="p:"), "resources", "resource course")[0] == (
        "p:O/page",
        "p:O",
    )


@pytest.mark.parametrize(
    "content", [GIFT, GIFT.replace("\n", "\r\n").encode("utf-16"), GIFT.replace("\n\n", "\n \n\n")], ids=range(3)
)
def test_gift(tmp_path, content):
    found = read(tmp_path, content, "bank.txt", course="M")
    assert table(found, "exercises", "course title stem analysis topics") == [
        ("M", "Order", "Is 1 = 2: yes?", "Count them.", ["In/equalities", "Signs"]),
        ("M", "Two is _____ than {3}.", "Two is _____ than {3}.", None, ["In/equalities"]),
        ("M", "Order", "Write an essay.", None, None),
    ]
    assert found.tables["exercises"]["exercise"].n_unique() == 3
    assert found.skipped[0].endswith("no questions: 1")


def test_a_question_keeps_its_id_when_its_title_or_place_changes(tmp_path):
    def ids(text):
        return read(tmp_path, text, "a.gift").tables["exercises"]["exercise"].to_list()

    first, other_answer, twin = ids("::A::Sum?{=1}\n\n::A::Sum?{=2}\n\n::B::Sum?{=1}")
    assert len({first, other_answer, twin}) == 3
    assert ids("New?{T}\n\n::Renamed::Sum?{=1}")[1] == first


def test_neither_a_table_nor_a_bank_is_taken_for_the_other(tmp_path):
    assert table(read(tmp_path, "exercise,wording,course\nq,Sum? {=1 ~2},C\n"), "exercises", "exercise") == [("q",)]
    with pytest.raises(InputError, match="no row names the columns"):
        read(tmp_path, "Wer,Antwort\na,{T}\n" + "b,2\n" * 5)
    banks = {
        "a.txt": "Choose among heading, title, and footer {=all ~none}",
        "a.gift": "An essay.{}",
        "b.gift": "<p>An essay.</p>{}",
    }
    for name, text in banks.items():
        assert len(read(tmp_path, text, name).tables["exercises"]) == 1


def test_odd_text_in_a_question(tmp_path):
    cloze = "{1:MULTICHOICE:" + "~\\(\\alpha\\)" * 40
    found = read(tmp_path, MOODLE_XML.replace("{1:NUMERICAL:=2}", "<!-- c -->a&#11;b " + cloze), "a.xml")
    assert found.tables["exercises"]["stem"][0] == "Half of 4 is a b _____"


@pytest.mark.parametrize(
    "content", [MOODLE_XML, MOODLE_XML.replace("UTF-8", "UTF-16").encode("utf-16"), "\n" + MOODLE_XML], ids=range(3)
)
def test_moodle_xml(tmp_path, content):
    found = read(tmp_path, content, "bank.xml")
    assert table(found, "exercises", "title stem analysis topics") == [
        ("Halves", "Half of 4 is _____.", "Divide & see.", ["Fractions", "Division"]),
        ("Odd", "Is a <b?", None, ["Fractions"]),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.gift", "One{T}\n\n// c\nTwo {=a\n\nThree{F}", "a.gift: 1 bad question\n  line 4: a question has one pair"),
        ("a.gift", "One{T}\nTwo{F}", "line 1: .* blank line"),
        ("a.xml", MOODLE_XML.replace("</tags>", ""), "a.xml, line 6: this is not well-formed XML"),
        ("a.xml", MOODLE_XML.replace("Halves", "&nbsp;"), "line 4: .*nbsp"),
        ("a.zip", zipped({"imsmanifest.xml": '<manifest xmlns:a="http://www.adlnet.org/xsd/adlcp"/>'}), "SCORM"),
        ("a.xml", "<rss/>", "a.xml: neither xAPI statements nor Moodle XML"),
        ("a.mbz", tarred(backup())[:-40], "a.mbz cannot be unpacked"),
        ("a.mbz", tarred({"moodle_backup.xml": "<b/>"}), "moodle_backup.xml names no course"),
        ("a.mbz", tarred(backup() | {"questions.xml": ""}), "a.mbz/questions.xml.*not well-formed"),
        ("a.docx", zipped({"[Content_Types].xml": "<a/>"}), "a.docx: not a kind of file"),
    ],
    ids=range(10),
)
def test_a_fault_is_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name)
