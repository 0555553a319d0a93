"""On a few made-up rows in OULAD's form."""

import hashlib
import shutil

import pytest
from support import contents, rows, seconds, utc, web_server, write

from learngraph import DownloadError, InputError
from learngraph.etl import oulad

CLICKS = "code_module,code_presentation,id_student,id_site,date,sum_click"
TABLES = {
    "courses": "code_module,code_presentation,module_presentation_length XXX,2014B,240 XXX,2013J,260",
    "vle": """id_site,code_module,code_presentation,activity_type,week_from,week_to
        10,XXX,2013J,quiz,2,3  11,XXX,2013J,url,~,~  12,XXX,2013J,page,10,10  20,XXX,2014B,quiz,2,2""",
    "assessments": "code_module,code_presentation,id_assessment,assessment_type,date,weight XXX,2013J,5,TMA,19,12.5 XXX,2013J,6,Exam,~,100",
    "studentInfo": """code_module,code_presentation,id_student,gender,region,highest_education,imd_band,age_band,num_of_prev_attempts,studied_credits,disability,final_result
        XXX,2014B,1,F,Wales,A+Level,10-20,35-55,1,60,N,Pass
        XXX,2013J,1,F,Scotland,A+Level,~,0-35,0,120,N,Withdrawn
        XXX,2013J,2,M,Wales,A+Level,~,0-35,0,60,Y,Fail""",
    "studentRegistration": """code_module,code_presentation,id_student,date_registration,date_unregistration
        XXX,2013J,1,-30,12  XXX,2014B,1,-1,~  XXX,2013J,2,~,~""",
    "studentAssessment": "id_assessment,id_student,date_submitted,is_banked,score 5,1,18,0,78 5,2,-1,1,~",
    "studentVle": f"{CLICKS} XXX,2013J,1,10,-1,4 XXX,2013J,1,10,3,1 XXX,2013J,1,10,-1,4 XXX,2014B,1,20,0,2",
}  # fmt: skip


def copy(folder, missing="", **replaced):
    tables = {name: lines.replace("~", missing) for name, lines in (TABLES | replaced).items() if lines}
    return write(folder, **tables)


def test_oulad_becomes_the_ontology(graph, tmp_path):
    graph.etl(copy(tmp_path))
    held = contents(graph)
    assert held["Presentation", "XXX/2013J"]["starts"] == utc(2013, 10, 1)
    assert held["Presentation", "XXX/2014B"]["ends"] == utc(2014, 9, 29)
    assert held["Learner", "1", "INTERACTED_WITH", "Resource", "10"] == {
        "times": [seconds(2013, 9, 30), seconds(2013, 10, 4)], "counts": [8, 1], "clicks": 9,
        "first": utc(2013, 9, 30), "last": utc(2013, 10, 4),
    }  # fmt: skip
    assert held["Transcript", "XXX/2013J/1", "SCORED_ON", "Assessment", "5"] == {
        "score": 78,
        "submitted": utc(2013, 10, 19),
        "banked": False,
    }
    assert held["Transcript", "XXX/2013J/2", "SCORED_ON", "Assessment", "5"] == {
        "submitted": utc(2013, 9, 30),
        "banked": True,
    }
    assert held["Transcript", "XXX/2014B/1"]["result"] == "Pass"
    assert held["Registration", "XXX/2013J/1"]["withdrawn"] == utc(2013, 10, 13)
    assert held["Registration", "XXX/2013J/1"]["credits"] == 120
    assert "due" not in held["Assessment", "6"]
    assert "opens" not in held["Resource", "10"]
    latest = (
        "MATCH (l:Learner {id: '1'})-[:LIVES_IN]->(r), (l)-[:IN_AGE_BAND]->(a) RETURN r.name, a.name, l.deprivation"
    )
    assert rows(graph, latest) == [("Wales", "35-55", "10-20%")]
    assert rows(graph, "MATCH (a:Chapter)-[:PRECEDES]->(b) RETURN a.name, b.id") == [("Week 2", "XXX/2013J/week-10")]
    assert rows(graph, "MATCH (c:Chapter) RETURN count(c)") == [(3,)]


def test_every_distribution_is_the_same_graph(graph, tmp_path):
    graph.etl(copy(tmp_path / "folder"))
    whole = contents(graph)
    parts = {
        "studentVle": "",
        "studentVle_0 (1)": f",{CLICKS} 0,XXX,2013J,1,10,-1,4 1,XXX,2013J,1,10,3,1",
        "studentVle_0": f",{CLICKS} 0,XXX,2013J,1,10,-1,4 1,XXX,2013J,1,10,3,1",
        "studentVle_1": f",{CLICKS} 2,XXX,2013J,1,10,-1,4 3,XXX,2014B,1,20,0,2",
    }
    for distribution in (
        shutil.make_archive(tmp_path / "marked", "zip", copy(tmp_path / "q", '"?"')),
        copy(tmp_path / "parts", **parts),
    ):
        graph.database.write("MATCH (node) DETACH DELETE node")
        graph.etl(distribution)
        assert contents(graph) == whole


def test_submissions_without_their_assessments_are_refused(graph, tmp_path):
    with pytest.raises(InputError, match="assessments.csv"):
        graph.etl(copy(tmp_path, assessments=""))


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """Two copies on a local server, and the requests that it got. The first copy is damaged."""
    shutil.make_archive(tmp_path / "served", "zip", copy(tmp_path / "files"))
    good, requests = (tmp_path / "served.zip").read_bytes(), []

    def respond(path):
        requests.append(path)
        return 200, good if path == "/good" else good[::-1], len(good)

    monkeypatch.setattr(oulad, "cache_folder", lambda: tmp_path / "cache")
    with web_server(respond) as url:
        monkeypatch.setattr(
            oulad, "PUBLISHED_COPIES", dict.fromkeys((f"{url}/bad", f"{url}/good"), hashlib.sha256(good).hexdigest())
        )
        yield requests


def test_with_no_path_oulad_is_downloaded_once_from_a_copy_with_the_right_hash(graph, publisher):
    assert graph.etl().added["Learner"] == 2
    assert not graph.etl().changed
    assert publisher.count("/good") == 1


def test_a_download_with_the_wrong_hash_is_not_kept(publisher, tmp_path):
    oulad.PUBLISHED_COPIES.popitem()
    with pytest.raises(DownloadError, match=r"SHA-256(.|\n)*learngraph etl ZIP"):
        oulad.fetch()
    assert not list((tmp_path / "cache").iterdir())
