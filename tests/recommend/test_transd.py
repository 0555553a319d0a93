"""`transd` served from Neo4j."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from support import environment, rows, write

from learngraph import InputError, TransdSettings
from learngraph.cypher import models
from learngraph.cypher.models import fetch_model
from learngraph.errors import UnsupportedError
from learngraph.recommend import ranking
from learngraph.recommend.chapters import pull_chapters
from learngraph.recommend.cohort import pull_cohort
from learngraph.recommend.results import Request
from learngraph.recommend.transd import method as transd
from learngraph.recommend.transd.material import pull_material

# 20 chapters of four resources, and so little activity that most resources are no candidates.
SPARSE = {
    "resources": "resource,course,chapter,concepts "
    + " ".join(f"r{n}-{m},C,c{n},k{n}" for n in range(20) for m in range(4)),
    "events": "learner,resource a,r0-0 a,r0-1 b,r0-0 b,r9-3 c,r5-0 c,r6-0 d,r9-3 d,r15-1 e,r5-0",
}


def ranked(graph, learner, k=10, **options):
    return [row.resource for row in graph.recommend(learner, k, method="transd", **options)]


def test_retrieval_leaves_most_items_out_and_loses_nothing(graph_on_each_version, tmp_path, monkeypatch):
    graph = graph_on_each_version
    graph.etl(write(tmp_path, **SPARSE))
    graph.embed("transd")
    assert set(ranked(graph, "a", 3)) == {"r0-2", "r0-3", "r9-3"}
    assert ranked(graph, "a", 1, chapters=True) == ["C/c9"]
    method = transd.Transd(graph.database, fetch_model(graph.database, "transd"), pull_cohort(graph.database, "C"))
    assert method.candidates("a", Request(5)).sum() < 20

    # With no overfetch the index finds too few, and with blocks of one learner `--all` takes many turns.
    for overfetch, cells in ((models.OVERFETCH, ranking.CELLS_AT_ONCE), (0, 0)):
        monkeypatch.setattr(models, "OVERFETCH", overfetch)
        monkeypatch.setattr(ranking, "CELLS_AT_ONCE", cells)
        for options in ({}, {"chapters": True}, {"revisit": True}):
            alone = [row for learner in "abcde" for row in graph.recommend(learner, 5, method="transd", **options)]
            assert alone == list(graph.recommend_all(5, method="transd", reasons=True, **options))


def test_alpha_chooses_between_the_course_graph_and_item_cf(graph, tmp_path):
    graph.etl(write(tmp_path, **SPARSE))
    graph.embed("transd", transd=TransdSettings(alpha=0))
    assert set(ranked(graph, "a", 2)) == {"r0-2", "r0-3"}
    graph.embed("transd", transd=TransdSettings(alpha=1, epochs=1))
    [first] = graph.recommend("a", 1, method="transd")
    assert (first.resource, first.score) == ("r9-3", 0.25)


def test_what_comes_after_training_is_folded_in_from_its_relatives(graph, tmp_path):
    graph.etl(write(tmp_path / "1", **SPARSE))
    graph.embed("transd")
    graph.etl(write(tmp_path / "2", resources="resource,course,chapter,concepts near,C,c0, far,C,,k12 bare,C,,"))
    assert set(ranked(graph, "a", 4)) == {"r0-2", "r0-3", "r9-3", "near"}

    vector = {node: np.array(vector) for node, vector in rows(graph, "MATCH (r:Resource) RETURN r.id, r.transd")}
    far = np.mean([vector[f"r12-{m}"] for m in range(4)], axis=0)
    cosines = [far @ vector[own] / np.linalg.norm(far) / np.linalg.norm(vector[own]) for own in ("r0-0", "r0-1")]
    score = {row.resource: row.score for row in graph.recommend("a", 100, method="transd")}
    assert (score["far"], score["bare"]) == (pytest.approx(0.4 * np.mean(cosines), abs=1e-4), 0)


def test_preferences_come_from_the_progress_types_and_durations_in_the_graph(graph, tmp_path):
    folder = write(
        tmp_path,
        resources="resource,course,chapter,position,type,duration,closes long,C,1,1,Video,300, short,C,1,2,video,100, "
        "notes,C,1,3,page,, shut,C,2,4,page,,2020-01-01 open,C,3,5,page,,",
        chapters="chapter,course,position 1,C,1 2,C,2 3,C,3 empty,C,4",
        events="learner,resource,progress,time a,long,0.1,2026-01-01 a,long,0.6,2026-01-02 a,short,,2026-01-01 "
        "a,notes,0.2,2026-01-01 b,long,0,2026-01-01",
    )
    graph.etl(folder)
    resources, chapters = (
        pull_material(graph.database, pull(graph.database, "C"), "video").preferences.toarray()
        for pull in (pull_cohort, pull_chapters)
    )
    assert resources == pytest.approx(np.array([[0.6, 1, 0.1, 0, 0], [0] * 5, [0] * 5]))
    assert chapters[0] == pytest.approx([0.8, 0, 0])

    graph.embed("transd", transd=TransdSettings(epochs=1))
    assert ranked(graph, "a", chapters=True) == ["C/3"]
    assert ranked(graph, "b") == ["short", "notes", "open"]


def test_reasons_are_true_in_the_graph(trained):
    check = """MATCH (:Learner {id: 's122'})-[:INTERACTED_WITH]->(source:Resource {name: $title}), (r:Resource {id: $id})
        RETURN COUNT { (source)<-[:INTERACTED_WITH]-() }, COUNT { (source)<-[:INTERACTED_WITH]-()-[:INTERACTED_WITH]->(r) },
            [(source)-->(shared:Chapter|KnowledgePoint)<--(r) | shared.name]"""
    named = []
    for row in trained.recommend("s122", 100, method="transd"):
        title, *traits = re.findall("“(.*?)”", row.reason)
        counts = re.search(r"Of the (\d+) learners who opened that, (\d+) also", row.reason)
        [(openers, both, shared)] = rows(trained, check, title=title, id=row.resource)
        assert (openers, both) == tuple(map(int, counts.groups())) if counts else both < 5
        assert set(traits) <= set(shared)
        assert bool(traits) == bool(shared)
        named += traits
    assert named


def test_the_command_line_ranks_the_chapters_not_yet_begun_without_torch(trained):
    arguments = "-X", "importtime", "-m", "learngraph", "recommend", "s122", "--chapters", "--format", "json"
    done = subprocess.run([sys.executable, *arguments], env=environment(trained), capture_output=True, encoding="utf-8")
    query = """MATCH (c:Chapter)-[:BELONGS_TO]->(:Presentation {id: 'PY101/2026-spring'})
        WHERE NOT (:Learner {id: 's122'})-[:INTERACTED_WITH]->()-[:BELONGS_TO]->(c) RETURN c.id, c.name"""
    assert {(row["resource"], row["title"]) for row in json.loads(done.stdout)} == set(rows(trained, query)) != set()
    assert not {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()} & {"torch", "polars", "numba"}


def test_what_the_data_or_the_method_lacks_is_explained(graph, tmp_path):
    graph.etl(write(tmp_path / "1", events="learner,resource,course a,x,C b,y,C"))
    with pytest.raises(UnsupportedError, match="transd cannot be trained: there is no course graph"):
        graph.embed("transd")
    graph.etl(write(tmp_path / "2", resources="resource,course,concepts x,C,k"))
    graph.embed("transd", transd=TransdSettings(epochs=1))
    assert "C has no chapters" in graph.recommend("a", chapters=True).notes[0]
    assert list(graph.recommend_all(chapters=True)) == []
    with pytest.raises(InputError, match="Only transd recommends chapters"):
        graph.recommend("a", method="plrec", chapters=True)
