"""Each figure on a case worked by hand, or against scikit-learn."""

from math import inf, log2, nan, sqrt

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from learngraph.evaluate.click_metrics import best_threshold, mark_clicks
from learngraph.evaluate.groups import without_the_small
from learngraph.evaluate.list_metrics import coverage, mark_each, means


def pairs(**resources):
    """For each learner, a letter for each resource, in order of rank."""
    rows = [(who, "P", letter, rank) for who, word in resources.items() for rank, letter in enumerate(word, start=1)]
    return pl.DataFrame(rows, ["learner", "presentation", "resource", "rank"], orient="row")


def test_lists_by_hand():
    hidden, lists = (
        pairs(long="abcd", none="a", short="bz", unanswered="a"),
        pairs(long="abc", none="xyza", short="abc"),
    )
    assert mark_each(hidden.drop("rank"), lists, 3).select(
        "ndcg", "precision", "recall", "f1"
    ).to_numpy() == pytest.approx(
        np.array([[1, 1, 3 / 4, 6 / 7], [0] * 4, [(1 / log2(3)) / (1 + 1 / log2(3)), 1 / 3, 1 / 2, 2 / 5], [0] * 4])
    )


@settings(max_examples=25)
@given(st.permutations("abcdefgh"), st.sets(st.sampled_from("abcdefgh"), min_size=1), st.integers(1, 12))
def test_ndcg_is_scikit_learns(order, hidden, k):
    expected = metrics.ndcg_score([[letter in hidden for letter in order]], [range(8, 0, -1)], k=k)
    assert mark_each(pairs(l=hidden), pairs(l=order), k)["ndcg"].item() == pytest.approx(expected)


def test_an_interval_is_as_wide_as_the_learners_and_not_their_lists_allow():
    marks = pl.DataFrame({"learner": range(400), "hit": [0.0, 1.0] * 200})
    half = 1.96 * 0.5 / sqrt(400)
    for rows in (marks, pl.concat([marks] * 9)):
        assert list(means(rows, ["hit"]).values()) == pytest.approx([0.5, 0.5 - half, 0.5 + half], abs=0.006)


def test_coverage_counts_a_resource_once_and_lies_within_its_interval():
    lists = pairs(**{f"l{n}": "ab" for n in range(9)}, one="bc", other="ad")
    figure, low, high = coverage(lists, catalogue=10).values()
    assert low < figure == 0.4 < high


def test_a_handful_of_learners_gets_no_interval():
    assert list(means(pl.DataFrame({"learner": range(9), "hit": 1.0}), ["hit"]).values()) == pytest.approx(
        [1, nan, nan], nan_ok=True
    )


@pytest.mark.parametrize(("sizes", "shown"), [((10, 20), "ab"), ((1, 19), ""), ((1, 19, 30), "c"), ((5, 5, 10), "c")])
def test_a_small_group_is_neither_shown_nor_the_only_one_missing(sizes, shown):
    groups = [group for group, size in zip("abc", sizes, strict=False) for _ in range(size)]
    lists = pl.DataFrame({"group": groups}).with_row_index("learner")
    assert set(without_the_small(lists)["group"]) == set(shown)


def clicks(rows):
    return pl.DataFrame(rows, {"learner": pl.Int64, "score": pl.Float64, "opened": pl.Boolean}, orient="row")


def test_the_threshold_is_the_one_that_is_right_most_often():
    # From 0.9, 0.7, 0.4 and 0.1, it is right 4, 5, 4 and 3 times of 6.
    rows = [(0, 0.9, True), (0, 0.7, True), (0, 0.7, True), (0, 0.7, False), (0, 0.4, False), (0, 0.1, False)]
    assert best_threshold(clicks(rows)) == 0.7


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 3), *[st.sampled_from([-inf, 0.1, 0.5, 2])] * 2), min_size=1))
def test_click_figures_are_scikit_learns(draws):
    rows = clicks([row for who, one, other in draws for row in ((who, one, True), (who, other, False))])
    found, truth, called = mark_clicks(rows, 0.5), rows["opened"], rows["score"] >= 0.5
    assert [found[name] for name in ("auc", "f1", "accuracy", "precision", "recall")] == pytest.approx(
        [
            metrics.roc_auc_score(truth, rows["score"].clip(-1)),
            metrics.f1_score(truth, called),
            metrics.accuracy_score(truth, called),
            metrics.precision_score(truth, called, zero_division=0),
            metrics.recall_score(truth, called),
        ]
    )
