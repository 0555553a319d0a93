import hashlib
import json

import pytest
from exports import MAIL, json_lines, read, statement, table
from support import seconds

from learngraph import InputError

VIDEO = "https://w3id.org/xapi/video/extensions/"
TWO = [statement("A1", time="2026-01-13T10:00:00.5+01:00"), statement("a2", about="urn:q", result={"success": False})]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(TWO, indent=2),
        json.dumps({"statements": TWO, "more": ""}),
        json_lines(TWO),
        json_lines([TWO[0], *TWO, statement("a1")]).replace("\n", "\r\n\r\n").encode("utf-16"),
        json_lines({"statements": [each]} for each in TWO),
        json_lines({"statement": each} for each in TWO),
    ],
    ids=range(6),
)
def test_statements_in_any_wrapping_and_each_id_once(tmp_path, content):
    found, nine = read(tmp_path, content, "export.txt"), seconds(2026, 1, 13, 9)
    assert table(found, "events", "learner resource course time id") == [("a", "urn:video", "urn:course", nine, "a1")]
    assert table(found, "answers", "learner exercise correct id") == [("a", "urn:q", False, "a2")]


@pytest.mark.parametrize(
    ("result", "length", "progress"),
    [
        ({"extensions": {VIDEO + "progress": 0.25, VIDEO + "time": 150}}, 200, 0.25),
        ({"extensions": {VIDEO + "time": 150}}, 200, 0.75),
        ({"extensions": {VIDEO + "time": 200.4}}, 200, 1),
        ({"extensions": {VIDEO + "time": 150}}, 0, None),
        ({"extensions": {VIDEO + "time-to": 150}}, 200, None),
        ({"extensions": {"https://w3id.org/xapi/cmi5/result/extensions/progress": 1}}, None, 0.01),
        ({"completion": True}, None, 1),
    ],
)
def test_progress(tmp_path, result, length, progress):
    one = statement(result=result, context={"extensions": {VIDEO + "length": length}})
    assert table(read(tmp_path, json.dumps(one)), "events", "progress") == [(progress,)]


def test_an_address_becomes_the_pseudonym_that_a_table_would_give(tmp_path):
    actors = {"mbox": f"mailto:{MAIL.upper()}"}, {"account": {"name": MAIL}}, {"objectType": "Group", "member": []}
    found = read(tmp_path, json_lines(statement(str(at), actor=actor) for at, actor in enumerate(actors)))
    assert table(found, "events", "learner") == [("anon-" + hashlib.sha256(MAIL.encode()).hexdigest()[:16],)] * 2
    assert "by a group" in found.skipped[0]


def test_the_latest_statement_describes_an_activity_and_a_course_is_no_resource(tmp_path):
    def about(title):
        return {
            "id": "https://example.org/v",
            "definition": {"name": {"de": "Nein", "en-GB": title}, "type": "urn:x/video"},
        }

    course = statement()["context"]["contextActivities"]["parent"][0]
    lines = [statement(object=about("New")), statement(object=about("Old"), time="2026-01-01T00:00:00Z")]
    found = read(tmp_path, json_lines([*lines, statement(verb="registered", object=course)]))
    assert table(found, "resources", "title type url")[-1] == ("New", "video", "https://example.org/v")
    assert table(found, "enrolments", "learner course time") == [("a", "urn:course", seconds(2026, 1, 13, 9))]
    assert len(found.tables["events"]) == 2


def test_repeats_with_no_id_are_kept(tmp_path):
    assert len(read(tmp_path, json_lines([statement()] * 2)).tables["events"]) == 2


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (json.dumps(statement(time="yesterday")), "line 2, timestamp: 'yesterday' is not an ISO 8601 time"),
        (json.dumps(statement(actor={"name": "Givenname"})), "line 2, actor: it has no account"),
        (json.dumps(statement(about=None)), "line 2, object.id: it is missing"),
        (json.dumps([TWO[1], statement(result={"success": "yes"})]), "line 2, statement 2, result.success"),
        (json.dumps(statement())[:-30], "line 2: this is not JSON"),
        ("[7]", "line 2, statement 1, verb.id: it is missing"),
    ],
    ids=range(6),
)
def test_a_bad_statement_stops_the_load_or_is_skipped_on_request(tmp_path, bad, message):
    content = json_lines(TWO[:1]) + bad
    with pytest.raises(InputError, match=f"export.csv: 1 bad statement\n  {message}"):
        read(tmp_path, content)
    found = read(tmp_path, content, skip_bad_rows=True)
    assert (len(found.tables["events"]), message in found.skipped[0]) == (1, True)


def test_a_broken_first_line_spoils_no_other(tmp_path):
    assert (
        len(read(tmp_path, json.dumps(TWO[1])[:-9] + "\n" + json_lines(TWO), skip_bad_rows=True).tables["events"]) == 1
    )


def test_who_enrols_again_is_not_withdrawn_and_an_address_in_an_id_is_not_kept(tmp_path):
    course = statement()["context"]["contextActivities"]["parent"][0]
    said = [
        statement(verb=verb, object=course, time=f"2026-01-0{day}")
        for verb, day in (("registered", 3), ("unregistered", 2))
    ]
    found = read(tmp_path, json_lines([*said, statement(about=f"https://example.org/{MAIL}/notes")]))
    assert found.tables["enrolments"]["withdrawn"].to_list() == [seconds(2026, 1, 2), 0]
    assert MAIL not in str(found.tables["resources"].rows())
