import os
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from learngraph.embed.gcn import exercise_graph
from learngraph.embed.gcn.exercise_graph import link_exercises
from learngraph.embed.gcn.exercise_text import exercise_vectors, mean_of_parts
from learngraph.embed.words import WordVectors, centred
from learngraph.ontology.text import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<p class="q">What&nbsp;is <b>Ｘ</b>?<br/><img src="t.gif" border=0></p>', "what is x"),
        ("<style>p {color: red}</style><!-- draft -->A ____ café", "a café"),
        ("if a<b and c>d", "if a b and c d"),
        ("the &lt;table&gt; tag", "the table tag"),
        ("<br> ?", ""),
    ],
)
def test_cleaning_drops_markup_and_keeps_words(text, expected):
    assert words(text) == tuple(expected.split())


def test_chinese_is_cut_into_words_quietly_and_the_cache_is_the_users_own(tmp_path):
    (tmp_path / "shared").mkdir()
    done = subprocess.run(
        [sys.executable, "-c", "from learngraph.ontology.text import words; print(*words('我们学习SQL语言。'))"],
        env=os.environ | {"TMPDIR": str(tmp_path / "shared"), "LEARNGRAPH_CACHE": str(tmp_path / "own")},
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.stdout, done.stderr) == ("我们 学习 sql 语言\n", "")
    assert [path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/*")] == ["own/jieba.cache"]


def test_stem_and_analysis_count_equally_whatever_their_lengths():
    vectors = WordVectors({"a": 0, "b": 1, "c": 2}, np.array([[4, 0], [0, 4], [0, 8]]))
    assert mean_of_parts([("a", "b"), ("c",)], vectors).tolist() == [1, 5]  # ((2, 2) + (0, 8)) / 2
    assert mean_of_parts([("a", "b")], vectors).tolist() == [2, 2]


def test_a_duplicate_gets_the_same_vector_and_changes_no_other():
    stems = [" ".join(f"w{word}" for word in range(start, start + 30)) for start in (0, 20)]
    alone = exercise_vectors(stems, ["", ""], 0, "cpu")
    *same, duplicate, wordless = exercise_vectors([*stems, f"<b>{stems[0].upper()}</b>", "?"], [""] * 4, 0, "cpu")
    assert alone.shape == (2, 512)
    assert np.array_equal([*same, duplicate], [*alone, alone[0]])
    assert not wordless.any()


def test_centring_ignores_wordless_exercises():
    vectors = np.array([[13, 14], [7, 6], [0, 0]], np.float32)  # about (10, 10)
    assert centred(vectors) == pytest.approx(np.array([[0.6, 0.8], [-0.6, -0.8], [0, 0]]))
    assert not centred(np.full((3, 2), 0.1, np.float32)).any()


@pytest.mark.parametrize(
    ("threshold", "neighbours", "expected"),
    [
        (0.8, 9, [[0, 1], [0, 2], [0, 3], [1, 2]]),
        (0.9, 9, [[0, 1], [0, 3], [1, 2]]),
        (0.8, 1, [[0, 1], [0, 3], [1, 2]]),
        (1, 9, [[0, 3]]),
        (0.8, 0, []),
    ],
)
def test_links_need_a_high_cosine_or_a_shared_point(threshold, neighbours, expected, monkeypatch):
    monkeypatch.setattr(exercise_graph, "ROWS_AT_ONCE", 3)
    angles = np.radians([0, 10, 30, 180])  # cosines: 0 and 1 .98, 1 and 2 .94, 0 and 2 .87
    points = sparse.csr_array(np.array([[1, 0], [0, 1], [0, 0], [1, 0]]))
    assert link_exercises(np.c_[np.cos(angles), np.sin(angles)], points, threshold, neighbours).tolist() == expected
