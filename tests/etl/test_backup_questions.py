"""Which questions of a Moodle backup may be practised, and which attempts are answers."""

import json

import pytest
from backups import (
    FUTURE,
    PAST,
    build_category,
    build_element,
    build_module,
    build_slots,
    build_tree,
    build_version,
    get_restrictions,
    read_backup,
)
from exports import attempt, table, tags

CATEGORIES = [
    build_category(1, {11: build_version(111, tag_ids=[8, 9]), 12: build_version(121, tag_ids=[8])}),
    build_category(2, {21: build_version(211)}, parent=1),
    build_category(3, {31: build_version(311)}, parent=2),
    build_category(4, {41: build_version(411)}),
]


def build_filter(subcategories=False, **filters):
    return {
        "filter": {"category": {"values": ["1"], "filteroptions": {"includesubcategories": subcategories}}} | filters
    }


def list_hidden(load_input):
    return [
        int(id[2:]) for id, restriction in get_restrictions(load_input, "exercises").items() if restriction == "hidden"
    ]


@pytest.mark.parametrize(
    ("slot", "expected"),
    [
        (21, [21]),
        (build_filter(), [11, 12]),
        (build_filter("0"), [11, 12]),
        (build_filter(True), [11, 12, 21, 31]),
        (build_filter(qtagids={"values": [8, 9]}), [11]),
        (build_filter(qtagids={"values": [8, 9], "jointype": 1}), [11, 12]),
        (build_filter(qtagids={"values": [9], "jointype": 0}), [12]),
        (build_filter(questiontext={"values": ["x"]}), [11, 12]),
        ({"questioncategoryid": "2", "includingsubcategories": "1"}, [21, 31]),
        ({"questioncategoryid": 1, "tags": ["9,Tag 9"]}, [11]),
        (tags(questioncategoryid=1, includingsubcategories=0) + f"<tags><tag>{tags(tagid=9)}</tag></tags>", [11]),
        ([], [11, 12, 21, 31, 41]),
    ],
    ids=range(12),
)
def test_hidden_quiz_hides_its_pool(tmp_path, slot, expected):
    quiz = build_module(1, "quiz", build_slots(slot), visible=0)
    assert list_hidden(read_backup(tmp_path, [quiz], categories=CATEGORIES)) == expected


def test_random_and_hidden_questions_of_moodle_3(tmp_path):
    def build_old_category(id, parent, *questions):
        return build_element("question_category", build_element("questions", *questions), id=id, parent=parent)

    categories = [
        build_old_category(1, 0, build_element("question", id=10, parent=10, qtype="random", questiontext=1)),
        build_old_category(2, 1, build_element("question", id=20, qtype="essay")),
        build_old_category(
            3, 0, *(build_element("question", id=30 + hidden, qtype="essay", hidden=hidden) for hidden in (0, 1))
        ),
    ]
    quiz = build_module(1, "quiz", build_slots(tags(questionid=10)), visible=0)
    assert list_hidden(read_backup(tmp_path, [quiz], categories=categories)) == [20, 31]


def test_question_is_available_if_any_of_its_quizzes_is(tmp_path):
    quizzes = [
        build_module(1, "quiz", build_slots(11, 12, 21), visible=0),
        build_module(2, "quiz", build_slots(11) + tags(timeclose=PAST)),
        build_module(3, "quiz", build_slots(21, 31) + tags(timeopen=FUTURE)),
        build_module(4, "quiz", build_slots(31), tree=build_tree({"type": "group", "id": 3})),
        build_module(5, "quiz", build_slots(41) + tags(password="secret")),
        build_module(6, "quiz", build_slots(build_filter(questiontext={"values": ["x"]})) + tags(browsersecurity="-")),
    ]
    load_input = read_backup(tmp_path, quizzes, categories=CATEGORIES)
    assert get_restrictions(load_input, "exercises") == {
        "7/11": True,
        "7/12": "hidden",
        "7/21": {"from": FUTURE},
        "7/31": {"any": [{"from": FUTURE}, {"group": "group-3"}]},
        "7/41": None,
    }


def test_draft_never_replaces_published_version(tmp_path):
    entries = {
        1: build_version(11, "Published") + build_version(12, "Draft", "draft", 2),
        2: build_version(21, "Only a draft", "draft"),
        3: build_version(32, "Deleted", "hidden", 2) + build_version(31, "Older"),
    }
    load_input = read_backup(tmp_path, [], categories=[build_category(1, entries)])
    assert table(load_input, "exercises", "stem hidden") == [
        ("Published", False),
        ("Only a draft", True),
        ("Deleted", True),
    ]


def test_only_marked_questions_of_finished_attempts_are_answers(tmp_path):
    def set_state(state, xml):
        return xml.replace("<preview>", f"<state>{state}</state><preview>")

    attempts = [
        set_state("finished", attempt(1, 5, (111, "gradedright"), (121, "gradedpartial"), (211, "gaveup"))),
        set_state("inprogress", attempt(2, 5, (111, "gradedright"))),
        attempt(3, 5, (111, "gradedright")).replace("<preview>0", "<preview>1"),
        attempt(4, 5, (111, "mangrwrong")).replace("todo", "gaveup"),
    ]
    load_input = read_backup(tmp_path, [build_module(1, "quiz", "".join(attempts))], categories=CATEGORIES)
    assert table(load_input, "answers", "exercise correct") == [("7/11", True), ("7/12", False)]


def test_slots_are_recorded_without_descriptions(tmp_path):
    categories = [*CATEGORIES, build_category(5, {51: build_version(511, qtype="description")})]
    load_input = read_backup(
        tmp_path, [build_module(1, "quiz", build_slots(51, 21, build_filter()))], categories=categories
    )
    assert json.loads(load_input.metadata["quiz-slots/1/7"]) == ["7/21", None]


def test_deferred_sitting_delays_questions_but_not_quiz(tmp_path):
    override = build_element("overrides", build_element("override", userid=5, timeopen=FUTURE))
    load_input = read_backup(tmp_path, [build_module(1, "quiz", build_slots(41) + override)], categories=CATEGORIES)
    assert get_restrictions(load_input, "exercises")["7/41"] == {"from": FUTURE}
    assert table(load_input, "resources", "opens restriction") == [(0, "true")]
