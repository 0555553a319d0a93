import gc
import os
import shutil
import sys
from pathlib import Path

import polars as pl
import pytest
from class_archive import java_options, recording
from hypothesis import HealthCheck, settings
from playwright.sync_api import expect, sync_playwright
from serving import serving
from support import LTS, ROOT, empty, settings_of_compose

import learngraph
import learngraph.embed  # before a test imports torch
from learngraph.cypher.embedded.java import VERSION
from learngraph.cypher.embedded.server import Server
from learngraph.etl.sample import write_sample

NO_CHATTER = "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"
expect.set_options(timeout=30_000)
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


class RootDirectoryCollector:
    """Keeps pytest from importing the root as a package, which fails if its name is not an identifier."""

    def pytest_collect_directory(self, path, parent):
        return pytest.Dir.from_parent(parent, path=path) if path == ROOT.resolve() else None


def pytest_configure(config):
    config.pluginmanager.register(RootDirectoryCollector())
    gc.set_threshold(100_000)  # importing torch and polars would otherwise trigger hundreds of collections
    if config.getoption("numprocesses", None):  # each core has a worker, which inherits these
        for name in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS":
            os.environ.setdefault(name, "1")
    # Where no bytecode is kept, each command that a test starts would compile its libraries anew.
    if sys.dont_write_bytecode and (cache := getattr(config, "cache", None)):
        sys.dont_write_bytecode = False
        sys.pycache_prefix = os.environ["PYTHONPYCACHEPREFIX"] = str(cache.mkdir("bytecode"))
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Markers follow from fixtures. Tests that share a slow fixture go to one worker, and the others go by file."""
    for item in items:
        for fixture, marker in ("java", "neo4j"), ("page", "browser"):
            if fixture in item.fixturenames:
                item.add_marker(marker)
        shared = [name for name in ("trained", "graph_on_each_version") if name in item.fixturenames]
        item.add_marker(pytest.mark.xdist_group(shared[0] if shared else item.path.parent.name + item.path.stem))


@pytest.fixture(scope="session", autouse=True)
def away_from_real_data(tmp_path_factory):
    """Whatever the developer's environment points at, no test may reach it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"):
            patch.delenv(name, raising=False)
        patch.setenv("LEARNGRAPH_KEY", "a-key-for-the-test-suite")
        patch.setenv("LEARNGRAPH_HOME", str(tmp_path_factory.mktemp("unused-home")))
        yield


@pytest.fixture(autouse=True)
def forbid_undeclared_java(request, monkeypatch):
    """Java refuses to start in a test that lacks the `neo4j` marker, so that `make test-unit` never needs it."""
    if "java" not in request.fixturenames:
        monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+ThisTestMustRequestTheJavaFixture")


@pytest.fixture(scope="session")
def java(tmp_path_factory):
    """Lets a test start Java, and yields the path of the class-data archive that all workers share."""
    own = tmp_path_factory.getbasetemp()
    file = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "classes.jsa"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JAVA_TOOL_OPTIONS", java_options(file))
        yield file


@pytest.fixture(scope="session")
def running(tmp_path_factory, java):
    """Starts a server of a version, once, to stand for a user's own.

    The server in the directory LEARNGRAPH_TEST_SERVER is left running, so that the next run finds its queries planned.
    """
    servers, persistent_home = {}, os.environ.get("LEARNGRAPH_TEST_SERVER")

    def server_of(version):
        if version not in servers:
            is_persistent = persistent_home and version == VERSION
            home = Path(persistent_home, os.environ.get("PYTEST_XDIST_WORKER", "main")) if is_persistent else None
            servers[version] = Server(home or tmp_path_factory.mktemp("server"), version)
            # Each test empties the graph, and Neo4j would plan every query again for its new size.
            servers[version].home.claim()
            own = {"dbms.cypher.min_replan_interval": "1h"} | (settings_of_compose() if version == LTS else {})
            servers[version].home.overrides.write_text("\n".join(map("=".join, own.items())))
        servers[version].start()
        return servers[version]

    yield server_of
    for version, server in servers.items():
        if not (persistent_home and version == VERSION):
            server.stop()


@pytest.fixture
def server(running):
    return running(VERSION)


@pytest.fixture
def graph(server):
    """An empty database, reached as a user's own server is."""
    with empty(server) as graph:
        yield graph


@pytest.fixture(params=[VERSION, LTS])
def graph_on_each_version(request, running):
    with empty(running(request.param)) as graph:
        yield graph


@pytest.fixture
def embedded(tmp_path, java):
    """A home in which nothing has run yet."""
    with learngraph.connect(tmp_path / "home") as graph:
        yield graph
        graph.database.server.stop()


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    write_sample(folder)
    return folder


@pytest.fixture(scope="session")
def small_sample(tmp_path_factory, sample):
    """With a tenth of the learners, `s122` among them."""
    folder = tmp_path_factory.mktemp("small")
    for file in sample.iterdir():
        table = pl.read_csv(file, infer_schema=False)
        kept = pl.col("learner").str.ends_with("2") if "learner" in table.columns else True
        table.filter(kept).write_csv(folder / file.name)
    return folder


@pytest.fixture(scope="session")
def trained(tmp_path_factory, sample, java):
    """The sample, bulk-imported and trained, the two slowest networks only briefly. Tests only read it."""
    with learngraph.connect(tmp_path_factory.mktemp("trained")) as graph:
        try:
            with recording(tmp_path_factory.mktemp("classes"), java):
                graph.etl(sample)
                graph.embed(lkga=learngraph.LkgaSettings(epochs=4), multiscale=learngraph.MultiscaleSettings(steps=30))
            yield graph
        finally:
            graph.database.server.stop()


@pytest.fixture(scope="session")
def service(trained):
    with serving(trained, "--profile-url", "https://lms.example/user?id={id}") as client:
        yield client


@pytest.fixture
def page():
    """It fails a test in which the page asks another site for anything, unless its content policy stops that."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        page, faults = playwright.chromium.launch(executable_path=chromium, args=NO_CHATTER).new_page(), []

        def note(asked):
            if asked.failure != "csp" and not asked.url.startswith(("http://127.0.0.1:", "data:")):
                faults.append(asked.url)

        for event in "requestfinished", "requestfailed":
            page.on(event, note)
        yield page
    assert faults == []
