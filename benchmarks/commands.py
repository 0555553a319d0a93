"""Timing whole commands, each in a home of its own."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

import learngraph


class CommandError(SystemExit):
    """It ends a benchmark with its message."""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float
    """The peak of all the command's processes but the server."""
    machine_gigabytes: float
    """The peak of all that the machine had in use."""


@contextmanager
def scratch_home() -> Iterator[tuple[Path, learngraph.Learngraph]]:
    with tempfile.TemporaryDirectory() as home, learngraph.connect(home) as graph:
        try:
            yield Path(home), graph
        finally:
            graph.database.server.stop()


def time_command(*arguments: object, home: Path | None = None) -> Cost:
    """`learngraph ARGUMENTS`, in `home` or else where the environment says."""
    environment = os.environ | ({"LEARNGRAPH_HOME": str(home), "NEO4J_URI": ""} if home else {})
    words = list(map(str, arguments))
    with tempfile.TemporaryFile("w+") as messages:
        started = time.perf_counter()
        command = subprocess.Popen(
            [sys.executable, "-m", "learngraph", *words], env=environment, stdout=subprocess.DEVNULL, stderr=messages
        )
        with ThreadPoolExecutor(1) as pool:
            peaks = pool.submit(_watch, command)
            command.wait()
            seconds = time.perf_counter() - started
        if command.returncode:
            messages.seek(0)
            raise CommandError(f"`learngraph {' '.join(words)}` failed: {messages.read()}")
    return Cost(seconds, *peaks.result())


def _watch(command: subprocess.Popen) -> tuple[float, float]:
    own = machine = 0
    while command.returncode is None:
        with suppress(psutil.Error):
            process, memory = psutil.Process(command.pid), psutil.virtual_memory()
            helpers = [child for child in process.children() if "--console-mode" not in child.cmdline()]
            own = max(own, sum(each.memory_info().rss for each in (process, *helpers)))
            machine = max(machine, memory.total - memory.available)
        time.sleep(0.1)
    return own / 1e9, machine / 1e9
