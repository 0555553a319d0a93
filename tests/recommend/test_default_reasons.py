"""The default ranker's reasons and explanations, against the graph."""

import csv
import random
import re
from collections import defaultdict
from datetime import date, datetime

import pytest
from schools import events
from support import rows, write

from learngraph import NotFoundError
from learngraph.cypher.library import with_values
from learngraph.embed.default.trails import Trails
from learngraph.recommend.default.classroom import Classroom
from learngraph.recommend.default.facts import Facts
from learngraph.recommend.default.telling import TELLERS, about
from learngraph.recommend.default.telling import reason as reason_from
from learngraph.recommend.reasons import NOTHING_TO_TELL

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SPRING = "PY101/2026-spring"
DATE = r"\w{3} \d+ \w{3} \d{4}"
SOURCE = rf"“(?P<source>[^”]*)”, which you opened on (?P<day>{DATE})"
POINT = r"“(?P<point>[^”]*)”"
OTHERS = r"(?P<others>\d+)"
ENDS = "MATCH (me:Learner {id: $learner}), (run:Presentation {id: $run})<-[:BELONGS_TO]-(it:Resource {id: $resource})"
FROM_SOURCE = """MATCH (me)-[mine:INTERACTED_WITH]->(source:Resource {name: $source})-[:BELONGS_TO]->(run)
    WHERE date(mine.first) = $day AND source <> it"""
BOTH = "(source)<-[a:INTERACTED_WITH]-(other)-[b:INTERACTED_WITH]->(it)"
NOW = """CALL (run) {
    MATCH (run)<--(:Registration)<--(:Learner)-[e:INTERACTED_WITH]->()-[:BELONGS_TO]->(run)
    RETURN max(e.last) AS now }"""
COURSE = "COLLECT { MATCH (r:Resource)-->(chapter:Chapter)-->(run) RETURN r ORDER BY chapter.position, r.position }"
KINDS = {
    "class_now": (
        rf"(?P<percent>\d+)% of the {OTHERS} learners who were active in your class in the (?P<days>\d) days to "
        rf"(?P<day>{DATE}) opened it\.",
        f"""{NOW} MATCH (run)<--(:Registration)<--(other:Learner)-[e:INTERACTED_WITH]->(r)-[:BELONGS_TO]->(run)
        WHERE e.last > now - duration({{days: $days}})
        WITH now, count(DISTINCT other) AS present, count(CASE r WHEN it THEN 1 END) AS visitors
        RETURN date(now) = $day AND present = $others AND visitors >= 5
            AND abs(100.0 * visitors / present - $percent) <= 0.5""",
    ),
    "classmates": (
        rf"{OTHERS} learners in your class opened it in the (?P<days>\d) days to (?P<day>{DATE})\.",
        f"""{NOW} RETURN date(now) = $day AND $others = COUNT {{
            (run)<--(:Registration)<--(:Learner)-[e:INTERACTED_WITH]->(it) WHERE e.last > now - duration({{days: $days}}) }}""",
    ),
    "again": (r"You have opened it before\.", "RETURN EXISTS { (me)-[:INTERACTED_WITH]->(it) }"),
    "early": (r"It is number (?P<place>\d+) in the course\.", f"RETURN {COURSE}[$place - 1] = it"),
    "earlier_runs": (
        rf"In earlier runs, {OTHERS} learners first opened it in the week of the course that follows (?P<day>{DATE})\.",
        f"""{NOW} MATCH (earlier:Presentation)<--(:Registration)<--(other:Learner)-[e:INTERACTED_WITH]->(it)
        WHERE earlier.starts < run.starts AND NOT (other)-->(:Registration)-->(run)
            AND 0 < (e.first.epochSeconds - earlier.starts.epochSeconds) - (now.epochSeconds - run.starts.epochSeconds) <= 604800
        WITH now, count(other) AS others RETURN others = $others AND date(now) = $day""",
    ),
    "popular": (
        rf"Opened by {OTHERS} of the (?P<all>\d+) active learners\.",
        """RETURN COUNT { (:Learner)-->(it) } = $others
            AND COUNT { (other:Learner) WHERE (other)-->(:Resource)-->(run) } = $all""",
    ),
    "went_on": (
        rf"{OTHERS} learners went straight on to it from {SOURCE}\.",
        f"""RETURN COUNT {{ {BOTH} WHERE a.first < b.first
            AND NOT EXISTS {{ (other)-[c:INTERACTED_WITH]->()-->(run) WHERE a.first < c.first < b.first }} }} = $others""",
    ),
    "same_day": (
        rf"{OTHERS} learners first opened it on the same day as {SOURCE}\.",
        f"RETURN COUNT {{ {BOTH} WHERE date(a.first) = date(b.first) }} = $others",
    ),
    "opened_both": (
        rf"{OTHERS} of the (?P<all>\d+) learners who opened {SOURCE}, opened this too\.",
        f"RETURN COUNT {{ {BOTH} }} = $others AND COUNT {{ (:Learner)-->(source) }} = $all",
    ),
    "follows": (
        rf"(?:Follows|Comes (?P<places>\d+) places after) {SOURCE}\.",
        f"""WITH it, source, {COURSE} AS course, coalesce($places, 1) AS gap
        RETURN any(at IN range(gap, size(course) - 1) WHERE course[at - gap] = source AND course[at] = it)""",
    ),
    "chapter": (
        r"Part of “(?P<chapter>[^”]*)”, where you have opened (?P<own>\d+) of (?P<all>\d+)\.",
        """MATCH (it)-->(chapter:Chapter {name: $chapter})-->(run)
        RETURN COUNT { (me)-->(:Resource)-->(chapter) } = $own AND COUNT { (:Resource)-->(chapter) } = $all""",
    ),
    "taste": (
        r"You have opened (?P<own>\d+) of the (?P<all>\d+) resources of its type, (?P<type>[^.]+)\.",
        """MATCH (it)-->(type:ActivityType {id: $type}) MATCH (run)<--(r:Resource)-->(type)
        RETURN count(CASE WHEN EXISTS { (me)-->(r) } THEN 1 END) = $own AND count(r) = $all""",
    ),
    "weak_point": (
        rf"Covers {POINT}, where you missed (?P<own>\d+) of (?P<all>\d+)\.",
        """MATCH (it)-[:CONTAINS]->(:KnowledgePoint {name: $point})<-[:CONTAINS]-(:Exercise)<-[a:ANSWERED]-(me)
        UNWIND a.correct AS correct RETURN count(CASE WHEN NOT correct THEN 1 END) = $own AND count(*) = $all""",
    ),
    "builds_on": (
        rf"Builds on {POINT}, covered by {SOURCE}\.",
        "RETURN EXISTS { (source)-[:CONTAINS]->({name: $point})-[:PRECEDES]->()<-[:CONTAINS]-(it) }",
    ),
    "same_point": (
        rf"Covers {POINT}, as does {SOURCE}\.",
        "RETURN EXISTS { (source)-[:CONTAINS]->({name: $point})<-[:CONTAINS]-(it) }",
    ),
}
"""Each kind of fact: its sentence, and a query that tells whether it is true."""


def parsed(reason):
    """The kind and the values of each sentence. There is no room in any for a learner's id."""
    while reason and reason != NOTHING_TO_TELL:
        [(kind, found)] = [(kind, found) for kind in KINDS if (found := re.match(KINDS[kind][0], reason))]
        values = {name: int(text) if text and text.isdigit() else text for name, text in found.groupdict().items()}
        assert values.get("others", 5) >= 5
        if "day" in values:
            values["day"] = datetime.strptime(found["day"], "%a %d %b %Y").date()
            assert found["day"].startswith(f"{values['day']:%a}")
        yield kind, values
        reason = reason[found.end() + 1 :]


def check(graph, told):
    """Recounts a few of each kind among some (learner, presentation, resource, reason), and returns the kinds."""
    by_kind = defaultdict(list)
    for learner, run, resource, reason in told:
        for kind, values in parsed(reason):
            by_kind[kind].append(values | {"learner": learner, "run": run, "resource": resource})
    for kind, claims in by_kind.items():
        for claim in random.Random(0).sample(claims, min(len(claims), 12)):
            query = f"{ENDS} {FROM_SOURCE if 'source' in claim else ''} {KINDS[kind][1]}"
            assert [each[0] for each in graph.database.read(query, **claim)] == [True], (kind, claim)
    return by_kind.keys()


def test_every_kind_of_fact_is_true(trained):
    classroom, learners = Classroom(trained.database, SPRING, None), [f"s{n}" for n in range(122, 240, 15)]
    trails = Trails(*classroom.log_of(learners))
    tellers = {tell.__name__: tell for own in TELLERS.values() for tell in own}
    told = [
        (learner, SPRING, resource.id, fact.text)
        for row, learner in enumerate(learners)
        for facts in [Facts(classroom.pulse, trails, row)]
        for column, resource in enumerate(classroom.resources)
        for tell in tellers.values()
        if (fact := tell(facts, column))
    ]
    assert check(trained, told) == tellers.keys()


def test_the_reasons_on_everyones_lists_are_true(trained):
    assert len(check(trained, [(*row[:3], row.reason) for row in trained.recommend_all(reasons=True)])) > 3


def test_a_reason_for_revisiting_says_that_it_was_opened(trained):
    unopened = {row.resource for row in trained.recommend("s122", 99)}
    found = trained.recommend("s122", 99, revisit=True)
    assert {row.resource for row in found if not row.reason.startswith("You have opened it before.")} == unopened
    assert "again" in check(trained, [(*row[:3], row.reason) for row in found])


def test_a_group_that_lowered_the_score_gives_no_fact_while_another_has_one(trained):
    classroom = Classroom(trained.database, SPRING, None)
    facts = Facts(classroom.pulse, Trails(*classroom.log_of(["s122"])), 0)
    assert reason_from(facts, 0, {"season": 1, "order": 0.1, "popularity": -1}).endswith(
        next(about(facts, "order", 0)).text
    )
    assert "Opened by" not in reason_from(facts, 0, {"season": 1, "popularity": -1})


def test_a_figure_is_given_for_five_learners_and_not_for_four(graph, tmp_path):
    visits = [(f"l{who}", "intro", 0) for who in range(9)] + [("me", "intro", None)]
    visits += [(f"l{who}", "four" if who < 4 else "five", when) for who in range(9) for when in (1, 2, 3)]
    graph.etl(write(tmp_path, events=events(visits)))
    graph.embed("default")
    four, five = (graph.explain("me", each) for each in ("four", "five"))
    assert (four.reason, {each.fact for each in four.contributions}) == (NOTHING_TO_TELL, {None})
    assert "5 learners went straight on to it from “intro”, which you have opened." in str(five)


@pytest.mark.parametrize("as_of", [None, date(2026, 2, 23)])
def test_an_explanation_agrees_with_the_list_and_its_query_gives_its_paths(trained, as_of):
    def spelt(part):
        return part.get("_type") or f"({part['_labels'][0]} {part['id']})"

    everything = trained.recommend("s122", 99, revisit=True, as_of=as_of)
    unopened = trained.recommend("s122", 99, as_of=as_of)
    opened = [row for row in everything if row.resource not in {each.resource for each in unopened}]
    for row in (*unopened[:3], unopened[-1], opened[0], opened[-1]):
        found = trained.explain("s122", row.resource, as_of=as_of)
        assert (found.rank, found.score, found.title, found.reason) == (row.rank, row.score, row.title, row.reason)
        assert any("--revisit" in note for note in found.notes) == (row in opened)
        values = [each.value for each in found.contributions]
        assert values == sorted(values, reverse=True)

        paths = [" ".join(map(spelt, path)) for [path] in rows(trained, found.query)]
        assert sorted(paths) == sorted(re.sub(r"(?<=\))<?-(\w+)->?", r" \1 ", path) for path in found.paths)
        assert all(path.count("(Learner") == 1 and path.endswith(f"(Resource {row.resource})") for path in paths)
        for _, named in parsed(found.reason):
            if "source" in named:
                [[source]] = rows(trained, "MATCH (r:Resource {name: $source}) RETURN r.id", source=named["source"])
                assert any(f"INTERACTED_WITH (Resource {source})" in path for path in paths)


def test_a_resource_that_is_not_the_learners_is_refused(trained):
    with pytest.raises(NotFoundError, match="no resource 'nothing' in what s122 is registered for"):
        trained.explain("s122", "nothing")
    with pytest.raises(NotFoundError, match="registered for in 2025-autumn"):
        trained.explain("s122", trained.recommend("s122")[0].resource, presentation="2025-autumn")


ODD = ["it's", 'a"b', "a\\", "\\u0022", "\\\\u0022 x", "$x $learner", "one\ntwo", "a\\\x01b", "`é数😀`", "a//b"]


def test_a_value_in_a_query_reads_back_as_itself(graph_on_each_version):
    text = with_values("RETURN $odd, $none", {"odd": ODD, "none": None})
    assert rows(graph_on_each_version, text) == [(ODD, None)]


def test_the_query_works_with_any_ids(graph, tmp_path):
    """A load refuses those of several lines."""
    learner, course, seen, unseen = (" ".join([kind, *filter(str.isprintable, ODD)]) for kind in "lcsu")
    tables = {
        "resources": [("resource", "course", "position"), (seen, course, 1), (unseen, course, 2)],
        "events": [("learner", "resource"), (learner, seen)],
    }
    for name, lines in tables.items():
        with (tmp_path / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(lines)
    graph.etl(tmp_path)
    graph.embed("default")
    found = graph.explain(learner, unseen)
    assert found.paths[0] == (
        f"(Learner {learner})-INTERACTED_WITH->(Resource {seen})-BELONGS_TO->(Presentation {course})"
        f"<-BELONGS_TO-(Resource {unseen})"
    )
    assert [(path[0]["id"], path[-1]["id"]) for [path] in rows(graph, found.query)] == [(learner, unseen)] * 2
