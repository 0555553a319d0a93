import csv

import networkx as nx
import numpy as np
import polars as pl
import pytest
from exports import (
    GIFT,
    attempt,
    backup,
    cartridge,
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
from support import QUICK, cleared, contents, rows, write

from learngraph import InputError, NotReadyError


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_the_tables_load_back_into_the_same_graph(graph, small_sample, tmp_path, format):
    given = write(
        tmp_path / "in",
        presentations="presentation,course,starts old,C,2025-01-01 new,C,2026-01-01",
        resources="""resource,course,presentation,chapter,title,text,duration 007,C,,1,=1+1,"a;b,+""c""\",1.234
            NA,C,old,2,''@x,'NULL, -1,,,,'tis,, once,C,new,,,,""",
        events="""learner,resource,course,presentation,time,progress,id,clicks a,007,,,2026-01-05,0.125,x,
            a,007,,,,,,0 b,unlisted,C,old,2025-02-01,,,1234 b,loose,,,,,, c,y,SELF,,,,,""",
        enrolments="learner,course c,SELF",
        answers="learner,exercise,correct a,q,0 a,q,1",
        submissions="learner,assessment,score,course,time a,t,,C, b,t,3,C,2025-03-01 c,u,1,SELF,",
    )
    save(given, "log.csv", log([viewed(5, 11), viewed(5, 16), viewed(2, 17), edited(2), entered(5)]))
    save(given, "b.mbz", tarred(backup([attempt(1, 5, (42, "gradedright"))])))
    save(given, "c.imscc", zipped(cartridge()))
    save(given, "q.gift", GIFT + "\n::NULL::Is it?{T}")
    said = save(given, "s.json", json_lines([statement("1"), statement("2")]))
    graph.etl(given, small_sample, save(tmp_path, "v.json", json_lines([statement("v", verb="voided", about="2")])))
    expected = contents(graph)
    graph.export(tmp_path / "out", format=format)
    assert not graph.etl(tmp_path / "out").changed
    cleared(graph)
    graph.etl(tmp_path / "out")
    assert contents(graph) == expected
    assert not graph.etl(said).changed, "what was voided stays so"
    if format == "csv":
        with (tmp_path / "out/resources.csv").open(encoding="utf-8") as file:
            assert {row["resource"]: row["title"] for row in csv.DictReader(file)}["007"] == "'=1 1"


def test_graphml_and_vectors(graph, tmp_path):
    tables = {
        "events": "learner,resource,clicks,time a+b,x,2,2026-01-02 c,x,1,",
        "resources": "resource,title x,<\x01\uffff&>",
    }
    graph.etl(write(tmp_path / "in", concept_links="source,relation,target k,precedes,m k,contains,m", **tables))
    with pytest.raises(NotReadyError, match="no vectors"):
        graph.export(tmp_path / "out", "vectors")
    facts = contents(graph)
    graph.embed("plrec", plrec=QUICK)
    assert set(graph.export(tmp_path / "out", "graphml", "vectors")) == {
        "graph.graphml",
        "vectors/plrec.parquet",
        "vectors/plrec.vec",
    }

    network = nx.read_graphml(tmp_path / "out/graph.graphml")
    assert len(network) + network.number_of_edges() == len(facts)
    assert network.nodes["Resource:x"]["name"] == "<\ufffd&>"
    [opened] = network["Learner:a b"]["Resource:x"].values()
    assert (opened["type"], opened["clicks"], opened["last"]) == ("INTERACTED_WITH", 2, "2026-01-02T00:00:00Z")
    [(vector,)] = rows(graph, "MATCH (l:Learner {id: 'a b'}) RETURN l.node2vec")
    stored = pl.read_parquet(tmp_path / "out/vectors/plrec.parquet").filter(label="Learner", id="a b")["vector"][0]
    header, *lines = map(str.split, (tmp_path / "out/vectors/plrec.vec").read_text().splitlines())
    assert header == [str(len(lines)), str(len(vector))]
    words = {key: np.float32(numbers) for key, *numbers in lines}
    assert stored.to_list() == words["Learner:a%20b"].tolist() == np.float32(vector).tolist()
    with pytest.raises(InputError, match="nothing in it is overwritten"):
        graph.export(tmp_path / "out")
    assert not graph.etl(tmp_path / "out", tmp_path / "in").changed
