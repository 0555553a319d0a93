import csv
import io
import json
import subprocess
import sys

import pytest
from support import environment, rows, run, write

COLUMNS = ["learner", "presentation", "resource", "rank", "score", "title", "url"]


def parsed(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_one_learner_in_each_format(trained):
    expected = trained.recommend("s122", 3)
    assert json.loads(run(trained, "recommend", "s122", "-k", 3, "--format", "json").stdout) == [
        row._asdict() for row in expected
    ]
    as_csv = parsed(run(trained, "recommend", "s122", "-k", 3, "--format", "csv").stdout)
    assert as_csv == [{name: str(value) for name, value in row._asdict().items()} for row in expected]
    table = run(trained, "recommend", "s122", "-k", 3).stdout
    assert all(row.title in table and row.reason in table and f"{row.score:.2f}" in table for row in expected)


def test_all_gives_k_for_each_registration_and_reasons_on_request(trained):
    lists = parsed(run(trained, "recommend", "--all", "-k", 2, "--format", "csv").stdout)
    assert (list(lists[0]), len(lists)) == (COLUMNS, 2 * 257)
    assert all(
        row["reason"] for row in parsed(run(trained, "recommend", "--all", "--reasons", "--format", "csv").stdout)
    )


def test_filters_narrow_a_mailing(trained):
    filters = "--current", "--course", "PY101", "--type", "Video", "--type", "forum"
    lists = parsed(run(trained, "recommend", "--all", "--revisit", *filters, "--format", "csv").stdout)
    # The sample ends in the middle of its spring run.
    staying = """MATCH (l:Learner)-->(r:Registration)-->(:Presentation {id: 'PY101/2026-spring'})
        WHERE r.withdrawn IS NULL RETURN l.id, 'PY101/2026-spring'"""
    assert {(row["learner"], row["presentation"]) for row in lists} == set(rows(trained, staying))
    types = dict(rows(trained, "MATCH (r:Resource)-[:HAS_TYPE]->(type) RETURN r.id, type.id"))
    assert {types[row["resource"]] for row in lists} == {"video", "forum"}


def test_styles_are_listed_and_drawn(trained, tmp_path):
    styles = json.loads(run(trained, "styles", "--format", "json", "--plot", tmp_path / "styles.svg").stdout)
    assert len(styles) == 5
    assert all(style["style"] in (tmp_path / "styles.svg").read_text() for style in styles)


def test_cypher_takes_parameters_and_prints_plain_values(graph):
    query = "RETURN $id AS id, $n + 1 AS n, datetime('2026-01-31T14:05Z') AS time, [1, null] AS list, null AS nothing"
    arguments = "cypher", "-", "--param", "id=007", "--param", "n:=1"
    assert (
        run(graph, *arguments, "--format", "csv", stdin=query).stdout
        == 'id,n,time,list,nothing\n007,2,2026-01-31T14:05:00+00:00,"[1, null]",\n'
    )
    made = run(graph, "cypher", "CREATE p = (:A {x: 1})-[:TO]->(:B) RETURN p", "--write", "--format", "json")
    assert json.loads(made.stdout) == [{"p": [{"_labels": ["A"], "x": 1}, {"_type": "TO"}, {"_labels": ["B"]}]}]
    assert (
        run(graph, "cypher", "UNWIND [['数', 10], ['abc', 2]] AS r RETURN r[0] AS a, r[1] AS n").stdout
        == "a     n\n---  --\n数   10\nabc   2\n"
    )
    assert json.loads(run(graph, "cypher", "MATCH (n:None) RETURN n", "--format", "json").stdout) == []


def test_odd_values_are_printed_or_explained(graph):
    odd = run(graph, "cypher", "CYPHER 25 RETURN 0.0 / 0.0 AS nan, vector([1, 2], 2, FLOAT32) AS v", "--format", "json")
    assert json.loads(odd.stdout) == [{"nan": None, "v": [1, 2]}]
    assert "cannot hold" in run(graph, "cypher", "RETURN date('+10000-01-01')").stderr


def test_users_text_stays_text(graph, tmp_path):
    folder = write(
        tmp_path, resources="resource,title,course x,=1*2,C y,[red]\x1b[2J:smile:,C", enrolments="learner,course -1,C"
    )
    assert "Added nodes: 1 Learner" in run(graph, "etl", folder).stdout
    graph.embed("default")
    first, _ = parsed(run(graph, "recommend", "--format", "csv", "--", "-1").stdout)
    assert (first["learner"], first["title"]) == ("-1", "'=1*2")
    assert "0.00  [red]:smile: (y)" in run(graph, "recommend", "--", "-1").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["recommend"], "one learner, or use --all"),
        (["recommend", "nobody"], "no learner 'nobody'"),
        (["recommend", "s122", "--method", "magic"], "Choose from: plrec"),
        (["recommend", "--all", "--presentation", "2027", "--format", "csv"], "Choose from: PY101/2025-autumn, "),
        (["explain", "s122", "nothing"], "no resource 'nothing'"),
        (["etl", "no-such.csv"], "no-such.csv does not exist"),
        (["embed", "-q", "0"], "q must be"),
        (["cypher", "RETRUN 1"], "Invalid input"),
        (["cypher", "MATCH (n) DETACH DELETE n"], "--write"),
        (["db", "reset"], "add --yes"),
    ],
)
def test_a_mistake_gets_a_message_and_no_result(trained, arguments, message):
    done = run(trained, *arguments)
    assert (done.returncode, done.stdout.strip()) == (1, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [
        (["--help"], {"neo4j", "numpy"}),
        (["db", "status"], {"neo4j", "numpy"}),
        (
            ["recommend", "s122"],
            {"torch", "polars", "sklearn", "numba", "networkx", "requests", "jgo", "rich", "scipy"},
        ),
        (["recommend", "s122", "--method", "plrec"], {"torch", "polars", "sklearn", "numba", "networkx", "rich"}),
        (["practice", "s122"], {"torch", "polars", "gensim"}),
    ],
)
def test_light_commands_leave_heavy_libraries_alone(trained, arguments, heavy):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "learngraph", *arguments],
        env=environment(trained),
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & heavy
