"""`multiscale` served from Neo4j."""

import re
from dataclasses import replace

import numpy as np
import pytest
from support import rows, write

from learngraph import MultiscaleSettings
from learngraph.cypher.models import fetch_model, fetch_vectors
from learngraph.ontology import Label
from learngraph.recommend import ranking
from learngraph.recommend.cohort import pull_cohort
from learngraph.recommend.multiscale import method as multiscale
from learngraph.recommend.multiscale.method import Multiscale
from learngraph.recommend.multiscale.profiles import pull_profiles
from learngraph.recommend.results import Request

RUN = "PY101/2026-spring"


@pytest.fixture(scope="module")
def cohort(trained):
    return pull_cohort(trained.database, RUN)


def method(graph, cohort, **settings):
    model = fetch_model(graph.database, "multiscale")
    return Multiscale(graph.database, replace(model, settings=model.settings | settings), cohort)


def test_serving_describes_resources_and_learners_as_training_did(trained, cohort, monkeypatch):
    monkeypatch.setattr(multiscale, "fetch_vectors", lambda *_: {})
    scorer = method(trained, cohort)._scorer
    published = fetch_vectors(trained.database, Label.RESOURCE, "multiscale", list(cohort.column_of))
    np.testing.assert_allclose(scorer._resources.vectors, [published[each] for each in cohort.column_of], atol=0.01)
    [[vector]] = rows(trained, "MATCH (l:Learner {id: 's122'}) RETURN l.multiscale")
    np.testing.assert_allclose(scorer.vectors(pull_profiles(trained.database, cohort, ["s122"]))[0], vector, atol=0.01)


def test_the_index_leaves_most_resources_out_and_loses_nothing(trained, cohort, monkeypatch):
    monkeypatch.setattr(ranking, "CELLS_AT_ONCE", 5_000)
    served, learners = method(trained, cohort, shortlist=5), ["s122", "nobody", *cohort.learners[::30]]
    assert served.candidates(pull_profiles(trained.database, cohort, ["s122"]), Request(3)).sum() < 20
    for request in (Request(3), Request(8, revisit=True)):
        lists = [served.for_one(learner, request) for learner in learners]
        assert lists == list(served.for_many(learners, request))
    assert all([pick.score > 0 for pick in picks] == [True] * 5 + [False] * 3 for picks in lists)


def test_a_presentation_with_no_resources_gives_empty_lists(trained, cohort):
    served = method(trained, replace(cohort, resources=[], clicks=cohort.clicks[:, :0]))
    assert [served.for_one("s122", Request()), *served.for_many(["s122"], Request())] == [[], []]


def test_a_resource_that_nobody_has_opened_is_ranked_by_its_text_or_its_attributes(graph, tmp_path):
    """Each learner keeps to one subject, which shows in a resource's title and in its type."""
    kinds = {"algebra": "video", "植物": "quiz", "geology": "page"}

    def resources(name):
        return " ".join(f"{name}-{subject},C,{subject},{kind}" for subject, kind in kinds.items())

    header = "resource,course,title,type"
    opened = " ".join(resources(n) for n in range(5))
    events = " ".join(
        f"{subject}-fan{m},{n}-{subject}" for subject in kinds for m in range(5) for n in range(5) if n != m
    )
    graph.etl(
        write(tmp_path / "1", resources=f"{header} {opened} {resources('old')}", events=f"learner,resource {events}")
    )
    graph.embed("multiscale", multiscale=MultiscaleSettings(steps=60))
    by_text = " ".join(f"text-{subject},C,{subject}," for subject in kinds)
    by_type = " ".join(f"type-{subject},C,,{kind}" for subject, kind in kinds.items())
    graph.etl(write(tmp_path / "2", resources=f"{header} {by_text} {by_type}"))

    for subject in kinds:
        found = graph.recommend(f"{subject}-fan0", 100, method="multiscale")
        for name in ("old", "text", "type"):
            best = next(row for row in found if row.resource.startswith(name))
            assert best.resource == f"{name}-{subject}"
            assert "learners" not in best.reason


def test_every_reason_is_true_in_the_graph(trained, cohort):
    facts = """MATCH (source:Resource {name: $title}), (pick:Resource {id: $pick})
        RETURN EXISTS { (:Learner {id: $learner})-[:INTERACTED_WITH]->(source) },
            COUNT { (source)<-[:INTERACTED_WITH]-() }, COUNT { (source)<-[:INTERACTED_WITH]-()-[:INTERACTED_WITH]->(pick) },
            [(source)-[:CONTAINS|BELONGS_TO]->(shared)<-[:CONTAINS|BELONGS_TO]-(pick) | shared.name], source.id"""
    seen = set()
    for learner in cohort.learners[::25]:
        for row in trained.recommend(learner, 72, method="multiscale"):
            is_sampled = row.rank <= 5 or "comes next" in row.reason
            if row.presentation != RUN or not row.reason.startswith("You opened") or not is_sampled:
                continue
            title, *names = re.findall("“(.*?)”", row.reason)
            [[opened, openers, both, shared, source]] = rows(
                trained, facts, title=title, pick=row.resource, learner=learner
            )
            assert opened
            assert set(names) <= set(shared)
            assert (f"Of the {openers} learners who opened that, {both} also" in row.reason) == (both >= 5)
            is_next = cohort.column_of[row.resource] == cohort.column_of[source] + 1
            assert ("comes next" in row.reason) == is_next
            seen.add(is_next)
    assert seen == {True, False}


def test_similar_finds_resources_and_learners_by_these_vectors(trained):
    for kind, id in (("resource", "picturing-lists"), ("learner", "s122")):
        query = f"""MATCH (one:{kind.title()} {{id: $id}}), (other:{kind.title()})
            WHERE other <> one AND other.multiscale IS NOT NULL
            RETURN other.id ORDER BY vector.similarity.cosine(one.multiscale, other.multiscale) DESC LIMIT 3"""
        assert [(row.id,) for row in trained.similar(kind, id, 3, method="multiscale")] == rows(trained, query, id=id)
