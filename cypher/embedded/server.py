"""Starting, finding and stopping the Neo4j server of one home folder."""

import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from ...disk import blaming_a_full_disk, has_room
from ...errors import DatabaseError
from ...progress import log, step
from . import config, processes
from .home import USERNAME, Home
from .java import FOR_SHORT_WORK, KILLED, VERSION, check_jars, java_command

START_SECONDS = 600
CAUSE = r"(?m)(?:Caused by: |ERROR |Error:? |Exception in thread \S+ )(.+?)(?:\\n|$)"
PORT_TAKEN = "already in use"


class _PortTakenError(DatabaseError):
    pass


class Server:
    """It outlives the command that starts it."""

    def __init__(self, home: Path, version: str = VERSION) -> None:
        self.home = Home(home)
        self.version = version
        self.is_short_lived = False
        """Set before it starts, if it will hold little and soon stop."""
        self.defers_rebuild = False
        """Set if another server will adopt its store, and rebuild it then."""
        self._state_lock = FileLock(self.home.path / "server.lock")
        self._writer_lock = FileLock(self.home.path / "writer.lock")

    @property
    def ports(self) -> config.Ports:
        return config.configured_ports(self.home.neo4j / "conf")

    @property
    def uri(self) -> str:
        return f"bolt://127.0.0.1:{self.ports.bolt}"

    @property
    def browser_url(self) -> str:
        return f"http://127.0.0.1:{self.ports.http}/browser/?dbms=bolt://{USERNAME}@127.0.0.1:{self.ports.bolt}"

    @property
    def password(self) -> str:
        return self.home.password_file.read_text().strip()

    def process(self) -> psutil.Process | None:
        return processes.find_server(self.home.neo4j)

    def has_started(self) -> bool:
        """By its own log: whatever answers on its port could be another home's server."""
        output = _read(self.home.console_log)
        return "Started." in output and "shutdown initiated" not in output

    def serving(self) -> psutil.Process | None:
        """Its process, if that is ready now."""
        process = self.process()
        return process if self.has_started() and self.home.password_file.exists() else None

    def changing(self) -> AbstractContextManager[None]:
        """Held while the server's state changes, so that other commands wait for the outcome. It can be nested."""
        return self._holding(self._state_lock, "Waiting for another learngraph command to start or stop Neo4j")

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._holding(self._writer_lock, "Waiting for another learngraph command to finish writing"):
            self.home.ensure_key()
            yield

    def has_writer(self) -> bool:
        with suppress(Timeout), self._writer_lock.acquire(blocking=False):
            return False
        return True

    def start(self) -> psutil.Process:
        """Return once the server answers, whoever started it."""
        with self.changing():
            if (process := self.process()) and self._is_usable(process):
                return process
            self.stop()
            command = self._command()
            with step("Starting Neo4j"), blaming_a_full_disk(self.home.path):
                # Another home may take a port between our look and the server's.
                for wanted in (config.USUAL_PORTS, config.ANY_PORTS):
                    with suppress(_PortTakenError):
                        return self._launch(command, wanted)
                return self._launch(command, config.ANY_PORTS)

    def stop(self) -> bool:
        """Whether there was a server to stop. Afterwards nothing works on the home's files."""
        if not (self.process() or self.home.is_claimed):
            return False
        with self.changing():
            processes.kill_admin_tools(self.home.neo4j)
            self.home.make_room()
            if process := self.process():
                with step("Stopping Neo4j"):
                    processes.shut_down(process)
            return process is not None

    def kill(self, process: psutil.Process) -> None:
        """For one that has halted, and would not shut down. Whoever is stopping it already finishes first."""
        with self.changing():
            processes.kill(process)

    def erase(self) -> None:
        """Stop the server and delete its data, logs and password."""
        with self.changing():
            self.stop()
            self.home.erase()

    def configure(self, folder: Path, ports: config.Ports) -> None:
        config.write_config(folder / "conf", ports, self.version, self.home.overrides)

    @contextmanager
    def _holding(self, lock: FileLock, while_waiting: str) -> Iterator[None]:
        self.home.claim()
        try:
            held = lock.acquire(timeout=1)
        except Timeout:
            log.info(while_waiting)
            held = lock.acquire()
        with held:
            yield

    def _command(self) -> list[str]:
        main = "CommunityEntryPoint" if self.version.startswith("5.") else "Neo4jCommunity"
        options = [f"-Xmx{config.heap_size(self.home.overrides)}", *([FOR_SHORT_WORK] if self.is_short_lived else [])]
        return [
            *java_command(self.version, *options),
            f"org.neo4j.server.{main}",
            processes.home_argument(self.home.neo4j),
            f"--config-dir={self.home.neo4j / 'conf'}",
            processes.SERVER_MARK,
        ]

    def _launch(self, command: list[str], wanted: config.Ports) -> psutil.Process:
        self.home.prepare_start()
        self.configure(self.home.neo4j, config.free_ports(wanted))
        with self.home.console_log.open("wb") as output:
            process = psutil.Popen(
                command,
                cwd=self.home.neo4j,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        if self._becomes_ready(process):
            return process
        check_jars(self.version)
        output = _read(self.home.console_log)
        if not (causes := re.findall(CAUSE, _read(self.home.debug_log) + output)) and process.wait() < 0:
            raise DatabaseError(f"Neo4j {KILLED}")
        cause = causes[-1] if causes else "it gave no reason"
        kind = _PortTakenError if PORT_TAKEN in output else DatabaseError
        raise kind(f"Neo4j did not start: {cause}\nIts logs are in {self.home.debug_log.parent}.")

    def _is_usable(self, process: psutil.Process) -> bool:
        """Not so if its home was moved or deleted under it, or its password lost."""
        with suppress(psutil.NoSuchProcess):
            home = processes.home_argument(self.home.neo4j)
            is_in_place = home in process.cmdline() and self.home.console_log.exists()
            return is_in_place and self._becomes_ready(process) and self.home.password_file.exists()
        return False

    def _becomes_ready(self, process: psutil.Process) -> bool:
        """Wait until the server either serves or is gone."""
        deadline = time.monotonic() + START_SECONDS
        while processes.is_alive(process):
            if self.has_started():
                self.home.confirm_start()
                return True
            # When a database fails to start, Neo4j neither serves nor exits. On a full disk it cannot even say so.
            if "Failed to start DatabaseId" in _read(self.home.debug_log) or not has_room(self.home.path):
                processes.kill(process)
            elif time.monotonic() > deadline:
                raise DatabaseError(f"Neo4j is not ready after {START_SECONDS} seconds. See {self.home.debug_log}.")
            time.sleep(0.03)
        return False


def _read(log_file: Path) -> str:
    return log_file.read_text(errors="replace") if log_file.exists() else ""
