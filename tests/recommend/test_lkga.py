"""`lkga` served from Neo4j."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from scipy.special import expit
from support import environment, rows, write

from learngraph import LkgaSettings
from learngraph.cypher import models
from learngraph.cypher.models import fetch_model
from learngraph.embed.lkga.prediction import Prediction
from learngraph.recommend import ranking
from learngraph.recommend.cohort import pull_cohort
from learngraph.recommend.lkga.method import Lkga
from learngraph.recommend.lkga.ties import pull_ties
from learngraph.recommend.outline import pull_outline
from learngraph.recommend.results import Request

RUN = "PY101/2026-spring"
PATHS = {
    "Both cover “(.*?)”": "(source)-[:CONTAINS]->({name: $names[0]})<-[:CONTAINS]-(pick)",
    "Both are in “(.*?)”": "(source)-[:BELONGS_TO]->(:Chapter {name: $names[0]})<-[:BELONGS_TO]-(pick)",
    "That covers “(.*?)”, which comes before this one's “(.*?)”": "(source)-[:CONTAINS]->({name: $names[0]})-[:PRECEDES]->({name: $names[1]})<-[:CONTAINS]-(pick)",
    "That is in “(.*?)”, and this is in the next chapter, “(.*?)”": "(source)-[:BELONGS_TO]->({name: $names[0]})-[:PRECEDES]->({name: $names[1]})<-[:BELONGS_TO]-(pick)",
}


def vectors(graph, label):
    return {node: np.array(vector) for node, vector in rows(graph, f"MATCH (n:{label}) RETURN n.id, n.lkga") if vector}


def test_a_score_is_the_sigmoid_of_the_inner_product_of_the_vectors_on_the_nodes(trained):
    learner, resources = vectors(trained, "Learner")["s122"], vectors(trained, "Resource")
    found = trained.recommend("s122", 100, method="lkga")
    assert [row.score for row in found] == pytest.approx(
        [expit(learner @ resources[row.resource]) for row in found], abs=1e-4
    )
    by_index = "CALL db.index.vector.queryNodes('learngraph_Resource_lkga', 72, $vector) YIELD node RETURN node.id"
    nearest = [node for [node] in rows(trained, by_index, vector=learner.tolist())]
    assert [node for node in nearest if node in {row.resource for row in found}][:5] == [
        row.resource for row in found[:5]
    ]


def test_the_index_leaves_most_resources_out_and_loses_nothing(trained, monkeypatch):
    method = Lkga(trained.database, fetch_model(trained.database, "lkga"), pull_cohort(trained.database, RUN))
    learners, request = ["s122", "s123", "s124", "nobody"], Request(3)
    assert method.candidates("s122", request).sum() == 3 + models.SPARE_NEIGHBOURS
    # With no overfetch the index finds too few, and with blocks of one learner `--all` takes many turns.
    for overfetch, cells in ((models.OVERFETCH, ranking.CELLS_AT_ONCE), (0, 0)):
        monkeypatch.setattr(models, "OVERFETCH", overfetch)
        monkeypatch.setattr(ranking, "CELLS_AT_ONCE", cells)
        assert [method.for_one(learner, request) for learner in learners] == list(method.for_many(learners, request))


def test_reasons_are_true_in_the_graph(trained):
    ends = "MATCH (:Learner {id: $learner})-[:INTERACTED_WITH]->(source:Resource {name: $title}), (pick:Resource {id: $id})"
    counts = "RETURN COUNT { (source)<-[:INTERACTED_WITH]-() }, COUNT { (source)<-[:INTERACTED_WITH]-()-[:INTERACTED_WITH]->(pick) }"
    for row in (
        row for learner in ("s122", "s007") for row in trained.recommend(learner, 100, method="lkga", revisit=True)
    ):
        pair = {"learner": row.learner, "title": re.match("You opened “(.*?)”", row.reason)[1], "id": row.resource}
        assert pair["title"] != row.title
        [(openers, both)] = rows(trained, f"{ends} {counts}", **pair)
        assert (
            f"Of the {openers} learners who opened that, {both} also" in row.reason
            if both >= 5
            else "Of the" not in row.reason
        )
        for sentence, path in PATHS.items():
            if said := re.search(sentence, row.reason):
                assert rows(trained, f"{ends} MATCH {path} RETURN 1", names=said.groups(), **pair)


def test_each_kind_of_path_is_put_into_words(graph, tmp_path):
    resources = "resource,course,chapter,concepts a,C,1,k b,C,1,k c,C,2,m"
    chapters, links = "chapter,course,position,title 1,C,1,C/C 2,C,2,", "source,target,relation k,m,precedes"
    graph.etl(write(tmp_path, resources=resources, chapters=chapters, concept_links=links))
    assert pull_ties(graph.database, pull_cohort(graph.database, "C"), [(0, 1), (0, 2), (2, 0)]) == {
        (0, 1): ["Both cover “k”.", "Both are in “C/C”."],
        (0, 2): [
            "That covers “k”, which comes before this one's “m”.",
            "That is in “C/C”, and this is in the next chapter, “2”.",
        ],
        (2, 0): [],
    }
    assert pull_outline(graph.database, pull_cohort(graph.database, "C")).chapter_titles == {"C/1": "C/C", "C/2": "2"}


def test_a_reason_names_the_open_without_which_the_score_falls_most(trained):
    model, resources = fetch_model(trained.database, "lkga"), vectors(trained, "Resource")
    prediction = Prediction(np, LkgaSettings(), model.arrays["weight"], model.arrays["bias"])
    contribution = dict(zip(model.arrays["resources"], model.arrays["contributions"].astype(float), strict=True))
    titles = dict(rows(trained, "MATCH (:Learner {id: 's122'})-[:INTERACTED_WITH]->(r) RETURN r.id, r.name"))
    for row in trained.recommend("s122", method="lkga"):
        rest = np.array([np.mean([contribution[each] for each in titles if each != out], axis=0) for out in titles])
        lowest = (prediction.learners(rest) @ resources[row.resource][:-1]).argmin()
        assert row.reason.startswith(f"You opened “{list(titles.values())[lowest]}”")


def test_what_comes_after_training_is_folded_in(graph, tmp_path):
    resources, events = "resource,course,concepts x,C,k y,C,k z,C,m", "learner,resource a,x a,z b,x b,y c,y"
    graph.etl(write(tmp_path / "1", resources=resources, events=events))
    graph.embed("lkga", lkga=LkgaSettings(epochs=1))
    later = {
        "resources": "resource,course,concepts near,C,k bare,C,",
        "events": "learner,resource twin,x twin,z d,near",
    }
    graph.etl(write(tmp_path / "2", **later))
    a, twin, d = ({row.resource: row for row in graph.recommend(each, method="lkga")} for each in ("a", "twin", "d"))
    vector = vectors(graph, "Resource") | vectors(graph, "Learner")
    assert a["near"].score == pytest.approx(expit(vector["a"] @ (vector["x"] + vector["y"]) / 2), abs=1e-4)
    assert (a["bare"].score, a["bare"].reason) == (0, "It is part of the course.")
    assert [row[1:] for row in twin.values()] == [row[1:] for row in a.values()]
    # The model knows nothing that d opened, and three of the five active learners opened x.
    assert (d["x"].score, d["x"].reason) == (0.6, "It is part of the course.")


def test_the_command_line_recommends_without_torch(trained):
    arguments = "-X", "importtime", "-m", "learngraph", "recommend", "s122", "--method", "lkga", "--format", "json"
    done = subprocess.run([sys.executable, *arguments], env=environment(trained), capture_output=True, encoding="utf-8")
    assert json.loads(done.stdout) == [row._asdict() for row in trained.recommend("s122", method="lkga")]
    assert not {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()} & {"torch", "polars", "numba"}


def test_similar_resources_share_a_chapter_or_a_type_more_often_than_others(trained):
    alike = "MATCH (a:Resource)-->(:Chapter|ActivityType)<--(b:Resource) RETURN DISTINCT a.id, b.id"
    pairs, ids = set(rows(trained, alike)), sorted(vectors(trained, "Resource"))
    found = [(id, row.id) in pairs for id in ids[::2] for row in trained.similar("resource", id, 3, method="lkga")]
    assert np.mean(found) > 1.5 * len(pairs) / len(ids) ** 2
