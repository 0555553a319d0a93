"""Neo4j Browser and its guide, and the graph as an outside client reads it."""

import re

import py2neo
import pytest
from playwright.sync_api import expect
from support import ROOT, run

from learngraph.cypher.guide import guide_query, questions


@pytest.fixture(autouse=True)
def no_window(monkeypatch):
    monkeypatch.setenv("BROWSER", "true")


def test_each_of_a_dozen_queries_finds_something_and_is_in_the_manual(trained):
    manual = (ROOT / "docs/browser.md").read_text(encoding="utf-8")
    assert dict(re.findall(r"(?m)^\| `(.*?)` \| (.*) \|$", manual)) == questions()
    assert len(questions()) == 12
    assert [name for name in questions() if not trained.cypher(guide_query(trained.database, name, "s122"))] == []


def test_browser_opens_on_a_learner_and_shows_named_nodes_in_our_colours(page, trained):
    def run_what_is_in_the_editor(text):
        expect(page.get_by_test_id("activeEditor")).to_contain_text(text)
        page.get_by_test_id("editor-Run").click()

    page.goto(run(trained, "browse", "--style").stdout.strip())
    page.get_by_test_id("password").fill(trained.database.server.password)
    page.get_by_test_id("connect").click()
    page.get_by_text("Getting started").first.wait_for()
    run_what_is_in_the_editor(":style")
    page.wait_for_function("localStorage['neo4j.grass']?.includes('node.Learner')")
    page.goto(run(trained, "browse", "s122").stdout.strip())
    page.get_by_text("Getting started").first.wait_for()
    run_what_is_in_the_editor("s122")
    learner = page.locator("g.node").filter(has_text=re.compile(r"^\s*s122\s*$"))
    expect(learner.locator("circle.b-outline")).to_have_attribute("fill", "#f2c879")


def test_py2neo_reads_the_graph(trained):
    server = trained.database.server
    outside = py2neo.Graph(server.uri, auth=("neo4j", server.password))
    learner = outside.nodes.match("Learner", id="s122").first()
    [registration] = outside.match([learner], "HAS_REGISTRATION")
    assert (len(learner["node2vec"]), registration.end_node["id"]) == (128, "PY101/2026-spring/s122")
