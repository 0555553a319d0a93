import contextlib
import itertools
import shutil
from pathlib import Path

import pytest
from support import contents, run, write

from learngraph import InputError
from learngraph.cypher.embedded.home import STORE, TRANSACTIONS, Home


def test_a_backup_round_trips_with_its_models_but_not_with_the_forgotten(embedded, tmp_path):
    graph, file, cut = embedded, tmp_path / "my backup", tmp_path / "cut"
    graph.etl(write(tmp_path / "first", events="learner,resource a,x a,y b,x gone,y"))
    graph.embed("default")
    graph.backup(file)
    assert file.stat().st_mode & 0o777 == 0o600
    graph.forget("gone")
    expected, lists = contents(graph), list(graph.recommend_all())
    graph.add(events=[{"learner": "later", "resource": "x"}])

    cut.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    for job, message in (
        (lambda: graph.backup(file), "overwrites nothing"),
        (lambda: graph.restore(file), "holds a database already"),
        (lambda: graph.restore(cut, overwrite=True), "cannot be restored"),
    ):
        with pytest.raises(InputError, match=message):
            job()
    assert "add --yes" in run(graph, "db", "restore", file).stderr
    assert graph.learners() == ["a", "b", "later"]

    assert run(graph, "db", "restore", file, "--yes").returncode == 0
    assert (contents(graph), list(graph.recommend_all())) == (expected, lists)


def test_a_server_of_ones_own_is_left_to_its_own_tools(graph, tmp_path):
    for job in graph.backup, graph.restore:
        with pytest.raises(InputError, match="neo4j-admin database dump"):
            job(tmp_path / "file")


def test_a_store_that_is_cut_short_on_its_way_in_leaves_the_old_or_the_new_one_whole(tmp_path, monkeypatch):
    def fill(neo4j, text):
        for part in STORE, TRANSACTIONS:
            (neo4j / part).mkdir(parents=True)
            (neo4j / part / text).touch()

    def dying(function):
        def call(*arguments, **options):
            if next(steps) == last:
                raise KeyboardInterrupt
            return function(*arguments, **options)

        return call

    outcomes = []
    for last in range(9):
        home, other, steps = Home(tmp_path / f"home{last}"), tmp_path / f"other{last}", itertools.count()
        fill(home.neo4j, "old")
        fill(other, "new")
        with monkeypatch.context() as patch, contextlib.suppress(KeyboardInterrupt):
            for owner, name in (Path, "rename"), (Path, "unlink"), (shutil, "rmtree"):
                patch.setattr(owner, name, dying(getattr(owner, name)))
            home.adopt_store(other)
        assert home.has_store
        home.prepare_start()
        outcomes.append([file.name for part in (STORE, TRANSACTIONS) for file in (home.neo4j / part).iterdir()])
    assert outcomes == [["old", "old"]] + [["new", "new"]] * 8
