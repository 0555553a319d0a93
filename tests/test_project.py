import ast
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from support import ROOT, environment

import learngraph
from learngraph.cypher.embedded.java import VERSION, fetch_jars
from learngraph.cypher.embedded.server import Server

LAYERS = ["ontology", "cypher", "etl", "embed", "recommend", "evaluate", "app"]
FILES = [
    file for layer in LAYERS for file in (ROOT / layer).rglob("*") if file.is_file() and "__pycache__" not in file.parts
]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    shutil.copytree(ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info"))
    subprocess.run(
        [sys.executable, "-m", "uv", "build", "--quiet", "--wheel", "-o", folder, folder / "source"], check=True
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_and_claims_one_name(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {f"learngraph/{file.relative_to(ROOT).as_posix()}" for file in FILES} <= set(names)
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"learngraph"}


def test_the_demo_runs_from_the_wheel_and_leaves_nothing_behind_or_touched(wheel, graph, tmp_path):
    zipfile.ZipFile(wheel).extractall(tmp_path / "installed")
    (tmp_path / "cache").mkdir()
    jars = fetch_jars(VERSION)[0].parent
    (tmp_path / "cache" / jars.name).symlink_to(jars)
    variables = environment(graph) | {
        "LEARNGRAPH_HOME": str(tmp_path / "own"),
        "LEARNGRAPH_CACHE": str(tmp_path / "cache"),
        "PYTHONPATH": os.pathsep.join([str(tmp_path / "installed"), sysconfig.get_path("purelib")]),
    }
    # Without `site`, the checkout's editable install is out of sight.
    done = subprocess.run(
        [sys.executable, "-S", "-m", "learngraph", "demo"], env=variables, cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for part in ("synthetic", "Next for s122", "Browser", "db start"):
        assert part in done.stdout
    assert Server(tmp_path / "cache/demo").process() is None
    assert not (tmp_path / "own").exists()
    assert graph.cypher("MATCH (n) RETURN n") == []


def test_imports_flow_one_way():
    for file in (file for file in FILES if file.suffix == ".py"):
        layer, *inner = file.relative_to(ROOT).parts
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level > len(inner):
                imported = (node.module or "").split(".")[0]
                assert imported not in LAYERS[LAYERS.index(layer) + 1 :], f"{file} imports {imported}"
                assert imported != "etl" or layer in ("evaluate", "app"), f"{file} imports etl"


def test_every_public_name_exists():
    assert all(getattr(learngraph, name) for name in learngraph.__all__)


def test_the_service_and_what_methods_share_need_numpy_alone():
    modules = "app.cli", "app.api", "recommend.service", "recommend.ranking", "recommend.reasons"
    script = f"import sys, {', '.join(f'learngraph.{each}' for each in modules)}; print(*sys.modules)"
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"scipy", "polars", "numba", "torch", "rich", "learngraph.embed.options"}.intersection(imported)
    assert [name for name in imported if name.endswith(".method")] == ["learngraph.recommend.default.method"]
