"""The default ranker on each kind of course, and after the graph changes."""

import gc
import math
import re
import threading
import time
from datetime import UTC, date, datetime, timedelta

import pytest
from schools import catalogue, day, events, studying
from support import nearly, rows, write

from learngraph import InputError, NotReadyError, TransdSettings, UnsupportedError
from learngraph.cypher.schema import erase
from learngraph.embed.default.pulse import Pulse
from learngraph.recommend.cohort import Cohort
from learngraph.recommend.default import keeper
from learngraph.recommend.results import Request
from learngraph.recommend.service import Recommender

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
RUNS = f"course,presentation,starts,ends C,old,{day(-100)},{day(-60)} C,new,{day(0)},{day(40)}"
OLD_RUN = {"presentations": RUNS, "old_events": events(studying(20, 24, start=-100, name="o"), "C,old")}
NEWCOMERS = "learner,course,presentation l0,C,new l1,C,new"
TOO_LITTLE = r"`(blend|popularity|sequence|ease|trending)` answered in C\S*, as there was too little history"
SITUATIONS = {
    "a class of 20": ({"events": events(studying(20, 16))}, "cohort"),
    "self-paced": ({"events": events(studying(6, 8, apart=30))}, "self-paced"),
    "no activity yet": ({"presentations": RUNS, "enrolments": NEWCOMERS}, "cohort"),
    "no activity and no dates": ({"enrolments": "learner,course l0,C"}, "self-paced"),
    "the eve of a second run": (OLD_RUN | {"enrolments": NEWCOMERS}, "cohort"),
    "its first week, with a retaker": (
        OLD_RUN | {"events": events([*studying(6, 4), ("o0", "r0", 1)], "C,new")},
        "cohort",
    ),
    "no times": ({"events": events((who, what, None) for who, what, _ in studying(20, 16))}, "catch-up"),
    "some times": (
        {"events": events([*studying(20, 16), *((who, what, None) for who, what, _ in studying(10, 6))])},
        "cohort",
    ),
    "one learner": ({"events": events(studying(1, 16))}, "cohort"),
    "one resource, and a course with none": (
        {"resources": catalogue(1), "events": events(studying(3, 2)), "enrolments": "learner,course l0,BARE idle,C"},
        "cohort",
    ),
}
SMALL_CLASSES = {name for name in SITUATIONS if name.startswith(("no activity", "the eve", "one "))}
UNOPENED = """MATCH (l:Learner)-->(:Registration)-->(p:Presentation)<--(r:Resource)
    WHERE NOT (l)-->(r) RETURN l.id, p.id, r.id"""


def resources(recommendations):
    return [row.resource for row in recommendations]


@pytest.mark.parametrize("situation", SITUATIONS)
def test_with_little_history_a_simple_ranker_answers_in_full_and_says_so(graph, tmp_path, situation):
    tables, pace = SITUATIONS[situation]
    graph.etl(write(tmp_path, **{"resources": catalogue(12)} | tables))
    summary = graph.embed("default")["default"]
    everyone = list(graph.recommend_all(99, reasons=True))
    assert sorted(row[:3] for row in everyone) == sorted(rows(graph, UNOPENED))
    assert all(row.reason and abs(row.score) < 99 for row in everyone)

    learner, presentation, resource, *_ = min(everyone, key=lambda row: (row.presentation, row.rank))
    answer = graph.recommend(learner, 99, presentation=presentation)
    assert [row for row in everyone if row[:2] == (learner, presentation)] == nearly(answer)
    if situation in SMALL_CLASSES:
        assert "fewer than 5 active learners" in answer.notes[-1]
    ranker = "blend" if situation in SMALL_CLASSES else re.match(TOO_LITTLE, answer.notes[-1])[1]
    assert f"{pace}, {'' if situation in SMALL_CLASSES else ranker}" in summary
    assert ("has events with no times" in answer.notes[0]) == (pace == "catch-up")
    assert graph.explain(learner, resource, presentation=presentation).ranker == ranker
    assert graph.recommend(learner, revisit=True, as_of=day(2))


def test_a_second_run_starts_with_what_the_first_started_with(graph, tmp_path):
    backwards = [(who, f"r{11 - int(what[1:])}", when) for who, what, when in studying(20, 24, start=-100, name="o")]
    tables = {"presentations": RUNS, "enrolments": NEWCOMERS, "events": events(backwards, "C,old")}
    graph.etl(write(tmp_path, resources=catalogue(12), **tables))
    graph.embed("default")
    assert set(resources(graph.recommend("l0", 3))) <= {"r11", "r10", "r9", "r8"}


@pytest.fixture
def taught(graph, tmp_path):
    """A class of 12, whose latest visit is on day 7."""
    concepts = "resource,concepts r0,k r1,k"
    graph.etl(
        write(tmp_path / "taught", resources=catalogue(8), more_resources=concepts, events=events(studying(12, 8)))
    )
    graph.embed("default", transd=TransdSettings(epochs=1))
    return graph


def test_what_is_loaded_after_training_takes_part_at_once(taught, tmp_path):
    before = taught.recommend("l0")
    rush = [(f"l{who}", "hot", 8) for who in range(1, 12)]
    later = write(
        tmp_path / "later",
        resources="resource,course hot,C cold,C",
        events=events([*rush, ("l0", before[0].resource, 8), ("new", "r0", 8)]),
    )
    taught.etl(later)
    after = taught.recommend("l0", 99)
    assert set(resources(after)) == {"hot", "cold", *resources(before[1:])}
    assert after[0].resource == "hot"
    assert "85% of the 13 learners who were active in your class in the 3 days to Tue 13 Jan 2026" in str(
        taught.explain("l0", "hot").contributions
    )
    assert len(taught.recommend("new", 99)) == 9

    taught.etl(write(tmp_path / "untimed", events="learner,resource,course a,x,D b,y,D c,y,D d,y,D e,y,D"))
    assert "`blend` answered in D, as no class was catch-up at training" in taught.recommend("a").notes[-1]


def test_a_stored_pulse_is_used_until_the_facts_or_the_course_vectors_change(taught, tmp_path):
    def ask():
        return Recommender(taught.database).for_learner("l0", None, Request())  # with nothing cached

    def spoil():
        assert taught.database.write("MATCH (p:_Pulse) SET p.content = $junk RETURN p.id", junk=b"junk")

    stored = ask()
    taught.database.write("MATCH (p:_Pulse) DELETE p")
    assert ask() == stored
    spoil()
    with pytest.raises(ValueError, match="pickle"):
        ask()
    for change in (
        lambda: taught.etl(write(tmp_path / "later", events=events([("l1", "r7", 7)]))),
        lambda: taught.cypher("MATCH (r:Resource {id: 'r7'}) SET r.name = 'Seven'", write=True),
        lambda: taught.embed("transd", seed=1, transd=TransdSettings(epochs=1)),
    ):
        spoil()
        change()
        assert ask() == ask()
    assert "Seven" in [row.title for row in ask()]
    assert rows(taught, "MATCH (p:_Pulse) RETURN p.id") == [("C",)]
    erase(taught.database)
    assert rows(taught, "MATCH (n) RETURN n") == []


def test_a_service_answers_a_busy_class_while_its_pulse_is_taken_unless_the_syllabus_changed(
    taught, tmp_path, monkeypatch
):
    def with_nothing_kept():
        return Recommender(taught.database).for_learner("l0", None, Request(99))

    taught.database.start_unattended()
    before, threads = taught.recommend("l0", 99), set(threading.enumerate())
    stored = rows(taught, "MATCH (p:_Pulse) RETURN p.source")
    crowd = events([(f"new{who}", before[-1].resource, 7) for who in range(30)])
    monkeypatch.setattr(keeper, "BUSY", math.inf)
    with keeper._ONE_AT_A_TIME:
        taught.etl(write(tmp_path / "crowd", events=crowd))
        assert taught.recommend("l0", 99) == before
    for thread in set(threading.enumerate()) - threads:
        if "hand_over" in thread.name:
            thread.join()
    assert rows(taught, "MATCH (p:_Pulse) RETURN p.source") != stored, "it was taken before anyone asked again"
    assert taught.recommend("l0", 99) == with_nothing_kept() != before
    with keeper._ONE_AT_A_TIME:
        taught.etl(write(tmp_path / "more", resources="resource,course extra,C"))
        assert "extra" in [row.resource for row in taught.recommend("l0", 99)]


def test_what_was_read_is_freed_when_the_graph_changes_with_no_help_from_the_collector(taught, tmp_path):
    def held_after_asking():
        for method in "default", "popular":
            taught.recommend("l0", method=method)
        return sum(type(each) in (Pulse, Cohort) for each in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        at_first = held_after_asking()
        taught.etl(write(tmp_path / "later", events=events([("l1", "r7", 7)])))
        assert held_after_asking() == at_first >= 2
    finally:
        gc.enable()


def test_nothing_closed_or_yet_to_open_is_listed_or_explained_however_popular(taught, tmp_path):
    dates = f"resource,opens,closes r0,,{day(3)} r1,{day(3)},{day(30)} r2,{day(6)}, r3,{day(20)},"
    taught.etl(write(tmp_path / "dated", resources=dates))
    for as_of, available in ((None, {"r1", "r2"}), (day(2), {"r0"}), (day(35), {"r2", "r3"})):
        listed = resources(taught.recommend_all(99, revisit=True, as_of=as_of))
        assert set(listed) == available | {"r4", "r5", "r6", "r7"}
        with pytest.raises(InputError, match="is closed, or not open yet"):
            taught.explain("l0", min({"r0", "r1"} - available), as_of=as_of)


def test_a_long_lived_process_drops_a_resource_when_it_closes(graph, tmp_path, monkeypatch):
    def offered(minutes):
        monkeypatch.setattr(time, "time", lambda: hour.timestamp() + 60 * minutes)
        return [{row.resource for row in graph.recommend("me", method=each)} for each in ("default", "popular")]

    hour = datetime.now(UTC).replace(minute=0, second=0, microsecond=0)
    half_past = f"{hour:%Y-%m-%dT%H}:30"
    resources = f"resource,course,opens,closes seen,C,, closing,C,,{half_past} opening,C,{half_past},"
    graph.etl(write(tmp_path, resources=resources, events=f"learner,resource,time me,seen,{hour.date()}"))
    graph.embed("default", transd=TransdSettings(epochs=1))
    assert (offered(29), offered(31)) == ([{"closing"}] * 2, [{"opening"}] * 2)


def test_with_only_exercises_it_points_to_practice(graph, tmp_path):
    graph.etl(write(tmp_path, answers="learner,exercise,correct me,q,1"))
    with pytest.raises(NotReadyError, match="learngraph practice"):
        graph.recommend("me")


def test_a_model_that_cannot_be_trained_does_not_stop_those_after_it(graph, tmp_path):
    graph.etl(write(tmp_path, events="learner,resource me,x you,y"))
    with pytest.raises(UnsupportedError, match=r"(?s)gcn cannot be trained.*published: .*default"):
        graph.embed("gcn", "default", transd=TransdSettings(epochs=1))
    assert [row.resource for row in graph.recommend("me")] == ["y"]


def test_what_is_open_goes_by_the_clock_for_a_class_that_is_going_on(graph, tmp_path):
    def offered(latest):
        erase(graph.database)
        then, soon = latest - timedelta(1), latest + timedelta(2)
        resources = f"resource,course,opens,closes seen,C,, closed-since,C,,{soon} opened-since,C,{soon},"
        visits = f"learner,resource,time me,seen,{then} other,seen,{latest}"
        graph.etl(write(tmp_path, resources=resources, events=visits))
        graph.embed("default")
        [agreed] = {row.resource for method in ("default", "popular") for row in graph.recommend("me", method=method)}
        return agreed

    assert offered(date.today() - timedelta(5)) == "opened-since"
    assert offered(date.today() - timedelta(400)) == "closed-since", "an old export is answered as when it was cut"


def test_one_mistyped_year_changes_nobody_elses_list(graph, tmp_path):
    graph.etl(write(tmp_path / "right", resources=catalogue(12), events=events(studying(20, 16))))
    graph.embed("default")
    expected = graph.recommend("l3").rows
    graph.etl(write(tmp_path / "wrong", events="learner,resource,time l0,r0,2126-01-12"))
    assert graph.recommend("l3").rows == expected
