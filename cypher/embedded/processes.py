"""Finding and ending the Java processes of one Neo4j folder. They go by command line, so no pid file goes stale."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from ...disk import has_room
from .java import ADMIN

SERVER_MARK = "--console-mode"
STOP_SECONDS = 60
STUCK_SECONDS = 5


def home_argument(folder: Path) -> str:
    return f"--home-dir={folder}"


def find_server(folder: Path) -> psutil.Process | None:
    for process, arguments in _started_with(SERVER_MARK):
        with suppress(psutil.Error):
            # Its working folder follows a home that is moved.
            if home_argument(folder) in arguments or Path(process.cwd()) == folder:
                return process
    return None


def kill_admin_tools(folder: Path) -> None:
    """One outlives a command that is killed, and goes on holding or writing a store."""
    for process, _ in _started_with(ADMIN):
        with suppress(psutil.Error):
            if Path(process.cwd()).is_relative_to(folder):
                kill(process)


def is_alive(process: psutil.Process) -> bool:
    try:
        # A process shows as a zombie while its other threads still hold the store and the ports.
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False


def shut_down(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.terminate()
    if not _ends(process):
        kill(process)


def kill(process: psutil.Process) -> None:
    """Safe for the data: the next start replays the transaction log."""
    with suppress(psutil.NoSuchProcess):
        process.kill()
        _ends(process)


@contextmanager
def killed_if_stuck(process: psutil.Process, folder: Path) -> Iterator[None]:
    """For the time of a write. If the disk fills meanwhile, Neo4j may neither finish it nor fail."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(STUCK_SECONDS):
            if not has_room(folder) and not done.wait(STUCK_SECONDS) and not has_room(folder):
                kill(process)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _started_with(argument: str) -> Iterator[tuple[psutil.Process, list[str]]]:
    for process in psutil.process_iter(["cmdline"]):
        if argument in (arguments := process.info["cmdline"] or []):
            yield process, arguments


def _ends(process: psutil.Process) -> bool:
    deadline = time.monotonic() + STOP_SECONDS
    while is_alive(process) and time.monotonic() < deadline:
        time.sleep(0.02)
    return not is_alive(process)
