import json

import pytest
from support import environment
from typer.testing import CliRunner

from learngraph import InputError
from learngraph.app.cli import app


@pytest.fixture
def ask(trained):
    """In this process, as a new one would be slower to start."""
    runner = CliRunner(env=environment(trained))
    return lambda line: runner.invoke(app, line.split(), catch_exceptions=False).stdout


def test_mastery_as_csv(ask, trained):
    assert ask("mastery s122 --format csv").splitlines() == [
        "learner,exercise,probability",
        *(f"s122,{row.exercise},{row.probability}" for row in trained.mastery("s122")),
    ]
    header, *lines = ask("mastery --all --by knowledge-point --format csv").splitlines()
    assert (header, len(lines)) == ("learner,knowledge_point,probability,title,exercises,tried", 240 * 27)
    with pytest.raises(InputError, match="one learner, or use --all"):
        ask("mastery s122 --all")


def test_practice_and_path_as_text_and_json(ask, trained):
    commands = {"practice s122 -k 2": trained.practice("s122", 2), "path s122 scope": trained.path("s122", "scope")}
    for command, expected in commands.items():
        assert json.loads(ask(f"{command} --format json")) == [row._asdict() for row in expected]
        text = ask(command)
        assert expected
        assert all(row.title in text and row.reason in text and row.exercise in text for row in expected)
