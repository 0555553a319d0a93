"""Preferences, the fusion and its reasons, on cases small enough to work by hand."""

from math import nan, sqrt

import numpy as np
import pytest
from scipy import sparse

from learngraph.ontology import Label
from learngraph.recommend.cohort import Cohort
from learngraph.recommend.outline import Outline
from learngraph.recommend.results import Request, Resource
from learngraph.recommend.transd.fusion import Fusion
from learngraph.recommend.transd.material import Material
from learngraph.recommend.transd.preferences import chapter_preferences, resource_preferences
from learngraph.recommend.transd.scoring import TransdScorer


def matrix(rows):
    return sparse.csr_array(np.array(rows, dtype=float))


def outline(progress, is_video, durations):
    return Outline(matrix([progress]), np.array(is_video, dtype=bool), np.array(durations, dtype=float), [], [], {})


@pytest.mark.parametrize(
    ("dominant", "resources", "chapter"), [("video", [0.7, 0.1], 0.8), ("text", [0.35, 0.2], 0.55)]
)
def test_the_papers_example_of_preferences(dominant, resources, chapter):
    studied = outline([0.7, 0.2], [1, 0], [nan, nan])
    assert resource_preferences(studied, dominant).toarray()[0] == pytest.approx(resources)
    assert chapter_preferences(studied, matrix([[1], [1]]), dominant).toarray()[0] == pytest.approx([chapter])


def test_progress_in_a_chapter_goes_by_duration():
    # The third video has no duration, so it takes the videos' mean of 200. The last is in no chapter.
    studied = outline([1, 0.5, 0, 1, 1, 0, 1], [1, 1, 1, 0, 0, 0, 1], [100, 300, nan, 5, 1, 3, 200])
    members = matrix([[1, 0]] * 4 + [[0, 1]] * 2 + [[0, 0]])
    assert chapter_preferences(studied, members, "video").toarray()[0] == pytest.approx([250 / 600 + 0.5, 0.25 * 0.5])


# Graph cosines: a·b = 0.6, a·c = 0, b·c = 0.8, and d has no vector. CF cosines: a·b = 0.5, a·c = 1/√2, b·c = 0.
VECTORS = np.array([[2.0, 0], [3, 4], [0, 1], [0, 0]])
PREFERENCES = matrix([[1, 0.5, 0, 0], [1, 0, 1, 0], [0, 0.5, 0, 0], [0, 0, 0, 0]])


@pytest.mark.parametrize(
    ("alpha", "a_b", "a_c", "b_c"), [(0, 0.6, 0, 0.8), (1, 0.5, sqrt(0.5), 0), (0.6, 0.54, 0.6 * sqrt(0.5), 0.32)]
)
def test_a_score_is_the_fused_similarity_weighted_by_preference(alpha, a_b, a_c, b_c):
    scores, _ = Fusion(VECTORS, PREFERENCES, alpha).scores(np.array([0, 2, 3]))
    assert scores[0] == pytest.approx([a_b / 3, 2 * a_b / 3, (2 * a_c + b_c) / 3, 0])
    assert scores[1] == pytest.approx([a_b, 0, b_c, 0])
    assert not scores[2].any()


def test_the_strongest_source_is_the_largest_term_and_never_the_item_itself():
    targets = np.array([0, 2, 3])
    assert Fusion(VECTORS, PREFERENCES, 0.6).strongest(0, targets) == [1, 0, None]
    assert Fusion(VECTORS, PREFERENCES, 0).strongest(0, targets) == [1, 1, None]


def ranked(preferences, learner):
    learners = [f"l{n}" for n in range(preferences.shape[0] - 1)]
    cohort = Cohort("P", [Resource(letter, letter.upper()) for letter in "abcd"], learners, preferences)
    shared = {(Label.KNOWLEDGE_POINT, "x"): "cover “X”", (Label.CHAPTER, "1"): "are in “One”"}
    material = Material(Label.RESOURCE, preferences, [shared, shared, {}, {}], cohort.column_of)
    return TransdScorer(cohort, material, VECTORS, 0.6).rank([learner], Request())[0]


def test_reasons_say_nothing_about_a_handful_of_learners():
    assert ranked(PREFERENCES, "l2") == [
        (0, 0.54, "You opened “B”. Both cover “X” and are in “One”."),
        (2, 0.32, "You opened “B”. The model links the two."),
        (3, 0, "It is part of the course."),
    ]
    assert ranked(PREFERENCES, "new")[0].reason == "No progress to go by yet. It is part of the course."


def test_reasons_count_learners_where_there_are_enough():
    many = matrix([[0, 0, 1, 0]] * 3 + [[1, 0, 1, 0]] * 5 + [[0, 1, 0, 0], [0, 0, 0, 0]])
    assert ranked(many, "l0")[0].reason == "You opened “C”. Of the 8 learners who opened that, 5 also opened this."
    new = ranked(many, "new")
    assert [pick[:2] for pick in new] == [(2, 0.8889), (0, 0.5556), (1, 0.1111), (3, 0)]
    assert new[0].reason == "No progress to go by yet. Opened by 8 of the 9 active learners."
