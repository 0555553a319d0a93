import numpy as np
import pytest
from scipy import sparse

from learngraph import InputError
from learngraph.embed.plrec import styles as styles_module
from learngraph.embed.plrec.style_features import click_shares, feature_of_types
from learngraph.embed.plrec.styles import NO_STYLE, fit_styles


def planted(*groups):
    rng = np.random.default_rng(0)
    return np.vstack([rng.dirichlet(np.array(taste) * 60 + 1, size) for size, taste in groups])


def test_shares_by_hand():
    clicks = sparse.csr_array([[6, 2, 1, 1, 90], [0, 0, 0, 0, 5]])
    shares = click_shares(clicks, ["forumng", "video", "url", "homepage", "unheard-of"], feature_of_types())
    assert shares.tolist() == [[0.6, 0, 0, 0.2, 0, 0.2], [0] * 6]


def test_planted_styles_are_found_counted_and_named():
    shares = planted((90, [1, 0, 0, 0, 0, 0]), (60, [0, 0, 0.5, 0.4, 0, 0]), (30, [0, 0.5, 0, 0, 0.2, 0.2]))
    styles = fit_styles(shares, None, seed=0)
    assert [set(name.split("-")) for name in styles.names[:2]] == [{"communicational"}, {"verbal", "visual"}]
    assert styles.sizes.tolist() == [90, 60, 30]
    assert styles.sweep[:, 0].tolist() == list(range(2, 11))
    assert styles.classify(np.vstack([shares, np.zeros(6)])).tolist() == [0] * 90 + [1] * 60 + [2] * 30 + [NO_STYLE]


def test_an_outlier_gets_a_style_but_does_not_make_one():
    shares = np.array([[0.9, 0.1, 0, 0, 0, 0]] * 100 + [[0.1, 0.9, 0, 0, 0, 0]] * 100 + [[0.5, 0, 0, 0.5, 0, 0]])
    styles = fit_styles(shares, 3, seed=0)  # the last row lies the root of 200, or 14, deviations out
    assert styles.sizes.tolist() == [100, 100]
    assert styles.classify(shares)[-1] != NO_STYLE
    assert styles.classify(shares, within=10)[[0, -1]].tolist() == [styles.classify(shares)[0], NO_STYLE]


@pytest.mark.parametrize(
    ("shares", "names"),
    [([[0, 0, 0, 1, 0, 0]] * 50, ["visual"]), ([[0, 1, 0, 0, 0, 0]], ["motivational"]), ([[0] * 6], [])],
)
def test_learners_who_are_all_alike_have_one_style_or_none(shares, names):
    assert fit_styles(np.array(shares, dtype=float), None, seed=0).names.tolist() == names


def test_users_extend_the_mapping(tmp_path):
    file = tmp_path / "types.toml"
    file.write_text('Visual = ["Panopto", "page"]')
    features = feature_of_types(file)
    assert (features["panopto"], features["page"], features["quiz"]) == ("visual", "visual", "motivational")
    for text, message in (
        ('aural = ["podcast"]', "'aural' is not one of"),
        ('visual = "video"', "must be a list"),
        ("visual:", "line 1"),
    ):
        file.write_text(text)
        with pytest.raises(InputError, match=message):
            feature_of_types(file)


def test_learners_beyond_the_fitted_sample_are_assigned_and_counted(monkeypatch):
    monkeypatch.setattr(styles_module, "MAX_FITTED_COUNT", 30)
    shares = np.eye(6)[[0] * 120 + [1] * 80] + np.random.default_rng(0).random((200, 1)) / 100 * np.eye(6)[0]
    assert fit_styles(shares, 2, 0).sizes.tolist() == [120, 80]
