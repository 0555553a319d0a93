"""One question is one exercise in Moodle XML, GIFT and a backup, and the latest backup holds, in any order."""

import hashlib
from itertools import permutations

import pytest
from backups import BACKUP_DATE, build_backup, build_category, build_element, build_module, build_version
from exports import attempt, read, save, table, tags
from support import cleared, contents, rows

from learngraph.etl.backup_deletions import hide_missing_items
from learngraph.etl.question_identity import merge_duplicate_questions
from learngraph.etl.read import read_input
from learngraph.etl.reading import Reading

GIFT = r"""
::Choice::[html]<p>Is a &lt; b\: which?</p>{~%50%[plain]Left#Half =Right ####Look.}

::Choice::[html]<p>Is a &lt; b\: which?</p>{=Up ~Down}

::Truth::Ice floats.{TRUE#No.}

::Number::Pi?{#=%100%3.1..3.3#Near ~#Far}

::Pairs::Match.{=cat -> kitten =dog -> puppy}

::Gap::Two is {=%100%even#} always.
"""
HIDDEN_XML = f'<quiz><question type="truefalse"><questiontext>{tags(text="Ice floats.")}</questiontext>{tags(hidden=1)}</question></quiz>'
QUESTIONS = [
    ("Gap", "shortanswer", "Two is _____ always.", ["even"]),
    ("Choice", "multichoice", "<p>Is a &lt; b: which?</p>", ["Down", "Up"]),
    ("Choice", "multichoice", "<p>Is a &lt; b: which?</p>", ["Right", "Left"]),
    ("Truth", "truefalse", "Ice floats.", ["Wahr", "Falsch"]),
    ("Number", "numerical", "Pi?", ["3.20", "*"]),
    ("Pairs", "match", "Match.", ["kitten", "puppy", "cat", "dog"]),
]
BACKUP_IDS = [f"7/{id}" for id in range(1, 7)]
EXERCISES = "MATCH (e:Exercise) RETURN e.id ORDER BY e.id"
ANSWERS = "MATCH (l)-[a:ANSWERED]->(e) RETURN l.id, e.id, a.correct ORDER BY l.id"


def build_xml(questions=QUESTIONS):
    def build_text(name, text):
        return build_element(name, text=text)

    elements = []
    for title, type, text, answers in questions:
        body = "".join(build_text("answer", answer) for answer in answers)
        if type == "match":
            body = "".join(
                build_element("subquestion", build_text("answer", answers[index]), text=answers[index + 2])
                for index in (0, 1)
            )
        elements.append(
            f'<question type="{type}">{build_text("name", title)}{build_text("questiontext", text)}{body}</question>'
        )
    return build_element("quiz", *elements)


def build_course(modules=(), questions=QUESTIONS, **options):
    entries = {}
    for id, (title, type, text, answers) in enumerate(questions, start=1):
        prompts = "".join(build_element("match", questiontext=prompt) for prompt in answers[2:])
        entries[id] = build_version(id, text, answers=answers[:2], body=prompts, name=title, qtype=type)
    return build_backup([build_module(1), *modules], categories=[build_category(1, entries)], **options)


def save_sources(directory):
    return (
        save(directory, "bank.xml", build_xml()),
        save(directory, "bank.gift", GIFT),
        save(directory, "course.mbz", build_course()),
    )


def merge_files(paths, **reading):
    load_input = read_input(paths, Reading(**reading))
    merge_duplicate_questions(load_input, None)
    return load_input


def list_ids(load_input):
    return sorted(set(load_input.tables["exercises"]["exercise"]))


@pytest.mark.parametrize("course", [None, "7"])
def test_formats_merge_in_one_load(tmp_path, course):
    xml, gift, backup = save_sources(tmp_path)
    banks = merge_files([xml, gift], course=course)
    assert len(list_ids(banks)) == 6
    assert any("--course" in note for note in banks.notes) == (course is None)
    for paths in permutations([xml, gift, backup]):
        load_input = merge_files(paths, course=course, prefix="p:")
        assert (list_ids(load_input), load_input.notes) == ([f"p:{id}" for id in BACKUP_IDS], [])


def test_bank_of_another_course_is_not_merged(tmp_path):
    assert len(list_ids(merge_files(save_sources(tmp_path), course="8"))) == 12


def test_bank_with_another_course_id_gets_a_note(tmp_path):
    notes = merge_files(save_sources(tmp_path), course="8").notes
    assert "Questions of course 8 that course 7 has too: 6. They are separate exercises." in notes[0]


def test_cloze_questions_match_by_embedded_answers(tmp_path):
    parts = [
        build_version(9, "Capital: {#1}", qtype="multianswer"),
        build_version(10, "{1:SA:=Oslo}", qtype="shortanswer", parent=9),
    ]
    backup = save(tmp_path, "a.mbz", build_backup([], categories=[build_category(1, dict(enumerate(parts, start=1)))]))
    xml = save(
        tmp_path, "a.xml", build_xml([("Q", "cloze", f"Capital: {{1:SA:={city}}}", []) for city in ("Oslo", "Rome")])
    )
    assert [id[:2] for id in list_ids(merge_files([backup, xml]))] == ["7/", "q-"]


def test_hidden_draft_in_bank_leaves_published_version(tmp_path):
    versions = build_version(1, "Published", qtype="truefalse") + build_version(
        2, "Ice floats.", "draft", 2, qtype="truefalse"
    )
    backup = save(tmp_path, "a.mbz", build_backup([], categories=[build_category(1, {1: versions})]))
    exercises = merge_files([backup, save(tmp_path, "a.xml", HIDDEN_XML)]).tables["exercises"]
    assert (set(exercises["exercise"]), set(exercises["stem"].drop_nulls())) == ({"7/1"}, {"Published"})
    assert not exercises["hidden"].any()


def test_braces_after_gift_answers_are_text(tmp_path):
    load_input = read(tmp_path, "::a::Pick {=x ~y} from {1,2}.\n\n::b::Even.{T}", "a.gift")
    assert table(load_input, "exercises", "stem") == [("Pick _____ from {1,2}.",), ("Even.",)]


@pytest.mark.parametrize(
    ("modules", "sections", "expected"),
    [
        ([1, 3, 4], {}, ["2"]),
        ([1, 2, 4], {3: {"number": 1}}, ["3"]),
        ([1, 3, 4], {1: {"sequence": "1,2"}}, []),
        ([1, 2, 4], {}, []),
        ([1, 2, 3], {}, ["4"]),
        ([3, 4], {}, []),
    ],
    ids=[
        "deleted module",
        "deleted section",
        "omitted module",
        "omitted section",
        "deleted last section",
        "omitted first section",
    ],
)
def test_later_backup_hides_deleted_modules(tmp_path, modules, sections, expected):
    course = {id: build_module(id, section=section) for id, section in ((1, 1), (2, 1), (3, 2), (4, 3))}
    save(tmp_path, "a.mbz", build_backup([course[id] for id in modules], sections))
    save(tmp_path, "b.mbz", build_backup(list(course.values()), made=BACKUP_DATE - 1))
    load_input = read_input([tmp_path], Reading())
    hide_missing_items(load_input, None)
    assert load_input.tables["resources"].filter("hidden")["resource"].to_list() == expected


def test_formats_merge_across_loads_in_any_order(graph, tmp_path):
    xml, gift, backup = save_sources(tmp_path)
    loads = [(xml, "7"), (gift, None), (save(tmp_path, "hidden.xml", HIDDEN_XML), None), (backup, None)]
    results = []
    for order in ([1, 0, 2, 3, 3], [3, 2, 1, 0]):
        cleared(graph)
        for path, course in (loads[index] for index in order):
            graph.etl(path, course=course)
        assert rows(graph, EXERCISES) == [(id,) for id in BACKUP_IDS]
        assert rows(graph, "MATCH (e:Exercise {hidden: true}) RETURN e.id") == [("7/4",)]
        results.append(contents(graph))
    assert results[0] == results[1]
    graph.etl(save(tmp_path, "exercises.csv", "exercise,hidden\n7/4,no\n"))
    graph.etl(backup)
    assert rows(graph, "MATCH (e:Exercise {hidden: true}) RETURN e.id") == []


def test_exercise_of_graph_format_1_keeps_its_id_until_a_backup_has_it(graph, tmp_path):
    old_id = "7/q-" + hashlib.sha256(b"Ice floats. Ice floats. Wahr Falsch").hexdigest()[:10]
    save(
        tmp_path / "old",
        "exercises.csv",
        f"exercise,course,title,stem,concepts\n{old_id},7,Truth,Ice floats.,density\n",
    )
    save(tmp_path / "old", "answers.csv", f"learner,exercise,correct,time\na,{old_id},1,2026-01-05\n")
    graph.etl(tmp_path / "old")
    xml, gift, backup = save_sources(tmp_path)
    for bank in (gift, xml):
        graph.etl(bank, course="7")
        assert len(rows(graph, EXERCISES)) == 6
        assert rows(graph, ANSWERS) == [("a", old_id, [True])]
    graph.etl(backup)
    graph.etl(save(tmp_path, "answers.csv", f"learner,exercise,correct\nb,{old_id},0\n"))
    assert rows(graph, EXERCISES) == [(id,) for id in BACKUP_IDS]
    assert rows(graph, ANSWERS) == [("a", "7/4", [True]), ("b", "7/4", [False])]
    assert rows(graph, "MATCH (e:Exercise)-[:CONTAINS]->({id: 'density'}) RETURN e.id") == [("7/4",)]


def test_excluded_answers_move_to_the_backup_id(graph, tmp_path):
    _, gift, backup = save_sources(tmp_path)
    graph.etl(gift, course="7")
    [(bank_id,)] = rows(graph, "MATCH (e:Exercise {stem: 'Ice floats.'}) RETURN e.id")
    answers = save(tmp_path, "answers.csv", f"learner,exercise,correct,time\na,{bank_id},1,2026-01-05\n")
    graph.etl(answers, staff=["a"])
    graph.etl(backup)
    assert rows(graph, ANSWERS) == []
    graph.etl(save(tmp_path, "staff.csv", "learner,course,staff\na,7,no\n"))
    assert rows(graph, ANSWERS) == [("a", "7/4", [True])]


def test_later_backup_holds_in_any_order(graph, tmp_path):
    def build_quiz(first_state, second_state):
        return build_module(2, "quiz", attempt(1, 5, (1, first_state)) + attempt(2, 6, (1, second_state)))

    backups = [
        build_course([build_quiz("gradedright", "gradedwrong"), build_module(3)], users=True, made=BACKUP_DATE - 2),
        build_course([build_quiz("gradedwrong", "gradedright")], QUESTIONS[:5], users=True, made=BACKUP_DATE - 1),
        build_course([build_module(2, "quiz")], QUESTIONS[:5]),
    ]
    for order in ([0, 1, 2], [2, 1, 0]):
        cleared(graph)
        for index in order:
            graph.etl(save(tmp_path, "course.mbz", backups[index]))
        assert rows(graph, ANSWERS) == [("5", "7/1", [False]), ("6", "7/1", [True])]
        assert rows(graph, "MATCH (n {hidden: true}) RETURN n.id ORDER BY n.id") == [("3",), ("7/6",)]
        assert rows(graph, "MATCH (r:Registration) RETURN r.groups ORDER BY r.id") == [(["group-1"],), (["none"],)]
        assert rows(graph, "MATCH (l)-[{finished: true}]->(:Resource) RETURN l.id ORDER BY l.id") == [("5",), ("6",)]
