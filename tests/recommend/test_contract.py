"""What every method promises, on the sample and on what is loaded after training."""

import re
from collections import defaultdict

import pytest
from support import BRIEF, empty, nearly, rows, write

import learngraph
from learngraph.cypher.embedded.java import VERSION
from learngraph.recommend.methods import BASELINES, METHODS, Builder
from learngraph.recommend.results import Request

pytestmark = pytest.mark.parametrize("method", [*METHODS, *BASELINES])
PLACE = "PY101,2026-spring"
RUN = "PY101/2026-spring"
EVERYTHING = 10_000


@pytest.fixture(scope="module")
def served(running, small_sample, tmp_path_factory):
    """After training come three learners, two resources, a course with no activity and one with little."""
    with empty(running(VERSION)) as graph:
        graph.etl(small_sample)
        graph.embed(**BRIEF)
        resources = [resource for [resource] in rows(graph, "MATCH (r:Resource) RETURN r.id ORDER BY r.position")]
        opened = {"active": resources[:3], "done": [*resources, "fresh", "bare"]}
        events = (f"{learner},{each},{PLACE},2026-03-01" for learner, some in opened.items() for each in some)
        later = write(
            tmp_path_factory.mktemp("later"),
            resources="resource,course,chapter,concepts fresh,PY101,first-steps,printing bare,PY101,, one,NEW,, two,NEW,,"
            " intro,TINY,, seen,TINY,, unseen,TINY,,",
            enrolments=f"learner,course,presentation idle,{PLACE} pioneer,NEW,",
            events=f"learner,resource,course,presentation,time {' '.join(events)}"
            " shy,intro,TINY,, keen,intro,TINY,, keen,seen,TINY,, third,intro,TINY,,",
        )
        graph.etl(later)
        yield graph


def unopened(graph, learner):
    query = """MATCH (r:Resource)-[:BELONGS_TO]->(:Presentation {id: $run})
        WHERE NOT (:Learner {id: $learner})-[:INTERACTED_WITH]->(r) RETURN r.id ORDER BY r.id"""
    return [resource for [resource] in rows(graph, query, run=RUN, learner=learner)]


def as_by(method, recommendations):
    return nearly(recommendations) if method == "default" else list(recommendations)


def resources(recommendations):
    return [row.resource for row in recommendations]


@pytest.mark.parametrize("learner", ["s122", "active", "idle"])
def test_a_list_is_ranked_explained_and_unopened_for_known_new_and_inactive_learners(served, method, learner):
    found = served.recommend(learner, 7, method=method)
    assert [row.rank for row in found] == [1, 2, 3, 4, 5, 6, 7]
    assert set(resources(found)) <= set(unopened(served, learner))
    assert [row.score for row in found] == sorted((row.score for row in found), reverse=True)
    assert found[0].score > found[-1].score
    assert all(row.reason for row in found)


@pytest.mark.parametrize("learner", ["s122", "active", "idle"])
def test_k_above_the_number_of_candidates_gives_each_once_and_new_resources_too(served, method, learner):
    found = resources(served.recommend(learner, EVERYTHING, method=method))
    assert sorted(found) == unopened(served, learner)
    assert {"fresh", "bare"} <= set(found)


@pytest.mark.parametrize("types", [["VIDEO"], ["video", "Forum"]])
def test_a_list_of_some_types_is_full_while_any_remain_and_the_same_in_all(served, method, types):
    query = "MATCH (r:Resource)-[:HAS_TYPE]->(type) WHERE type.id IN $types RETURN r.id"
    of_type = {resource for [resource] in rows(served, query, types=[each.lower() for each in types])}
    everyone = list(served.recommend_all(3, method=method, types=types, presentation=RUN, reasons=True))
    assert {row.presentation for row in everyone} == {RUN}
    for learner in ("s122", "active", "idle"):
        remaining = of_type.intersection(unopened(served, learner))
        assert set(resources(served.recommend(learner, EVERYTHING, method=method, types=types))) == remaining
        best = served.recommend(learner, 3, method=method, types=types)
        assert len(remaining.intersection(resources(best))) == 3
        assert [row for row in everyone if row.learner == learner] == as_by(method, best)


def test_picks_point_into_the_resources_in_course_order_as_evaluation_takes_them(served, method):
    builder = Builder(served.database)
    assert list(builder.build(method, RUN).resources(Request())) == builder.pull_cohort(RUN, chapters=False).resources


def test_a_new_course_that_nobody_has_opened_is_served(served, method):
    assert sorted(resources(served.recommend("pioneer", method=method))) == ["one", "two"]


def test_in_a_class_of_three_no_reason_tells_what_the_others_did(served, method):
    reasons = {row.resource: row.reason for row in served.recommend("shy", method=method)}
    assert reasons.keys() == {"seen", "unseen"}
    assert not re.search(r"(?i)learner|other|nobody|(been|not) opened|opened by", " ".join(reasons.values()))


def test_in_a_class_of_three_every_method_gives_the_untrained_list(served, method):
    answer = served.recommend("shy", method=method)
    assert answer == served.recommend("shy", method="default")
    assert "fewer than 5 active learners" in answer.notes[0]


def test_whoever_has_seen_everything_gets_a_note_or_can_revisit(served, method):
    answer = served.recommend("done", method=method)
    assert (answer.rows, "--revisit" in answer.notes[0]) == ([], True)
    again = served.recommend("done", EVERYTHING, method=method, revisit=True)
    assert sorted(resources(again)) == unopened(served, "idle")


def test_the_order_is_the_same_on_a_new_connection_and_at_any_k(served, method):
    settings = served.database.settings
    with learngraph.connect(uri=settings.uri, password=settings.password) as other:
        for learner in ("s122", "active", "idle"):
            assert other.recommend(learner, 5, method=method).rows == served.recommend(learner, 25, method=method)[:5]


@pytest.mark.parametrize("revisit", [False, True])
def test_all_has_no_duplicates_and_gives_each_learner_what_they_get_alone(served, method, revisit):
    lists = defaultdict(list)
    for row in served.recommend_all(method=method, revisit=revisit, reasons=True):
        lists[row.learner].append(row)
    assert all(len({(row.presentation, row.resource) for row in own}) == len(own) for own in lists.values())
    for learner in ["active", "idle", "done", "pioneer", *sorted(lists)[::12]]:
        alone = served.recommend(learner, method=method, revisit=revisit)
        assert sorted(lists[learner]) == as_by(method, sorted(alone))
