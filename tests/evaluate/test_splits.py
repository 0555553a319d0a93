"""What each split hides, and that its past is what a load of the past alone gives."""

import random
from datetime import UTC, date, datetime, timedelta

import polars as pl
import pytest
from support import seconds, write

from learngraph import InputError, UnsupportedError
from learngraph.cypher.pull import pull_graph
from learngraph.evaluate.past import known_before
from learngraph.evaluate.protocol import Protocol
from learngraph.evaluate.splits import split_graph
from learngraph.ontology import INTERACTIONS, Label

CATALOGUE = {
    "presentations": "presentation,course,starts,ends one,C,2026-01-01,2026-01-09 two,C,2026-01-10,2026-01-30",
    "resources": "resource,course,title " + " ".join(f"r{n},C,Part+{n}" for n in range(6)),
    "assessments": "assessment,course,presentation,type test,C,two,exam",
}
HEADERS = {
    "events": "learner,resource,course,presentation,time,clicks,progress",
    "answers": "learner,exercise,course,presentation,time,correct",
    "submissions": "learner,assessment,time,score",
}


def loaded(graph, folder, **tables):
    graph.database.write("MATCH (node) DETACH DELETE node")
    graph.etl(write(folder, **tables))
    return pull_graph(graph.database)


def before(graph, day):
    return known_before(graph, graph.nodes[Label.LEARNER].select(learner="id", cut=seconds(2026, 1, day)))


def as_rows(graph):
    return {str(kind): rows.rows() for kind, rows in (graph.nodes | graph.edges).items()}


@pytest.mark.parametrize("seed", range(3))
def test_the_past_is_what_loading_the_past_alone_gives(graph, tmp_path, seed):
    rng, cut = random.Random(seed), 14
    rows = []
    for learner in range(30):
        for day in rng.sample(range(1, 25), 2):
            place = f"C,{'one' if day < 10 else 'two'},2026-01-{day:02}"
            rows += [
                ("events", day, f"l{learner},r{rng.randrange(rng.choice([2, 40]))},{place},{day},{rng.random():.1f}"),
                ("answers", day, f"l{learner},x{rng.randrange(rng.choice([1, 40]))},{place},{rng.randrange(2)}"),
            ]
        if day >= 10:
            rows.append(("submissions", day, f"l{learner},test,2026-01-{day},{day}"))

    def tables(until):
        lines = {name: [line for table, day, line in rows if table == name and day < until] for name in HEADERS}
        return CATALOGUE | {name: " ".join([HEADERS[name], *own]) for name, own in lines.items() if own}

    whole, alone = loaded(graph, tmp_path / "whole", **tables(99)), loaded(graph, tmp_path / "past", **tables(cut))
    assert as_rows(whole) != as_rows(alone)
    assert as_rows(before(whole, cut)) == as_rows(alone)


def test_a_later_event_neither_places_a_titled_resource_nor_adds_a_presentation(graph, tmp_path):
    past = "learner,resource,course,presentation,time a,r0,C,one,2026-01-01"
    pasts = [
        as_rows(before(loaded(graph, tmp_path / str(at), resources="resource,title r0,A r1,B r2,C", events=events), 10))
        for at, events in enumerate(
            [f"{past} a,r1,C,one,2026-01-11", f"{past} a,r2,C,one,2026-01-11 a,r3,C,two,2026-01-12"]
        )
    ]
    assert pasts[0]["(Resource)-[BELONGS_TO]->(Presentation)"][0][:2] == ("r0", "C/one")
    for kind in ("(Resource)-[BELONGS_TO]->(Presentation)", "Presentation"):
        one, other = ([row for row in each[kind] if "C/" in str(row)] for each in pasts)
        assert one == other
        assert len(one) == 1


def test_what_was_available_when_it_was_hidden_can_be_recommended(graph, tmp_path):
    whole = loaded(
        graph,
        tmp_path,
        resources="resource,course,opens,closes a,C,,2026-01-09 b,C,2026-01-16,2026-01-20 c,C,2026-01-17,",
        events="learner,resource,time " + " ".join(f"l{n},a,2026-01-01 l{n},b,2026-01-16" for n in range(9)),
    )

    def dates(protocol):
        return split_graph(whole, protocol).past.nodes[Label.RESOURCE].select("opens", "closes").rows()

    assert dates(Protocol(cut=date(2026, 1, 10))) == [
        (None, seconds(2026, 1, 9)),
        (None, None),
        (seconds(2026, 1, 17), None),
    ]
    assert dates(Protocol("random")) == dates(Protocol("selfpaced")) == [(None, None)] * 3


def test_each_kind_of_course_is_asked_about_by_its_own_split_and_a_new_term_is_passed_over(graph, tmp_path):
    days = [date(2026, 1, 5) + timedelta(days=7 * week) for week in range(6)]
    events = [f"l{n},w{week},CLASS,{day}" for n in range(12) for week, day in enumerate(days)]
    events += [f"l{n},n0,NEW,2026-05-01" for n in range(12)]
    events += [f"s{month},p{day},PACED,2026-{month:02}-1{day}" for month in range(1, 11) for day in range(3)]
    resources = {",".join(event.split(",")[1:3]) for event in events}
    whole = loaded(
        graph,
        tmp_path,
        resources=" ".join(["resource,course", *resources]),
        events=" ".join(["learner,resource,course,time", *events]),
    )
    usual, own = (split_graph(whole, Protocol(name)) for name in ("time", "selfpaced"))
    assert set(usual.hidden.select("presentation", "resource").rows()) == {("CLASS", "w4")}
    assert "Self-paced presentations (1) are not asked about" in usual.description
    assert set(own.hidden["presentation"]) == {"PACED"}


def test_results_withdrawals_and_enrolments_wait_for_their_day(graph, tmp_path):
    whole = loaded(
        graph,
        tmp_path,
        **CATALOGUE,
        learners="learner,region late,North early,South",
        enrolments="""learner,course,presentation,time,withdrawn,result early,C,one,2026-01-01,2026-01-05,Withdrawn
            early,C,two,2026-01-10,2026-01-20,Withdrawn late,C,two,2026-01-14,,Pass""",
    )
    past = before(whole, 14)
    assert past.nodes[Label.TRANSCRIPT].select("id", "result").rows() == [
        ("C/one/early", "Withdrawn"),
        ("C/two/early", None),
    ]
    assert past.nodes[Label.REGISTRATION]["withdrawn"].to_list() == [seconds(2026, 1, 5), None]
    assert [past.nodes[label]["name"].to_list() for label in (Label.LEARNER, Label.REGION)] == [["early"], ["South"]]


def test_the_calendar_hides_first_opens_of_seven_days(graph, tmp_path):
    whole = loaded(
        graph,
        tmp_path,
        resources=CATALOGUE["resources"],
        events="""learner,resource,time a,r0,2026-01-09T23:59:59Z a,r0,2026-01-11 a,r1,2026-01-10 a,r2,2026-01-16T23:59:59Z
            a,r3,2026-01-17 a,r4, a,r4,2026-01-12 stranger,r0,2026-01-12""",
    )
    split = split_graph(whole, Protocol(cut=date(2026, 1, 10)))
    assert split.hidden.rows() == [("a", "r1", "C"), ("a", "r2", "C")]
    assert split.past.edges[INTERACTIONS].select("target", "clicks").rows() == [("r0", 1), ("r4", 1)]
    assert "Left out: 1 of the 3" in split.description
    with pytest.raises(UnsupportedError, match="first opened from 2026-01-09 to 2026-01-17"):
        split_graph(whole, Protocol(cut=date(2025, 1, 1)))


def test_learners_who_start_months_apart_are_each_cut_at_their_own_day(graph, tmp_path):
    events = (f"l{month},r{day},2026-{month:02}-0{1 + day}" for month in range(1, 11) for day in range(4))
    whole = loaded(
        graph, tmp_path, resources=CATALOGUE["resources"], events=f"learner,resource,time {' '.join(events)}"
    )
    split = split_graph(whole, Protocol())
    assert split.hidden["learner"].n_unique() == 4
    for (learner,), past in split.past.edges[INTERACTIONS].group_by("source"):
        assert [*past["target"], *split.hidden.filter(learner=learner)["resource"]] == ["r0", "r1", "r2", "r3"]
    assert split.hidden.equals(split_graph(whole, Protocol()).hidden)
    assert not split.hidden.equals(split_graph(whole, Protocol(seed=1)).hidden)


@pytest.fixture(scope="module")
def whole(trained):
    return pull_graph(trained.database)


def test_a_cohort_is_cut_by_the_calendar_within_its_latest_run(whole):
    split = split_graph(whole, Protocol())
    spring = whole.edges[INTERACTIONS].filter(pl.col("first") >= seconds(2026, 2, 1))["first"]
    assert f"before {datetime.fromtimestamp(spring.quantile(0.8), UTC):%Y-%m-%d}" in split.description
    assert set(split.hidden["presentation"]) == {"PY101/2026-spring"}


@pytest.mark.parametrize(("name", "share"), [("random", 0.2), ("click", 0.4)])
def test_random_splits_hide_whole_pairs(whole, name, share):
    split = split_graph(whole, Protocol(name))
    opened, kept = (set(each.edges[INTERACTIONS].select("source", "target").rows()) for each in (whole, split.past))
    hidden = split.hidden.filter("opened") if name == "click" else split.hidden
    assert set(hidden.select("learner", "resource").rows()) == opened - kept
    assert len(hidden) / len(opened) == pytest.approx(share, abs=0.02)
    if name == "click":
        assert not opened & set(split.hidden.filter(opened=False).select("learner", "resource").rows())
        assert set(split.hidden.group_by("learner", "validation").agg(pl.col("opened").mean())["opened"]) == {0.5}


def test_data_that_cannot_be_split_is_explained(graph, tmp_path):
    with pytest.raises(UnsupportedError, match="no learner has opened"):
        split_graph(loaded(graph, tmp_path / "none", **CATALOGUE), Protocol())
    untimed = loaded(graph, tmp_path / "untimed", events="learner,resource a,r")
    for name, message in {"time": "no times.*--split random", "random": "too little", "click": "too little"}.items():
        with pytest.raises(UnsupportedError, match=message):
            split_graph(untimed, Protocol(name))


@pytest.mark.parametrize(
    ("given", "message"),
    [({"split": "week"}, "one of time"), ({"cut": "May"}, "a date"), ({"split": "random", "cut": date.max}, "random")],
)
def test_a_bad_protocol_is_named(given, message):
    with pytest.raises(InputError, match=message):
        Protocol(**given)
