"""Moodle's gradebook, activity completion and quiz reports."""

import csv
import io

import pytest
from exports import attempt, backup, did, entered, log, save, table, tags, tarred, viewed, workbook
from support import contents, rows, seconds

from learngraph import InputError
from learngraph.etl.read import read_input
from learngraph.etl.reading import Reading
from learngraph.etl.reports.reconcile import reconcile_reports

FIRST, SECOND = seconds(2026, 1, 13, 9, 30), seconds(2026, 1, 14, 15, 7)
GRADEBOOK = """First name,Last name,ID number,Email address,Quiz: Check (Real),Quiz: Check (Percentage),Course total (Real),Last downloaded from this course
User,Five,,five@example.org,7.50,75.00 %,7.50,1768500000
User,Nine,,nine@example.org,-,-,-,1768500000
User,Absent,,absent@example.org,3.00,30.00 %,3.00,1768500000
"""
COMPLETION = """,Email address,Leaves,,Check,31/01/26
User Five,five@example.org,Completed,2026-01-13 09:00:00,Completed (did not achieve pass grade),2026-01-13 09:30:00
User Nine,nine@example.org,Not completed,,Completed (achieved pass grade),2026-01-14 15:07:00
"""
QUIZ = """Last name,First name,Email address,Status,Started,Completed,Duration,Grade/2.00,Q. 1 /2.00
Five,User,five@example.org,Finished,13 January 2026  9:20 AM,13 January 2026  9:30 AM,10 mins,1.00,1.00
Five,User,five@example.org,Finished,14 January 2026  3:00 PM,14 January 2026  3:07 PM,7 mins,2.00,2.00
Nine,User,nine@example.org,In progress,14 January 2026  3:00 PM,-,-,-,-
Overall average,,,,,,,1.50,1.50
"""
SPANISH = {
    "gradebook": "Nombre;Apellido(s);Cuestionario: Check (Valor);Total del curso (Valor);Última descarga\n"
    "User;Five;7,50;7,50;1768500000\n",
    "completion": '\t"Leaves"\t\t"Check"\t\nUser Five\tFinalizado\t2026-01-13 09:00:00\t'
    "Finalizado (no ha alcanzado la calificación de aprobado)\t2026-01-13 09:30:00\n"
    "User Nine\tNo finalizado\t\tFinalizado (ha alcanzado la calificación de aprobado)\t2026-01-14 15:07:00\n",
    "quiz": "Apellido(s);Nombre;Estado;Comenzado el;Finalizado;Calificación/2,00;P. 1 /2,00\n"
    "Five;User;Finalizado;13 de enero de 2026  09:20;13 de enero de 2026  09:30;1,00;1,00\n"
    "Five;User;Finalizado;14 de enero de 2026  15:00;14 de enero de 2026  15:07;2,00;2,00\n",
}


def build_log(names=None, extra_rows=()):
    """Course 7 has the page 11 and the quiz 12, as in `backup`."""
    lines = []
    for user, name in (names or {5: "User Five", 9: "User Nine"}).items():
        own = [entered(user), viewed(user, 11, title="Leaves"), viewed(user, 12, title="Check", kind="quiz")]
        lines += [[time, name, *cells] for time, _, *cells in own]
    return log([*lines, *extra_rows])


def build_backup(*attempts):
    users = "".join(
        f'<user id="{id}">{tags(firstname="User", lastname=name, email=f"{name}@example.org")}</user>'
        for id, name in ((5, "Five"), (9, "Nine"))
    )
    return tarred(backup(attempts) | {"users.xml": f"<users>{users}</users>"})


def load_directory(directory, reading=None, **files):
    for name, content in ({"log": build_log()} | files).items():
        save(directory, f"{name}.csv", content)
    loaded = read_input([directory], reading or Reading())
    reconcile_reports(loaded, None)
    return loaded


def to_workbook(text):
    return workbook(Sheet=list(csv.reader(io.StringIO(text))))


@pytest.mark.parametrize("content", [GRADEBOOK, SPANISH["gradebook"], to_workbook(GRADEBOOK)], ids=["en", "es", "xlsx"])
def test_gradebook_gives_submissions(tmp_path, content):
    loaded = load_directory(tmp_path, Reading(prefix="m:"), grades=content)
    assert table(loaded, "submissions", "learner assessment score as_of") == [("m:5", "m:7/module-12", 7.5, 1768500000)]
    assert table(loaded, "completions", "learner resource finished") == [("m:5", "m:12", True)]


@pytest.mark.parametrize("content", [COMPLETION, SPANISH["completion"].encode("utf-16")], ids=["en", "es"])
def test_completion_report_gives_states(tmp_path, content):
    assert sorted(table(load_directory(tmp_path, progress=content), "completions", "learner resource state time")) == [
        ("5", "11", "complete", seconds(2026, 1, 13, 9)),
        ("5", "12", "fail", FIRST),
        ("9", "11", "incomplete", None),
        ("9", "12", "pass", SECOND),
    ]


@pytest.mark.parametrize("content", [QUIZ, SPANISH["quiz"], to_workbook(QUIZ)], ids=["en", "es", "xlsx"])
def test_quiz_report_gives_answers_to_a_hidden_exercise(tmp_path, content):
    loaded, exercise = load_directory(tmp_path, marks=content), "7/module-12/question-1"
    expected = [("5", exercise, False, FIRST), ("5", exercise, True, SECOND)]
    assert table(loaded, "answers", "learner exercise correct time") == expected
    assert table(loaded, "exercises", "exercise hidden") == [(exercise, True)]


def test_match_count_is_reported_and_no_name_is_kept(tmp_path):
    loaded = load_directory(tmp_path, grades=GRADEBOOK, progress=COMPLETION, marks=QUIZ)
    assert any("grades.csv: matched 2 of 3 people" in note for note in loaded.notes)
    kept = str(
        [loaded.notes, loaded.skipped, loaded.metadata, [loaded.tables[it].rows() for it in loaded.tables.files]]
    )
    assert not any(word in kept.lower() for word in ("five", "absent", "example.org"))


@pytest.mark.parametrize(
    ("names", "extra_row"),
    [
        ({5: "User Five", 6: "User Five", 9: "User Nine"}, ""),
        (None, "User,Five,,other@example.org,1.00,10.00 %,1.00,1768500000\n"),
    ],
)
def test_namesakes_are_left_out(tmp_path, names, extra_row):
    assert load_directory(tmp_path, log=build_log(names), grades=GRADEBOOK + extra_row).tables["submissions"].is_empty()


def test_learner_removed_by_the_tombstone_filter_stays_out(tmp_path):
    loaded = read_input([save(tmp_path, "log.csv", build_log()), save(tmp_path, "grades.csv", GRADEBOOK)], Reading())
    for frames in loaded.tables.files.values():
        frames[:] = [frame.remove(learner="5") if "learner" in frame.columns else frame for frame in frames]
    reconcile_reports(loaded, None)
    assert loaded.tables["submissions"].is_empty()


@pytest.mark.parametrize("content", [GRADEBOOK, COMPLETION, QUIZ], ids=["gradebook", "completion", "quiz"])
def test_report_without_identities_says_what_is_needed(tmp_path, content):
    with pytest.raises(InputError, match=r"a Moodle .*log report.*backup with user data") as error:
        read_input([save(tmp_path, "report.csv", content)], Reading())
    assert "Five" not in str(error.value)
    loaded = load_directory(tmp_path, log="learner,resource\n1,2\n")
    assert (len(loaded.tables["events"]), "has names and no ids" in loaded.skipped[0]) == (1, True)


def test_quiz_is_found_by_submission_times_or_by_file_name(tmp_path):
    other = viewed(3, 20, title="Final", kind="quiz")
    loaded = load_directory(tmp_path / "a", log=build_log(extra_rows=[other]), marks=QUIZ)
    assert any("Put the quiz's title in the file's name" in line for line in loaded.skipped)
    loaded = load_directory(tmp_path / "b", log=build_log(extra_rows=[other]), **{"BIO-Final-grades": QUIZ})
    assert table(loaded, "exercises", "exercise") == [("7/module-20/question-1",)]

    deed = "has submitted the attempt with id '1' for the quiz with course module id '20'"
    submissions = [did(5, deed, time, "Quiz: Final") for time in ("13/01/26, 14:30", "14/01/26, 20:07")]
    lines = [[time, "User Five", *cells] for time, _, *cells in submissions]
    loaded = load_directory(tmp_path / "c", log=build_log(extra_rows=[other, *lines]), marks=QUIZ)
    assert table(loaded, "exercises", "exercise") == [("7/module-20/question-1",)]


def test_quiz_report_adds_only_the_attempts_that_a_backup_lacks(tmp_path):
    save(tmp_path, "course.mbz", build_backup(attempt(1, 5, (42, "gradedpartial"), finished=FIRST + 20)))
    answers = table(load_directory(tmp_path, marks=QUIZ), "answers", "exercise correct time")
    assert answers == [("7/31", False, FIRST + 20), ("7/31", True, SECOND)]


def test_backup_replaces_a_quiz_report_in_either_order(graph, tmp_path):
    reports = tmp_path / "reports"
    for name, content in {"log": build_log(), "grades": GRADEBOOK, "progress": COMPLETION, "marks": QUIZ}.items():
        save(reports, f"{name}.csv", content)
    attempts = (
        attempt(1, 5, (42, "gradedpartial"), finished=FIRST + 20),
        attempt(2, 5, (42, "gradedright"), finished=SECOND),
    )
    course = save(tmp_path, "course.mbz", build_backup(*attempts))
    for path in reports, course:
        graph.etl(path)
    assert rows(graph, "MATCH (e:Exercise)<-[a:ANSWERED]-() RETURN e.id, a.correct") == [("7/31", [False, True])]
    assert rows(graph, "MATCH (e:Exercise) WHERE e.id CONTAINS 'module' RETURN e.id") == []
    assert rows(graph, "MATCH (:Transcript)-[s:SCORED_ON]->(a) RETURN a.id, s.score") == [("7/module-12", 7.5)]
    before = contents(graph)
    graph.etl(reports)
    assert contents(graph) == before


@pytest.mark.parametrize(
    "content",
    [
        "resource,title,length (min),opens\na,A,3,1768500000\nb,B,4,1768500000\n",
        "resource,course,title,text,opens\na,C,Sets (real),Maps (real),1768500000\nb,C,B,T,1768500000\n",
        ",resource,hidden\nfirst,a,no\nsecond,b,no\n",
    ],
)
def test_plain_table_is_not_taken_for_a_report(tmp_path, content):
    assert table(read_input([save(tmp_path, "list.csv", content)], Reading()), "resources", "resource") == [
        ("a",),
        ("b",),
    ]


def test_reports_loaded_apart_keep_state_and_finished(graph, tmp_path):
    log_path = save(tmp_path, "log.csv", build_log())
    for name, content in ("progress", COMPLETION), ("grades", GRADEBOOK), ("progress", COMPLETION):
        graph.etl(log_path, save(tmp_path, f"{name}.csv", content))
    query = "MATCH (l:Learner)-[c:SCORED_ON]->(:Resource {id: '12'}) RETURN l.id, c.state, c.finished ORDER BY l.id"
    assert rows(graph, query) == [("5", "fail", True), ("9", "pass", False)]
