import re
from collections import defaultdict
from dataclasses import replace
from math import log

import numpy as np
import pytest
from support import QUICK, rows, write

from learngraph import NotFoundError, NotReadyError
from learngraph.cypher import models
from learngraph.recommend import ranking
from learngraph.recommend.plrec import matching

PLREC = {"method": "plrec"}
# Two camps, which share only the welcome page.
CAMPS = " ".join(
    f"{camp}{n},{resource}"
    for camp in "pq"
    for n in range(8)
    for resource in ("welcome", *(f"{camp}-{r}" for r in range(4) if r != n))
)


@pytest.fixture
def camps(graph, tmp_path):
    learners = " ".join(f"{camp}{n},{camp}-land" for camp in "pq" for n in range(8))
    graph.etl(
        write(
            tmp_path / "camps",
            events=f"learner,resource,course {CAMPS.replace(' ', ',C ')},C",
            learners=f"learner,region {learners}",
        )
    )
    graph.embed("plrec", plrec=replace(QUICK, matched=5))
    return graph


def resources(recommendations):
    return [row.resource for row in recommendations]


def test_one_learner_gets_the_same_as_in_all(trained):
    lists = defaultdict(list)
    for row in trained.recommend_all(reasons=True, **PLREC):
        lists[row.learner].append(row)
    assert len(lists) == 240
    for learner, expected in lists.items():
        assert sorted(trained.recommend(learner, **PLREC)) == sorted(expected)


def test_exact_search_stands_in_when_the_index_finds_too_few_classmates(trained, monkeypatch):
    expected = trained.recommend("s122", **PLREC)
    monkeypatch.setattr(models, "OVERFETCH", 1)
    assert trained.recommend("s122", **PLREC) == expected


def test_all_gives_the_same_in_small_blocks(trained, monkeypatch):
    expected = list(trained.recommend_all(reasons=True, **PLREC))
    monkeypatch.setattr(ranking, "CELLS_AT_ONCE", 3000)
    assert list(trained.recommend_all(reasons=True, **PLREC)) == expected


def test_lists_are_ranked_and_hold_all_that_is_unopened_and_nothing_else(trained):
    query = "MATCH (r:Resource) WHERE NOT (:Learner {id: 's122'})-[:INTERACTED_WITH]->(r) RETURN r.id, r.name, r.url"
    found = trained.recommend("s122", k=10_000, **PLREC)
    assert sorted((row.resource, row.title, row.url) for row in found) == sorted(rows(trained, query))
    assert [row.rank for row in found] == list(range(1, len(found) + 1))
    assert [row.score for row in found] == sorted((row.score for row in found), reverse=True)


def test_reasons_are_true_in_the_graph(trained):
    check = """MATCH (me:Learner {id: 's122'})-[:INTERACTED_WITH]->(source:Resource {name: $title}),
              (me)-[:HAS_STYLE]->(style {name: $style})<-[:HAS_STYLE]-(peer), (source)<-[:INTERACTED_WITH]-(peer)
        WITH collect(peer) + me AS peers, me
        RETURN 100.0 * size([peer IN peers WHERE (peer)-[:INTERACTED_WITH]->(:Resource {id: $resource})]) / size(peers)"""
    matched = """MATCH (me:Learner {id: 's122'}), (peer:Learner) WHERE peer <> me AND (peer)-[:INTERACTED_WITH]->()
        WITH peer ORDER BY vector.similarity.cosine(me.node2vec, peer.node2vec) DESC LIMIT 50
        MATCH (peer)-[:INTERACTED_WITH]->(:Resource {id: $resource}) RETURN count(peer)"""
    for row in trained.recommend("s122", 5, **PLREC):
        title, percent, style, peers = re.fullmatch(
            r"You opened “(.*)”, and (\d+)% .* your (.*) style .* by (\d+) of the 50 .*", row.reason
        ).groups()
        assert rows(trained, check, title=title, style=style, resource=row.resource) == [
            (pytest.approx(int(percent), abs=0.5),)
        ]
        assert rows(trained, matched, resource=row.resource) == [(int(peers),)]


def test_a_learner_gets_what_their_own_camp_opened(camps):
    assert resources(camps.recommend("p2", 1, **PLREC)) == ["p-2"]
    assert resources(camps.recommend("q0", 1, **PLREC)) == ["q-0"]


def test_learners_who_come_after_training_are_folded_in(camps, tmp_path):
    assert camps.recommend("p2", **PLREC)  # so that there is a cache to go stale
    camps.etl(
        write(
            tmp_path / "later",
            events="learner,resource,clicks active,q-1,20 active,q-2,1",
            learners="learner,region idle,q-land",
            enrolments="learner,course idle,C",
        )
    )
    vector = {
        node: np.array(vector)
        for node, vector in rows(camps, "MATCH (n:Resource|Presentation) RETURN n.id, n.node2vec")
    }
    mean = (log(21) * vector["q-1"] + log(2) * vector["q-2"] + vector["C"]) / (log(21) + log(2) + 1)
    assert matching.learner_vectors(camps.database, ["active"])["active"] == pytest.approx(mean, abs=1e-6)

    assert set(resources(camps.recommend("active", 3, **PLREC))) == {"q-0", "q-3", "welcome"}
    idle = camps.recommend("idle", 5, **PLREC)
    assert set(resources(idle)) == {"welcome", "q-0", "q-1", "q-2", "q-3"}
    assert (
        idle[0].reason
        == "You have not opened any resource of this course yet. Opened by 5 of the 5 learners most like you."
    )
    for learner in ("active", "idle"):
        assert [row for row in camps.recommend_all(reasons=True, **PLREC) if row.learner == learner] == camps.recommend(
            learner, **PLREC
        ).rows


def test_a_course_that_comes_after_training_is_served(camps, tmp_path):
    new = write(
        tmp_path / "new",
        resources="resource,course,position second,D,2 first,D,1 e1,E, e2,E, e3,E,",
        enrolments="learner,course n,D",
        events="learner,resource m,e1 o,e1 o,e3 o2,e1 o3,e1 o4,e1",
    )
    camps.etl(new)
    assert resources(camps.recommend("n", **PLREC)) == ["first", "second"]
    assert resources(camps.recommend("m", **PLREC)) == ["e3", "e2"]


def test_nothing_closed_or_yet_to_open_is_recommended(camps, tmp_path):
    dates = "resource,course,opens,closes past,C,,2026-02-01 now,C,2026-02-01,2026-04-01 future,C,2026-04-01,"
    camps.etl(write(tmp_path / "dated", resources=dates, events="learner,resource,time p0,welcome,2026-03-01"))
    assert set(resources(camps.recommend("p0", 99, **PLREC))) & {"past", "now", "future"} == {"now"}


def test_an_empty_list_says_why(camps, tmp_path):
    everything = " ".join(f"done,{resource}" for [resource] in rows(camps, "MATCH (r:Resource) RETURN r.id"))
    camps.etl(
        write(
            tmp_path / "more",
            events=f"learner,resource {everything}",
            learners="learner nowhere",
            answers="learner,exercise,correct,course quizzed,e,1,Q",
        )
    )
    for learner, why in (("done", "--revisit"), ("nowhere", "no registration"), ("quizzed", "Q has no resources")):
        answer = camps.recommend(learner, **PLREC)
        assert (answer.rows, why in answer.notes[0]) == ([], True)
    assert len(camps.recommend("done", 99, revisit=True, **PLREC)) == 9


def test_a_learner_known_by_address_is_found_by_it_and_not_stored_under_it(camps, tmp_path):
    camps.etl(
        write(tmp_path / "mail", events="learner,resource Some.One@example.org,a other@example.org,b"), prefix="m:"
    )
    assert resources(camps.recommend("m:some.one@example.org", **PLREC)) == ["m:b"]
    assert "example.org" not in str(camps.cypher("MATCH (n) RETURN n"))


def test_a_model_published_in_the_middle_of_an_answer_is_not_mixed_with_the_old(camps, monkeypatch):
    nearest = matching.nearest

    def publish_first(*arguments, **options):
        monkeypatch.setattr(matching, "nearest", nearest)
        camps.embed("plrec", plrec=replace(QUICK, matched=6, node2vec=replace(QUICK.node2vec, dimension=12)))
        return nearest(*arguments, **options)

    monkeypatch.setattr(matching, "nearest", publish_first)
    assert "of the 6 learners" in camps.recommend("p2", **PLREC)[0].reason


def test_what_is_missing_is_named_with_what_to_do(graph, tmp_path):
    with pytest.raises(NotReadyError, match="empty.*learngraph etl"):
        graph.recommend("a")
    graph.etl(write(tmp_path, events="learner,resource a,x"))
    for ask in (lambda: graph.recommend("a"), graph.recommend_all):
        with pytest.raises(NotReadyError, match="not trained.*learngraph embed"):
            ask()
    graph.embed("default")
    with pytest.raises(NotFoundError, match='no learner "a\' OR 1=1".*learngraph cypher'):
        graph.recommend("a' OR 1=1")
