"""The baselines, on cases small enough to work by hand."""

from math import sqrt

import numpy as np
import pytest
from cohorts import cohort_of
from hypothesis import given
from hypothesis import strategies as st
from support import write

from learngraph.recommend import baselines
from learngraph.recommend.baselines import Ease, ItemCf, Popular, UserCf
from learngraph.recommend.results import Request

COHORT = cohort_of("a", "ab", "abc", "d")


def scores(baseline, learner):
    return {"abcd"[at]: score for at, score, _ in baseline(None, COHORT).for_one(learner, Request())}


@pytest.mark.parametrize(
    ("baseline", "expected"),
    [
        (Popular, {"b": 2 / 4, "c": 1 / 4, "d": 1 / 4}),
        (ItemCf, {"b": 2 / sqrt(3 * 2), "c": 1 / sqrt(3), "d": 0}),
        (UserCf, {"b": 1, "c": (1 / sqrt(3)) / (1 / sqrt(2) + 1 / sqrt(3)), "d": 0}),
    ],
)
def test_scores_by_hand(baseline, expected):
    assert scores(baseline, "l0") == pytest.approx(expected, abs=1e-4)
    assert scores(baseline, "newcomer") == {"a": 0.75, "b": 0.5, "c": 0.25, "d": 0.25}


def test_user_cf_listens_to_the_nearest_only(monkeypatch):
    monkeypatch.setattr(baselines, "NEIGHBOURS", 1)
    assert scores(UserCf, "l0") == {"b": 1, "c": 0, "d": 0}


@given(st.lists(st.text("abcd", min_size=1), min_size=1, max_size=8))
def test_ease_is_a_ridge_regression_of_each_resource_on_the_others(opened):
    cohort = cohort_of(*opened)
    ease, x = Ease(None, cohort), cohort.opened.toarray()
    for target in range(4):
        others = np.delete(x, target, axis=1)
        ridge = np.linalg.solve(others.T @ others + baselines.EASE_PENALTY * np.eye(3), others.T @ x[:, target])
        assert ease.weights.toarray()[:, target] == pytest.approx(np.insert(ridge, target, 0))


def test_ease_leaves_out_the_least_opened_of_too_many(monkeypatch):
    monkeypatch.setattr(baselines, "EASE_RESOURCES", 2)
    weights = Ease(None, cohort_of("bd", "bd", "abd", "c")).weights.toarray()
    assert np.argwhere(weights).tolist() == [[1, 3], [3, 1]]


@pytest.mark.parametrize(
    ("baseline", "reason"),
    [
        (Popular, "Opened by 6 of the 9 active learners."),
        (UserCf, "Opened by 6 of the 7 learners most like you."),
        (ItemCf, "You opened “A”. Of the 8 learners who opened that, 6 also opened this."),
        (Ease, "You opened “A”. Of the 8 learners who opened that, 6 also opened this."),
    ],
)
def test_reasons_count_five_learners_or_more(baseline, reason):
    first, *others = baseline(None, cohort_of("a", *["ab"] * 6, "ac", "d")).for_one("l0", Request())
    assert first.reason == reason
    assert [pick.reason for pick in others] == ["It is part of the course."] * 2


def test_trending_counts_first_opens_in_the_latest_seven_days_with_no_training(graph, tmp_path):
    old = [f"l{n},old,2026-03-{day}" for n in range(8) for day in ("03", "10")]
    new = [f"l{n},new,2026-03-04" for n in range(5)]
    graph.etl(write(tmp_path, events=" ".join(["learner,resource,time", *old, *new, "me,mine,2026-01-01 l9,old,"])))
    assert [(row.resource, row.score, row.reason) for row in graph.recommend("me", method="trending")] == [
        ("new", 0.5, "Opened for the first time by 5 learners in the course's latest seven days."),
        ("old", 0, "Opened by 9 of the 10 active learners."),
    ]


def test_a_resource_known_only_from_staff_activity_is_not_offered(graph, tmp_path):
    events = "learner,resource,course me,seen,C mate,shared,C teacher,answers,C"
    graph.etl(write(tmp_path, resources="resource,course unopened,C", events=events), staff="teacher")
    assert {row.resource for row in graph.recommend("me", method="popular")} == {"shared", "unopened"}
