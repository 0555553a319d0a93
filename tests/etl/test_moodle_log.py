import json
from itertools import combinations

import pytest
from exports import HEADINGS, HOST, PERSON, did, entered, log, read, table, viewed, workbook
from support import seconds

from learngraph import InputError
from learngraph.ontology.schema import NO_TIME

LINES = [
    viewed(5, 12, "7/02/26, 09:08", "Café: roots&nbsp;&amp; shoots", "url"),
    viewed(5, 11, "1/02/26, 10:00"),
    viewed(5, 11, "1/02/26, 10:00"),
    did(5, "searched the course with id '7' for \"line\nbreak\"", "1/02/26, 09:59"),
    entered(5, time="1/02/26, 09:58"),
]
EVENTS = [("5", "11", seconds(2026, 2, 1, 10))] * 2 + [("5", "12", seconds(2026, 2, 7, 9, 8))]
SPANISH = "Hora,Nombre completo del usuario,Usuario afectado,Contexto del evento,Componente,Nombre evento,Descripción,Origen,Dirección IP"
CHINESE = "时间,用户全名,受影响用户,事件情境,组件,事件名称,描述,来源,IP地址"
IN_CHINESE = [
    [line[0].replace("/02/26,", "日").replace(line[0][0], f"26年02月{line[0][0]}", 1), *line[1:]] for line in LINES
]


@pytest.mark.parametrize(
    "content",
    [
        log(LINES),
        log(LINES, SPANISH, separator=";").encode("cp1252"),
        log(LINES, separator="\t").encode("utf-16"),
        log(IN_CHINESE, CHINESE).replace("Page: ", "网页：").encode("utf-8-sig"),
        log(LINES).replace("/02/", " févr. ").replace("Page:", "Page\u00a0:"),
        log(LINES).replace("'", "&#039;"),
        f"Logs of {PERSON}\n\n" + log(LINES) + ",,,,,,,,\n",
        log([line[::-1] for line in LINES], ",".join(HEADINGS.split(",")[::-1])),
        log([[*line[0].split(", "), *line[1:]] for line in LINES], "Date," + HEADINGS),
        log(LINES, without=(1, 2, 4, 5, 7, 8)),
        workbook(Logs=[SPANISH.split(","), *LINES]),
    ],
    ids=range(11),
)
def test_a_log_reads_the_same_in_any_language_and_shape(tmp_path, content):
    found = read(tmp_path, content)
    assert table(found, "events", "learner resource time") == EVENTS
    assert table(found, "resources", "resource course type title") == [
        ("11", "7", "page", "Page 11"),
        ("12", "7", "url", "Café: roots & shoots"),
    ]
    assert table(found, "courses", "course title") == [("7", "Plant biology")]
    assert PERSON not in str(found.skipped + found.notes)


@pytest.mark.parametrize("without", list(combinations((0, 1, 3, 8), 2)))
def test_whichever_columns_are_deleted_no_name_or_address_takes_their_place(tmp_path, without):
    found = read(tmp_path, log(LINES, without=without))
    assert [row[:2] for row in table(found, "events", "learner resource")] == [row[:2] for row in EVENTS]
    assert bool(found.notes) == (0 in without), "that there are no times"
    stored = str([found.tables[name].rows() for name in found.tables.files])
    assert (PERSON in stored, HOST in stored) == (False, False)


@pytest.mark.parametrize("days", [("1/13/26", "1/02/26"), ("26/01/13", "26/01/02"), ("13 янв. 26", "2 янв. 26")])
def test_a_column_that_shows_another_order_is_read_so(tmp_path, days):
    found = read(tmp_path, log([viewed(5, 11, f"{day}, 09h00", "Sets {~A}") for day in days]))
    assert table(found, "events", "time") == [(seconds(2026, 1, 2, 9),), (seconds(2026, 1, 13, 9),)]


def test_single_day_in_a_year_first_language_is_ambiguous(tmp_path):
    content = log([viewed(5, 11, "24/03/25, 09:00")], HEADINGS.replace("Time", "Ordua"))
    with pytest.raises(InputError, match="--dates year-first"):
        read(tmp_path, content)
    assert table(read(tmp_path, content, dates="year-first"), "events", "time") == [(seconds(2024, 3, 25, 9),)]


QUIZ = "for the quiz with course module id '11'"
ASSIGNMENT = "for the assignment with course module id '11'"
TABLE_HEADINGS = "id,eventname,objectid,contextlevel,contextinstanceid,userid,courseid,relateduserid,anonymous,other,timecreated,ip,realuserid"


def build_table_row(event_class, user=5, module=11, course=7, time=1_768_294_800, **columns):
    component, name = event_class.split("/")
    row = {"id": 1, "eventname": f"\\{component}\\event\\{name}", "userid": user, "courseid": course, "anonymous": 0}
    row |= {"contextlevel": 70 if module else 50, "contextinstanceid": module or course, "timecreated": time}
    row |= {"ip": HOST, "other": json.dumps({"username": PERSON})} | columns
    return [row.get(heading, "NULL") for heading in TABLE_HEADINGS.split(",")]


@pytest.mark.parametrize(
    ("description", "event_class", "related_user", "expected"),
    [
        (f"has submitted the submission with id '1' {ASSIGNMENT}", "mod_assign/assessable_submitted", None, "event"),
        ("has created the post with id '1' in the discussion with id '2' in the forum with course module id '11'", "mod_forum/post_created", None, "event"),
        ("assessed the submission with id '1' for the user with id '6' in the workshop with course module id '11'", "mod_workshop/submission_assessed", 6, "event"),
        ("viewed the chapter with id '3' for the book with course module id '11'", "mod_book/chapter_viewed", None, "event"),
        (f"has viewed the attempt with id '1' belonging to the user with id '5' {QUIZ}", "mod_quiz/attempt_viewed", 5, "event"),
        ("watched a video in the activity with cmid 11", "mod_video/video_watched", None, "event"),
        (f"has viewed the attempt with id '1' belonging to the user with id '6' {QUIZ}", "mod_quiz/attempt_viewed", 6, None),
        (f"has had their attempt with id '1' marked as abandoned {QUIZ}", "mod_quiz/attempt_abandoned", 5, None),
        ("updated the completion state for the course module with id '11' for the user with id '5'", "core/course_module_completion_updated", 5, None),
        ("updated the grade with id '1' for the user with id '6' for the grade item with id '2'", "core/user_graded", 6, None),
        ("updated a grade item with id '2' of type 'mod' and name 'Quiz' in the course with the id '7'", "core/grade_item_updated", None, None),
        ("enrolled the user with id '5' using the enrolment method 'self' in the course with id '7'", "core/user_enrolment_created", 5, None),
        ("viewed the outline report for the user with id '5' for the course with id '7'", "report_outline/report_viewed", 5, None),
        ("has switched the phase of the workshop with course module id '11' to '30'", "mod_workshop/phase_switched", None, None),
        ("created section number '0' for the course with id '7'", "core/course_section_created", None, None),
        ("created a question with the id of '3' in the category with the id '1'", "core/question_created", None, None),
        ("viewed the section number '2' of the course with id '7'", "core/course_viewed", None, None),
        ("viewed the restricted 'page' activity with course module id '11'", "core/course_restricted_module_viewed", None, None),
        ("viewed the 'label' activity with course module id '11'", "mod_label/course_module_viewed", None, None),
        ("viewed the 'qbank' activity with course module id '11'", "mod_qbank/course_module_viewed", None, None),
        ("viewed the 'subsection' activity with course module id '11'", "mod_subsection/course_module_viewed", None, None),
        ("has searched the course with id '7' for forum posts containing \"course module id '11'\"", "mod_forum/course_searched", None, None),
        (f"created a new slot with id '3' {QUIZ}", "mod_quiz/slot_created", None, "edited the course"),
        ("created the 'label' activity with course module id '11'", "core/course_module_created", None, "edited the course"),
        ("updated section number '2' for the course with id '7'", "core/course_section_updated", None, "edited the course"),
        (f"locked the submission for the user with id '6' {ASSIGNMENT}", "mod_assign/submission_locked", 6, "graded others' work"),
        (f"has graded the submission '1' for the user with id '6' {ASSIGNMENT}", "mod_assign/submission_graded", 6, "graded others' work"),
        (f"viewed the grading table {ASSIGNMENT}", "mod_assign/grading_table_viewed", None, "graded others' work"),
        ("viewed the grader report in the gradebook", "gradereport_grader/grade_report_viewed", None, "opened a report on the class"),
        ("viewed the outline activity report for the course with id '7'", "report_outline/activity_report_viewed", None, "opened a report on the class"),
        ("viewed the course participation report for the course with id '7'", "report_participation/report_viewed", None, "opened a report on the class"),
        ("has logged in as the user with id '6'", "core/user_loggedinas", 6, "logged in as someone else"),
    ],
)  # fmt: skip
def test_report_and_table_classify_an_event_alike(tmp_path, description, event_class, related_user, expected):
    report = log([*(did(user, description, context="Quiz: Q") for user in (5, -1)), entered(8)])
    module = 11 if "11" in description and "searched" not in description else None
    rows = [build_table_row(event_class, 5, module, relateduserid=related_user)]
    rows += [build_table_row("mod_page/course_module_viewed", 0), build_table_row("core/course_viewed", 8, None)]
    for content in (report, log(rows, TABLE_HEADINGS)):
        found = read(tmp_path, content)
        assert table(found, "events", "learner resource") == [("5", "11")] * (expected == "event")
        assert table(found, "resources", "resource") == [("11",)] * (expected == "event")
        is_staff = expected not in ("event", None)
        assert table(found, "staff", "learner course inferred reason") == [("5", "7", True, expected)] * is_staff
        skipped_count = sum(int(line.split()[-1]) for line in found.skipped)
        assert len(found.tables["events"]) + skipped_count == 3


def test_json_report_equals_csv_report(tmp_path):
    keys = [heading.lower().replace(" ", "") for heading in HEADINGS.split(",")]
    found = read(tmp_path, json.dumps([[dict(zip(keys, line, strict=True)) for line in LINES]]), "log.json")
    assert table(found, "events", "learner resource time") == EVENTS
    assert found.identities == {PERSON.casefold(): {"5"}}


def test_table_skips_site_anonymous_and_impersonated_rows(tmp_path):
    view = "mod_page/course_module_viewed"
    rows = [
        build_table_row(view, 5, 11, time=1_768_294_807),
        build_table_row(view, 5, 21, course=8),
        build_table_row(view, 5, 31, course=1),
        build_table_row(view, 5, 12, realuserid=3),
        build_table_row("mod_feedback/response_submitted", 5, 13, anonymous=1),
        build_table_row("core/user_loggedin", 5, None, course=0, contextlevel=10),
        build_table_row("core/course_module_created", 5, 32, course=1),
        build_table_row("mod_quiz/attempt_submitted", 0, 14, relateduserid=6),
        build_table_row("core/course_module_deleted", 3, 15, other='a:1:{s:10:"modulename";s:4:"page";}'),
        build_table_row("core/course_module_deleted", 3, 16, other='{"modulename":"label"}'),
    ]
    found = read(tmp_path, log(rows, TABLE_HEADINGS), "m_logstore_standard_log.csv", timezone="Asia/Tokyo")
    assert sorted(table(found, "events", "learner resource time")) == [
        ("5", "11", 1_768_294_807),
        ("5", "21", 1_768_294_800),
        ("6", "14", 1_768_294_800),
    ]
    assert sorted(table(found, "resources", "resource course type deleted")) == [
        ("11", "7", "page", None),
        ("14", "7", "quiz", None),
        ("15", "7", "page", True),
        ("21", "8", "page", None),
    ]
    assert table(found, "staff", "learner course") == [("3", "7")]
    stored = str([found.tables[name].rows() for name in found.tables.files] + found.skipped)
    assert (PERSON in stored, HOST in stored) == (False, False)


def test_table_without_a_required_column_is_refused(tmp_path):
    with pytest.raises(InputError, match="log table without the column userid"):
        read(tmp_path, log([build_table_row("mod_page/course_module_viewed")], TABLE_HEADINGS, without=[5]))


def test_plugin_row_takes_the_module_of_its_context(tmp_path):
    joined = "has joined a bigbluebutton meeting for the bigbluebuttonbn activity with id '{}' for the course id '7'"
    lines = [
        did(5, joined.format(4), context="BigBlueButton: Live"),
        did(6, "viewed the 'bigbluebuttonbn' activity with course module id '11'", context="BigBlueButton: Live"),
        did(7, "has viewed a recording with id 'abc' from the course id '7'", context="BigBlueButton: Live"),
        did(8, joined.format(9), context="BigBlueButton: Tutorial"),
    ]
    found = read(tmp_path, log(lines))
    expected = [("5", "11"), ("6", "11"), ("7", "11"), ("8", "bigbluebuttonbn-9")]
    assert sorted(table(found, "events", "learner resource")) == expected


@pytest.mark.parametrize(
    "context", ["Deleted page (id '12')", "page supprimé (id « 12 »)", "Удалено: page (id '12')", "その他", "Lain-lain"]
)
def test_deleted_context_is_recognized_in_any_language(tmp_path, context):
    deleted = did(5, "viewed the 'page' activity with course module id '12'", context=context)
    found = read(tmp_path, log([deleted, viewed(5, 11, title="Case (id '12')")]))
    expected = [("11", "Case (id '12')", None), ("12", None, True)]
    assert sorted(table(found, "resources", "resource title deleted")) == expected


def set_name(line, name):
    return [line[0], name, *line[2:]]


@pytest.mark.parametrize("headings", [HEADINGS, SPANISH])
@pytest.mark.parametrize(
    "template", ["{} as {}", "{} - 代替ログイン: {}", "{}를 {}로", "{} {} gisa", "{}作为{}", "{} käyttäjänä {}"]
)
def test_login_as_is_no_activity_in_any_language(tmp_path, template, headings):
    lines = [
        set_name(viewed(5, 12), template.format("Teacher 01", "Student 1")),
        set_name(did(5, "viewed the grader report"), template.format("Teacher 01", "Student 1")),
        set_name(viewed(5, 11), "Student 1"),
        set_name(viewed(6, 11), "Student 10"),
        set_name(viewed(7, 11), "Student as Surname"),
    ]
    found = read(tmp_path, log(lines, headings))
    assert sorted(table(found, "events", "learner resource")) == [("5", "11"), ("6", "11"), ("7", "11")]
    assert table(found, "staff", "learner") == []
    assert found.identities == {"student 1": {"5"}, "student 10": {"6"}, "student as surname": {"7"}}


def test_login_as_a_user_with_no_other_row(tmp_path):
    found = read(tmp_path, log([set_name(viewed(5, 12), "Admin User como Student 05"), viewed(6, 11)]))
    assert table(found, "events", "learner resource") == [("6", "11")]
    assert found.identities == {PERSON.casefold(): {"6"}}


def test_guest_is_excluded_with_a_reason(tmp_path):
    found = read(tmp_path, log([viewed(1, 11), viewed(5, 11), entered(5)]))
    assert table(found, "staff", "learner course staff reason") == [("1", "7", True, "the guest account")]


def assign_role(user, role, day=13, verb="assigned", **options):
    preposition = "to" if verb == "assigned" else "from"
    description = f"{verb} the role with id '{role}' {preposition} the user with id '{user}'"
    return did(2, description, f"{day}/01/26, 00:00", **options)


def enrol(user, day=13, verb="enrolled"):
    description = f"{verb} the user with id '{user}' using the enrolment method 'manual' in the course with id '7'"
    return did(2, description, f"{day}/01/26, 00:00")


def get_stated_roles(found):
    return {
        learner: is_staff for learner, is_staff, exported in table(found, "staff", "learner staff exported") if exported
    }


def test_role_assignments_state_roles(tmp_path):
    lines = [assign_role(3, 3), assign_role(3, 5, 14), assign_role(4, 4), assign_role(4, 4, 15, "unassigned")]
    lines += [assign_role(5, 5), assign_role(5, 4, context="Page: Page 11"), viewed(5, 11), entered(5)]
    lines += [assign_role(6, 4), assign_role(6, 4, 14, "unassigned"), assign_role(6, 5, 15)]
    lines += [assign_role(7, 5), assign_role(7, 9), assign_role(8, 12)]
    found = read(tmp_path, log(lines))
    assert get_stated_roles(found) == {"3": True, "4": True, "5": False, "6": False}
    assert ("3", "has the role editingteacher", seconds(2026, 1, 14)) in table(found, "staff", "learner reason time")


def test_role_ids_are_ignored_where_the_class_holds_a_staff_id(tmp_path):
    lines = [line for user in (5, 6, 7) for line in (viewed(user, 11), assign_role(user, 3))]
    found = read(tmp_path, log([*lines, assign_role(4, 5), entered(5)]))
    assert get_stated_roles(found) == {}
    assert "role ids were not used" in found.notes[0]


def test_enrolments_and_withdrawals(tmp_path):
    lines = [enrol(5), enrol(6), enrol(6, 15, "unenrolled"), enrol(7), enrol(7, 14), enrol(7, 15, "unenrolled")]
    lines += [enrol(8, 14, "unenrolled"), enrol(9), assign_role(9, 12), enrol(10, 14, "unenrolled"), enrol(10, 16)]
    found = read(tmp_path, log(lines))
    day_13, day_14, day_15, day_16 = (seconds(2026, 1, day) for day in range(13, 17))
    assert {learner: times for learner, *times in table(found, "enrolments", "learner time withdrawn")} == {
        "5": [day_13, NO_TIME],
        "6": [day_13, day_15],
        "7": [day_13, NO_TIME],
        "8": [None, day_14],
        "10": [day_16, NO_TIME],
    }


def test_a_deleted_activity_is_hidden(tmp_path):
    gone = did(5, "viewed the 'page' activity with course module id '12'", context="Otro")
    deletion = did(2, "deleted the 'page' activity with course module id '13'")
    found = read(tmp_path, log([deletion, *[gone] * 5, viewed(5, 11), entered(5)]))
    assert sorted(table(found, "resources", "resource title deleted")) == [("11", "Page 11", None), ("12", None, True), ("13", None, True)]  # fmt: skip


def test_a_context_that_was_blanked_is_no_deletion(tmp_path):
    blanked = did(5, "viewed the 'page' activity with course module id '12'", context="-")
    assert not read(tmp_path, log([blanked, viewed(5, 11)])).tables["resources"]["deleted"].any()


def test_in_a_log_of_several_courses_an_activity_goes_where_enough_users_came_from(tmp_path):
    lines = [viewed(1, 30, "13/01/26, 11:00")]
    for user in range(1, 4):
        lines += [
            viewed(user, 20, "13/01/26, 10:00"),
            entered(user, 8, "13/01/26, 10:00"),
            viewed(user, 10),
            entered(user),
        ]
    found = read(tmp_path, log(lines))
    assert sorted(table(found, "resources", "resource course")) == [("10", "7"), ("20", "8"), ("30", None)]
    assert "left 1 with none" in found.notes[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (log(LINES, without=[6]), "without its Description column"),
        (log(LINES).partition("\n")[2], "without its row of headings"),
        (log([*LINES, viewed(5, 11, "31/02/26, 09:00")]), "line 8, column Time: '31/02/26, 09:00' is not a date"),
        (log([viewed(5, 11, f"09/0{day}/26, 09:00") for day in (2, 1)]), "could have the day or the month first"),
        (log(LINES) + "Givenname\n", "its text is not"),
        (log(LINES) + f"Exported by {PERSON}\n", "line 8, column Time: its text is not a date"),
    ],
    ids=range(6),
)
def test_a_fault_is_named_and_no_person_is(tmp_path, content, message):
    with pytest.raises(InputError, match=message) as error:
        read(tmp_path, content)
    assert PERSON not in str(error.value)
