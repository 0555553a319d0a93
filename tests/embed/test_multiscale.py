"""What `multiscale` reads, and what it stores."""

import json

import numpy as np
import polars as pl
import pytest
from support import rows, write

from learngraph import InputError, MultiscaleSettings, UnsupportedError
from learngraph.cypher.models import fetch_model
from learngraph.cypher.snapshot import pull_snapshot
from learngraph.embed.multiscale import trainer as multiscale
from learngraph.embed.multiscale.data import NEEDS, histories
from learngraph.embed.multiscale.descriptions import Description
from learngraph.embed.multiscale.vocabulary import Vocabulary
from learngraph.embed.options import Training
from learngraph.evaluate.experiments.multiscale import hold_out
from learngraph.evaluate.splits import Split
from learngraph.ontology import INTERACTIONS, Label
from learngraph.ontology.graph import Graph


@pytest.fixture(scope="module")
def snapshot(trained):
    return pull_snapshot(trained.database, NEEDS)


def train(snapshot, seed=0, **settings):
    return multiscale.train(snapshot, Training("cpu", seed, multiscale=MultiscaleSettings(steps=2, **settings)))


def test_a_description_has_words_in_english_and_chinese_and_an_id_is_no_title():
    words = Description("r", "<b>SQL</b> Joins", "我们学习数据库", concepts=["Keys", "Joins"]).words()
    assert words == {"title": ("sql", "joins"), "text": ("我们", "学习", "数据库"), "concepts": ("joins", "keys")}
    assert not any(Description("r", "r").words().values())


def test_numbers_by_hand():
    sines, cosines = Description("r", position=3, duration=np.nan).numbers().reshape(2, 3, -1)
    np.testing.assert_allclose([sines[1, :3], cosines[1, :3]], [[0, 0, 1], [1, -1, 0]], atol=1e-9)
    assert not np.any([sines[::2], cosines[::2]])


def test_a_vocabulary_leaves_out_what_is_rare_universal_or_unknown():
    nodes = [{"all": ["x"], "some": some} for some in (["a", "b"], ["a", "b", "rare"], [])]
    vocabulary = Vocabulary.of(nodes, fewest=2)
    assert vocabulary.values == {"some": ["a", "b"]}
    assert vocabulary.encode([*nodes, {"some": ["new", "b"]}, {}])[:, 0].tolist() == [
        [1, 2],
        [1, 2],
        [0, 0],
        [2, 0],
        [0, 0],
    ]


def test_histories_go_by_time_within_a_presentation_unless_told_otherwise(snapshot, trained):
    query = "MATCH (l:Learner)-[i:INTERACTED_WITH]->(r) RETURN l.id, r.id, i.first.epochSeconds"
    first = {(learner, resource): time for learner, resource, time in rows(trained, query)}
    for by_time in (True, False):
        runs = list(histories(snapshot, by_time, np.random.default_rng(0)))
        assert len(runs) == 2
        for run in runs:
            learners = snapshot.ids[Label.LEARNER][run.learners.repeat(run.lengths)]
            resources = snapshot.ids[Label.RESOURCE][run.resources[run.opens]]
            opens = [(learner, first[learner, resource]) for learner, resource in zip(learners, resources, strict=True)]
            assert (opens == sorted(opens)) == by_time


def test_the_seed_settles_the_model(snapshot):
    one, same, other = (train(snapshot, seed, text=False).vectors[Label.RESOURCE].rows for seed in (0, 0, 1))
    assert (np.array_equal(one, same), np.array_equal(one, other)) == (True, False)


def test_the_switches_leave_out_text_and_attributes(snapshot):
    stored = train(snapshot, text=False, attributes=False).model.settings
    assert (stored["texts"], stored["words"], stored["learners"], list(stored["resources"])) == ([], [], {}, ["id"])


def test_no_protected_fact_is_read_and_no_learner_is_stored(snapshot, trained):
    assert Label.GENDER not in snapshot.ids
    assert snapshot.nodes[Label.LEARNER] == {}
    model, learners = fetch_model(trained.database, "multiscale"), snapshot.ids[Label.LEARNER]
    assert list(model.settings["learners"]) == ["LIVES_IN", "HAS_EDUCATION", "IN_AGE_BAND"]
    assert not any(f'"{learner}"' in json.dumps(model.settings) for learner in learners)


def test_too_little_activity_is_explained(graph, tmp_path):
    graph.etl(write(tmp_path, resources="resource x y", events="learner,resource a,x b,x"))
    with pytest.raises(UnsupportedError, match="multiscale cannot be trained: learners have not opened two resources"):
        graph.embed("multiscale")


@pytest.mark.parametrize("settings", [{"dimension": 0}, {"dimension": 5000}, {"steps": 0}, {"shortlist": 1.5}])
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError, match="multiscale"):
        MultiscaleSettings(**settings)


def test_the_experiment_holds_a_resource_out_of_training_and_asks_only_for_it():
    past = Graph(edges={INTERACTIONS: pl.DataFrame({"source": ["a", "b"], "target": ["new", "old"]})})
    split = hold_out(Split(past, pl.DataFrame({"learner": ["b", "a"], "resource": ["new", "old"]}), ""), ["new"])
    assert (split.past.edges[INTERACTIONS].rows(), split.hidden.rows()) == ([("b", "old")], [("b", "new")])
