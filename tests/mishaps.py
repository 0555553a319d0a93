"""Running a command so that it can be watched, held at a known point, and struck."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from support import COMMAND, environment, rows

import learngraph
from learngraph import DatabaseError
from learngraph.cypher.embedded import processes
from learngraph.cypher.embedded.java import ADMIN

PATIENCE = 180
"""Seconds, after which a command is taken to hang."""
LAST_BEFORE_A_COMMIT = "(it:_Graph)"
HELD = "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN status"


class Command:
    def __init__(self, graph, *arguments, output):
        self.server, self._output = graph.database.server, output
        with output.open("wb") as file:
            self.process = psutil.Popen(
                [*COMMAND, *map(str, arguments)],
                env=environment(graph),
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=file,
            )

    @property
    def said(self):
        return self._output.read_text(encoding="utf-8", errors="replace")

    def reach(self, moment):
        """Returns once `moment(self)` holds, with the command still at work."""
        deadline = time.monotonic() + PATIENCE
        while not moment(self):
            assert self.process.poll() is None, f"it ended too soon:\n{self.said}"
            assert time.monotonic() < deadline, self.said
            time.sleep(0.01)
        assert self.process.poll() is None, f"it ended too soon:\n{self.said}"

    def end(self):
        status = self.process.wait(PATIENCE)
        assert "Traceback" not in self.said, self.said
        return status

    def sees(self, query):
        """Asks from outside, and so never starts the server."""
        with suppress(DatabaseError):
            if self.server.serving():
                with outsider(self.server) as graph:
                    return bool(rows(graph, query))
        return False


def outsider(server):
    return learngraph.connect(uri=server.uri, password=server.password)


@contextmanager
def holding(server, pattern):
    """Locks the `it` of a pattern, so that whatever comes to write it waits there, with its transaction open."""
    with outsider(server) as graph, suppress(DatabaseError), graph.database.transaction() as transaction:
        transaction.write(f"MATCH {pattern} SET it.held = true REMOVE it.held")
        yield


def java_in(home):
    """The servers and admin tools that work in a home."""
    found = []
    for process in psutil.process_iter(["name", "cwd"]):
        if process.info["name"] == "java" and Path(process.info["cwd"] or "/").is_relative_to(home):
            found.append(process)
    return found


def admin_tools_in(home):
    with suppress(psutil.NoSuchProcess):
        return [process for process in java_in(home) if ADMIN in process.cmdline()]
    return []


def kill_java_in(home):
    for process in java_in(home):
        processes.kill(process)


class SmallDisk:
    def __init__(self, path):
        self.path, self._filler = path, path / "filler"

    def fill(self, but_megabytes=0):
        with self._filler.open("ab") as file:
            while (excess := shutil.disk_usage(self.path).free - (but_megabytes << 20)) > 0:
                with suppress(OSError):  # the server took some meanwhile
                    os.posix_fallocate(file.fileno(), self._filler.stat().st_size, excess)

    def make_room(self):
        self._filler.unlink(missing_ok=True)


@contextmanager
def small_disk(path):
    path.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=300m", "tmpfs", path]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs to mount a tmpfs, as root on Linux")
    try:
        yield SmallDisk(path)
    finally:
        kill_java_in(path)
        subprocess.run(["umount", "--lazy", path], check=True)
