"""Research data sets, JSON rows, and the general rules behind them."""

import json
import re
import shlex

import pytest
from exports import read, save, table
from hypothesis import given, settings
from hypothesis import strategies as st
from support import seconds

from learngraph import InputError
from learngraph.etl.read import read_input
from learngraph.etl.reading import Reading

MORNING = seconds(2026, 3, 14, 9)
ANSWER = "learner exercise correct time"


def list_concepts(loaded, name="exercises"):
    return dict(table(loaded, name, f"{name[:-1]} concepts"))


def parse_column_advice(error):
    return dict(option.split("=") for option in shlex.split(" ".join(re.findall(r"--column (\S+)", str(error.value)))))


@pytest.mark.parametrize(
    ("format", "content", "answers", "concepts"),
    [
        (
            "ASSISTments 2009",
            "order_id,assignment_id,user_id,problem_id,correct,skill_id,skill_name,answer_id\n"
            "1,4,u,p,1,3,Sums,9\n1,4,u,p,1,5,Ratios,9\n1,4,u,p,1,5,Ratios,9\n2,4,u,p,0,3_5,Sums,9\n3,4,u,q,1,NA,NA,\n",
            [("u", "p", True, None), ("u", "p", False, None), ("u", "q", True, None)],
            {"p": ["3", "5"]},
        ),
        (
            "ASSISTments 2012",
            "problem_log_id,skill,problem_id,user_id,assignment_id,start_time,correct,skill_id\n"
            "1,Sums,p,u,4,2026-03-14 09:00:00,0.75,3\n2,,q,u,4,2026-03-14 09:00:01.5,1.0,\n",
            [("u", "p", False, MORNING), ("u", "q", True, MORNING + 1)],
            {"p": ["3"]},
        ),
        ("ASSISTments 2015", "user_id,log_id,sequence_id,correct\nu,1,7,1\n", [("u", "7", True, None)], {"7": ["7"]}),
        (
            "ASSISTments 2017",
            f"studentId,skill,problemId,assignmentId,startTime,correct\nu,area,p,4,{MORNING},0\nu,noskill,q,4,0,1\n",
            [("u", "p", False, MORNING), ("u", "q", True, None)],
            {"p": ["area"]},
        ),
        (
            "DataShop steps",
            "Anon Student Id\tProblem Name\tStep Name\tFirst Transaction Time\tFirst Attempt\tKC (Other)\tKC (Default)\n"
            "u\tp\ta\t2026-03-14 09:00:00\thint\tz\tx~~y\nu\tp\tb\t\tcorrect\tz\t\nu\tp\tc\t\t\tz\tx\n",
            [("u", "p/a", False, MORNING), ("u", "p/b", True, None)],
            {"p/a": ["x", "y"]},
        ),
        (
            "DataShop transactions",
            "Anon Student Id\tTime\tProblem Name\tStep Name\tAttempt At Step\tOutcome\tKC (M)\tKC Category (M)\tKC (M)\n"
            "u\t2026-03-14 09:00:00\tp\ta\t1\tHINT\tx\tc\ty\nu\t2026-03-14 09:00:09\tp\ta\t2\tCORRECT\tx\tc\ty\n"
            "v\t2026-03-14 09:00:00\tp\ta\t1\tCORRECT\tx\tc\t\n",
            [("u", "p/a", False, MORNING), ("v", "p/a", True, MORNING)],
            {"p/a": ["x", "y"]},
        ),
        (
            "Junyi 2020",
            "timestamp_TW,uuid,ucid,upid,is_correct\n2026-03-14 09:00:00 UTC,u,c,p,False\n",
            [("u", "p", False, MORNING)],
            {"p": ["c"]},
        ),
        (
            "Junyi 2015",
            f"user_id,exercise,problem_type,time_done,correct\nu,p,0,{MORNING}000000,true\n",
            [("u", "p", True, MORNING)],
            {},
        ),
        (
            "Riiid",
            "row_id,timestamp,user_id,content_id,content_type_id,answered_correctly\n0,2000,u,p,0,1\n1,5,u,l,1,-1\n"
            "2,60500,u,q,0,0\n",
            [("u", "p", True, seconds(2000, 1, 1, 0, 0, 2)), ("u", "q", False, seconds(2000, 1, 1, 0, 1))],
            {},
        ),
        (
            "RecBole",
            "user_id:token\titem_id:token\tcorrect:float\tskill_id:token_seq\nu\tp\t1.0\t3 5\n",
            [("u", "p", True, None)],
            {"p": ["3", "5"]},
        ),
        (
            "CSV",
            "user_id\titem_id\ttimestamp\tcorrect\tskill_id\tassignment_id\nu\tp\t0\t1\t3;5\t4\n",
            [("u", "p", True, None)],
            {"p": ["3", "5"]},
        ),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_answer_logs_load_without_options(tmp_path, format, content, answers, concepts):
    loaded = read(tmp_path, content)
    assert (loaded.files[0].format, table(loaded, "answers", ANSWER)) == (format, answers)
    assert list_concepts(loaded) == concepts


def test_repeated_dataset_header_is_not_a_row(tmp_path):
    content = "Anon Student Id,Problem Name,Step Name,Correct First Attempt\nu,p,a,1\n"
    assert table(read(tmp_path, content * 2), "answers", "exercise") == [("p/a",), ("p/a",)]


def test_bad_dataset_row_keeps_its_line_number(tmp_path):
    with pytest.raises(InputError, match="line 3, column First Attempt: 'maybe'"):
        read(tmp_path, "Anon Student Id,Problem Name,First Attempt\nu,p,\nu,q,maybe\n")


def test_column_option_overrides_a_dataset(tmp_path):
    content = "Anon Student Id,Problem Name,Step Name,First Attempt,KC (A),KC (B)\nu,p,s,hint,a,b\n"
    loaded = read(tmp_path, content, columns={"exercise": "Problem Name", "concepts": "KC (B)"})
    assert (table(loaded, "answers", "exercise correct"), list_concepts(loaded)) == ([("p", False)], {"p": ["b"]})


def test_ednet_responses_are_graded_by_the_question_file(tmp_path):
    header = "timestamp,solving_id,question_id,user_answer,elapsed_time\n"
    save(tmp_path / "KT1", "u1.csv", f"{header}{MORNING}000,1,q1,a,9\n{MORNING}000,2,q2,,9\n{MORNING}000,3,q9,a,9\n")
    with pytest.raises(InputError, match="together with contents/questions.csv"):
        read_input([tmp_path], Reading())
    save(
        tmp_path / "contents",
        "questions.csv",
        "question_id,bundle_id,correct_answer,part,tags\nq1,b,a,1,3;5\nq2,b,c,1,-1",
    )
    loaded = read_input([tmp_path], Reading(prefix="e:"))
    assert table(loaded, "answers", ANSWER) == [("e:u1", "e:q1", True, MORNING), ("e:u1", "e:q2", False, MORNING)]
    assert list_concepts(loaded) == {"e:q1": ["e:3", "e:5"], "e:q2": None}
    assert "EdNet responses to questions with no answer key: 1" in loaded.skipped


def test_recbole_directory(tmp_path):
    save(
        tmp_path,
        "a.inter",
        f"user_id:token\titem_id:token\tlabel:float\ttimestamp:float\nu\t7\t1\t{MORNING}\nu\t8\t0\t1",
    )
    save(tmp_path, "a.item", "item_id:token\tvideo_title:token_seq\tclass:token_seq\n7\tLong division\tsums ratios\n")
    save(tmp_path, "a.user", "user_id:token\tgender:token\nu\tF\n")
    save(tmp_path, "a.kg", "head_id:token\trelation_id:token\ttail_id:token\na\tb\tc\n")
    loaded = read_input([tmp_path], Reading())
    assert table(loaded, "events", "learner resource time") == [("u", "7", MORNING)]
    assert table(loaded, "resources", "resource title concepts") == [("7", "Long division", ["sums", "ratios"])]
    assert table(loaded, "learners", "learner gender") == [("u", "F")]
    assert any("RecBole's knowledge graph" in line for line in loaded.skipped)


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from("uv"), st.sampled_from("pq"), st.booleans()), min_size=1, max_size=8))
def test_a_row_for_each_skill_gives_one_answer(tmp_path_factory, answers):
    skills = {"p": "xyz", "q": "x"}
    lines = [f"{user},{item},{correct},{skill}" for user, item, correct in answers for skill in skills[item]]
    loaded = read(tmp_path_factory.mktemp("skills"), "\n".join(["user,problem,correct,skill", *lines]))
    assert table(loaded, "answers", "learner exercise correct") == answers


def test_a_described_concept_is_not_split(tmp_path):
    save(tmp_path, "concepts.csv", "concept,title\na;b,Both\n")
    save(tmp_path, "exercises.csv", 'exercise,concepts\np,a;b\nq,c; d\nr,"[1, 2]"\ns,"Mean, mode"\n')
    expected = {"p": ["a;b"], "q": ["c", "d"], "r": ["1", "2"], "s": ["Mean, mode"]}
    assert list_concepts(read_input([tmp_path], Reading())) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([0, 5, 75], [seconds(2000, 1, 1), seconds(2000, 1, 1, 0, 0, 5), seconds(2000, 1, 1, 0, 1, 15)]),
        ([36_000, 43_200], [seconds(2000, 1, 1, 10), seconds(2000, 1, 1, 12)]),
        ([46_053, 46_054.5], [seconds(2026, 1, 31), seconds(2026, 2, 1, 12)]),
        ([20260131, 0], [seconds(2026, 1, 31), None]),
    ],
)
def test_small_timestamps(tmp_path, cells, expected):
    loaded = read(tmp_path, "user,item,timestamp\n" + "".join(f"u,r,{cell}\n" for cell in cells))
    assert loaded.tables["events"]["time"].to_list() == expected


@pytest.mark.parametrize(
    ("name", "content", "headings", "expected_table"),
    [
        ("a.csv", "user,item,time\nu,r,12\nu,s,300\n", {}, "events"),
        ("studentVle.csv", "id_student,id_site,date,sum_click\n1,2,4,2\n1,3,5,1\n", {}, "events"),
        ("a.csv", "unit,course_id\n1,C\n2,C\n", {"resource": "unit"}, "resources"),
        ("a.csv", "user,course,unit\nu,C,1\nu,C,2\n", {"resource": "unit"}, "events"),
        ("answers.csv", "who,question,ok\nu,p,1\nu,q,0\n", {"learner": "who", "correct": "ok"}, "answers"),
    ],
)
def test_column_advice_works_when_followed(tmp_path, name, content, headings, expected_table):
    with pytest.raises(InputError) as error:
        read(tmp_path, content, name)
    columns = {column: headings.get(column, heading) for column, heading in parse_column_advice(error).items()}
    assert len(read(tmp_path, content, name, columns=columns).tables[expected_table]) == 2


def test_rename_advice_works_when_followed(tmp_path):
    content = "user,video,assignment_id\nu,v,4\n"
    with pytest.raises(InputError, match="column '(assignment_id|video)' belongs to another") as error:
        read(tmp_path, content)
    name = re.search(r"name the file (\w+)\.csv", str(error.value))[1]
    assert len(read(tmp_path, content, f"{name}.csv").tables[name]) == 1


@pytest.mark.parametrize("columns", [{"difficulty": "level"}, {"time": "when"}, {"time": ""}])
def test_column_option_without_effect_is_an_error(tmp_path, columns):
    with pytest.raises(InputError, match=f"--column {next(iter(columns))} has no effect"):
        read(tmp_path, "learner,resource,level\nu,r,3\n", "events.csv", columns=columns)


ROWS = [{"user": 12345678901234567890, "item": "r", "verb": "viewed"}, {"item": "s", "user": "u", "clicks": 2}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS),
        json.dumps([ROWS], indent=2),
        "\n".join(map(json.dumps, ROWS)),
        json.dumps([{"type": "header"}, {"type": "table", "data": ROWS}]),
        json.dumps([["user", "item", "clicks"], [12345678901234567890, "r", None], ["u", "s", 2]]),
    ],
)
def test_json_rows_are_a_table(tmp_path, content):
    expected = [("12345678901234567890", "r", None), ("u", "s", 2)]
    assert table(read(tmp_path, content, "a.json"), "events", "learner resource clicks") == expected


def test_truncated_json_names_the_line(tmp_path):
    with pytest.raises(InputError, match="a.json: invalid JSON on line 2"):
        read(tmp_path, '[{"user": 1, "item": 2},\n{"user":', "a.json")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[{"@context": "http://purl.imsglobal.org/ctx/caliper/v1p2", "actor": {}}]', "Caliper is not read"),
        ("a.log", '{"event_type": "x", "event_source": "server", "context": {}}\n', "an Open edX tracking log"),
        ("a.json", '{"usergrades": [{"userfullname": "Secret Name"}]}', "Moodle's web service"),
        ("a.json", '{"quizzes": [{"id": 1}], "warnings": []}', "Moodle's web service"),
        ("a.sql", "--\n-- PostgreSQL database dump\n--\nCOPY users FROM stdin;\n1\tSecret Name\n", "an SQL dump"),
        ("a.txt", "/* x */\nINSERT INTO users VALUES ('Secret Name');", "an SQL dump"),
        (
            "a.csv",
            "Student,ID,SIS User ID,SIS Login ID,Section,Essay (12)\nSecret Name,1,2,s,A,9\n",
            "Canvas gradebook",
        ),
        (
            "a.csv",
            "name,id,section,section_id,submitted,n correct,n incorrect\nSecret Name,1,A,2,,1,0\n",
            "Canvas quiz",
        ),
        ("a.csv", "Last Name,First Name,Username,Student ID,Last Access\nName,Secret,s,1,\n", "Blackboard"),
        ("a.csv", 'fold,uid,questions,concepts,responses\n0,1,"1,2","3,4","0,1"\n', "pyKT"),
        ("a.csv", "3\n1,2,3\n0,0,1\n", "knowledge-tracing sequences"),
        ("a.xml", '<?xml version="1.0"?>\n<questestinterop/>', "QTI"),
        ("a.pdf", "%PDF-1.7", "a PDF"),
        ("a.csv", "Secret Name,video,2026-01-01\nSecret Name,page,2026-01-02\n", "no row names the columns"),
    ],
    ids=lambda value: value[:20],
)
def test_unsupported_format_is_named_and_does_not_abort_a_directory(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message) as error:
        read(tmp_path, content, name)
    save(tmp_path, "events.csv", "learner,resource\nu,r\n")
    loaded = read_input([tmp_path], Reading())
    assert ([file.table for file in loaded.files], message in loaded.skipped[0]) == (["events"], True)
    assert "Secret" not in str(error.value) + loaded.skipped[0]


def test_bad_cell_that_may_be_a_name_is_not_quoted(tmp_path):
    with pytest.raises(InputError, match="line 2, column time: its text is not a date"):
        read(tmp_path, "learner,resource,time\n1,2,Secret Name\n")


def test_control_characters_are_stripped_from_text_and_refused_in_ids(tmp_path):
    loaded = read(tmp_path, "resource,title,topics\nr,\x1b[31mRed\x1b[0m\x1b]0;title\x07 sky\x08,a\x9b2Jb\n")
    assert table(loaded, "resources", "title topics") == [("Red sky", ["ab"])]
    with pytest.raises(InputError, match="no control character") as error:
        read(tmp_path, "learner,resource\nu,r\x1b[2J\n")
    assert "\x1b" not in str(error.value)
