from itertools import permutations

import pytest
from standings import standing
from support import rows, write

from learngraph import InputError, NotFoundError, NotReadyError, UnsupportedError
from learngraph.recommend.gcn.goals import find_goal
from learngraph.recommend.gcn.path import plan_path
from learngraph.recommend.gcn.practice import choose_practice
from learngraph.recommend.gcn.prerequisites import Point, listed

LINKS = """source,relation,target
    count,precedes,add add,precedes,times times,precedes,divide divide,precedes,times divide,precedes,ratio
    ratio,precedes,ratio ratio,precedes,percent plus,synonym,add basics,contains,count basics,contains,add"""
RESOURCES = """resource,course,position,concepts,closes
    counting,C,1,count, shut,C,2,add,2001-01-01 adding,C,3,plus, more-adding,C,4,add, tables,C,5,times, other,D,1,ratio,
    gone,C,6,ip,2001-01-01"""


@pytest.fixture
def course(graph, tmp_path):
    concepts = (
        "concept,title count,Counting add,Adding times,Times divide,Dividing ratio,Ratios odd,Same even,Same ip,IP地址"
    )
    events = "learner,resource,time a,counting,2020-01-01"
    graph.etl(write(tmp_path / "course", concepts=concepts, concept_links=LINKS, resources=RESOURCES, events=events))
    return graph


def test_without_answers_a_path_needs_no_model_and_opened_resources_stand_in(course, tmp_path):
    course.etl(write(tmp_path / "more", exercises="exercise,course,concepts sum,C,add"))
    path = course.path("a", " RATIOS")
    assert [(row.step, row.knowledge_point, row.probability, row.resource, row.exercise) for row in path] == [
        (1, "add", None, "adding", "sum"),
        (2, "divide", None, None, None),
        (2, "times", None, "tables", None),
        (3, "ratio", None, None, None),
    ]
    assert [row.reason for row in path[::3]] == [
        "It comes before “Times”. You have opened none of its resources and tried none of its exercises.",
        "This is your goal. Your courses have no resource or exercise on it.",
    ]
    assert path.notes == [
        "“Dividing” and “Times” rest on one another in a cycle, so they are one step: 2.",
        "Where there are no answers to go by, an opened resource counts as mastery: “Counting”.",
    ]
    [part] = course.path("a", "basics")
    assert part.reason.startswith("It is part of “basics”.")
    *_, alone, done = course.path("a", "count").notes
    assert ("no prerequisites of “Counting”" in alone, "nothing left to master" in done) == (True, True)
    assert course.path("a", "IP地址")[0].reason.endswith("resources. No resource on it is available now.")
    for ask in (course.mastery, course.practice, lambda _: course.mastery_all()):
        with pytest.raises(UnsupportedError, match="the graph holds none"):
            ask("a")
    course.etl(write(tmp_path / "answers", answers="learner,exercise,correct a,sum,1"))
    with pytest.raises(NotReadyError, match="answers need the gcn model"):
        course.path("a", "ratio")


def test_a_goal_is_found_however_it_is_spelt_and_a_near_miss_gets_suggestions(course):
    assert [find_goal(course.database, goal) for goal in ("odd", "ｉｐ 地址", "count ing")] == ["odd", "ip", "count"]
    hints = {"地址": "mean 'IP地址'", "ing": "'Adding' or 'Counting' or", "Ratois": "'Ratios'", "": "To see some"}
    for goal, hint in hints.items():
        with pytest.raises(NotFoundError, match=hint):
            find_goal(course.database, goal)
    with pytest.raises(InputError, match="even, odd"):
        find_goal(course.database, "same")


def test_a_long_list_of_points_is_cut_short():
    points = [Point(name, name, frozenset()) for name in "abcd"]
    assert [listed(points, 2), listed(points[:2], 2)] == ["“a”, “b” and 2 more", "“a” and “b”"]


def test_answers_outweigh_opened_resources(course):
    learner = standing(
        c1=("count", 0.9, True),
        c2=("count", 0.1, False),
        c3=("count", 0.5, None),
        a1=("plus", 0.7, True),
        t1=("times", 0.9, None),
        d1=("divide", 0.8, True),
    )
    weak, never_met = plan_path(course.database, learner, "times")
    assert weak[1:9] == (1, "count", "Counting", 0.5, "counting", "counting", "c3", "c3")
    assert weak.reason == (
        "It comes before “Adding”. Your mastery of “Counting”, "
        "where you missed 1 of 2 exercises at your latest attempt, is estimated at 50%."
    )
    assert (never_met.step, never_met.knowledge_point) == (2, "times")


def test_a_path_survives_more_cycles_than_could_be_walked(graph_on_each_version, tmp_path):
    graph = graph_on_each_version
    links = " ".join(f"k{one},precedes,k{other}" for one, other in permutations(range(15), 2))
    links = f"source,relation,target {links} k0,precedes,goal goal,precedes,beyond whole,contains,goal"
    graph.etl(write(tmp_path, concept_links=links, learners="learner a"))
    assert [row.step for row in graph.path("a", "goal")] == [1] * 15 + [2]


def test_practice_takes_weak_points_in_turn_the_tried_first_and_from_the_foundations_up(course):
    learner = standing(
        solved=("count", 0.8, True),
        failed=("count", 0.45, False),
        likely=("count", 0.6, None),
        mastered=("plus", 0.7, None),
        fair=("ratio", 0.4, None),
        hopeless=("ratio", 0.39, None),
        apart=("odd", 0.5, None),
    )
    practice = choose_practice(course.database, learner, 10)
    assert [row.exercise for row in practice] == ["likely", "apart", "fair", "failed"]
    assert practice[3].reason == (
        "Your mastery of “Counting”, where you missed 1 of 2 exercises at your latest attempt, is estimated at 61%. "
        "It leads to “Ratios”, where you are estimated to be weak too. "
        "Your chance of solving this one at another try is 45%."
    )
    assert choose_practice(course.database, learner, 2) == practice[:2]
    assert "no weak knowledge point" in choose_practice(course.database, standing(x=("add", 0.7, None)), 1).notes[0]
    assert "no unsolved exercise" in choose_practice(course.database, standing(x=("add", 0.1, None)), 1).notes[0]


def test_on_the_sample_both_agree_with_mastery_and_the_graph(trained):
    mastery = {row.knowledge_point: row.probability for row in trained.mastery("s122", by="knowledge-point")}
    solved = "MATCH (:Learner {id: 's122'})-[edge:ANSWERED]->(e) WHERE edge.correct[-1] RETURN collect(e.id)"
    practice = trained.practice("s122")
    assert practice
    assert all(mastery[row.knowledge_point] < 0.7 for row in practice)
    assert {row.exercise for row in practice}.isdisjoint(rows(trained, solved)[0][0])
    *_, goal = path = trained.path("s122", "recursion")
    assert goal.knowledge_point == "recursion"
    assert all(row.probability == mastery[row.knowledge_point] and row.resource and row.exercise for row in path)
