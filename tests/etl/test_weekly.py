"""Platforms' exports, week after week."""

import random
from collections import Counter

import pytest
from exports import (
    GIFT,
    HOST,
    MAIL,
    PERSON,
    attempt,
    backup,
    cartridge,
    did,
    edited,
    entered,
    json_lines,
    log,
    save,
    statement,
    tarred,
    viewed,
    zipped,
)
from support import cleared, contents, rows, utc, write

from learngraph import InputError, NotFoundError

CLICKS = "MATCH (l)-[i:INTERACTED_WITH]->(r) RETURN l.id, r.id, i.clicks ORDER BY l.id, r.id"
LEARNERS = "MATCH (l:Learner)-->(:Registration)-->(p:Presentation) RETURN l.id, p.id ORDER BY l.id, p.id"


def test_a_log_and_a_backup_join_up_and_nothing_personal_is_stored(graph, tmp_path):
    visits = [viewed(5, 11, title="Leaves"), viewed(2, 11, title="Leaves"), viewed(2, 99), viewed(6, 16), entered(5)]
    graph.etl(save(tmp_path, "log.csv", log(visits)), staff=MAIL)
    report = graph.etl(save(tmp_path, "b.mbz", tarred(backup([attempt(1, 5, (42, "gradedwrong")), attempt(2, 2, (42, "gradedright"))]))))  # fmt: skip
    assert report.removed == {"Learner": 1, "Registration": 1, "Transcript": 1, "INTERACTED_WITH": 2}
    joined = "MATCH (:Learner)-[:INTERACTED_WITH]->(r)-->(c:Chapter) RETURN r.name, r.text, c.name"
    assert rows(graph, joined) == [("Leaves", "Light Ask [address].", "Week 1: Photosynthesis")]
    assert rows(graph, "MATCH (l)-[a:ANSWERED]->(e) RETURN l.id, e.id, a.correct") == [("5", "7/31", [False])]
    everything = str(rows(graph, "MATCH (n) RETURN properties(n)")) + str(contents(graph)) + str(report)
    assert not [secret for secret in (*PERSON.split(), MAIL, HOST) if secret in everything]

    def offered(learner="6"):
        return [{row.resource for row in graph.recommend(learner, method=method)} for method in ("default", "popular")]

    graph.embed("default")
    assert offered() == [{"11", "12"}] * 2, "14 is hidden, and only staff opened 99"
    assert offered("5") == [{"16"}] * 2, "5 has finished the quiz"
    graph.etl(save(tmp_path, "b.mbz", tarred(backup(title="Foliage", hidden=0, closes=1767400000))))
    assert offered() == [{"11", "14"}] * 2
    graph.etl(save(tmp_path, "b.mbz", tarred(backup(title="Foliage", hidden=0))))
    assert offered() == [{"11", "12", "14"}] * 2
    assert rows(graph, joined)[0][0] == "Foliage"
    deletion = did(2, "deleted the 'book' activity with course module id '14'")
    graph.etl(save(tmp_path, "log.csv", log([deletion, entered(5)])))
    graph.etl(save(tmp_path, "b.mbz", tarred(backup(hidden=0, made=1767000000))))
    assert offered() == [{"11", "12"}] * 2, "an older backup does not bring it back"


@pytest.mark.parametrize("seed", range(3))
def test_overlapping_exports_of_every_kind_give_one_graph_in_any_order(graph, tmp_path, seed):
    rng = random.Random(seed)
    clicks = sorted((rng.randint(13, 18), rng.choice([2, 3, 5, 6]), rng.choice([11, 16])) for _ in range(40))

    def report(first, last, seconds=""):
        lines = [viewed(user, module, f"{day}/01/26, 09:00{seconds}", {11: "Leaves"}.get(module)) for day, user, module in clicks if first <= day <= last]  # fmt: skip
        return log([*lines[::-1], entered(5), *[edited(3, 16)] * (first == 17)])

    said = [statement(f"s{at}", rng.choice("ab"), time=f"2026-01-13T09:00:0{rng.randint(0, 1)}Z") for at in range(6)]
    attempts = [attempt(at, 5, (42, rng.choice(["gradedright", "gradedwrong"]))) for at in range(1, 4)]
    files = {
        "1.csv": report(13, 15), "2.csv": report(14, 17, ":41"), "3.csv": report(17, 18),
        "1.json": json_lines(said[:4]), "2.json": json_lines(said[2:]), "3.json": json_lines([statement("v", "admin", "voided", "s3")]),
        "1.mbz": tarred(backup(attempts[:2])), "2.mbz": tarred(backup(attempts)),
        "c.imscc": zipped(cartridge()), "q.gift": GIFT,
    }  # fmt: skip
    paths = [save(tmp_path, name, content) for name, content in files.items()]
    graph.etl(tmp_path)
    expected = Counter((str(user), str(module)) for _, user, module in clicks if user > 3)
    expected.update((each["actor"]["account"]["name"], "urn:video") for each in said if each["id"] != "s3")
    assert rows(graph, CLICKS) == sorted((*pair, count) for pair, count in expected.items())
    assert rows(graph, "MATCH ()-[a:ANSWERED]->() RETURN a.attempts") == [(3,)]

    at_once = contents(graph)
    cleared(graph)
    for path in rng.sample(paths, len(paths)):
        graph.etl(path)
    assert contents(graph) == at_once
    assert not graph.etl(tmp_path).changed


def test_a_voided_statement_takes_what_it_alone_gave(graph, tmp_path):
    watched = statement("1", time="2026-01-14T00:00:00Z", result={"completion": True})
    said = save(
        tmp_path,
        "a.json",
        json_lines([watched, statement("2"), statement("3", about="urn:q", result={"success": True})]),
    )
    graph.etl(said)
    graph.etl(save(tmp_path, "b.json", json_lines(statement(f"v{id}", verb="voided", about=id) for id in "13")))
    assert not graph.etl(said).changed
    assert rows(graph, "MATCH ()-[i:INTERACTED_WITH|ANSWERED]->() RETURN i.clicks, i.last, i.progress, i.progresses") == [(1, utc(2026, 1, 13, 9), None, None)]  # fmt: skip


def test_staff_are_remembered_for_their_course_and_the_user_has_the_last_word(graph, tmp_path):
    plants = save(
        tmp_path, "7.csv", log([viewed(2, 11), viewed(3, 11), viewed(5, 11), edited(2), edited(3), entered(5)])
    )
    week = save(tmp_path, "week.csv", log([viewed(2, 11), viewed(5, 11)]))
    graph.etl(save(tmp_path, "8.csv", log([viewed(2, 21), viewed(5, 21), entered(2, 8)])))
    graph.etl(plants, learners=[3])
    graph.etl(plants, week)
    assert rows(graph, LEARNERS) == [("2", "8"), ("3", "7"), ("5", "7"), ("5", "8")]
    graph.etl(week, staff="5")
    graph.etl(plants)
    assert rows(graph, CLICKS) == [("2", "21", 1), ("3", "11", 1), ("5", "21", 1)]
    assert rows(graph, LEARNERS) == [("2", "8"), ("3", "7"), ("5", "8")]


@pytest.mark.parametrize("seed", range(4))
def test_presentations_and_enrolments_may_come_after_the_activity(graph, tmp_path, seed):
    folder = write(
        tmp_path,
        presentations="presentation,course,starts,ends old,C,2025-01-01,2025-06-30 new,C,2026-01-01,2026-06-30",
        resources="resource,course,chapter x,C,1",
        chapters="chapter,course,position 1,C,1",
        enrolments="learner,course,time,result a,C,2025-01-02,Fail c,C,2026-01-02,",
        events="learner,resource,course,time a,x,C,2026-03-01 b,x,C,2025-03-01 b,x,C,2026-03-01",
        submissions="learner,assessment,course,time,score a,t,C,2026-03-01,4 d,t,C,2025-03-01,5",
    )
    graph.etl(folder)
    assert rows(graph, LEARNERS) == [("a", "C/old"), ("b", "C/new"), ("b", "C/old"), ("c", "C/new"), ("d", "C/old")]
    at_once = contents(graph)
    cleared(graph)
    for file in random.Random(seed).sample(sorted(folder.iterdir()), 6):
        graph.etl(file)
    assert contents(graph) == at_once


def test_a_module_under_a_second_course_is_refused_until_the_first_is_removed(graph, tmp_path):
    kept = write(
        tmp_path / "kept",
        events="learner,resource,course 5,x,C 6,x,C 6,y,C",
        resources="resource,type,concepts x,page,k",
    )
    graph.etl(kept)
    before = contents(graph)
    wrong = write(
        tmp_path / "wrong", resources="resource,course,concepts 40,7,k|own", learners="learner,region 9,North"
    )
    graph.etl(wrong, save(tmp_path, "b.mbz", tarred(backup([attempt(1, 5, (42, "gradedright"))]))))
    moved = save(tmp_path, "log.csv", log([viewed(5, 11), entered(5, 8)]))
    with pytest.raises(InputError, match="'11' is in two courses, '7' and '8'"):
        graph.etl(moved)

    assert graph.remove(7, check=True) == graph.remove(7)
    assert contents(graph) == before
    with pytest.raises(NotFoundError, match="no course '7'"):
        graph.remove(7)
    assert graph.etl(moved).added["Resource"] == 1
