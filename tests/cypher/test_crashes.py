"""The drill: each job is struck at several points, and meets another writer. Run it with `pytest -m drill`."""

import itertools
import re
import shutil
from collections.abc import Callable
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import NamedTuple

import pytest
from class_archive import recording
from mishaps import HELD, LAST_BEFORE_A_COMMIT, Command, admin_tools_in, holding, java_in, kill_java_in, small_disk
from support import contents, rows, run, write

import learngraph
from learngraph.cypher.bookkeeping import read_state

pytestmark = pytest.mark.drill

JOBS = {
    "first etl": ("etl", "{sample}"),
    "etl": ("etl", "{later}"),
    "embed": ("embed", "transd", "--seed", "1"),
    "restore": ("db", "restore", "{dump}", "--yes"),
    "backup": ("db", "backup", "{new_dump}"),
    "forget": ("forget", "s012", "--yes"),
}
LAST_OF_A_LOAD = "(:Learner {id: 's022'})-[it:INTERACTED_WITH]->()"
QUEUED = "Waiting for another learngraph command"


class Picture(NamedTuple):
    contents: dict
    constraints: set
    lists: list


def picture(graph):
    """What a user can tell of a graph."""
    state = read_state(graph.database)
    return Picture(
        contents(graph),
        set(rows(graph, "SHOW CONSTRAINTS YIELD name")),
        [list(graph.recommend("s122", method=model)) for model, _ in sorted(state.models)],
    )


class Stage(NamedTuple):
    """A stopped home with two models, the jobs' files, and what each job gives when nothing disturbs it."""

    home: Path
    files: dict
    before: Picture
    after: dict


@pytest.fixture(scope="module")
def stage(tmp_path_factory, small_sample, java):
    folder = tmp_path_factory.mktemp("stage")
    later = write(
        folder / "later",
        resources="resource,course " + " ".join(f"r{n},NEW" for n in range(40)),
        events="learner,resource " + " ".join(f"l{n % 300},r{n // 300}" for n in range(12_000)),
    )
    write(
        later / "old",
        events="learner,course,presentation,time,resource s022,PY101,2025-autumn,2025-09-30,starter-files",
    )
    files, after = {"sample": small_sample, "later": later, "dump": folder / "later.dump"}, {}
    with learngraph.connect(folder / "home") as graph:
        try:
            with nullcontext() if java.exists() else recording(tmp_path_factory.mktemp("classes"), java):
                graph.etl(small_sample)
                after["first etl"] = picture(graph)
                graph.embed("transd", "default")
                before = after["backup"] = picture(graph)
                graph.database.server.stop()
        finally:
            kill_java_in(folder)
    for job in "etl", "embed", "forget":
        with learngraph.connect(shutil.copytree(folder / "home", folder / job)) as graph:
            try:
                assert run(graph, *(each.format(**files) for each in JOBS[job])).returncode == 0
                after[job] = picture(graph)
                assert after[job] != before
                if job == "etl":
                    graph.backup(files["dump"])
            finally:
                kill_java_in(folder)
    return Stage(folder / "home", files, before, after | {"restore": after["etl"]})


class Scene:
    """A test's own copy of the stage."""

    def __init__(self, stage, folder, disk, is_loaded):
        self.disk, self.folder = disk, disk.path if disk else folder
        self.home, self.new_dump = self.folder / "home", self.folder / "new.dump"
        self._files = stage.files | {"new_dump": self.new_dump}
        self._outputs = (folder / f"said-{number}" for number in itertools.count())
        self.graph, self.commands = learngraph.connect(self.home), []
        self.server = self.graph.database.server
        if is_loaded:
            shutil.copytree(stage.home, self.home)
            self.server.start()

    def begin(self, job, without=()):
        arguments = (each.format(**self._files) for each in JOBS[job] if each not in without)
        self.commands.append(Command(self.graph, *arguments, output=next(self._outputs)))
        return self.commands[-1]

    def do(self, job):
        command = self.begin(job)
        assert command.end() == 0, command.said

    def close(self):
        for command in self.commands:
            if command.process.poll() is None:
                command.process.kill()
        self.graph.close()
        kill_java_in(self.folder)


@pytest.fixture
def set_scene(stage, tmp_path):
    with ExitStack() as stack:

        def set_scene(is_loaded=True, on_small_disk=False):
            disk = stack.enter_context(small_disk(tmp_path / "disk")) if on_small_disk else None
            scene = Scene(stage, tmp_path, disk, is_loaded)
            stack.callback(scene.close)
            return scene

        yield set_scene


def has_file(pattern):
    return lambda command: any(command.server.home.path.parent.glob(pattern))


def has_said(text):
    return lambda command: text in command.said


def sees(query):
    return lambda command: command.sees(query)


def is_starting(command):
    return command.server.process() and not command.server.has_started()


def is_training(command):
    return "Pulling a snapshot" in command.said and not command.server.has_writer()


def is_swapped(command):
    return command.said.count("Stopping Neo4j") == 2 and is_starting(command)


is_held = sees(HELD)


class Point(NamedTuple):
    job: str
    name: str
    is_reached: Callable
    hold: str | None = None
    """What to lock, so that the job waits there."""
    is_decided: bool = False
    """Whether the job's data is in place by then."""


POINTS = [
    Point("first etl", "importing", has_file("home/neo4j/import-*/data/databases/neo4j/neostore*")),
    Point("first etl", "starting", is_starting, is_decided=True),
    Point("first etl", "indexing", sees("SHOW RANGE INDEXES"), is_decided=True),
    Point("etl", "recorded", sees("MATCH (load:_Load) WHERE load.finished IS NULL RETURN load.id"), LAST_OF_A_LOAD),
    Point("etl", "last write", is_held, LAST_OF_A_LOAD),
    Point("embed", "pulling", sees("SHOW TRANSACTIONS YIELD parameters WHERE 'times' IN keys(parameters) RETURN 1")),
    Point("embed", "training", is_training),
    Point("embed", "publishing", is_held, LAST_BEFORE_A_COMMIT),
    Point("restore", "unpacking", lambda command: admin_tools_in(command.server.home.path)),
    Point("restore", "opening", has_file("home/.scratch/neo4j/run/neo4j.pid")),
    Point("restore", "swapped", is_swapped, is_decided=True),
    Point("backup", "dumping", has_file(".draft-*/neo4j.dump")),
    Point("forget", "erasing", is_held, LAST_BEFORE_A_COMMIT),
    Point("forget", "rebuilding", has_file("home/.rebuild/neo4j/import-*/data/databases/neo4j/neo*"), is_decided=True),
]
MESSAGES = {"neo4j killed": "(was killed|was lost).*again", "disk full": "The disk that holds .* is full"}


def strike(scene, command, blow):
    """The job stands still meanwhile. An admin tool that outlives it stays so, as one with a large store would."""
    job = [command.process, *admin_tools_in(scene.home)]
    for process in job:
        process.suspend()
    if blow == "command killed":
        command.process.kill()
    elif blow == "neo4j killed":
        kill_java_in(scene.home)
        command.process.resume()
    else:
        scene.disk.fill()
        for process in job:
            process.resume()


@pytest.mark.parametrize("blow", ["command killed", *MESSAGES])
@pytest.mark.parametrize("point", POINTS, ids=lambda point: f"{point.job}, {point.name}")
def test_a_job_that_is_struck_loses_nothing_and_can_be_repeated(set_scene, stage, point, blow):
    is_first, after = point.job == "first etl", stage.after[point.job]
    scene = set_scene(is_loaded=not is_first, on_small_disk=blow == "disk full")
    with holding(scene.server, point.hold) if point.hold else nullcontext():
        command = scene.begin(point.job)
        command.reach(point.is_reached)
        strike(scene, command, blow)
    status = command.end()

    is_unharmed = blow == "neo4j killed" and point.name in ("pulling", "training")  # it starts the server, and goes on
    assert (status == 0) == is_unharmed, command.said
    if status and blow in MESSAGES:
        assert re.search(MESSAGES[blow], command.said.splitlines()[-1]), command.said
    assert not scene.new_dump.exists()

    if is_first:  # there is nothing to lose, and no reserve to start on
        if scene.disk:
            scene.disk.make_room()
        assert contents(scene.graph) == (after.contents if point.is_decided else {})
        assert bool(read_state(scene.graph.database).unfinished) == point.is_decided
    elif point.job == "etl":
        now = picture(scene.graph)
        assert all(now.contents[key] in (was, after.contents[key]) for key, was in stage.before.contents.items())
        assert now.lists in (stage.before.lists, after.lists)
        assert "has not finished" in scene.graph.recommend("s122").notes[0]
    else:
        assert picture(scene.graph) == (after if point.is_decided or is_unharmed else stage.before)

    if scene.disk:
        scene.disk.make_room()
    scene.do(point.job)
    assert picture(scene.graph) == after
    assert not read_state(scene.graph.database).unfinished
    assert java_in(scene.home) == [scene.server.process()]
    assert not [*scene.home.glob("neo4j/import-*"), *scene.home.glob(".*/neo4j")]


def test_on_a_disk_that_is_full_already_writers_are_refused_and_readers_answered(set_scene, stage):
    scene = set_scene(on_small_disk=True)
    scene.disk.fill()
    for job in "etl", "embed", "forget", "restore":
        command = scene.begin(job)
        assert (command.end(), "is full" in command.said) == (1, True), command.said
    assert picture(scene.graph) == stage.before
    assert run(scene.graph, "db", "stop").returncode == 0
    scene.disk.fill()  # and what the reserve gave
    assert "is full" in run(scene.graph, "recommend", "s122").stderr
    scene.disk.make_room()
    assert picture(scene.graph) == stage.before


@pytest.mark.parametrize(
    ("first", "hold", "second"),
    [
        ("etl", LAST_OF_A_LOAD, "etl"),
        ("etl", LAST_OF_A_LOAD, "embed"),
        ("etl", LAST_OF_A_LOAD, "backup"),
        ("embed", LAST_BEFORE_A_COMMIT, "embed"),
        ("embed", LAST_BEFORE_A_COMMIT, "forget"),
        ("embed", LAST_BEFORE_A_COMMIT, "restore"),
        ("etl", LAST_OF_A_LOAD, "restore"),
    ],
    ids=lambda each: each if each in JOBS else "then",
)
def test_a_second_writer_queues(set_scene, stage, first, hold, second):
    scene = set_scene()
    with holding(scene.server, hold):
        (ahead := scene.begin(first)).reach(is_held)
        (behind := scene.begin(second)).reach(has_said(QUEUED))
        assert scene.graph.recommend("s122")
    assert (ahead.end(), behind.end()) == (0, 0), ahead.said + behind.said
    now = picture(scene.graph)
    if (first, second) == ("etl", "embed"):
        assert now.contents.keys() == stage.after["etl"].contents.keys()
        assert "transd" in now.contents["Resource", "r0"]
    elif second == "forget":
        assert now.contents == {key: stage.after["embed"].contents[key] for key in stage.after["forget"].contents}
    else:
        assert now == stage.after[second if second == "restore" else first]


def test_a_load_waits_for_a_backup_and_is_not_in_it(set_scene, stage):
    scene = set_scene()
    (backup := scene.begin("backup")).reach(has_said("Stopping Neo4j"))
    backup.process.suspend()
    (load := scene.begin("etl")).reach(has_said(QUEUED))
    backup.process.resume()
    assert (backup.end(), load.end()) == (0, 0)
    assert picture(scene.graph) == stage.after["etl"]
    scene.graph.restore(scene.new_dump, overwrite=True)
    assert picture(scene.graph) == stage.before


def test_a_restore_into_an_empty_home_asks_if_a_load_comes_first(set_scene, stage):
    scene = set_scene(is_loaded=False)
    restore = scene.begin("restore", without=["--yes"])
    restore.reach(has_said("Reading the backup"))
    restore.process.suspend()
    scene.do("first etl")
    restore.process.resume()
    assert (restore.end(), "add --yes" in restore.said) == (1, True)
    assert picture(scene.graph) == stage.after["first etl"]


def test_someone_who_is_forgotten_during_training_stays_so(set_scene, stage):
    scene = set_scene()
    (embed := scene.begin("embed")).reach(is_training)
    embed.process.suspend()
    scene.do("forget")
    embed.process.resume()
    assert embed.end() == 0
    assert contents(scene.graph).keys() == stage.after["forget"].contents.keys()


def test_a_model_is_not_published_onto_a_graph_that_replaced_its_own(set_scene, stage):
    scene = set_scene()
    (embed := scene.begin("embed")).reach(is_training)
    embed.process.suspend()
    assert run(scene.graph, "db", "reset", "--yes").returncode == 0
    scene.do("first etl")
    embed.process.resume()
    assert (embed.end(), "trained on another graph" in embed.said) == (1, True)
    assert picture(scene.graph) == stage.after["first etl"]
