"""The manual's shell examples, on the sample. Those that train or start a server are drills."""

import inspect
import re
import shlex
import shutil
import subprocess

import pytest
from serving import serving
from support import ROOT, environment, rows
from typer.main import get_command
from typer.testing import CliRunner

import learngraph
from learngraph.app.cli import app

PLACEHOLDERS = {"LEARNER": "s122", "COURSE": "PY101", "id=RESOURCE": "id=picturing-lists", "ALPHA": "0.5"}
FOLDERS = "exports", "my-course", "TRAINING_PART"
ASKING = "recommend", "explain", "similar", "mastery", "practice", "path", "browse", "status"
ELSEWHERE = "serve", "--scheduler", "--data", "--staff"
"""These need what the sample lacks, or never end. Here they are only parsed, and they have tests of their own."""


def examples(program, *pages):
    """The lines of those pages, or of all, that call a program."""
    files = [ROOT / "docs" / page for page in pages] or [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    blocks = (block for file in files for block in re.findall(r"(?s)```sh\n(.*?)```", file.read_text("utf-8")))
    lines = (line.strip() for block in blocks for line in block.replace("\\\n", "").splitlines())
    return [line for line in lines if line.startswith(f"{program} ")]


def commands(*pages):
    lines = (line.partition(" > ")[0] for line in examples("learngraph", *pages))
    return [[PLACEHOLDERS.get(word, word) for word in shlex.split(line, comments=True)[1:]] for line in lines]


def follow(graph, arguments):
    done = CliRunner().invoke(app, arguments, "y\n", environment(graph) | {"BROWSER": "true"}, catch_exceptions=False)
    assert done.exit_code == 0, (arguments, done.output)
    return done.stdout


def runnable(arguments):
    return not set(arguments) & set(ELSEWHERE)


@pytest.fixture
def exports(small_sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in FOLDERS:
        (tmp_path / name).symlink_to(small_sample)
    return small_sample


def test_every_example_is_understood():
    assert len(commands()) > 50
    for arguments in commands():
        command = get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        command.make_context("learngraph", arguments)
    for line in examples("make"):
        subprocess.run(f"make --dry-run {line.removeprefix('make')}", shell=True, cwd=ROOT, check=True)


def test_the_reference_has_every_command_option_and_call():
    page, root = (ROOT / "docs/reference.md").read_text("utf-8"), get_command(app)
    filters = re.findall(r"(?m)^\| `(--\w+)", page)
    for name, command in root.commands.items():
        own = " ".join(re.findall(rf"(?m)^\|[^|]*`{name}\b.*", page))
        for each in getattr(command, "commands", {name: command}).values():
            options = [option.opts[0] for option in each.params if option.opts[0].startswith("-")]
            assert own, name
            assert [option for option in options if option not in own and option not in filters] == [], name
    for name, call in inspect.getmembers(learngraph.Learngraph, inspect.isfunction):
        if not name.startswith("_"):
            listed = re.search(rf"`{name}\((.*?)\)`", page)[1]
            assert "..." in listed or {"self", *re.findall(r"(?<![=\w])\w+", listed)} == set(
                inspect.signature(call).parameters
            )


def test_the_examples_that_ask_get_an_answer(trained):
    asking = [each for each in commands() if each[0] in ASKING and runnable(each)]
    assert len(asking) > 20
    for arguments in asking:
        if arguments[:2] != ["recommend", "5"]:  # a Moodle id
            assert follow(trained, arguments).strip(), arguments


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_examples_that_change_data(graph, exports):
    *weekly, removal, _ = upkeep = commands("upkeep.md")
    assert removal[0] == "remove"
    for arguments in *weekly, *commands("data.md"):
        follow(graph, arguments)
    graph.embed("default", transd=learngraph.TransdSettings(epochs=1))
    with serving(graph, token="secret") as client:
        variables = {"LEARNGRAPH_TOKEN": "secret", "PATH": environment(graph)["PATH"]}
        asked, posted = (
            subprocess.check_output(line.replace("http://127.0.0.1:8000/", client.address), shell=True, env=variables)
            for line in examples("curl")
        )
    assert (asked.count(b'"reason"'), b'"INTERACTED_WITH":1' in posted) == (3, True)
    for arguments in *(each for each in commands("running.md") if each[0] != "db"), upkeep[-1], removal:
        follow(graph, arguments)
    assert rows(graph, "MATCH (n:Course|Learner WHERE n.id IN ['PY101', 's122']) RETURN n") == []


@pytest.mark.drill
def test_the_examples_that_train_or_stop_the_server(embedded, exports):
    embedded.etl(exports)
    slow = [each for each in commands() if each[0] in ("embed", "snapshot", "publish", "evaluate", "experiment", "db")]
    for arguments in filter(runnable, slow):
        follow(embedded, arguments)
    assert {model.name for model in embedded.status().models} > {"default", "plrec", "lkga", "multiscale", "gcn"}
