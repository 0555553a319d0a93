import re

from support import ROOT

from learngraph.app.demo import EXPLORE
from learngraph.etl.sample import write_sample
from learngraph.ontology.tables import TABLES

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_queries_to_try_find_something(trained):
    queries = [*blocks("ontology.md", "cypher"), EXPLORE]
    assert len(queries) == 5
    assert all(trained.cypher(query) for query in queries)


def test_the_python_example_runs(graph, tmp_path, monkeypatch, capsys):
    write_sample(tmp_path / "sample")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NEO4J_URI", graph.database.settings.uri)
    monkeypatch.setenv("NEO4J_PASSWORD", graph.database.settings.password)
    [example] = blocks("reference.md", "python")
    exec(example, {})
    assert capsys.readouterr().out.endswith(f"240 240 {257 * 5}\n")


def test_the_tables_are_documented_as_declared():
    page = (ROOT / "docs/data.md").read_text(encoding="utf-8")
    for table in TABLES.values():
        cells = re.sub(r" \(.*?\)", "", re.search(rf"(?m)^\| `{table.name}` \| (.*) \|$", page)[1]).split(", ")
        assert {cell.strip("*") for cell in cells if "**" in cell} == set(table.required)
        assert {cell for cell in cells if "**" not in cell} == set(table.optional) - {"presentation"}


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name} links to {target}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", linked.read_text(encoding="utf-8"))
                slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
                assert anchor in slugs, f"{page.name} links to {target}#{anchor}"
