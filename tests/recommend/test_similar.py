import json

import numpy as np
import pytest
from support import QUICK, rows, run, write

from learngraph import InputError, NotFoundError, NotReadyError, TransdSettings
from learngraph.recommend.similar import LABELS, VECTORS_OF


@pytest.mark.parametrize(
    ("kind", "method"),
    [*((kind, "plrec") for kind in LABELS), ("resource", "transd"), ("exercise", "transd"), ("exercise", "gcn")],
)
def test_the_index_finds_what_exact_search_does(trained, kind, method):
    query = f"MATCH (n:{LABELS[kind]}) RETURN n.id, n.name, n.{VECTORS_OF[method]} ORDER BY n.id"
    ids, titles, vectors = zip(*rows(trained, query), strict=True)
    vectors = np.array(vectors) / np.linalg.norm(vectors, axis=1, keepdims=True)
    cosines = vectors @ vectors[0]
    assert trained.similar(kind, ids[0], 3, method=method) == [
        (ids[at], rank, pytest.approx(cosines[at], abs=1e-4), titles[at], method)
        for rank, at in enumerate(np.argsort(-cosines)[1:4], start=1)
    ]


def test_the_command_line_prints_the_same(trained):
    done = run(trained, "similar", "learner", "s122", "-k", 2, "--format", "json")
    assert json.loads(done.stdout) == [row._asdict() for row in trained.similar("learner", "s122")[:2]]


def test_the_first_model_with_a_vector_answers_and_what_is_missing_is_named(graph, tmp_path):
    with pytest.raises(NotReadyError, match="empty"):
        graph.similar("resource", "x")
    graph.etl(write(tmp_path, resources="resource,concepts x,k y,k", events="learner,resource a@example.org,x b,y"))
    with pytest.raises(NotReadyError, match="no vector.*learngraph embed"):
        graph.similar("resource", "x")

    graph.embed("transd", transd=TransdSettings(epochs=1))
    graph.cypher("MATCH (x:Resource {id: 'x'}) CREATE (:Resource {id: 'theirs', transd: x.transd})", write=True)
    assert [(row.id, row.method) for row in graph.similar("resource", "x", 10**12)] == [("y", "transd")]
    graph.embed("plrec", plrec=QUICK)
    with pytest.raises(InputError, match="fewer than 5 active learners"):
        graph.similar("learner", "A@example.org")
    events = " ".join(f"{learner},z,Large" for learner in ("a@example.org", *"cdef"))
    graph.etl(write(tmp_path / "large", events=f"learner,resource,course {events}"))
    graph.embed("plrec", plrec=QUICK)
    assert {(row.id, row.method) for row in graph.similar("learner", "A@example.org")} == {
        (id, "plrec") for id in "cdef"
    }

    with pytest.raises(NotReadyError, match="learner has no vector from transd"):
        graph.similar("learner", "c", method="transd")
    with pytest.raises(NotFoundError, match="no exercise known as 'x'"):
        graph.similar("exercise", "x")
    for arguments, options in ((("course", "x"), {}), (("resource", "x", 0), {}), (("resource", "x"), {"method": "m"})):
        with pytest.raises(InputError):
            graph.similar(*arguments, **options)
