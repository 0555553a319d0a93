"""A platform's own tables: their visibility and role columns, and those that are named and not read."""

import pytest
from exports import read, save, table
from support import rows

from learngraph import InputError


@pytest.mark.parametrize(
    ("heading", "values", "expected"),
    [
        ("visible", ("0", "1"), [True, False]),
        ("workflow_state", ("unpublished", "active"), [True, False]),
        ("published", ("FALSE", "2026-01-05"), [True, None]),
    ],
)
def test_visibility_column_sets_hidden(tmp_path, heading, values, expected):
    load_input = read(tmp_path, f"item_id,title,{heading}\n1,Key,{values[0]}\n2,Notes,{values[1]}\n")
    assert load_input.tables["resources"]["hidden"].to_list() == expected


ENROLMENTS = "user_id,course_id,role\n1,c,TeacherEnrollment\n1,c,student\n2,c,Student\n3,c,auditor\n"


def test_role_column_states_staff(tmp_path):
    assert table(read(tmp_path, ENROLMENTS), "staff", "learner course staff exported") == [
        ("1", "c", True, True),
        ("2", "c", False, True),
    ]


def test_enrolled_teacher_is_no_learner(graph, tmp_path):
    graph.etl(save(tmp_path, "enrollments.csv", ENROLMENTS))
    assert rows(graph, "MATCH (l:Learner) RETURN l.id ORDER BY l.id") == [("2",), ("3",)]


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("id,time,userid,ip,course,module,cmid,action", "legacy log table"),
        ("id,userid,courseid,coursemoduleid,completionstate", "course_modules_completion"),
        ("id,course,module,instance,section,visible", "course_modules"),
        ("id,user_id,course_id,message", "no column named resource"),
    ],
)
def test_activity_table_is_not_read_as_enrolments(tmp_path, header, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, header + "\n" + ",".join("1" for _ in header.split(",")) + "\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Time,Event context,Component,Event name\n14/03/26 15:05,Page: A,Page,Viewed\n", "Description column"),
        ("Email address,,Sets,,Maps,\na@example.org,A,Completed,2026-01-05 10:00,Not completed,\n", "completion"),
    ],
    ids=["log", "completion"],
)
def test_edited_moodle_report_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)
