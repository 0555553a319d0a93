"""Knowledge points for courses that came with none."""

import networkx as nx
from exports import attempt, backup, cartridge, save, tarred, zipped
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cleared, contents, rows, write

from learngraph import TransdSettings
from learngraph.etl.proposals.parts import Part
from learngraph.etl.proposals.points import propose
from learngraph.ontology import Label

POINTS = "MATCH (r:Resource)-[c:CONTAINS]->(k) RETURN r.id, k.name, k.inferred, c.inferred ORDER BY r.id, k.name"
ORDER = "MATCH (a:KnowledgePoint)-[:PRECEDES]->(b) RETURN a.name, b.name ORDER BY a.name, b.name"
TITLES = "Week+1+-+SQL+joins", "Quiz+on+the+SQL+join", "Indexes+(slides)", "Using+indexes", "Assignment+2", "Triggers"
RESOURCES = "resource,course,position,title " + " ".join(f"r{at},C,{at},{title}" for at, title in enumerate(TITLES))


def part(id, title, label=Label.RESOURCE, chapter=None):
    return Part(label, str(id), title, "", chapter, True, (), (), False)


def names(*titles):
    proposal = propose([], [part(at, title) for at, title in enumerate(titles)], {})
    return [[proposal.names[term] for term in terms] for terms in proposal.contents.values()]


def test_key_terms_in_other_languages():
    assert names("Tema 1: La célula", "Ejercicios sobre la célula", "Los tejidos") == [
        ["Célula"],
        ["Célula"],
        ["Tejidos"],
    ]
    assert names("第1章 函数的定义", "函数练习", "作业") == [["函数"], ["函数"], []]


def test_a_chapter_whose_title_says_nothing_gives_no_point():
    titles = [
        "Week 3",
        "General",
        "4 March - 10 March",
        "Unit IV: Sorting",
        "Vectors",
        *(f"力学第{n}章" for n in range(6)),
    ]
    chapters = [part(at, title, Label.CHAPTER) for at, title in enumerate(titles)]
    assert list(propose(chapters, [part("r", "", chapter="0")], {}).names.values()) == ["Sorting", "Vectors"]


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.sets(st.sampled_from(["heap", "stack", "queue", "tree"])), st.sampled_from("012")), max_size=12
    )
)
def test_proposed_prerequisites_have_no_cycle_and_join_proposed_points(items):
    chapters = [part(at, title, Label.CHAPTER) for at, title in enumerate(["Tree", "Hashing", "Heap"])]
    proposal = propose(
        chapters, [part(f"r{at}", ", ".join(sorted(words)), chapter=own) for at, (words, own) in enumerate(items)], {}
    )
    assert nx.is_directed_acyclic_graph(order := nx.DiGraph(proposal.order))
    assert set(order) <= set(proposal.names)


def test_what_users_supply_wins_whenever_it_comes(graph, tmp_path):
    bare = write(tmp_path / "bare", resources=RESOURCES)
    graph.etl(bare)
    assert [row[:2] for row in rows(graph, POINTS)] == [
        ("r0", "SQL joins"), ("r1", "SQL joins"), ("r2", "Indexes"), ("r3", "Indexes"), ("r5", "Triggers"),
    ]  # fmt: skip
    assert {row[2:] for row in rows(graph, POINTS)} == {(True, True)}

    some = write(
        tmp_path / "some", resources="resource,concepts r2,ix", concepts="concept,title ix,indexes C/triggers,Mine"
    )
    graph.etl(some)
    assert rows(graph, POINTS)[2:] == [
        ("r2", "indexes", False, False),
        ("r3", "indexes", False, True),
        ("r5", "Mine", False, True),
    ]
    later = contents(graph)
    cleared(graph)
    for folder in (some, bare):
        graph.etl(folder)
    assert contents(graph) == later

    graph.etl(write(tmp_path / "most", resources="resource,concepts r0,ix r4,ix"))
    assert rows(graph, "MATCH (k:KnowledgePoint) RETURN k.id ORDER BY k.id") == [("C/triggers",), ("ix",)]
    assert [row[0] for row in rows(graph, POINTS)] == ["r0", "r2", "r4"]


def test_stated_prerequisites_replace_the_order_of_chapters(graph, tmp_path):
    between = [("Tides", "Waves"), ("Waves", "Currents"), ("Tides", "Currents")]
    graph.etl(save(tmp_path, "a.imscc", zipped(cartridge(canvas=False))), course="sea")
    assert [pair in rows(graph, ORDER) for pair in between] == [True, True, False]
    graph.etl(save(tmp_path, "a.imscc", zipped(cartridge())))
    assert [pair in rows(graph, ORDER) for pair in between] == [False, False, True]


def test_a_backup_alone_gives_transd_and_path_something_to_work_on(graph, tmp_path):
    graph.etl(save(tmp_path, "a.mbz", tarred(backup([attempt(1, 5, (42, "gradedright"))]))))
    assert rows(graph, "MATCH (:Exercise {id: '7/31'})-[:CONTAINS]->(k) RETURN k.name ORDER BY k.name") == [
        ("Gas exchange",),
        ("Stomata",),
    ]
    graph.embed("transd", transd=TransdSettings(epochs=1))
    steps = graph.path("9", "transport")
    assert ([step.title for step in steps], steps[0].resource) == (["Photosynthesis", "Transport"], "11")
