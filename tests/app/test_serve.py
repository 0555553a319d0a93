"""The HTTP service, through a real process."""

import re
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from schools import catalogue, events, studying
from serving import Client, serving
from support import contents, rows, run, seconds, write

from learngraph import InputError, NotReadyError
from learngraph.app.http.shapes import Event

NEXT = "api/learners/s122/recommendations"


def as_json(found):
    return [row._asdict() for row in found]


def test_each_route_answers_as_python_does(service, trained):
    [first] = trained.recommend("s122", 1)
    goal = trained.mastery("s122", by="knowledge-point")[-1].knowledge_point
    for route, parameters, name, expected in (
        ("recommendations", {"k": 3}, "recommendations", trained.recommend("s122", 3)),
        (
            "recommendations",
            {"method": "plrec", "type": ["video", "quiz"]},
            "recommendations",
            trained.recommend("s122", method="plrec", types=["video", "quiz"]),
        ),
        ("mastery", {"by": "knowledge-point"}, "mastery", trained.mastery("s122", by="knowledge-point")),
        ("practice", {"k": 2}, "exercises", trained.practice("s122", 2)),
        ("path", {"goal": goal}, "steps", trained.path("s122", goal)),
    ):
        assert len(expected)
        assert service.json(f"api/learners/s122/{route}", **parameters) == {
            name: as_json(expected),
            "notes": expected.notes,
        }
    assert service.json("api/learners/s122/explanation", resource=first.resource)["reason"] == first.reason
    assert service.json(f"api/similar/resource/{first.resource}", k=2) == as_json(
        trained.similar("resource", first.resource, 2)
    )
    assert service.json("api/health")["models"].keys() == {model.name for model in trained.status().models}


def test_every_route_is_documented_and_wants_the_token(service):
    paths = requests.get(f"{service.address}openapi.json").json()["paths"]
    assert len(paths) == 14
    assert paths["/api/events"]["post"]["responses"].keys() == {"200", "4XX", "5XX"}
    for path, methods in paths.items():
        for method in methods:
            for header in (
                "",
                "Bearer ",
                "Bearer wrong",
                "Bearer é",
                service.headers["Authorization"].replace("Bearer", "Basic"),
            ):
                response = service.request(
                    method, re.sub(r"{\w+}", "x", path[1:]), headers={"Authorization": header.strip()}
                )
                assert response.status_code == 401
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/#token=[\w-]{43}", service.link)
    assert "//" not in service.get("docs").text.replace("://127.0.0.1", "")


@pytest.mark.parametrize(
    ("url", "status", "message"),
    [
        ("api/learners/a/b/recommendations", 404, "no learner 'a/b'"),
        (f"{NEXT}?k=0", 422, "query.k"),
        (f"{NEXT}?k=1001", 422, "less than or equal to 1000"),
        (f"{NEXT}?method=magic", 422, "no method called 'magic'"),
        (f"{NEXT}?as_of=yesterday", 422, "query.as_of"),
        ("api/classes/nowhere", 404, "no presentation 'nowhere'"),
        ("api/similar/thing/x", 422, "path.kind"),
    ],
)
def test_a_wrong_request_is_told_why(service, trained, url, status, message):
    response = service.get(url)
    assert (response.status_code, message in response.json()["detail"]) == (status, True)


def test_a_wrong_body_is_refused_whole(service, trained):
    good = {"learner": "s122", "resource": "new"}
    for route, body, status, message in (
        ("events", {"json": [good, {"learner": "s122"}]}, 422, "1.resource: Field required"),
        ("events", {"json": [good | {"email": "a@b.example"}]}, 422, "Extra inputs"),
        ("events", {"json": [good, good | {"clicks": -1}]}, 422, "row 2, column clicks"),
        ("events", {"json": good | {"learner": "\ud800"}}, 422, "half of a Unicode"),
        ("events", {"json": {"learner": "s122"}}, 422, '"body.resource: Field required"'),
        ("events", {"json": good | {"learner": True}}, 422, "body.learner"),
        ("events", {"json": good | {"time": "soon"}}, 422, 'Nothing was loaded."'),
        ("events", {"json": "text"}, 422, "an object or a list"),
        ("events", {"json": []}, 200, '"added":{}'),
        ("statements", {"json": {}}, 422, "verb.id: it is missing"),
        ("statements", {"json": {"actor": {"objectType": "Group"}, "verb": {"id": "v"}}}, 200, "by a group"),
        ("statements", {"json": {"actor": 1, "verb": 2}}, 422, "statement 1"),
        ("answers", {"data": "[" * 100_000}, 422, "The body is not"),
        ("answers", {"data": (b" " * 1_000_000 for _ in range(11))}, 413, "up to 10,000,000 bytes"),
    ):
        response = service.post(f"api/{route}", headers={"Content-Type": "application/json"}, **body)
        assert (response.status_code, message in response.text, "a@b" in response.text) == (status, True, False), (
            response.text
        )
    assert rows(trained, "MATCH (r:Resource {id: 'new'}) RETURN r") == []


def test_requests_that_come_together_each_get_their_own_answer(service, trained):
    def ask(learner):
        with Client(service.link, service.link.partition("=")[2]) as client:
            return [
                row["resource"]
                for row in client.get(f"api/learners/{learner}/recommendations?k=1").json().get("recommendations", ())
            ]

    learners = trained.learners(k=30)
    with ThreadPoolExecutor(31) as pool:
        found = list(pool.map(ask, ["nobody", *learners]))
    assert found == [[], *([row.resource for row in trained.recommend(each, 1)] for each in learners)]


def test_it_follows_new_activity_and_models_and_outlives_its_database(embedded, tmp_path):
    def listed(learner="l0"):
        found = client.json(f"api/learners/{learner}/recommendations", k=20)["recommendations"]
        return {row["resource"] for row in found}

    embedded.etl(write(tmp_path, resources=catalogue(8), events=events(studying(6, 2))))
    with serving(embedded, token="secret") as client:
        assert "secret" not in client.link
        assert client.get("api/learners/l0/recommendations").status_code == 409
        embedded.embed("default")
        left = listed()
        for resource in "r1", "r2", "r3":
            assert client.post("api/events", json={"learner": "l0", "resource": resource}).json()["added"] == {
                "INTERACTED_WITH": 1
            }
            assert listed() == (left := left - {resource})
        statement = {
            "actor": {"account": {"name": "new", "homePage": "https://lms.example"}},
            "verb": {"id": "http://adlnet.gov/expapi/verbs/experienced"},
            "object": {"id": "r0"},
        }
        assert client.post("api/statements?course=C", json=statement).status_code == 200
        assert len(listed("new")) == 7

        embedded.database.server.process().kill()
        refusals = []
        while (response := client.get("api/health")).status_code == 503 and len(refusals) < 600:
            refusals.append((response.json()["detail"], response.headers["Retry-After"]))
            time.sleep(0.2)
        assert ("Neo4j is starting again. Ask again in a few seconds.", "5") in refusals
        assert listed() == {"r4", "r5", "r6", "r7"}


def test_added_activity_is_stored_as_a_file_would_be_and_a_repeat_counts_once(graph, tmp_path):
    with pytest.raises(NotReadyError):
        graph.add(events=[{"learner": "a", "resource": "x"}])
    graph.etl(write(tmp_path / "first", resources="resource,course x,C", exercises="exercise,course q,C"))
    shared = {"learner": "ann@school.example", "time": "2026-01-05T10:00:00+01:00"}
    given = {
        "events": [shared | {"resource": "x", "clicks": 2}],
        "answers": [shared | {"exercise": "q", "correct": False}],
    }
    assert [graph.add(**given).changed for _ in range(2)] == [True, False]
    with pytest.raises(InputError, match="row 1, column correct"):
        graph.add(events=[shared | {"resource": "y"}], answers=[shared | {"exercise": "q", "correct": "perhaps"}])
    added, line = contents(graph), "ann@school.example,2026-01-05T09:00:00Z"
    files = write(
        tmp_path / "same",
        events=f"learner,time,resource,clicks {line},x,2",
        answers=f"learner,time,exercise,correct {line},q,0",
    )
    assert not graph.etl(files).changed
    assert (len(graph.status().loads), "school" in str(added), "'y'" in str(added)) == (1, False, False)


def test_a_wrong_and_then_a_right_answer_in_one_second_are_two(graph, tmp_path):
    graph.etl(write(tmp_path, exercises="exercise,course q,C"))
    for correct in False, True, False:
        graph.add(answers=[{"learner": "a", "exercise": "q", "correct": correct}])
    assert rows(graph, "MATCH ()-[a:ANSWERED]->() RETURN a.correct") == [([False, True, False],)]


def test_posted_cells_are_read_as_a_tables_are_and_a_row_sent_again_counts_once(graph, tmp_path):
    graph.etl(write(tmp_path, resources="resource,course x,C"))
    spellings = "2026-01-31T06:05:00Z", "2026-01-31 14:05:00+08", "2026-01-31 06:05:00 UTC", 1769839500
    for learner, when in enumerate(spellings):
        row = Event(learner=learner, resource="x", time=when, progress="70%", id=1)
        graph.add(events=[dict(row)] * 3)
    found = rows(graph, "MATCH ()-[seen:INTERACTED_WITH]->() RETURN seen.times, seen.clicks, seen.progress")
    assert found == [([seconds(2026, 1, 31, 6, 5)], 1, 0.7)] * 4


def test_what_stops_it_from_serving_is_explained(embedded):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Try another --port" in run(embedded, "serve", "--port", taken.getsockname()[1]).stderr
    assert "must look like" in run(embedded, "serve", "--profile-url", "javascript:alert({id})").stderr
