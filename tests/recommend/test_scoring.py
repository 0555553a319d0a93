"""PLRec-KL's formulas, on cases small enough to work by hand."""

from math import sqrt

import numpy as np
import pytest
from cohorts import cohort_of
from hypothesis import given
from hypothesis.extra.numpy import arrays
from scipy import sparse

from learngraph.embed.plrec.styles import fit_styles
from learngraph.ontology.model import Model
from learngraph.recommend.plrec.association import Association
from learngraph.recommend.plrec.matching import Matches, match_in_arrays
from learngraph.recommend.plrec.scoring import PlrecScorer
from learngraph.recommend.results import Request

TWO_STYLES = fit_styles(np.array([[1.0, 0, 0, 0, 0, 0]] * 11 + [[0, 0, 0, 1.0, 0, 0]] * 10), 2, seed=0)
MODEL = Model("plrec", {"activity_types": {}}, TWO_STYLES.to_arrays())


def ranked(cohort, learner, support, styles=None, matched=10, **request):
    matches = Matches(np.array([support]), np.array([matched]), np.array([True]))
    [picks] = PlrecScorer(MODEL, cohort, styles or {}).rank([learner], matches, Request(**request))
    return [("abcd"[resource], score, reason) for resource, score, reason in picks]


def test_interest_is_the_sum_of_cosine_times_confidence():
    # a: 4 learners, b: 3, c: 2, d: 1. Together: a and c 2, b and c 1, a and d 1.
    cohort = cohort_of("ab", "abc", "ac", "b", "ad")
    c, d = ranked(cohort, "l0", [1, 1, 1, 1])
    assert c[:2] == ("c", pytest.approx(2 / sqrt(4 * 2) * 2 / 4 + 1 / sqrt(3 * 2) * 1 / 3, abs=1e-4))
    assert d[:2] == ("d", 1 / sqrt(4 * 1) * 1 / 4)


@given(arrays(bool, (6, 5)))
def test_interest_agrees_with_the_formula_written_out(opened):
    sets = [set(np.flatnonzero(column)) for column in opened.T]

    def term(i, j):
        both = len(sets[i] & sets[j])
        return both and both / sqrt(len(sets[i]) * len(sets[j])) * both / len(sets[i])

    expected = [[sum(term(i, j) for i in np.flatnonzero(row) if i != j) for j in range(5)] for row in opened]
    matrix = sparse.csr_array(opened.astype(float))
    assert Association(matrix).interest(matrix) == pytest.approx(np.array(expected))


def test_only_the_learners_own_style_counts():
    cohort = cohort_of("a", *["ab"] * 5, *["ac"] * 7)
    styles = {f"l{n}": "visual" if n < 6 else "communicational" for n in range(13)}
    assert ranked(cohort, "l0", [9, 6, 7, 0])[0][0] == "c"
    assert ranked(cohort, "l0", [9, 6, 7, 0], styles)[0] == (
        "b",
        pytest.approx(5 / sqrt(6 * 5) * 5 / 6, abs=1e-4),
        "You opened “A”, and 83% of the learners with your visual style who did also opened this. Opened by 6 of the 10 learners most like you.",
    )


def test_what_no_matched_learner_opened_only_fills_the_list():
    cohort = cohort_of("a", "ab", "ab", "ac")
    assert [(resource, score > 0) for resource, score, _ in ranked(cohort, "l0", [1, 0, 1, 0])] == [
        ("c", True),
        ("b", False),
        ("d", False),
    ]


def test_a_learner_with_no_activity_gets_what_the_matched_learners_used():
    picks = ranked(cohort_of("ab", "c"), "newcomer", [2, 9, 0, 2], k=3)
    assert [pick[:2] for pick in picks] == [("b", 0.9), ("a", 0.2), ("d", 0.2)]


def test_a_reason_is_the_same_whether_a_handful_of_learners_opened_it_or_none():
    picks = ranked(cohort_of(*["a"] * 5, *["ab"] * 4), "l0", [8, 4, 0, 0], matched=8)
    assert [reason for *_, reason in picks] == ["It is part of the course."] * 3


def test_matching_takes_the_nearest_by_cosine_and_never_the_learner():
    cohort = cohort_of("a", "b", "bc", "d")
    vectors = {
        name: np.array(vector, dtype=np.float32)
        for name, vector in {"l0": [1, 0], "l1": [90, 10], "l2": [0.2, 0.1], "l3": [1, 1.1]}.items()
    }
    support, matched, similar = match_in_arrays(cohort, ["l0", "unknown"], vectors, vectors, 2)
    assert (support.tolist(), matched.tolist(), similar.tolist()) == (
        [[0, 2, 1, 0], [1, 2, 1, 1]],
        [2, 4],
        [True, False],
    )
    assert match_in_arrays(cohort, ["l0"], vectors, vectors, 4).support.tolist() == [[0, 2, 1, 1]]
