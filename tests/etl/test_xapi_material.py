"""What xAPI statements count as, and whose they are."""

import json
import uuid

import pytest
from exports import json_lines, read, save, statement, table
from hypothesis import given
from hypothesis import strategies as st
from support import contents, rows, write

from learngraph import InputError
from learngraph.etl.accounts import format_account_id
from learngraph.etl.platforms.statement import normalize_home_page
from learngraph.etl.read import read_input
from learngraph.etl.reading import Reading

SITE = "https://lms.example"
PREPOSITIONS = "https://yetanalytics.com/profiles/prepositions/concepts/context-extensions/"
CLICKS = "MATCH (l)-[i:INTERACTED_WITH]->(r) RETURN l.id, r.id, i.clicks ORDER BY l.id, r.id"


def make_activity(path, type_name=None, text="Public", **definition):
    definition |= {"name": {"en": text}, "description": {"en": text}}
    return {"id": SITE + path, "definition": definition | ({"type": f"urn:types/{type_name}"} if type_name else {})}


COURSE = make_activity("/course/view.php?id=4", "course")
PAGE = make_activity("/mod/page/view.php?id=1", "page")
QUIZ = make_activity("/mod/quiz/view.php?id=2", "assessment")
QUESTION = make_activity("/q/1", "cmi.interaction")


def make_agent(name, home_page=SITE):
    return {"account": {"name": name, "homePage": home_page}}


def make_statement(verb, activity, *parents, name="a", home_page=SITE, minute=0, context=None, **fields):
    context = {"contextActivities": {"parent": [*parents, COURSE]}} | (context or {})
    time = f"2026-01-13T{9 + minute // 60:02}:{minute % 60:02}:00Z"
    return statement(verb=verb, object=activity, actor=make_agent(name, home_page), context=context, time=time) | fields


def read_statements(tmp_path, *statements):
    return read(tmp_path, json_lines(statements))


@pytest.mark.parametrize(
    ("verb", "path", "type_name"),
    [
        ("viewed", "/x/1", "chat-message"),
        ("experienced", "/x/1", "DirectMessage"),
        ("replied", "/x/1", "forum-reply"),
        ("viewed", "/x/1", "user-profile"),
        ("viewed", "/x/1", "wiki-page"),
        ("viewed", "/x/1", "private-document"),
        ("viewed", "/x/1", "unheard-of"),
        ("shared", "/x/1", "file"),
        ("wrote", "/x/1", None),
        ("viewed", "/users/12", None),
        ("viewed", "/users/jsmith", None),
        ("viewed", "/courses/4/users/12", "page"),
        ("viewed", "/conversations#filter=inbox", "page"),
        ("viewed", "/quizzes/2/attempts/9/results", "assessment"),
        ("experienced", "/x/1", "comments"),
        ("interacted", "/x/1", "chat"),
        ("submitted", "/x/1", "file"),
        ("posted", "/x/1", "article"),
        ("viewed", "/search?q=mean", None),
        ("viewed", "/courses/4/grades", "page"),
        ("viewed", "/groups/3/pages/minutes", "page"),
        ("viewed", "/pluginfile.php/3/assignsubmission_file/submission_files/4/essay.pdf", "file"),
        ("viewed", "/mod/glossary/view.php?id=3&mode=entry&hook=2", "page"),
        ("viewed", "/mod/label/view.php?id=3", "webpage"),
        ("viewed", "/notes/index.php", "webpage"),
        ("viewed", "/mod/assign/view.php?id=3#feedback", "feedback"),
        ("login", "", "lms"),
    ],
)
def test_non_material_is_not_described(tmp_path, verb, path, type_name):
    private = make_statement(verb, make_activity(path, type_name, "Secret"))
    result = read_statements(tmp_path, private, make_statement("viewed", PAGE))
    assert table(result, "resources", "resource") == [(PAGE["id"],)]
    assert "Secret" not in str([result.tables[name].rows() for name in result.tables.files])


@pytest.mark.parametrize(
    ("verb", "path", "type_name"),
    [
        ("experienced", "/notes/week1.pdf", None),
        ("viewed", "/lessons/comments", None),
        ("viewed", "/spanish/conversations/cafe", "page"),
        ("viewed", "/users/staff/week1.pdf", "file"),
        ("viewed", "/pluginfile.php/3/mod_resource/content/1/week1.pdf", "file"),
        ("submitted", "/x/1", "assignment"),
        ("launched", "/x/1", "unheard-of"),
        ("viewed", "/x/1", "post-test"),
        ("viewed", "/course/lesson1.php", "lesson"),
        ("viewed", "/mod/feedback/view.php?id=3", "feedback"),
        ("viewed", "/mod/imscp/view.php?id=3", "course"),
    ],
)
def test_material_is_a_resource(tmp_path, verb, path, type_name):
    result = read_statements(tmp_path, make_statement(verb, make_activity(path, type_name)))
    assert table(result, "resources", "resource course title") == [(SITE + path, COURSE["id"], "Public")]


def test_activity_on_a_part_counts_for_its_material(tmp_path):
    attempt, forum = make_activity("/a/1", "attempt", "Secret"), make_activity("/f", "forum")
    result = read_statements(
        tmp_path,
        make_statement("answered", QUESTION, attempt, QUIZ, result={"completion": True, "response": "An essay"}),
        make_statement("completed", attempt, QUIZ, result={"completion": True, "success": True}),
        make_statement("replied", make_activity("/r", "forum-reply"), make_activity("/d", "discussion"), forum),
    )
    assert table(result, "events", "resource progress") == [(QUIZ["id"], None), (QUIZ["id"], 1), (forum["id"], None)]
    assert result.tables["answers"].is_empty()


def test_an_untyped_thread_or_h5p_content_is_no_course(tmp_path):
    def make_context(path):
        return {"contextActivities": {"parent": [make_activity(path, text="Parent")]}}

    result = read_statements(
        tmp_path,
        make_statement("replied", make_activity("/r", "forum-reply"), context=make_context("/t")),
        make_statement("interacted", make_activity("/h5p/3?subContentId=ab"), context=make_context("/h5p/3")),
    )
    assert result.tables["courses"].is_empty()
    assert table(result, "events", "resource course") == [(f"{SITE}/h5p/3", None)]


@pytest.mark.parametrize(
    ("verb", "activity", "outcome", "expected"),
    [
        ("answered", QUESTION, {"score": {"raw": 2, "max": 2}}, [(True,)]),
        ("answered", QUESTION, {"score": {"raw": 1, "max": 2}}, [(False,)]),
        ("answered", QUESTION, {"score": {"scaled": 1}}, [(True,)]),
        ("answered", QUESTION, {"score": {"raw": 0}}, [(False,)]),
        ("answered", QUESTION, {"score": {"raw": 3}}, []),
        ("answered", QUESTION, {"score": {"scaled": 0.8}, "success": True}, [(True,)]),
        ("answered", make_activity("/mod/hvp/view.php?id=3", "cmi.interaction"), {"success": True}, [(True,)]),
        ("answered", make_activity("/set", "cmi.interaction", interactionType="compound"), {"success": True}, []),
        ("passed", make_activity("/unit"), {"success": True}, []),
        ("completed", PAGE, {"success": True}, []),
    ],
)
def test_only_a_result_on_a_question_is_an_answer(tmp_path, verb, activity, outcome, expected):
    result = read_statements(tmp_path, make_statement(verb, activity, result=outcome))
    assert table(result, "answers", "correct") == expected


def test_open_edx_reports_one_submission_twice_and_it_counts_once(tmp_path):
    path, outcome = "/xblock/block-v1:A+B+C+type@problem+block@1f", {"success": True}
    evaluated = make_statement("evaluated", make_activity(path, "cmi.interaction"), result=outcome)
    attempted = make_statement("attempted", make_activity(path, "question"), result=outcome)
    assert len(read_statements(tmp_path, attempted, evaluated).tables["answers"]) == 1


@pytest.mark.parametrize(("verb", "is_withdrawn"), [("leave", True), ("suspended", True), ("resumed", False)])
def test_enrolment_verbs(tmp_path, verb, is_withdrawn):
    [(withdrawn,)] = table(read_statements(tmp_path, make_statement(verb, COURSE)), "enrolments", "withdrawn")
    assert bool(withdrawn) == is_withdrawn


def test_staff_are_inferred_only_from_what_learners_cannot_do(tmp_path):
    submission = make_activity("/mod/assign/view.php?id=3#submission", "submission")
    result = read_statements(
        tmp_path,
        make_statement("create", PAGE, name="author"),
        make_statement("scored", submission, QUIZ, context={"instructor": make_agent("grader")}),
        make_statement("viewed", PAGE, name="1"),
        make_statement("enrolled", COURSE, context={"instructor": make_agent("a")}),
        make_statement("create", make_activity("/mod/forum/discuss.php?d=1", "discussion")),
        make_statement("create", make_activity("/mod/bigbluebuttonbn/view.php?id=5", "meeting")),
        make_statement("edited", make_activity("/w", "wiki-page")),
        make_statement("create", make_activity("/n", "note")),
    )
    assert dict(table(result, "staff", "learner reason")) == {
        "author": "edited the course",
        "grader": "is the instructor of a statement",
        "1": "the guest account",
    }
    assert result.tables["staff"]["inferred"].all()


@pytest.mark.parametrize(("logout", "expected_minutes"), [(True, [0, 20, 90]), (False, [0, 90])])
def test_statements_under_log_in_as_are_left_out(tmp_path, logout, expected_minutes):
    site, context = make_activity("", "lms"), {"extensions": {PREPOSITIONS + "as": make_agent("a")}}
    result = read_statements(
        tmp_path,
        *(make_statement("viewed", PAGE, minute=minute) for minute in (0, 6, 20, 90)),
        make_statement("login", site, name="admin", minute=5, context=context),
        *[make_statement("logout", site, minute=7)] * logout,
    )
    assert [(time // 60 - 9 * 60) % 1440 for time in result.tables["events"]["time"]] == expected_minutes
    assert table(result, "staff", "learner") == [("admin",)]


def test_log_in_as_and_private_types_hold_across_files(tmp_path):
    context = {"extensions": {PREPOSITIONS + "as": make_agent("a")}}
    statements = [
        make_statement("viewed", PAGE, minute=6),
        make_statement("viewed", PAGE, minute=90),
        make_statement("viewed", make_activity("/x/1", None, "Secret"), name="b"),
        make_statement("login", make_activity("", "lms"), name="admin", minute=5, context=context),
        make_statement("sent", make_activity("/x/1", "message"), name="b"),
    ]
    for index, each in enumerate(statements):
        save(tmp_path, f"{index}.json", json.dumps(each))
    assert table(read_input([tmp_path], Reading()), "events", "learner resource") == [("a", PAGE["id"])]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda kept, voided: {
            "edges": [{"node": {"statement": kept}}, {"node": {"voided": True, "statement": voided}}]
        },
        lambda kept, _: {"hits": {"hits": [{"_source": kept}]}},
        lambda kept, _: {"data": {"statements": [kept]}},
    ],
)
def test_wrapped_statements(tmp_path, wrap):
    document = wrap(make_statement("viewed", PAGE), make_statement("viewed", QUIZ))
    assert table(read(tmp_path, json.dumps(document, indent=1)), "events", "resource") == [(PAGE["id"],)]


def test_spellings_of_a_home_page_are_equal():
    spellings = "https://LMS.example/m", "http://www.lms.example:80/m/", "lms.example/m/index.php?lang=en"
    assert set(map(normalize_home_page, spellings)) == {"lms.example/m"}
    assert normalize_home_page("https://lms.example:8443/M") == "lms.example:8443/M"


ID_PARTS = st.lists(st.sampled_from(["7", "~", "a.b", "/", "c"]), min_size=1, max_size=4).map("".join)


@given(st.sets(st.tuples(ID_PARTS, ID_PARTS | st.just("a.b")), min_size=2, max_size=60))
def test_distinct_accounts_have_distinct_ids(accounts):
    assert len({format_account_id(name, home_page, "a.b") for name, home_page in accounts}) == len(accounts)


def test_the_first_home_page_of_each_prefix_keeps_plain_ids(graph, tmp_path):
    first = make_statement("viewed", PAGE, name="7")
    other = make_statement("viewed", PAGE, name="7", home_page="https://other.example/")
    graph.etl(save(tmp_path, "1.json", json_lines([first])))
    report = graph.etl(save(tmp_path, "2.json", json_lines([other, first])))
    assert any("NAME~other.example" in note for note in report.notes)
    assert not graph.add(statements=[other]).changed
    graph.add(statements=[other], prefix="p:")
    assert sorted(graph.learners()) == ["7", "7~other.example", "p:7"]
    graph.cypher("MATCH (entry:_Metadata) WHERE entry.id STARTS WITH 'xapi' DELETE entry", write=True)
    assert not graph.add(statements=[other]).changed, "the suffixed ids show that it is not the first"


def test_an_unknown_object_counts_only_if_a_catalogue_has_it(graph, tmp_path):
    graph.etl(write(tmp_path, resources="resource,course x,C"))
    report = graph.add(statements=[statement(verb="liked", about=id, context={}) for id in "xy"])
    assert rows(graph, CLICKS) == [("a", "x", 1)]
    assert any("list the objects' ids in a resources table" in line for line in report.skipped)


def test_a_post_does_not_rewrite_the_catalogue(graph, tmp_path):
    graph.etl(
        write(
            tmp_path,
            courses="course,title urn:course,Botany",
            resources="resource,course,title x,urn:course,Leaves loose,,Roots",
            exercises="exercise,course,title q,urn:course,Stems",
        )
    )
    catalogue = """MATCH (n:Course|Resource|Exercise) RETURN properties(n),
        COLLECT { MATCH (n)-[:BELONGS_TO|HAS_TYPE]->(other) RETURN other.id ORDER BY other.id } ORDER BY n.id"""
    expected = rows(graph, catalogue)
    context = {"contextActivities": {"parent": [COURSE | {"id": "urn:course"}]}}
    graph.add(
        statements=[
            *(statement(object=PAGE | {"id": id}, context=context) for id in ("x", "loose")),
            statement(object=QUESTION | {"id": "q"}, context=context, result={"success": True}),
        ]
    )
    report = graph.add(events=[{"learner": "b", "resource": "x", "course": "urn:course", "presentation": "new"}])
    assert "stored without their presentation" in report.notes[0]
    assert rows(graph, catalogue) == expected
    assert rows(graph, CLICKS) == [("a", "loose", 1), ("a", "x", 1), ("b", "x", 1)]


def test_a_posted_void_needs_a_uuid(graph, tmp_path):
    graph.etl(write(tmp_path, events="id,learner,resource,course 18,a,x,C"))
    expected = contents(graph)
    with pytest.raises(InputError, match="whose id is a UUID"):
        graph.add(statements=[statement(verb="voided", about="18")])
    assert contents(graph) == expected
    statement_id = uuid.UUID(int=5)
    graph.add(statements=[statement(statement_id, about="x", context={})])
    assert rows(graph, CLICKS) == [("a", "x", 2)]
    graph.add(statements=[statement(verb="voided", about=str(statement_id))])
    assert rows(graph, CLICKS) == [("a", "x", 1)]


def test_a_wrong_and_a_right_answer_with_one_time_are_two_attempts(graph, tmp_path):
    graph.etl(write(tmp_path, exercises="exercise,course q,C"))
    for correct in False, True, True:
        graph.add(
            answers=[{"learner": "b", "exercise": "q", "correct": correct, "time": "2026-01-13T09:00:00Z"}],
            statements=[statement(verb="answered", about="q", context={}, result={"success": correct})],
        )
    assert rows(graph, "MATCH ()-[a:ANSWERED]->() RETURN a.correct") == [([False, True],)] * 2


def test_a_post_does_not_override_a_stated_role(graph, tmp_path):
    visits = [make_statement("viewed", PAGE, name=name) for name in "ab"]
    graph.etl(save(tmp_path, "1.json", json_lines(visits)), learners=["a"])
    graph.add(statements=[make_statement("create", QUIZ, name=name) for name in "ab"])
    assert rows(graph, CLICKS) == [("a", PAGE["id"], 1)]
    graph.etl(learners=["b"])
    assert rows(graph, CLICKS) == [("a", PAGE["id"], 1), ("b", PAGE["id"], 1)]


def test_object_type_is_read_in_any_letter_case(tmp_path):
    result = read_statements(tmp_path, make_statement("viewed", PAGE | {"objectType": " activity"}))
    assert table(result, "events", "resource") == [(PAGE["id"],)]
