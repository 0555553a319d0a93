"""The page for tutors, in real Chromium."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from serving import serving
from support import write

MARKUP = "<script>alert(1)</script><img/src=x>"


@pytest.fixture(autouse=True)
def it_neither_throws_nor_breaks_its_content_policy(page):
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    yield
    assert faults == []


def section(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title))


def test_a_tutor_finds_a_learner_and_their_class_by_keyboard_on_a_phone(page, service, trained):
    def fits():
        return page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(service.link)
    expect(page.get_by_role("heading", name="Classes")).to_be_visible()
    assert "token" not in page.url
    for key in "Tab", "Tab", *"s122", "Enter":
        page.keyboard.press(key)
    expected = trained.recommend("s122", 5)
    expect(section(page, "What to study next").locator("strong")).to_have_text([row.title for row in expected])
    expect(page.get_by_text(expected[0].reason).first).to_be_visible()
    expect(page.get_by_role("link", name="Their profile")).to_have_attribute("href", "https://lms.example/user?id=s122")
    expect(page.get_by_role("heading", name=f"Learning style: {trained.profile('s122').style}")).to_be_visible()

    goal = min(trained.mastery("s122", by="knowledge-point"), key=lambda row: row.probability)
    page.get_by_role("button", name=f"{goal.title} {int(100 * goal.probability)}%").press("Enter")
    expect(section(page, "Concept map").locator("strong")).to_have_text(
        [row.title for row in trained.path("s122", goal.knowledge_point)]
    )
    expect(page.get_by_role("heading", name="The path to")).to_be_in_viewport()
    untried = [row for row in trained.mastery("s122", by="knowledge-point") if not row.tried]
    expect(page.locator("button.untried")).to_have_count(len(untried))
    practice = [row.title for row in trained.practice("s122", 5)]
    expect(section(page, "What to practise").locator("strong")).to_have_text(practice)
    assert untried
    assert fits()

    page.get_by_role("link", name="The class").press("Enter")
    overview = trained.overview(expected[0].presentation)
    expect(section(page, "Gone quiet").locator("a")).to_have_text([each.learner for each in overview.quiet])
    expect(section(page, "Learning styles").locator(".chart circle")).to_have_count(len(overview.styles))
    assert overview.quiet
    assert fits()

    [twice, *_] = trained.cypher("MATCH (l:Learner) WHERE COUNT { (l)-[:HAS_REGISTRATION]->() } = 2 RETURN l.id AS id")
    earlier = trained.profile(twice["id"]).registrations[1].presentation
    page.goto(f"{service.address}#/class/{quote(earlier, safe='')}")
    expect(page.get_by_role("heading", level=1)).to_contain_text(earlier)
    expect(section(page, "Gone quiet").locator("a").first).to_have_attribute("href", re.compile(earlier[-6:]))
    page.goto(f"{service.address}#/learner/{twice['id']}/{quote(earlier, safe='')}")
    expect(page.get_by_role("link", name="The class")).to_contain_text(earlier)

    page.goto(f"{service.address}docs")
    expect(page.get_by_text("/api/health")).to_be_visible()


def test_it_asks_for_the_token_and_users_text_stays_text(page, graph, tmp_path):
    learner, resources = f"a/b?#{MARKUP}", f"resource,title,url,concepts x,X,,{MARKUP} y,{MARKUP},javascript:alert(1),"
    graph.etl(write(tmp_path, resources=resources, events=f"learner,resource {learner},x"))
    graph.embed("default")
    with serving(graph, token="secret") as client:
        page.goto(client.address)
        page.get_by_label("Token").fill("wrong")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That token was refused.")
        page.get_by_label("Token").fill("secret")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="1 registered").wait_for()
        page.get_by_label("Find a learner").fill("<script>")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_have_text(f"Learner {learner}")
        expect(section(page, "What to study next").locator("strong")).to_have_text([MARKUP])
        expect(page.get_by_role("button", name=MARKUP)).to_be_visible()
        assert page.locator("main script, main img, main a[href^=javascript]").count() == 0
