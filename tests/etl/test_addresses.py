"""Addresses in ids, text and links, and the key behind their pseudonyms."""

import hashlib
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import contents, rows, run, write

import learngraph
from learngraph import DatabaseError, InputError
from learngraph.cypher.migrations import privacy as migration
from learngraph.cypher.publish import publish
from learngraph.ontology import Label, Relation
from learngraph.ontology.keys import Key
from learngraph.ontology.model import Model, Trained, Vectors
from learngraph.ontology.privacy import pseudonymize_addresses, remove_addresses, sanitize_link
from learngraph.ontology.schema import link

ADDRESS, OTHER_KEY = "ann@school.example", "another-key-for-this-test"
UNKEYED_PSEUDONYM = "anon-" + hashlib.sha256(ADDRESS.encode()).hexdigest()[:16]
EVENTS = f"learner,resource,course {ADDRESS},https://lms.example/folio/{ADDRESS},C bob,page,C"


def dump_graph(graph):
    return str(graph.cypher("MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN n, collect(properties(r)) AS edges"))


@pytest.mark.parametrize(
    "text",
    [
        "Ping 192.168.1.1, 208.67.222.222 or 2001:db8::8a2e:370:7334 with mask 255.255.255.0",
        "C = A@B.transpose() + X@W.mT + inputs@self.weight + left@right.reshape(2, 2) + Q@K.T",
        "git clone git@host.example:repo, then ssh -p 22 root@host.example",
        "scp notes.txt user@host.example:/tmp and ssh://user@host.example/repo",
        "logo@2x.png, react@18.2.0, @app.route, getty@tty1.service",
    ],
)
def test_technical_text_is_unchanged(text):
    assert remove_addresses(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ask a@b.org.", "Ask [address]."),
        ("o'neil+tag@uni.ac.uk(tutor), ANN@SCHOOL.DE: hello", "[address](tutor), [address]: hello"),
        ("<ann.lee@firm.consulting> or ann%40school.example", "<[address]> or [address]"),
        ("请联系ann@school.cn获取", "请联系[address]获取"),
        ("zoë@université.fr", "[address]"),
    ],
)
def test_email_addresses_are_removed_from_text(text, expected):
    assert remove_addresses(text) == expected


def test_only_addresses_inside_an_id_are_replaced():
    assert pseudonymize_addresses("p-Ann%40School.example:17", ["p-"]) == f"p-{UNKEYED_PSEUDONYM}:17"
    assert re.fullmatch(r"log\?ip=anon-\w{16}", pseudonymize_addresses("log?ip=203.0.113.9"))
    for id in "1.2.3.4", "lab/192.168.1.1", "http://203.0.113.9/page", "asset-v1:X+type@asset+block@intro.video":
        assert pseudonymize_addresses(id) == id


def test_only_web_links_are_kept():
    assert sanitize_link(f"HTTPS://lms.example/@x?to={ADDRESS}") == "HTTPS://lms.example/@x?to=[address]"
    assert [sanitize_link(url) for url in ("javascript:void(0)", "data:text/html,x", "file:///x")] == [None] * 3


@given(st.binary(min_size=8, max_size=8))
def test_encryption_is_reversible_and_depends_on_the_key(hash_bytes):
    key, digits = Key("one key"), hash_bytes.hex()
    assert key.decrypt_hash(key.encrypt_hash(digits)) == digits
    assert len({digits, key.encrypt_hash(digits), Key(OTHER_KEY).encrypt_hash(digits)}) == 3


def test_check_counts_removals_and_creates_no_key_file(tmp_path):
    resources = (
        f"resource,course,title,url a,C,Ask+{ADDRESS}+or+b@c.org,javascript:go() b,C,10.0.0.138,http://x.example"
    )
    with learngraph.connect(tmp_path / "home") as graph:
        notes = graph.etl(write(tmp_path / "in", events=EVENTS, resources=resources), check=True).notes
    assert "Addresses in titles, text and links that were replaced with [address]: 2." in notes
    assert "Links that were dropped, as they are neither http nor https: 1." in notes
    assert not (tmp_path / "home").exists()


def test_graph_holds_no_address_and_no_unkeyed_hash(graph, tmp_path):
    graph.etl(write(tmp_path / ADDRESS, events=EVENTS), learners=[ADDRESS])
    assert not re.search(f"@|{UNKEYED_PSEUDONYM[5:]}|a-key-for", dump_graph(graph))
    assert graph.export_learner(tmp_path / "own", "Ann@School.example")["events.csv"] == 1
    format_1_export = write(tmp_path / "old", events=EVENTS.replace(ADDRESS, UNKEYED_PSEUDONYM))
    assert not graph.etl(format_1_export).changed
    graph.forget(ADDRESS)
    assert not graph.etl(format_1_export).changed
    assert "anon-" not in dump_graph(graph)


def test_key_is_required_only_for_addresses_and_tombstones(graph, tmp_path, monkeypatch):
    addresses = write(tmp_path / "addresses", events=EVENTS)
    plain = write(tmp_path / "plain", events="learner,resource,course bob,page,C cy,page,C")
    with monkeypatch.context() as patch:
        patch.delenv("LEARNGRAPH_KEY")
        graph.etl(plain)
        for job in lambda: graph.etl(addresses), lambda: graph.forget("cy"):
            with pytest.raises(InputError, match="Set LEARNGRAPH_KEY"):
                job()
    graph.etl(addresses)
    graph.forget("cy")
    expected = contents(graph)

    monkeypatch.setenv("LEARNGRAPH_KEY", OTHER_KEY)
    for job in (
        lambda: graph.etl(addresses),
        lambda: graph.etl(plain),
        lambda: graph.export_learner(tmp_path / "ann", ADDRESS),
    ):
        with pytest.raises(DatabaseError, match="db drop-key") as error:
            job()
    assert graph.export_learner(tmp_path / "bob", "bob")
    assert contents(graph) == expected
    assert "1 tombstones" not in run(graph, "db", "drop-key", str(error.value)[-8:]).stdout
    assert run(graph, "db", "drop-key", str(error.value)[-8:], "--yes").returncode == 0
    graph.forget("cy", absent=True)
    assert not graph.etl(plain).changed


def test_exported_tables_carry_their_key_id_to_another_graph(graph, tmp_path, monkeypatch):
    addresses = write(tmp_path / "in", events=EVENTS)
    graph.etl(addresses)
    expected = graph.learners()
    graph.export(tmp_path / "out", "tables")
    graph.database.write("MATCH (node) DETACH DELETE node")
    with monkeypatch.context() as patch:
        patch.setenv("LEARNGRAPH_KEY", OTHER_KEY)
        graph.etl(tmp_path / "out")
        with pytest.raises(DatabaseError, match="need the key with id"):
            graph.etl(addresses)
    graph.etl(addresses)
    assert graph.learners() == expected


def test_migration_gives_the_graph_that_a_new_load_would(graph, tmp_path):
    events = f"learner,resource,course,id {ADDRESS},f/{ADDRESS},C,{ADDRESS} bob,page,C,1 bob,of-zed-4711,C,2"
    files = write(tmp_path, events=events + " zed@school.example,page,C,3 zed-4711,page,C,4")
    graph.etl(write(tmp_path / "placeholder", events=events.replace(ADDRESS, "ANN")), staff=["TUTOR"])
    zed_pseudonym = "anon-" + hashlib.sha256(b"zed@school.example").hexdigest()[:16]
    graph.database.write(
        """CALL () { MATCH (n:Learner|Registration|Transcript) SET n.id = replace(n.id, 'ANN', $ann),
                     n.name = replace(n.name, 'ANN', $ann) }
           CALL () { MATCH (n:Resource {id: 'f/ANN'}) SET n.id = 'f/' + $address, n.url = 'javascript:go()',
                     n.name = replace(n.name, 'ANN', $address) }
           CALL () { MATCH ()-[e]->() WHERE e.sources = ['ANN'] SET e.sources = [$ann] }
           CALL () { MATCH (n:Course) SET n.people = [$tutor] }
           CALL () { MATCH (n:_Load) SET n.command = replace(n.command, 'TUTOR', $tutor) }
           CALL () { MATCH (n:Learner {id: 'bob'}) SET n.contact = 'bob@school.example' }
           UNWIND $digests AS id CREATE (:_Forgotten {id: id})""",
        ann=UNKEYED_PSEUDONYM,
        address=ADDRESS,
        tutor="anon-" + "0" * 16,
        digests=(
            digests := [hashlib.sha256(f"forgotten {id}".encode()).hexdigest() for id in (zed_pseudonym, "zed-4711")]
        ),
    )
    for _ in range(2):
        migration.migrate(graph.database)
    stored = dump_graph(graph)
    assert not re.search("|".join([r"anon-\w{16}", ADDRESS, "javascript", "zed-4711", *digests]), stored)
    assert "bob@school.example" in stored
    report = graph.etl(files / "events.csv")
    assert (report.changed, "all rows of 2 forgotten people" in report.skipped) == (False, True)

    mastery = link(Label.LEARNER, Relation.MASTERS, Label.KNOWLEDGE_POINT)
    graph.etl(write(tmp_path / "concepts", concepts="concept k"))
    edges = {"source": [UNKEYED_PSEUDONYM], "target": ["k"]}
    vectors = {Label.LEARNER: Vectors(np.array([UNKEYED_PSEUDONYM, zed_pseudonym]), np.eye(2))}
    trained = Trained(Model("example", {}, {}), "example", vectors, edges={mastery: edges})
    publish(graph.database, trained, "")
    assert rows(graph, "MATCH (n:Learner)-[:MASTERS]->() RETURN n.example") == [([1.0, 0.0],)]
