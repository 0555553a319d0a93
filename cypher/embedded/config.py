"""The embedded server's ports, memory and settings file."""

import re
import socket
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

TEMPLATE = Path(__file__).with_name("neo4j.conf")
CGROUP_LIMIT = Path("/sys/fs/cgroup/memory.max")


class Ports(NamedTuple):
    bolt: int
    http: int


USUAL_PORTS = Ports(bolt=7687, http=7474)
ANY_PORTS = Ports(bolt=0, http=0)


class Memory(NamedTuple):
    """Megabytes. Both are ceilings: a small graph uses far less."""

    heap: int
    page_cache: int


def memory_for(megabytes: int) -> Memory:
    """Under half of the machine, as training runs beside the server. Java's pointers double in size at 32 GB."""
    return Memory(heap=min(max(megabytes // 4, 512), 31_000), page_cache=max(megabytes // 5, 128))


def machine_megabytes() -> int:
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # no container, or one without a limit
        total = min(total, int(CGROUP_LIMIT.read_text()))
    return total >> 20


def free_ports(wanted: Ports) -> Ports:
    """Each wanted port if it is free, or else any free one."""
    with ExitStack() as held:

        def claim(port: int) -> int:
            try:
                return held.enter_context(socket.create_server(("127.0.0.1", port))).getsockname()[1]
            except OSError:
                if not port:
                    raise
                return claim(0)

        return Ports(*map(claim, wanted))


def write_config(folder: Path, ports: Ports, version: str, overrides: Path) -> None:
    lines = TEMPLATE.read_text().format(**ports._asdict(), **memory_for(machine_megabytes())._asdict()).splitlines()
    if version.startswith("5."):
        lines = [line.replace("_duration=0s", "=0") for line in lines if ".fleet_" not in line]
    # Neo4j refuses a setting that is given twice.
    by_setting = _by_setting(lines) | _own_settings(overrides)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "neo4j.conf").write_text("\n".join([*by_setting.values(), ""]))


def configured_ports(folder: Path) -> Ports:
    ports = dict(re.findall(r"(?m)^server\.(\w+)\.listen_address\s*=.*:(\d+)$", (folder / "neo4j.conf").read_text()))
    return Ports(int(ports["bolt"]), int(ports["http"]))


def heap_size(overrides: Path) -> str:
    """Neo4j's own launcher would pass this setting on to Java, so we do."""
    own = _own_settings(overrides).get("server.memory.heap.max_size", "").partition("=")[2].strip()
    return own.removesuffix("B").removesuffix("i") or f"{memory_for(machine_megabytes()).heap}m"


def _own_settings(overrides: Path) -> dict[str, str]:
    return _by_setting(overrides.read_text().splitlines() if overrides.exists() else [])


def _by_setting(lines: list[str]) -> dict[str, str]:
    return {line.partition("=")[0].strip(): line.strip() for line in lines}
