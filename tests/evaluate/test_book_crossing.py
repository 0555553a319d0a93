"""Book-Crossing's files and protocol, and LKGA's experiments on them, with made-up rows."""

import numpy as np
import pytest

from learngraph import InputError, LkgaSettings
from learngraph.embed.options import Training
from learngraph.evaluate.book_crossing import GRAPH, RATINGS, read_book_crossing, read_folders
from learngraph.evaluate.experiments import lkga, run_experiment
from learngraph.evaluate.lab import Lab
from learngraph.evaluate.page import write_page


def write_books(folder, ratings="7\t30\t1\n", graph="30\t5\t99\n"):
    folder.mkdir(exist_ok=True)
    for name, text in (RATINGS, ratings), (GRAPH, graph):
        if text is not None:
            (folder / name).write_bytes(text.encode("latin-1"))
    return folder


def two_authors(folder):
    """Each of 100 readers has read four books by one author, and not four by the other."""
    rng = np.random.default_rng(0)
    books = [(user, book) for user in range(100) for odd in (0, 1) for book in 2 * rng.permutation(15)[:4] + odd]
    ratings = "".join(f"{user}\t{book}\t{int(user % 2 == book % 2)}\n" for user, book in books)
    return write_books(folder, ratings, "".join(f"{book}\t0\t{100 + book % 2}\n" for book in range(30)))


def test_ids_are_numbered_afresh_with_the_items_first(tmp_path):
    found = read_book_crossing(write_books(tmp_path, "7\t30\t1\r\n\r\n9\t20\t0\r\n", "30\t5\t4\n4\t8\t20\n30\t5\t4"))
    assert found.ratings.tolist() == [[0, 1, 1], [1, 0, 0]]
    assert (sorted(found.graph.rows.tolist()), found.graph.entities, found.graph.relations) == (
        [[1, 0, 2], [2, 1, 0]],
        3,
        2,
    )


def test_the_split_is_6_2_2_without_users_who_have_no_positive_to_train_on(tmp_path):
    data = read_book_crossing(two_authors(tmp_path))
    clicks, validation, test = data.split(0)
    opened, held = set(map(tuple, clicks.opened)), np.vstack([validation, test])
    assert opened <= set(map(tuple, data.ratings[data.ratings[:, 2] == 1, :2])) - set(map(tuple, held[:, :2]))
    assert len(opened) == pytest.approx(240, abs=20)
    assert 140 < min(len(validation), len(test)) <= max(len(validation), len(test)) <= 160
    assert set(held[:, 0]) <= set(clicks.opened[:, 0]) != set(range(100))
    assert np.array_equal(test, data.split(0).test)
    assert not np.array_equal(test, data.split(1).test)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"ratings": "1\t2\t1\n\n1\t2\n"}, rf"{RATINGS}, line 3: expected 3 numbers \(user, item, label\)"),
        ({"ratings": "user\titem\tlabel\n"}, "line 1: the user must be a whole number.*'user'"),
        ({"ratings": "1\t2\t5\n"}, "line 1: the label must be 0 or 1, not '5'"),
        ({"graph": "1\t0\t-2\n"}, f"{GRAPH}, line 1: the tail must be a whole number"),
        ({"graph": f"1\t0\t2\n{'9' * 30}\t0\t2\n"}, "line 2: the head must be a whole number"),
        ({"graph": "1\t\xff\t2\n"}, "line 1: the relation must be"),
        ({"graph": "\n"}, f"{GRAPH} is empty"),
        ({"graph": None}, f"{GRAPH} cannot be read"),
        ({"graph": None, "ratings": None}, "nor a folder in it holds"),
        ({}, "too few rows"),
    ],
)
def test_a_bad_file_is_named_with_its_line_and_cause(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read_folders(write_books(tmp_path / "books", **files))["books"].split(0)


def test_the_experiment_reports_each_folder_and_needs_no_database(tmp_path, monkeypatch):
    monkeypatch.setattr(lkga, "SWEEPS", {"heads": ("Heads", (1, 4, 16)), "dimension": ("Dimension", (2, 8))})
    monkeypatch.setattr(lkga, "SEEDS", 2)
    for name in "ab":
        two_authors(tmp_path / name)
    training = Training("cpu", lkga=LkgaSettings(dimension=8, epochs=1, batch=32, learning_rate=0.01))
    report = run_experiment("lkga", Lab(None, training, data=tmp_path))
    write_page(report, tmp_path / "page.html")
    means, seeds, ablations, heads, _ = (finding.table for finding in report.findings)
    auc, own = dict(means.select("method", "auc").rows()), seeds.filter(method="LKGA, a")["auc"]
    assert auc["LKGA, a"] == auc["LKGA, b"] == own.mean() > 0.9 > auc["popular, a"]
    assert ablations["auc"][0] == heads.filter(heads=4)["auc"].item() == own[0]
    assert heads["heads"].to_list() == [1, 4]
    with pytest.raises(InputError, match="its own protocol"):
        run_experiment("lkga", Lab(None, training, "random", data=tmp_path))
    with pytest.raises(InputError, match="is not a folder"):
        run_experiment("lkga", Lab(None, training, data=tmp_path / "page.html"))
