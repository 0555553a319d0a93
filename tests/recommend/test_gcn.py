"""`recommend --method gcn`."""

import re

import pytest
from standings import standing
from support import rows, write

from learngraph import GcnSettings
from learngraph.recommend.gcn.benefits import find_benefits
from learngraph.recommend.gcn.prerequisites import Prerequisites

LINKS = """source,relation,target
    sets,precedes,keys tables,precedes,keys rows,precedes,keys keys,precedes,joins joins,precedes,views
    merges,synonym,joins views,precedes,grants grants,precedes,views"""


def test_a_point_is_worth_its_widest_gap_over_the_weak_points_beneath_it(graph, tmp_path):
    graph.etl(write(tmp_path, concept_links=LINKS, concepts="concept locks"))
    learner = standing(
        t=("tables", 0.9, True),
        r=("rows", 0.8, None),
        k1=("keys", 0.7, True),
        k2=("keys", 0.1, False),
        j1=("joins", 0.7, True),
        j2=("merges", 0.3, None),
        v=("views", 0.4, None),
        g=("grants", 0.1, None),
        missed=("", 0.2, False),
        untried=("", 0.1, None),
    )
    prerequisites = Prerequisites(graph.database, ["grants", "locks"])
    found = find_benefits(learner, prerequisites, {"missed": ["locks"], "untried": ["tables"]})
    assert {point.id: benefit.worth for point, benefit in found.items()} == pytest.approx(
        {"sets": 0.15, "rows": 0.15, "keys": 0.6, "joins": 0.25, "views": 0.05, "grants": 0.075, "locks": 0.2}
    )
    assert [found[prerequisites.point_of[id]].reason for id in ("sets", "joins", "views")] == [
        "“sets”, which comes before “keys”, where you missed 1 of 2 exercises at your latest attempt. "
        "Your mastery of that is estimated at 40%.",
        "“joins”, where you have solved 1 exercise of 2. Your mastery of that is estimated at 50%.",
        "“views”, where you have tried no exercise yet. Your mastery of that is estimated at 40%.",
    ]


def test_another_spelling_and_the_whole_of_a_missed_point_help_too(graph, tmp_path):
    graph.etl(write(tmp_path, concept_links="source,relation,target sql,contains,joins", concepts="concept Joins"))
    prerequisites = Prerequisites(graph.database, ["Joins", "joins", "sql"])
    found = find_benefits(standing(j=("joins", 0.2, False)), prerequisites, {})
    assert [found[prerequisites.point_of[id]].worth for id in ("Joins", "sql")] == pytest.approx([0.8, 0.2 / 2])


def test_what_helps_comes_first_and_the_rest_by_popularity(graph, tmp_path):
    exercises = """exercise,course,stem,concepts j,C,merge+two+tables,joins s,C,sum+a+column,sums
        l,C,hold+one+row+until+commit,locks untagged,C,hold+one+row+until+commit,"""
    graph.etl(
        write(
            tmp_path / "1",
            exercises=exercises,
            resources="resource,course,concepts bare,C, summing,C,sums locking,C,locks joining,C,joins",
            events="learner,resource b,summing c,summing c,bare e,summing f,summing g,summing",
            answers="learner,exercise,correct a,j,0 a,s,1 a,l,1 a,untagged,0 d,l,1 e,l,1 f,l,1 g,l,1",
        )
    )
    graph.embed("gcn", gcn=GcnSettings(steps=0))
    chance = {row.exercise: row.probability for row in graph.mastery("a")}
    found = graph.recommend("a", method="gcn")
    assert [row.resource for row in found] == ["joining", "locking", "summing", "bare"]
    assert [row.score for row in found] == pytest.approx(
        [2 - chance["j"], 1.25 - chance["untagged"] / 4, 1, 0.2], abs=1e-4
    )
    assert [row.reason.split(". ")[0] for row in found] == [
        "Covers “joins”, where you missed 1 of 1 exercise at your latest attempt",
        "Covers “locks”, as does an exercise that is worded like “untagged”, which you missed.",
        "It covers nothing that you are known to be weak on",
        "It names no knowledge point",
    ]
    first = graph.recommend("b", method="gcn")[0]
    assert (first.resource, first.reason) == ("bare", "No answers to go by yet. It is part of the course.")
    graph.etl(write(tmp_path / "2", answers="learner,exercise,correct b,j,0"))
    assert graph.recommend("b", method="gcn")[0].resource == "joining"


def test_on_the_sample_the_counts_in_reasons_are_those_of_the_graph(trained):
    record = """MATCH (:Resource {id: $resource})-[:CONTAINS]->()-[:SYNONYM_OF*0..1]-(point {name: $title})
        MATCH (point)-[:SYNONYM_OF*0..1]-()<-[:CONTAINS]-(:Exercise)<-[edge:ANSWERED]-(:Learner {id: $learner})
        WITH DISTINCT edge RETURN sum(toInteger(NOT edge.correct[-1])), count(edge)"""
    claims = [
        (row, claim)
        for row in trained.recommend_all(2, method="gcn", reasons=True)
        if (claim := re.match(r"Covers “([^”]+)”, where you missed (\d+) of (\d+)", row.reason))
    ]
    assert len(claims) > 100
    for row, claim in claims[::10]:
        assert rows(trained, record, resource=row.resource, title=claim[1], learner=row.learner) == [
            (int(claim[2]), int(claim[3]))
        ]
