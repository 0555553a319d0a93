"""Restrictions, finished work, hidden material and small classes, for every method and every kind of result."""

import json
from datetime import date

import polars as pl
import pytest
from schools import day
from support import BRIEF, empty, write

from learngraph import InputError
from learngraph.cypher.embedded.java import VERSION
from learngraph.recommend.methods import BASELINES, METHODS

ALL_METHODS = [*METHODS, *BASELINES]
YEAR_2100 = 4_102_444_800
RESTRICTIONS = {
    "group-a": {"group": "A"},
    "not-group-a": {"not": {"group": "A"}},
    "after-intro": {"opened": "intro"},
    "after-quiz": {"completion": "quiz", "states": ["pass"]},
    "passed": {"grade": "essay", "min": 50},
    "future": {"any": [{"from": YEAR_2100}, False]},
    "unknown": {"not": None},
    "lifted": True,
}
UNRESTRICTED = {"intro", "quiz", "script", "lifted"}
EXPECTED = {
    "ann": {"group-a", "after-intro", "after-quiz", "passed", "script", "lifted"},
    "bob": {"not-group-a"} | UNRESTRICTED,
    "cat": UNRESTRICTED,
}
"""Ann opened the intro, finished the quiz and passed the essay. Bob is in group B, and Cat's groups are unknown."""


def write_items(file, column, ids, **columns):
    rows = [
        {column: f"{column[0]}:{id}" if column == "exercise" else id, "course": "C", "title": f"Title {id}"}
        | {"hidden": id == "secret", "restriction": json.dumps(RESTRICTIONS[id]) if id in RESTRICTIONS else None}
        | {"chapter": id, "concepts": f"{id}-topic|common"}
        | {name: values.get(id) for name, values in columns.items()}
        for id in ids
    ]
    pl.DataFrame(rows).write_csv(file)


@pytest.fixture(scope="module")
def school(running, tmp_path_factory):
    """Six classmates opened and answered everything in C. SMALL has seven registrations, but four that count."""
    ids, peers = ["secret", "intro", "quiz", "script", *RESTRICTIONS], [f"peer{index}" for index in range(6)]
    visits = [f"{peer},{id},{day(index // 3)}" for peer in peers for index, id in enumerate(ids)]
    answers = [f"{peer},e:{id},1" for peer in peers for id in ids]
    small = [f"{learner},u0,{day(0)}" for learner in ("me", "mate", "third", "fourth", "left")]
    directory = write(
        tmp_path_factory.mktemp("school"),
        enrolments=f"""learner,course,groups,withdrawn ann,C,A, bob,C,B, cat,C,, dan,C,, idle,SMALL,, idle2,SMALL,,
            left,SMALL,,{day(1)}""",
        events=" ".join(["learner,resource,time", *visits, *small, f"ann,intro,{day(2)} bob,secret,{day(2)}"]),
        answers=" ".join(["learner,exercise,correct", *answers, "bob,e:secret,0 ann,e:intro,1 me,x0,0 mate,x0,1"]),
        completions=f"learner,resource,finished,state,time ann,quiz,1,pass,{day(2)} bob,quiz,0,fail,{day(2)}",
        assessments="assessment,course essay,C",
        submissions=f"learner,assessment,score,time ann,essay,50,{day(2)} bob,essay,49,{day(2)}",
        small_resources="resource,course,chapter,position,concepts "
        + " ".join(f"u{index},SMALL,c{index // 2},{index},k{index % 3}" for index in range(8)),
        small_exercises="exercise,course,concepts x0,SMALL,k0 x1,SMALL,k0 x2,SMALL,k1",
    )
    urls = {"script": "javascript:alert(1)", "lifted": "HTTPS://lms.example/1"}
    write_items(directory / "resources.csv", "resource", ids, url=urls)
    write_items(directory / "exercises.csv", "exercise", ids)
    with empty(running(VERSION)) as graph:
        graph.etl(directory)
        graph.embed(**BRIEF)
        yield graph


def get_ids(rows):
    return {row.resource for row in rows}


@pytest.mark.parametrize("method", ALL_METHODS)
def test_lists_hold_exactly_what_each_learner_may_open(school, method):
    all_rows = list(school.recommend_all(99, method=method, course="C", reasons=True))
    for learner, expected in EXPECTED.items():
        assert get_ids(school.recommend(learner, 99, method=method)) == expected
        assert get_ids(row for row in all_rows if row.learner == learner) == expected
        assert len(expected & get_ids(school.recommend(learner, 3, method=method))) == 3
    assert get_ids(school.recommend("ann", 99, method=method, revisit=True)) == EXPECTED["ann"] | {"intro", "quiz"}
    assert {row.url for row in all_rows} == {None, "HTTPS://lms.example/1"}


@pytest.mark.parametrize("method", ALL_METHODS)
def test_reasons_name_no_hidden_or_restricted_resource_that_the_learner_opened(school, method):
    reasons = " ".join(row.reason for row in school.recommend_all(99, method=method, revisit=True, reasons=True))
    assert not [id for id in ("secret", "future", "unknown") if f"Title {id}" in reasons]


def test_chapters_follow_their_resources(school):
    for learner, expected in EXPECTED.items():
        assert get_ids(school.recommend(learner, 99, chapters=True)) == {f"C/{id}" for id in expected}


def test_as_of_ignores_later_events_completions_and_scores(school):
    assert get_ids(school.recommend("ann", 99, as_of=day(2), revisit=True)) <= UNRESTRICTED | {"group-a"}
    assert get_ids(school.recommend("ann", 99, as_of=day(2))) == UNRESTRICTED | {"group-a"}
    assert get_ids(school.recommend("ann", 99, as_of=date(2100, 1, 2))) == EXPECTED["ann"] | {"future"}


def test_explain_refuses_a_restricted_resource_and_ranks_a_finished_one_as_revisited(school):
    with pytest.raises(InputError, match="restriction that bob is not known to meet"):
        school.explain("bob", "group-a")
    assert "--revisit" in school.explain("ann", "quiz").notes[-1]
    assert "secret" not in str(school.explain("bob", "intro"))


def test_mastery_practice_and_path_offer_only_available_items(school):
    available = {f"e:{id}" for id in EXPECTED["bob"]}
    assert {row.exercise for row in school.mastery("bob")} == available | {"e:secret"}
    assert {row.exercise for row in school.practice("bob", 99)} <= available
    for id in "secret", "group-a":
        assert {(step.resource, step.exercise) for step in school.path("bob", f"{id}-topic")} <= {(None, None)}
    [step] = school.path("ann", "group-a-topic")
    assert (step.resource, step.exercise) == ("group-a", "e:group-a")
    assert "secret-topic" not in str(school.profile("bob"))


def test_similar_returns_only_what_is_open_to_all(school):
    for kind, prefix in ("resource", ""), ("exercise", "e:"), ("chapter", "C/"):
        ids = {row.id for row in school.similar(kind, f"{prefix}intro", 99) if not row.id.startswith(("u0", "x", "S"))}
        ids -= {f"u{index}" for index in range(8)}
        assert ids == {prefix + id for id in UNRESTRICTED - {"intro"}}
        assert len(school.similar(kind, f"{prefix}intro", 3)) == 3


def test_a_presentation_without_restrictions_reads_no_learner_state(school, monkeypatch):
    def count_queries(learner):
        school.recommend(learner, method="popular")
        queries, read = [], school.database.read
        with monkeypatch.context() as patch:
            patch.setattr(school.database, "read", lambda text, **values: queries.append(text) or read(text, **values))
            school.recommend(learner, method="popular")
        return sum("completion" in text or "restriction" in text for text in queries)

    assert (count_queries("me"), count_queries("ann")) == (0, 1)


def test_each_post_is_evaluated_at_once(school):
    for resource, is_expected in ("script", False), ("intro", True):
        school.add(events=[{"learner": "dan", "resource": resource}])
        for method in "default", "popular":
            assert ("after-intro" in get_ids(school.recommend("dan", 99, method=method))) == is_expected


def test_in_a_small_class_classmates_change_no_result_even_after_training(school, tmp_path):
    def collect_results():
        lists = {method: school.recommend("me", method=method) for method in ALL_METHODS}
        assert all(len(each) == 7 and "fewer than 5 active learners" in each.notes[0] for each in lists.values())
        all_rows = [row for row in school.recommend_all(method="ease", reasons=True) if row.learner == "me"]
        assert all_rows == lists["ease"].rows
        chapters, practice = school.recommend("me", chapters=True), school.practice("me")
        assert (get_ids(chapters), practice[:]) == ({"SMALL/c1", "SMALL/c2", "SMALL/c3"}, [])
        similar = [row for row in school.similar("resource", "u0", 99) if row.id.startswith("u")]
        return lists, chapters, school.explain("me", "u6"), school.mastery("me"), school.path("me", "k0"), similar

    expected = collect_results()
    assert expected[0]["popular"][0].resource != "u7"
    visits = " ".join(f"{learner},u7,{day(40)}" for learner in ("mate", "third", "fourth", "left"))
    school.etl(write(tmp_path, events=f"learner,resource,time {visits}", answers="learner,exercise,correct mate,x1,0"))
    assert collect_results() == expected
    school.embed(**BRIEF)
    assert collect_results() == expected
    with pytest.raises(InputError, match="fewer than 5"):
        school.similar("resource", "u0", method="plrec")

    school.etl(write(tmp_path / "fifth", events=f"learner,resource,time idle,u7,{day(40)}"))
    assert school.recommend("me", method="popular")[0].resource == "u7"
