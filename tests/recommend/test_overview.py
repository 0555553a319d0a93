from datetime import date

from schools import events
from support import write

from learngraph.recommend.overview.results import Concept, Progress, Week


def test_a_class_worked_by_hand(graph, tmp_path):
    """Day 0 is Monday 5 January, and day 16 the latest."""
    visits = [(who, f"r{at}", when) for who in ("a", "b", "c") for at, when in enumerate((0, 0, 1, 15, 16))]
    visits += [("slow", "r0", 3), ("gone", "r0", 2), ("gone", "r1", 2), ("gone", "r2", 2), ("left", "r0", 60)]
    tables = {
        "resources": "resource,course,concepts r0,C,k1 r1,C,k2|k3 r2,C,k4",
        "concept_links": "source,relation,target k1,precedes,k2 k2,precedes,k3 k3,precedes,k2 k4,contains,k3 far,precedes,k1",
        "enrolments": "learner,course,withdrawn never,C, left,C,2026-01-10",
    }
    graph.etl(write(tmp_path, events=events(visits), **tables))
    mondays, found = [date(2026, 1, day) for day in (5, 12, 19)], graph.overview("C")
    assert (found.learners, found.today, found.usually_used) == (6, date(2026, 1, 21), 4)
    assert found.quiet == [Progress("gone", 3, date(2026, 1, 7)), Progress("never", 0, None)]
    assert found.behind == [Progress("slow", 1, date(2026, 1, 8))]
    assert found.weeks == list(map(Week, mondays, [1.33, 0, 1], [5, 0, 3], strict=False))
    assert (found.weakest, found.styles) == ([], [])

    [own] = graph.profile("a").registrations
    assert own.weeks == list(map(Week, mondays, [2, 0, 2], [1, 0, 1], strict=False))
    levels = {"k1": (0, []), "k2": (1, ["k1", "k3"]), "k3": (1, ["k2"]), "k4": (2, ["k3"])}
    assert own.concepts == [Concept(id, id, *each, None) for id, each in levels.items()]
    assert (graph.learners("E"), graph.classes()) == (["gone", "left", "never"], [("C", "C", 7)])


def test_mastery_and_styles_are_those_that_the_models_give(trained):
    profile = trained.profile("s122")
    points = trained.mastery("s122", by="knowledge-point")
    mastery = {row.knowledge_point: (row.probability, row.tried > 0) for row in points}
    [own] = profile.registrations
    assert own.class_weeks[0].starts == date(2026, 2, 2), "those who retake bring last year's days with them"
    assert {each.id: (each.mastery, each.tried) for each in own.concepts if each.mastery} == mastery
    assert trained.cypher("MATCH (:Learner {id: 's122'})-->(s:LearningStyle) RETURN s.id AS id") == [
        {"id": profile.style}
    ]
    weakest = [each.mastery for each in trained.overview(own.presentation).weakest]
    assert len(weakest) == 10
    assert weakest == sorted(weakest)


def test_a_learners_weeks_are_shown_though_they_ended_long_ago_or_began_with_the_latest_post(graph, tmp_path):
    graph.etl(write(tmp_path, events=events([("early", "r0", -700), ("late", "r0", 0)])))
    assert graph.overview("C").quiet == [], "whoever has used everything has finished"
    [early] = graph.profile("early").registrations
    assert (early.weeks[0].starts, [week.days for week in early.weeks]) == (date(2024, 2, 5), [1, 0, 0, 0, 0])
    for day in 12, 19:
        graph.add(events=[{"learner": "late", "resource": "r0", "time": f"2026-01-{day}"}])
        [late] = graph.profile("late").registrations
        assert (late.weeks[-1], late.progress.last_seen.day) == (Week(date(2026, 1, day), 1, 1), day)
        assert graph.overview("C").today == date(2026, 1, day)
